//! Simple hashing: every item in all of its bins, grouped by runs of bins.
//!
//! Entries are dealt into their groups in item order, and can later be collected in that order
//! again. Both passes move along one stream for each group, so neither reads memory at random.

use crate::context::{Context, SLICE, slices};
use hushset_kernels::cache::prefetch;
use hushset_kernels::{Block, Secret};
use std::ops::Range;

/// The digest, told apart by which of its three positions is meant.
#[inline]
pub fn with_way(digest: Block, way: usize) -> Block {
    digest ^ way as Block
}

/// Bins in a group.
pub const GROUP: usize = 1 << 12;

/// Appends all the bins of each digest.
pub type Locate<'a> = &'a dyn Fn(&[Block], &mut Vec<u32>);

pub struct Groups {
    /// Each starts as `with_way` of a digest, and the caller may replace it.
    pub entries: Secret<Block>,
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

impl Groups {
    pub async fn deal(
        run: &Context,
        bins: usize,
        ways: usize,
        digests: &[Block],
        locate: Locate<'_>,
    ) -> Self {
        let (total, mut choices) = (ways * digests.len(), Vec::new());
        let mut starts = vec![0; bins.div_ceil(GROUP) + 1];
        for digests in digests.chunks(SLICE) {
            choices.clear();
            locate(digests, &mut choices);
            choices.iter().for_each(|&bin| starts[bin as usize / GROUP + 1] += 1);
            run.checkpoint().await;
        }
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let (entries, bins) = (run.filled(0, total).await.into(), run.filled(0, total).await);
        let (dealt, cursors) = (Vec::with_capacity(total), starts.clone());
        let mut groups = Self { entries, bins, dealt, starts, cursors, collected: 0 };
        for digests in digests.chunks(SLICE) {
            choices.clear();
            locate(digests, &mut choices);
            groups.add(digests, ways, &choices);
            run.checkpoint().await;
        }
        groups.cursors.clone_from(&groups.starts);
        groups
    }

    #[inline(never)]
    fn add(&mut self, digests: &[Block], ways: usize, choices: &[u32]) {
        let (entries, bins, cursors) =
            (&mut self.entries[..], &mut self.bins[..], &mut self.cursors[..]);
        for (&digest, choices) in digests.iter().zip(choices.chunks_exact(ways)) {
            for (way, &bin) in choices.iter().enumerate() {
                let cursor = &mut cursors[bin as usize / GROUP];
                (entries[*cursor], bins[*cursor]) =
                    (with_way(digest, way), (bin as usize % GROUP) as u16);
                prefetch(entries, *cursor + 4);
                prefetch(bins, *cursor + 4);
                *cursor += 1;
            }
        }
        self.dealt.extend(choices.iter().map(|&bin| (bin as usize / GROUP) as u16));
    }

    /// Where one group lies among the entries.
    pub fn range(&self, group: usize) -> Range<usize> {
        self.starts[group]..self.starts[group + 1]
    }

    /// One group's bins and entries.
    pub fn group(&mut self, group: usize) -> (&[u16], &mut [Block]) {
        let range = self.range(group);
        (&self.bins[range.clone()], &mut self.entries[range])
    }

    /// Deals a value for each of the first `count` entries, as the entries were dealt.
    pub async fn deal_alike<T: Copy + Default>(
        &self,
        run: &Context,
        count: usize,
        value: &dyn Fn(usize) -> T,
    ) -> Vec<T> {
        let (mut grouped, mut cursors) =
            (run.filled(T::default(), count).await, self.starts.clone());
        for entries in slices(count, 4 * SLICE) {
            for entry in entries {
                let cursor = &mut cursors[usize::from(self.dealt[entry])];
                grouped[*cursor] = value(entry);
                *cursor += 1;
            }
            run.checkpoint().await;
        }
        grouped
    }

    /// Fills `output` with the next entries in item order.
    #[inline(never)]
    pub fn collect(&mut self, output: &mut [Block]) {
        let (entries, cursors) = (&self.entries[..], &mut self.cursors[..]);
        let dealt = &self.dealt[self.collected..][..output.len()];
        for (slot, &group) in output.iter_mut().zip(dealt) {
            *slot = entries[cursors[usize::from(group)]];
            prefetch(entries, cursors[usize::from(group)] + 4);
            cursors[usize::from(group)] += 1;
        }
        self.collected += output.len();
    }
}
