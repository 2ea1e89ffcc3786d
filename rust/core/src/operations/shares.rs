//! XOR shares of the intersection: one pair for each place in the sender's secret order.
//!
//! A pair XORs to the item, padded with zeros, if both hold it, and to zero if not. The sender's
//! share is the OT's pad for zero, so it cannot tell which. The receiver learns the size.

use super::cardinality::{hear_size, learn_membership, offer_membership, tell_size};
use super::{Plan, Set};
use crate::bits::{mask, xor_into};
use crate::context::Context;
use crate::items::Packed;
use crate::transfer;
use crate::{Fields, Result};

pub async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let is_member = learn_membership(run, &set.items.digests, plan).await?;
    run.phase("transfer", 0.99).await;
    let mut shares = Packed::default();
    let mut open = |place, pad: &mut [u8], ciphertext: &[u8]| {
        let if_member = mask(is_member.get(place));
        pad.iter_mut().zip(ciphertext).for_each(|(pad, correction)| *pad ^= correction & if_member);
        shares.push(pad, false);
    };
    transfer::choose(run, &is_member, plan.sizes.peer, plan.sizes.peer_length, &mut open).await?;
    let report = tell_size(run, &is_member, plan).await;
    run.close().await.map(|()| shares.add_to(report))
}

pub async fn send(run: &mut Context, set: &Set, order: &[u32], plan: Plan) -> Result<Fields> {
    offer_membership(run, &set.items.digests, plan).await?;
    run.phase("transfer", 0.99).await;
    let mut shares = Packed::default();
    let mut seal = |place: usize, zero: &[u8], one: &mut [u8]| {
        shares.push(zero, false);
        xor_into(one, zero);
        xor_into(one, set.values.of(order[place] as usize).bytes);
    };
    transfer::offer(run, plan.sizes.own, plan.sizes.own_length, &mut seal).await?;
    let report = hear_size(run, plan).await?;
    run.close().await.map(|()| shares.add_to(report))
}
