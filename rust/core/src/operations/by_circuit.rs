//! The operations by circuit PSI. Both parties take the same steps, and end with shares of the result, which
//! they open to whoever may learn it. Nobody learns anything else of the intersection, not even its size
//! unless that is part of the result.

use super::{Operation, Plan, Protocol, Reveal, Set, intersect, open, sum};
use crate::bits::xor_into;
use crate::circuit::{List, Matches, Purpose, Shape};
use crate::context::Context;
use crate::{Fields, Result};

pub async fn perform(
    run: &mut Context,
    set: &Set,
    order: &[u32],
    plan: Plan,
    shape: Shape,
) -> Result<Fields> {
    let side = plan.role as usize;
    let payloads = payloads(run, set, order, plan, shape.words[side]).await;
    let purpose = set.program.as_ref().map_or(Purpose::Aggregate, Purpose::Program);
    let mut matches = Matches::find(
        run,
        shape,
        side,
        List { digests: &set.items.digests, payloads: &payloads },
        purpose,
    )
    .await?;
    drop(payloads);
    if let Some(program) = &set.program {
        let shares = matches.evaluate(run, program).await?;
        conclude_compute(run, &shares, plan).await
    } else if plan.operation == Operation::Threshold {
        let share = u8::from(matches.is_at_least(run, plan.terms.at_least).await?);
        drop(matches);
        conclude_threshold(run, set, order, plan, share).await
    } else {
        conclude_aggregate(run, &mut matches, plan).await
    }
}

async fn conclude_compute(run: &mut Context, shares: &[u8], plan: Plan) -> Result<Fields> {
    let mut report = Fields::default();
    if let Some(mut bits) = open(run, shares, plan.role, plan.reveal).await? {
        xor_into(&mut bits, shares);
        report = report.with_bytes("outputs", bits);
    }
    run.close().await.map(|()| report)
}

/// A count, a sum, or both.
async fn conclude_aggregate(
    run: &mut Context,
    matches: &mut Matches,
    plan: Plan,
) -> Result<Fields> {
    let mut report = Fields::default();
    if !plan.terms.hides_size {
        let share = matches.count(run).await?.wrapping_add(noise(run, plan) as u32);
        // As by the other protocols, the receiver of a sum learns the size in any case.
        let reveal = if plan.reveal == Reveal::Sender { Reveal::Both } else { plan.reveal };
        if let Some(theirs) = open(run, &share.to_le_bytes(), plan.role, reveal).await? {
            report = report.with(
                "size",
                share.wrapping_add(bytemuck::pod_read_unaligned(&theirs)).cast_signed(),
            );
        }
    }
    if plan.operation != Operation::Sum {
        return run.close().await.map(|()| report);
    }
    let mut shares = matches.sum(run).await?;
    shares.iter_mut().for_each(|share| *share = share.wrapping_add_signed(noise(run, plan)));
    sum::open_sum(run, shares, plan, report).await
}

/// Each party adds enough by itself, since the other knows its own.
fn noise(run: &mut Context, plan: Plan) -> i64 {
    plan.terms.noise.map_or(0, |noise| noise.sample(&mut run.rng))
}

async fn conclude_threshold(
    run: &mut Context,
    set: &Set,
    order: &[u32],
    plan: Plan,
    share: u8,
) -> Result<Fields> {
    let reveal = if plan.terms.then_intersect { Reveal::Both } else { plan.reveal };
    let reached = open(run, &[share], plan.role, reveal).await?.map(|theirs| theirs[0] != share);
    let report = if plan.terms.then_intersect && reached == Some(true) {
        // The OPRF is the one that was just used, so no assumption is added.
        let protocol =
            if plan.protocol == Protocol::Circuit { Protocol::Vole } else { Protocol::Kkrt };
        intersect::perform(run, set, order, Plan { protocol, ..plan }).await?
    } else {
        run.close().await.map(|()| Fields::default())?
    };
    Ok(match reached {
        Some(reached) => report.with("reached", reached),
        None => report,
    })
}

/// The words of each item, in the order of the digests. A dummy's are zero.
async fn payloads(run: &Context, set: &Set, order: &[u32], plan: Plan, words: usize) -> Vec<u64> {
    let (mut payloads, mut work) = (run.filled(0, words * plan.sizes.own).await, 0);
    for (place, payload) in payloads.chunks_mut(words.max(1)).enumerate() {
        let member = order.get(place).map_or(place, |&member| member as usize);
        xor_into(bytemuck::cast_slice_mut(payload), set.values.of(member).bytes);
        for (word, &amount) in
            payload.iter_mut().zip(set.amounts.get(member * words..).unwrap_or_default())
        {
            *word = plan.terms.clamp.map_or(amount, |[low, high]| {
                amount.cast_signed().clamp(low, high).cast_unsigned()
            });
        }
        run.tally(&mut work, 8 * words).await;
    }
    payloads
}
