//! Asking for memory before it is needed, so that cache misses overlap.

/// Whether [`prefetch`] does anything. WebAssembly has no such hint.
pub const CAN_PREFETCH: bool = cfg!(target_arch = "x86_64");

/// Starts to fetch an entry. A place past the end is harmless.
///
/// It is fetched only as far as the second-level cache, which can wait for many more lines than the first.
#[inline(always)]
pub fn prefetch<T>(_list: &[T], _place: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(_list.as_ptr().wrapping_add(_place).cast()) };
    }
}

/// How many steps before its use to ask for an entry.
pub const AHEAD: usize = 64;

/// Starts to fetch the entry that a walk through `places`, now at `step`, will soon reach.
#[inline(always)]
pub fn prefetch_ahead<T>(list: &[T], places: &[u32], step: usize) {
    if let Some(&place) = places.get(step + AHEAD) {
        prefetch(list, place as usize);
    }
}

/// Fetches a batch of entries. Without the hint it loads them, in a loop that waits for none.
#[inline(always)]
pub fn warm<T: bytemuck::Pod>(list: &[T], places: impl Iterator<Item = usize>) {
    if CAN_PREFETCH {
        places.for_each(|place| prefetch(list, place));
    } else {
        std::hint::black_box(
            places.fold(0, |sum, place| sum ^ bytemuck::bytes_of(&list[place])[0]),
        );
    }
}
