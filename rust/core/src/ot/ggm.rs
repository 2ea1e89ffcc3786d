//! Punctured trees (Goldreich, Goldwasser and Micali). The sender grows a tree from a secret root.
//! The receiver learns every leaf but the one that it chose, and the sender does not learn which.
//!
//! A node has four children, since one ChaCha block holds four. At each level the sender adds up the
//! first children, the second, and so on. The receiver learns the three sums that are off its path,
//! and takes away the nodes that it knows. Two OTs pass those: the first gives the two sums in the
//! other half, and the second the sum across both halves of the other parity.
//!
//! A tree whose leaves are not a power of four is pruned, but a cheater can still puncture a pruned node and
//! learn every leaf. A secret must therefore be hidden under [`Trees::total`], never under the leaves alone.
//!
//! OT i of a tree goes with bit i of the position, and the receiver chooses the opposite.

use crate::context::Context;
use crate::suite::Children;
use hushset_kernels::rows::sum_lines;
use hushset_kernels::{Block, Secret};
use zeroize::Zeroizing;

/// The sums of one level. The receiver's have zero on its path.
pub type Sums = [Block; 4];

/// What the sender sends for one level.
pub type Sealed = [Block; 6];

/// For each tree. It is more than any has levels.
const TWEAKS: usize = 32;

/// Levels below the root. Each takes two OTs.
pub fn depth(leaves: usize) -> usize {
    leaves.next_power_of_two().ilog2().div_ceil(2) as usize
}

/// Room to grow trees of one size, one after another.
pub struct Trees {
    children: Children,
    /// Which tree is meant. Each of its levels, and its pads, have a generator of their own.
    pub number: usize,
    leaves: usize,
    parents: Secret<Block>,
    nodes: Secret<Block>,
    /// The sum of the nodes above the last level that were not expanded.
    pruned: Zeroizing<Block>,
}

impl Trees {
    pub fn new(run: &mut Context, leaves: usize) -> Self {
        let room = || Secret::zeros(leaves.next_multiple_of(4));
        let children = Children::new(&mut run.primitives, "tree");
        Self {
            children,
            number: 0,
            leaves,
            parents: room(),
            nodes: room(),
            pruned: Zeroizing::default(),
        }
    }

    /// Makes the level that has `height` more below it, and gives its families.
    fn descend(&mut self, height: usize) -> &mut [[Block; 4]] {
        std::mem::swap(&mut self.parents, &mut self.nodes);
        let count = self.leaves.div_ceil(4 << (2 * height));
        let (parents, surplus) = self.parents[..count.next_multiple_of(4)].split_at(count);
        let is_root = height + 1 == depth(self.leaves);
        *self.pruned =
            if is_root { 0 } else { surplus.iter().fold(*self.pruned, |sum, node| sum ^ node) };
        let families = &mut self.nodes.as_chunks_mut().0[..parents.len()];
        self.children.expand(TWEAKS * self.number + height, parents, families);
        families
    }

    /// The sum of every childless node of the last tree. Whichever position a receiver chooses, it lacks one of them.
    pub fn total(&self) -> Block {
        sum(self.nodes.as_chunks().0).iter().fold(*self.pruned, |total, sum| total ^ sum)
    }

    pub(super) fn pads(&mut self, keys: &[Block]) -> Secret<[Block; 4]> {
        let mut pads = Secret::zeros(keys.len());
        self.children.expand(TWEAKS * self.number + TWEAKS - 1, keys, &mut pads);
        pads
    }

    /// The leaves under `root`.
    pub fn grow(&mut self, root: Block) -> &[Block] {
        self.nodes[0] = root;
        for height in (0..depth(self.leaves)).rev() {
            self.descend(height);
        }
        &self.nodes[..self.leaves]
    }

    /// The same, while sealing each level, from the leaves up, under its two OTs.
    pub fn offer(&mut self, root: Block, keys: &[[Block; 2]], sealed: &mut [Sealed]) -> &[Block] {
        let pads = self.pads(keys.as_flattened());
        self.nodes[0] = root;
        for (height, [even, odd, lower, upper]) in pads.as_chunks().0.iter().enumerate().rev() {
            let [a, b, c, d] = sum(self.descend(height));
            sealed[height] = [
                a ^ lower[0],
                b ^ lower[1],
                c ^ upper[0],
                d ^ upper[1],
                a ^ c ^ even[0],
                b ^ d ^ odd[0],
            ];
        }
        &self.nodes[..self.leaves]
    }

    /// Appends the sums of each level that lie off the path to `position`.
    pub fn open(
        &mut self,
        position: usize,
        keys: &[Block],
        sealed: &[Sealed],
        all: &mut Vec<Sums>,
    ) {
        for (height, [across, half]) in self.pads(keys).as_chunks().0.iter().enumerate() {
            let (own, sealed, mut sums) = (position >> (2 * height) & 3, sealed[height], [0; 4]);
            for child in [own ^ 2, own ^ 3] {
                sums[child] = sealed[child] ^ half[child & 1];
            }
            sums[own ^ 1] = sealed[4 + (!own & 1)] ^ across[0] ^ sums[own ^ 3];
            all.push(sums);
        }
    }

    /// The sender's leaves, with zero at `position`.
    pub fn grow_punctured(&mut self, position: usize, sums: &[Sums]) -> &[Block] {
        for (height, sums) in sums.iter().enumerate().rev() {
            let (families, node) = (self.descend(height), position >> (2 * height));
            families[node / 4] = *sums;
            families[node / 4] = sum(families);
            families[node / 4][node % 4] = 0;
        }
        &self.nodes[..self.leaves]
    }
}

fn sum(families: &[[Block; 4]]) -> Sums {
    bytemuck::cast(sum_lines(bytemuck::cast_slice(families)))
}
