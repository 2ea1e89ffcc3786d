//! Simple hashing: every item in all three of its bins, grouped by runs of bins.

use super::{Placement, Positions};
use crate::context::{Context, SLICE};
use hushset_kernels::Block;

/// An item in one of its bins.
#[derive(Clone, Copy)]
pub struct Visit {
    pub bin: u32,
    pub placement: Placement,
}

pub struct Groups {
    visits: Vec<Visit>,
    ends: Vec<usize>,
}

impl Groups {
    /// A counting sort of all visits into groups of `GROUP` consecutive bins.
    pub async fn sort<const GROUP: usize>(
        run: &Context,
        positions: &Positions,
        digests: &[Block],
    ) -> Self {
        let mut cursors = vec![0; positions.bins().div_ceil(GROUP)];
        for digests in digests.chunks(SLICE) {
            for bin in digests.iter().flat_map(|&digest| positions.of(digest)) {
                cursors[bin as usize / GROUP] += 1;
            }
            run.checkpoint().await;
        }
        let mut total = 0;
        for cursor in &mut cursors {
            (*cursor, total) = (total, total + *cursor);
        }
        let mut visits = run.filled(Visit { bin: 0, placement: Placement::NONE }, total).await;
        for (slice, digests) in digests.chunks(SLICE).enumerate() {
            for (item, &digest) in (slice * SLICE..).zip(digests) {
                for (way, bin) in positions.of(digest).into_iter().enumerate() {
                    let cursor = &mut cursors[bin as usize / GROUP];
                    visits[*cursor] = Visit { bin, placement: Placement::new(item, way) };
                    *cursor += 1;
                }
            }
            run.checkpoint().await;
        }
        Self { visits, ends: cursors }
    }

    pub fn get(&self, group: usize) -> &[Visit] {
        let start = group.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.visits[start..self.ends[group]]
    }
}
