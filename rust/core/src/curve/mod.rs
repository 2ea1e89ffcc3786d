//! Work on ristretto255, where nearly all the cost is raising many points to one key.

pub mod group;
pub mod job;
mod stream;
#[cfg(test)]
mod tests;

pub use stream::{Curve, Incoming, Outgoing, ROUND};
