//! A block in one vector register, by instructions that every CPU of its kind has.

use crate::Block;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Word(native::Register);

impl Word {
    // SAFETY: a register is 16 bytes, with any bits.
    #[allow(clippy::useless_transmute)]
    pub const ZERO: Self = Self(unsafe { std::mem::transmute::<Block, native::Register>(0) });

    #[inline(always)]
    pub fn load(block: &Block) -> Self {
        // SAFETY: both types are 16 bytes, with any bits.
        unsafe { std::ptr::from_ref(block).cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    pub fn store(self, block: &mut Block) {
        // SAFETY: as for `load`.
        unsafe { std::ptr::from_mut(block).cast::<Self>().write_unaligned(self) }
    }

    #[inline(always)]
    pub fn xor(self, other: Self) -> Self {
        Self(native::xor(self.0, other.0))
    }

    /// As [`crate::gf128::double`].
    #[inline(always)]
    pub fn double(self) -> Self {
        Self(native::double(self.0))
    }
}

#[cfg(target_arch = "x86_64")]
mod native {
    use std::arch::x86_64::*;

    pub type Register = __m128i;

    #[inline(always)]
    pub fn xor(a: Register, b: Register) -> Register {
        // SAFETY: SSE2 is part of x86-64.
        unsafe { _mm_xor_si128(a, b) }
    }

    #[inline(always)]
    pub fn double(a: Register) -> Register {
        // SAFETY: SSE2 is part of x86-64.
        unsafe {
            let carries = _mm_srai_epi32::<31>(_mm_shuffle_epi32::<0b10_01_00_11>(a));
            xor(_mm_add_epi32(a, a), _mm_and_si128(carries, _mm_set_epi32(1, 1, 1, 0x87)))
        }
    }
}

#[cfg(target_feature = "simd128")]
mod native {
    use std::arch::wasm32::*;
    pub use std::arch::wasm32::{v128 as Register, v128_xor as xor};

    #[inline(always)]
    pub fn double(a: Register) -> Register {
        let carries = i32x4_shr(u32x4_shuffle::<3, 0, 1, 2>(a, a), 31);
        xor(u32x4_add(a, a), v128_and(carries, u32x4(0x87, 1, 1, 1)))
    }
}

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
mod native {
    pub use crate::Block as Register;
    pub use crate::gf128::double;

    #[inline(always)]
    pub fn xor(a: Register, b: Register) -> Register {
        a ^ b
    }
}
