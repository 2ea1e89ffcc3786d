//! The protocols by name.

use super::Operation;
use crate::circuit::Method;
use crate::rpmt::Construction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Kkrt,
    Vole,
    Rr17,
    Dh,
    PermutedOprf,
    Circuit,
    Psty19,
    Psty19Stash,
    Psty19Dual,
    Fhe,
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kkrt => "kkrt",
            Self::Vole => "vole",
            Self::Rr17 => "rr17",
            Self::Dh => "dh",
            Self::PermutedOprf => "permuted-oprf",
            Self::Circuit => "circuit",
            Self::Psty19 => "psty19",
            Self::Psty19Stash => "psty19-stash",
            Self::Psty19Dual => "psty19-dual",
            Self::Fhe => "fhe",
        }
    }

    /// Present if it is a circuit PSI.
    pub fn method(self) -> Option<Method> {
        match self {
            Self::Circuit => Some(Method::Fast),
            Self::Psty19 => Some(Method::Stashless),
            Self::Psty19Stash => Some(Method::Stash),
            Self::Psty19Dual => Some(Method::Dual),
            _ => None,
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
            Self::Fhe => Construction::Homomorphic,
            Self::Vole if receiver_size < sender_size => Construction::PermutedOprf,
            _ => Construction::Dh,
        }
    }
}
