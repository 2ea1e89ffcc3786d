//! Steps 2 to 4: random OTs, in which the receiver is held to few ones. Nothing here depends on an item.

use super::parameters::Parameters;
use super::{Keys, STEP};
use crate::bits::Bits;
use crate::context::{Context, slices};
use crate::ot::checked;
use crate::{Error, Result};
use hushset_kernels::{Block, Secret};

/// The unopened OTs that the receiver chose one in, and zero. Each list is in a uniform, secret order.
pub struct Pools {
    pub ones: Secret<u32>,
    pub zeros: Secret<u32>,
}

/// Gives the keys for choice one, and which OTs were opened.
pub async fn challenge(run: &mut Context, parameters: Parameters) -> Result<(Keys, Bits)> {
    let (delta, rows) = checked::send(run, parameters.ots).await?;
    let (mut keys, mut is_opened, mut opened) =
        (Keys::new(run, rows), Bits::zeros(parameters.ots), Vec::new());
    for ots in slices(parameters.ots, 4 * STEP) {
        opened.extend(ots.filter(|_| run.rng.below(1000) < parameters.checked).map(|ot| ot as u32));
        run.checkpoint().await;
    }
    opened.iter().for_each(|&ot| is_opened.set(ot as usize));
    run.channel.send(is_opened.as_bytes()).await;

    let is_one = Bits::from_bytes(run.channel.receive(opened.len().div_ceil(8)).await?);
    let proof: Block = run.channel.receive_value().await?;
    if is_one.count_ones() as usize > parameters.most_opened_ones {
        return Err(Error::misbehaved("too many one-bits"));
    }
    if proof != sum_of_zeros(run, &mut keys, &opened, &is_one).await {
        return Err(Error::misbehaved("a false proof of its zeros"));
    }
    *keys.offset = *delta;
    Ok((keys, is_opened))
}

pub async fn respond(run: &mut Context, parameters: Parameters) -> Result<(Keys, Pools)> {
    let (mut order, mut choices) =
        (Secret::with_capacity(parameters.ots), Bits::zeros(parameters.ots));
    for ots in slices(parameters.ots, 4 * STEP) {
        run.rng.extend_permutation(&mut order, ots.end as u32);
        run.checkpoint().await;
    }
    let (ones, zeros) = order.split_at(parameters.ones);
    for ones in ones.chunks(8 * STEP) {
        ones.iter().for_each(|&ot| choices.set(ot as usize));
        run.checkpoint().await;
    }
    let rows = checked::receive(run, choices.as_bytes(), parameters.ots).await?;
    let mut keys = Keys::new(run, rows);

    let is_opened = Bits::from_bytes(run.channel.receive(parameters.ots.div_ceil(8)).await?);
    if is_opened.count_ones() as usize > parameters.ots - parameters.filter {
        return Err(Error::misbehaved("too large a challenge"));
    }
    let mut opened = Vec::new();
    for ots in slices(parameters.ots, 32 * STEP) {
        opened.extend(is_opened.ones(ots));
        run.checkpoint().await;
    }
    let mut is_one = Bits::zeros(opened.len());
    opened
        .iter()
        .enumerate()
        .for_each(|(number, &ot)| is_one.put(number, choices.get(ot as usize)));
    // Stopping only if our own filter lacked ones would tell the sender about our items.
    if is_one.count_ones() as usize > parameters.most_opened_ones {
        return Err(Error::misbehaved("a challenge that leaves too few ones"));
    }
    run.channel.send(is_one.as_bytes()).await;
    let proof = sum_of_zeros(run, &mut keys, &opened, &is_one).await;
    run.channel.send(&proof.to_le_bytes()).await;
    Ok((
        keys,
        Pools {
            ones: unopened(run, ones, &is_opened).await,
            zeros: unopened(run, zeros, &is_opened).await,
        },
    ))
}

/// One proof for all the zeros: the sum of their keys.
async fn sum_of_zeros(run: &Context, keys: &mut Keys, opened: &[u32], is_one: &Bits) -> Block {
    let mut sum = 0;
    for numbers in slices(opened.len(), STEP) {
        let zeros: Vec<_> =
            numbers.filter(|&number| !is_one.get(number)).map(|number| opened[number]).collect();
        sum = keys.of(&zeros).iter().fold(sum, |sum, key| sum ^ key);
        run.checkpoint().await;
    }
    sum
}

async fn unopened(run: &Context, ots: &[u32], is_opened: &Bits) -> Secret<u32> {
    let mut kept = Secret::with_capacity(ots.len());
    for ots in ots.chunks(8 * STEP) {
        for (step, &ot) in ots.iter().enumerate() {
            is_opened.prefetch_ahead(ots, step);
            if !is_opened.get(ot as usize) {
                kept.push(ot);
            }
        }
        run.checkpoint().await;
    }
    kept
}
