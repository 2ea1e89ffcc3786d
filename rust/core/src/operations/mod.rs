//! What users ask for. Each operation is a receiver and a sender, side by side in one file.
//!
//! Each calls `run.close()` after its last message, and only then assembles its result.

mod by_circuit;
mod cardinality;
mod cost;
mod intersect;
mod lookup;
mod matches;
mod others;
mod plan;
mod private_id;
mod protocol;
mod shares;
mod sum;
mod tags;
mod union;

pub use cost::Setting;
pub use plan::{Plan, Sizes, Terms};
pub use protocol::Protocol;

use crate::circuit::Program;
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
    Threshold,
    Compute,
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

/// A party's input, hashed. It has `values` or `amounts` as its cargo requires.
pub struct Set {
    pub items: Items,
    pub values: Values,
    pub amounts: Vec<u64>,
    /// What made the digests.
    pub hasher: Hasher,
    /// For `compute`.
    pub program: Option<Program>,
}

impl Operation {
    /// The protocols that this version has for the operation.
    pub fn protocols(self, is_malicious: bool) -> &'static [Protocol] {
        use Protocol::*;
        const AGGREGATES: [Protocol; 7] =
            [Dh, PermutedOprf, Circuit, Psty19, Psty19Stash, Psty19Dual, Fhe];
        match self {
            Self::Intersect if is_malicious => &[Vole, Rr17],
            _ if is_malicious => &[],
            Self::Intersect => &[Kkrt, Vole, Dh, Rr17],
            Self::Lookup => &[Kkrt, Vole],
            Self::PrivateId => &[Dh, PermutedOprf, Vole],
            Self::Union => &[Dh, PermutedOprf, Fhe],
            Self::Shares => &[Dh, PermutedOprf],
            Self::Cardinality => &AGGREGATES,
            Self::Sum => &AGGREGATES[..6],
            Self::Threshold | Self::Compute => &AGGREGATES[2..6],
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

    pub fn cargo(self, role: Role, reveal: Reveal, terms: Terms) -> Cargo {
        match (self, role) {
            (Self::Compute, _) if terms.words[role as usize] > 0 => Cargo::Values,
            (Self::Lookup, Role::Sender) => Cargo::Values,
            (Self::Sum, Role::Sender) => Cargo::Amounts,
            (Self::Union | Self::Shares, Role::Sender) => Cargo::Items,
            (Self::Union, Role::Receiver) if reveal == Reveal::Both => Cargo::Items,
            _ => Cargo::Nothing,
        }
    }
}

/// Runs this party, and gives the result's fields.
pub async fn perform(run: &mut Context, mut set: Set, plan: Plan) -> Result<Fields> {
    // In input order, most protocols would tell the receiver which of the sender's rows matched.
    // `order` gives the member that is now in each place of the sender's digests.
    let order = if plan.role == Role::Sender { set.items.shuffle(run).await } else { Vec::new() };
    let (set, order) = (&set, &order[..]);
    if let Some(shape) = plan.shape() {
        return by_circuit::perform(run, set, order, plan, shape).await;
    }
    match (plan.operation, plan.role) {
        (Operation::Intersect, _) => intersect::perform(run, set, order, plan).await,
        (Operation::Lookup, Role::Receiver) => lookup::receive(run, set, plan).await,
        (Operation::Lookup, Role::Sender) => lookup::send(run, set, order, plan).await,
        (Operation::Cardinality, Role::Receiver) => cardinality::receive(run, set, plan).await,
        (Operation::Cardinality, Role::Sender) => cardinality::send(run, set, plan).await,
        (Operation::Sum, Role::Receiver) => sum::receive(run, set, plan).await,
        (Operation::Sum, Role::Sender) => sum::send(run, set, order, plan).await,
        (Operation::Union, Role::Receiver) => union::receive(run, set, plan).await,
        (Operation::Union, Role::Sender) => union::send(run, set, order, plan).await,
        (Operation::PrivateId, Role::Receiver) => private_id::receive(run, set, plan).await,
        (Operation::PrivateId, Role::Sender) => private_id::send(run, set, order, plan).await,
        (Operation::Shares, Role::Receiver) => shares::receive(run, set, plan).await,
        (Operation::Shares, Role::Sender) => shares::send(run, set, order, plan).await,
        (Operation::Threshold | Operation::Compute, _) => {
            unreachable!("they have only circuit protocols")
        }
    }
}

/// Sends our share if the peer may learn the result, and gives the peer's if we may.
async fn open(
    run: &mut Context,
    share: &[u8],
    role: Role,
    reveal: Reveal,
) -> Result<Option<Vec<u8>>> {
    if reveal == Reveal::Both {
        return run.channel.swap(share, role == Role::Receiver).await.map(Some);
    }
    if (reveal == Reveal::Receiver) == (role == Role::Receiver) {
        return run.channel.receive(share.len()).await.map(Some);
    }
    run.channel.send(share).await;
    Ok(None)
}
