//! Eight lanes in AVX2.

// SAFETY, for every block here: the vector type is private, so its methods run only inside `run`,
// whose caller has detected AVX2 and FMA. Loads and stores are unaligned, on slices cut to 32 bytes.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::{Lanes, Reals, reals};
use crate::backend::Kernel;
use crate::ristretto::doubles::{self, Limbs};
use std::arch::x86_64::*;

#[target_feature(enable = "avx2,fma")]
pub fn run(kernel: impl Kernel) {
    kernel.run::<Avx2>();
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Doubles(__m256d);

reals!(
    #[target_feature(enable = "avx2,fma")]
    4,
    _mm256_set1_pd,
    _mm256_add_pd,
    _mm256_sub_pd,
    _mm256_mul_pd,
    _mm256_fmadd_pd
);

impl Lanes for Avx2 {
    type Reals = Doubles;
    const COUNT: usize = 8;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self(unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) })
    }
    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        unsafe { _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), self.0) }
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi32(self.0, other.0) })
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(unsafe { _mm256_sllv_epi32(self.0, Self::splat(bits).0) })
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srlv_epi32(self.0, Self::splat(bits).0) })
    }

    /// Three rounds, each pairing vectors twice as far apart and moving twice as many words.
    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        unsafe {
            for i in [0, 2, 4, 6] {
                let (a, b) = (square[i].0, square[i + 1].0);
                square[i].0 = _mm256_unpacklo_epi32(a, b);
                square[i + 1].0 = _mm256_unpackhi_epi32(a, b);
            }
            for i in [0, 4] {
                let [a, b, c, d] = [square[i].0, square[i + 1].0, square[i + 2].0, square[i + 3].0];
                square[i].0 = _mm256_unpacklo_epi64(a, c);
                square[i + 1].0 = _mm256_unpackhi_epi64(a, c);
                square[i + 2].0 = _mm256_unpacklo_epi64(b, d);
                square[i + 3].0 = _mm256_unpackhi_epi64(b, d);
            }
            for i in 0..4 {
                let (a, b) = (square[i].0, square[i + 4].0);
                square[i].0 = _mm256_permute2x128_si256::<0x20>(a, b);
                square[i + 4].0 = _mm256_permute2x128_si256::<0x31>(a, b);
            }
        }
    }
}
