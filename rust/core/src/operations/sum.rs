//! The sum of the sender's values over the intersection. The receiver always learns the size.
//!
//! For place i the receiver gets r_i + v_i if it is a member and r_i if not, modulo 2^64. Its total
//! less the sender's total of the r_i is the sum, and each sends its total to whoever may learn it.
//! r_i is the OT's pad for zero, so one ciphertext is enough.

use super::cardinality::{hear_size, learn_membership, offer_membership, tell_size};
use super::{Plan, Set, open};
use crate::context::Context;
use crate::items::amounts::words;
use crate::transfer;
use crate::{Fields, Result};

pub async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let is_member = learn_membership(run, &set.items.digests, plan).await?;
    run.phase("transfer", 0.99).await;
    let share = transfer::choose_and_add(run, &is_member, plan.sizes.peer, plan.columns()).await?;
    let report = tell_size(run, &is_member, plan).await;
    open_sum(run, share, plan, report).await
}

pub async fn send(run: &mut Context, set: &Set, order: &[u32], plan: Plan) -> Result<Fields> {
    offer_membership(run, &set.items.digests, plan).await?;
    run.phase("transfer", 0.99).await;
    let mut share = vec![0u64; plan.columns()];
    let mut seal = |place: usize, zero: &[u8], one: &mut [u8]| {
        for (column, (r, one)) in words(zero).zip(one.as_chunks_mut().0).enumerate() {
            // A dummy lies past the members, and has the value zero.
            let value =
                set.amounts.get(order[place] as usize * plan.columns() + column).unwrap_or(&0);
            *one = r.wrapping_add(*value).wrapping_sub(u64::from_le_bytes(*one)).to_le_bytes();
            share[column] = share[column].wrapping_sub(r);
        }
    };
    transfer::offer(run, plan.sizes.own, 8 * plan.columns(), &mut seal).await?;
    let report = hear_size(run, plan).await?;
    open_sum(run, share, plan, report).await
}

pub async fn open_sum(
    run: &mut Context,
    share: Vec<u64>,
    plan: Plan,
    mut report: Fields,
) -> Result<Fields> {
    if let Some(theirs) = open(run, bytemuck::cast_slice(&share), plan.role, plan.reveal).await? {
        let sums: Vec<_> =
            words(&theirs).zip(share).map(|(theirs, ours)| theirs.wrapping_add(ours)).collect();
        report = report.with_bytes("sum", bytemuck::cast_slice(&sums));
    }
    run.close().await.map(|()| report)
}
