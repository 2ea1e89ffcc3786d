//! Oblivious pseudorandom functions over sets.
//!
//! The receiver learns one output for each of its items. The sender gets a few outputs for each
//! of its own, one of which equals the receiver's if both hold the item. All others look random
//! to the receiver, and the sender learns nothing.

pub mod binned;
mod kkrt;
pub mod shared;
#[cfg(test)]
mod tests;
pub mod vole;

use crate::context::Context;
use crate::hashing::Placement;
use crate::hashing::simple::Groups;
use hushset_kernels::{Block, Secret};

/// The receiver's outputs, in no particular order.
pub struct Learned {
    pub outputs: Secret<Block>,
    /// For each output, its item and which of the sender's outputs for that item it would equal.
    pub placements: Vec<Placement>,
    /// How many outputs the sender has for each item.
    pub ways: usize,
}

/// The sender's outputs: `ways` for each item, to be taken in the order of the items.
pub struct Evaluated {
    groups: Groups,
    taken: Secret<Block>,
    pub ways: usize,
}

impl Evaluated {
    /// The outputs of the next `items` items.
    pub fn take(&mut self, items: usize) -> &[Block] {
        self.taken.resize(items * self.ways, 0);
        self.groups.collect(&mut self.taken);
        &self.taken
    }

    pub async fn discard(self, run: &Context) {
        run.discard(self.groups.entries).await;
    }
}
