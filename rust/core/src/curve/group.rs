//! ristretto255: secrets, and points to and from the wire.

use crate::suite::Rng;
use crate::{Error, Result};
use curve25519_dalek::Scalar;
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use curve25519_dalek::traits::IsIdentity;
use hushset_kernels::Backend;
use hushset_kernels::ristretto::{self, Points};
use zeroize::Zeroizing;

pub use hushset_kernels::ristretto::Encoding;

pub fn random_scalar(rng: &mut Rng) -> Zeroizing<Scalar> {
    Zeroizing::new(Scalar::from_bytes_mod_order_wide(&Zeroizing::new(rng.random())))
}

/// A uniform point whose logarithm nobody knows.
pub fn random_point(rng: &mut Rng) -> RistrettoPoint {
    RistrettoPoint::from_uniform_bytes(&rng.random())
}

/// Reads a point from the peer. The identity is refused: every key maps it to itself.
pub fn decode(encoding: &Encoding) -> Result<RistrettoPoint> {
    let point = CompressedRistretto(*encoding).decompress();
    point.filter(|point| !point.is_identity()).ok_or_else(|| Error::misbehaved("an invalid point"))
}

/// Encodes 2P for each P, with one inversion for the whole batch. Halve the scalar to undo it.
pub fn encode_doubles(points: &[RistrettoPoint]) -> Vec<Encoding> {
    RistrettoPoint::double_and_compress_batch(points).into_iter().map(|point| point.0).collect()
}

/// As [`ristretto::multiply_and_double`], by the fastest means on this machine.
pub fn multiply_and_double(halves: &[[u8; 32]], points: Points) -> Option<Vec<Encoding>> {
    let backend = Backend::best();
    if backend.is_vectorised() {
        ristretto::multiply_and_double(backend, halves, points)
    } else {
        one_by_one(halves, points)
    }
}

/// Without vectors, curve25519-dalek's 64-bit integers are faster than the kernel's doubles.
pub(super) fn one_by_one(halves: &[[u8; 32]], points: Points) -> Option<Vec<Encoding>> {
    let points: Vec<_> = match points {
        Points::Uniform(inputs) => inputs.iter().map(RistrettoPoint::from_uniform_bytes).collect(),
        Points::Encoded(inputs) => {
            inputs.iter().map(|input| decode(input).ok()).collect::<Option<_>>()?
        }
    };
    let product = |(point, half): (&RistrettoPoint, &[u8; 32])| {
        point * *Zeroizing::new(Scalar::from_bytes_mod_order(*half))
    };
    Some(encode_doubles(&points.iter().zip(halves.iter().cycle()).map(product).collect::<Vec<_>>()))
}
