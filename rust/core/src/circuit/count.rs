//! From XOR shares of bits to additive shares of how many are one, by one OT for each.
//!
//! The chooser's share is its choice. The other party, with share s and pads p0 and p1, keeps s − p0 and
//! sends p0 + 1 − 2s − p1. The chooser keeps its pad, plus that if it chose one. The two add up to the bit.

use crate::Result;
use crate::bits::{Reader, Writer, bit};
use crate::context::{Context, slices};
use crate::ot::extension::BATCH;
use crate::transfer::supply::Ots;
use hushset_kernels::{Block, Secret};
use std::ops::Range;

/// The answers wait until the chooser has sent this many bits' worth of choices, which costs a round trip.
const SPAN_BITS: usize = 1 << 27;

/// Shares, modulo 2^`width`, of the ones in each of `groups` runs of `each` bits.
pub async fn ones(
    run: &mut Context,
    ots: &mut Ots,
    bits: &[u8],
    [groups, each]: [usize; 2],
    width: usize,
) -> Result<Secret<u32>> {
    let (mut tally, total) =
        (Tally { bits, each, width, counts: Secret::zeros(groups) }, groups * each);
    for span in slices(total, (SPAN_BITS / width).next_multiple_of(BATCH)) {
        let batches = || {
            slices(span.len(), BATCH).map(|batch| span.start + batch.start..span.start + batch.end)
        };
        let mut answers = Vec::new();
        for batch in batches() {
            match ots {
                Ots::Choosing(ots) => tally.add_pads(
                    batch.clone(),
                    &ots.extend(run, &bits[batch.start / 8..], batch.len()).await,
                ),
                Ots::Offering(ots) => {
                    answers.push(tally.answer(batch.clone(), &ots.extend(run, batch.len()).await?))
                }
            }
            run.advance(batch.end, total).await;
        }
        for (number, batch) in batches().enumerate() {
            if ots.is_choosing() {
                let answer = run.channel.receive((batch.len() * width).div_ceil(8)).await?;
                tally.add_answer(batch, answer);
                run.checkpoint().await;
            } else {
                run.channel.send(&answers[number]).await;
            }
        }
    }
    Ok(tally.counts)
}

struct Tally<'a> {
    bits: &'a [u8],
    each: usize,
    width: usize,
    counts: Secret<u32>,
}

impl Tally<'_> {
    /// Adds a term for each OT into its group, given the OT's place in the batch and our share of its bit.
    #[inline(always)]
    fn add(&mut self, batch: Range<usize>, mut term: impl FnMut(usize, u32) -> u32) {
        let mut ot = batch.start;
        while ot < batch.end {
            let (group, mut sum) = (ot / self.each, 0u32);
            let end = batch.end.min((group + 1) * self.each);
            while ot < end {
                sum = sum.wrapping_add(term(ot - batch.start, bit(self.bits, ot).into()));
                ot += 1;
            }
            self.counts[group] = self.counts[group].wrapping_add(sum);
        }
    }

    #[inline(never)]
    fn add_pads(&mut self, batch: Range<usize>, keys: &[Block]) {
        self.add(batch, |index, _| keys[index] as u32);
    }

    #[inline(never)]
    fn answer(&mut self, batch: Range<usize>, keys: &[[Block; 2]]) -> Vec<u8> {
        let (mut answer, width) = (Writer::new(batch.len() * self.width), self.width);
        self.add(batch, |index, share| {
            let (zero, one) = (keys[index][0] as u32, keys[index][1] as u32);
            answer.push(zero.wrapping_add(1).wrapping_sub(2 * share).wrapping_sub(one), width);
            share.wrapping_sub(zero)
        });
        answer.finish()
    }

    #[inline(never)]
    fn add_answer(&mut self, batch: Range<usize>, answer: Vec<u8>) {
        let (answer, width) = (Reader::new(answer), self.width);
        self.add(batch, |index, choice| answer.get(index, width) * choice);
    }
}
