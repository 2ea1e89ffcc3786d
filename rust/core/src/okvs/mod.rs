//! The oblivious key-value store of Raghuraman and Rindal (CCS 2022).
//!
//! A key's value is the sum of the cells that its row names, so decoding is linear in the cells. Keys
//! are dealt into clusters, each a small store of its own, which are encoded and sent one at a time.

mod shape;
mod solve;
#[cfg(test)]
mod tests;

pub use hushset_kernels::sparse::{Row, add_rows};
pub use shape::Shape;
pub use solve::Solver;

use crate::context::{Context, slices};
use crate::hashing::simple::{GROUP, Groups};
use crate::hashing::{Mixer, distinct_three, scale};
use crate::items::Digests;
use hushset_kernels::Block;
use hushset_kernels::blake3::Hasher;

/// Keys whose hashes stay in the first-level cache.
const BATCH: usize = 256;

/// Keys, cluster by cluster.
pub struct Dealt {
    pub groups: Groups,
    upper: Vec<Block>,
}

impl Dealt {
    /// The halves of one cluster's keys. The caller may replace the lower ones, and later collect them.
    pub fn cluster(&mut self, cluster: usize) -> (&mut [Block], &[Block]) {
        let upper = self.upper.get(self.groups.range(cluster)).unwrap_or_default();
        (self.groups.group(cluster).1, upper)
    }
}

/// Where keys go in one store.
pub struct Layout {
    pub shape: Shape,
    seed: [Block; 2],
    hasher: Hasher,
}

impl Layout {
    /// For a store of `keys` keys.
    pub fn new(run: &mut Context, keys: usize, seed: [Block; 2]) -> Self {
        Self {
            shape: Shape::new(keys, run.statistical),
            seed,
            hasher: run.primitives.hasher("OKVS row"),
        }
    }

    /// Deals uniform keys into their clusters.
    pub async fn deal(&self, run: &Context, keys: Digests<'_>) -> Dealt {
        let (mixer, clusters) = (Mixer(self.seed), self.shape.clusters);
        let place = |&key: &Block| GROUP as u32 * scale(mixer.mix(key) as u64, clusters as u64);
        let locate = |keys: &[Block], places: &mut Vec<_>| places.extend(keys.iter().map(place));
        let groups = Groups::deal(run, GROUP * clusters, 1, keys.lower, &locate).await;
        Dealt {
            upper: groups.deal_alike(run, keys.upper.len(), &|key| keys.upper[key]).await,
            groups,
        }
    }

    /// Sets each key's row, and a hash of it that is independent of the row.
    #[inline(never)]
    pub fn hash(
        &self,
        lower: &[Block],
        upper: &[Block],
        rows: &mut Vec<Row>,
        hashes: &mut Vec<Block>,
    ) {
        let (mut inputs, mut outputs) =
            ([[0, 0, self.seed[0], self.seed[1]]; BATCH], [[0 as Block; 4]; BATCH]);
        rows.clear();
        hashes.clear();
        for batch in slices(lower.len(), BATCH) {
            let (inputs, outputs) = (&mut inputs[..batch.len()], &mut outputs[..batch.len()]);
            Digests { lower, upper }.part(batch).write(inputs);
            self.hasher.stretch(bytemuck::cast_slice(inputs), 1, bytemuck::cast_slice_mut(outputs));
            hashes.extend(outputs.iter().map(|output| output[0]));
            rows.extend(outputs.iter().map(|output| Row {
                sparse: distinct_three(output[1], self.shape.sparse as u64).map(|cell| cell as u16),
                dense: (output[2] as u64).to_le_bytes(),
            }));
        }
    }
}
