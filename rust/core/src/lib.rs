//! Two-party computation on sets. [`Run`] is one party's side of a connection, and the whole API.
//!
//! Imports point one way:
//!
//! ```text
//! run -> operations -> oprf -> ot, hashing, items -> context -> channel, suite
//! ```

#![forbid(unsafe_code)]

mod bits;
mod channel;
mod context;
mod error;
mod fields;
mod group;
mod hashing;
mod items;
pub mod limits;
mod operations;
mod oprf;
mod ot;
mod run;
mod security;
mod suite;
#[cfg(test)]
mod testing;

pub use context::Progress;
pub use error::{Code, Error, Result};
pub use fields::Fields;
pub use items::Packed;
pub use run::{Run, Step};
