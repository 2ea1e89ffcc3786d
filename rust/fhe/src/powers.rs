//! Which powers a query sends, so that each of the others is the product of two of them.

/// Solutions of the postage stamp problem for two stamps: each reaches as far as a set of its size can.
const BASES: [(usize, &[usize]); 13] = [
    (0, &[]),
    (2, &[1]),
    (4, &[1, 3]),
    (8, &[1, 3, 4]),
    (12, &[1, 3, 5, 6]),
    (16, &[1, 3, 5, 7, 8]),
    (20, &[1, 2, 5, 8, 9, 10]),
    (26, &[1, 2, 5, 8, 11, 12, 13]),
    (32, &[1, 2, 5, 8, 11, 14, 15, 16]),
    (40, &[1, 3, 4, 9, 11, 16, 17, 19, 20]),
    (46, &[1, 2, 3, 7, 11, 15, 19, 21, 22, 24]),
    (54, &[1, 2, 3, 7, 11, 15, 19, 23, 25, 26, 28]),
    (64, &[1, 3, 4, 9, 11, 16, 21, 23, 28, 29, 31, 32]),
];

pub const MOST: usize = BASES[BASES.len() - 1].0;

/// The exponents to send, for all up to `top`.
pub fn basis(top: usize) -> &'static [usize] {
    BASES.iter().find(|basis| basis.0 >= top).expect("a shape stays within the table").1
}

/// The place in `basis` of this exponent, or else those of two that add up to it.
pub fn recipe(basis: &[usize], exponent: usize) -> (usize, Option<usize>) {
    let place = |wanted: usize| basis.iter().position(|&sent| sent == wanted);
    let pair = |first: usize| Some((first, Some(place(exponent.checked_sub(basis[first])?)?)));
    let sent = place(exponent).map(|only| (only, None));
    sent.or_else(|| (0..basis.len()).find_map(pair)).expect("the basis reaches it")
}
