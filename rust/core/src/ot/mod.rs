//! Oblivious transfer. In one random OT the sender gets two keys, and the receiver gets the one
//! that its choice bit names. Neither learns more.
//!
//! In a correlated OT the sender gets a row q, and the receiver gets q ⊕ choice·Δ, where the
//! sender's secret Δ is the same for all.

pub mod base;
pub mod checked;
pub mod extension;
pub mod ggm;
#[cfg(test)]
pub mod tests;

use crate::context::Context;
use crate::suite::RowHash;
use hushset_kernels::{Block, Secret};

/// The sender's two keys of each OT.
pub type KeyPairs = Secret<[Block; 2]>;

/// The receiver's key of each OT.
pub type ChosenKeys = Secret<Block>;

/// Turns correlated OTs into random ones: the keys of OT j are H(j, q) and H(j, q ⊕ Δ).
pub struct Decorrelator {
    hash: RowHash,
    done: u64,
}

impl Decorrelator {
    pub fn new(run: &mut Context) -> Self {
        Self { hash: run.primitives.row_hash("OT rows"), done: 0 }
    }

    pub fn pairs(&mut self, rows: Secret<Block>, delta: &Block) -> KeyPairs {
        let mut ones: Secret<_> = rows.iter().map(|row| row ^ delta).collect();
        self.hash.hash(&mut ones, self.done..);
        self.chosen(rows).iter().zip(ones.iter()).map(|(&zero, &one)| [zero, one]).collect()
    }

    pub fn chosen(&mut self, mut rows: Secret<Block>) -> ChosenKeys {
        self.hash.hash(&mut rows, self.done..);
        self.done += rows.len() as u64;
        rows
    }
}
