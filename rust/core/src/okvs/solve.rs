//! Encodes one cluster. It finds a solution whenever the rows are independent, and otherwise fails.
//!
//! Peeling takes away, one at a time, rows that have a cell to themselves. That nearly always takes
//! them all. Any that remain are solved by elimination, with the dense cells' help, and the peeled
//! rows then set their own cells in reverse order.

use super::{Row, Shape, add_rows};
use crate::{Code, Error, Result};
use hushset_kernels::Block;
use hushset_kernels::sparse::DENSE;

#[derive(Default)]
pub struct Solver {
    /// For each sparse cell, how many rows remain in it, under the sum of their numbers.
    tallies: Vec<u32>,
    queue: Vec<u16>,
    /// Each peeled row, and the cell that it had to itself.
    peeled: Vec<[u16; 2]>,
    /// How far each row is from its value.
    gaps: Vec<Block>,
}

impl Solver {
    /// Changes `cells` so that each row sums to its value. Cells that are not needed stay as they are,
    /// so from uniform cells it gives a uniform solution.
    pub fn encode(
        &mut self,
        shape: Shape,
        rows: &[Row],
        values: &[Block],
        cells: &mut [Block],
    ) -> Result<()> {
        if rows.len() > shape.capacity {
            return Err(failure());
        }
        self.peel(rows, shape.sparse);
        if self.peeled.len() < rows.len() {
            let is_left = |row: &usize| {
                rows[*row].sparse.iter().all(|&cell| self.tallies[usize::from(cell)] != 0)
            };
            let (left, mut gaps): (Vec<_>, Vec<_>) =
                (0..rows.len()).filter(is_left).map(|row| (rows[row], values[row])).unzip();
            add_rows(cells, &left, &mut gaps);
            eliminate(&left, &gaps, cells)?;
        }
        self.gaps.clear();
        self.gaps.extend_from_slice(values);
        let dense = &cells[shape.sparse..];
        if dense.iter().any(|&cell| cell != 0) {
            // With the sparse cells read as zero, this adds just the dense part of each row.
            let only_dense: Vec<_> =
                rows.iter().map(|row| Row { sparse: [0; 3], ..*row }).collect();
            add_rows(&[&[0], dense].concat(), &only_dense, &mut self.gaps);
        }
        self.substitute(rows, cells);
        Ok(())
    }

    #[inline(never)]
    fn peel(&mut self, rows: &[Row], sparse: usize) {
        self.tallies.clear();
        self.tallies.resize(sparse, 0);
        // A cell joins the queue when one row is left in it, which happens once at most.
        self.queue.resize(sparse + 1, 0);
        self.peeled.clear();
        let (tallies, queue, mut end) = (&mut self.tallies[..], &mut self.queue[..], 0);
        let entry = |row: usize| (row as u32) << 16 | 1;
        for (number, row) in rows.iter().enumerate() {
            for cell in row.sparse.map(usize::from) {
                tallies[cell] = tallies[cell].wrapping_add(entry(number));
            }
        }
        for (cell, &tally) in tallies.iter().enumerate() {
            queue[end] = cell as u16;
            end += usize::from(tally as u16 == 1);
        }
        let mut next = 0;
        while next < end {
            let own = queue[next];
            next += 1;
            let tally = tallies[usize::from(own)];
            if tally == 0 {
                continue;
            }
            self.peeled.push([(tally >> 16) as u16, own]);
            for cell in rows[(tally >> 16) as usize].sparse {
                let left = tallies[usize::from(cell)].wrapping_sub(tally);
                (tallies[usize::from(cell)], queue[end]) = (left, cell);
                end += usize::from(left as u16 == 1);
            }
        }
    }

    #[inline(never)]
    fn substitute(&self, rows: &[Row], cells: &mut [Block]) {
        for peeled in self.peeled.iter().rev() {
            let [row, own] = peeled.map(usize::from);
            let [a, b, c] = rows[row].sparse.map(|cell| cells[usize::from(cell)]);
            cells[own] ^= self.gaps[row] ^ a ^ b ^ c;
        }
    }
}

/// Gaussian elimination, which changes one cell for each row so that the row's sum changes by its gap.
#[cold]
fn eliminate(rows: &[Row], gaps: &[Block], cells: &mut [Block]) -> Result<()> {
    let (words, first_dense) = (cells.len().div_ceil(64), cells.len() - DENSE);
    let has = |bits: &[u64], cell: usize| bits[cell / 64] >> (cell % 64) & 1 == 1;
    // Each has its pivot, and none of the pivots before it.
    let mut reduced: Vec<(usize, Vec<u64>, Block)> = Vec::new();
    for (row, mut gap) in rows.iter().zip(gaps.iter().copied()) {
        let dense = (0..DENSE).filter(|&cell| has(&[u64::from_le_bytes(row.dense)], cell));
        let mut bits = vec![0; words];
        for cell in dense.map(|cell| first_dense + cell).chain(row.sparse.map(usize::from)) {
            bits[cell / 64] |= 1 << (cell % 64);
        }
        for (pivot, earlier, earlier_gap) in &reduced {
            if has(&bits, *pivot) {
                bits.iter_mut().zip(earlier).for_each(|(word, earlier)| *word ^= earlier);
                gap ^= earlier_gap;
            }
        }
        let pivot = (0..cells.len()).find(|&cell| has(&bits, cell)).ok_or_else(failure)?;
        reduced.push((pivot, bits, gap));
    }
    for last in (0..reduced.len()).rev() {
        let (pivot, _, change) = reduced[last];
        cells[pivot] ^= change;
        reduced[..last].iter_mut().filter(|row| has(&row.1, pivot)).for_each(|row| row.2 ^= change);
    }
    Ok(())
}

fn failure() -> Error {
    Code::Internal
        .error("The items did not fit the key-value store, a chance of one in 10^12. Try again.")
}
