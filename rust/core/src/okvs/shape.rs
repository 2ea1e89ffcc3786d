//! How large a store is.

use crate::security::{most_in_a_bin, power};
use hushset_kernels::sparse::DENSE;

/// About how many keys share a cluster, whose cells then stay in cache.
pub const CLUSTER: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub clusters: usize,
    /// The most keys in one cluster.
    pub capacity: usize,
    /// Each cluster's sparse cells. Its dense ones follow them.
    pub sparse: usize,
}

impl Shape {
    /// A cluster of n keys gets e·n sparse cells, with e = 1.223 + (λ + 9.2)/(5.049·n^0.555), which is
    /// Raghuraman and Rindal's fit for three positions. λ grows by the logarithm of the clusters.
    pub fn new(keys: usize, statistical: usize) -> Self {
        let clusters = keys.div_ceil(CLUSTER).max(1);
        let capacity = most_in_a_bin(keys, clusters, statistical).max(1);
        let (n, bits) =
            (capacity as f64, statistical as u32 + clusters.next_power_of_two().ilog2());
        let e = 1.223 + (f64::from(bits) + 9.2) / (5.049 * power(n, 0.555));
        Self { clusters, capacity, sparse: (e * n) as usize + 1 }
    }

    pub fn cells_each(self) -> usize {
        self.sparse + DENSE
    }

    pub fn cells(self) -> usize {
        self.clusters * self.cells_each()
    }
}
