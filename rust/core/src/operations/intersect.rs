//! Intersection. The receiver learns which of its items the sender holds. The sender learns nothing.
//!
//! By `kkrt`, `vole` and `rr17` the sender sends the tags of an OPRF on its items. By `dh` it is the reverse membership
//! test with the receiver's tags left in order, which links them to its items.

use super::matches::{self, Matches};
use super::tags::{TagIndex, evaluate_outputs, learn_outputs};
use super::{Plan, Protocol, Role, Set, Sizes};
use crate::bits::pack_blocks;
use crate::context::{Context, messages};
use crate::oprf::Learned;
use crate::rpmt::dh;
use crate::security::tag_bytes_at;
use crate::{Fields, Result};
use hushset_kernels::Block;

pub async fn perform(run: &mut Context, set: &Set, order: &[u32], plan: Plan) -> Result<Fields> {
    if plan.role == Role::Receiver {
        receive(run, set, plan).await
    } else {
        send(run, set, order, plan).await
    }
}

async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let (digests, sizes) = (&set.items.digests, plan.sizes);
    let mut matches = Matches::none(sizes);
    if plan.protocol == Protocol::Dh {
        let theirs = swap_points(run, digests, sizes).await?;
        find_tags(run, theirs, sizes.own, &mut |place, member| matches.add(member, place)).await?;
    } else {
        let learned = learn_outputs(run, set.items.whole_digests(), plan).await?;
        find_tags(run, learned, sizes.peer, &mut |member, place| matches.add(member, place))
            .await?;
    }
    matches.close(run, plan).await?;
    Ok(set.items.report(run, &matches.own, Fields::default()).await)
}

async fn send(run: &mut Context, set: &Set, order: &[u32], plan: Plan) -> Result<Fields> {
    let (shuffled, sizes) = (&set.items.digests, plan.sizes);
    let (length, mut message) =
        (tag_length(run.is_malicious, run.statistical, [sizes.own, sizes.peer]), Vec::new());
    if plan.protocol == Protocol::Dh {
        let theirs = swap_points(run, shuffled, sizes).await?.outputs;
        run.phase("match", 0.99).await;
        for members in messages(sizes.peer, length) {
            pack_blocks(&theirs[members.clone()], length, &mut message);
            run.channel.send(&message).await;
            run.advance(members.end, sizes.peer).await;
        }
    } else {
        let mut evaluated = evaluate_outputs(run, set.items.whole_digests(), plan).await?;
        run.phase("match", 0.99).await;
        for places in messages(sizes.own, evaluated.ways() * length) {
            pack_blocks(evaluated.take(places.len()), length, &mut message);
            run.channel.send(&message).await;
            run.advance(places.end, sizes.own).await;
        }
        evaluated.discard(run).await;
    }
    matches::close_as_sender(run, set, order, plan).await
}

/// The peer's items under both keys, in the order that it sent them.
async fn swap_points(run: &mut Context, digests: &[Block], sizes: Sizes) -> Result<Learned> {
    run.phase("points", 0.98).await;
    let outputs = dh::swap_points(run, digests, sizes.peer).await?.into();
    Ok(Learned::listed(run, outputs).await)
}

/// A cheating sender could search for a short tag that two items share. The index takes no length
/// between 12 bytes and a whole block.
pub fn tag_length(is_malicious: bool, statistical: usize, sizes: [usize; 2]) -> usize {
    let length = tag_bytes_at(statistical, sizes[0], sizes[1]);
    if is_malicious || length > 12 { size_of::<Block>() } else { length }
}

/// Receives the tags of `count` items. `found` is given the number of one of `known`'s items, and
/// that of the arriving item which it equals.
async fn find_tags(
    run: &mut Context,
    known: Learned,
    count: usize,
    found: &mut dyn FnMut(usize, usize),
) -> Result<()> {
    run.phase("match", 0.99).await;
    let Learned { outputs, placements, ways } = known;
    let length = tag_length(run.is_malicious, run.statistical, [placements.len(), count]);
    let index = TagIndex::build(run, outputs, &placements, ways, length).await;
    for items in messages(count, ways * length) {
        let message = run.channel.receive(items.len() * ways * length).await?;
        for hit in index.search(&message, length) {
            found(hit.item, items.start + hit.record / ways);
        }
        run.advance(items.end, count).await;
    }
    index.discard(run).await;
    Ok(())
}
