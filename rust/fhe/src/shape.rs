//! How a large set is laid out, which both parties must know, and how that is chosen from the two sizes.
//!
//! The bins fill one or more bundles, each a ciphertext wide. A bin's items are cut into partitions, and a
//! partition's polynomial is evaluated as Paterson and Stockmeyer do:
//!
//! ```text
//! c_0 + Σ_j x^(j·low) · Σ_i c_(j·low + i) x^i,    for 0 ≤ j < high and 1 ≤ i ≤ low
//! ```

use crate::scheme::{DIRECTORY, SLOTS, Scheme};
use crate::{codec, powers};
use hushset_core::parts::{Positions, SEAL_BYTES, STATISTICAL, WAYS, bin_count};
use hushset_kernels::Block;
use hushset_kernels::roots::MAX_DEGREE;
use std::fmt;

/// The most contacts that a directory's query may be made for.
pub const MAX_CONTACTS: usize = 12_000;
/// The widest sealed label: 1 KiB, and its seal.
pub const MAX_WIDTH: usize = 1024 + SEAL_BYTES;
const MAX_PARTITIONS: usize = 256;
/// In one answer, which is then at most 320 MB.
const MAX_REPLIES: usize = 4096;
/// Up to these, one partition is enough for labels, and then two.
const LIGHT_LOADS: [usize; 2] = [16, 200];

/// Tags and digests are uniform already, so any odd multiplier will do.
const MIXER: [Block; 2] = [0, 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835];

#[derive(Clone, Copy)]
pub struct Shape {
    pub scheme: &'static Scheme,
    /// How many bins hold each item of the large set.
    pub ways: usize,
    pub bundles: usize,
    pub low: usize,
    pub high: usize,
    pub partitions: usize,
    /// Of a sealed label, or zero.
    pub width: usize,
}

impl Shape {
    /// Just the bins, for queries of so many items. One item cannot collide, so it needs no choice of bins.
    pub fn for_query(scheme: &'static Scheme, items: usize, width: usize) -> Self {
        let (ways, bundles) =
            (if items <= 1 { 1 } else { WAYS }, bin_count(items).div_ceil(scheme.bins()));
        Self { scheme, ways, bundles, low: 1, high: 1, partitions: 1, width }
    }

    /// The cheapest polynomials for bins of this load, under which none of `items` strangers is taken for a member.
    pub fn holding(self, load: usize, items: usize) -> Self {
        // A labelled entry needs other partitions to turn to, unless its bin is too empty for a clash.
        let least = 1 + LIGHT_LOADS.iter().filter(|&&light| self.width > 0 && load > light).count();
        let with = |low: usize, high: usize| Self {
            low,
            high,
            partitions: load.div_ceil(low * high).max(least),
            ..self
        };
        (1..=powers::MOST)
            .flat_map(|low| {
                (1..=(MAX_DEGREE / low).min(powers::MOST)).map(move |high| with(low, high))
            })
            .filter(|shape| shape.partitions < MAX_PARTITIONS && shape.is_precise_for(items))
            .min_by_key(Self::cost)
            .expect("the limits on sizes leave a shape")
    }

    /// A stranger passes if each of its chunks equals that of some item in one partition.
    /// There is room for one partition more, which labels may call for, and half of the chance is left for a session's second stage.
    fn is_precise_for(&self, items: usize) -> bool {
        let passing = (self.degree() as u128).pow(self.scheme.chunks as u32);
        let all = self.scheme.chunks * self.scheme.chunk_bits as usize;
        items as u128 * (self.partitions as u128 + 1) * passing <= 1 << (all - STATISTICAL - 1)
    }

    /// In milliseconds, roughly, of a browser, a link of 50 Mbit/s and one native core.
    fn cost(&self) -> usize {
        let (sent, derived) = (self.exponents().count(), self.low + self.high - 1);
        45 * sent + 12 * (derived - sent) + self.replies() * (35 + 3 * self.high)
    }

    pub fn degree(&self) -> usize {
        self.low * self.high
    }

    pub fn bins(&self) -> usize {
        self.bundles * self.scheme.bins()
    }

    /// The most items that one query holds.
    pub fn capacity(&self) -> usize {
        if self.ways == 1 {
            1
        } else {
            (0..self.bins()).rfind(|&items| bin_count(items) <= self.bins()).unwrap_or(0)
        }
    }

    /// An item may be in the first `ways` of these.
    pub fn bins_of(&self, item: Block) -> [u32; WAYS] {
        let bins = Positions::new(MIXER, self.bins(), WAYS).of(item);
        if self.ways == 1 { [bins[0]; WAYS] } else { bins }
    }

    /// For each partition: the one that vanishes at its items, then those that give their labels.
    pub fn polynomials(&self) -> usize {
        1 + self.width.div_ceil(self.scheme.bin_bytes())
    }

    /// To one request, which is for one bundle.
    pub fn replies(&self) -> usize {
        self.partitions * self.polynomials()
    }

    /// The powers that a request has, in order.
    pub fn exponents(&self) -> impl Iterator<Item = usize> {
        let high = powers::basis(self.high - 1).iter().map(|exponent| exponent * self.low);
        powers::basis(self.low).iter().copied().chain(high)
    }

    pub fn request_bytes(&self) -> usize {
        let fresh = self.exponents().count() + usize::from(self.scheme.floods);
        codec::key_bytes(self.scheme) + fresh * codec::fresh_bytes(self.scheme)
    }

    /// In memory, of one partition's polynomials.
    pub fn partition_bytes(&self) -> u64 {
        (self.polynomials() * (self.degree() + 2)) as u64
            * (8 * SLOTS * self.scheme.working_moduli().len()) as u64
    }

    /// A directory's, if it is within the limits.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let numbers: Option<Vec<usize>> =
            str::from_utf8(text).ok()?.split('.').map(|part| part.parse().ok()).collect();
        let [ways, bundles, low, high, partitions, width] = numbers?.try_into().ok()?;
        let shape = Self { scheme: &DIRECTORY, ways, bundles, low, high, partitions, width };
        let is_sound = [1, WAYS].contains(&ways)
            && (1..=Self::for_query(&DIRECTORY, MAX_CONTACTS, 0).bundles).contains(&bundles)
            && [low, high].iter().all(|count| (1..=powers::MOST).contains(count))
            && shape.degree() <= MAX_DEGREE
            && (1..=MAX_PARTITIONS).contains(&partitions)
            && width <= MAX_WIDTH
            && shape.replies() <= MAX_REPLIES;
        is_sound.then_some(shape)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { ways, bundles, low, high, partitions, width, .. } = self;
        write!(out, "{ways}.{bundles}.{low}.{high}.{partitions}.{width}")
    }
}
