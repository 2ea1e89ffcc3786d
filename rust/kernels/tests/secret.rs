//! What a `Secret` leaves in the memory that it gives back.

use hushset_kernels::Secret;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const MARK: u64 = 0x5ec2_e75e_c2e7_5ec2;
static LEAKS: AtomicUsize = AtomicUsize::new(0);

struct Watcher;

#[global_allocator]
static WATCHER: Watcher = Watcher;

/// Counts the marks in a block from `start` on.
unsafe fn watch(block: *mut u8, start: usize, end: usize) {
    // SAFETY: the block is live, and `alloc` initialised it.
    let bytes = unsafe { std::slice::from_raw_parts(block, end) };
    LEAKS.fetch_add(
        bytes[start..].chunks(8).filter(|word| *word == MARK.to_le_bytes()).count(),
        Relaxed,
    );
}

// SAFETY: every block comes from `System` and goes back to it with its own layout.
#[allow(unsafe_op_in_unsafe_fn)]
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        System.alloc_zeroed(layout)
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        watch(block, size.min(layout.size()), layout.size());
        let moved = System.realloc(block, layout, size);
        if size > layout.size() && !moved.is_null() {
            moved.add(layout.size()).write_bytes(0, size - layout.size());
        }
        moved
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        watch(block, 0, layout.size());
        System.dealloc(block, layout);
    }
}

#[test]
fn a_secret_is_wiped_when_dropped_whole_cut_short_or_midway() {
    let marks = || std::hint::black_box(vec![MARK; 1000]);
    let mut secret = Secret::from(marks());
    secret.truncate(10);
    drop(secret);
    let mut wiper = Secret::from(marks()).into_wiper();
    assert!(wiper.wipe(4000));
    drop(wiper);
    assert!(!Secret::from(marks()).into_wiper().wipe(8000));
    assert_eq!(LEAKS.load(Relaxed), 0);
    drop(marks());
    assert_eq!(LEAKS.load(Relaxed), 1000);
}
