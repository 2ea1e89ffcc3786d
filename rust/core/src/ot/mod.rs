//! Oblivious transfer. In one random OT the sender gets two keys, and the receiver gets the one
//! that its choice bit names. Neither learns more.

pub mod base;
pub mod iknp;
#[cfg(test)]
mod tests;
pub mod transfer;

use hushset_kernels::Block;
use zeroize::Zeroizing;

/// The sender's two keys of each OT.
pub type KeyPairs = Zeroizing<Vec<[Block; 2]>>;

/// The receiver's key of each OT.
pub type ChosenKeys = Zeroizing<Vec<Block>>;
