//! The standard allocator, made to grow the module's memory in a few large steps.
//!
//! V8 counts the whole memory as newly allocated each time it grows, and answers with a full
//! garbage collection of the page's own heap. Growing by the allocator's usual 64 KiB made that
//! cost more than the protocol. Pages that are never touched take no physical memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;

/// Small sets stay under the 64 MB at which V8 starts to react.
const SMALL_STEP: usize = 12 << 20;
const LARGE_STEP: usize = 256 << 20;

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

/// If `allocate` had to grow the memory, grows it much further, for what follows.
fn with_room(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let before = memory_size::<0>();
    let pointer = allocate();
    let step = if before < SMALL_STEP >> 16 { SMALL_STEP } else { LARGE_STEP };
    if memory_size::<0>() != before
        && let Ok(room) = Layout::array::<u8>(step)
    {
        // SAFETY: the size is not zero, and the block is freed with the layout that made it.
        unsafe {
            let block = std::hint::black_box(System.alloc(room));
            if !block.is_null() {
                System.dealloc(block, room);
            }
        }
    }
    pointer
}

// SAFETY: every call goes to `System` with its arguments unchanged, and its result comes back.
#[allow(unsafe_op_in_unsafe_fn)]
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_room(|| System.alloc(layout))
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_room(|| System.realloc(pointer, layout, size))
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        System.dealloc(pointer, layout);
    }
}
