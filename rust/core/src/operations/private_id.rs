//! Private-ID. Each party learns a random 128-bit id for each of its items, equal where the items
//! are, and the sorted ids of the union. Both learn the size of the intersection, and nothing of
//! which items are in it.
//!
//! The ids come from a function under both parties' keys. The rest is a union of the ids.

use super::cardinality::{learn_membership, offer_membership};
use super::others::{Merge, hear_union_size, offer_others, take_others};
use super::{Plan, Protocol, Role, Set};
use crate::bits::xor_into;
use crate::context::{Context, SLICE, messages, slices};
use crate::hashing::sorted;
use crate::oprf::shared;
use crate::{Fields, Result};
use hushset_kernels::Block;

const ID: usize = size_of::<Block>();

pub async fn receive(run: &mut Context, set: &Set, plan: Plan) -> Result<Fields> {
    let mut ids = make_ids(run, set, plan, Role::Receiver).await?;
    let is_member = learn_membership(run, &ids, plan).await?;
    for others in take_others(run, &is_member, plan, ID).await?.bytes.as_chunks().0.chunks(SLICE) {
        ids.extend(others.iter().map(|&id| Block::from_le_bytes(id)));
        run.checkpoint().await;
    }

    run.phase("reveal", 0.99).await;
    // In any other order, the list would show the sender which ids were the receiver's own.
    let universe = sorted::sort(run, &ids).await?;
    run.channel.send(&(universe.len() as u32).to_le_bytes()).await;
    for places in messages(universe.len(), ID) {
        run.channel.send(bytemuck::cast_slice(&universe[places])).await;
    }
    run.close().await?;
    Ok(report(set, &ids, &universe))
}

pub async fn send(run: &mut Context, set: &Set, order: &[u32], plan: Plan) -> Result<Fields> {
    let ids = make_ids(run, set, plan, Role::Sender).await?;
    offer_membership(run, &ids, plan).await?;
    offer_others(run, plan, ID, &|place, pad| xor_into(pad, &ids[place].to_le_bytes())).await?;

    run.phase("reveal", 0.99).await;
    let (own, size) = (sorted::sort(run, &ids).await?, hear_union_size(run, plan).await?);
    let (mut merge, mut universe) = (Merge::new(&own), Vec::new());
    for places in messages(size, ID) {
        for &id in run.channel.receive(places.len() * ID).await?.as_chunks().0 {
            merge.is_own(Block::from_le_bytes(id))?;
            universe.push(Block::from_le_bytes(id));
        }
        run.checkpoint().await;
    }
    merge.finish()?;
    run.close().await?;
    let mut by_member = run.filled(0, ids.len()).await;
    for places in slices(ids.len(), SLICE) {
        places.for_each(|place| by_member[order[place] as usize] = ids[place]);
        run.checkpoint().await;
    }
    Ok(report(set, &by_member, &universe))
}

async fn make_ids(run: &mut Context, set: &Set, plan: Plan, role: Role) -> Result<Vec<Block>> {
    let (digests, peer_size) = (&set.items.digests, plan.sizes.peer);
    if plan.protocol == Protocol::Vole {
        run.phase("ids", 0.03).await;
        shared::by_vole(run, digests, peer_size, role == Role::Receiver).await
    } else {
        run.phase("ids", 0.65).await;
        shared::by_curve(run, digests, peer_size).await
    }
}

/// `members` has the member at each input position, or all ones where the item was skipped.
fn report(set: &Set, ids: &[Block], universe: &[Block]) -> Fields {
    Fields::default()
        .with_bytes("members", bytemuck::cast_slice(&set.items.member_at))
        .with_bytes("ids", bytemuck::cast_slice(&ids[..set.items.distinct]))
        .with_bytes("universe", bytemuck::cast_slice(universe))
}
