//! Step 5: π, which gives each position of the filter an unopened OT. It travels bit-packed.
//!
//! The paper would give every zero of the filter a zero-choice OT, but too few remain, so the rest take
//! spare one-choice OTs. Both pools are in uniform order, so to the sender π is a uniform injection.

use super::cut_and_choose::Pools;
use super::parameters::Parameters;
use crate::bits::{Bits, pack_numbers, unpack_numbers};
use crate::context::{Context, slices};
use crate::{Error, Result};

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
        pi.resize(positions.end, 0);
        assign(filter, &pools, &mut taken, positions.start, &mut pi[positions.clone()]);
        run.channel.send(&pack_numbers(&pi[positions.clone()], width(parameters))).await;
        run.advance(positions.end, 2 * parameters.filter).await;
    }
    run.discard(pools.ones).await;
    run.discard(pools.zeros).await;
    pi
}

#[inline(never)]
fn assign(filter: &Bits, pools: &Pools, taken: &mut [usize; 2], first: usize, pi: &mut [u32]) {
    let pools = [&pools.zeros[..], &pools.ones[..]];
    for (position, ot) in (first..).zip(pi) {
        let pool = usize::from(filter.get(position) | (taken[0] == pools[0].len()));
        *ot = pools[pool][taken[pool]];
        taken[pool] += 1;
    }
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
        pi.resize(positions.end, 0);
        unpack_numbers(&message, width(parameters), &mut pi[positions.clone()]);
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
    ots.iter().map(|&ot| ot as usize).all(|ot| {
        let is_new = ot < count && !is_used.get(ot);
        is_used.set(ot.min(count - 1));
        is_new
    })
}
