//! How `intersect` and `lookup` end: the receiver may tell the sender, and each reports its matches.

use super::{Plan, Reveal, Set, Sizes};
use crate::bits::Bits;
use crate::context::{Context, SLICE, slices};
use crate::{Fields, Result};

/// What the receiver knows at the end of a comparison.
pub struct Matches {
    /// By our members.
    pub own: Bits,
    /// By places in the sender's secret order.
    pub peer: Bits,
}

impl Matches {
    pub fn none(sizes: Sizes) -> Self {
        Self { own: Bits::zeros(sizes.own), peer: Bits::zeros(sizes.peer) }
    }

    pub fn add(&mut self, member: usize, place: usize) {
        self.own.set(member);
        self.peer.set(place);
    }

    pub async fn close(&self, run: &mut Context, plan: Plan) -> Result<()> {
        if plan.reveal == Reveal::Both {
            // A bit for each item, never for each tag: which of an item's tags matched depends on
            // the receiver's other items.
            run.channel.send(self.peer.as_bytes()).await;
        }
        run.close().await
    }
}

pub async fn close_as_sender(
    run: &mut Context,
    set: &Set,
    order: &[u32],
    plan: Plan,
) -> Result<Fields> {
    if plan.reveal != Reveal::Both {
        return run.close().await.map(|()| Fields::default());
    }
    let by_place = Bits::from_bytes(run.channel.receive(order.len().div_ceil(8)).await?);
    run.close().await?;
    let mut by_member = Bits::zeros(order.len());
    for places in slices(order.len(), 4 * SLICE) {
        places
            .filter(|&place| by_place.get(place))
            .for_each(|place| by_member.set(order[place] as usize));
        run.checkpoint().await;
    }
    Ok(set.items.report(run, &by_member, Fields::default()).await)
}
