//! A map from bits to blocks that is linear over GF(2), as one table for each byte of its input.

use crate::word::Word;
use crate::{Block, Secret};

/// Its input chooses the entries that are read. Its own values choose nothing.
pub struct LinearMap<const BYTES: usize>(Secret<Block>);

impl<const BYTES: usize> LinearMap<BYTES> {
    /// `basis` has the image of each bit.
    pub fn new(basis: &[Block]) -> Self {
        assert_eq!(basis.len(), 8 * BYTES);
        let mut entries = Secret::zeros(256 * BYTES);
        for (table, images) in entries.chunks_mut(256).zip(basis.chunks(8)) {
            for (bit, image) in images.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                for (without, with) in without.iter().zip(with) {
                    Word::load(without).xor(Word::load(image)).store(with);
                }
            }
        }
        Self(entries)
    }

    #[inline(always)]
    pub fn apply(&self, input: &[u8; BYTES]) -> Word {
        let (entries, mut sum) = (&self.0[..256 * BYTES], Word::ZERO);
        for byte in 0..BYTES {
            sum = sum.xor(Word::load(&entries[256 * byte + usize::from(input[byte])]));
        }
        sum
    }
}
