//! One operation from start to finish, as one future.

use super::draft::Draft;
use super::handshake;
use super::request::Request;
use crate::channel::Channel;
use crate::context::{Context, Demand, Mailbox};
use crate::items::{Column, Items, Values, amounts};
use crate::operations::{self, Cargo, Operation, Protocol, Set};
use crate::security::statistical_among;
use crate::suite::Rng;
use crate::{Code, Fields, Result};
use std::rc::Rc;

/// Gives the report: the result's fields, then the statistics.
pub async fn perform(
    draft: Draft,
    mut channel: Channel,
    mut rng: Rng,
    mailbox: Rc<Mailbox>,
) -> Result<Fields> {
    let Draft { mut request, items, values, .. } = draft;
    let agreement = handshake::exchange_hellos(&mut channel, &mut rng, &request).await?;
    let run = &mut Context::new(channel, rng, agreement.primitives, mailbox);
    run.is_link_slow = agreement.is_link_slow;
    run.is_malicious = request.is_malicious;
    run.statistical = statistical_among(request.terms.buckets);

    run.phase(
        "hash",
        if request.operation.protocols(false).contains(&Protocol::Kkrt) { 0.15 } else { 0.01 },
    )
    .await;
    let (set, length) = prepare(run, &mut request, items, values).await?;
    let (skipped, duplicates) = (set.items.skipped, set.items.duplicates());
    let sizes = handshake::exchange_sizes(run, &request, set.items.digests.len(), length).await?;
    let plan = handshake::make_plan(run, &request, agreement.menu, sizes).await?;
    if request.is_gated {
        run.ask_host(Demand { peer_size: sizes.peer, memory: plan.peer_memory() }).await;
    }
    let result = operations::perform(run, set, plan).await?;

    assert!(run.is_closed(), "no result is released before the closing digests agree");
    Ok(result
        .with("protocol", plan.protocol.name())
        .with("suite", run.primitives.suite.name())
        .with("peerSize", sizes.peer)
        .with("skipped", skipped)
        .with("duplicates", duplicates)
        .with("phases", describe_phases(run)))
}

/// The set, and the length that its cargo will be padded to.
async fn prepare(
    run: &mut Context,
    request: &mut Request,
    items: Column,
    values: Column,
) -> Result<(Set, usize)> {
    let hasher = run.primitives.hasher("item");
    let mut items = Items::hash(run, &hasher, items).await?;
    let (values, amounts) = match request.cargo {
        Cargo::Nothing => Default::default(),
        Cargo::Amounts => {
            (Values::default(), amounts::merge(run, &items, &values, request.terms.words[1]).await)
        }
        cargo => (Values::collect(run, &items, values, cargo == Cargo::Values).await?, Vec::new()),
    };
    let longest = values.longest;
    // If a union announced its exact longest length, and no item that long arrived, the peer would know
    // that one of its own of that length is common.
    let coarse = if request.operation == Operation::Union && request.cargo == Cargo::Items {
        longest.max(16).next_power_of_two()
    } else {
        longest
    };
    let length = request.pad_length_to.unwrap_or(coarse);
    if length < longest {
        let message = format!(
            "padLengthTo is {length}, but the longest is {longest} bytes. Raise padLengthTo."
        );
        return Err(Code::InvalidInput.error(message));
    }
    items.pad(run, request.pad_to.unwrap_or(items.distinct)).await?;
    Ok((Set { items, values, amounts, hasher, program: request.program.take() }, length))
}

/// A list of `name sent received`.
fn describe_phases(run: &Context) -> String {
    let ends = run.phases.iter().skip(1).map(|phase| phase.1).chain([run.channel.traffic()]);
    let describe = |((name, start), end): (&(&str, [u64; 2]), [u64; 2])| {
        format!("{name} {} {}", end[0] - start[0], end[1] - start[1])
    };
    run.phases.iter().zip(ends).map(describe).collect::<Vec<_>>().join(",")
}
