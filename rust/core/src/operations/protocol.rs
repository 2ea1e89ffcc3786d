//! The protocols by name.

use super::Operation;
use crate::rpmt::Construction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Kkrt,
    Vole,
    Rr17,
    Dh,
    PermutedOprf,
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kkrt => "kkrt",
            Self::Vole => "vole",
            Self::Rr17 => "rr17",
            Self::Dh => "dh",
            Self::PermutedOprf => "permuted-oprf",
        }
    }

    /// Whether it multiplies a point for each item. Private-ID by `vole` still does, for its union.
    pub fn is_curve_work(self, operation: Operation) -> bool {
        matches!(self, Self::Dh | Self::PermutedOprf) || operation == Operation::PrivateId
    }

    /// The membership test that it names, or else the one with fewer multiplications.
    pub(super) fn construction(self, receiver_size: usize, sender_size: usize) -> Construction {
        match self {
            Self::PermutedOprf => Construction::PermutedOprf,
            Self::Vole if receiver_size < sender_size => Construction::PermutedOprf,
            _ => Construction::Dh,
        }
    }
}
