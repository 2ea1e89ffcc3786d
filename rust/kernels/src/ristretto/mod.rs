//! Many ristretto255 points times secret scalars, one point per lane (RFC 9496).
//!
//! The field is held in 51-bit integers where the CPU has AVX-512 IFMA, and otherwise in doubles: WebAssembly
//! has no wide integer product, but it does multiply two doubles at once. All backends give the same bytes.
//!
//! No branch or address depends on a scalar or on a valid point.

mod codec;
pub(crate) mod doubles;
mod field;
#[cfg(target_arch = "x86_64")]
mod ifma;
mod point;

use crate::Backend;
use crate::backend::Kernel;
use crate::lanes::Lanes;
use field::{Field, MAX_POINTS};
use point::{Digits, Point};
use zeroize::Zeroizing;

/// A point as it goes on the wire.
pub type Encoding = [u8; 32];

/// Points to multiply.
#[derive(Clone, Copy)]
pub enum Points<'a> {
    /// Uniform bytes, to be mapped to the group.
    Uniform(&'a [[u8; 64]]),
    /// Encodings, to be checked.
    Encoded(&'a [Encoding]),
}

impl Points<'_> {
    fn count(self) -> usize {
        match self {
            Self::Uniform(points) => points.len(),
            Self::Encoded(points) => points.len(),
        }
    }
}

/// The encodings of 2·scalar·P: doubling lets a whole batch share one inversion. Gives nothing if
/// an encoding is invalid or is the identity's.
///
/// `scalars` has one for each point, or one for all. Each is little-endian, not zero, and below the
/// group's order.
pub fn multiply_and_double(
    backend: Backend,
    scalars: &[[u8; 32]],
    points: Points,
) -> Option<Vec<Encoding>> {
    assert!(scalars.len() == 1 || scalars.len() == points.count());
    #[cfg(target_arch = "x86_64")]
    if backend.has_ifma() {
        // SAFETY: the backend has just said that the CPU has the instructions.
        return unsafe { ifma::multiply(scalars, points) };
    }
    let mut products = None;
    backend.run(Multiply { scalars, points, products: &mut products });
    products
}

/// Each lane's scalar in base 16, with digits from −8 to 7, lowest first. Lanes past the last
/// scalar repeat it.
#[inline(never)]
fn signed_digits(scalars: &[[u8; 32]]) -> Zeroizing<[Digits; 64]> {
    let mut digits = Zeroizing::new([[0; MAX_POINTS]; 64]);
    for lane in 0..MAX_POINTS {
        let (scalar, mut carry) = (&scalars[lane.min(scalars.len() - 1)], 0);
        for (place, lanes) in digits.iter_mut().enumerate() {
            let value = (scalar[place / 2] >> (4 * (place % 2)) & 15) as i8 + carry;
            carry = (value + 8) >> 4;
            lanes[lane] = value - 16 * carry;
        }
    }
    digits
}

struct Multiply<'a> {
    scalars: &'a [[u8; 32]],
    points: Points<'a>,
    products: &'a mut Option<Vec<Encoding>>,
}

impl Kernel for Multiply<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        *self.products = multiply::<doubles::Sum<V::Reals>>(self.scalars, self.points);
    }
}

#[inline(always)]
fn multiply<F: Field>(scalars: &[[u8; 32]], points: Points) -> Option<Vec<Encoding>> {
    let (count, mut digits) = (points.count(), Zeroizing::new([[0; MAX_POINTS]; 64]));
    let mut products: Vec<Point<F>> = Vec::with_capacity(count.div_ceil(F::LANES));
    for first in (0..count).step_by(F::LANES) {
        let lanes = first..count.min(first + F::LANES);
        if first < scalars.len() {
            digits = signed_digits(&scalars[first..]);
        }
        let point = match points {
            Points::Uniform(points) => codec::from_uniform(&points[lanes]),
            Points::Encoded(points) => codec::decode(&points[lanes])?,
        };
        products.push(point.times(&digits));
    }
    let mut encodings = codec::encode_doubles(&products);
    encodings.truncate(count);
    Some(encodings)
}
