//! The protocols by name, and the cost model by which the receiver picks one for `auto`.
//!
//! The model is no part of the wire format, and never changes who learns what.

use super::Operation;
use crate::hashing::{WAYS, bin_count};
use crate::rpmt::Construction;
use crate::security::tag_bytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Kkrt,
    Dh,
    PermutedOprf,
}

/// What the choice depends on.
#[derive(Clone, Copy)]
pub struct Setting {
    pub receiver_size: usize,
    pub sender_size: usize,
    pub is_any_wasm: bool,
    pub is_link_slow: bool,
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kkrt => "kkrt",
            Self::Dh => "dh",
            Self::PermutedOprf => "permuted-oprf",
        }
    }

    pub fn is_curve_work(self) -> bool {
        self != Self::Kkrt
    }

    pub(super) fn construction(self) -> Construction {
        if self == Self::PermutedOprf { Construction::PermutedOprf } else { Construction::Dh }
    }

    /// Nanoseconds of both parties' CPU and of the link, leaving out what all the operation's
    /// protocols share. A slow link is taken as 50 Mbit/s, and a fast one as 1 Gbit/s.
    pub fn cost(self, operation: Operation, setting: Setting) -> u64 {
        let (multiplication, symmetric_item) =
            if setting.is_any_wasm { (80_000, 700) } else { (27_000, 300) };
        let (y, x) = (setting.receiver_size as u64, setting.sender_size as u64);
        let tag = tag_bytes(setting.receiver_size, setting.sender_size) as u64;
        let (cpu, bytes) = match self {
            Self::Kkrt => {
                let rows = bin_count(setting.receiver_size).next_multiple_of(512) as u64;
                (
                    600 * multiplication + (x + y) * symmetric_item,
                    16_500 + 54 * rows + WAYS as u64 * tag * x,
                )
            }
            Self::Dh => {
                let saved_by_sorting = if operation == Operation::Intersect {
                    0
                } else {
                    y * u64::from((y / 4 + 1).ilog2()) / 8
                };
                (2 * (x + y) * multiplication, 32 * (x + y) + tag * y - saved_by_sorting)
            }
            Self::PermutedOprf => ((x + 3 * y) * multiplication, 64 * y + tag * x),
        };
        cpu + bytes * if setting.is_link_slow { 160 } else { 8 }
    }
}
