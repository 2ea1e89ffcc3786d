//! Correlated OTs against a malicious receiver: IKNP, with the check of Keller, Orsini and Scholl as
//! they revised it in 2022. (The check of 2015 rests on a false lemma.)
//!
//! The receiver adds OTs with random choices, to fill a block of 128 and make one more. Once all the
//! corrections have arrived, the sender sends a seed for χ_j in GF(2^128). For a vector v cut into
//! blocks, h(v) = v_last + Σ χ_j·v_j. The receiver sends h of its choices x and of each column t_i, and
//! the sender requires h(q_i) = h(t_i) + Δ_i·h(x).
//!
//! A receiver that used other choices in some columns passes only by guessing those bits of Δ. No row
//! is given out before the check, and Δ dies with a failed one. The 128 hashes travel transposed.

use super::extension::{self, Digits};
use crate::context::{Context, slices};
use crate::suite::PublicWords;
use crate::{Error, Result};
use hushset_kernels::gf128::{ColumnHash, product};
use hushset_kernels::{Block, Secret};
use zeroize::Zeroizing;

const BLOCK: usize = Block::BITS as usize;

fn blocks_for(count: usize) -> usize {
    count.div_ceil(BLOCK) + 1
}

/// Gives Δ, and the rows of `count` OTs.
pub async fn send(run: &mut Context, count: usize) -> Result<(Zeroizing<Block>, Secret<Block>)> {
    let mut ots = extension::Sender::setup(run, Digits::OneBit).await?;
    let mut rows = ots.correlate(run, BLOCK * blocks_for(count)).await?;
    let seed = run.rng.random::<Block>();
    run.channel.send(&seed.to_le_bytes()).await;
    let ours = hash(run, seed, &rows, &[]).await;
    let theirs = run.channel.receive_list::<Block>(BLOCK + 1).await?;
    let difference = (0..BLOCK).fold(0, |difference, bit| {
        difference
            | ours[bit] ^ theirs[bit] ^ *ots.delta & (theirs[BLOCK] >> bit & 1).wrapping_neg()
    });
    if difference != 0 {
        return Err(Error::misbehaved("OT corrections that are not consistent"));
    }
    rows.truncate(count);
    Ok((ots.delta, rows))
}

/// `choices` are packed bits. Any past the first `count` are ignored.
pub async fn receive(run: &mut Context, choices: &[u8], count: usize) -> Result<Secret<Block>> {
    let mut ots = extension::Receiver::setup(run, Digits::OneBit).await?;
    let (mut padded, length) = (Secret::<Block>::zeros(blocks_for(count)), count.div_ceil(8));
    bytemuck::cast_slice_mut(&mut padded)[..length].copy_from_slice(&choices[..length]);
    for (number, block) in padded.iter_mut().enumerate().skip(count / BLOCK) {
        *block ^= run.rng.random::<Block>() << count.saturating_sub(BLOCK * number);
    }
    let mut rows = ots.correlate(run, bytemuck::cast_slice(&padded), BLOCK * padded.len()).await;
    let seed = run.channel.receive_value().await?;
    let hashes = hash(run, seed, &rows, &padded).await;
    run.channel.send(bytemuck::cast_slice(&hashes)).await;
    rows.truncate(count);
    Ok(rows)
}

/// h of the columns, as rows, and then h of the choices.
async fn hash(run: &mut Context, seed: Block, rows: &[Block], choices: &[Block]) -> Secret<Block> {
    let (mut words, blocks) =
        (PublicWords::new(&mut run.primitives, "OT check", seed), rows.len() / BLOCK);
    let (mut columns, mut of_choices) = (ColumnHash::default(), 0);
    for batch in slices(blocks, 512) {
        for (number, &chi) in batch.clone().zip(words.draw(4 * batch.len()).as_chunks::<4>().0) {
            let chi = if number + 1 == blocks { 1 } else { bytemuck::cast(chi) };
            columns.add(chi, &rows[BLOCK * number..][..BLOCK]);
            of_choices ^= choices.get(number).map_or(0, |&block| product(block, chi));
        }
        run.checkpoint().await;
    }
    columns.rows().chain([of_choices]).collect()
}
