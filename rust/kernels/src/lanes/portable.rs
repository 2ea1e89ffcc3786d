//! Four lanes in plain Rust, which the compiler turns into SSE2 or NEON where it can.

use super::{Lanes, Reals, reals};
use crate::ristretto::doubles::{self, Limbs};

#[derive(Clone, Copy)]
pub struct Portable([u32; 4]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Doubles(f64);

reals!(1, std::convert::identity, std::ops::Add::add, std::ops::Sub::sub, std::ops::Mul::mul);

impl Lanes for Portable {
    type Reals = Doubles;
    const COUNT: usize = 4;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self([word; 4])
    }
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self(bytemuck::pod_read_unaligned(&bytes[..16]))
    }
    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..16].copy_from_slice(bytemuck::bytes_of(&self.0));
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_add)
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(self.0.map(|word| word << bits))
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(self.0.map(|word| word >> bits))
    }
    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        let rows = [square[0], square[1], square[2], square[3]];
        for (column, vector) in square.iter_mut().enumerate() {
            *vector = Self(rows.map(|row| row.0[column]));
        }
    }
}
