//! A batch of multiplications by one scalar, as bytes in and bytes out, so that any thread or
//! Worker can do it.

use super::group::{self, Encoding};
use crate::{Error, Result};
use curve25519_dalek::Scalar;
use hushset_kernels::ristretto::Points;
use zeroize::Zeroizing;

/// Points in one job: a few milliseconds in WebAssembly, and enough to share out the inversion.
const POINTS: usize = 64;

/// How a job's points are given.
#[derive(Clone, Copy)]
pub enum Form {
    /// 64 uniform bytes each, to be mapped to the group.
    Uniform = 64,
    /// 32-byte encodings from the peer.
    Encoded = 32,
}

/// Cuts `points` into jobs. Each holds the key, so each is a secret.
pub fn split(form: Form, key: &Scalar, points: &[u8]) -> Vec<Zeroizing<Vec<u8>>> {
    // The batch encoder doubles each point.
    let half = Zeroizing::new(key.div_by_2());
    let job =
        |points: &[u8]| Zeroizing::new([&[form as u8], &half.as_bytes()[..], points].concat());
    points.chunks(POINTS * form as usize).map(job).collect()
}

/// Does a job from [`Step::Job`](crate::Step::Job). It needs no state, and may run on any thread.
///
/// The result is the encoded products, or empty if a point is invalid or the job is malformed.
pub fn perform_job(job: &[u8]) -> Vec<u8> {
    let products = || {
        let (&form, rest) = job.split_first()?;
        let (half, bytes) = rest.split_first_chunk()?;
        let points = if form == Form::Uniform as u8 {
            Points::Uniform(bytes.as_chunks().0)
        } else {
            Points::Encoded(bytes.as_chunks().0)
        };
        group::multiply_and_double(std::slice::from_ref(half), points)
    };
    products().unwrap_or_default().into_flattened()
}

/// Joins the jobs' results.
pub fn join(results: &[Vec<u8>]) -> Result<Vec<Encoding>> {
    if results.iter().any(Vec::is_empty) {
        return Err(Error::misbehaved("an invalid point"));
    }
    Ok(results.concat().as_chunks().0.to_vec())
}
