//! Two-party computation on sets. [`Run`] is one party's side of a connection, and
//! [`perform_directory_job`] does the work of contact discovery.
//!
//! # Example
//!
//! Two parties on one thread. Over a network, each would write its [`Step::Send`]s to a socket and
//! [`feed`](Run::feed) what it reads.
//!
//! ```
//! use hushset_core::{Fields, Packed, Run, Step};
//!
//! fn party(role: &str, items: &[&str]) -> Run {
//!     let (mut run, mut packed) = (Run::default(), Packed::default());
//!     items.iter().for_each(|item| packed.push(item.as_bytes(), true));
//!     run.open(30_000, None, None);
//!     run.prepare(&Fields::default().with("operation", "intersect").with("role", role).encode());
//!     run.add_items(packed);
//!     run.start();
//!     run
//! }
//!
//! let mut runs = [party("receiver", &["heron", "otter", "lynx"]), party("sender", &["otter", "tapir"])];
//! let mut side = 0;
//! let report = loop {
//!     match runs[side].step() {
//!         Step::Send(bytes) => _ = runs[1 - side].feed(&bytes),
//!         Step::NeedInput => side = 1 - side,
//!         Step::Done(report) if side == 0 => break report,
//!         Step::Failed(error) => panic!("{}", error.message),
//!         _ => {}
//!     }
//! };
//! // A byte for each input position: 0 for no match, 1 for a match, and 2 for a repeat of one.
//! assert_eq!(report.bytes("marks"), Some(&[0, 1, 0][..]));
//! ```
//!
//! # Layout
//!
//! Imports point one way:
//!
//! ```text
//! run -> operations -> circuit -> opprf, oprf, rpmt, transfer -> vole, okvs -> ot -> curve
//!     -> hashing, items, coins -> context -> channel, suite
//! directory -> job, curve
//! ```

#![forbid(unsafe_code)]

mod bits;
mod channel;
mod circuit;
mod coins;
mod context;
mod curve;
mod directory;
mod error;
mod fields;
#[allow(missing_docs)]
mod hashing;
mod items;
#[allow(missing_docs)]
mod job;
pub mod limits;
mod okvs;
mod operations;
mod opprf;
mod oprf;
mod ot;
mod rpmt;
mod run;
mod security;
#[allow(missing_docs)]
mod suite;
#[cfg(test)]
mod testing;
mod transfer;
mod vole;

/// What the homomorphic crate builds on. It is no interface for anyone else.
#[doc(hidden)]
pub mod parts {
    pub use crate::directory::OVERHEAD as SEAL_BYTES;
    pub use crate::hashing::cuckoo::place_at_once;
    pub use crate::hashing::{Positions, WAYS, bin_count};
    pub use crate::job::{Job, malformed, perform_with};
    pub use crate::security::{STATISTICAL, most_in_a_bin};
    pub use crate::suite::Rng;
}

pub use context::{Demand, Progress};
pub use curve::job::perform_job;
pub use directory::perform_directory_job;
pub use error::{Code, Error, Failure, Result};
pub use fields::Fields;
pub use items::Packed;
pub use run::{Payload, Run, Step};
