//! One ciphertext for each OT. The sender gets two random pads, and derives a message from them.
//! The chooser gets that message and the pad that its bit names.
//!
//! Every ciphertext has the same width, whatever it holds.

mod silent;
pub mod supply;
#[cfg(test)]
mod tests;

use crate::Result;
use crate::bits::{Bits, mask};
use crate::context::{Context, messages, slices};
use crate::items::amounts::words;
use crate::ot::extension::BATCH;
use crate::suite::Stretcher;
use hushset_kernels::{Block, Secret};

/// Given an OT's number and its pad for zero, turns its pad for one into the ciphertext.
pub type Seal<'a> = &'a mut dyn FnMut(usize, &[u8], &mut [u8]);

/// Given an OT's number, the chosen pad and the ciphertext.
pub type Open<'a> = &'a mut dyn FnMut(usize, &mut [u8], &[u8]);

/// An OT's number is the tweak of its pads.
const DOMAIN: &str = "transfer pad";

pub async fn offer(run: &mut Context, count: usize, width: usize, seal: Seal<'_>) -> Result<()> {
    // All the extension comes first, so that the transfers cost no round trips.
    let (mut ots, mut keys) =
        (supply::Sender::setup(run, count).await?, Secret::with_capacity(2 * count));
    for batch in slices(count, BATCH) {
        keys.extend_from_slice(ots.extend(run, batch.len()).await?.as_flattened());
        run.checkpoint().await;
    }
    let (mut pads, mut message) = (Stretcher::new(run.primitives.hasher(DOMAIN)), Vec::new());
    for numbers in messages(count, Stretcher::room_for(width)) {
        let mut both = pads.stretch(
            (2 * numbers.start..2 * numbers.end).map(|key| [keys[key], key as Block / 2]),
            width,
        );
        message.clear();
        for number in numbers.clone() {
            let (zero, one) = both.next().zip(both.next()).expect("each OT has two pads");
            seal(number, zero, one);
            message.extend_from_slice(one);
        }
        run.channel.send(&message).await;
        run.advance(numbers.end, count).await;
    }
    run.discard(keys).await;
    Ok(())
}

pub async fn choose(
    run: &mut Context,
    choices: &Bits,
    count: usize,
    width: usize,
    open: Open<'_>,
) -> Result<()> {
    let (mut ots, mut keys) =
        (supply::Receiver::setup(run, count).await?, Secret::with_capacity(count));
    for batch in slices(count, BATCH) {
        let choices = &choices.as_bytes()[batch.start / 8..batch.end.div_ceil(8)];
        keys.extend_from_slice(&ots.extend(run, choices, batch.len()).await);
        run.checkpoint().await;
    }
    let mut pads = Stretcher::new(run.primitives.hasher(DOMAIN));
    for numbers in messages(count, Stretcher::room_for(width)) {
        let message = run.channel.receive(numbers.len() * width).await?;
        for (index, pad) in pads
            .stretch(numbers.clone().map(|number| [keys[number], number as Block]), width)
            .enumerate()
        {
            open(numbers.start + index, pad, &message[index * width..][..width]);
        }
        run.advance(numbers.end, count).await;
    }
    run.discard(keys).await;
    Ok(())
}

/// Chooses, and adds up each column of 64-bit words: the pad, plus the ciphertext where the choice is one.
pub async fn choose_and_add(
    run: &mut Context,
    choices: &Bits,
    count: usize,
    columns: usize,
) -> Result<Vec<u64>> {
    let mut totals = vec![0u64; columns];
    let mut open = |number, pad: &mut [u8], ciphertext: &[u8]| {
        let if_chosen = u64::from_le_bytes([mask(choices.get(number)); 8]);
        for (total, (pad, correction)) in totals.iter_mut().zip(words(pad).zip(words(ciphertext))) {
            *total = total.wrapping_add(pad).wrapping_add(correction & if_chosen);
        }
    };
    choose(run, choices, count, 8 * columns, &mut open).await?;
    Ok(totals)
}
