//! What `union` and `privateId` share: passing the records that the other party lacks, and checking
//! the union that comes back.

use super::Plan;
use crate::bits::{Bits, mask, xor_into};
use crate::context::Context;
use crate::transfer;
use crate::{Error, Result};
use hushset_kernels::Block;

/// Records of one width, laid end to end.
pub struct Records {
    pub bytes: Vec<u8>,
    pub width: usize,
}

impl Records {
    /// With room for `count`, so that no push has to move the rest.
    pub fn new(count: usize, width: usize) -> Self {
        Self { bytes: Vec::with_capacity((count + 1) * width), width }
    }

    /// It takes as long either way: the peer knows which item is in each place, and sees our pace.
    pub fn push_unless(&mut self, is_member: bool, record: &[u8]) {
        self.bytes.extend_from_slice(record);
        self.bytes.truncate(self.bytes.len() - self.width * usize::from(mask(is_member) & 1));
    }
}

/// The record of each place that is not a member.
pub async fn take_others(
    run: &mut Context,
    is_member: &Bits,
    plan: Plan,
    width: usize,
) -> Result<Records> {
    run.phase("transfer", 0.97).await;
    let mut others = Records::new(plan.sizes.peer - is_member.count_ones() as usize, width);
    let mut open = |place, pad: &mut [u8], ciphertext: &[u8]| {
        xor_into(pad, ciphertext);
        others.push_unless(is_member.get(place), pad);
    };
    transfer::choose(run, is_member, plan.sizes.peer, width, &mut open).await?;
    Ok(others)
}

/// `write` adds a place's record into a pad.
pub async fn offer_others(
    run: &mut Context,
    plan: Plan,
    width: usize,
    write: &dyn Fn(usize, &mut [u8]),
) -> Result<()> {
    run.phase("transfer", 0.97).await;
    let mut seal = |place, zero: &[u8], one: &mut [u8]| {
        one.copy_from_slice(zero);
        write(place, one);
    };
    transfer::offer(run, plan.sizes.own, width, &mut seal).await
}

/// Receives the size of the union, which the announced sizes bound.
pub async fn hear_union_size(run: &mut Context, plan: Plan) -> Result<usize> {
    let (size, sizes) = (run.channel.receive_value::<u32>().await? as usize, plan.sizes);
    let is_possible = (sizes.own.max(sizes.peer)..=sizes.own + sizes.peer).contains(&size);
    if is_possible { Ok(size) } else { Err(Error::misbehaved("an impossible size")) }
}

/// Checks that a returned union rises strictly, and holds all of our own keys.
pub struct Merge<'a> {
    unseen: &'a [Block],
    last: Option<Block>,
}

impl<'a> Merge<'a> {
    pub fn new(own_sorted: &'a [Block]) -> Self {
        Self { unseen: own_sorted, last: None }
    }

    pub fn is_own(&mut self, key: Block) -> Result<bool> {
        if self.last.replace(key) >= Some(key) {
            return Err(Error::misbehaved("a union that is not sorted"));
        }
        let is_own = self.unseen.first() == Some(&key);
        self.unseen = &self.unseen[usize::from(is_own)..];
        Ok(is_own)
    }

    pub fn finish(self) -> Result<()> {
        if self.unseen.is_empty() {
            Ok(())
        } else {
            Err(Error::misbehaved("a union that lacks some of our items"))
        }
    }
}
