//! A party's input as a set: each item hashed once under the run's salt, with repeats removed.

pub mod amounts;
mod digests;
mod packed;
mod values;

pub use digests::Digests;
pub use packed::{Column, Entry, Packed};
pub use values::Values;

use crate::bits::Bits;
use crate::context::{Context, SLICE, slices};
use crate::hashing::index::{BATCH, Index};
use crate::limits::MAX_ITEMS;

use crate::{Code, Fields, Result};
use hushset_kernels::Block;
use hushset_kernels::blake3::Hasher;

/// The member at an input position whose item was empty.
const SKIPPED: u32 = u32::MAX;

/// What became of each input position, one byte each in a report.
#[derive(Clone, Copy)]
enum Mark {
    Unmatched,
    FirstSpelling,
    Repeat,
}

/// The distinct items are the members, numbered in order of first appearance.
pub struct Items {
    /// One for each member, then one for each dummy.
    pub digests: Vec<Block>,
    /// Their second halves, against a malicious peer.
    upper: Vec<Block>,
    /// How many members there are, not counting dummies.
    pub distinct: usize,
    pub skipped: usize,
    /// The member at each input position.
    pub member_at: Vec<u32>,
}

impl Items {
    pub async fn hash(run: &mut Context, hasher: &Hasher, input: Column) -> Result<Self> {
        let (count, capacity) = (input.count(), input.count().min(MAX_ITEMS + SLICE));
        let (digests, member_at) = (Vec::with_capacity(capacity), Vec::with_capacity(count));
        let mut items = Self {
            digests,
            upper: Vec::with_capacity(if run.is_malicious { capacity } else { 0 }),
            distinct: 0,
            skipped: 0,
            member_at,
        };
        let mut members = Index::new(run, capacity).await;
        let (mut hashed, mut upper) = (Vec::new(), Vec::new());
        for batch in input.into_batches() {
            let (mut bytes, mut lengths) = (&batch.bytes[..], &batch.lengths[..]);
            while !lengths.is_empty() {
                let (taken, taken_bytes) = one_step_of(lengths);
                hashed.resize(taken, 0);
                upper.resize(if run.is_malicious { taken } else { 0 }, 0);
                hasher.hash_packed_wide(
                    &bytes[..taken_bytes],
                    &lengths[..taken],
                    &mut hashed,
                    &mut upper,
                );
                items.add(Digests { lower: &hashed, upper: &upper }, lengths, &mut members);
                if items.digests.len() > MAX_ITEMS {
                    return Err(too_many());
                }
                (bytes, lengths) = (&bytes[taken_bytes..], &lengths[taken..]);
                run.advance(items.member_at.len(), count).await;
            }
        }
        items.distinct = items.digests.len();
        Ok(items)
    }

    #[inline(never)]
    fn add(&mut self, hashed: Digests, lengths: &[u32], members: &mut Index) {
        for batch in slices(hashed.lower.len(), BATCH) {
            members.warm(hashed.lower[batch.clone()].iter().map(|&digest| digest as u64));
            for index in batch {
                if lengths[index] == 0 {
                    self.skipped += 1;
                    self.member_at.push(SKIPPED);
                    continue;
                }
                let (digest, upper, next) =
                    (hashed.lower[index], hashed.upper.get(index), self.digests.len());
                let is_same =
                    |member| self.digests[member] == digest && self.upper.get(member) == upper;
                let member = members.find_or_add(digest as u64, next, is_same);
                if member == next {
                    self.digests.push(digest);
                    self.upper.extend(upper);
                }
                self.member_at.push(member as u32);
            }
        }
    }

    pub fn whole_digests(&self) -> Digests<'_> {
        Digests { lower: &self.digests, upper: &self.upper }
    }

    /// Puts the digests in a secret order, and gives the member that is now in each place.
    pub async fn shuffle(&mut self, run: &mut Context) -> Vec<u32> {
        let order = run.shuffle(&mut self.digests).await;
        self.upper = run.gather(&self.upper, &order).await;
        order
    }

    pub fn duplicates(&self) -> usize {
        self.member_at.len() - self.skipped - self.distinct
    }

    /// Adds dummies up to `size`. Each is a fresh random digest, which is the hash of no item that
    /// anyone knows, and takes the same work as a member.
    pub async fn pad(&mut self, run: &mut Context, size: usize) -> Result<()> {
        let Some(missing) = size.checked_sub(self.distinct) else {
            return Err(Code::InvalidInput.error(format!(
                "padTo is {size}, but the input has {} distinct items. Raise padTo.",
                self.distinct
            )));
        };
        if size > MAX_ITEMS {
            return Err(too_many());
        }
        self.digests.reserve_exact(missing);
        for slice in slices(missing, SLICE) {
            self.digests.extend(slice.clone().map(|_| run.rng.random::<Block>()));
            if run.is_malicious {
                self.upper.extend(slice.map(|_| run.rng.random::<Block>()));
            }
            run.checkpoint().await;
        }
        Ok(())
    }

    /// Adds the matches to a report. `marks` has a byte for each input position: 0 for no match, 1 for
    /// a match's first spelling, and 2 for its repeats. `size` counts the ones, and `positions` both.
    pub async fn report(&self, run: &Context, is_matched: &Bits, report: Fields) -> Fields {
        let mut marks = Vec::with_capacity(self.member_at.len());
        let (mut next_new, mut counts) = (0, [0usize; 3]);
        for members in self.member_at.chunks(8 * SLICE) {
            marks.extend(members.iter().map(|&member| {
                let mark = if member == next_new { Mark::FirstSpelling } else { Mark::Repeat };
                next_new += u32::from(member == next_new);
                let is_match = member != SKIPPED && is_matched.get(member as usize);
                let mark = if is_match { mark } else { Mark::Unmatched };
                counts[mark as usize] += 1;
                mark as u8
            }));
            run.checkpoint().await;
        }
        report
            .with_bytes("marks", marks)
            .with("size", counts[1])
            .with("positions", counts[1] + counts[2])
    }
}

/// How many of the leading items to hash in one step, and their bytes.
fn one_step_of(lengths: &[u32]) -> (usize, usize) {
    let (mut count, mut bytes) = (0, 0);
    while count < lengths.len().min(SLICE) && bytes < 1 << 19 {
        bytes += lengths[count] as usize;
        count += 1;
    }
    (count, bytes)
}

fn too_many() -> crate::Error {
    Code::LimitExceeded.error(format!(
        "This engine takes at most {MAX_ITEMS} distinct items, padding included. Split the input."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::run_alone;
    use std::collections::{HashMap, HashSet};

    /// Every seed has the same salt here, so only secret randomness can make two runs differ.
    async fn three_items(run: &mut Context) -> Items {
        let (mut packed, mut column) = (Packed::default(), Column::default());
        [b"a", b"b", b"c"].iter().for_each(|item| packed.push(*item, true));
        column.append(packed, "item").unwrap();
        let hasher = run.primitives.hasher("item");
        Items::hash(run, &hasher, column).await.unwrap()
    }

    #[test]
    fn every_order_is_equally_likely_whatever_the_digests() {
        let mut counts = HashMap::<_, u32>::new();
        for seed in 0..6000 {
            let order = run_alone(seed, async |run| {
                let mut items = three_items(run).await;
                items.shuffle(run).await
            });
            *counts.entry(order).or_default() += 1;
        }
        assert!(
            counts.len() == 6 && counts.values().all(|count| count.abs_diff(1000) < 100),
            "{counts:?}"
        );
    }

    #[test]
    fn dummies_are_fresh_and_distinct() {
        let padded = [1, 2].map(|seed| {
            run_alone(seed, async |run| {
                let mut items = three_items(run).await;
                items.pad(run, 1003).await.unwrap();
                items.digests
            })
        });
        assert_eq!(padded.concat().into_iter().collect::<HashSet<_>>().len(), 3 + 2 * 1000);
    }
}
