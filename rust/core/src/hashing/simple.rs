//! Simple hashing: every item in all three of its bins, grouped by runs of bins.
//!
//! Entries are dealt into their groups in item order, and can later be collected in that order
//! again. Both passes move along one stream for each group, so neither reads memory at random.

use super::{Positions, WAYS};
use crate::context::{Context, SLICE};
use hushset_kernels::Block;
use zeroize::Zeroizing;

/// The digest, told apart by which of its three positions is meant.
#[inline]
pub fn with_way(digest: Block, way: usize) -> Block {
    digest ^ way as Block
}

/// Entries in groups of `GROUP` consecutive bins, where `GROUP` is from 2^9 to 2^16.
pub struct Groups<const GROUP: usize> {
    /// Each starts as `with_way` of a digest, and the caller may replace it.
    pub entries: Zeroizing<Vec<Block>>,
    /// Each entry's bin, counted from the first of its group.
    bins: Vec<u16>,
    /// The group of each entry, in item order.
    dealt: Vec<u16>,
    /// Where each group starts, and then where the last one ends.
    starts: Vec<usize>,
    /// For each group, the next entry to be dealt or collected.
    cursors: Vec<usize>,
    collected: usize,
}

impl<const GROUP: usize> Groups<GROUP> {
    pub async fn deal(run: &Context, positions: &Positions, digests: &[Block]) -> Self {
        let (total, mut choices) = (WAYS * digests.len(), Vec::new());
        let mut starts = vec![0; positions.bins().div_ceil(GROUP) + 1];
        for digests in digests.chunks(SLICE) {
            choices.clear();
            positions.extend(digests, &mut choices);
            choices.as_flattened().iter().for_each(|&bin| starts[bin as usize / GROUP + 1] += 1);
            run.checkpoint().await;
        }
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let (entries, bins) = (run.filled(0, total).await.into(), run.filled(0, total).await);
        let (dealt, cursors) = (Vec::with_capacity(total), starts.clone());
        let mut groups = Self { entries, bins, dealt, starts, cursors, collected: 0 };
        for digests in digests.chunks(SLICE) {
            choices.clear();
            positions.extend(digests, &mut choices);
            groups.add(digests, &choices);
            run.checkpoint().await;
        }
        groups.cursors.clone_from(&groups.starts);
        groups
    }

    #[inline(never)]
    fn add(&mut self, digests: &[Block], choices: &[[u32; WAYS]]) {
        let (entries, bins, cursors) =
            (&mut self.entries[..], &mut self.bins[..], &mut self.cursors[..]);
        for (&digest, choices) in digests.iter().zip(choices) {
            for (way, &bin) in choices.iter().enumerate() {
                let cursor = &mut cursors[bin as usize / GROUP];
                (entries[*cursor], bins[*cursor]) =
                    (with_way(digest, way), (bin as usize % GROUP) as u16);
                *cursor += 1;
            }
        }
        self.dealt.extend(choices.as_flattened().iter().map(|&bin| (bin as usize / GROUP) as u16));
    }

    /// One group's bins and entries.
    pub fn group(&mut self, group: usize) -> (&[u16], &mut [Block]) {
        let range = self.starts[group]..self.starts[group + 1];
        (&self.bins[range.clone()], &mut self.entries[range])
    }

    /// Fills `output` with the next entries in item order: three for each item.
    #[inline(never)]
    pub fn collect(&mut self, output: &mut [Block]) {
        let (entries, cursors) = (&self.entries[..], &mut self.cursors[..]);
        let dealt = &self.dealt[self.collected..][..output.len()];
        for (slot, &group) in output.iter_mut().zip(dealt) {
            *slot = entries[cursors[usize::from(group)]];
            cursors[usize::from(group)] += 1;
        }
        self.collected += output.len();
    }
}
