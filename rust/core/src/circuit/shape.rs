//! How many slots there are, and where they come from.

use super::{RECEIVER, SENDER};
use crate::hashing::{WAYS, bin_count};
use crate::security::STATISTICAL;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Three hash functions, the VOLE OPRF, and a key-value store as the hint.
    Fast,
    /// Section 5.2: three hash functions, KKRT's OPRF, and polynomials as the hint.
    Stashless,
    /// Protocol 9: the same with two hash functions. Each stashed item meets all of the sender's.
    Stash,
    /// Protocol 10: the stashed items meet a cuckoo table of the sender's instead, and then its stash.
    Dual,
}

/// How a value is split between the parties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Additive,
    Xor,
}

/// One party's cuckoo table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Table {
    pub bins: usize,
    pub stash: usize,
}

/// In each pair the receiver comes first.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub method: Method,
    pub sizes: [usize; 2],
    /// The 64-bit words that go with an item.
    pub words: [usize; 2],
    pub sharing: Sharing,
    pub(super) tables: [Table; 2],
}

/// 2.4n bins, and Table 1's stash for the largest of its sizes that is at most n. Its smallest is 2^8, so a
/// smaller set gets that one's table.
fn two_way_table(items: usize) -> Table {
    let stash = [12, 6, 4, 3, 2][items.max(256).ilog2() as usize / 4 - 2];
    Table { bins: (12 * items.max(256)).div_ceil(5), stash: stash.min(items) }
}

impl Shape {
    pub fn new(method: Method, sizes: [usize; 2], words: [usize; 2], sharing: Sharing) -> Self {
        let tables = match method {
            Method::Fast | Method::Stashless => {
                [Table { bins: bin_count(sizes[RECEIVER]), stash: 0 }, Table::default()]
            }
            Method::Stash => [two_way_table(sizes[RECEIVER]), Table::default()],
            Method::Dual => sizes.map(two_way_table),
        };
        Self { method, sizes, words, sharing, tables }
    }

    pub fn ways(self) -> usize {
        if matches!(self.method, Method::Fast | Method::Stashless) { WAYS } else { 2 }
    }

    /// How many of the sender's items each place of the receiver's stash meets directly.
    pub(super) fn stash_rivals(self) -> usize {
        if self.method == Method::Dual { self.tables[SENDER].stash } else { self.sizes[SENDER] }
    }

    pub fn slots(self) -> usize {
        self.tables[RECEIVER].bins
            + self.tables[SENDER].bins
            + self.tables[RECEIVER].stash * self.stash_rivals()
    }

    /// γ: the bits that are compared, so that no slot matches by chance.
    pub fn width(self) -> usize {
        STATISTICAL + self.slots().next_power_of_two().ilog2() as usize
    }
}
