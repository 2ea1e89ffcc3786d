//! Integers modulo p = 2^255 − 19, each as a sum of twelve doubles (after Bernstein's Curve25519).
//!
//! Limb i is a multiple of 2^⌈21.25·i⌉. A product leaves each limb within about half a unit of the
//! next, which we call slack 1. Sums add their slacks. A product is exact if its factors' slacks
//! multiply to at most `MAX_SLACK`. Debug builds check that at every product, and since the formulas
//! have no branches, one run checks it for all inputs.

use super::field::{Field, Flags, MAX_POINTS, Words};
use crate::lanes::Reals;
use std::hint::black_box;

const LIMBS: usize = 12;
#[cfg(debug_assertions)]
const MAX_SLACK: u32 = 12;

pub type Limbs<R> = [R; LIMBS];

const fn exponent(limb: usize) -> usize {
    (85 * limb).div_ceil(4)
}

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

const fn unit(limb: usize) -> f64 {
    power_of_two(exponent(limb) as i64)
}

/// 2^255 = 19, so this brings a term that has passed the last limb back to the first.
const WRAP: f64 = 19.0 * power_of_two(-255);

#[derive(Clone, Copy)]
pub struct Sum<R> {
    limbs: Limbs<R>,
    #[cfg(debug_assertions)]
    slack: u32,
}

/// An array with `$value` for each `$limb`. Filling an array in a loop would clear it and copy it
/// too, and in WebAssembly each of those is a call out of the module.
macro_rules! limbs {
    ($limb:ident => $value:expr) => { limbs!($limb => $value; 0 1 2 3 4 5 6 7 8 9 10 11) };
    ($limb:ident => $value:expr; $($index:literal)*) => { [$({ let $limb: usize = $index; $value }),*] };
}

/// Runs `$body` for each index. It is written out, except in WebAssembly, where it must stay a loop:
/// V8 interleaves all the work in a block, and would run out of registers.
macro_rules! each {
    ($name:ident in $count:literal: [$($index:literal)*] $body:block) => {
        if cfg!(target_arch = "wasm32") {
            for $name in 0..black_box($count).min($count) $body
        } else {
            $({ let $name: usize = $index; $body })*
        }
    };
}

/// Limb n at index 12 + n, and below those the limbs again as they count for n from −12 to −1.
#[inline(always)]
fn extended<R: Reals>(limbs: &Limbs<R>) -> [R; 2 * LIMBS] {
    let wrap = R::splat(WRAP);
    limbs!(n => if n < LIMBS { limbs[n % LIMBS].mul(wrap) } else { limbs[n % LIMBS] }; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23)
}

/// The body of [`Reals::product`]. Column k is the sum of a_i·b_(k − i). Two are added up side by
/// side, and take the places of terms that no later column needs.
#[inline(always)]
pub fn product<R: Reals>(a: &Limbs<R>, b: &Limbs<R>) -> Limbs<R> {
    let (a, mut b) = (limbs!(i => a[i]), extended(b));
    each!(m in 6: [0 1 2 3 4 5] {
        let at = LIMBS + 2 * m;
        let (mut even, mut odd) = (a[0].mul(b[at]), a[0].mul(b[at + 1]));
        for i in 1..LIMBS {
            even = a[i].mul_add(b[at - i], even);
            odd = a[i].mul_add(b[at + 1 - i], odd);
        }
        (b[2 * m], b[2 * m + 1]) = (even, odd);
    });
    carried(limbs!(k => b[k]))
}

/// The body of [`Reals::square`]. The terms of columns 2m and 2m + 1 pair off around limb m. The
/// columns take the places of terms that no later column needs.
#[inline(always)]
pub fn square<R: Reals>(a: &Limbs<R>) -> Limbs<R> {
    let mut a = extended(a);
    each!(m in 6: [0 1 2 3 4 5] {
        let at = LIMBS + m;
        let (mut even, mut odd) = (a[at + 1].mul(a[at - 1]), a[at + 1].mul(a[at]));
        for t in 2..6 {
            odd = a[at + t].mul_add(a[at + 1 - t], odd);
            even = a[at + t].mul_add(a[at - t], even);
        }
        odd = a[at + 6].mul_add(a[at - 5], odd);
        a[2 * m] = a[at].mul_add(a[at], a[at + 6].mul_add(a[at - 6], even.add(even)));
        a[2 * m + 1] = odd.add(odd);
    });
    carried(limbs!(k => a[k]))
}

/// Three chains of carries run side by side, each overlapping the next by one limb.
const CARRY_ORDER: [usize; 15] = [0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 0];

/// Adding one of these to a limb rounds away all below the next limb's unit.
const ROUNDERS: [f64; LIMBS] = {
    let (mut rounders, mut limb) = ([0.0; LIMBS], 0);
    while limb < LIMBS {
        rounders[limb] = 3.0 * power_of_two(51) * unit(limb + 1);
        limb += 1;
    }
    rounders
};

#[inline(always)]
fn carried<R: Reals>(mut limbs: Limbs<R>) -> Limbs<R> {
    // V8 takes three instructions to make a constant, and one to load it.
    let rounders = if cfg!(target_arch = "wasm32") { black_box(&ROUNDERS) } else { &ROUNDERS };
    limbs!(step => {
        let limb = CARRY_ORDER[step];
        let rounder = R::splat(rounders[limb]);
        let carry = limbs[limb].add(rounder).sub(rounder);
        limbs[limb] = limbs[limb].sub(carry);
        let next = &mut limbs[(limb + 1) % LIMBS];
        *next = if limb + 1 == LIMBS { carry.mul_add(R::splat(WRAP), *next) } else { next.add(carry) };
    }; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
    limbs
}

impl<R: Reals> Sum<R> {
    #[inline(always)]
    fn new(limbs: Limbs<R>) -> Self {
        Self {
            limbs,
            #[cfg(debug_assertions)]
            slack: 1,
        }
    }

    /// The sum or the difference of these two.
    #[inline(always)]
    fn joined(&self, _other: &Self, limbs: Limbs<R>) -> Self {
        Self {
            limbs,
            #[cfg(debug_assertions)]
            slack: self.slack.saturating_add(_other.slack),
        }
    }
}

impl<R: Reals> Field for Sum<R> {
    const LANES: usize = R::COUNT;
    /// A weight of zero or one, or in `negate_if` of ±1.
    type Mask = R;

    #[inline(always)]
    fn small(value: u16) -> Self {
        let mut limbs = [R::splat(0.0); LIMBS];
        limbs[0] = R::splat(value.into());
        Self::new(limbs)
    }

    #[inline(always)]
    fn from_words(integers: &[Words]) -> Self {
        let mut limbs = [R::splat(0.0); LIMBS];
        for (limb, lanes) in limbs.iter_mut().zip(&split(integers, R::COUNT)) {
            *limb = R::load(lanes);
        }
        Self::new(R::product(&limbs, &Self::small(1).limbs))
    }

    #[inline(always)]
    fn to_words(&self) -> [Words; MAX_POINTS] {
        let mut limbs = [[0.0; MAX_POINTS]; LIMBS];
        for (lanes, limb) in limbs.iter_mut().zip(&self.product(&Self::small(1)).limbs) {
            limb.store(lanes);
        }
        join(&limbs, R::COUNT)
    }

    #[inline(always)]
    fn sum(&self, other: &Self) -> Self {
        self.joined(other, limbs!(limb => self.limbs[limb].add(other.limbs[limb])))
    }

    #[inline(always)]
    fn difference(&self, other: &Self) -> Self {
        self.joined(other, limbs!(limb => self.limbs[limb].sub(other.limbs[limb])))
    }

    #[inline(always)]
    fn product(&self, other: &Self) -> Self {
        #[cfg(debug_assertions)]
        assert!(self.slack * other.slack <= MAX_SLACK);
        Self::new(R::product(&self.limbs, &other.limbs))
    }

    #[inline(always)]
    fn square(&self) -> Self {
        #[cfg(debug_assertions)]
        assert!(self.slack * self.slack <= MAX_SLACK);
        Self::new(R::square(&self.limbs))
    }

    #[inline(always)]
    fn mask(flags: Flags) -> R {
        let mut weights = [0.0; MAX_POINTS];
        for lane in 0..R::COUNT {
            weights[lane] = flags[lane].into();
        }
        R::load(&weights)
    }

    #[inline(always)]
    fn blend(options: &[(&Self, R)]) -> Self {
        let mut limbs = limbs!(limb => options[0].0.limbs[limb].mul(options[0].1));
        for (option, weight) in &options[1..] {
            limbs = limbs!(limb => option.limbs[limb].mul_add(*weight, limbs[limb]));
        }
        Self {
            limbs,
            #[cfg(debug_assertions)]
            slack: options.iter().fold(0, |most, option| option.0.slack.max(most)),
        }
    }

    #[inline(always)]
    fn replace_if(&self, mask: R, other: &Self) -> Self {
        Self::blend(&[(self, R::splat(1.0).sub(mask)), (other, mask)])
    }

    #[inline(always)]
    fn negate_if(&self, mask: R) -> Self {
        Self::blend(&[(self, R::splat(1.0).sub(mask.add(mask)))])
    }
}

#[inline(never)]
fn split(integers: &[Words], lanes: usize) -> [[f64; MAX_POINTS]; LIMBS] {
    let mut limbs = [[0.0; MAX_POINTS]; LIMBS];
    for (limb, values) in limbs.iter_mut().enumerate() {
        let (start, width) = (exponent(limb), exponent(limb + 1) - exponent(limb));
        for (lane, value) in values[..lanes].iter_mut().enumerate() {
            let words = integers[lane.min(integers.len() - 1)];
            let pair =
                u128::from(words[start / 64]) | u128::from(words[(start / 64 + 1) % 4]) << 64;
            *value = f64::from((pair >> (start % 64)) as i32 & ((1 << width) - 1)) * unit(limb);
        }
    }
    limbs
}

/// With slack 1 the value lies strictly between −p and p, so a negative one needs just one p.
#[inline(never)]
fn join(limbs: &[[f64; MAX_POINTS]; LIMBS], lanes: usize) -> [Words; MAX_POINTS] {
    let mut integers = [[0; 4]; MAX_POINTS];
    let width = |limb: usize| exponent(limb + 1) - exponent(limb);
    for (lane, words) in integers[..lanes].iter_mut().enumerate() {
        let digit =
            |limb: usize| (limbs[limb][lane] * power_of_two(-(exponent(limb) as i64))) as i64;
        let sign = (0..LIMBS).fold(0, |carry, limb| (digit(limb) + carry) >> width(limb));
        // Dropping the last carry adds the 2^255.
        let mut carry = 19 * sign;
        for limb in 0..LIMBS {
            let (sum, start) = (digit(limb) + carry, exponent(limb));
            let bits = ((sum & ((1 << width(limb)) - 1)) as u128) << (start % 64);
            words[start / 64] |= bits as u64;
            words[(start / 64 + 1) % 4] |= (bits >> 64) as u64;
            carry = sum >> width(limb);
        }
    }
    integers
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;

    /// Follows the largest possible size of every limb through a product.
    #[test]
    fn every_product_is_exact_and_leaves_slack_one() {
        let bound = |limb: usize| 1.01 * unit(limb + 1) / 2.0;
        let term = |i: usize, k: usize| {
            bound(i) * bound((k + LIMBS - i) % LIMBS) * if i > k { WRAP } else { 1.0 }
        };
        let mut sizes: [f64; LIMBS] = std::array::from_fn(|k| {
            f64::from(MAX_SLACK) * (0..LIMBS).map(|i| term(i, k)).sum::<f64>()
        });
        for limb in CARRY_ORDER {
            assert!(sizes[limb] < power_of_two(53) * unit(limb), "limb {limb} could be rounded");
            let carry = sizes[limb] + unit(limb + 1) / 2.0;
            sizes[limb] = unit(limb + 1) / 2.0;
            sizes[(limb + 1) % LIMBS] += carry * if limb + 1 == LIMBS { WRAP } else { 1.0 };
        }
        assert!((0..LIMBS).all(|limb| sizes[limb] <= bound(limb)));
    }
}
