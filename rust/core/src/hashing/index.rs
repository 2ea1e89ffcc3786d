//! A hash table from uniform keys to their numbers in a list that the caller keeps.
//!
//! At a million keys a general table spends its time waiting for one cache miss after another.
//! This one takes four bytes a slot, and lets the caller fetch a batch's slots all at once.

use crate::context::Context;
use hushset_kernels::cache::warm;

/// How many keys to [`warm`](Index::warm) at a time: their slots stay in the first-level cache.
pub const BATCH: usize = 256;

pub struct Index {
    /// Zero if empty. Otherwise the number plus one, under as many bits of the key as fit.
    slots: Vec<u32>,
    number_mask: u32,
}

impl Index {
    /// Room for the numbers below `capacity`, with the table at most half full.
    pub async fn new(run: &Context, capacity: usize) -> Self {
        let number_mask = (capacity as u32 + 1).next_power_of_two() - 1;
        Self { slots: run.filled(0, 2 * capacity + 1).await, number_mask }
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        (((key & 0xffff_ffff) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    fn fingerprint(&self, key: u64) -> u32 {
        ((key >> 32) as u32).swap_bytes() & !self.number_mask
    }

    /// Fetches the keys' slots, so that the cache misses overlap.
    #[inline]
    pub fn warm(&self, keys: impl Iterator<Item = u64>) {
        warm(&self.slots, keys.map(|key| self.home(key)));
    }

    /// Offers `accept` each number that may have this key, until it takes one. Otherwise gives
    /// the empty slot where the key belongs.
    #[inline]
    pub fn find(&self, key: u64, mut accept: impl FnMut(usize) -> bool) -> Result<usize, usize> {
        let (mut place, fingerprint) = (self.home(key), self.fingerprint(key));
        while self.slots[place] != 0 {
            let number = (self.slots[place] ^ fingerprint) as usize - 1;
            if number < self.number_mask as usize && accept(number) {
                return Ok(number);
            }
            place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
        }
        Err(place)
    }

    /// Gives the number that `is_same` takes. If there is none, adds `number` for this key.
    #[inline]
    pub fn find_or_add(
        &mut self,
        key: u64,
        number: usize,
        is_same: impl FnMut(usize) -> bool,
    ) -> usize {
        self.find(key, is_same).unwrap_or_else(|place| {
            self.slots[place] = self.fingerprint(key) | (number as u32 + 1);
            number
        })
    }
}
