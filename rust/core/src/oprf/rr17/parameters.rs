//! The sizes of the filter and of the cut-and-choose (section 5.2). They depend on the receiver's size alone.
//!
//! Every operation here is one that IEEE 754 rounds one way, so both parties get the same answer.

use crate::security::{COMPUTATIONAL, STATISTICAL, power};

const LAMBDA: f64 = STATISTICAL as f64;

#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    /// k
    pub hashes: usize,
    /// p_chk, in thousandths
    pub checked: u32,
    /// N_ot
    pub ots: usize,
    /// N_bf
    pub filter: usize,
    /// α·N_ot: how many ones an honest receiver chooses.
    pub ones: usize,
    /// N_maxones
    pub most_opened_ones: usize,
}

/// A sum of independent bits with this mean exceeds the result with probability below 2^−λ (Chernoff).
fn upper_bound(mean: f64) -> f64 {
    mean + (LAMBDA + (LAMBDA * LAMBDA + 8.0 * LAMBDA * mean).sqrt()) / 2.0
}

/// The least whole count of which `needed` are left when each is opened with probability p.
fn enough_to_leave(needed: f64, p: f64) -> f64 {
    let mut count = needed;
    while count < needed + upper_bound(p * count) {
        count = (needed + upper_bound(p * count)).ceil();
    }
    count
}

impl Parameters {
    /// The fewest OTs over the paper's ranges of k and p_chk.
    pub fn new(items: usize) -> Self {
        let all = (80..=100).flat_map(|hashes| {
            let sparsity = sparsity(hashes);
            (1..=100).map(move |checked| Self::with(items, hashes, checked, sparsity))
        });
        all.min_by_key(|parameters| parameters.ots).expect("the ranges are not empty")
    }

    pub(super) fn with(items: usize, hashes: usize, checked: u32, sparsity: f64) -> Self {
        let (p, needed) = (f64::from(checked) / 1000.0, (items.max(1) * hashes) as f64);
        let ones = enough_to_leave(needed, p);
        let opened = ones - needed;
        // A cheater with m ones passes only if p·m − √(2λ·p·m) is at most that.
        let root = (LAMBDA / 2.0).sqrt() + (LAMBDA / 2.0 + opened).sqrt();
        let filter = ((root * root / p - opened) * sparsity).ceil();
        let [ots, filter, ones, most_opened_ones] =
            [enough_to_leave(filter, p), filter, ones, opened].map(|count| count as usize);
        Self { hashes, checked, ots, filter, ones, most_opened_ones }
    }
}

/// 2^(κ/k). If the filter has this many bits for each one, an item that was not put in it is there with
/// probability 2^−κ.
pub(super) fn sparsity(hashes: usize) -> f64 {
    2.0 * power(2.0, (COMPUTATIONAL - hashes) as f64 / hashes as f64)
}
