//! Reverse membership from a permuted OPRF.
//!
//! 1. The receiver sends a·H(y).
//! 2. The sender returns b·a·H(y), shuffled, which unlinks them from the receiver's items. The
//!    receiver removes a.
//! 3. The sender sends the tags of b·H(x). Bit i is one if tag i is among the receiver's.

use crate::Result;
use crate::bits::Bits;
use crate::context::{Context, slices};
use crate::curve::{Curve, Incoming, Outgoing, ROUND, group};
use crate::hashing::sorted;
use crate::security::tag_bytes;
use hushset_kernels::Block;
use zeroize::Zeroizing;

pub async fn receive(run: &mut Context, digests: &[Block], peer_size: usize) -> Result<Bits> {
    let (a, mut curve) = (group::random_scalar(&mut run.rng), Curve::new(run, 2 * digests.len()));
    curve.exchange(run, Outgoing::Raised(digests, &a), Incoming::NONE).await?;
    let points = curve
        .exchange(run, Outgoing::NONE, Incoming(digests.len(), &Zeroizing::new(a.invert())))
        .await?;
    let own = sorted::sort(run, &curve.hash(run, &points, None).await).await?;

    let length = tag_bytes(digests.len(), peer_size);
    let (mut is_member, mut is_met) = (Bits::zeros(peer_size), Bits::zeros(own.len()));
    for places in slices(peer_size, ROUND) {
        let tags = run.channel.receive(places.len() * length).await?;
        for (place, tag) in places.zip(tags.chunks(length)) {
            // A tag that came 2^i times would write its bit into the count. To refuse it would tell the sender too.
            if let Ok(found) = own.binary_search_by(|hash| hash.to_be_bytes()[..length].cmp(tag)) {
                is_member.put(place, !is_met.get(found));
                is_met.set(found);
            }
        }
        run.checkpoint().await;
    }
    Ok(is_member)
}

pub async fn send(run: &mut Context, shuffled: &[Block], peer_size: usize) -> Result<()> {
    let (b, mut curve) =
        (group::random_scalar(&mut run.rng), Curve::new(run, shuffled.len() + peer_size));
    let mut points = curve.exchange(run, Outgoing::NONE, Incoming(peer_size, &b)).await?;
    run.shuffle(&mut points).await;
    curve.exchange(run, Outgoing::Points(&points), Incoming::NONE).await?;

    let length = tag_bytes(shuffled.len(), peer_size);
    for digests in shuffled.chunks(ROUND) {
        let points = curve.raise(run, digests, &b).await?;
        let hashes = curve.hash(run, &points, None).await;
        let tags: Vec<u8> =
            hashes.iter().flat_map(|hash| hash.to_be_bytes().into_iter().take(length)).collect();
        run.channel.send(&tags).await;
    }
    Ok(())
}
