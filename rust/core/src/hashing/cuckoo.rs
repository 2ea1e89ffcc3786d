//! Cuckoo hashing: at most one item in each bin. It finds a placement whenever one exists, and
//! otherwise leaves out as few items as can be.

use super::{Placement, Positions, WAYS};
use crate::bits::Bits;
use crate::context::{Context, SLICE, slices};
use crate::suite::Rng;
use crate::{Code, Error, Result};
use hushset_kernels::Block;
use hushset_kernels::cache::prefetch;
use std::collections::VecDeque;
use std::ops::Range;

/// Each round houses about a fifth of the items still walking, so almost none outlast these.
const WALK_ROUNDS: usize = 200;

/// How many items ahead their bins are fetched.
const AHEAD: usize = 24;

/// What each bin holds, and the items in the stash.
pub async fn place(
    run: &mut Context,
    positions: &Positions,
    digests: &[Block],
    stash: usize,
) -> Result<(Vec<Placement>, Vec<usize>)> {
    let mut choices = Vec::with_capacity(digests.len());
    for digests in digests.chunks(SLICE) {
        choices.extend(digests.iter().map(|&digest| positions.of(digest)));
        run.checkpoint().await;
    }
    let (mut table, stashed) = arrange(run, &choices, positions.bins(), WALK_ROUNDS).await;
    if stashed.len() > stash {
        return Err(unlucky());
    }
    if positions.ways < WAYS {
        table
            .iter_mut()
            .filter(|bin| bin.way() == 2)
            .for_each(|bin| *bin = Placement::new(bin.item(), 1));
    }
    Ok((table, stashed))
}

/// The item in each bin, for a set that is small enough to place in one step. It draws no randomness.
pub fn place_at_once(choices: &[[u32; WAYS]], bins: usize) -> Result<Vec<Option<usize>>> {
    let mut table = vec![Placement::NONE; bins];
    if !(0..choices.len()).all(|item| augment(&mut table, choices, item)) {
        return Err(unlucky());
    }
    Ok(table.into_iter().map(|bin| (bin != Placement::NONE).then(|| bin.item())).collect())
}

fn unlucky() -> Error {
    Code::Internal
        .error("The items did not fit the hash table, a chance of one in 10^12. Try again.")
}

pub(super) async fn arrange(
    run: &mut Context,
    choices: &[[u32; WAYS]],
    bins: usize,
    walk_rounds: usize,
) -> (Vec<Placement>, Vec<usize>) {
    let mut table = run.filled(Placement::NONE, bins).await;
    let mut homeless = Vec::new();
    for items in slices(choices.len(), SLICE) {
        settle(&mut table, choices, items, &mut homeless);
        run.checkpoint().await;
    }
    for _ in 0..walk_rounds {
        for walkers in homeless.chunks_mut(SLICE) {
            walk(&mut table, choices, walkers, &mut run.rng);
            if walkers.len() > SLICE / 16 {
                run.checkpoint().await;
            }
        }
        homeless.retain(|&walker| walker != Placement::NONE);
    }
    let mut stashed = Vec::new();
    for walker in homeless {
        if !augment(&mut table, choices, walker.item()) {
            stashed.push(walker.item());
        }
        run.checkpoint().await;
    }
    (table, stashed)
}

#[inline(always)]
fn fetch_bins(table: &[Placement], bins: Option<&[u32; WAYS]>) {
    if let Some(bins) = bins {
        (0..WAYS).for_each(|way| prefetch(table, bins[way] as usize));
    }
}

/// Puts each item in its first empty bin, or else evicts whoever is in its last.
#[inline(never)]
fn settle(
    table: &mut [Placement],
    choices: &[[u32; WAYS]],
    items: Range<usize>,
    homeless: &mut Vec<Placement>,
) {
    let mut count = homeless.len();
    homeless.resize(count + items.len(), Placement::NONE);
    for (item, bins) in items.clone().zip(&choices[items]) {
        fetch_bins(table, choices.get(item + AHEAD));
        let is_taken = [0, 1].map(|way| table[bins[way] as usize] != Placement::NONE);
        let way = usize::from(is_taken[0]) + usize::from(is_taken[0] & is_taken[1]);
        homeless[count] =
            std::mem::replace(&mut table[bins[way] as usize], Placement::new(item, way));
        count += usize::from(homeless[count] != Placement::NONE);
    }
    homeless.truncate(count);
}

/// Moves each evicted item to another of its bins, and leaves in its place whoever was there. All
/// the random walks advance together, so that their cache misses overlap.
#[inline(never)]
fn walk(
    table: &mut [Placement],
    choices: &[[u32; WAYS]],
    walkers: &mut [Placement],
    rng: &mut Rng,
) {
    let fetched: Vec<_> = walkers.iter().map(|walker| choices[walker.item()]).collect();
    for (place, (walker, bins)) in walkers.iter_mut().zip(&fetched).enumerate() {
        fetch_bins(table, fetched.get(place + AHEAD));
        let ways = [1, 2].map(|turn| (walker.way() + turn) % WAYS);
        let is_taken = ways.map(|way| table[bins[way] as usize] != Placement::NONE);
        let coin = rng.random::<u8>() & 1 == 1;
        let way = ways[usize::from(is_taken[0] & (!is_taken[1] | coin))];
        let arriving = Placement::new(walker.item(), way);
        *walker = std::mem::replace(&mut table[bins[way] as usize], arriving);
    }
}

/// Houses one item by a breadth-first search for a chain of moves that ends in an empty bin.
/// By Berge's lemma, if there is no such chain then the items cannot all be placed.
fn augment(table: &mut [Placement], choices: &[[u32; WAYS]], item: usize) -> bool {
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
            return true;
        }
    }
    false
}
