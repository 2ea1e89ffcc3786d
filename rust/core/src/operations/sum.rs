//! The sum of the sender's values over the intersection. The receiver always learns the size.
//!
//! For place i the receiver gets r_i + v_i if it is a member and r_i if not, modulo 2^64. Its total
//! less the sender's total of the r_i is the sum, and each sends its total to whoever may learn it.
//! r_i is the OT's pad for zero, so one ciphertext is enough.

use super::cardinality::{hear_size, learn_membership, offer_membership, tell_size};
use super::{Plan, Reveal, Set};
use crate::bits::mask;
use crate::context::Context;
use crate::items::amounts::words;
use crate::transfer;
use crate::{Fields, Result};

pub async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let is_member = learn_membership(run, &set.items.digests, plan).await?;
    run.phase("transfer", 0.99).await;
    let mut share = vec![0u64; plan.columns];
    let mut open = |place, pad: &mut [u8], ciphertext: &[u8]| {
        let if_member = u64::from_le_bytes([mask(is_member.get(place)); 8]);
        for (total, (pad, correction)) in share.iter_mut().zip(words(pad).zip(words(ciphertext))) {
            *total = total.wrapping_add(pad).wrapping_add(correction & if_member);
        }
    };
    transfer::choose(run, &is_member, plan.sizes.peer, 8 * plan.columns, &mut open).await?;
    let report = tell_size(run, &is_member, plan).await;
    open_sum(run, share, [Reveal::Receiver, Reveal::Sender], plan, report).await
}

pub async fn send(run: &mut Context, set: &Set, order: &[u32], plan: Plan) -> Result<Fields> {
    offer_membership(run, &set.items.digests, plan).await?;
    run.phase("transfer", 0.99).await;
    let mut share = vec![0u64; plan.columns];
    let mut seal = |place: usize, zero: &[u8], one: &mut [u8]| {
        for (column, (r, one)) in words(zero).zip(one.as_chunks_mut().0).enumerate() {
            // A dummy lies past the members, and has the value zero.
            let value =
                set.amounts.get(order[place] as usize * plan.columns + column).unwrap_or(&0);
            *one = r.wrapping_add(*value).wrapping_sub(u64::from_le_bytes(*one)).to_le_bytes();
            share[column] = share[column].wrapping_sub(r);
        }
    };
    transfer::offer(run, plan.sizes.own, 8 * plan.columns, &mut seal).await?;
    let report = hear_size(run, plan).await?;
    open_sum(run, share, [Reveal::Sender, Reveal::Receiver], plan, report).await
}

/// `only_us` and `only_them` are the values of `reveal` that name this party and the other.
async fn open_sum(
    run: &mut Context,
    share: Vec<u64>,
    [only_us, only_them]: [Reveal; 2],
    plan: Plan,
    mut report: Fields,
) -> Result<Fields> {
    if plan.reveal != only_us {
        run.channel.send(bytemuck::cast_slice(&share)).await;
    }
    if plan.reveal != only_them {
        let theirs = run.channel.receive(8 * share.len()).await?;
        let sums: Vec<_> =
            words(&theirs).zip(share).map(|(theirs, ours)| theirs.wrapping_add(ours)).collect();
        report = report.with_bytes("sum", bytemuck::cast_slice(&sums));
    }
    run.close().await.map(|()| report)
}
