//! Step 5: π, which gives each position of the filter an unopened OT. It travels bit-packed.
//!
//! The paper would give every zero of the filter a zero-choice OT, but too few remain, so the rest take
//! spare one-choice OTs. Both pools are in uniform order, so to the sender π is a uniform injection.

use super::cut_and_choose::Pools;
use super::parameters::Parameters;
use crate::bits::{Bits, Reader, Writer};
use crate::context::{Context, slices};
use crate::{Error, Result};
use std::ops::Range;

/// Entries in one message.
const MESSAGE: usize = 1 << 16;

fn width(parameters: Parameters) -> usize {
    parameters.ots.next_power_of_two().ilog2() as usize
}

pub async fn send(
    run: &mut Context,
    parameters: Parameters,
    filter: &Bits,
    pools: Pools,
) -> Vec<u32> {
    let (mut pi, mut taken) = (Vec::with_capacity(parameters.filter), [0; 2]);
    for positions in slices(parameters.filter, MESSAGE) {
        let message =
            assign(filter, &pools, &mut taken, positions.clone(), width(parameters), &mut pi);
        run.channel.send(&message).await;
        run.advance(positions.end, 2 * parameters.filter).await;
    }
    run.discard(pools.ones).await;
    run.discard(pools.zeros).await;
    pi
}

/// Extends π, and gives the new entries as a message.
#[inline(never)]
fn assign(
    filter: &Bits,
    pools: &Pools,
    taken: &mut [usize; 2],
    positions: Range<usize>,
    width: usize,
    pi: &mut Vec<u32>,
) -> Vec<u8> {
    let (pools, mut message) =
        ([&pools.zeros[..], &pools.ones[..]], Writer::new(positions.len() * width));
    for position in positions {
        let pool = usize::from(filter.get(position) | (taken[0] == pools[0].len()));
        pi.push(pools[pool][taken[pool]]);
        message.push(pi[position], width);
        taken[pool] += 1;
    }
    message.finish()
}

/// `is_used` starts as the opened OTs.
pub async fn receive(
    run: &mut Context,
    parameters: Parameters,
    mut is_used: Bits,
) -> Result<Vec<u32>> {
    let mut pi = Vec::with_capacity(parameters.filter);
    for positions in slices(parameters.filter, MESSAGE) {
        let message =
            run.channel.receive((positions.len() * width(parameters)).div_ceil(8)).await?;
        let message = Reader::new(message);
        pi.extend((0..positions.len()).map(|index| message.get(index, width(parameters))));
        if !are_all_new(&pi[positions.clone()], parameters.ots, &mut is_used) {
            return Err(Error::misbehaved(
                "a permutation that repeats an OT, or has one that was opened or never made",
            ));
        }
        run.advance(positions.end, 2 * parameters.filter).await;
    }
    Ok(pi)
}

#[inline(never)]
fn are_all_new(ots: &[u32], count: usize, is_used: &mut Bits) -> bool {
    ots.iter().map(|&ot| ot as usize).enumerate().all(|(step, ot)| {
        is_used.prefetch_ahead(ots, step);
        let is_new = ot < count && !is_used.get(ot);
        is_used.set(ot.min(count - 1));
        is_new
    })
}
