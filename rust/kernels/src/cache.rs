//! Asking for memory before it is needed, so that cache misses overlap.

/// Whether [`prefetch`] does anything. WebAssembly has no such hint.
pub const CAN_PREFETCH: bool = cfg!(target_arch = "x86_64");

/// Starts to fetch an entry. A place past the end is harmless.
#[inline(always)]
pub fn prefetch<T>(_list: &[T], _place: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(_list.as_ptr().wrapping_add(_place).cast()) };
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
