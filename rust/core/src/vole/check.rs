//! Catches a sender whose trees are not a VOLE (Weng, Yang, Katz and Wang, 2021).
//!
//! After the trees have arrived, the receiver picks a random linear combination L, and sends L(A) under
//! the value of a spare base VOLE. An honest sender then knows L(C) = L(B) + Δ·L(A), under the same mask.
//! It returns only a hash of that, since a receiver that lied about L(A) would otherwise learn Δ.
//!
//! The coefficient of leaf l of tree t is χ^t·ψ^l, counting from the last, so both multipliers are fixed.

use super::noise::Noise;
use super::{Shape, base};
use crate::context::Context;
use crate::{Error, Result};
use hushset_kernels::gf128::{Multiplier, product};
use hushset_kernels::{Block, Secret};

const DOMAIN: &str = "VOLE check";

pub async fn prove(
    run: &mut Context,
    shape: Shape,
    noise: &mut Noise,
    base: &base::Sender,
) -> Result<()> {
    let seeds = run.channel.receive_value().await?;
    let of_b = combine(run, shape, noise, seeds).await[0] ^ base.shares[shape.trees()];
    let of_a = run.channel.receive_value().await?;
    let hash = hash(run, of_b ^ product(*base.delta, of_a));
    run.channel.send(&hash).await;
    Ok(())
}

/// `spare` is the value and the share of the spare base VOLE.
pub async fn verify(
    run: &mut Context,
    shape: Shape,
    noise: &mut Noise,
    spare: [Block; 2],
) -> Result<()> {
    let seeds = run.rng.random();
    run.channel.send(bytemuck::bytes_of(&seeds)).await;
    let sums = combine(run, shape, noise, seeds).await;
    run.channel.send(&(sums[0] ^ spare[0]).to_le_bytes()).await;
    if run.channel.receive_value::<[u8; 32]>().await? != hash(run, sums[1] ^ spare[1]) {
        return Err(Error::misbehaved("trees that are not a VOLE"));
    }
    Ok(())
}

fn hash(run: &mut Context, value: Block) -> [u8; 32] {
    blake3::keyed_hash(&run.primitives.key(DOMAIN), &value.to_le_bytes()).into()
}

/// L of the noise's cells, by Horner's rule: across the trees for all leaves at once, then across those.
async fn combine(
    run: &Context,
    shape: Shape,
    noise: &mut Noise,
    seeds: [Block; 2],
) -> Secret<Block> {
    let [chi, psi] = seeds.map(|seed| Multiplier::new(run.primitives.backend, seed));
    let (width, mut work) = (noise.width(), 0);
    let [mut sums, mut cells] = [(); 2].map(|()| Secret::zeros(width * shape.leaves));
    for tree in 0..shape.trees() {
        noise.write(tree, &mut cells);
        chi.add_products(&sums, &mut cells);
        std::mem::swap(&mut sums, &mut cells);
        run.tally(&mut work, 32 * sums.len()).await;
    }
    for leaf in 1..shape.leaves {
        let (earlier, later) = sums.split_at_mut(width * leaf);
        psi.add_products(&earlier[width * (leaf - 1)..], &mut later[..width]);
    }
    sums[sums.len() - width..].iter().copied().collect()
}
