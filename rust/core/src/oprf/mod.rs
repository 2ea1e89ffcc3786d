//! Oblivious pseudorandom functions over sets.
//!
//! The receiver learns one output for each of its items. The sender gets a few outputs for each
//! of its own, one of which equals the receiver's if both hold the item. All others look random
//! to the receiver, and the sender learns nothing.

pub mod binned;
mod kkrt;
pub mod rr17;
pub mod shared;
#[cfg(test)]
mod tests;
pub mod vole;

use crate::context::{Context, SLICE, slices};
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

impl Learned {
    /// From one output for each item, in their order.
    pub async fn listed(run: &Context, outputs: Secret<Block>) -> Self {
        let mut placements = Vec::with_capacity(outputs.len());
        for items in slices(outputs.len(), 16 * SLICE) {
            placements.extend(items.map(|item| Placement::new(item, 0)));
            run.checkpoint().await;
        }
        Self { outputs, placements, ways: 1 }
    }
}

/// The sender's outputs, to be taken in the order of the items.
pub enum Evaluated {
    /// One for each of an item's bins.
    Binned { groups: Groups, ways: usize, taken: Secret<Block> },
    /// One for each item.
    Listed { outputs: Secret<Block>, next: usize },
}

impl Evaluated {
    pub fn listed(outputs: Secret<Block>) -> Self {
        Self::Listed { outputs, next: 0 }
    }

    /// How many outputs an item has.
    pub fn ways(&self) -> usize {
        if let Self::Binned { ways, .. } = self { *ways } else { 1 }
    }

    /// The outputs of the next `items` items.
    pub fn take(&mut self, items: usize) -> &[Block] {
        match self {
            Self::Binned { groups, ways, taken } => {
                taken.resize(items * *ways, 0);
                groups.collect(taken);
                taken
            }
            Self::Listed { outputs, next } => {
                *next += items;
                &outputs[*next - items..*next]
            }
        }
    }

    pub async fn discard(self, run: &Context) {
        let (Self::Binned { groups: Groups { entries: outputs, .. }, .. }
        | Self::Listed { outputs, .. }) = self;
        run.discard(outputs).await;
    }
}
