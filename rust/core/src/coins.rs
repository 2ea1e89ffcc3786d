//! Commit-and-open coin tossing. The result is uniform if either party is honest, though the one that
//! opens can see it first and abort.

use crate::context::Context;
use crate::{Error, Result};
use hushset_kernels::Block;

pub type Coins = [Block; 2];

const DOMAIN: &str = "coin commitment";

fn commit(key: &[u8; 32], coins: &Coins) -> [u8; 32] {
    blake3::keyed_hash(key, bytemuck::bytes_of(coins)).into()
}

fn add(ours: Coins, theirs: Coins) -> Coins {
    [ours[0] ^ theirs[0], ours[1] ^ theirs[1]]
}

/// Our coins, to which the peer holds a commitment.
pub struct Committed(Coins);

impl Committed {
    pub async fn send(run: &mut Context) -> Self {
        let coins = run.rng.random();
        run.channel.send(&commit(&run.primitives.key(DOMAIN), &coins)).await;
        Self(coins)
    }

    pub async fn open(self, run: &mut Context) -> Result<Coins> {
        let theirs = run.channel.receive_value().await?;
        run.channel.send(bytemuck::bytes_of(&self.0)).await;
        Ok(add(self.0, theirs))
    }
}

/// The peer's commitment.
pub struct Commitment {
    key: [u8; 32],
    digest: [u8; 32],
}

impl Commitment {
    pub async fn receive(run: &mut Context) -> Result<Self> {
        Ok(Self { key: run.primitives.key(DOMAIN), digest: run.channel.receive_value().await? })
    }

    pub async fn answer(self, run: &mut Context) -> Result<Coins> {
        let ours = run.rng.random();
        run.channel.send(bytemuck::bytes_of::<Coins>(&ours)).await;
        let theirs = run.channel.receive_value().await?;
        if commit(&self.key, &theirs) != self.digest {
            return Err(Error::misbehaved("coins that it had not committed to"));
        }
        Ok(add(ours, theirs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Suite;
    use crate::testing::run_pair;
    use std::collections::HashSet;

    #[test]
    fn both_get_the_same_coins_and_each_party_moves_them() {
        let toss = |skipped: [usize; 2]| {
            let opener = async |run: &mut Context| {
                (0..skipped[0]).for_each(|_| _ = run.rng.random::<Coins>());
                Committed::send(run).await.open(run).await
            };
            let (first, second) = run_pair(Suite::Aes, 1, opener, async |run| {
                (0..skipped[1]).for_each(|_| _ = run.rng.random::<Coins>());
                Commitment::receive(run).await?.answer(run).await
            });
            assert_eq!(first, second);
            first.unwrap()
        };
        assert_eq!(HashSet::from([[0, 0], [1, 0], [0, 1]].map(toss)).len(), 3);
    }
}
