//! Sixteen lanes in AVX-512F.

// SAFETY, for every block here: the vector type is private, so its methods run only inside `run`,
// whose caller has detected AVX-512F. Loads and stores are unaligned, on slices cut to 64 bytes.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::{Lanes, Reals, Words, reals};
use crate::backend::Kernel;
use crate::ristretto::doubles::{self, Limbs};
use std::arch::x86_64::*;

#[target_feature(enable = "avx512f")]
pub fn run(kernel: impl Kernel) {
    kernel.run::<Avx512>();
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

const ZIP_LOW: Words = [0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23];
const ZIP_HIGH: Words = [8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31];

/// Interleaves each vector of the first half with its twin in the second. That rotates the eight
/// bits of a word's (vector, lane) address by one, so four of these exchange vector and lane.
#[inline(always)]
fn interleave(square: &[Avx512]) -> [Avx512; 16] {
    let (low, high) = (Avx512::from_words(&ZIP_LOW).0, Avx512::from_words(&ZIP_HIGH).0);
    let mut zipped = [square[0]; 16];
    for i in 0..8 {
        let (a, b) = (square[i].0, square[i + 8].0);
        zipped[2 * i].0 = unsafe { _mm512_permutex2var_epi32(a, low, b) };
        zipped[2 * i + 1].0 = unsafe { _mm512_permutex2var_epi32(a, high, b) };
    }
    zipped
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Doubles(__m512d);

reals!(
    #[target_feature(enable = "avx512f")]
    8,
    _mm512_set1_pd,
    _mm512_add_pd,
    _mm512_sub_pd,
    _mm512_mul_pd,
    _mm512_fmadd_pd
);

impl Lanes for Avx512 {
    type Reals = Doubles;
    const COUNT: usize = 16;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(unsafe { _mm512_set1_epi32(word as i32) })
    }
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self(unsafe { _mm512_loadu_si512(bytes[..64].as_ptr().cast()) })
    }
    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        unsafe { _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), self.0) }
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm512_add_epi32(self.0, other.0) })
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(unsafe { _mm512_sllv_epi32(self.0, Self::splat(bits).0) })
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(unsafe { _mm512_srlv_epi32(self.0, Self::splat(bits).0) })
    }
    #[inline(always)]
    fn rotate_right(self, bits: u32) -> Self {
        Self(unsafe { _mm512_rorv_epi32(self.0, Self::splat(bits).0) })
    }
    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        let transposed = interleave(&interleave(&interleave(&interleave(square))));
        square.copy_from_slice(&transposed);
    }
}
