//! Reverse membership from a commutative weak PRF.
//!
//! 1. The receiver sends a·H(y), and the sender b·H(x).
//! 2. The sender sends the tags of b·a·H(y), sorted, which unlinks them from the receiver's items.
//! 3. Bit i is one if the tag of a·b·H(x_i) is among them.

use crate::Result;
use crate::bits::Bits;
use crate::context::{Context, SLICE, slices};
use crate::curve::{Curve, Incoming, Outgoing, group};
use crate::hashing::sorted::{self, EliasFano};
use crate::security::tag_bytes_at;
use hushset_kernels::Block;

/// Step 1, which is the same for both. Gives the hashes of the peer's items under both keys.
pub async fn swap_points(
    run: &mut Context,
    digests: &[Block],
    peer_size: usize,
) -> Result<Vec<Block>> {
    let (key, mut curve) =
        (group::random_scalar(&mut run.rng), Curve::new(run, digests.len() + peer_size));
    let points =
        curve.exchange(run, Outgoing::Raised(digests, &key), Incoming(peer_size, &key)).await?;
    Ok(curve.hash(run, &points, None).await)
}

pub async fn receive(run: &mut Context, digests: &[Block], peer_size: usize) -> Result<Bits> {
    let theirs = swap_points(run, digests, peer_size).await?;
    let code =
        EliasFano::new(digests.len(), tag_bytes_at(run.statistical, digests.len(), peer_size));
    let message = run.channel.receive(code.bytes()).await?;
    let own_tags = code.decode(run, message).await?;
    let mut is_member = Bits::zeros(peer_size);
    for places in slices(peer_size, SLICE / 4) {
        places.for_each(|place| {
            is_member.put(place, own_tags.binary_search(&code.tag(theirs[place])).is_ok())
        });
        run.checkpoint().await;
    }
    Ok(is_member)
}

pub async fn send(run: &mut Context, shuffled: &[Block], peer_size: usize) -> Result<()> {
    let theirs = swap_points(run, shuffled, peer_size).await?;
    let code = EliasFano::new(peer_size, tag_bytes_at(run.statistical, shuffled.len(), peer_size));
    let message = code.encode(run, &sorted::sort(run, &theirs).await?).await;
    run.channel.send(&message).await;
    Ok(())
}
