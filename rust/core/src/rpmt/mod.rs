//! The multi-query reverse private membership test of Chen, Zhang, Zhang, Dong and Liu (ePrint
//! 2022/652), on which the set operations stand.
//!
//! The receiver learns, for each place in the sender's list, whether the item there is in its own
//! set. It cannot tell which of its own items that is. The sender learns nothing.

pub mod dh;
mod homomorphic;
mod permuted;
#[cfg(test)]
mod tests;

use crate::Result;
use crate::bits::Bits;
use crate::context::Context;
use hushset_kernels::Block;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construction {
    /// From a commutative weak PRF: 2|X| + 2|Y| multiplications.
    Dh,
    /// From a permuted OPRF: |X| + 3|Y|, which is fewer when the receiver's set Y is the smaller.
    PermutedOprf,
    /// From BFV, with traffic that hardly grows with the receiver's set.
    Homomorphic,
}

impl Construction {
    pub async fn receive(
        self,
        run: &mut Context,
        digests: &[Block],
        peer_size: usize,
    ) -> Result<Bits> {
        match self {
            Self::Dh => dh::receive(run, digests, peer_size).await,
            Self::PermutedOprf => permuted::receive(run, digests, peer_size).await,
            Self::Homomorphic => homomorphic::receive(run, digests, peer_size).await,
        }
    }

    /// `shuffled` must be in a secret order, or the bits would tell the receiver which rows matched.
    pub async fn send(self, run: &mut Context, shuffled: &[Block], peer_size: usize) -> Result<()> {
        match self {
            Self::Dh => dh::send(run, shuffled, peer_size).await,
            Self::PermutedOprf => permuted::send(run, shuffled, peer_size).await,
            Self::Homomorphic => homomorphic::send(run, shuffled, peer_size).await,
        }
    }
}
