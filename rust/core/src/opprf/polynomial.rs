//! A hint as polynomials over 2^61 − 1, one to a mega-bin (sections 4.3 and 7.2).
//!
//! The paper's mega-bins are runs of cuckoo bins. These are chosen by the key, so that their loads are
//! binomial even when the receiver has fewer bins than the sender needs mega-bins.

use super::{Column, Hint};
use crate::context::SLICE;
use crate::items::amounts::words;
use crate::security::{STATISTICAL, most_in_a_bin};
use crate::suite::Rng;
use crate::{Code, Result};
use hushset_kernels::Block;
use hushset_kernels::mersenne::{PRIME, evaluate, interpolate, reduce};

/// The most points of one polynomial.
const MOST_POINTS: usize = 1024;

pub struct Polynomials {
    pub(super) mega_bins: usize,
    /// Of every polynomial.
    pub(super) points: usize,
}

impl Polynomials {
    /// The fewest mega-bins that hold `keys` keys.
    pub fn new(keys: usize) -> Self {
        let (mut too_few, mut enough) = (0, keys / (MOST_POINTS / 2) + 1);
        while too_few + 1 < enough {
            let middle = too_few.midpoint(enough);
            *if most_in_a_bin(keys, middle, STATISTICAL) <= MOST_POINTS {
                &mut enough
            } else {
                &mut too_few
            } = middle;
        }
        Self { mega_bins: enough, points: most_in_a_bin(keys, enough, STATISTICAL) }
    }
}

fn coordinates(keys: &[Block]) -> Vec<u64> {
    keys.iter().map(|&key| reduce(key)).collect()
}

impl Hint for Polynomials {
    fn groups(&self) -> usize {
        self.mega_bins
    }

    fn column_bits(&self) -> usize {
        PRIME.count_ones() as usize
    }

    fn message_bytes(&self, _: usize) -> usize {
        8 * self.points
    }

    fn batch(&self) -> usize {
        SLICE / 32
    }

    /// Values and pads are whole field elements, and only the receiver truncates. Otherwise the high bits
    /// would show which keys were programmed.
    fn encode(&mut self, column: Column, values: &[Block], rng: &mut Rng) -> Result<Vec<u8>> {
        let (mut xs, elements) =
            (coordinates(column.keys), values.iter().map(|&value| value as u64 & PRIME));
        let mut ys: Vec<_> = elements
            .clone()
            .zip(column.pads)
            .map(|(value, &pad)| reduce((value + reduce(pad)).into()))
            .collect();
        while xs.len() < self.points {
            let [x, y] = rng.random::<[Block; 2]>().map(reduce);
            if !xs.contains(&x) {
                xs.push(x);
                ys.push(y);
            }
        }
        if xs.len() > self.points
            || elements.into_iter().any(|value| value == PRIME)
            || !interpolate(&xs, &mut ys)
        {
            return Err(Code::Internal.error("The items did not fit the polynomials, a chance of one in 10^9 at most. Try again."));
        }
        Ok(bytemuck::cast_slice(&ys).to_vec())
    }

    fn decode(&mut self, column: Column, message: &[u8]) -> Vec<Block> {
        let coefficients: Vec<_> = words(message).map(|word| reduce(word.into())).collect();
        let masked = evaluate(&coefficients, &coordinates(column.keys)).into_iter();
        masked
            .zip(column.pads)
            .map(|(value, &pad)| reduce((value + PRIME - reduce(pad)).into()).into())
            .collect()
    }
}
