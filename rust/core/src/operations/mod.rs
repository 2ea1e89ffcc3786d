//! What users ask for. Each operation is a receiver and a sender, side by side in one file.
//!
//! Each calls `run.close()` after its last message, and only then assembles its result.

mod cardinality;
mod cost;
mod intersect;
mod lookup;
mod matches;
mod others;
mod private_id;
mod protocol;
mod shares;
mod sum;
mod tags;
mod union;

pub use cost::Setting;
pub use protocol::Protocol;

use crate::context::Context;
use crate::items::{Items, Values};
use crate::{Fields, Result};
use hushset_kernels::blake3::Hasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Receiver,
    Sender,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Intersect,
    Lookup,
    Cardinality,
    Sum,
    Union,
    PrivateId,
    Shares,
}

/// Who learns the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reveal {
    Receiver,
    Sender,
    Both,
}

/// What a party must keep of its input besides the digests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cargo {
    Nothing,
    /// The items' own bytes.
    Items,
    /// A byte string for each item.
    Values,
    /// Numbers for each item.
    Amounts,
}

/// What both parties announced. Every later message's length follows from these.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub own: usize,
    pub peer: usize,
    /// The length that the cargo is padded to.
    pub own_length: usize,
    pub peer_length: usize,
}

/// All that was agreed for one operation.
#[derive(Clone, Copy)]
pub struct Plan {
    pub protocol: Protocol,
    pub reveal: Reveal,
    pub columns: usize,
    pub sizes: Sizes,
}

impl Plan {
    /// A round figure above the memory that this party needs for the peer's items and for padding.
    pub fn peer_memory(self, operation: Operation, role: Role) -> u64 {
        let Sizes { own, peer, own_length, peer_length } = self.sizes;
        // The OPRFs work through the peer's part as it arrives. `vole` holds one instance of it.
        let each = if self.protocol.is_curve_work(operation) { 400 } else { 8 };
        let fixed = match self.protocol {
            Protocol::Vole => 100 * peer.min(1 << 17) as u64,
            Protocol::Rr17 => 8000 * if role == Role::Sender { peer } else { own } as u64,
            _ => 0,
        };
        let results = match (operation, role) {
            (Operation::Lookup, _) => own.min(peer) as u64 * peer_length as u64,
            (Operation::Shares, Role::Sender) => own as u64 * own_length as u64,
            (Operation::Union, _) if self.reveal == Reveal::Both => {
                (own + peer) as u64 * own_length.max(peer_length) as u64
            }
            _ => peer as u64 * peer_length as u64,
        };
        // A result is copied into the report, out to the host, and into the caller's values.
        each * peer as u64 + fixed + 4 * results
    }
}

/// A party's input, hashed. It has `values` or `amounts` as its cargo requires.
pub struct Set {
    pub items: Items,
    pub values: Values,
    pub amounts: Vec<u64>,
    /// What made the digests.
    pub hasher: Hasher,
}

impl Operation {
    /// The protocols that this version has for the operation.
    pub fn protocols(self, is_malicious: bool) -> &'static [Protocol] {
        match self {
            Self::Intersect if is_malicious => &[Protocol::Vole, Protocol::Rr17],
            _ if is_malicious => &[],
            Self::Intersect => &[Protocol::Kkrt, Protocol::Vole, Protocol::Dh, Protocol::Rr17],
            Self::Lookup => &[Protocol::Kkrt, Protocol::Vole],
            Self::PrivateId => &[Protocol::Dh, Protocol::PermutedOprf, Protocol::Vole],
            _ => &[Protocol::Dh, Protocol::PermutedOprf],
        }
    }

    /// The values that `reveal` may take, the default first.
    pub fn reveals(self) -> &'static [(&'static str, Reveal)] {
        const ALL: [(&str, Reveal); 3] =
            [("receiver", Reveal::Receiver), ("both", Reveal::Both), ("sender", Reveal::Sender)];
        match self {
            Self::Sum => &ALL,
            Self::PrivateId => &ALL[1..2],
            _ => &ALL[..2],
        }
    }

    /// The results of the others give the true sizes away.
    pub fn can_pad(self) -> bool {
        !matches!(self, Self::Union | Self::PrivateId)
    }

    pub fn cargo(self, role: Role, reveal: Reveal) -> Cargo {
        match (self, role) {
            (Self::Lookup, Role::Sender) => Cargo::Values,
            (Self::Sum, Role::Sender) => Cargo::Amounts,
            (Self::Union | Self::Shares, Role::Sender) => Cargo::Items,
            (Self::Union, Role::Receiver) if reveal == Reveal::Both => Cargo::Items,
            _ => Cargo::Nothing,
        }
    }

    /// Runs the receiver, and gives the result's fields.
    pub async fn receive(self, run: &mut Context, set: Set, plan: Plan) -> Result<Fields> {
        match self {
            Self::Intersect => intersect::receive(run, &set, plan).await,
            Self::Lookup => lookup::receive(run, &set, plan).await,
            Self::Cardinality => cardinality::receive(run, &set, plan).await,
            Self::Sum => sum::receive(run, &set, plan).await,
            Self::Union => union::receive(run, &set, plan).await,
            Self::PrivateId => private_id::receive(run, &set, plan).await,
            Self::Shares => shares::receive(run, &set, plan).await,
        }
    }

    /// Runs the sender, and gives the result's fields.
    pub async fn send(self, run: &mut Context, mut set: Set, plan: Plan) -> Result<Fields> {
        // In input order, every operation would tell the receiver which of our rows matched.
        // `order` gives the member that is now in each place of the digests.
        let order = set.items.shuffle(run).await;
        match self {
            Self::Intersect => intersect::send(run, &set, &order, plan).await,
            Self::Lookup => lookup::send(run, &set, &order, plan).await,
            Self::Cardinality => cardinality::send(run, &set, plan).await,
            Self::Sum => sum::send(run, &set, &order, plan).await,
            Self::Union => union::send(run, &set, &order, plan).await,
            Self::PrivateId => private_id::send(run, &set, &order, plan).await,
            Self::Shares => shares::send(run, &set, &order, plan).await,
        }
    }
}
