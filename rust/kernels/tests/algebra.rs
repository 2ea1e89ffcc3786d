//! The linear kernels against their definitions, natively and in WebAssembly.

mod support;

use hushset_kernels::convolve::{Cells, PICKS, REACH, tap_bit};
use hushset_kernels::gf128::{self, ColumnHash, Multiplier};
use hushset_kernels::{Backend, Block, Line, mersenne, roots, rows, sparse};
use support::noise;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// The schoolbook product, reduced a term at a time.
fn product(a: Block, b: Block) -> Block {
    let mut terms = [false; 255];
    for i in (0..128).filter(|i| a >> i & 1 == 1) {
        (0..128).for_each(|j| terms[i + j] ^= b >> j & 1 == 1);
    }
    for degree in (128..255).rev() {
        [0, 1, 2, 7].into_iter().for_each(|low| terms[degree - 128 + low] ^= terms[degree]);
    }
    (0..128).map(|i| Block::from(terms[i]) << i).sum()
}

#[test]
fn field_products_equal_the_schoolbook_ones() {
    assert_eq!(product(1 << 127, 2), 0x87);
    let values = [&[0, 1, 2, 1 << 63, 1 << 64, 1 << 127, Block::MAX][..], &noise(20)].concat();
    for &factor in &values {
        let expected: Vec<_> = values.iter().map(|&value| product(factor, value) ^ 5).collect();
        assert!(values.iter().map(|&value| gf128::product(factor, value) ^ 5).eq(expected.clone()));
        for backend in Backend::available() {
            let mut sums = vec![5; values.len()];
            Multiplier::new(backend, factor).add_products(&values, &mut sums);
            assert_eq!(sums, expected, "{backend:?}");
        }
    }
}

#[test]
fn the_hash_of_a_matrix_by_rows_is_that_of_each_column() {
    let (rows, chis, mut hash) =
        (noise::<Block>(3 * 128), noise::<Block>(3), ColumnHash::default());
    chis.iter().zip(rows.chunks(128)).for_each(|(&chi, rows)| hash.add(chi, rows));
    let column =
        |rows: &[Block], i: usize| (0..128).map(|row| (rows[row] >> i & 1) << row).sum::<Block>();
    let hashed: Vec<_> = hash.rows().collect();
    for i in 0..128 {
        let terms =
            chis.iter().zip(rows.chunks(128)).map(|(&chi, rows)| product(chi, column(rows, i)));
        assert_eq!(column(&hashed, i), terms.fold(0, |sum, term| sum ^ term));
    }
}

fn layouts() -> [Cells; 4] {
    [(1, false), (1, true), (2, false), (2, true)]
        .map(|(width, is_scaled)| Cells { width, is_scaled })
}

#[test]
fn a_pass_equals_each_cell_adding_itself_forward_and_around() {
    const COUNT: usize = 200;
    let mut bits: Vec<_> = (1..REACH).map(|distance| tap_bit(2, distance)).collect();
    bits.sort();
    assert!(bits.into_iter().eq(0..24), "each tap has a bit of its own");
    let taps = noise::<u32>(COUNT + REACH);
    for cells in layouts() {
        let scale = |block| if cells.is_scaled { product(block, 2) } else { block };
        let mut blocks = noise::<Block>(cells.width * COUNT);
        let mut expected = blocks.clone();
        // The first cells are scaled too, though no fixed tap has reached them.
        expected[..cells.width * REACH].iter_mut().for_each(|block| *block = scale(*block));
        for index in 0..expected.len() {
            for distance in 1..=REACH {
                let (value, target) = (expected[index], index / cells.width + distance);
                let block = &mut expected[(index + cells.width * distance) % blocks.len()];
                if distance == REACH {
                    *block = scale(*block ^ value);
                } else if taps[target] >> tap_bit(target, distance) & 1 == 1 {
                    *block ^= value;
                }
            }
        }
        for part in [0..8, 8..100, 100..COUNT] {
            cells.convolve(&mut blocks, part.start, &taps[part]);
        }
        cells.wrap(&mut blocks, taps.last_chunk().unwrap());
        assert_eq!(blocks, expected, "{cells:?}");
    }
}

#[test]
fn an_output_adds_one_cell_from_each_quarter_and_four_from_anywhere() {
    let picks = [&[[0; PICKS], [u32::MAX; PICKS]][..], &noise(50)].concat();
    for cells in layouts() {
        let (blocks, mut outputs) = (noise::<Block>(cells.width * 1000), vec![9; cells.width * 52]);
        cells.expand(&blocks, &picks, &mut outputs);
        for (index, output) in outputs.into_iter().enumerate() {
            let chosen = picks[index / cells.width].iter().enumerate().map(|(number, &pick)| {
                let (start, range) = if number < 4 { (250 * number, 250.0) } else { (0, 1000.0) };
                start + (f64::from(pick) / 2f64.powi(32) * range) as usize
            });
            let sum =
                chosen.fold(9, |sum, cell| sum ^ blocks[cells.width * cell + index % cells.width]);
            assert_eq!(output, sum);
        }
    }
}

#[test]
fn a_row_adds_its_sparse_and_dense_cells() {
    let cells = noise::<Block>(100 + sparse::DENSE);
    for (dense, first) in noise::<u64>(20).into_iter().zip(0..) {
        let (row, mut sum) =
            (sparse::Row { sparse: [first, 50, 99], dense: dense.to_le_bytes() }, [3]);
        sparse::add_rows(&cells, &[row], &mut sum);
        let dense = (0..64).filter(|bit| dense >> bit & 1 == 1).map(|bit| 100 + bit);
        let all = dense.chain(row.sparse.map(usize::from));
        assert_eq!(sum[0], all.fold(3, |sum, cell| sum ^ cells[cell]));
    }
}

#[test]
fn sums_by_bits_take_the_lines_whose_number_has_the_bit() {
    for k in [1, 2, 4] {
        let lines = noise::<Line>(3 << k);
        let (mut spoiled, mut sums) = (lines.clone(), vec![[0; 64]; 3 * k]);
        rows::sum_by_bits(&mut spoiled, k, &mut sums);
        for (run, lines) in lines.chunks(1 << k).enumerate() {
            let sum = |wanted: usize| -> Line {
                let numbers = (0..1 << k).filter(|number| number & wanted == wanted);
                std::array::from_fn(|byte| numbers.clone().fold(0, |sum, n| sum ^ lines[n][byte]))
            };
            assert_eq!([spoiled[run << k], rows::sum_lines(lines)], [sum(0); 2]);
            assert!((0..k).all(|bit| sums[k * run + bit] == sum(1 << bit)));
        }
    }
}

#[test]
fn an_interpolated_polynomial_passes_through_its_points() {
    let modulus = u128::from(mersenne::PRIME);
    let numbers =
        [&[0, modulus, modulus - 1, modulus + 1, 1 << 123, u128::MAX][..], &noise(80)].concat();
    let elements: Vec<_> = numbers.iter().map(|&number| mersenne::reduce(number)).collect();
    assert!(
        numbers
            .iter()
            .zip(&elements)
            .all(|(number, &element)| number % modulus == u128::from(element))
    );
    for count in [0, 1, 2, 80] {
        let (xs, ys) = (&elements[1..][..count], &elements[..count]);
        let mut coefficients = ys.to_vec();
        assert!(mersenne::interpolate(xs, &mut coefficients));
        let at = |&x: &u64| {
            coefficients
                .iter()
                .fold(0, |sum, &term| (sum * u128::from(x) + u128::from(term)) % modulus)
                as u64
        };
        assert_eq!([xs.iter().map(at).collect(), mersenne::evaluate(&coefficients, xs)], [ys; 2]);
    }
    assert!(!mersenne::interpolate(&[4, 9, 4], &mut [1, 2, 3]));
}

#[test]
fn fitted_polynomials_vanish_at_their_roots_and_take_their_values() {
    const PRIME: u32 = 4_423_681;
    for degree in [1, 2, 40, roots::MAX_DEGREE] {
        // Lane l has l fewer roots. They differ, and the values include those of the largest magnitude.
        let root = |place: usize, lane: usize| {
            if place + lane < degree {
                (PRIME / 2 + 4099 * (place * (lane + 1)) as u32) % PRIME
            } else {
                roots::ABSENT
            }
        };
        let given: Vec<roots::Row> =
            (0..degree).map(|place| std::array::from_fn(|lane| root(place, lane))).collect();
        let rows = noise::<roots::Row>(degree).into_iter();
        let values: Vec<_> = rows
            .flat_map(|row| [row.map(|value| value % PRIME), [PRIME / 2; roots::LANES]])
            .collect();
        for backend in Backend::available() {
            let fitted = roots::fit(backend, PRIME, &given, &values, 2);
            let at = |number: usize, lane: usize, x: u32| {
                let step = |sum: u64, row: &roots::Row| {
                    (sum * u64::from(x) + u64::from(row[lane])) % u64::from(PRIME)
                };
                fitted[number * (degree + 1)..][..=degree].iter().rfold(0, step) as u32
            };
            for lane in [0, 1, 17, 31] {
                let count = degree.saturating_sub(lane);
                assert!(
                    fitted[count][lane] == 1
                        && fitted[count + 1..=degree].iter().all(|row| row[lane] == 0)
                );
                for place in 0..count {
                    let found = [0, 1, 2].map(|number| at(number, lane, given[place][lane]));
                    assert_eq!(found, [0, values[2 * place][lane], values[2 * place + 1][lane]]);
                }
            }
        }
    }
}
