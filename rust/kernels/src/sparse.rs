//! Products with the rows of an oblivious key-value store.

use crate::Block;
use crate::linear::LinearMap;
use crate::word::Word;

/// How many cells follow the sparse ones.
pub const DENSE: usize = 64;

/// The cells whose sum is one key's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// Three distinct sparse cells.
    pub sparse: [u16; 3],
    /// A bit for each of the last [`DENSE`] cells.
    pub dense: [u8; DENSE / 8],
}

/// Adds each row's cells into its sum.
#[inline(never)]
pub fn add_rows(cells: &[Block], rows: &[Row], sums: &mut [Block]) {
    assert_eq!(rows.len(), sums.len());
    let (sparse, dense) = cells.split_at(cells.len() - DENSE);
    let dense = LinearMap::new(dense);
    for (row, sum) in rows.iter().zip(sums) {
        let mut total = dense.apply(&row.dense).xor(Word::load(sum));
        for cell in row.sparse {
            total = total.xor(Word::load(&sparse[usize::from(cell)]));
        }
        total.store(sum);
    }
}
