//! Packed lists of bits, numbers and blocks. Bit `i` is bit `i % 8` of byte `i / 8`, in memory and on the wire.

use hushset_kernels::Block;
use hushset_kernels::cache::{AHEAD, prefetch};
pub use hushset_kernels::rows::xor_into;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits(Vec<u8>);

impl Bits {
    pub fn zeros(count: usize) -> Self {
        Self(vec![0; count.div_ceil(8)])
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> bool {
        bit(&self.0, index) == 1
    }

    /// Starts to fetch the bit that a walk through `indices`, now at `step`, will soon reach.
    #[inline(always)]
    pub fn prefetch_ahead(&self, indices: &[u32], step: usize) {
        if let Some(&index) = indices.get(step + AHEAD) {
            prefetch(&self.0, index as usize / 8);
        }
    }

    pub fn set(&mut self, index: usize) {
        self.put(index, true);
    }

    /// Sets a bit that is still zero, with no branch on its value.
    pub fn put(&mut self, index: usize, value: bool) {
        self.0[index / 8] |= u8::from(value) << (index % 8);
    }

    pub fn flip(&mut self, index: usize, is_flipped: bool) {
        self.0[index / 8] ^= u8::from(is_flipped) << (index % 8);
    }

    /// The indices of the ones in a range that starts on a byte.
    pub fn ones(&self, range: Range<usize>) -> impl Iterator<Item = u32> {
        let bytes = (range.start / 8..range.end.div_ceil(8)).filter(|&byte| self.0[byte] != 0);
        let indices = bytes.flat_map(|byte| 8 * byte..8 * byte + 8);
        indices.filter(move |&index| index < range.end && self.get(index)).map(|index| index as u32)
    }

    pub fn count_ones(&self) -> u32 {
        self.0.iter().map(|byte| byte.count_ones()).sum()
    }
}

/// Lays numbers of up to 32 bits end to end.
pub struct Writer {
    bytes: Vec<u8>,
    length: usize,
    /// The bits of the last, unfinished byte.
    pending: u64,
}

impl Writer {
    pub fn new(bits: usize) -> Self {
        Self { bytes: vec![0; bits / 8 + 8], length: 0, pending: 0 }
    }

    /// Appends the low `width` bits.
    #[inline(always)]
    pub fn push(&mut self, number: u32, width: usize) {
        let shift = self.length % 8;
        self.pending |= u64::from(number & u32::MAX >> (32 - width)) << shift;
        *self.bytes[self.length / 8..].first_chunk_mut().expect("it has room") =
            self.pending.to_le_bytes();
        self.pending >>= (shift + width) / 8 * 8;
        self.length += width;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length.div_ceil(8));
        self.bytes
    }
}

/// Reads what a [`Writer`] wrote with one width.
pub struct Reader(Vec<u8>);

impl Reader {
    pub fn new(mut bytes: Vec<u8>) -> Self {
        bytes.extend([0; 8]);
        Self(bytes)
    }

    #[inline(always)]
    pub fn get(&self, index: usize, width: usize) -> u32 {
        let word =
            u64::from_le_bytes(*self.0[index * width / 8..].first_chunk().expect("it is padded"));
        (word >> (index * width % 8)) as u32 & u32::MAX >> (32 - width)
    }
}

/// Lays the first `length` bytes of each block end to end.
#[inline(never)]
pub fn pack_blocks(blocks: &[Block], length: usize, message: &mut Vec<u8>) {
    // Whole blocks are written, each over the tail of the last, as that is one instruction.
    message.resize(blocks.len() * length + 16, 0);
    for (index, block) in blocks.iter().enumerate() {
        message[index * length..][..16].copy_from_slice(&block.to_le_bytes());
    }
    message.truncate(blocks.len() * length);
}

/// The first 16 bytes, or all that there are.
#[inline(always)]
pub fn read_block(bytes: &[u8]) -> Block {
    #[cold]
    fn read_short(bytes: &[u8]) -> Block {
        bytes.iter().rev().fold(0, |block, &byte| block << 8 | Block::from(byte))
    }
    bytes.first_chunk().map_or_else(|| read_short(bytes), |block| Block::from_le_bytes(*block))
}

/// Zero or one, with no branch on which.
#[inline(always)]
pub fn bit(bytes: &[u8], index: usize) -> u8 {
    bytes[index / 8] >> (index % 8) & 1
}

/// All ones or all zeros. It is hidden from the optimiser, which would be free to branch on it.
#[inline]
pub fn mask(is_set: bool) -> u8 {
    std::hint::black_box(u8::from(is_set).wrapping_neg())
}
