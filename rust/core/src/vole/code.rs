//! The Expand-Convolute code of Raghuraman, Rindal and Tanguy (CRYPTO 2023), after libOTe's 7×24. Half of
//! the noise passes through. The other half is convolved twice, and each output adds nine of its cells.
//!
//! Eight are random, and one is the cell in the output's own place. libOTe has seven random ones. They miss one cell
//! in e^7, so that hundreds of sums of outputs would be sums of the first half alone, and open to the attack below.
//!
//! With field noise the convolution also multiplies by x, which generates the field. If it only added,
//! the 128 bit planes of A would be 128 words with one noise support, and linear algebra would find it.

use super::Scalars;
use crate::context::{Context, SLICE, slices};
use crate::suite::PublicWords;
use hushset_kernels::Block;
use hushset_kernels::convolve::{Cells, PICKS, REACH};

/// After one pass, the bit planes of some sums of outputs would still lose rank.
const PASSES: usize = 2;

// An even number of cells could cancel in pairs, which would leave an output with no mask.
const _: () = assert!((PICKS + 1) % 2 == 1);

pub struct Code {
    cells: Cells,
    words: PublicWords,
    /// Blocks of the instance that are expanded.
    done: usize,
}

impl Code {
    pub fn new(run: &mut Context, width: usize, scalars: Scalars, seed: Block) -> Self {
        let words = PublicWords::new(&mut run.primitives, "VOLE code", seed);
        Self { cells: Cells { width, is_scaled: scalars == Scalars::Field }, words, done: 0 }
    }

    pub async fn convolve(&mut self, run: &Context, blocks: &mut [Block]) {
        for _ in 0..PASSES {
            for cells in slices(blocks.len() / self.cells.width, 4 * SLICE) {
                self.cells.convolve(blocks, cells.start, self.words.draw(cells.len()));
                run.checkpoint().await;
            }
            self.cells.wrap(blocks, &self.words.draw(REACH).as_chunks().0[0]);
        }
    }

    /// Adds cells of the convolved half into the next cells of the other.
    pub fn expand(&mut self, mixed: &[Block], outputs: &mut [Block]) {
        let picks = self.words.draw(PICKS * outputs.len() / self.cells.width);
        self.cells.expand(mixed, picks.as_chunks().0, outputs);
        let own = &mixed[self.done..][..outputs.len()];
        outputs.iter_mut().zip(own).for_each(|(output, cell)| *output ^= cell);
        self.done = (self.done + outputs.len()) % mixed.len();
    }
}
