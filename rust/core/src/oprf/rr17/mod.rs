//! The garbled Bloom filter of Rindal and Rosulek (EUROCRYPT 2017), Figure 4. It holds against a malicious party.
//!
//! Each position of the filter has a random OT, and F(x) = H(x, ⊕ m_1 over x's positions). The receiver
//! learns m_1 only where it chose one. A cut-and-choose holds it to so few ones that it can complete no
//! item by luck. The OTs come first, on random choices, and the receiver then says which goes where.

mod cut_and_choose;
mod filter;
mod parameters;
mod permutation;
#[cfg(test)]
mod tests;

use crate::Result;
use crate::coins::{Commitment, Committed};
use crate::context::Context;
use crate::items::Digests;
use crate::suite::RowHash;
use filter::Hashes;
use hushset_kernels::cache::prefetch_ahead;
use hushset_kernels::{Block, Secret};
use parameters::Parameters;
use zeroize::Zeroizing;

/// OTs that are read at random in one step.
const STEP: usize = 1 << 14;

/// Gives the output of each item.
pub async fn receive(run: &mut Context, digests: Digests<'_>) -> Result<Secret<Block>> {
    run.phase("offline", 0.7).await;
    let (parameters, coins) =
        (Parameters::new(digests.lower.len()), Commitment::receive(run).await?.answer(run).await?);
    let (keys, pools) = cut_and_choose::respond(run, parameters).await?;

    run.phase("online", 0.98).await;
    let mut hashes = Hashes::new(run, parameters, coins);
    let filter = hashes.filter(run, digests).await;
    let pi = permutation::send(run, parameters, &filter, pools).await;
    Ok(summarise(run, digests, hashes, &pi, keys).await)
}

pub async fn send(
    run: &mut Context,
    digests: Digests<'_>,
    peer_size: usize,
) -> Result<Secret<Block>> {
    run.phase("offline", 0.7).await;
    let (parameters, coins) =
        (Parameters::new(peer_size), Committed::send(run).await.open(run).await?);
    let (keys, is_opened) = cut_and_choose::challenge(run, parameters).await?;

    run.phase("online", 0.98).await;
    let hashes = Hashes::new(run, parameters, coins);
    let pi = permutation::receive(run, parameters, is_opened).await?;
    Ok(summarise(run, digests, hashes, &pi, keys).await)
}

/// Steps 6 and 7.
async fn summarise(
    run: &mut Context,
    digests: Digests<'_>,
    mut hashes: Hashes,
    pi: &[u32],
    mut keys: Keys,
) -> Secret<Block> {
    let (hasher, count) = (run.primitives.hasher("Bloom filter summary"), digests.lower.len());
    let mut outputs = Secret::with_capacity(count);
    for items in hashes.batches(count) {
        hashes.locate(digests.part(items.clone()));
        look_up(pi, &mut hashes.positions);
        let (keys, mut start) = (keys.of(&hashes.positions), 0);
        for &end in &hashes.ends {
            outputs.push(keys[start..end].iter().fold(0, |sum, key| sum ^ key));
            start = end;
        }
        digests.part(items.clone()).hash_with(&hasher, &mut outputs[items.clone()]);
        run.advance(count + items.end, 2 * count).await;
    }
    run.discard(keys.rows).await;
    outputs
}

#[inline(never)]
fn look_up(pi: &[u32], positions: &mut [u32]) {
    for step in 0..positions.len() {
        prefetch_ahead(pi, positions, step);
        positions[step] = pi[positions[step] as usize];
    }
}

/// The keys of the OTs, each hashed only when it is wanted.
struct Keys {
    rows: Secret<Block>,
    /// Δ, for the sender's keys of choice one.
    offset: Zeroizing<Block>,
    hash: RowHash,
    batch: Secret<Block>,
}

impl Keys {
    fn new(run: &mut Context, rows: Secret<Block>) -> Self {
        let hash = run.primitives.row_hash("OT rows");
        Self { rows, offset: Zeroizing::default(), hash, batch: Secret::with_capacity(STEP) }
    }

    #[inline(never)]
    fn of(&mut self, ots: &[u32]) -> &[Block] {
        let (rows, offset) = (&self.rows[..], &*self.offset);
        self.batch.clear();
        self.batch.extend(ots.iter().enumerate().map(|(step, &ot)| {
            prefetch_ahead(rows, ots, step);
            rows[ot as usize] ^ offset
        }));
        self.hash.hash(&mut self.batch, ots.iter().map(|&ot| u64::from(ot)));
        &self.batch
    }
}
