//! What passes between an operation and the run that drives it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use zeroize::Zeroizing;

/// How far an operation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The name of the current phase.
    pub phase: &'static str,
    /// Of the whole operation, from 0 to 1. It never falls.
    pub fraction: f32,
}

/// What an operation asks of a server, once the sizes are known and before any item is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demand {
    /// The size that the peer announced.
    pub peer_size: usize,
    /// About how many bytes of memory the peer's part will add to those of our own input.
    pub memory: u64,
}

/// What an operation and its driver share.
#[derive(Default)]
pub struct Mailbox {
    /// Left by a checkpoint.
    pub progress: Cell<Option<Progress>>,
    /// Set once the closing digests agree, after which the peer is free to go.
    pub is_closed: Cell<bool>,
    /// Present if the host has a pool.
    pub pool: Option<RefCell<Jobs>>,
    /// Left for a host that admits each operation by its size.
    pub demand: Cell<Option<Demand>>,
    /// Left for the host's homomorphic desk.
    pub errand: Cell<Option<Vec<u8>>>,
    pub errand_result: Cell<Vec<u8>>,
    /// Set from either until the host answers.
    pub is_held: Cell<bool>,
}

/// One batch on its way through the host's pool.
#[derive(Default)]
pub struct Jobs {
    pub unclaimed: VecDeque<Zeroizing<Vec<u8>>>,
    pub results: Vec<Vec<u8>>,
    /// How many results the batch still lacks.
    pub missing: usize,
}

impl Mailbox {
    pub fn is_waiting_for_pool(&self) -> bool {
        self.pool.as_ref().is_some_and(|pool| pool.borrow().missing > 0)
    }

    /// Whether the operation stands still because of us, and not of the peer.
    pub fn is_waiting_for_host(&self) -> bool {
        self.is_held.get() || self.is_waiting_for_pool()
    }
}
