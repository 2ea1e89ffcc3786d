//! A VOLE whose A is regular noise: one non-zero entry under each tree.
//!
//! B is the sender's leaves. The receiver has all of them but the one at its position. The sender sends
//! the tree's total plus b, from which the receiver, with b + a·Δ, gets that leaf plus a·Δ.
//!
//! Both keep only what they need to grow a tree again.

use super::{Shape, base};
use crate::Result;
use crate::context::{Context, slices};
use crate::ot::ggm::{Sealed, Sums, Trees};
use hushset_kernels::{Block, Secret};

/// Trees in one step and one message.
const BATCH: usize = 32;

pub struct Noise {
    trees: Trees,
    knowledge: Knowledge,
}

enum Knowledge {
    Roots(Secret<Block>),
    /// Each of `base.shares` has become its tree's total plus a·Δ.
    Punctured {
        base: base::Receiver,
        sums: Secret<Sums>,
    },
}

pub async fn send(run: &mut Context, shape: Shape, base: &base::Sender) -> Noise {
    let (mut trees, depth) = (Trees::new(run, shape.leaves), shape.depth());
    let roots: Secret<Block> = (0..shape.trees()).map(|_| run.rng.random()).collect();
    let (mut sealed, mut totals) = (vec![[0; 6]; BATCH * depth], [0; BATCH]);
    for batch in slices(shape.trees(), BATCH) {
        for (tree, sealed) in batch.zip(sealed.chunks_mut(depth)) {
            trees.number = tree;
            trees.offer(roots[tree], &base.keys[2 * depth * tree..][..2 * depth], sealed);
            totals[tree % BATCH] = trees.total() ^ base.shares[tree];
        }
        run.channel.send(bytemuck::cast_slice(&[sealed.as_flattened(), &totals].concat())).await;
        run.checkpoint().await;
    }
    Noise { trees, knowledge: Knowledge::Roots(roots) }
}

pub async fn receive(run: &mut Context, shape: Shape, mut base: base::Receiver) -> Result<Noise> {
    let (mut trees, depth) = (Trees::new(run, shape.leaves), shape.depth());
    let mut sums = Secret::with_capacity(shape.trees() * depth);
    for batch in slices(shape.trees(), BATCH) {
        let message = run.channel.receive_list::<Block>(BATCH * (6 * depth + 1)).await?;
        let (sealed, totals): (&[Sealed], _) =
            (message.as_chunks().0, &message[BATCH * 6 * depth..]);
        for (tree, sealed) in batch.zip(sealed.chunks(depth)) {
            let keys = &base.keys[2 * depth * tree..][..2 * depth];
            trees.number = tree;
            trees.open(base.positions[tree] as usize, keys, sealed, &mut sums);
            base.shares[tree] ^= totals[tree % BATCH];
        }
        run.checkpoint().await;
    }
    Ok(Noise { trees, knowledge: Knowledge::Punctured { base, sums } })
}

impl Noise {
    /// Blocks in a cell: B for the sender, and A and C for the receiver.
    pub fn width(&self) -> usize {
        if matches!(self.knowledge, Knowledge::Roots(_)) { 1 } else { 2 }
    }

    /// Sets the cells under one tree.
    #[inline(never)]
    pub fn write(&mut self, tree: usize, cells: &mut [Block]) {
        self.trees.number = tree;
        match &self.knowledge {
            Knowledge::Roots(roots) => cells.copy_from_slice(self.trees.grow(roots[tree])),
            Knowledge::Punctured { base, sums } => {
                let (position, depth) =
                    (base.positions[tree] as usize, sums.len() / base.positions.len());
                let leaves = self.trees.grow_punctured(position, &sums[depth * tree..][..depth]);
                let cells = cells.as_chunks_mut().0;
                cells.iter_mut().zip(leaves).for_each(|(cell, &leaf)| *cell = [0, leaf]);
                cells[position] = [base.values[tree], base.shares[tree] ^ self.trees.total()];
            }
        }
    }
}
