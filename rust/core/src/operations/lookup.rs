//! Keyword search from an OPRF (the `string-select OT` of KKRT's introduction).
//!
//! Each output is stretched into a tag and a pad, and the sender's value goes under the pad. The
//! receiver learns which of its items the sender holds, and their values. The sender learns nothing.

use super::matches::{self, Matches};
use super::tags::{TagIndex, evaluate_outputs, learn_outputs};
use super::{Plan, Set, Sizes};
use crate::bits::{read_block, xor_into};
use crate::context::{Context, SLICE, messages, slices};
use crate::items::{Entry, Packed};
use crate::security::tag_bytes;
use crate::suite::Stretcher;
use crate::{Error, Fields, Result};

/// What makes the records from (output, digest), the length of their tags, and their width.
fn record_format(
    run: &mut Context,
    sizes: Sizes,
    value_length: usize,
) -> (Stretcher, usize, usize) {
    let (stretcher, tag_length) =
        (Stretcher::new(run.primitives.hasher("lookup record")), tag_bytes(sizes.own, sizes.peer));
    (stretcher, tag_length, tag_length + Entry::padded_width(value_length))
}

/// The values that arrived, in the sender's order.
struct Found {
    bytes: Vec<u8>,
    /// For each of our members that matched, where its value lies and whether it is text.
    spans: Vec<(u32, u32, bool)>,
}

impl Found {
    fn add(&mut self, member: usize, value: Entry) {
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(value.bytes);
        self.spans[member] = (start, self.bytes.len() as u32, value.is_text);
    }

    async fn in_input_order(self, run: &Context, matches: &Matches) -> Packed {
        let mut values =
            Packed { bytes: Vec::with_capacity(self.bytes.len()), ..Packed::default() };
        let mut work = 0;
        for (member, &(start, end, is_text)) in self.spans.iter().enumerate() {
            if matches.own.get(member) {
                values.push(&self.bytes[start as usize..end as usize], is_text);
            }
            run.tally(&mut work, (end - start) as usize).await;
        }
        values
    }
}

pub async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let (digests, sizes) = (&set.items.digests, plan.sizes);
    let learned = learn_outputs(run, set.items.whole_digests(), plan).await?;

    run.phase("match", 0.99).await;
    let (mut records, tag_length, width) = record_format(run, sizes, sizes.peer_length);
    let seed = |index: usize| [learned.outputs[index], digests[learned.placements[index].item()]];
    let mut own_tags = Vec::with_capacity(sizes.own);
    for slice in slices(sizes.own, SLICE / 4) {
        own_tags.extend(records.stretch(slice.map(seed), 16).map(|record| read_block(record)));
        run.checkpoint().await;
    }
    let index =
        TagIndex::build(run, own_tags.into(), &learned.placements, learned.ways, tag_length).await;

    let mut matches = Matches::none(sizes);
    let mut found = Found { bytes: Vec::new(), spans: run.filled((0, 0, false), sizes.own).await };
    for places in messages(sizes.peer, learned.ways * width) {
        let message = run.channel.receive(places.len() * learned.ways * width).await?;
        let hits = index.search(&message, width);
        for (padded, hit) in records.stretch(hits.iter().map(|hit| seed(hit.own)), width).zip(&hits)
        {
            let (member, place) = (hit.item, places.start + hit.record / learned.ways);
            if matches.own.get(member) || matches.peer.get(place) {
                return Err(Error::misbehaved("two values for one item"));
            }
            xor_into(padded, &message[hit.record * width..]);
            found.add(member, Entry::from_padded(&padded[tag_length..])?);
            matches.add(member, place);
        }
        run.advance(places.end, sizes.peer).await;
    }
    index.discard(run).await;
    run.discard(learned.outputs).await;
    matches.close(run, plan).await?;
    let values = found.in_input_order(run, &matches).await;
    Ok(set.items.report(run, &matches.own, values.add_to(Fields::default())).await)
}

pub async fn send(run: &mut Context, set: &Set, order: &[u32], plan: Plan) -> Result<Fields> {
    let (shuffled, sizes) = (&set.items.digests, plan.sizes);
    let mut evaluated = evaluate_outputs(run, set.items.whole_digests(), plan).await?;

    run.phase("match", 0.99).await;
    let (mut records, tag_length, width) = record_format(run, sizes, sizes.own_length);
    let ways = evaluated.ways();
    let mut message = Vec::new();
    for places in messages(sizes.own, ways * width) {
        let outputs = evaluated.take(places.len()).iter().enumerate();
        let seeds = outputs.map(|(index, &output)| [output, shuffled[places.start + index / ways]]);
        message.clear();
        records.stretch(seeds, width).for_each(|record| message.extend_from_slice(record));
        for (&member, records) in order[places.clone()].iter().zip(message.chunks_mut(ways * width))
        {
            let value = set.values.of(member as usize);
            records
                .chunks_mut(width)
                .for_each(|record| value.xor_padded_into(&mut record[tag_length..]));
        }
        run.channel.send(&message).await;
        run.advance(places.end, sizes.own).await;
    }
    evaluated.discard(run).await;
    matches::close_as_sender(run, set, order, plan).await
}
