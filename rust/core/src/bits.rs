//! A packed list of bits. Bit `i` is bit `i % 8` of byte `i / 8`, in memory and on the wire.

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
        self.0[index / 8] |= 1 << (index % 8);
    }
}

/// Zero or one, with no branch on which.
pub fn bit(bytes: &[u8], index: usize) -> u8 {
    bytes[index / 8] >> (index % 8) & 1
}

/// Adds `source` into `target`, over the length of the shorter.
pub fn xor_into(target: &mut [u8], source: &[u8]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target ^= source;
    }
}
