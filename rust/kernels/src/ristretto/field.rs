//! Integers modulo p = 2^255 − 19, one in each lane, however they are held.

use std::ops::{Add, Mul, Neg, Sub};

pub const MAX_POINTS: usize = 8;

/// An integer below 2^255 as four 64-bit words, lowest first.
pub type Words = [u64; 4];

/// Zero or one for each lane.
pub type Flags = [u8; MAX_POINTS];

/// A way to hold them. Nothing here may branch on a value or a mask.
pub trait Field: Copy {
    const LANES: usize;
    type Mask: Copy;

    fn small(value: u16) -> Self;
    /// One integer for each lane, without its top bit. Lanes past the last integer repeat it.
    fn from_words(integers: &[Words]) -> Self;
    /// The least non-negative form of each lane.
    fn to_words(&self) -> [Words; MAX_POINTS];
    fn sum(&self, other: &Self) -> Self;
    fn difference(&self, other: &Self) -> Self;
    fn product(&self, other: &Self) -> Self;
    fn square(&self) -> Self;
    fn mask(flags: Flags) -> Self::Mask;
    /// In each lane, the one option whose mask is set.
    fn blend(options: &[(&Self, Self::Mask)]) -> Self;
    /// `other` in the mask's lanes, and `self` in the rest.
    fn replace_if(&self, mask: Self::Mask, other: &Self) -> Self;
    fn negate_if(&self, mask: Self::Mask) -> Self;
}

/// The same, with operators.
#[derive(Clone, Copy)]
pub struct Element<F>(pub F);

impl<F: Field> Element<F> {
    #[inline(always)]
    pub fn small(value: u16) -> Self {
        Self(F::small(value))
    }

    #[inline(always)]
    pub fn from_words(integers: &[Words]) -> Self {
        Self(F::from_words(integers))
    }

    #[inline(always)]
    pub fn to_words(self) -> [Words; MAX_POINTS] {
        self.0.to_words()
    }

    #[inline(always)]
    pub fn is_negative(&self) -> Flags {
        self.0.to_words().map(|words| words[0] as u8 & 1)
    }

    #[inline(always)]
    pub fn is_zero(&self) -> Flags {
        self.0.to_words().map(|[a, b, c, d]| u8::from(a | b | c | d == 0))
    }

    #[inline(always)]
    pub fn square(&self) -> Self {
        Self(self.0.square())
    }

    #[inline(always)]
    pub fn replace_if(&self, flags: Flags, other: &Self) -> Self {
        Self(self.0.replace_if(F::mask(flags), &other.0))
    }

    #[inline(always)]
    pub fn negate_if(&self, flags: Flags) -> Self {
        Self(self.0.negate_if(F::mask(flags)))
    }

    #[inline(always)]
    pub fn abs(&self) -> Self {
        self.negate_if(self.is_negative())
    }

    /// To the power (p − 5)/8 = 2^252 − 3.
    #[inline(always)]
    pub fn power(&self) -> Self {
        // Each step squares the last power so many times, and multiplies by an earlier one. The
        // exponents are 2^n − 1 for n = 1, 2, 4, 5, 10, 20, 40, 50, 100, 200 and 250, then the goal.
        const STEPS: [(usize, usize); 11] = [
            (1, 0),
            (2, 1),
            (1, 0),
            (5, 3),
            (10, 4),
            (20, 5),
            (10, 4),
            (50, 7),
            (100, 8),
            (50, 7),
            (2, 0),
        ];
        let mut powers = Vec::with_capacity(STEPS.len() + 1);
        powers.push(*self);
        for (last, &(squarings, earlier)) in STEPS.iter().enumerate() {
            let mut power = powers[last].square();
            for _ in 1..squarings {
                power = power.square();
            }
            powers.push(&power * &powers[earlier]);
        }
        powers[STEPS.len()]
    }

    /// To the power p − 2 = 8·(p − 5)/8 + 3.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        &(&self.power().square().square() * self).square() * self
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $operation:ident) => {
        impl<F: Field> $name for &Element<F> {
            type Output = Element<F>;

            #[inline(always)]
            fn $method(self, other: Self) -> Element<F> {
                Element(self.0.$operation(&other.0))
            }
        }
    };
}

operator!(Add, add, sum);
operator!(Sub, sub, difference);
operator!(Mul, mul, product);

impl<F: Field> Neg for &Element<F> {
    type Output = Element<F>;

    #[inline(always)]
    fn neg(self) -> Element<F> {
        self.negate_if([1; MAX_POINTS])
    }
}
