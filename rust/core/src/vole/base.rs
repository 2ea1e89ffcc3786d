//! What the trees need: OTs on the bits of each noise position, and a VOLE on each noise value.
//!
//! One extension makes both, with the VOLE's Δ as its own. Correlated OTs on the 128 bits of a value a
//! have rows q_i and q_i + a_i·Δ, so their sums with the weights x^i are b and b + a·Δ.

use super::{Scalars, Shape};
use crate::Result;
use crate::bits::Bits;
use crate::context::Context;
use crate::ot::extension::{self, BATCH, Digits};
use crate::ot::{ChosenKeys, Decorrelator, KeyPairs, checked};
use hushset_kernels::{Block, Secret, gf128};
use zeroize::Zeroizing;

/// The lists go tree by tree. For the malicious check, those of the VOLEs end with a spare.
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

/// How many OTs are on values, which come first, and how many there are in all.
fn counts(run: &Context, shape: Shape) -> (usize, usize) {
    let voles = if shape.scalars == Scalars::Field {
        shape.trees() + usize::from(run.is_malicious)
    } else {
        0
    };
    (128 * voles, 128 * voles + 2 * shape.depth() * shape.trees())
}

pub async fn send(run: &mut Context, shape: Shape) -> Result<Sender> {
    let (on_values, count) = counts(run, shape);
    let (delta, rows) = if run.is_malicious {
        checked::send(run, count).await?
    } else {
        let mut ots = extension::Sender::setup(run, Digits::FourBits).await?;
        let rows = ots.correlate(run, count).await?;
        (ots.delta, rows)
    };
    let (mut hash, mut keys) = (Decorrelator::new(run), Secret::with_capacity(count - on_values));
    for rows in rows[on_values..].chunks(BATCH) {
        keys.extend_from_slice(&hash.pairs(rows.to_vec().into(), &delta));
        run.checkpoint().await;
    }
    let shares = compose(shape, &rows[..on_values], *delta);
    Ok(Sender { delta, keys, shares })
}

pub async fn receive(run: &mut Context, shape: Shape) -> Result<Receiver> {
    let ((on_values, count), each) = (counts(run, shape), 2 * shape.depth());
    let positions: Secret<_> =
        (0..shape.trees()).map(|_| run.rng.below(shape.leaves as u32)).collect();
    let values: Secret<_> = match shape.scalars {
        Scalars::Field => (0..on_values / 128).map(|_| run.rng.random::<Block>().max(1)).collect(),
        Scalars::Bits => vec![1; shape.trees()].into(),
    };
    let mut opposites = Bits::zeros(count - on_values);
    (0..count - on_values)
        .for_each(|ot| opposites.put(ot, positions[ot / each] >> (ot % each) & 1 == 0));
    let choices = Secret::from(
        [&bytemuck::cast_slice(&values)[..on_values / 8], opposites.as_bytes()].concat(),
    );
    let rows = if run.is_malicious {
        checked::receive(run, &choices, count).await?
    } else {
        extension::Receiver::setup(run, Digits::FourBits)
            .await?
            .correlate(run, &choices, count)
            .await
    };
    let keys = Decorrelator::new(run).chosen(rows[on_values..].to_vec().into());
    Ok(Receiver { positions, keys, values, shares: compose(shape, &rows[..on_values], 0) })
}

/// Noise of ones needs no OTs: Δ and zero are shares of a VOLE on it.
fn compose(shape: Shape, rows: &[Block], for_one: Block) -> Secret<Block> {
    let weighted = |rows: &[Block]| rows.iter().rev().fold(0, |sum, row| gf128::double(sum) ^ row);
    match shape.scalars {
        Scalars::Field => rows.chunks(128).map(weighted).collect(),
        Scalars::Bits => vec![for_one; shape.trees()].into(),
    }
}
