//! The digests of a list of items: 128 bits each, or 256 where the peer may be looking for collisions.

use crate::context::slices;
use hushset_kernels::blake3::Hasher;
use hushset_kernels::{Block, Secret};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Digests<'a> {
    pub lower: &'a [Block],
    /// Empty if they have 128 bits.
    pub upper: &'a [Block],
}

impl<'a> Digests<'a> {
    pub fn narrow(lower: &'a [Block]) -> Self {
        Self { lower, upper: &[] }
    }

    pub fn part(self, items: Range<usize>) -> Self {
        Self { lower: &self.lower[items.clone()], upper: self.upper.get(items).unwrap_or_default() }
    }

    /// Writes each digest into the first half of a line.
    pub fn write(self, lines: &mut [[Block; 4]]) {
        lines.iter_mut().zip(self.lower).for_each(|(line, &lower)| line[0] = lower);
        lines.iter_mut().zip(self.upper).for_each(|(line, &upper)| line[1] = upper);
    }

    /// Replaces each value with the hash of its item's digest and itself.
    #[inline(never)]
    pub fn hash_with(self, hasher: &Hasher, values: &mut [Block]) {
        let mut lines = Secret::<[Block; 4]>::zeros(256);
        for batch in slices(values.len(), lines.len()) {
            let (lines, values) = (&mut lines[..batch.len()], &mut values[batch.clone()]);
            self.part(batch).write(lines);
            lines.iter_mut().zip(values.iter()).for_each(|(line, &value)| line[2] = value);
            hasher.hash_lines(bytemuck::cast_slice(lines), values);
        }
    }
}
