//! Hashing to bins. The receiver puts each item in one of its three bins, and the sender visits
//! all three, so an item that both hold meets itself exactly once.

pub mod cuckoo;
pub mod index;
pub mod simple;
pub mod sorted;
#[cfg(test)]
mod tests;

use hushset_kernels::Block;

/// How many bins an item may go in.
pub const WAYS: usize = 3;

/// ⌈1.27n⌉ + 128. With three distinct positions and no stash, a placement fails to exist with
/// probability below 2^−41 for every n up to 2^24. The usual plain 1.27n falls short for small n.
pub fn bin_count(items: usize) -> usize {
    (127 * items as u64).div_ceil(100) as usize + 128
}

/// An item and which of its three positions is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement(pub u32);

impl Placement {
    pub const NONE: Self = Self(u32::MAX);

    pub fn new(item: usize, way: usize) -> Self {
        Self((item << 2 | way) as u32)
    }

    pub fn item(self) -> usize {
        (self.0 >> 2) as usize
    }

    pub fn way(self) -> usize {
        (self.0 & 3) as usize
    }
}

/// Digests are already uniform and independent. A seed only picks a bijection of them, so failure
/// bounds hold with no second hash.
#[derive(Clone, Copy)]
pub struct Mixer(pub [Block; 2]);

impl Mixer {
    #[inline]
    pub fn mix(self, digest: Block) -> Block {
        let product = (digest ^ self.0[0]).wrapping_mul(self.0[1] | 1);
        product ^ product >> 64
    }
}

/// The hash functions: three, or two for a table with a stash.
pub struct Positions {
    mixer: Mixer,
    bins: u64,
    pub ways: usize,
}

impl Positions {
    pub fn new(seed: [Block; 2], bins: usize, ways: usize) -> Self {
        Self { mixer: Mixer(seed), bins: bins as u64, ways }
    }

    pub fn bins(&self) -> usize {
        self.bins as usize
    }

    /// Appends the `ways` positions of each digest.
    #[inline(never)]
    pub fn extend(&self, digests: &[Block], positions: &mut Vec<u32>) {
        let start = positions.len();
        positions.resize(start + self.ways * digests.len() + 1, 0);
        for (index, &digest) in digests.iter().enumerate() {
            positions[start + self.ways * index..][..WAYS].copy_from_slice(&self.of(digest));
        }
        positions.pop();
    }

    /// With two ways, the last repeats the second.
    #[inline]
    pub fn of(&self, digest: Block) -> [u32; WAYS] {
        let bins = distinct_three(self.mixer.mix(digest), self.bins);
        [bins[0], bins[1], if self.ways == WAYS { bins[2] } else { bins[1] }]
    }
}

/// Three distinct numbers below `range`, each from its own 42 of the uniform bits.
#[inline]
pub fn distinct_three(bits: Block, range: u64) -> [u32; 3] {
    let first = scale(bits as u64, range);
    let mut second = scale((bits >> 43) as u64, range - 1);
    let mut third = scale((bits >> 86) as u64, range - 2);
    second += u32::from(second >= first);
    third += u32::from(third >= first.min(second));
    third += u32::from(third >= first.max(second));
    [first, second, third]
}

/// ⌊x · range / 2^42⌋ for the low 42 bits x, in two parts so that it fits in 64 bits.
#[inline]
pub fn scale(bits: u64, range: u64) -> u32 {
    let (high, low) = (bits >> 10 & 0xffff_ffff, bits & 0x3ff);
    ((high * range + ((low * range) >> 10)) >> 32) as u32
}
