//! Transposition of a square of bits, which turns the columns of an OT matrix into its rows.

use crate::backend::Kernel;
use crate::lanes::{Lanes, MAX_LANES};
use crate::{Backend, Line};

/// The side of a [`Tile`], in bits.
pub const TILE: usize = 512;

/// A square of bits. Bit `c` of a line is bit `c % 8` of its byte `c / 8`.
pub type Tile = [Line; TILE];

/// Exchanges bit `c` of line `r` with bit `r` of line `c`, for all `r` and `c`.
pub fn transpose(backend: Backend, tile: &mut Tile) {
    backend.run(Transpose(tile));
}

struct Transpose<'a>(&'a mut Tile);

impl Kernel for Transpose<'_> {
    /// A line number and a bit number each have nine bits. Masked swaps exchange their low five
    /// inside each word; moving whole words then exchanges their high four.
    #[inline(always)]
    fn run<V: Lanes>(self) {
        for band in self.0.as_chunks_mut::<32>().0 {
            for part in 0..16 / V::COUNT {
                // Eight vectors at a time fit in the registers of every backend.
                for first in [0, 8, 16, 24] {
                    swap_bits::<V, 8>(band, part, first, 1);
                }
                for first in 0..8 {
                    swap_bits::<V, 4>(band, part, first, 8);
                }
            }
        }
        for line in 0..32 {
            for row in 0..16 / V::COUNT {
                for column in row..16 / V::COUNT {
                    let upper = load_square::<V>(self.0, line, row, column);
                    if column != row {
                        let lower = load_square::<V>(self.0, line, column, row);
                        store_square(&lower, self.0, line, row, column);
                    }
                    store_square(&upper, self.0, line, column, row);
                }
            }
        }
    }
}

/// Does the swaps among the `N` lines that lie `step` apart, starting from `first`.
#[inline(always)]
fn swap_bits<V: Lanes, const N: usize>(
    band: &mut [Line; 32],
    part: usize,
    first: usize,
    step: usize,
) {
    let mut vectors = [V::splat(0); N];
    for i in 0..N {
        vectors[i] = V::load(&band[first + i * step][part * V::BYTES..]);
    }
    for level in 0..N.ilog2() {
        let distance = 1 << level;
        let shift = (distance * step) as u32;
        let low_halves = V::splat(u32::MAX / ((1 << shift) + 1));
        for pair in 0..N / 2 {
            let i = pair / distance * 2 * distance + pair % distance;
            let difference =
                vectors[i].shift_right(shift).xor(vectors[i + distance]).and(low_halves);
            vectors[i] = vectors[i].xor(difference.shift_left(shift));
            vectors[i + distance] = vectors[i + distance].xor(difference);
        }
    }
    for i in 0..N {
        vectors[i].store(&mut band[first + i * step][part * V::BYTES..]);
    }
}

/// Takes the same line of `COUNT` bands, one vector from each, and transposes them.
#[inline(always)]
fn load_square<V: Lanes>(tile: &Tile, line: usize, row: usize, column: usize) -> [V; MAX_LANES] {
    let mut square = [V::splat(0); MAX_LANES];
    for i in 0..V::COUNT {
        square[i] = V::load(&tile[32 * (row * V::COUNT + i) + line][column * V::BYTES..]);
    }
    V::transpose(&mut square[..V::COUNT]);
    square
}

#[inline(always)]
fn store_square<V: Lanes>(square: &[V], tile: &mut Tile, line: usize, row: usize, column: usize) {
    for i in 0..V::COUNT {
        square[i].store(&mut tile[32 * (row * V::COUNT + i) + line][column * V::BYTES..]);
    }
}
