//! The published form of a shard's tags: Elias-Fano code at 42 bits each, searched where it lies.
//!
//! A tag, less the bits that choose its shard, is scaled to a number below (n + 1)·2^λ. Another
//! item's number is then among the n with probability below 2^−λ. The low λ bits are written as
//! they are. The high part h of tag i is written as a one at position h + i.

use super::entry::Tag;
use crate::bits::bit;
use crate::security::STATISTICAL;
use crate::{Error, Result};

const LOW_BYTES: usize = STATISTICAL / 8;

/// The code for `count` tags that agree in their first `shard_bits`.
#[derive(Clone, Copy)]
pub struct Code {
    pub count: usize,
    pub shard_bits: u32,
}

impl Code {
    fn upper_bytes(self) -> usize {
        8 * (2 * self.count + 1).div_ceil(64)
    }

    fn split(self, tag: &Tag) -> (usize, [u8; LOW_BYTES]) {
        let fraction = u128::from_be_bytes(*tag) << self.shard_bits >> 32;
        let number = (fraction * (self.count as u128 + 1)) >> (96 - STATISTICAL);
        ((number >> STATISTICAL) as usize, std::array::from_fn(|byte| (number >> (8 * byte)) as u8))
    }

    pub fn encode(self, sorted: &[Tag]) -> Vec<u8> {
        let mut code = vec![0; self.upper_bytes()];
        for (index, tag) in sorted.iter().enumerate() {
            let (high, low) = self.split(tag);
            code[(high + index) / 8] |= 1 << ((high + index) % 8);
            code.extend(low);
        }
        code
    }

    /// The row of each tag that is there.
    pub fn search(self, code: &[u8], tags: &[Tag]) -> Result<Vec<Option<usize>>> {
        let malformed = || Error::misbehaved("a malformed list of tags");
        if self.count > code.len() / LOW_BYTES
            || code.len() != self.upper_bytes() + LOW_BYTES * self.count
        {
            return Err(malformed());
        }
        let (upper, lows) = code.split_at(self.upper_bytes());
        let (words, lows) = (upper.as_chunks::<8>().0, lows.as_chunks::<LOW_BYTES>().0);
        let mut zeros_before = vec![0];
        for (index, &word) in words.iter().enumerate() {
            zeros_before
                .push(zeros_before[index] + u64::from_le_bytes(word).count_zeros() as usize);
        }
        if 64 * words.len() - zeros_before[words.len()] != self.count {
            return Err(malformed());
        }
        // The ones of high part h follow the h-th zero. There are more than n zeros, so a zero ends them.
        let find = |tag| {
            let (high, low) = self.split(tag);
            let word = zeros_before.partition_point(|&zeros| zeros < high).saturating_sub(1);
            let (mut start, mut zeros) = (64 * word, zeros_before[word]);
            while zeros < high {
                zeros += usize::from(bit(upper, start) == 0);
                start += 1;
            }
            let ones = (start..).take_while(|&position| bit(upper, position) == 1);
            ones.map(|position| position - high).find(|&row| lows[row] == low)
        };
        Ok(tags.iter().map(find).collect())
    }
}
