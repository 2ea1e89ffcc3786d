//! A party's secret randomness: ChaCha12 under a fresh key from the operating system.

use crate::{Code, Result};
use hushset_kernels::cache::{AHEAD, prefetch};
use hushset_kernels::{Backend, Block, Line, Secret, chacha};
use zeroize::Zeroizing;

const LINES: usize = 16;
const BYTES: usize = 64 * LINES;

pub struct Rng {
    prf: chacha::Prf,
    counter: Block,
    buffer: Zeroizing<[Line; LINES]>,
    used: usize,
}

impl Rng {
    pub fn from_os() -> Result<Self> {
        let mut key = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *key)
            .map_err(|_| Code::Internal.error("This platform gave no secure random numbers."))?;
        Ok(Self::from_key(&key))
    }

    #[cfg(any(test, feature = "seeded"))]
    pub fn from_seed(seed: u64) -> Self {
        Self::from_key(blake3::hash(&seed.to_le_bytes()).as_bytes())
    }

    fn from_key(key: &[u8; 32]) -> Self {
        let prf = chacha::Prf::new(Backend::best(), key);
        Self { prf, counter: 0, buffer: Zeroizing::new([[0; 64]; LINES]), used: BYTES }
    }

    #[inline]
    pub fn random<T: bytemuck::Pod>(&mut self) -> T {
        if self.used + size_of::<T>() > BYTES {
            self.refill();
        }
        let bytes = &self.buffer.as_flattened()[self.used..][..size_of::<T>()];
        self.used += size_of::<T>();
        bytemuck::pod_read_unaligned(bytes)
    }

    fn refill(&mut self) {
        let counters: [Block; LINES] = std::array::from_fn(|line| self.counter + line as Block);
        self.prf.evaluate(&counters, &mut *self.buffer);
        (self.counter, self.used) = (self.counter + LINES as Block, 0);
    }

    /// Extends a Fisher-Yates shuffle of the first `order.len()` of `list` to all of it.
    #[inline(never)]
    pub fn shuffle_in<T>(&mut self, list: &mut [T], order: &mut Vec<u32>) {
        let swaps = self.extend_permutation(order, list.len() as u32);
        swaps.iter().for_each(|&[place, target]| list.swap(place as usize, target as usize));
    }

    /// Extends a uniform permutation to the numbers below `end`, and gives the swaps that did it.
    #[inline(never)]
    pub fn extend_permutation(&mut self, order: &mut Vec<u32>, end: u32) -> Secret<[u32; 2]> {
        let places = order.len() as u32..end;
        // Drawing first leaves a loop of independent swaps, whose cache misses overlap.
        let swaps: Secret<_> = places.clone().map(|place| [place, self.below(place + 1)]).collect();
        order.extend(places);
        for (step, &[place, target]) in swaps.iter().enumerate() {
            if let Some(&[_, later]) = swaps.get(step + AHEAD) {
                prefetch(order, later as usize);
            }
            order.swap(place as usize, target as usize);
        }
        swaps
    }

    /// Exactly uniform below `bound`, by Lemire's multiplication with rejection.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            let product = u64::from(self.random::<u32>()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn output_never_repeats_within_or_between_generators() {
        let mut generators = [Rng::from_os().unwrap(), Rng::from_os().unwrap()];
        let blocks: HashSet<Block> = (0..2000).map(|i| generators[i % 2].random()).collect();
        assert_eq!(blocks.len(), 2000);
    }

    #[test]
    fn bounded_values_have_no_rounding_bias() {
        // Without rejection, this bound makes multiples of three twice as likely as the rest.
        let mut rng = Rng::from_seed(1);
        let multiples = (0..30_000).filter(|_| rng.below(3 << 30).is_multiple_of(3)).count();
        assert!((9_600..10_400).contains(&multiples), "{multiples}");
    }
}
