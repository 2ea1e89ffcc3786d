//! A list that is wiped when it is dropped.

use bytemuck::Pod;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

/// As `Zeroizing<Vec<T>>`, which wipes by one volatile write for each byte or word. This wipes at the
/// speed of memory. Growing it past its capacity leaves a copy behind, as with any `Vec`.
#[derive(Clone, Debug)]
pub struct Secret<T: Pod>(Vec<T>);

impl<T: Pod> Secret<T> {
    /// `count` zeros.
    pub fn zeros(count: usize) -> Self {
        Self(vec![T::zeroed(); count])
    }

    /// An empty list that can grow to `count` without moving.
    pub fn with_capacity(count: usize) -> Self {
        Self(Vec::with_capacity(count))
    }

    /// Gives it up, to be wiped a part at a time.
    pub fn into_wiper(mut self) -> Wiper<T> {
        let mut values = std::mem::take(&mut self.0);
        values.clear();
        Wiper { dirty: values.capacity(), values }
    }
}

/// The memory of a [`Secret`]. Dropping it wipes what is left.
pub struct Wiper<T> {
    values: Vec<T>,
    dirty: usize,
}

impl<T> Wiper<T> {
    /// Wipes about this many bytes, and says whether any are left.
    pub fn wipe(&mut self, bytes: usize) -> bool {
        let kept = self.dirty.saturating_sub(bytes / size_of::<T>());
        wipe(&mut self.values.spare_capacity_mut()[kept..self.dirty]);
        self.dirty = kept;
        // Giving pages back takes time too. Other allocators might shrink a block by copying it.
        if cfg!(all(target_os = "linux", target_env = "gnu")) {
            self.values.shrink_to(kept);
        }
        kept > 0
    }
}

impl<T> Drop for Wiper<T> {
    fn drop(&mut self) {
        wipe(&mut self.values.spare_capacity_mut()[..self.dirty]);
    }
}

#[inline(always)]
fn wipe<T>(values: &mut [MaybeUninit<T>]) {
    #[inline(never)]
    fn wipe_bytes(bytes: &mut [MaybeUninit<u8>]) {
        bytes.fill(MaybeUninit::new(0));
        zeroize::optimization_barrier(bytes);
    }
    // SAFETY: it is the same memory, borrowed for as long, and both types hold any bytes.
    wipe_bytes(unsafe {
        std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values))
    });
}

impl<T: Pod> Drop for Secret<T> {
    #[inline(never)]
    fn drop(&mut self) {
        self.0.clear();
        wipe(self.0.spare_capacity_mut());
    }
}

impl<T: Pod> Default for Secret<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Pod> From<Vec<T>> for Secret<T> {
    fn from(values: Vec<T>) -> Self {
        Self(values)
    }
}

impl<T: Pod> FromIterator<T> for Secret<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl<T: Pod> Deref for Secret<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T: Pod> DerefMut for Secret<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
