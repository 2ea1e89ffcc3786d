//! Four lanes in WebAssembly SIMD.

use super::{Lanes, Reals, reals};
use crate::ristretto::doubles::{self, Limbs};
use std::arch::wasm32::*;

#[derive(Clone, Copy)]
pub struct Simd128(v128);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Doubles(v128);

reals!(2, f64x2_splat, f64x2_add, f64x2_sub, f64x2_mul);

impl Lanes for Simd128 {
    type Reals = Doubles;
    const COUNT: usize = 4;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(u32x4_splat(word))
    }
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        // SAFETY: the slice is 16 bytes long, and the load needs no alignment.
        Self(unsafe { v128_load(bytes[..16].as_ptr().cast()) })
    }
    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the slice is 16 bytes long, and the store needs no alignment.
        unsafe { v128_store(bytes[..16].as_mut_ptr().cast(), self.0) }
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(u32x4_add(self.0, other.0))
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(u32x4_shl(self.0, bits))
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(u32x4_shr(self.0, bits))
    }
    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        let [a, b, c, d] = [square[0].0, square[1].0, square[2].0, square[3].0];
        let (ab_low, ab_high) =
            (u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b));
        let (cd_low, cd_high) =
            (u32x4_shuffle::<0, 4, 1, 5>(c, d), u32x4_shuffle::<2, 6, 3, 7>(c, d));
        square[0] = Self(u64x2_shuffle::<0, 2>(ab_low, cd_low));
        square[1] = Self(u64x2_shuffle::<1, 3>(ab_low, cd_low));
        square[2] = Self(u64x2_shuffle::<0, 2>(ab_high, cd_high));
        square[3] = Self(u64x2_shuffle::<1, 3>(ab_high, cd_high));
    }
}
