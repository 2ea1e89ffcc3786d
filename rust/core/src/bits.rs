//! A packed list of bits. Bit `i` is bit `i % 8` of byte `i / 8`, in memory and on the wire.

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

    pub fn get(&self, index: usize) -> bool {
        bit(&self.0, index) == 1
    }

    pub fn set(&mut self, index: usize) {
        self.put(index, true);
    }

    /// Sets a bit that is still zero, with no branch on its value.
    pub fn put(&mut self, index: usize, value: bool) {
        self.0[index / 8] |= u8::from(value) << (index % 8);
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

/// Lays numbers of `width` bits end to end.
#[inline(never)]
pub fn pack_numbers(numbers: &[u32], width: usize) -> Vec<u8> {
    let (mut bytes, mut pending) = (vec![0; (numbers.len() * width).div_ceil(8) + 8], 0u64);
    for (index, &number) in numbers.iter().enumerate() {
        let (byte, shift) = (index * width / 8, index * width % 8);
        pending |= u64::from(number) << shift;
        bytes[byte..][..8].copy_from_slice(&pending.to_le_bytes());
        pending >>= (shift + width) / 8 * 8;
    }
    bytes.truncate(bytes.len() - 8);
    bytes
}

#[inline(never)]
pub fn unpack_numbers(bytes: &[u8], width: usize, numbers: &mut [u32]) {
    let padded = [bytes, &[0; 8]].concat();
    for (index, number) in numbers.iter_mut().enumerate() {
        let word: u64 = bytemuck::pod_read_unaligned(&padded[index * width / 8..][..8]);
        *number = (word >> (index * width % 8) & ((1 << width) - 1)) as u32;
    }
}

/// Zero or one, with no branch on which.
pub fn bit(bytes: &[u8], index: usize) -> u8 {
    bytes[index / 8] >> (index % 8) & 1
}

/// All ones or all zeros. It is hidden from the optimiser, which would be free to branch on it.
#[inline]
pub fn mask(is_set: bool) -> u8 {
    std::hint::black_box(u8::from(is_set).wrapping_neg())
}
