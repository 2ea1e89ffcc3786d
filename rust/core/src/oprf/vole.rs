//! The OPRF of Raghuraman and Rindal (CCS 2022), from a VOLE and a key-value store. One key serves all inputs.
//!
//! 1. The receiver encodes a store P in which each of its items y has the value H1(y).
//! 2. A VOLE gives the sender Δ and B, and the receiver A and C = B + Δ·A.
//! 3. The receiver sends P′ = P + A, which A hides.
//! 4. F(x) = H2(x, Decode(B, x) + Δ·(Decode(P′, x) + H1(x))).
//!
//! For the receiver's own items that is H2(y, Decode(C, y)). For any other, Δ is left in the hash.
//! Both parties go cluster by cluster, so the sender computes while the receiver is still sending.

use super::{Evaluated, Learned};
use crate::Result;
use crate::context::{Context, SLICE, slices};
use crate::okvs::{Layout, Solver, add_rows};
use crate::vole::{self, Scalars};
use hushset_kernels::blake3::Hasher;
use hushset_kernels::gf128::Multiplier;
use hushset_kernels::{Block, Secret};

pub async fn receive(run: &mut Context, digests: &[Block]) -> Result<Learned> {
    let seed = run.rng.random::<[Block; 2]>();
    run.channel.send(bytemuck::bytes_of(&seed)).await;
    let (layout, hasher) = (Layout::new(run, digests.len(), seed), run.primitives.hasher(OUTPUT));
    let (shape, mut solver) = (layout.shape, Solver::default());
    let mut voles = vole::receive(run, shape.cells(), Scalars::Field).await?;
    let mut groups = layout.deal(run, digests).await;

    let (mut rows, mut values) = (Vec::new(), Secret::with_capacity(shape.capacity));
    let (mut store, mut cells) =
        (Secret::zeros(shape.cells_each()), Secret::zeros(shape.cells_each()));
    for cluster in 0..shape.clusters {
        let entries = groups.group(cluster).1;
        layout.hash(entries, &mut rows, &mut values);
        store.fill(0);
        solver.encode(shape, &rows, &values, &mut store)?;
        voles.take(run, <[[Block; 2]]>::as_flattened_mut(&mut cells)).await;
        store.iter_mut().zip(cells.iter()).for_each(|(cell, [a, _])| *cell ^= a);
        run.channel.send(bytemuck::cast_slice(&store)).await;

        store.iter_mut().zip(cells.iter()).for_each(|(cell, [_, c])| *cell = *c);
        values.fill(0);
        add_rows(&store, &rows, &mut values);
        finish(&hasher, &values, entries);
        run.advance(cluster + 1, shape.clusters).await;
    }
    Ok(Learned { placements: groups.origins(run).await, outputs: groups.entries, ways: 1 })
}

pub async fn send(run: &mut Context, digests: &[Block], peer_size: usize) -> Result<Evaluated> {
    let seed = run.channel.receive_value().await?;
    let (layout, hasher) = (Layout::new(run, peer_size, seed), run.primitives.hasher(OUTPUT));
    let shape = layout.shape;
    let (delta, mut voles) = vole::send(run, shape.cells(), Scalars::Field).await?;
    let times_delta = Multiplier::new(run.primitives.backend, *delta);
    let mut groups = layout.deal(run, digests).await;

    let (mut rows, mut offsets, mut values) =
        (Vec::new(), Vec::new(), Secret::with_capacity(2 * SLICE));
    let (mut b, mut done) = (Secret::zeros(shape.cells_each()), 0);
    for cluster in 0..shape.clusters {
        voles.take(run, &mut b).await;
        let store = run.channel.receive_list(shape.cells_each()).await?;
        for entries in groups.group(cluster).1.chunks_mut(2 * SLICE) {
            layout.hash(entries, &mut rows, &mut offsets);
            add_rows(&store, &rows, &mut offsets);
            values.clear();
            values.resize(entries.len(), 0);
            add_rows(&b, &rows, &mut values);
            times_delta.add_products(&offsets, &mut values);
            finish(&hasher, &values, entries);
            done += entries.len();
            run.advance(done + cluster * SLICE, digests.len() + shape.clusters * SLICE).await;
        }
    }
    Ok(Evaluated { groups, taken: Secret::default(), ways: 1 })
}

pub(super) const OUTPUT: &str = "VOLE OPRF output";

/// Replaces each digest x with H2(x, value).
#[inline(never)]
pub(super) fn finish(hasher: &Hasher, values: &[Block], digests: &mut [Block]) {
    let mut lines = Secret::<[Block; 4]>::zeros(256);
    for batch in slices(values.len(), lines.len()) {
        let (values, digests) = (&values[batch.clone()], &mut digests[batch]);
        for (line, (&digest, &value)) in lines.iter_mut().zip(digests.iter().zip(values)) {
            (line[0], line[2]) = (digest, value);
        }
        hasher.hash_lines(bytemuck::cast_slice(&lines[..values.len()]), digests);
    }
}
