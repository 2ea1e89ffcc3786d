//! Picks the instruction set that a kernel runs on.

use crate::lanes::{self, Lanes};

/// A computation that can run on any width of vector.
pub(crate) trait Kernel {
    /// Must be `#[inline(always)]`, and so must all that it calls with vectors: code takes the
    /// backend's instructions only by being inlined into the backend's entry point.
    fn run<V: Lanes>(self);
}

/// An instruction set that this CPU is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    #[cfg(not(target_feature = "simd128"))]
    Portable,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx512Ifma,
}

impl Backend {
    /// Every backend that can run here, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(not(target_feature = "simd128"))]
            Some(Instructions::Portable),
            #[cfg(target_feature = "simd128")]
            Some(Instructions::Simd128),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"))
                .then_some(Instructions::Avx2),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx512f").then_some(Instructions::Avx512),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma"))
                .then_some(Instructions::Avx512Ifma),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// The fastest backend that can run here.
    pub fn best() -> Self {
        Self::available().last().expect("one backend needs no detection")
    }

    /// Whether this backend has real vectors, and not the compiler's best attempt at them.
    pub fn is_vectorised(self) -> bool {
        cfg!(target_feature = "simd128") || Self::available().next() != Some(self)
    }

    /// Whether it multiplies eight 52-bit integers at once, which makes curve work several times faster.
    pub fn has_ifma(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.0 == Instructions::Avx512Ifma;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    #[cfg(target_arch = "x86_64")]
    pub(crate) fn has_carryless(self) -> bool {
        self.is_vectorised() && is_x86_feature_detected!("pclmulqdq")
    }

    /// Inlined into a caller that is compiled for size, a kernel would be too.
    #[inline(never)]
    pub(crate) fn run(self, kernel: impl Kernel) {
        match self.0 {
            #[cfg(not(target_feature = "simd128"))]
            Instructions::Portable => kernel.run::<lanes::portable::Portable>(),
            #[cfg(target_feature = "simd128")]
            Instructions::Simd128 => kernel.run::<lanes::simd128::Simd128>(),
            // SAFETY: `available` is the only source of this value, and it detected AVX2 and FMA.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { lanes::avx2::run(kernel) },
            // SAFETY: `available` is the only source of this value, and it detected AVX-512F.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 | Instructions::Avx512Ifma => unsafe {
                lanes::avx512::run(kernel)
            },
        }
    }
}
