//! What the trees need: OTs on the bits of each noise position, and a VOLE on each noise value.
//!
//! One extension makes both, with the VOLE's Δ as its own. Correlated OTs on the 128 bits of a value a
//! have rows q_i and q_i + a_i·Δ, so their sums with the weights x^i are b and b + a·Δ.

use super::{Scalars, Shape, WEIGHT};
use crate::Result;
use crate::bits::Bits;
use crate::context::Context;
use crate::ot::extension::{self, Digits};
use crate::ot::{ChosenKeys, KeyPairs};
use hushset_kernels::{Block, Secret, gf128};
use zeroize::Zeroizing;

/// The lists go tree by tree.
pub struct Sender {
    pub delta: Zeroizing<Block>,
    pub keys: KeyPairs,
    /// b
    pub shares: Secret<Block>,
}

pub struct Receiver {
    pub positions: Secret<u32>,
    pub keys: ChosenKeys,
    /// a, which is never zero
    pub values: Secret<Block>,
    /// b + a·Δ
    pub shares: Secret<Block>,
}

pub async fn send(run: &mut Context, shape: Shape) -> Result<Sender> {
    let (mut ots, each) =
        (extension::Sender::setup(run, Digits::FourBits).await?, 2 * shape.depth());
    let (mut keys, mut shares) =
        (Secret::with_capacity(shape.trees() * each), Secret::with_capacity(shape.trees()));
    for _ in 0..shape.instances {
        keys.extend_from_slice(&ots.extend(run, WEIGHT * each).await?);
        match shape.scalars {
            Scalars::Field => shares.extend(compose(&ots.correlate(run, WEIGHT * 128).await?)),
            Scalars::Bits => shares.extend([*ots.delta; WEIGHT]),
        }
    }
    Ok(Sender { delta: ots.delta, keys, shares })
}

pub async fn receive(run: &mut Context, shape: Shape) -> Result<Receiver> {
    let (mut ots, each) =
        (extension::Receiver::setup(run, Digits::FourBits).await?, 2 * shape.depth());
    let (mut keys, mut shares) =
        (Secret::with_capacity(shape.trees() * each), Secret::with_capacity(shape.trees()));
    let positions: Secret<_> =
        (0..shape.trees()).map(|_| run.rng.below(shape.leaves as u32)).collect();
    let value =
        |_| if shape.scalars == Scalars::Field { run.rng.random::<Block>().max(1) } else { 1 };
    let values: Secret<_> = (0..shape.trees()).map(value).collect();
    for (positions, values) in positions.chunks(WEIGHT).zip(values.chunks(WEIGHT)) {
        let mut choices = Bits::zeros(WEIGHT * each);
        (0..WEIGHT * each)
            .for_each(|ot| choices.put(ot, positions[ot / each] >> (ot % each) & 1 == 0));
        keys.extend_from_slice(&ots.extend(run, choices.as_bytes(), WEIGHT * each).await);
        match shape.scalars {
            Scalars::Field => shares.extend(compose(
                &ots.correlate(run, bytemuck::cast_slice(values), WEIGHT * 128).await,
            )),
            Scalars::Bits => shares.extend([0; WEIGHT]),
        }
    }
    Ok(Receiver { positions, keys, values, shares })
}

fn compose(rows: &[Block]) -> impl Iterator<Item = Block> {
    rows.chunks(128).map(|rows| rows.iter().rev().fold(0, |sum, row| gf128::double(sum) ^ row))
}
