//! The batched oblivious programmable PRF of Pinkas, Schneider, Tkachenko and Yanai (EUROCRYPT 2019), given
//! the outputs of an OPRF, which are its keys.
//!
//! The sender programs a record for each of its keys, and sends a hint. The receiver reads the hint at each of
//! its own. It gets the record if the sender has that key, and uniform bits if not. The records must be
//! uniform too, so it cannot tell which.
//!
//! Keys fall into groups, and records are cut into columns. Each column of a group is one message.

mod polynomial;
mod store;
#[cfg(test)]
mod tests;

use crate::Result;
use crate::bits::{read_block, xor_into};
use crate::context::{Context, SLICE, slices};
use crate::hashing::scale;
use crate::hashing::simple::{GROUP, Groups};
use crate::suite::Rng;
use hushset_kernels::blake3::Hasher;
use hushset_kernels::{Block, Secret};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One oblivious key-value store.
    Store,
    /// The paper's polynomials in mega-bins.
    Polynomials,
}

/// What both parties know of a hint.
#[derive(Clone, Copy)]
pub struct Format {
    pub kind: Kind,
    /// How many keys the sender has.
    pub keys: usize,
    /// The length of a record.
    pub bits: usize,
}

/// One group's keys, with a uniform pad for each in one column, of which the low `bits` are wanted.
#[derive(Clone, Copy)]
struct Column<'a> {
    keys: &'a [Block],
    pads: &'a [Block],
    bits: usize,
}

trait Hint {
    fn groups(&self) -> usize;
    /// The most bits that a column holds.
    fn column_bits(&self) -> usize;
    fn message_bytes(&self, bits: usize) -> usize;
    /// Keys that are decoded in one step.
    fn batch(&self) -> usize;
    /// Each value has `column_bits`, all uniform.
    fn encode(&mut self, column: Column, values: &[Block], rng: &mut Rng) -> Result<Vec<u8>>;
    fn decode(&mut self, column: Column, message: &[u8]) -> Vec<Block>;
}

/// What both parties hold.
struct Common {
    hint: Box<dyn Hint>,
    hasher: Hasher,
    groups: Groups,
    /// The number of each key, in its group's order.
    numbers: Vec<u32>,
    /// Words in a record, with room for a column to run past its end.
    stride: usize,
}

impl Common {
    async fn new(run: &mut Context, format: Format, keys: &[Block]) -> Self {
        let hint: Box<dyn Hint> = match format.kind {
            Kind::Store => Box::new(store::Store::new(run, format.keys)),
            Kind::Polynomials => Box::new(polynomial::Polynomials::new(format.keys)),
        };
        let count = hint.groups();
        let place = |&key: &Block| GROUP as u32 * scale(key as u64, count as u64);
        let locate = |keys: &[Block], places: &mut Vec<u32>| places.extend(keys.iter().map(place));
        let groups = Groups::deal(run, GROUP * count, 1, keys, &locate).await;
        let numbers = groups.deal_alike(run, keys.len(), &|number| number as u32).await;
        Self {
            hint,
            hasher: run.primitives.hasher("hint pad"),
            groups,
            numbers,
            stride: format.bits.div_ceil(64) + 2,
        }
    }
}

fn pads(hasher: &Hasher, keys: &[Block], first_bit: usize) -> Secret<Block> {
    let mut pads = Secret::from(vec![first_bit as Block; keys.len()]);
    crate::items::Digests::narrow(keys).hash_with(hasher, &mut pads);
    pads
}

/// `write` is given a key's number, and sets its record, in whole words.
pub async fn send(
    run: &mut Context,
    format: Format,
    keys: Secret<Block>,
    write: &dyn Fn(usize, &mut [u64]),
) -> Result<()> {
    let Common { mut hint, hasher, mut groups, numbers, stride } =
        Common::new(run, format, &keys).await;
    run.discard(keys).await;
    for group in 0..hint.groups() {
        let (numbers, keys) = (&numbers[groups.range(group)], &*groups.group(group).1);
        let (mut records, mut work) = (Secret::<u64>::zeros(stride * keys.len()), 0);
        for (record, &number) in records.chunks_mut(stride).zip(numbers) {
            write(number as usize, &mut record[..stride - 2]);
            record[stride - 2] = run.rng.random();
            run.tally(&mut work, 8 * stride).await;
        }
        for bits in slices(format.bits, hint.column_bits()) {
            let cut = |record: &[u64]| {
                read_block(&bytemuck::cast_slice(record)[bits.start / 8..]) >> (bits.start % 8)
            };
            let values: Secret<_> = records.chunks(stride).map(cut).collect();
            let column = Column { keys, pads: &pads(&hasher, keys, bits.start), bits: bits.len() };
            let message = hint.encode(column, &values, &mut run.rng)?;
            run.channel.send(&message).await;
            run.advance(group + 1, hint.groups()).await;
        }
    }
    run.discard(groups.entries).await;
    Ok(())
}

/// `found` is given a key's number and what the hint holds for it. Bits past a record's length are zero.
pub async fn receive(
    run: &mut Context,
    format: Format,
    keys: &[Block],
    found: &mut dyn FnMut(usize, &[u64]),
) -> Result<()> {
    let Common { mut hint, hasher, mut groups, numbers, stride } =
        Common::new(run, format, keys).await;
    for group in 0..hint.groups() {
        let (numbers, keys) = (&numbers[groups.range(group)], &*groups.group(group).1);
        let mut records = Secret::<u64>::zeros(stride * keys.len());
        for bits in slices(format.bits, hint.column_bits()) {
            let message = run.channel.receive(hint.message_bytes(bits.len())).await?;
            for (keys, records) in
                keys.chunks(hint.batch()).zip(records.chunks_mut(stride * hint.batch()))
            {
                let column =
                    Column { keys, pads: &pads(&hasher, keys, bits.start), bits: bits.len() };
                for (record, value) in records.chunks_mut(stride).zip(hint.decode(column, &message))
                {
                    let placed = (value & Block::MAX >> (128 - bits.len())) << (bits.start % 8);
                    xor_into(
                        &mut bytemuck::cast_slice_mut(record)[bits.start / 8..],
                        &placed.to_le_bytes(),
                    );
                }
                run.checkpoint().await;
            }
        }
        for (records, numbers) in records.chunks(stride * SLICE).zip(numbers.chunks(SLICE)) {
            records
                .chunks(stride)
                .zip(numbers)
                .for_each(|(record, &number)| found(number as usize, &record[..stride - 2]));
            run.advance(group + 1, hint.groups()).await;
        }
    }
    run.discard(groups.entries).await;
    Ok(())
}
