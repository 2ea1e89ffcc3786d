//! All that was agreed for one operation, and what follows from it before any work is done.

use super::{Operation, Protocol, Reveal, Role};
use crate::circuit::noise::Noise;
use crate::circuit::{Method, Shape, Sharing};
use crate::limits::{
    MAX_CIRCUIT, MAX_FHE_SENDER, MAX_ITEMS, MAX_PADDED_BYTES, MAX_PSTY19, MAX_RR17,
};
use crate::{Code, Result};

/// What both parties announced. Every later message's length follows from these.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub own: usize,
    pub peer: usize,
    /// The length that the cargo is padded to.
    pub own_length: usize,
    pub peer_length: usize,
}

/// The options that only some operations have. Both parties state the same.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    /// The 64-bit words that go with an item of the receiver's, and of the sender's.
    pub words: [usize; 2],
    pub hides_size: bool,
    pub noise: Option<Noise>,
    pub clamp: Option<[i64; 2]>,
    pub at_least: u32,
    pub then_intersect: bool,
    /// How many runs a larger input is split into.
    pub buckets: usize,
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub operation: Operation,
    pub role: Role,
    pub protocol: Protocol,
    pub reveal: Reveal,
    pub terms: Terms,
    pub sizes: Sizes,
}

impl Plan {
    /// Of a sum.
    pub fn columns(self) -> usize {
        self.terms.words[Role::Sender as usize]
    }

    /// The receiver's size, then the sender's.
    fn sizes_by_role(self) -> [usize; 2] {
        let Sizes { own, peer, .. } = self.sizes;
        if self.role == Role::Receiver { [own, peer] } else { [peer, own] }
    }

    /// Present if the protocol is a circuit PSI.
    pub fn shape(self) -> Option<Shape> {
        let sharing =
            if self.operation == Operation::Sum { Sharing::Additive } else { Sharing::Xor };
        Some(Shape::new(self.protocol.method()?, self.sizes_by_role(), self.terms.words, sharing))
    }

    /// Refuses sizes that the protocol cannot take.
    pub fn check_limits(self) -> Result<()> {
        let [receiver, sender] = self.sizes_by_role();
        let (whose, size, most) = match self.protocol.method() {
            Some(Method::Fast) => ("a receiver", receiver, MAX_CIRCUIT),
            Some(_) => ("sets", receiver.max(sender), MAX_PSTY19),
            None if self.protocol == Protocol::Rr17 => ("a receiver", receiver, MAX_RR17),
            None if self.protocol == Protocol::Fhe => ("a sender", sender, MAX_FHE_SENDER),
            None if self.protocol.is_curve_work(self.operation) => {
                ("a peer", self.sizes.peer, MAX_ITEMS)
            }
            None => return Ok(()),
        };
        let name = self.protocol.name();
        let largest_sum = self.terms.clamp.map_or(0, |[low, high]| {
            u128::from(low.unsigned_abs().max(high.unsigned_abs())) * sender as u128
        });
        let fault = if size > most {
            format!(
                "On this engine, {name} takes {whose} of at most {most} items. Use another protocol, or split the input."
            )
        } else if self.payload_bytes() > MAX_PADDED_BYTES {
            format!(
                "By {name}, the values would take more than {MAX_PADDED_BYTES} bytes. Use fewer or narrower ones."
            )
        } else if largest_sum >= 1 << 62 {
            "The sender's clamped values could add up to 2^62. Use a larger unit.".into()
        } else {
            return Ok(());
        };
        Err(Code::LimitExceeded.error(fault))
    }

    /// In a circuit PSI's slots and hint.
    fn payload_bytes(self) -> u64 {
        self.shape().map_or(0, |shape| {
            let [first, second] = shape.words.map(|words| 8 * words as u64);
            (first + second) * shape.slots() as u64 + 4 * second * shape.sizes[1] as u64
        })
    }

    /// A round figure above the memory that this party needs for the peer's items and for padding.
    pub fn peer_memory(self) -> u64 {
        let Sizes { own, peer, own_length, peer_length } = self.sizes;
        if let Some(shape) = self.shape() {
            let for_program = if self.operation == Operation::Compute { 100 << 20 } else { 0 };
            let for_ots = (1000 * shape.slots() as u64).min(40 << 20);
            return 100 * shape.slots() as u64 + 2 * self.payload_bytes() + for_ots + for_program;
        }
        // The OPRFs work through the peer's part as it arrives. `vole` holds one instance of it.
        let each = if self.protocol.is_curve_work(self.operation) { 400 } else { 8 };
        let fixed = match self.protocol {
            Protocol::Vole => 100 * peer.min(1 << 17) as u64,
            // The receiver holds the powers and one partition's plaintexts.
            Protocol::Fhe if self.role == Role::Receiver => 400 << 20,
            Protocol::Fhe => 100 << 20,
            Protocol::Rr17 => 8000 * self.sizes_by_role()[0] as u64,
            _ => 0,
        };
        let results = match (self.operation, self.role) {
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
