//! One operation from start to finish, as one future.

use super::handshake;
use super::request::Request;
use crate::channel::Channel;
use crate::context::{Context, Mailbox};
use crate::items::{Column, Items, Values};
use crate::operations::{Role, Set};
use crate::suite::Rng;
use crate::{Code, Fields, Result};
use std::rc::Rc;

/// An operation whose input is still arriving from the host.
pub struct Draft {
    pub request: Request,
    pub items: Column,
    pub values: Column,
}

/// Gives the report: the result's fields, then the statistics.
pub async fn perform(
    draft: Draft,
    mut channel: Channel,
    mut rng: Rng,
    mailbox: Rc<Mailbox>,
) -> Result<Fields> {
    let Draft { request, items, values } = draft;
    let agreement = handshake::exchange_hellos(&mut channel, &mut rng, &request).await?;
    let run = &mut Context::new(channel, rng, agreement.primitives, mailbox);

    run.phase("hash", 0.15).await;
    let (set, length) = prepare(run, &request, items, values).await?;
    let (skipped, duplicates) = (set.items.skipped, set.items.duplicates());
    let sizes = handshake::exchange_sizes(run, &request, set.items.digests.len(), length).await?;
    let result = match request.role {
        Role::Receiver => request.operation.receive(run, set, sizes, request.reveal).await?,
        Role::Sender => request.operation.send(run, set, sizes, request.reveal).await?,
    };

    assert!(run.is_closed(), "no result is released before the closing digests agree");
    Ok(result
        .with("protocol", agreement.protocol)
        .with("suite", run.primitives.suite.name())
        .with("peerSize", sizes.peer)
        .with("skipped", skipped)
        .with("duplicates", duplicates)
        .with("phases", describe_phases(run)))
}

/// The set, and the length that its values will be padded to.
async fn prepare(
    run: &mut Context,
    request: &Request,
    items: Column,
    values: Column,
) -> Result<(Set, usize)> {
    let mut items = Items::hash(run, items).await?;
    let values = match request.operation.takes_values(request.role) {
        true => Some(Values::collect(run, &items, values).await?),
        false => None,
    };
    let longest = values.as_ref().map_or(0, |values| values.longest);
    let length = request.pad_length_to.unwrap_or(longest);
    if length < longest {
        let message = format!(
            "padLengthTo is {length}, but the longest is {longest} bytes. Raise padLengthTo."
        );
        return Err(Code::InvalidInput.error(message));
    }
    items.pad(run, request.pad_to.unwrap_or(items.distinct)).await?;
    Ok((Set { items, values }, length))
}

/// A list of `name sent received`.
fn describe_phases(run: &Context) -> String {
    let ends = run.phases.iter().skip(1).map(|phase| phase.1).chain([run.channel.traffic()]);
    let describe = |((name, start), end): (&(&str, [u64; 2]), [u64; 2])| {
        format!("{name} {} {}", end[0] - start[0], end[1] - start[1])
    };
    run.phases.iter().zip(ends).map(describe).collect::<Vec<_>>().join(",")
}
