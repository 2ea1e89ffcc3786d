//! The OPRF of Raghuraman and Rindal (CCS 2022), from a VOLE and a key-value store. One key serves all inputs.
//!
//! 1. The receiver encodes a store P in which each of its items y has the value H1(y).
//! 2. A VOLE gives the sender Δ and B, and the receiver A and C = B + Δ·A.
//! 3. The receiver sends P′ = P + A, which A hides.
//! 4. F(x) = H2(x, Decode(B, x) + Δ·(Decode(P′, x) + H1(x)) + w).
//!
//! For the receiver's own items that is H2(y, Decode(C, y) + w). For any other, Δ is left in the hash.
//! Both parties go cluster by cluster, so the sender computes while the receiver is still sending.
//!
//! Against a malicious peer the VOLE is checked before P′ is sent, and w is tossed after it. Otherwise w is
//! zero. H1 is keyed by the run's salt, which then holds a committed nonce of the sender's.

use crate::Result;
use crate::coins::{Commitment, Committed};
use crate::context::{Context, SLICE, slices};
use crate::hashing::simple::Groups;
use crate::items::Digests;
use crate::okvs::{Layout, Solver, add_rows};
use crate::vole::{self, Scalars};
use hushset_kernels::gf128::Multiplier;
use hushset_kernels::{Block, Secret};

/// Gives the output of each item.
pub async fn receive(run: &mut Context, digests: Digests<'_>) -> Result<Secret<Block>> {
    let seed = run.rng.random::<[Block; 2]>();
    run.channel.send(bytemuck::bytes_of(&seed)).await;
    let layout = Layout::new(run, digests.lower.len(), seed);
    let (shape, mut solver) = (layout.shape, Solver::default());
    let mut voles = vole::receive(run, shape.cells(), Scalars::Field).await?;
    let commitment = if run.is_malicious { Some(Commitment::receive(run).await?) } else { None };
    let mut dealt = layout.deal(run, digests).await;

    let (mut rows, mut values) = (Vec::new(), Secret::with_capacity(shape.capacity));
    let (mut store, mut cells) =
        (Secret::zeros(shape.cells_each()), Secret::zeros(shape.cells_each()));
    for cluster in 0..shape.clusters {
        let (entries, upper) = dealt.cluster(cluster);
        layout.hash(entries, upper, &mut rows, &mut values);
        store.fill(0);
        solver.encode(shape, &rows, &values, &mut store)?;
        voles.take(run, <[[Block; 2]]>::as_flattened_mut(&mut cells)).await;
        store.iter_mut().zip(cells.iter()).for_each(|(cell, [a, _])| *cell ^= a);
        run.channel.send(bytemuck::cast_slice(&store)).await;

        store.iter_mut().zip(cells.iter()).for_each(|(cell, [_, c])| *cell = *c);
        entries.fill(0);
        add_rows(&store, &rows, entries);
        run.advance(cluster + 1, shape.clusters).await;
    }
    drop(voles);
    let w = match commitment {
        Some(commitment) => commitment.answer(run).await?[0],
        None => 0,
    };
    Ok(finish(run, digests, dealt.groups, w).await)
}

pub async fn send(
    run: &mut Context,
    digests: Digests<'_>,
    peer_size: usize,
) -> Result<Secret<Block>> {
    let seed = run.channel.receive_value().await?;
    let layout = Layout::new(run, peer_size, seed);
    let shape = layout.shape;
    let (delta, mut voles) = vole::send(run, shape.cells(), Scalars::Field).await?;
    let committed = if run.is_malicious { Some(Committed::send(run).await) } else { None };
    let times_delta = Multiplier::new(run.primitives.backend, *delta);
    let mut dealt = layout.deal(run, digests).await;

    let (mut rows, mut offsets) = (Vec::new(), Vec::new());
    let (mut b, mut done) = (Secret::zeros(shape.cells_each()), 0);
    for cluster in 0..shape.clusters {
        voles.take(run, &mut b).await;
        let store = run.channel.receive_list(shape.cells_each()).await?;
        let (entries, upper) = dealt.cluster(cluster);
        for part in slices(entries.len(), 2 * SLICE) {
            let (entries, upper) =
                (&mut entries[part.clone()], upper.get(part).unwrap_or_default());
            layout.hash(entries, upper, &mut rows, &mut offsets);
            add_rows(&store, &rows, &mut offsets);
            entries.fill(0);
            add_rows(&b, &rows, entries);
            times_delta.add_products(&offsets, entries);
            done += entries.len();
            run.advance(done + cluster * SLICE, digests.lower.len() + shape.clusters * SLICE).await;
        }
    }
    drop(voles);
    let w = match committed {
        Some(committed) => committed.open(run).await?[0],
        None => 0,
    };
    Ok(finish(run, digests, dealt.groups, w).await)
}

/// H2 of each item and its decoded value, in the order of the items.
pub(super) async fn finish(
    run: &mut Context,
    digests: Digests<'_>,
    mut decoded: Groups,
    w: Block,
) -> Secret<Block> {
    let (hasher, count) = (run.primitives.hasher("VOLE OPRF output"), digests.lower.len());
    let mut outputs = Secret::with_capacity(count);
    for items in slices(count, SLICE) {
        outputs.resize(items.end, 0);
        let values = &mut outputs[items.clone()];
        decoded.collect(values);
        values.iter_mut().for_each(|value| *value ^= w);
        digests.part(items).hash_with(&hasher, values);
        run.checkpoint().await;
    }
    run.discard(decoded.entries).await;
    outputs
}
