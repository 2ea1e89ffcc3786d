//! Work on long lists, cut into steps.

use super::{Context, Pause};
use crate::limits::MAX_FRAME;
use hushset_kernels::Secret;
use std::ops::Range;

/// How many items of light work go between two checkpoints: about a millisecond's worth.
pub const SLICE: usize = 1 << 14;

/// Cuts `0..count` into ranges of at most `size`.
pub fn slices(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

/// Cuts `0..count` into runs that each make one message: one frame, unless one entry needs more.
pub fn messages(count: usize, bytes_each: usize) -> impl Iterator<Item = Range<usize>> {
    slices(count, (MAX_FRAME / bytes_each).max(1))
}

impl Context {
    /// Puts a list in a secret, uniform order, and gives the old number of what is now in each place.
    ///
    /// Ordering digests by value would not do: the peer knows the salt, so a match's rank would tell it
    /// about the other items.
    pub async fn shuffle<T>(&mut self, list: &mut [T]) -> Vec<u32> {
        let mut order = Vec::with_capacity(list.len());
        for slice in slices(list.len(), SLICE) {
            self.rng.shuffle_in(&mut list[..slice.end], &mut order);
            self.checkpoint().await;
        }
        order
    }

    /// The entries of `list` with these numbers, or none if it is empty.
    pub async fn gather<T: Copy>(&self, list: &[T], numbers: &[u32]) -> Vec<T> {
        let numbers = if list.is_empty() { &[] } else { numbers };
        let mut gathered = Vec::with_capacity(numbers.len());
        for numbers in numbers.chunks(4 * SLICE) {
            gathered.extend(numbers.iter().map(|&number| list[number as usize]));
            self.checkpoint().await;
        }
        gathered
    }

    /// Counts one item of `bytes` bytes in `work`, and ends the step once that makes a slice.
    #[inline]
    pub fn tally(&self, work: &mut usize, bytes: usize) -> Pause {
        *work += 1 + bytes / 128;
        if *work < SLICE {
            return Pause(false);
        }
        *work = 0;
        self.checkpoint()
    }

    /// As dropping a long list of secrets, but over several steps.
    pub async fn discard<T: bytemuck::Pod>(&self, secrets: Secret<T>) {
        let mut wiper = secrets.into_wiper();
        while wiper.wipe(4 << 20) {
            self.checkpoint().await;
        }
    }

    /// As `vec![value; count]`, but over several steps: the first touch of each page is slow.
    pub async fn filled<T: Copy>(&self, value: T, count: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(count);
        for slice in slices(count, (2 << 20) / size_of::<T>()) {
            values.resize(slice.end, value);
            self.checkpoint().await;
        }
        values
    }
}
