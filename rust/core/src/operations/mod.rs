//! What users ask for. Each operation is a sender and a receiver, side by side in one file.

mod intersect;
mod lookup;
mod tags;

use crate::bits::Bits;
use crate::context::{Context, SLICE, slices};
use crate::items::{Items, Values};
use crate::{Fields, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Receiver,
    Sender,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Intersect,
    Lookup,
}

/// Who learns the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reveal {
    Receiver,
    Both,
}

/// What both parties announced. Every later message's length follows from these.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub own: usize,
    pub peer: usize,
    /// The length that values are padded to.
    pub own_length: usize,
    pub peer_length: usize,
}

/// A party's input, hashed.
pub struct Set {
    pub items: Items,
    pub values: Option<Values>,
}

/// What the receiver knows at the end of a comparison.
struct Matches {
    /// By our members.
    own: Bits,
    /// By places in the sender's secret order.
    peer: Bits,
}

impl Matches {
    fn none(sizes: Sizes) -> Self {
        Self { own: Bits::zeros(sizes.own), peer: Bits::zeros(sizes.peer) }
    }

    fn add(&mut self, member: usize, place: usize) {
        self.own.set(member);
        self.peer.set(place);
    }
}

impl Operation {
    /// The protocols that this version has for the operation.
    pub fn protocols(self) -> &'static [&'static str] {
        &["kkrt"]
    }

    pub fn takes_values(self, role: Role) -> bool {
        self == Self::Lookup && role == Role::Sender
    }

    /// Runs the receiver, and gives the result's fields.
    pub async fn receive(
        self,
        run: &mut Context,
        set: Set,
        sizes: Sizes,
        reveal: Reveal,
    ) -> Result<Fields> {
        let (matches, found) = match self {
            Self::Intersect => (intersect::receive(run, &set.items.digests, sizes).await?, None),
            Self::Lookup => {
                let (matches, found) = lookup::receive(run, &set.items.digests, sizes).await?;
                (matches, Some(found))
            }
        };
        if reveal == Reveal::Both {
            // A bit for each item, never for each tag: which of an item's tags matched depends on
            // the receiver's other items.
            run.channel.send(matches.peer.as_bytes()).await;
        }
        run.close().await?;
        let result = match found {
            Some(found) => found.in_input_order(run, &matches).await.into_fields(),
            None => Fields::default(),
        };
        Ok(set.items.report(run, &matches.own, result).await)
    }

    /// Runs the sender, and gives the result's fields.
    pub async fn send(
        self,
        run: &mut Context,
        mut set: Set,
        sizes: Sizes,
        reveal: Reveal,
    ) -> Result<Fields> {
        let order = set.items.shuffle(run).await;
        match &set.values {
            None => intersect::send(run, &set.items.digests, sizes).await?,
            Some(values) => lookup::send(run, &set.items.digests, &order, values, sizes).await?,
        }
        if reveal == Reveal::Receiver {
            return run.close().await.map(|()| Fields::default());
        }
        let by_place = Bits::from_bytes(run.channel.receive(sizes.own.div_ceil(8)).await?);
        run.close().await?;
        let mut by_member = Bits::zeros(sizes.own);
        for slice in slices(sizes.own, 4 * SLICE) {
            slice
                .filter(|&place| by_place.get(place))
                .for_each(|place| by_member.set(order[place] as usize));
            run.checkpoint().await;
        }
        Ok(set.items.report(run, &by_member, Fields::default()).await)
    }
}
