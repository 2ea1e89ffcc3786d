//! A vector of 32-bit lanes, and the moves between one input per line and one input per lane.
//!
//! Code that handles vectors uses plain loops. A closure would be compiled without the backend's
//! instructions, and every vector operation in it would become a call.

#[cfg(target_arch = "x86_64")]
pub mod avx2;
#[cfg(target_arch = "x86_64")]
pub mod avx512;
#[cfg(not(target_feature = "simd128"))]
pub mod portable;
#[cfg(target_feature = "simd128")]
pub mod simd128;

use crate::ristretto::doubles::Limbs;
use crate::{Block, Line};

/// Lanes in the widest vector.
pub const MAX_LANES: usize = 16;

/// One word for each lane of any vector.
pub type Words = [u32; MAX_LANES];

pub trait Lanes: Copy {
    /// The same registers, holding doubles.
    type Reals: Reals;
    /// 4, 8 or 16.
    const COUNT: usize;
    const BYTES: usize = 4 * Self::COUNT;

    fn splat(word: u32) -> Self;
    /// Reads the first `BYTES` bytes.
    fn load(bytes: &[u8]) -> Self;
    /// Writes the first `BYTES` bytes.
    fn store(self, bytes: &mut [u8]);
    fn add(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Transposes `COUNT` vectors as a square of words.
    fn transpose(square: &mut [Self]);

    #[inline(always)]
    fn rotate_right(self, bits: u32) -> Self {
        self.shift_right(bits).xor(self.shift_left(32 - bits))
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::load(bytemuck::bytes_of(words))
    }
}

/// A vector of doubles.
pub trait Reals: Copy {
    /// At most 8.
    const COUNT: usize;

    fn splat(value: f64) -> Self;
    fn load(values: &[f64; 8]) -> Self;
    fn store(self, values: &mut [f64; 8]);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    /// The field's product and square. They are too large to inline, so each backend compiles its own.
    fn product(a: &Limbs<Self>, b: &Limbs<Self>) -> Limbs<Self>;
    fn square(a: &Limbs<Self>) -> Limbs<Self>;

    /// It is used only where the result is exact, so fusing the two makes no difference.
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.mul(factor).add(addend)
    }
}

/// Implements [`Reals`] for `Doubles`, a backend's wrapper of one register, from its operations.
macro_rules! reals {
    ($(#[$features:meta])* $count:literal, $splat:expr, $add:expr, $sub:expr, $mul:expr $(, $fused:expr)?) => {
        $(#[$features])*
        #[inline(never)]
        fn product(a: &Limbs<Doubles>, b: &Limbs<Doubles>) -> Limbs<Doubles> {
            doubles::product(a, b)
        }

        $(#[$features])*
        #[inline(never)]
        fn square(a: &Limbs<Doubles>) -> Limbs<Doubles> {
            doubles::square(a)
        }

        // SAFETY: as for the backend's other vector. A register is `$count` doubles, with any bits.
        #[allow(unused_unsafe, clippy::undocumented_unsafe_blocks)]
        impl Reals for Doubles {
            const COUNT: usize = $count;

            #[inline(always)]
            fn splat(value: f64) -> Self {
                Self(unsafe { $splat(value) })
            }
            #[inline(always)]
            fn load(values: &[f64; 8]) -> Self {
                unsafe { values.as_ptr().cast::<Self>().read_unaligned() }
            }
            #[inline(always)]
            fn store(self, values: &mut [f64; 8]) {
                unsafe { values.as_mut_ptr().cast::<Self>().write_unaligned(self) }
            }
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(unsafe { $add(self.0, other.0) })
            }
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(unsafe { $sub(self.0, other.0) })
            }
            #[inline(always)]
            fn mul(self, other: Self) -> Self {
                Self(unsafe { $mul(self.0, other.0) })
            }
            #[inline(always)]
            fn product(a: &Limbs<Self>, b: &Limbs<Self>) -> Limbs<Self> {
                unsafe { product(a, b) }
            }
            #[inline(always)]
            fn square(a: &Limbs<Self>) -> Limbs<Self> {
                unsafe { square(a) }
            }
            $(
                #[inline(always)]
                fn mul_add(self, factor: Self, addend: Self) -> Self {
                    Self(unsafe { $fused(self.0, factor.0, addend.0) })
                }
            )?
        }
    };
}
use reals;

/// Puts word `w` of `lines[l]` in lane `l` of vector `w`. Lanes past the last line repeat it.
#[inline(always)]
pub fn load_lines<V: Lanes>(lines: &[Line]) -> [V; 16] {
    let mut words = [V::splat(0); 16];
    for lane in 0..V::COUNT {
        let line = &lines[lane.min(lines.len() - 1)];
        for part in 0..16 / V::COUNT {
            words[part * V::COUNT + lane] = V::load(&line[part * V::BYTES..]);
        }
    }
    transpose_squares(&mut words);
    words
}

/// The inverse of [`load_lines`]. Lanes past the last line are dropped.
#[inline(always)]
pub fn store_lines<V: Lanes>(mut words: [V; 16], lines: &mut [Line]) {
    transpose_squares(&mut words);
    for lane in 0..V::COUNT {
        if let Some(line) = lines.get_mut(lane) {
            for part in 0..16 / V::COUNT {
                words[part * V::COUNT + lane].store(&mut line[part * V::BYTES..]);
            }
        }
    }
}

#[inline(always)]
fn transpose_squares<V: Lanes>(words: &mut [V; 16]) {
    for part in 0..16 / V::COUNT {
        V::transpose(&mut words[part * V::COUNT..][..V::COUNT]);
    }
}

/// As [`load_lines`], for blocks.
#[inline(always)]
pub fn load_blocks<V: Lanes>(blocks: &[Block]) -> [V; 4] {
    let mut square = [V::splat(0); MAX_LANES];
    for lane in 0..V::COUNT {
        let mut line = [0; 64];
        line[..16].copy_from_slice(&blocks[lane.min(blocks.len() - 1)].to_le_bytes());
        square[lane] = V::load(&line);
    }
    V::transpose(&mut square[..V::COUNT]);
    [square[0], square[1], square[2], square[3]]
}

/// As [`store_lines`], for the first four words.
#[inline(always)]
pub fn store_blocks<V: Lanes>(words: &[V], blocks: &mut [Block]) {
    let mut square = [V::splat(0); MAX_LANES];
    square[..4].copy_from_slice(&words[..4]);
    V::transpose(&mut square[..V::COUNT]);
    for (lane, vector) in square[..V::COUNT].iter().enumerate() {
        if let Some(block) = blocks.get_mut(lane) {
            let mut line = [0; 64];
            vector.store(&mut line);
            bytemuck::bytes_of_mut(block).copy_from_slice(&line[..16]);
        }
    }
}
