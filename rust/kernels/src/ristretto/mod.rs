//! Many ristretto255 points times one secret scalar, one point per lane (RFC 9496).
//!
//! The field is held in doubles. WebAssembly has no wide integer product, but it does multiply two
//! doubles at once, and AVX-512 eight. Every sum and product is exact, so all backends agree.
//!
//! No branch or address depends on the scalar or on a valid point.

mod codec;
pub(crate) mod field;
mod point;

use crate::Backend;
use crate::backend::Kernel;
use crate::lanes::{Lanes, Reals};
use point::Point;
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

/// The encodings of 2·scalar·P: doubling lets a whole batch share one inversion. Gives nothing if
/// an encoding is invalid or is the identity's.
///
/// The scalar is little-endian, not zero, and below the group's order.
pub fn multiply_and_double(
    backend: Backend,
    scalar: &[u8; 32],
    points: Points,
) -> Option<Vec<Encoding>> {
    let mut products = None;
    backend.run(Multiply { digits: &signed_digits(scalar), points, products: &mut products });
    products
}

/// The scalar in base 16, with digits from −8 to 7, lowest first.
fn signed_digits(scalar: &[u8; 32]) -> Zeroizing<[i8; 64]> {
    let (mut digits, mut carry) = (Zeroizing::new([0; 64]), 0);
    for (place, digit) in digits.iter_mut().enumerate() {
        let value = (scalar[place / 2] >> (4 * (place % 2)) & 15) as i8 + carry;
        carry = (value + 8) >> 4;
        *digit = value - 16 * carry;
    }
    digits
}

struct Multiply<'a> {
    digits: &'a [i8; 64],
    points: Points<'a>,
    products: &'a mut Option<Vec<Encoding>>,
}

impl Kernel for Multiply<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        *self.products = multiply::<V::Reals>(self.digits, self.points);
    }
}

#[inline(always)]
fn multiply<R: Reals>(digits: &[i8; 64], points: Points) -> Option<Vec<Encoding>> {
    let count = match points {
        Points::Uniform(points) => points.len(),
        Points::Encoded(points) => points.len(),
    };
    let mut products: Vec<Point<R>> = Vec::with_capacity(count.div_ceil(R::COUNT));
    for first in (0..count).step_by(R::COUNT) {
        let lanes = first..count.min(first + R::COUNT);
        let point = match points {
            Points::Uniform(points) => codec::from_uniform(&points[lanes]),
            Points::Encoded(points) => codec::decode(&points[lanes])?,
        };
        products.push(point.times(digits));
    }
    let mut encodings = codec::encode_doubles(&products);
    encodings.truncate(count);
    Some(encodings)
}
