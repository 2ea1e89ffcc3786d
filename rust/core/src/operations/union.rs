//! Union. Each of the sender's items goes under the OT's pad for zero, so the receiver can read
//! just those that are not members. It learns them, and so the size of the intersection.
//!
//! With `reveal: 'both'` the receiver returns the whole union, padded to one length and sorted by
//! digest, which hides where each item came from.

use super::cardinality::{learn_membership, offer_membership};
use super::{Plan, Reveal, Set, tags};
use crate::bits::{Bits, xor_into};
use crate::context::Context;
use crate::hashing::sorted;
use crate::items::{Column, Entry, Packed};
use crate::ot::transfer;
use crate::{Error, Fields, Result};
use hushset_kernels::Block;

pub async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let is_member = learn_membership(run, &set.items.digests, plan).await?;
    let mut others = Packed::default();
    let mut keep = |padded: &[u8]| {
        Entry::from_padded(padded).map(|item| others.push(item.bytes, item.is_text))
    };
    take_others(run, &is_member, plan, Entry::padded_width(plan.sizes.peer_length), &mut keep)
        .await?;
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

/// Gives `keep` the record of each place that is not a member.
pub async fn take_others(
    run: &mut Context,
    is_member: &Bits,
    plan: Plan,
    width: usize,
    keep: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    run.phase("transfer", 0.97).await;
    let mut open = |place, pad: &mut [u8], ciphertext: &[u8]| {
        xor_into(pad, ciphertext);
        if is_member.get(place) { Ok(()) } else { keep(pad) }
    };
    transfer::choose(run, is_member, plan.sizes.peer, width, &mut open).await
}

/// `write` adds a place's record into a pad.
pub async fn offer_others(
    run: &mut Context,
    plan: Plan,
    width: usize,
    write: &dyn Fn(usize, &mut [u8]),
) -> Result<()> {
    run.phase("transfer", 0.97).await;
    let mut seal = |place, zero: &[u8], one: &mut [u8]| {
        one.copy_from_slice(zero);
        write(place, one);
    };
    transfer::offer(run, plan.sizes.own, width, &mut seal).await
}

/// Receives the size of the union, which the announced sizes bound.
pub async fn hear_union_size(run: &mut Context, plan: Plan) -> Result<usize> {
    let (size, sizes) = (run.channel.receive_value::<u32>().await? as usize, plan.sizes);
    let is_possible = (sizes.own.max(sizes.peer)..=sizes.own + sizes.peer).contains(&size);
    if is_possible { Ok(size) } else { Err(Error::misbehaved("an impossible size")) }
}

fn return_width(plan: Plan) -> usize {
    Entry::padded_width(plan.sizes.own_length.max(plan.sizes.peer_length))
}

/// The items go as bytes. An item that the sender gave as text and got back as bytes would be one
/// that we hold too, so the types follow by OT, and the sender takes only those that are new to it.
async fn return_union(run: &mut Context, set: &Set, others: &Packed, plan: Plan) -> Result<()> {
    run.phase("reveal", 0.99).await;
    let (mut digests, others) = (set.items.digests.clone(), Column::indexed(others.clone())?);
    let item = |number: usize| {
        number.checked_sub(plan.sizes.own).map_or_else(|| set.values.of(number), |n| others.get(n))
    };
    let width = return_width(plan);
    for numbers in tags::messages(others.count(), width) {
        let mut batch = Packed::default();
        numbers.for_each(|number| batch.push(others.get(number).bytes, false));
        digests.extend(hash(set, &batch));
        run.checkpoint().await;
    }
    let order = sorted::order(run, &digests).await;
    run.channel.send(&(order.len() as u32).to_le_bytes()).await;
    for places in tags::messages(order.len(), width) {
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

async fn accept_union(run: &mut Context, set: &Set, plan: Plan) -> Result<Packed> {
    run.phase("reveal", 0.99).await;
    let (own, size, width) = (
        sorted::sort(run, &set.items.digests).await,
        hear_union_size(run, plan).await?,
        return_width(plan),
    );
    let (mut merge, mut is_own, mut others) =
        (Merge::new(&own), Bits::zeros(size), Packed::default());
    for places in tags::messages(size, width) {
        let (message, mut batch) =
            (run.channel.receive(places.len() * width).await?, Packed::default());
        let items = message.chunks(width).map(Entry::from_padded).collect::<Result<Vec<_>>>()?;
        items.iter().for_each(|item| batch.push(item.bytes, false));
        for ((place, item), digest) in places.zip(items).zip(hash(set, &batch)) {
            if merge.is_own(digest)? { is_own.set(place) } else { others.push(item.bytes, false) }
        }
        run.checkpoint().await;
    }
    merge.finish()?;
    let (mut next, mut start) = (0, 0);
    let mut open = |place, pad: &mut [u8], ciphertext: &[u8]| {
        if !is_own.get(place) {
            let (end, is_text) =
                (start + others.lengths[next] as usize, pad[0] ^ ciphertext[0] == 1);
            others.is_text[next] =
                Entry::checked(&others.bytes[start..end], is_text)?.is_text.into();
            (next, start) = (next + 1, end);
        }
        Ok(())
    };
    transfer::choose(run, &is_own, size, 1, &mut open).await?;
    Ok(others)
}

fn hash(set: &Set, items: &Packed) -> Vec<Block> {
    let mut digests = vec![0; items.lengths.len()];
    set.hasher.hash_packed(&items.bytes, &items.lengths, &mut digests);
    digests
}

/// Checks that a returned union rises strictly, and holds all of our own keys.
pub struct Merge<'a> {
    unseen: &'a [Block],
    last: Option<Block>,
}

impl<'a> Merge<'a> {
    pub fn new(own_sorted: &'a [Block]) -> Self {
        Self { unseen: own_sorted, last: None }
    }

    pub fn is_own(&mut self, key: Block) -> Result<bool> {
        if self.last.replace(key) >= Some(key) {
            return Err(Error::misbehaved("a union that is not sorted"));
        }
        let is_own = self.unseen.first() == Some(&key);
        self.unseen = &self.unseen[usize::from(is_own)..];
        Ok(is_own)
    }

    pub fn finish(self) -> Result<()> {
        if self.unseen.is_empty() {
            Ok(())
        } else {
            Err(Error::misbehaved("a union that lacks some of our items"))
        }
    }
}

/// Marks all of our own members, and adds the peer's others.
async fn report(run: &mut Context, set: &Set, others: Packed) -> Result<Fields> {
    run.close().await?;
    let all = Bits::from_bytes(vec![0xff; set.items.distinct.div_ceil(8)]);
    Ok(set.items.report(run, &all, others.add_to(Fields::default())).await)
}
