//! XOR shares of whether two numbers are equal, by their Hamming distance.
//!
//! The numbers' bits are already XOR shares of where they differ, so counting gives additive shares of the
//! distance, modulo a power of two N above the width. One 1-of-N OT then tests that for zero: the chooser
//! reads, at its share, a table of the other party's with a one at minus its own, all under a random bit.
//!
//! The pad of entry j is ⊕_i PRF(k[i][j_i], j), over the OTs on the bits of j. A key is 128 uniform bits and
//! N is at most 128, so bit j of a key serves as its PRF at j.

use super::count;
use crate::Result;
use crate::bits::{Bits, Writer, bit, pack_blocks};
use crate::context::{Context, SLICE, slices};
use crate::transfer::supply::Ots;
use hushset_kernels::{Block, Secret};

/// Slots in one step and one message.
const BATCH: usize = 2048;

/// log N
fn index_bits(width: usize) -> usize {
    width.ilog2() as usize + 1
}

pub fn ots_for(count: usize, width: usize) -> u64 {
    count as u64 * (width + index_bits(width)) as u64
}

/// Compares the low `width` bits, from 33 to 64, of each number with those of the peer's.
pub async fn test(
    run: &mut Context,
    ots: &mut Ots,
    numbers: Secret<u64>,
    width: usize,
) -> Result<Bits> {
    let (count, log, mut packed) =
        (numbers.len(), index_bits(width), Writer::new(numbers.len() * width));
    for numbers in numbers.chunks(4 * SLICE) {
        for &number in numbers {
            packed.push(number as u32, 32);
            packed.push((number >> 32) as u32, width - 32);
        }
        run.checkpoint().await;
    }
    run.discard(numbers).await;
    let distances =
        count::ones(run, ots, &Secret::from(packed.finish()), [count, width], log).await?;

    let (mut shares, mut tables, bytes) = (Bits::zeros(count), Vec::new(), (1 << log) / 8);
    let entry = |slot: usize| distances[slot] as usize % (1 << log);
    for slots in slices(count, BATCH) {
        match ots {
            Ots::Choosing(ots) => {
                let mut choices = Writer::new(slots.len() * log);
                distances[slots.clone()].iter().for_each(|&distance| choices.push(distance, log));
                let keys = ots.extend(run, &choices.finish(), slots.len() * log).await;
                for (slot, keys) in slots.zip(keys.chunks(log)) {
                    shares.put(
                        slot,
                        keys.iter().fold(0, |pad, key| pad ^ key) >> entry(slot) & 1 == 1,
                    );
                }
            }
            Ots::Offering(ots) => {
                let (keys, mut batch, mut message) =
                    (ots.extend(run, slots.len() * log).await?, Vec::new(), Vec::new());
                for (slot, keys) in slots.zip(keys.chunks(log)) {
                    let share = run.rng.random::<u8>() & 1;
                    shares.put(slot, share == 1);
                    batch.push(
                        pads(keys)
                            ^ 1 << (entry(slot).wrapping_neg() % (1 << log))
                            ^ Block::from(share).wrapping_neg(),
                    );
                }
                pack_blocks(&batch, bytes, &mut message);
                tables.push(message);
            }
        }
        run.checkpoint().await;
    }
    for (number, slots) in slices(count, BATCH).enumerate() {
        if ots.is_choosing() {
            let message = run.channel.receive(slots.len() * bytes).await?;
            slots
                .zip(message.chunks(bytes))
                .for_each(|(slot, table)| shares.flip(slot, bit(table, entry(slot)) == 1));
            run.checkpoint().await;
        } else {
            run.channel.send(&tables[number]).await;
        }
    }
    Ok(shares)
}

/// Bit j is the pad of entry j.
pub(super) fn pads(keys: &[[Block; 2]]) -> Block {
    /// The entries whose number has bit i clear.
    const CLEAR: [Block; 7] = {
        let (mut masks, mut bit) = ([0; 7], 0);
        while bit < 7 {
            masks[bit] = Block::MAX / ((1 << (1 << bit)) + 1);
            bit += 1;
        }
        masks
    };
    keys.iter().zip(CLEAR).fold(0, |pad, ([zero, one], clear)| pad ^ zero & clear ^ one & !clear)
}
