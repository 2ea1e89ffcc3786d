//! Union. Each of the sender's items goes under the OT's pad for zero, so the receiver can read
//! just those that are not members. It learns them, and so the size of the intersection.
//!
//! With `reveal: 'both'` the receiver returns the whole union, padded to one length and sorted by
//! digest, which hides where each item came from.

use super::cardinality::{learn_membership, offer_membership};
use super::others::{Merge, Records, hear_union_size, offer_others, take_others};
use super::{Plan, Reveal, Set};
use crate::bits::Bits;
use crate::context::{Context, messages};
use crate::hashing::sorted;
use crate::items::{Column, Entry, Packed};
use crate::transfer;
use crate::{Fields, Result};
use hushset_kernels::Block;

pub async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let is_member = learn_membership(run, &set.items.digests, plan).await?;
    let others =
        take_others(run, &is_member, plan, Entry::padded_width(plan.sizes.peer_length)).await?;
    if plan.reveal == Reveal::Both {
        return_union(run, set, &others, plan).await?;
    }
    report(run, set, others).await
}

pub async fn send(run: &mut Context, set: &Set, order: &[u32], plan: Plan) -> Result<Fields> {
    offer_membership(run, &set.items.digests, plan).await?;
    let write =
        |place: usize, pad: &mut [u8]| set.values.of(order[place] as usize).xor_padded_into(pad);
    offer_others(run, plan, Entry::padded_width(plan.sizes.own_length), &write).await?;
    if plan.reveal != Reveal::Both {
        return run.close().await.map(|()| Fields::default());
    }
    let others = accept_union(run, set, plan).await?;
    report(run, set, others).await
}

fn return_width(plan: Plan) -> usize {
    Entry::padded_width(plan.sizes.own_length.max(plan.sizes.peer_length))
}

/// The items go as bytes. An item that the sender gave as text and got back as bytes would be one
/// that we hold too, so the types follow by OT, and the sender takes only those that are new to it.
async fn return_union(run: &mut Context, set: &Set, others: &Records, plan: Plan) -> Result<()> {
    run.phase("reveal", 0.99).await;
    let (mut digests, others) =
        (set.items.digests.clone(), Column::indexed(parse(run, others).await?)?);
    let item = |number: usize| {
        number.checked_sub(plan.sizes.own).map_or_else(|| set.values.of(number), |n| others.get(n))
    };
    let width = return_width(plan);
    for numbers in messages(others.count(), width) {
        let mut batch = Packed::default();
        numbers.for_each(|number| batch.push(others.get(number).bytes, false));
        digests.extend(hash(set, &batch));
        run.checkpoint().await;
    }
    let order = sorted::order(run, &digests).await?;
    run.channel.send(&(order.len() as u32).to_le_bytes()).await;
    for places in messages(order.len(), width) {
        let mut message = vec![0; places.len() * width];
        for (&number, padded) in order[places].iter().zip(message.chunks_mut(width)) {
            Entry { is_text: false, ..item(number as usize) }.xor_padded_into(padded);
        }
        run.channel.send(&message).await;
        run.checkpoint().await;
    }
    let mut seal = |place: usize, zero: &[u8], one: &mut [u8]| {
        one[0] = zero[0] ^ u8::from(item(order[place] as usize).is_text)
    };
    transfer::offer(run, order.len(), 1, &mut seal).await
}

async fn accept_union(run: &mut Context, set: &Set, plan: Plan) -> Result<Records> {
    run.phase("reveal", 0.99).await;
    let own = sorted::sort(run, &set.items.digests).await?;
    let (size, width) = (hear_union_size(run, plan).await?, return_width(plan));
    let (mut merge, mut is_own, mut others) =
        (Merge::new(&own), Bits::zeros(size), Records::new(size - own.len(), width));
    for places in messages(size, width) {
        let (message, mut batch) =
            (run.channel.receive(places.len() * width).await?, Packed::default());
        for record in message.chunks(width) {
            batch.push(Entry::from_padded(record)?.bytes, false);
        }
        for ((place, record), digest) in places.zip(message.chunks(width)).zip(hash(set, &batch)) {
            is_own.put(place, merge.is_own(digest)?);
            others.push_unless(is_own.get(place), record);
        }
        run.checkpoint().await;
    }
    merge.finish()?;
    let mut types = Records::new(size - own.len(), 1);
    let mut open = |place, pad: &mut [u8], ciphertext: &[u8]| {
        types.push_unless(is_own.get(place), &[pad[0] ^ ciphertext[0]])
    };
    transfer::choose(run, &is_own, size, 1, &mut open).await?;
    let mut work = 0;
    for (record, is_text) in others.bytes.chunks_mut(width).zip(types.bytes) {
        record[0] |= is_text & 1;
        run.tally(&mut work, 0).await;
    }
    Ok(others)
}

async fn parse(run: &Context, records: &Records) -> Result<Packed> {
    let (mut items, mut work) = (Packed::default(), 0);
    for record in records.bytes.chunks(records.width) {
        let item = Entry::from_padded(record)?;
        items.push(item.bytes, item.is_text);
        run.tally(&mut work, item.bytes.len()).await;
    }
    Ok(items)
}

fn hash(set: &Set, items: &Packed) -> Vec<Block> {
    let mut digests = vec![0; items.lengths.len()];
    set.hasher.hash_packed(&items.bytes, &items.lengths, &mut digests);
    digests
}

/// Marks all of our own members, and adds the peer's others.
async fn report(run: &mut Context, set: &Set, others: Records) -> Result<Fields> {
    run.close().await?;
    let others = parse(run, &others).await?;
    let all = Bits::from_bytes(vec![0xff; set.items.distinct.div_ceil(8)]);
    Ok(set.items.report(run, &all, others.add_to(Fields::default())).await)
}
