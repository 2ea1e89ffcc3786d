//! Cardinality: the number of ones among the reverse membership bits. The receiver learns |X ∩ Y|,
//! and the sender nothing. The other operations on those bits start and end as this one does.

use super::{Plan, Reveal, Set};
use crate::bits::Bits;
use crate::context::Context;
use crate::{Error, Fields, Result};
use hushset_kernels::Block;

pub async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let is_member = learn_membership(run, &set.items.digests, plan).await?;
    let report = tell_size(run, &is_member, plan).await;
    run.close().await.map(|()| report)
}

pub async fn send(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    offer_membership(run, &set.items.digests, plan).await?;
    let report = hear_size(run, plan).await?;
    run.close().await.map(|()| report)
}

/// A bit for each place in the sender's list.
pub async fn learn_membership(run: &mut Context, digests: &[Block], plan: Plan) -> Result<Bits> {
    run.phase("membership", 0.95).await;
    plan.protocol
        .construction(plan.sizes.own, plan.sizes.peer)
        .receive(run, digests, plan.sizes.peer)
        .await
}

pub async fn offer_membership(run: &mut Context, shuffled: &[Block], plan: Plan) -> Result<()> {
    run.phase("membership", 0.95).await;
    plan.protocol
        .construction(plan.sizes.peer, plan.sizes.own)
        .send(run, shuffled, plan.sizes.peer)
        .await
}

/// Starts the receiver's report with the size, and tells the sender if it is to know.
pub async fn tell_size(run: &mut Context, is_member: &Bits, plan: Plan) -> Fields {
    let size = is_member.count_ones();
    if plan.reveal != Reveal::Receiver {
        run.channel.send(&size.to_le_bytes()).await;
    }
    Fields::default().with("size", size)
}

pub async fn hear_size(run: &mut Context, plan: Plan) -> Result<Fields> {
    if plan.reveal == Reveal::Receiver {
        return Ok(Fields::default());
    }
    let size: u32 = run.channel.receive_value().await?;
    if size as usize > plan.sizes.own.min(plan.sizes.peer) {
        return Err(Error::misbehaved("an impossible size"));
    }
    Ok(Fields::default().with("size", size))
}
