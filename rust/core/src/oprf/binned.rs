//! An OPRF over sets from one OPRF for each bin: steps 1 to 4 of KKRT's Figure 3, with no stash.
//!
//! The sender sorts its work by chunk and keeps one chunk of keys at a time, so its memory
//! depends on its own set alone, whatever size the receiver announces.

use super::kkrt::{self, CHUNK};
use super::{Evaluated, Learned};
use crate::Result;
use crate::context::{Context, slices};
use crate::hashing::simple::{Groups, with_way};
use crate::hashing::{Placement, Positions, WAYS, bin_count, cuckoo};
use crate::suite::Rng;
use hushset_kernels::{Block, Secret};

/// The input for an item in a bin takes in which hash function put it there (section 5.2).
fn input(digests: &[Block], placement: Placement) -> Block {
    with_way(digests[placement.item()], placement.way())
}

pub async fn receive(run: &mut Context, digests: &[Block], peer_size: usize) -> Result<Learned> {
    run.phase("setup", 0.3).await;
    let seed = run.rng.random::<[Block; 2]>();
    run.channel.send(bytemuck::bytes_of(&seed)).await;
    let positions = Positions::new(seed, bin_count(digests.len()), WAYS);
    let (placements, _) = cuckoo::place(run, &positions, digests, 0).await?;
    run.phase("oprf", 0.8).await;
    learn(run, digests, placements, WAYS * peer_size).await
}

/// The outputs of a cuckoo table's items, in the order of their bins. The peer makes `evaluations` in all.
pub async fn learn(
    run: &mut Context,
    digests: &[Block],
    mut placements: Vec<Placement>,
    evaluations: usize,
) -> Result<Learned> {
    let bins = placements.len();
    let mut oprf = kkrt::Receiver::setup(run, kkrt::code_width(evaluations), bins).await?;
    let mut outputs = Secret::with_capacity(bins);
    let mut inputs = Vec::new();
    for chunk in slices(bins, CHUNK) {
        gather_inputs(digests, &placements[chunk.clone()], &mut run.rng, &mut inputs);
        let kept = outputs.len();
        outputs.resize(kept + chunk.len(), 0);
        oprf.evaluate(run, &inputs, &mut outputs[kept..]).await;
        let kept = drop_empty_bins(&mut outputs, &mut placements, kept, chunk.start);
        outputs.truncate(kept);
        run.advance(chunk.end, bins).await;
    }
    placements.truncate(outputs.len());
    Ok(Learned { outputs, placements, ways: WAYS })
}

/// An empty bin gets a fresh random dummy.
#[inline(never)]
pub(super) fn gather_inputs(
    digests: &[Block],
    bins: &[Placement],
    rng: &mut Rng,
    inputs: &mut Vec<Block>,
) {
    let digests = if digests.is_empty() { &[0] } else { digests };
    inputs.clear();
    inputs.extend(bins.iter().map(|&bin| {
        input(digests, if bin == Placement::NONE { Placement::new(0, 0) } else { bin })
    }));
    for (input, _) in inputs.iter_mut().zip(bins).filter(|entry| *entry.1 == Placement::NONE) {
        *input = rng.random();
    }
}

/// Closes up the outputs from `kept` on, which are those of the bins from `first_bin` on, and moves
/// their placements alongside. Gives how many are kept in all.
#[inline(never)]
fn drop_empty_bins(
    outputs: &mut [Block],
    placements: &mut [Placement],
    mut kept: usize,
    first_bin: usize,
) -> usize {
    for (output, bin) in (kept..outputs.len()).zip(first_bin..) {
        (outputs[kept], placements[kept]) = (outputs[output], placements[bin]);
        kept += usize::from(placements[kept] != Placement::NONE);
    }
    kept
}

pub async fn send(run: &mut Context, digests: &[Block], peer_size: usize) -> Result<Evaluated> {
    run.phase("setup", 0.3).await;
    let positions = Positions::new(run.channel.receive_value().await?, bin_count(peer_size), WAYS);
    run.phase("oprf", 0.8).await;
    evaluate(run, digests, &positions).await
}

/// The outputs of each item in each of its bins.
pub async fn evaluate(
    run: &mut Context,
    digests: &[Block],
    positions: &Positions,
) -> Result<Evaluated> {
    let (bins, ways, total) = (positions.bins(), positions.ways, positions.ways * digests.len());
    let mut groups =
        Groups::deal(run, bins, ways, digests, &|digests, bins| positions.extend(digests, bins))
            .await;
    let mut oprf = kkrt::Sender::setup(run, kkrt::code_width(total), bins).await?;
    let mut done = 0;
    for (group, chunk) in slices(bins, CHUNK).enumerate() {
        oprf.next_chunk(run, chunk.len()).await?;
        let (entry_bins, entries) = groups.group(group);
        for part in slices(entries.len(), 4 * CHUNK) {
            done += part.len();
            oprf.evaluate(&entry_bins[part.clone()], &mut entries[part]);
            run.advance(done + chunk.start, total + bins).await;
        }
        run.advance(done + chunk.end, total + bins).await;
    }
    Ok(Evaluated::Binned { groups, ways, taken: Secret::default() })
}
