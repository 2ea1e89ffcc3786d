//! The two halves of an Expand-Convolute code (Raghuraman, Rindal and Tanguy, CRYPTO 2023).
//!
//! A cell is one block, or two side by side, which then share each cache miss. Only the code's
//! public bits choose addresses.

use crate::cache::prefetch;
use crate::word::Word;
use crate::{Block, gf128};

/// How far back a cell's fixed tap lies. It takes a random subset of the cells in between.
pub const REACH: usize = 25;

/// How many random cells an output adds up.
pub const PICKS: usize = 8;

/// How many of those come from one quarter of the cells each.
const REGULAR: usize = 4;

/// Outputs whose cells are fetched together.
const BATCH: usize = 64;

/// How the cells are laid out and mixed.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    /// Blocks in a cell: 1 or 2.
    pub width: usize,
    /// Whether a cell is multiplied by x after its fixed tap has been added.
    pub is_scaled: bool,
}

/// The bit of cell `target`'s taps that says whether it takes the cell `distance` before it.
pub fn tap_bit(target: usize, distance: usize) -> usize {
    let source = 24 + target % 4 - distance;
    4 * ((6 - source / 4) % 6) + source % 4
}

impl Cells {
    /// Runs the convolution on from cell `first`, for one cell to a word of `taps`. Both counts are
    /// multiples of four.
    #[inline(never)]
    pub fn convolve(self, blocks: &mut [Block], first: usize, taps: &[u32]) {
        assert!(first.is_multiple_of(4) && taps.len().is_multiple_of(4));
        let blocks = &mut blocks[..self.width * (first + taps.len())];
        match (self.width, self.is_scaled) {
            (1, false) => convolve::<1, false>(blocks, first, taps),
            (1, true) => convolve::<1, true>(blocks, first, taps),
            (_, false) => convolve::<2, false>(blocks, first, taps),
            (_, true) => convolve::<2, true>(blocks, first, taps),
        }
    }

    /// Ends a pass: the last cells add into the first, as if those followed them.
    pub fn wrap(self, blocks: &mut [Block], taps: &[u32; REACH]) {
        let (first, last) = blocks.split_at_mut(blocks.len() - self.width * REACH);
        for (index, block) in first[..last.len()].iter_mut().enumerate() {
            let cell = index / self.width;
            *block ^= last[index];
            if self.is_scaled {
                *block = gf128::double(*block);
            }
            for distance in cell + 1..REACH {
                if taps[cell] >> tap_bit(cell, distance) & 1 == 1 {
                    *block ^= last[index + self.width * (REACH - distance)];
                }
            }
        }
    }

    /// Adds into each output the cells that its picks choose. Each pick is a 32-bit fraction.
    #[inline(never)]
    pub fn expand(self, blocks: &[Block], picks: &[[u32; PICKS]], outputs: &mut [Block]) {
        assert_eq!(picks.len() * self.width, outputs.len());
        if self.width == 1 {
            expand::<1>(blocks.as_chunks().0, picks, outputs.as_chunks_mut().0)
        } else {
            expand::<2>(blocks.as_chunks().0, picks, outputs.as_chunks_mut().0)
        }
    }
}

#[derive(Clone, Copy)]
struct Cell<const W: usize>([Word; W]);

impl<const W: usize> Cell<W> {
    #[inline(always)]
    fn load(blocks: &[Block; W]) -> Self {
        Self(std::array::from_fn(|lane| Word::load(&blocks[lane])))
    }

    #[inline(always)]
    fn store(self, blocks: &mut [Block; W]) {
        (0..W).for_each(|lane| self.0[lane].store(&mut blocks[lane]));
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane].xor(other.0[lane])))
    }
}

/// The 16 sums of each of the last eight groups of four cells. A cell then costs seven look-ups in
/// place of 24 masked additions.
struct History<const W: usize>([[Cell<W>; 16]; 8]);

impl<const W: usize> History<W> {
    #[inline(always)]
    fn record(&mut self, group: usize, place: usize, cell: Cell<W>) {
        let sums = &mut self.0[group % 8];
        sums[1 << place] = cell;
        for subset in 1..1 << place {
            sums[1 << place | subset] = sums[subset].xor(cell);
        }
    }

    #[inline(always)]
    fn step<const PLACE: usize, const IS_SCALED: bool>(
        &mut self,
        group: usize,
        blocks: &mut [[Block; W]; 4],
        taps: &[u32; 4],
    ) {
        let sum =
            |back: usize, subset: u32| self.0[group.wrapping_sub(back) % 8][subset as usize % 16];
        let (taps, earlier) = (taps[PLACE], (1 << PLACE) - 1);
        let fixed = if PLACE == 0 { sum(7, 8) } else { sum(6, 1 << PLACE >> 1) };
        let mut cell = Cell::load(&blocks[PLACE]).xor(fixed);
        if IS_SCALED {
            cell = Cell(cell.0.map(Word::double));
        }
        cell = cell.xor(sum(6, taps & !earlier));
        for back in [5, 4, 3, 2, 1] {
            cell = cell.xor(sum(back, taps >> (4 * back)));
        }
        if PLACE > 0 {
            cell = cell.xor(sum(0, taps & earlier));
        }
        cell.store(&mut blocks[PLACE]);
        self.record(group, PLACE, cell);
    }
}

fn convolve<const W: usize, const IS_SCALED: bool>(
    blocks: &mut [Block],
    first: usize,
    taps: &[u32],
) {
    let (done, rest) = blocks.as_chunks_mut::<W>().0.split_at_mut(first);
    let mut history = History([[Cell([Word::ZERO; W]); 16]; 8]);
    for (cell, blocks) in done.iter().enumerate().skip(first.saturating_sub(28)) {
        history.record(cell / 4, cell % 4, Cell::load(blocks));
    }
    for (group, (blocks, taps)) in
        (first / 4..).zip(rest.as_chunks_mut().0.iter_mut().zip(taps.as_chunks().0))
    {
        history.step::<0, IS_SCALED>(group, blocks, taps);
        history.step::<1, IS_SCALED>(group, blocks, taps);
        history.step::<2, IS_SCALED>(group, blocks, taps);
        history.step::<3, IS_SCALED>(group, blocks, taps);
    }
}

fn expand<const W: usize>(
    cells: &[[Block; W]],
    picks: &[[u32; PICKS]],
    outputs: &mut [[Block; W]],
) {
    let count = u64::from(u32::try_from(cells.len()).expect("a code has under 2^32 cells"));
    assert!(count > 0);
    let cell_of = |number: usize, pick: u32| {
        let fraction = if number < REGULAR { (number as u32) << 30 | pick >> 2 } else { pick };
        ((u64::from(fraction) * count) >> 32) as usize
    };
    // Finding the places first leaves a loop so short that many of its cache misses overlap.
    let mut places = [[0; PICKS]; BATCH];
    for (picks, outputs) in picks.chunks(BATCH).zip(outputs.chunks_mut(BATCH)) {
        for (places, picks) in places.iter_mut().zip(picks) {
            *places = std::array::from_fn(|number| cell_of(number, picks[number]));
            places.iter().for_each(|&place| prefetch(cells, place));
        }
        for (places, output) in places.iter().zip(outputs) {
            let mut sum = Cell::load(output);
            for &place in places {
                // SAFETY: a place is zero or a fraction below one of the count, so it is below the count.
                sum = sum.xor(Cell::load(unsafe { cells.get_unchecked(place) }));
            }
            sum.store(output);
        }
    }
}
