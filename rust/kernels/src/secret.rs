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

    /// Wipes all from `start` on, with the spare capacity, and cuts the list there.
    pub fn wipe_from(&mut self, start: usize) {
        self.0.truncate(start);
        let rest = self.0.spare_capacity_mut();
        wipe(rest.as_mut_ptr().cast(), size_of_val(rest));
    }
}

#[inline(never)]
fn wipe(start: *mut MaybeUninit<u8>, length: usize) {
    // SAFETY: the one caller passes the bounds of a slice that it borrows mutably.
    let bytes = unsafe { std::slice::from_raw_parts_mut(start, length) };
    bytes.fill(MaybeUninit::new(0));
    zeroize::optimization_barrier(bytes);
}

impl<T: Pod> Drop for Secret<T> {
    fn drop(&mut self) {
        self.wipe_from(0);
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
