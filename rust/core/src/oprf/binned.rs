//! An OPRF over sets from one OPRF for each bin: steps 1 to 4 of KKRT's Figure 3, with no stash.
//!
//! The sender sorts its work by chunk and keeps one chunk of keys at a time, so its memory
//! depends on its own set alone, whatever size the receiver announces.

use super::kkrt::{self, CHUNK};
use super::{Evaluated, Learned};
use crate::Result;
use crate::context::{Context, slices};
use crate::hashing::simple::Groups;
use crate::hashing::{Placement, Positions, WAYS, bin_count, cuckoo};
use hushset_kernels::{Block, TILE};
use zeroize::Zeroizing;

/// The input for an item in a bin takes in which hash function put it there (section 5.2).
fn input(digests: &[Block], placement: Placement) -> Block {
    digests[placement.item()] ^ placement.way() as Block
}

pub async fn receive(run: &mut Context, digests: &[Block], peer_size: usize) -> Result<Learned> {
    run.phase("setup", 0.3).await;
    let (bins, seed) = (bin_count(digests.len()), run.rng.random::<[Block; 2]>());
    run.channel.send(bytemuck::bytes_of(&seed)).await;
    let mut oprf = kkrt::Receiver::setup(run, kkrt::code_width(WAYS * peer_size), bins).await?;
    let mut placements = cuckoo::place(run, &Positions::new(seed, bins), digests).await?;

    run.phase("oprf", 0.8).await;
    let mut outputs = Zeroizing::new(Vec::with_capacity(digests.len()));
    let (mut inputs, mut chunk_outputs) = (Vec::new(), Zeroizing::new(vec![0; CHUNK.min(bins)]));
    let mut occupied = Vec::new();
    for chunk in slices(bins, CHUNK) {
        occupied.clear();
        occupied.extend(
            (0..chunk.len()).filter(|bin| placements[chunk.start + bin] != Placement::NONE),
        );
        // An empty bin keeps its fresh random dummy.
        inputs.clear();
        inputs.extend(chunk.clone().map(|_| run.rng.random::<Block>()));
        for &bin in &occupied {
            inputs[bin] = input(digests, placements[chunk.start + bin]);
        }
        oprf.evaluate(run, &inputs, &mut chunk_outputs[..chunk.len()]).await;
        for &bin in &occupied {
            placements[outputs.len()] = placements[chunk.start + bin];
            outputs.push(chunk_outputs[bin]);
        }
        run.advance(chunk.end, bins).await;
    }
    placements.truncate(outputs.len());
    Ok(Learned { outputs, placements, ways: WAYS })
}

pub async fn send(run: &mut Context, digests: &[Block], peer_size: usize) -> Result<Evaluated> {
    run.phase("setup", 0.3).await;
    let (bins, total) = (bin_count(peer_size), WAYS * digests.len());
    let positions = Positions::new(run.channel.receive_value().await?, bins);
    let mut oprf = kkrt::Sender::setup(run, kkrt::code_width(total), bins).await?;
    let groups = Groups::sort::<CHUNK>(run, &positions, digests).await;
    let mut outputs = Zeroizing::new(run.filled(0, total).await);

    run.phase("oprf", 0.8).await;
    let (mut inputs, mut batch_outputs) = (Vec::new(), Zeroizing::new([0; TILE]));
    let mut done = 0;
    for (group, chunk) in slices(bins, CHUNK).enumerate() {
        oprf.next_chunk(run, chunk.len()).await?;
        for visits in groups.get(group).chunks(4 * CHUNK) {
            for visits in visits.chunks(TILE) {
                inputs.clear();
                inputs.extend(visits.iter().map(|visit| input(digests, visit.placement)));
                let bins = visits.iter().map(|visit| visit.bin as usize);
                oprf.evaluate(bins, &inputs, &mut batch_outputs[..visits.len()]);
                for (visit, &output) in visits.iter().zip(batch_outputs.iter()) {
                    outputs[visit.placement.item() * WAYS + visit.placement.way()] = output;
                }
            }
            done += visits.len();
            run.advance(done + chunk.start, total + bins).await;
        }
        run.advance(done + chunk.end, total + bins).await;
    }
    Ok(Evaluated { outputs, ways: WAYS })
}
