//! The cost model by which the receiver picks a protocol for `auto`: an estimate of the elapsed time.
//!
//! It is no part of the wire format, and never changes who learns what. It leaves out what all of
//! an operation's protocols share. The benchmark's `auto` section checks it for semi-honest `intersect`;
//! the other figures are estimates.

use super::intersect::tag_length;
use super::{Operation, Protocol};
use crate::hashing::{WAYS, bin_count};
use crate::okvs::Shape;
use crate::rpmt::Construction;
use crate::security::STATISTICAL;
use crate::transfer::supply::SILENT_FROM;
use hushset_kernels::Backend;

/// What the choice depends on. In each pair the receiver comes first.
#[derive(Clone, Copy)]
pub struct Setting {
    pub operation: Operation,
    pub sizes: [usize; 2],
    /// Of the sender's padded values, or of all a sum's columns.
    pub value_length: usize,
    pub is_wasm: [bool; 2],
    pub is_link_slow: bool,
    pub is_malicious: bool,
}

/// What a protocol takes. Work is counted for each party.
#[derive(Clone, Copy, Default)]
struct Bill {
    /// Of points.
    multiplications: [u64; 2],
    /// Native nanoseconds of all other work.
    symmetric: [u64; 2],
    bytes: u64,
    /// How often the protocol crosses the link and waits.
    flights: u64,
}

impl std::ops::Add for Bill {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            multiplications: [0, 1]
                .map(|side| self.multiplications[side] + other.multiplications[side]),
            symmetric: [0, 1].map(|side| self.symmetric[side] + other.symmetric[side]),
            bytes: self.bytes + other.bytes,
            flights: self.flights + other.flights,
        }
    }
}

impl Bill {
    fn swapped(self) -> Self {
        let swap = |[first, second]: [u64; 2]| [second, first];
        Self {
            multiplications: swap(self.multiplications),
            symmetric: swap(self.symmetric),
            ..self
        }
    }
}

/// The base OTs, as multiplications. `vole`'s receiver is their sender, which has the larger part.
const BASE_SENDER: u64 = 750;
const BASE_RECEIVER: u64 = 250;

fn kkrt(y: u64, x: u64) -> Bill {
    let bins = bin_count(y as usize).next_multiple_of(512) as u64;
    Bill {
        multiplications: [BASE_RECEIVER, BASE_SENDER],
        symmetric: [130 * bins, 40 * bins + 130 * x],
        bytes: 16_500 + 54 * bins,
        flights: 5,
    }
}

fn vole(y: u64, x: u64) -> Bill {
    let cells = Shape::new(y as usize, STATISTICAL).cells() as u64;
    let symmetric = [1_000_000 + 110 * cells, 1_000_000 + 40 * cells + 60 * x];
    Bill {
        multiplications: [BASE_SENDER, BASE_RECEIVER],
        symmetric,
        bytes: 240_000 + 17 * cells,
        flights: 5,
    }
}

/// What the checks add to `vole`.
fn vole_checks(y: u64, x: u64) -> Bill {
    Bill {
        symmetric: [40 * y, 20 * y + 20 * x],
        bytes: 430_000 + 2 * y,
        flights: 6,
        ..Bill::default()
    }
}

fn rr17(y: u64, x: u64) -> Bill {
    let ots = 250 * y + 2200 * y.isqrt() + 3000;
    let symmetric = [50 * ots + 2500 * y, 35 * ots + 2500 * x];
    Bill {
        multiplications: [BASE_SENDER, BASE_RECEIVER],
        symmetric,
        bytes: 20_000 + 19 * ots,
        flights: 10,
    }
}

impl Setting {
    /// A slow link is taken as 50 Mbit/s with a round trip of 80 ms, and a fast one as 1 Gbit/s with 1 ms.
    pub fn nanoseconds(self, protocol: Protocol) -> u64 {
        // The paper's own forms are slower than `circuit` at any size that matters, and may abort.
        // `fhe` brings a second module and another assumption, so it too must be asked for.
        if protocol.method().is_some() && protocol != Protocol::Circuit || protocol == Protocol::Fhe
        {
            return u64::MAX;
        }
        let Bill { multiplications, symmetric, bytes, flights } = self.bill(protocol);
        let [first, second] = [0, 1].map(|side| {
            let (multiplication, slowdown) =
                if self.is_wasm[side] { (70_000, 2) } else { (20_000, 1) };
            multiplication * multiplications[side] + slowdown * symmetric[side]
        });
        let (byte, flight) = if self.is_link_slow { (160, 40_000_000) } else { (8, 500_000) };
        // The parties and the link work mostly at the same time.
        let parts = [first, second, byte * bytes];
        (parts.iter().sum::<u64>() + 3 * first.max(second).max(parts[2])) / 4 + flight * flights
    }

    fn bill(self, protocol: Protocol) -> Bill {
        let ([y, x], tag) = (self.sizes.map(|size| size as u64), self.tag());
        let sending = |bytes| Bill { bytes, ..Bill::default() };
        let record = if self.operation == Operation::Lookup {
            tag + 4 + self.value_length as u64
        } else {
            tag
        };
        match (self.operation, protocol) {
            (_, Protocol::Kkrt) => kkrt(y, x) + sending(WAYS as u64 * record * x),
            (Operation::PrivateId, Protocol::Vole) => {
                vole(y, x) + vole(x, y).swapped() + self.membership(protocol)
            }
            (_, Protocol::Circuit) => self.circuit(y, x),
            (_, Protocol::Rr17) => rr17(y, x) + sending(record * x),
            (_, Protocol::Vole) if self.is_malicious => {
                vole(y, x) + vole_checks(y, x) + sending(record * x)
            }
            (_, Protocol::Vole) => vole(y, x) + sending(record * x),
            (Operation::PrivateId, _) => {
                let ids = Bill {
                    multiplications: self.batched([3 * y + x, 3 * x + y]),
                    flights: 2,
                    ..sending(64 * (x + y))
                };
                ids + self.membership(protocol)
            }
            _ if self.operation == Operation::Sum => self.membership(protocol) + self.transfer(x),
            _ => self.membership(protocol),
        }
    }

    fn transfer(self, count: u64) -> Bill {
        let (length, multiplications) = (self.value_length as u64, [BASE_SENDER, BASE_RECEIVER]);
        Bill {
            multiplications,
            symmetric: [count * (50 + length); 2],
            bytes: count * (4 + length),
            flights: 4,
        }
    }

    fn circuit(self, y: u64, x: u64) -> Bill {
        let (slots, length) = (bin_count(y as usize) as u64, self.value_length as u64);
        // A slot takes about 64 OTs.
        let is_silent = self.is_link_slow && 64 * slots >= SILENT_FROM as u64;
        let (each, bytes_each) = if is_silent { (3000, 90) } else { (1800, 300) };
        // WebAssembly is slower at hashing OTs than at the other work.
        let symmetric = [0, 1].map(|side| {
            each * slots * if self.is_wasm[side] { 2 } else { 1 } + 400 * x * side as u64
        });
        let bytes = bytes_each * slots + 4 * x * (8 + length);
        let matches = vole(y, 3 * x)
            + Bill { multiplications: [BASE_SENDER, BASE_RECEIVER], symmetric, bytes, flights: 8 };
        if length == 0 {
            matches
        } else {
            matches + self.transfer(slots) + self.transfer(slots).swapped()
        }
    }

    fn tag(self) -> u64 {
        tag_length(self.is_malicious, STATISTICAL, self.sizes) as u64
    }

    fn membership(self, protocol: Protocol) -> Bill {
        let ([y, x], tag) = (self.sizes.map(|size| size as u64), self.tag());
        let (multiplications, bytes) = match protocol.construction(self.sizes[0], self.sizes[1]) {
            Construction::PermutedOprf => ([2 * y, x + y], 64 * y + tag * x),
            _ => ([x + y; 2], 32 * (x + y) + tag * y),
        };
        Bill {
            multiplications: self.batched(multiplications),
            symmetric: [0; 2],
            bytes,
            flights: 1,
        }
    }

    /// Those that the kernel does, as so many of the base OTs'. A native peer is taken to have a CPU like ours.
    fn batched(self, multiplications: [u64; 2]) -> [u64; 2] {
        // Without IFMA the kernel takes over four times as long.
        let native_sixths = if Backend::best().has_ifma() { 2 } else { 9 };
        [0, 1].map(|side| {
            multiplications[side] * if self.is_wasm[side] { 6 } else { native_sixths } / 6
        })
    }
}
