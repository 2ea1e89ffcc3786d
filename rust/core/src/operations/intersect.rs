//! Intersection from an OPRF: steps 4 and 5 of KKRT's Figure 3.
//!
//! The receiver learns which of its items the sender holds. The sender learns nothing.

use super::tags::{self, TagIndex};
use super::{Matches, Sizes};
use crate::Result;
use crate::context::Context;
use crate::oprf::{Learned, binned};
use crate::security::tag_bytes;
use hushset_kernels::Block;

pub async fn receive(run: &mut Context, digests: &[Block], sizes: Sizes) -> Result<Matches> {
    let learned = binned::receive(run, digests, sizes.peer).await?;

    run.phase("match", 0.99).await;
    let length = tag_bytes(sizes.own, sizes.peer);
    let Learned { outputs, placements, ways } = learned;
    let index = TagIndex::build(run, outputs, &placements, ways, length).await;
    let mut matches = Matches::none(sizes);
    for places in tags::messages(sizes.peer, ways * length) {
        let message = run.channel.receive(places.len() * ways * length).await?;
        for hit in index.search(&message, length) {
            matches.add(hit.item, places.start + hit.record / ways);
        }
        run.advance(places.end, sizes.peer).await;
    }
    index.discard(run).await;
    Ok(matches)
}

/// `shuffled` must be in a secret order, or a tag's place would say which row matched.
pub async fn send(run: &mut Context, shuffled: &[Block], sizes: Sizes) -> Result<()> {
    let mut evaluated = binned::send(run, shuffled, sizes.peer).await?;

    run.phase("match", 0.99).await;
    let (length, ways) = (tag_bytes(sizes.own, sizes.peer), evaluated.ways);
    let mut message = Vec::new();
    for places in tags::messages(sizes.own, ways * length) {
        tags::pack(evaluated.take(places.len()), length, &mut message);
        run.channel.send(&message).await;
        run.advance(places.end, sizes.own).await;
    }
    evaluated.discard(run).await;
    Ok(())
}
