//! Integers modulo p = 2^255 − 19 in five limbs of 51 bits, eight at a time, for AVX-512 IFMA.
//!
//! Its instructions multiply the low 52 bits of two lanes, and add the product's low or high 52 to a
//! third. Every operation here ends with a round of carries, which leaves each limb below 2^51 + 2^18.

// SAFETY, of every block below: `Limbs` is private, and is made only under `multiply`, whose caller has
// checked that the CPU has these instructions.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::field::{Field, Flags, MAX_POINTS, Words};
use super::{Encoding, Points};
use std::arch::x86_64::*;

const LOW: u64 = (1 << 51) - 1;

/// 2p, whose limbs are above those of any operand.
const TWICE_P: [u64; 5] = [2 * (LOW - 18), 2 * LOW, 2 * LOW, 2 * LOW, 2 * LOW];

#[target_feature(enable = "avx512f,avx512ifma")]
pub fn multiply(scalars: &[[u8; 32]], points: Points) -> Option<Vec<Encoding>> {
    super::multiply::<Limbs>(scalars, points)
}

#[derive(Clone, Copy)]
struct Limbs([__m512i; 5]);

#[inline(always)]
fn splat(value: u64) -> __m512i {
    unsafe { _mm512_set1_epi64(value as i64) }
}

#[inline(always)]
fn add(a: __m512i, b: __m512i) -> __m512i {
    unsafe { _mm512_add_epi64(a, b) }
}

/// a + 2b.
#[inline(always)]
fn add_twice(a: __m512i, b: __m512i) -> __m512i {
    add(a, add(b, b))
}

/// 2^255 = 19, so the last limb's carry returns to the first as 19 times itself.
#[inline(always)]
fn carried(limbs: [__m512i; 5]) -> Limbs {
    let mut result = limbs;
    for limb in 0..5 {
        result[limb] = unsafe {
            let low = _mm512_and_si512(limbs[limb], splat(LOW));
            let carry = _mm512_srli_epi64::<51>(limbs[(limb + 4) % 5]);
            if limb == 0 { _mm512_madd52lo_epu64(low, carry, splat(19)) } else { add(low, carry) }
        };
    }
    Limbs(result)
}

/// From the ten columns of a product, each below 2^56.
#[inline(always)]
fn folded(columns: [__m512i; 10]) -> Limbs {
    let mut limbs = [splat(0); 5];
    for limb in 0..5 {
        let upper = columns[limb + 5];
        let sixteen = unsafe { _mm512_slli_epi64::<4>(upper) };
        limbs[limb] = add(add(columns[limb], upper), add_twice(sixteen, upper));
    }
    carried(limbs)
}

impl Field for Limbs {
    const LANES: usize = 8;
    type Mask = __mmask8;

    #[inline(always)]
    fn small(value: u16) -> Self {
        Self([splat(value.into()), splat(0), splat(0), splat(0), splat(0)])
    }

    #[inline(always)]
    fn from_words(integers: &[Words]) -> Self {
        Self(unsafe { std::mem::transmute::<[[u64; 8]; 5], [__m512i; 5]>(split(integers)) })
    }

    #[inline(always)]
    fn to_words(&self) -> [Words; MAX_POINTS] {
        join(&unsafe { std::mem::transmute::<[__m512i; 5], [[u64; 8]; 5]>(self.0) })
    }

    #[inline(always)]
    fn sum(&self, other: &Self) -> Self {
        let mut limbs = self.0;
        for (limb, &theirs) in limbs.iter_mut().zip(&other.0) {
            *limb = add(*limb, theirs);
        }
        carried(limbs)
    }

    #[inline(always)]
    fn difference(&self, other: &Self) -> Self {
        let mut limbs = self.0;
        for limb in 0..5 {
            limbs[limb] =
                unsafe { _mm512_sub_epi64(add(limbs[limb], splat(TWICE_P[limb])), other.0[limb]) };
        }
        carried(limbs)
    }

    /// A high half has the weight 2^52, and so counts twice in the next column.
    #[inline(always)]
    fn product(&self, other: &Self) -> Self {
        let (mut once, mut twice) = ([splat(0); 10], [splat(0); 10]);
        for i in 0..5 {
            for j in 0..5 {
                once[i + j] = unsafe { _mm512_madd52lo_epu64(once[i + j], self.0[i], other.0[j]) };
                twice[i + j + 1] =
                    unsafe { _mm512_madd52hi_epu64(twice[i + j + 1], self.0[i], other.0[j]) };
            }
        }
        for column in 1..10 {
            once[column] = add_twice(once[column], twice[column]);
        }
        folded(once)
    }

    /// As Horner's rule: the terms that count four times, doubled; those that count twice, doubled; the rest.
    #[inline(always)]
    fn square(&self) -> Self {
        let (a, mut columns) = (&self.0, [splat(0); 10]);
        for i in 0..5 {
            for j in 0..i {
                columns[i + j + 1] =
                    unsafe { _mm512_madd52hi_epu64(columns[i + j + 1], a[i], a[j]) };
            }
        }
        for column in &mut columns {
            *column = add(*column, *column);
        }
        for i in 0..5 {
            for j in 0..i {
                columns[i + j] = unsafe { _mm512_madd52lo_epu64(columns[i + j], a[i], a[j]) };
            }
            columns[2 * i + 1] = unsafe { _mm512_madd52hi_epu64(columns[2 * i + 1], a[i], a[i]) };
        }
        for column in &mut columns {
            *column = add(*column, *column);
        }
        for i in 0..5 {
            columns[2 * i] = unsafe { _mm512_madd52lo_epu64(columns[2 * i], a[i], a[i]) };
        }
        folded(columns)
    }

    #[inline(always)]
    fn mask(flags: Flags) -> __mmask8 {
        unsafe {
            _mm512_test_epi64_mask(
                _mm512_cvtepu8_epi64(_mm_cvtsi64_si128(i64::from_le_bytes(flags))),
                splat(1),
            )
        }
    }

    #[inline(always)]
    fn blend(options: &[(&Self, __mmask8)]) -> Self {
        let mut chosen = *options[0].0;
        for (option, mask) in &options[1..] {
            chosen = chosen.replace_if(*mask, option);
        }
        chosen
    }

    #[inline(always)]
    fn replace_if(&self, mask: __mmask8, other: &Self) -> Self {
        let mut limbs = self.0;
        for (limb, &theirs) in limbs.iter_mut().zip(&other.0) {
            *limb = unsafe { _mm512_mask_blend_epi64(mask, *limb, theirs) };
        }
        Self(limbs)
    }

    #[inline(always)]
    fn negate_if(&self, mask: __mmask8) -> Self {
        self.replace_if(mask, &Self::small(0).difference(self))
    }
}

#[inline(never)]
fn split(integers: &[Words]) -> [[u64; 8]; 5] {
    let mut limbs = [[0; 8]; 5];
    for lane in 0..8 {
        let [a, b, c, d] = integers[lane.min(integers.len() - 1)];
        let own = [a, a >> 51 | b << 13, b >> 38 | c << 26, c >> 25 | d << 39, d >> 12];
        (0..5).for_each(|limb| limbs[limb][lane] = own[limb] & LOW);
    }
    limbs
}

/// The value is below 2p, so it is p or more just if adding 19 carries out of the last limb.
#[inline(never)]
fn join(limbs: &[[u64; 8]; 5]) -> [Words; MAX_POINTS] {
    std::array::from_fn(|lane| {
        let mut carry = 19 * limbs.iter().fold(19, |carry, limb| (limb[lane] + carry) >> 51);
        let [a, b, c, d, e] = limbs.map(|limb| {
            let sum = limb[lane] + carry;
            carry = sum >> 51;
            sum & LOW
        });
        [a | b << 51, b >> 13 | c << 38, c >> 26 | d << 25, d >> 39 | e << 12]
    })
}
