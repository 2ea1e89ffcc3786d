//! One ciphertext for each OT. The sender gets two random pads, and derives a message from them.
//! The chooser gets that message and the pad that its bit names.
//!
//! Every ciphertext has the same width, whatever it holds.

use super::iknp;
use crate::Result;
use crate::bits::Bits;
use crate::context::{Context, slices};
use crate::limits::MAX_FRAME;
use hushset_kernels::blake3::Hasher;
use hushset_kernels::{Block, Line};
use std::ops::Range;
use zeroize::Zeroizing;

/// OTs extended in one step.
const BATCH: usize = 8192;

/// Given an OT's number and its pad for zero, turns its pad for one into the ciphertext.
pub type Seal<'a> = &'a mut dyn FnMut(usize, &[u8], &mut [u8]);

/// Given an OT's number, the chosen pad and the ciphertext.
pub type Open<'a> = &'a mut dyn FnMut(usize, &mut [u8], &[u8]);

/// Stretches OT keys into pads.
struct Pads {
    hasher: Hasher,
    width: usize,
    lines_each: usize,
    lines: Zeroizing<Vec<Line>>,
}

impl Pads {
    fn new(run: &mut Context, width: usize) -> Self {
        let (hasher, lines_each) =
            (run.primitives.hasher("transfer pad"), width.div_ceil(64).max(1));
        Self { hasher, width, lines_each, lines: Zeroizing::default() }
    }

    /// Runs of OTs that each make one message: at most one frame, unless one OT needs more.
    fn messages(&self, count: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        slices(count, (MAX_FRAME / (64 * self.lines_each)).max(1))
    }

    /// Each key comes with its OT's number, so that guessing gains nothing from their quantity.
    fn stretch(
        &mut self,
        keys: impl Iterator<Item = (usize, Block)>,
    ) -> impl Iterator<Item = &mut [u8]> {
        let seeds = Zeroizing::new(
            keys.map(|(number, key)| [key, number as Block, 0, 0]).collect::<Vec<_>>(),
        );
        self.lines.resize(seeds.len() * self.lines_each, [0; 64]);
        self.hasher.stretch(bytemuck::cast_slice(&seeds), self.lines_each, &mut self.lines);
        self.lines
            .chunks_mut(self.lines_each)
            .map(|lines| &mut lines.as_flattened_mut()[..self.width])
    }
}

pub async fn offer(run: &mut Context, count: usize, width: usize, seal: Seal<'_>) -> Result<()> {
    // All the extension comes first, so that the transfers cost no round trips.
    let (mut ots, mut keys) =
        (iknp::Sender::setup(run).await?, Zeroizing::new(Vec::with_capacity(2 * count)));
    for batch in slices(count, BATCH) {
        keys.extend_from_slice(ots.extend(run, batch.len()).await?.as_flattened());
        run.checkpoint().await;
    }
    let (mut pads, mut message) = (Pads::new(run, width), Vec::new());
    for numbers in pads.messages(count) {
        let mut both =
            pads.stretch((2 * numbers.start..2 * numbers.end).map(|key| (key / 2, keys[key])));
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
        (iknp::Receiver::setup(run).await?, Zeroizing::new(Vec::with_capacity(count)));
    for batch in slices(count, BATCH) {
        let choices = &choices.as_bytes()[batch.start / 8..batch.end.div_ceil(8)];
        keys.extend_from_slice(&ots.extend(run, choices, batch.len()).await);
        run.checkpoint().await;
    }
    let mut pads = Pads::new(run, width);
    for numbers in pads.messages(count) {
        let message = run.channel.receive(numbers.len() * width).await?;
        for (index, pad) in
            pads.stretch(numbers.clone().map(|number| (number, keys[number]))).enumerate()
        {
            open(numbers.start + index, pad, &message[index * width..][..width]);
        }
        run.advance(numbers.end, count).await;
    }
    run.discard(keys).await;
    Ok(())
}
