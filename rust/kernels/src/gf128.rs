//! GF(2^128), modulo x^128 + x^7 + x^2 + x + 1. Bit i of a block is the coefficient of x^i.

use crate::linear::LinearMap;
use crate::word::Word;
use crate::{Backend, Block, Secret};

/// The product with x.
#[inline(always)]
pub fn double(value: Block) -> Block {
    value << 1 ^ (value >> 127).wrapping_neg() & 0x87
}

/// One product, whose time depends on `public` at most. It is slow without a carry-less product.
pub fn product(secret: Block, public: Block) -> Block {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("pclmulqdq") {
        let mut sum = [0];
        // SAFETY: the instruction has just been detected.
        unsafe { carryless::add_products(&secret, &[public], &mut sum) };
        return sum[0];
    }
    (0..128).rev().fold(0, |sum, bit| double(sum) ^ secret & (public >> bit & 1).wrapping_neg())
}

/// Σ χ_j·v_j for each of a matrix's 128 columns, cut into blocks v_j, though the matrix comes by rows.
///
/// Row i of a block has the weight χ_j·x^i. It is added into a bucket for each byte of that weight, so only
/// the public χ_j choose addresses.
pub struct ColumnHash(Secret<Block>);

impl Default for ColumnHash {
    fn default() -> Self {
        Self(Secret::zeros(16 * 256))
    }
}

impl ColumnHash {
    /// Takes the next block's rows.
    #[inline(never)]
    pub fn add(&mut self, chi: Block, rows: &[Block]) {
        let (buckets, mut weight) = (&mut self.0[..16 * 256], chi);
        for row in rows.iter().map(Word::load) {
            for (place, byte) in weight.to_le_bytes().into_iter().enumerate() {
                let bucket = &mut buckets[256 * place + usize::from(byte)];
                Word::load(bucket).xor(row).store(bucket);
            }
            weight = double(weight);
        }
    }

    /// The sums, transposed: bit i of row t is bit t of column i's.
    pub fn rows(&self) -> impl Iterator<Item = Block> {
        (0..128).map(|bit| {
            let bytes = (0..256).filter(|byte| byte >> (bit % 8) & 1 == 1);
            bytes.fold(0, |sum, byte| sum ^ self.0[256 * (bit / 8) + byte])
        })
    }
}

/// Multiplies many values by one factor, on which no branch or address depends.
pub struct Multiplier(Method);

enum Method {
    /// WebAssembly has no carry-less product, but a fixed factor makes the product a linear map.
    Tables(LinearMap<16>),
    #[cfg(target_arch = "x86_64")]
    Carryless(zeroize::Zeroizing<Block>),
}

impl Multiplier {
    /// The portable backend, and a CPU with no carry-less product, get the tables.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn new(backend: Backend, factor: Block) -> Self {
        #[cfg(target_arch = "x86_64")]
        if backend.has_carryless() {
            return Self(Method::Carryless(factor.into()));
        }
        let mut basis = Secret::with_capacity(128);
        basis.extend(std::iter::successors(Some(factor), |&image| Some(double(image))).take(128));
        Self(Method::Tables(LinearMap::new(&basis)))
    }

    /// Adds the product of each value into its sum.
    #[inline(never)]
    pub fn add_products(&self, values: &[Block], sums: &mut [Block]) {
        assert_eq!(values.len(), sums.len());
        match &self.0 {
            Method::Tables(map) => {
                for (value, sum) in values.iter().zip(sums) {
                    map.apply(bytemuck::cast_ref(value)).xor(Word::load(sum)).store(sum);
                }
            }
            // SAFETY: `new` detected the instruction.
            #[cfg(target_arch = "x86_64")]
            Method::Carryless(factor) => unsafe { carryless::add_products(factor, values, sums) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod carryless {
    use crate::Block;
    use bytemuck::cast;
    use std::arch::x86_64::*;

    /// With the factor f and f·x^64 both at hand, a product has 192 bits, and one reduction.
    #[target_feature(enable = "pclmulqdq")]
    pub fn add_products(factor: &Block, values: &[Block], sums: &mut [Block]) {
        let (factor, modulus): (__m128i, _) = (cast(*factor), _mm_set_epi64x(0, 0x87));
        let times_x64 = |value| {
            _mm_xor_si128(_mm_slli_si128::<8>(value), _mm_clmulepi64_si128::<0x01>(value, modulus))
        };
        let shifted = times_x64(factor);
        for (&value, sum) in values.iter().zip(sums) {
            let low = _mm_xor_si128(
                _mm_clmulepi64_si128::<0x00>(cast(value), factor),
                _mm_clmulepi64_si128::<0x01>(cast(value), shifted),
            );
            let high = _mm_xor_si128(
                _mm_clmulepi64_si128::<0x10>(cast(value), factor),
                _mm_clmulepi64_si128::<0x11>(cast(value), shifted),
            );
            *sum = cast(_mm_xor_si128(_mm_xor_si128(cast(*sum), low), times_x64(high)));
        }
    }
}
