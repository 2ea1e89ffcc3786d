//! Batch kernels: the few loops in which Hushset's protocols spend their time.
//!
//! Each kernel is written once, over a vector of lanes, and works on one input per lane.
//! [`Backend`] is the one place that picks the instructions. Every backend gives the same bytes.

#[cfg(target_endian = "big")]
compile_error!("Hushset reads blocks as little-endian integers");

pub mod aes;
mod backend;
pub mod blake3;
pub mod cache;
pub mod chacha;
pub mod convolve;
pub mod gf128;
mod lanes;
mod linear;
pub mod mersenne;
pub mod ristretto;
pub mod roots;
pub mod rows;
mod secret;
pub mod sparse;
mod transpose;
mod word;

pub use backend::Backend;
pub use secret::{Secret, Wiper};
pub use transpose::{TILE, Tile, transpose};

/// 128 bits: a key, a digest, or a row of an OT matrix. Little-endian on the wire.
pub type Block = u128;

/// 512 bits: one ChaCha output, one BLAKE3 input, or four AES blocks.
pub type Line = [u8; 64];
