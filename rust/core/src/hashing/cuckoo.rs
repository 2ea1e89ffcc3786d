//! Cuckoo hashing: at most one item in each bin. It finds a placement whenever one exists.

use super::{Placement, Positions, WAYS};
use crate::bits::Bits;
use crate::context::{Context, SLICE};
use crate::{Code, Result};
use hushset_kernels::Block;
use std::collections::VecDeque;

/// Each round houses about a fifth of the items still walking, so almost none outlast these.
const WALK_ROUNDS: usize = 200;

/// What each bin holds.
pub async fn place(
    run: &mut Context,
    positions: &Positions,
    digests: &[Block],
) -> Result<Vec<Placement>> {
    let mut choices = Vec::with_capacity(digests.len());
    for digests in digests.chunks(SLICE) {
        choices.extend(digests.iter().map(|&digest| positions.of(digest)));
        run.checkpoint().await;
    }
    arrange(run, &choices, positions.bins(), WALK_ROUNDS).await
}

pub(super) async fn arrange(
    run: &mut Context,
    choices: &[[u32; WAYS]],
    bins: usize,
    walk_rounds: usize,
) -> Result<Vec<Placement>> {
    let mut table = run.filled(Placement::NONE, bins).await;
    let mut homeless = Vec::new();
    for (slice, choices) in choices.chunks(SLICE).enumerate() {
        for (item, bins) in (slice * SLICE..).zip(choices) {
            let is_taken = bins.map(|bin| table[bin as usize] != Placement::NONE);
            let way = usize::from(is_taken[0]) + usize::from(is_taken[0] & is_taken[1]);
            let evicted =
                std::mem::replace(&mut table[bins[way] as usize], Placement::new(item, way));
            if evicted != Placement::NONE {
                homeless.push(evicted);
            }
        }
        run.checkpoint().await;
    }
    // All the walks advance together, so that their cache misses overlap.
    for _ in 0..walk_rounds {
        for walkers in homeless.chunks_mut(SLICE) {
            for walker in walkers.iter_mut() {
                let bins = choices[walker.item()];
                let ways = [1, 2].map(|turn| (walker.way() + turn) % WAYS);
                let is_taken = ways.map(|way| table[bins[way] as usize] != Placement::NONE);
                let coin = run.rng.random::<u8>() & 1 == 1;
                let way = ways[usize::from(is_taken[0] & (!is_taken[1] | coin))];
                let arriving = Placement::new(walker.item(), way);
                *walker = std::mem::replace(&mut table[bins[way] as usize], arriving);
            }
            if walkers.len() > SLICE / 16 {
                run.checkpoint().await;
            }
        }
        homeless.retain(|&walker| walker != Placement::NONE);
    }
    for walker in homeless {
        augment(&mut table, choices, walker.item())?;
        run.checkpoint().await;
    }
    Ok(table)
}

/// Houses one item by a breadth-first search for a chain of moves that ends in an empty bin.
/// By Berge's lemma, if there is no such chain then the items cannot all be placed.
fn augment(table: &mut [Placement], choices: &[[u32; WAYS]], item: usize) -> Result<()> {
    // Each move is a bin, who would go there, and the earlier move that displaces them.
    let mut moves: Vec<(usize, Placement, Option<usize>)> = Vec::new();
    let mut is_reached = Bits::zeros(table.len());
    let mut queue = VecDeque::from([(item, None)]);
    while let Some((mover, cause)) = queue.pop_front() {
        for (way, bin) in choices[mover].map(|bin| bin as usize).into_iter().enumerate() {
            if is_reached.get(bin) {
                continue;
            }
            is_reached.set(bin);
            moves.push((bin, Placement::new(mover, way), cause));
            let mut last = Some(moves.len() - 1);
            if table[bin] != Placement::NONE {
                queue.push_back((table[bin].item(), last));
                continue;
            }
            while let Some((bin, placement, cause)) = last.map(|index| moves[index]) {
                (table[bin], last) = (placement, cause);
            }
            return Ok(());
        }
    }
    Err(Code::Internal
        .error("The items did not fit the hash table, a chance of one in 10^12. Try again."))
}
