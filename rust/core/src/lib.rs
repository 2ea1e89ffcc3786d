//! Two-party computation on sets. [`Run`] is one party's side of a connection, and the whole API.
//!
//! Imports point one way:
//!
//! ```text
//! run -> operations -> oprf, rpmt -> ot -> curve -> hashing, items -> context -> channel, suite
//! ```

#![forbid(unsafe_code)]

mod bits;
mod channel;
mod context;
mod curve;
mod error;
mod fields;

mod hashing;
mod items;
pub mod limits;
mod operations;
mod oprf;
mod ot;
mod rpmt;
mod run;
mod security;
mod suite;
#[cfg(test)]
mod testing;

pub use context::Progress;
pub use curve::job::perform_job;
pub use error::{Code, Error, Result};
pub use fields::Fields;
pub use items::Packed;
pub use run::{Payload, Run, Step};
