//! A packed list of bits. Bit `i` is bit `i % 8` of byte `i / 8`, in memory and on the wire.

pub use hushset_kernels::rows::xor_into;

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

    pub fn count_ones(&self) -> u32 {
        self.0.iter().map(|byte| byte.count_ones()).sum()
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
