//! Reverse membership for a small sender. The host's desk, from the homomorphic crate, reduces both sets to
//! a few tags, and here only its messages are carried. Membership among the tags then finishes the test.

use super::dh;
use crate::bits::Bits;
use crate::context::Context;
use crate::job::malformed;
use crate::{Fields, Result};
use hushset_kernels::Block;

/// Digests in one errand.
const LOAD: usize = 1 << 16;

/// Gives our tags, how many the peer has, and how many stand for each of the sender's items.
async fn reduce(
    run: &mut Context,
    digests: &[Block],
    is_sender: bool,
    peer_size: usize,
) -> Result<(Vec<Block>, [usize; 2])> {
    let task = |name: &str| Fields::default().with_bytes("task", name);
    for digests in digests.chunks(LOAD) {
        run.send_errand(task("load").with_bytes("items", bytemuck::cast_slice(digests))).await;
    }
    let seed = run.rng.random::<[u8; 32]>();
    run.send_errand(
        task("begin")
            .with("isSender", is_sender)
            .with("peerSize", peer_size)
            .with_bytes("seed", seed),
    )
    .await;
    // The two stages share the chance of a false match.
    run.statistical += 1;
    let mut message = Vec::new();
    run.part(0, 2);
    loop {
        let result = run.send_errand(task("step").with_bytes("message", message)).await;
        let numbers =
            result.bytes("numbers").and_then(|bytes| bytemuck::try_pod_read_unaligned(bytes).ok());
        let numbers = <[u32; 2]>::map(numbers.ok_or_else(malformed)?, |number| number as usize);
        if let Some(tags) = result.bytes("tags") {
            run.part(1, 2);
            return Ok((
                tags.as_chunks().0.iter().map(|&tag| Block::from_le_bytes(tag)).collect(),
                numbers,
            ));
        }
        run.channel.send(result.bytes("send").unwrap_or_default()).await;
        run.advance(numbers[1], 1000).await;
        message = run.channel.receive(numbers[0]).await?;
    }
}

pub async fn receive(run: &mut Context, digests: &[Block], peer_size: usize) -> Result<Bits> {
    let (tags, [peer_tags, each]) = reduce(run, digests, false, peer_size).await?;
    let (by_tag, mut is_member) =
        (dh::receive(run, &tags, peer_tags).await?, Bits::zeros(peer_size));
    (0..peer_tags).filter(|&tag| by_tag.get(tag)).for_each(|tag| is_member.set(tag / each));
    Ok(is_member)
}

pub async fn send(run: &mut Context, shuffled: &[Block], peer_size: usize) -> Result<()> {
    let (tags, [peer_tags, _]) = reduce(run, shuffled, true, peer_size).await?;
    dh::send(run, &tags, peer_tags).await
}
