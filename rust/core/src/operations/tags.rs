//! Tags: OPRF outputs, cut to the length at which none collides by chance.

use super::{Plan, Protocol};
use crate::Result;
use crate::bits::read_block;
use crate::context::{Context, SLICE, slices};
use crate::hashing::Placement;
use crate::hashing::index::{BATCH, Index};
use crate::items::Digests;
use crate::oprf::{Evaluated, Learned, binned, rr17, vole};
use hushset_kernels::cache::{CAN_PREFETCH, prefetch};
use hushset_kernels::{Block, Secret};
use std::ops::Range;

/// The receiver's side of the plan's OPRF.
pub async fn learn_outputs(run: &mut Context, digests: Digests<'_>, plan: Plan) -> Result<Learned> {
    let outputs = match plan.protocol {
        Protocol::Kkrt => return binned::receive(run, digests.lower, plan.sizes.peer).await,
        Protocol::Rr17 => rr17::receive(run, digests).await?,
        _ => {
            run.phase("oprf", 0.85).await;
            vole::receive(run, digests).await?
        }
    };
    Ok(Learned::listed(run, outputs).await)
}

pub async fn evaluate_outputs(
    run: &mut Context,
    digests: Digests<'_>,
    plan: Plan,
) -> Result<Evaluated> {
    Ok(Evaluated::listed(match plan.protocol {
        Protocol::Kkrt => return binned::send(run, digests.lower, plan.sizes.peer).await,
        Protocol::Rr17 => rr17::send(run, digests, plan.sizes.peer).await?,
        _ => {
            run.phase("oprf", 0.85).await;
            vole::send(run, digests, plan.sizes.peer).await?
        }
    }))
}

/// One of our tags, found in one of the sender's records.
#[derive(Clone, Copy)]
pub struct Hit {
    /// The record's number in its message.
    pub record: usize,
    /// The tag's number in our list.
    pub own: usize,
    pub item: usize,
}

/// The receiver's tags, to be looked for among the sender's.
pub struct TagIndex {
    /// Each tag, with its placement in the top 32 bits so that one cache miss fetches both.
    tags: Secret<Block>,
    /// The bits that the placements displace, if tags are that long.
    tops: Vec<u32>,
    ways: usize,
    mask: Block,
    index: Index,
    /// Most of the sender's tags are not ours. This Bloom filter, of 8 bits a tag, turns nearly all
    /// of those away with no branch, from a faster cache than the index's.
    filter: Vec<u64>,
}

impl TagIndex {
    /// Indexes the first `length` bytes of each block, at most 12 or else all. The sender has `ways` records for each item.
    pub async fn build(
        run: &Context,
        tags: Secret<Block>,
        placements: &[Placement],
        ways: usize,
        length: usize,
    ) -> Self {
        let (index, filter) =
            (Index::new(run, tags.len()).await, run.filled(0, tags.len() / 8 + 1).await);
        let mut this = Self {
            tags,
            tops: Vec::new(),
            ways,
            mask: Block::MAX >> (128 - 8 * length.min(12)),
            index,
            filter,
        };
        for slice in slices(placements.len(), SLICE) {
            if length > 12 {
                this.tops.extend(this.tags[slice.clone()].iter().map(|tag| (tag >> 96) as u32));
            }
            for (tag, placement) in
                this.tags[slice.clone()].iter_mut().zip(&placements[slice.clone()])
            {
                *tag = *tag & this.mask | Block::from(placement.0) << 96;
            }
            this.add(slice);
            run.checkpoint().await;
        }
        this
    }

    pub async fn discard(self, run: &Context) {
        run.discard(self.tags).await;
    }

    #[inline(never)]
    fn add(&mut self, numbers: Range<usize>) {
        for (tags, first) in self.tags[numbers.clone()].chunks(BATCH).zip(numbers.step_by(BATCH)) {
            let keys = tags.iter().map(|&tag| tag as u64);
            self.index.warm(keys.clone());
            for &tag in tags {
                prefetch(&self.filter, self.filter_bits(tag as u64).0);
            }
            for (number, key) in (first..).zip(keys) {
                self.index.find_or_add(key, number, |_| false);
                let (word, bits) = self.filter_bits(key);
                self.filter[word] |= bits;
            }
        }
    }

    #[inline]
    fn filter_bits(&self, key: u64) -> (usize, u64) {
        let word = ((key >> 8 & 0xffff_ffff) * self.filter.len() as u64) >> 32;
        (word as usize, 1 << (key & 63) | 1 << (key >> 6 & 63) | 1 << (key >> 12 & 63))
    }

    /// Finds our tags at the starts of a message's records, each `width` bytes long. It works in
    /// stages, each a loop whose cache misses do not wait for one another.
    #[inline(never)]
    pub fn search(&self, message: &[u8], width: usize) -> Vec<Hit> {
        let (mut passed, mut count) = (vec![(0, 0); message.len() / width + 1], 0);
        let key_of = |record: usize| (read_block(&message[record * width..]) & self.mask) as u64;
        for batch in slices(message.len() / width, BATCH) {
            if CAN_PREFETCH {
                for record in batch.clone() {
                    prefetch(&self.filter, self.filter_bits(key_of(record)).0);
                }
            }
            for record in batch {
                let key = key_of(record);
                let (word, bits) = self.filter_bits(key);
                passed[count] = (record, key);
                count += usize::from(self.filter[word] & bits == bits);
            }
        }
        let mut hits = Vec::with_capacity(count);
        for batch in passed[..count].chunks(BATCH) {
            self.index.warm(batch.iter().map(|entry| entry.1));
            for &(record, key) in batch {
                let _ = self.index.find(key, |own| {
                    prefetch(&self.tags, own);
                    hits.push(Hit { record, own, item: 0 });
                    false
                });
            }
        }
        let mut count = 0;
        for candidate in 0..hits.len() {
            let Hit { record, own, .. } = hits[candidate];
            let placement = Placement((self.tags[own] >> 96) as u32);
            let difference = self.tags[own] ^ read_block(&message[record * width..]);
            hits[count] = Hit { record, own, item: placement.item() };
            count += usize::from(
                (difference & self.mask == 0) & (placement.way() == record % self.ways),
            );
        }
        hits.truncate(count);
        if !self.tops.is_empty() {
            hits.retain(|hit| {
                self.tops[hit.own] == (read_block(&message[hit.record * width..]) >> 96) as u32
            });
        }
        hits
    }
}
