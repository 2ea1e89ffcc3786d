//! Two-party computation on sets. [`Run`] is one party's side of a connection, and
//! [`perform_directory_job`] does the work of contact discovery.
//!
//! Imports point one way:
//!
//! ```text
//! run -> operations -> circuit -> opprf, oprf, rpmt, transfer -> vole, okvs -> ot -> curve
//!     -> hashing, items, coins -> context -> channel, suite
//! directory -> curve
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
mod hashing;
mod items;
pub mod limits;
mod okvs;
mod operations;
mod opprf;
mod oprf;
mod ot;
mod rpmt;
mod run;
mod security;
mod suite;
#[cfg(test)]
mod testing;
mod transfer;
mod vole;

pub use context::{Demand, Progress};
pub use curve::job::perform_job;
pub use directory::perform_directory_job;
pub use error::{Code, Error, Failure, Result};
pub use fields::Fields;
pub use items::Packed;
pub use run::{Payload, Run, Step};
