//! The Bloom filter's hash functions.

use super::STEP;
use super::parameters::Parameters;
use crate::bits::Bits;
use crate::coins::Coins;
use crate::context::{Context, slices};
use crate::items::Digests;
use hushset_kernels::blake3::Hasher;
use std::ops::Range;

pub struct Hashes {
    parameters: Parameters,
    coins: Coins,
    hasher: Hasher,
    words: Vec<u64>,
    /// Each item's distinct positions, end to end.
    pub positions: Vec<u32>,
    /// Where each item's end.
    pub ends: Vec<usize>,
}

impl Hashes {
    pub fn new(run: &mut Context, parameters: Parameters, coins: Coins) -> Self {
        let hasher = run.primitives.hasher("Bloom filter");
        Self {
            parameters,
            coins,
            hasher,
            words: Vec::new(),
            positions: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Runs of items that each make one step.
    pub fn batches(&self, items: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        slices(items, STEP / self.parameters.hashes)
    }

    /// Sets `positions` and `ends`. A position that two functions share counts once, or its key would cancel.
    #[inline(never)]
    pub fn locate(&mut self, digests: Digests) {
        let mut lines = vec![[0, 0, self.coins[0], self.coins[1]]; digests.lower.len()];
        digests.write(&mut lines);
        let Parameters { hashes, filter, .. } = self.parameters;
        self.words.resize(lines.len() * hashes.next_multiple_of(8), 0);
        self.hasher.stretch(
            bytemuck::cast_slice(&lines),
            hashes.div_ceil(8),
            bytemuck::cast_slice_mut(&mut self.words),
        );
        self.positions.clear();
        self.ends.clear();
        for words in self.words.chunks(hashes.next_multiple_of(8)) {
            // Most positions are known to be new by their low bits alone.
            let (start, mut seen) = (self.positions.len(), [0u64; 128]);
            for &word in &words[..hashes] {
                let range = filter as u64;
                let position =
                    (((word >> 32) * range + (((word & 0xffff_ffff) * range) >> 32)) >> 32) as u32;
                let (slot, bit) = (&mut seen[position as usize / 64 % 128], 1 << (position % 64));
                if *slot & bit == 0 || !self.positions[start..].contains(&position) {
                    self.positions.push(position);
                }
                *slot |= bit;
            }
            self.ends.push(self.positions.len());
        }
    }

    pub async fn filter(&mut self, run: &Context, digests: Digests<'_>) -> Bits {
        let mut filter = Bits::zeros(self.parameters.filter);
        for items in self.batches(digests.lower.len()) {
            self.locate(digests.part(items));
            self.positions.iter().for_each(|&position| filter.set(position as usize));
            run.checkpoint().await;
        }
        filter
    }
}
