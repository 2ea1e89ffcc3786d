//! RFC 9497 in verifiable mode, with ristretto255 and SHA-512.
//!
//! The client learns F(key, x) for each of its inputs, with one proof that the key is the public
//! one. The server sees uniform points, and so learns only how many there are.
//!
//! The proof is about two weighted sums over the whole batch. Each function here takes a part of
//! the batch and gives that part's share of the sums, so that threads can divide the work.

use crate::curve::group::{self, Encoding};
use crate::{Error, Result};
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as GENERATOR;
use curve25519_dalek::traits::VartimeMultiscalarMul;
use curve25519_dalek::{RistrettoPoint, Scalar};
use hushset_kernels::ristretto::Points;
use sha2::{Digest, Sha512};
use zeroize::Zeroizing;

const CONTEXT: &[u8] = b"OPRFV1-\x01-ristretto255-SHA512";

pub type Output = [u8; 64];

/// The challenge, then the response.
pub type Proof = [[u8; 32]; 2];

/// Appends `bytes` after their 16-bit length, which callers have checked.
fn frame(transcript: &mut Vec<u8>, bytes: &[u8]) {
    transcript.extend(u16::try_from(bytes.len()).expect("a checked length").to_be_bytes());
    transcript.extend(bytes);
}

/// `expand_message_xmd` of RFC 9380, for one block of output.
fn expand(purpose: &[u8], message: &[u8]) -> [u8; 64] {
    let finish = |hasher: Sha512| {
        let length = (purpose.len() + CONTEXT.len()) as u8;
        hasher.chain_update(purpose).chain_update(CONTEXT).chain_update([length]).finalize()
    };
    let first =
        finish(Sha512::new_with_prefix([0; 128]).chain_update(message).chain_update([0, 64, 0]));
    finish(Sha512::new_with_prefix(first).chain_update([1])).into()
}

fn hash_to_scalar(message: &[u8]) -> Scalar {
    Scalar::from_bytes_mod_order_wide(&expand(b"HashToScalar-", message))
}

/// The kernel doubles its products, so it takes half of each scalar.
fn multiply(scalars: &[Scalar], points: Points) -> Result<Vec<Encoding>> {
    let halves: Vec<_> = scalars.iter().map(|scalar| scalar.div_by_2().to_bytes()).collect();
    group::multiply_and_double(&Zeroizing::new(halves), points)
        .ok_or_else(|| Error::misbehaved("an invalid point"))
}

fn multiply_hashed(scalars: &[Scalar], inputs: &[&[u8]]) -> Result<Vec<Encoding>> {
    let uniform: Vec<_> = inputs.iter().map(|input| expand(b"HashToGroup-", input)).collect();
    multiply(scalars, Points::Uniform(&uniform))
}

fn outputs(inputs: &[&[u8]], points: Vec<Encoding>) -> Zeroizing<Vec<Output>> {
    let mut transcript = Zeroizing::new(Vec::new());
    let output = |(input, point): (&&[u8], &Encoding)| {
        transcript.clear();
        frame(&mut transcript, input);
        frame(&mut transcript, point);
        Sha512::new_with_prefix(&*transcript).chain_update(b"Finalize").finalize().into()
    };
    Zeroizing::new(inputs.iter().zip(Zeroizing::new(points).iter()).map(output).collect())
}

/// Consecutive pairs of a batch, from the index `first`.
pub struct Part<'a> {
    pub public_key: &'a Encoding,
    pub first: usize,
    pub blinded: &'a [Encoding],
    pub evaluated: &'a [Encoding],
}

impl Part<'_> {
    /// Each weight depends on its own pair, so the server cannot make two wrong points cancel.
    fn weights(&self) -> Vec<Scalar> {
        let mut transcript = Vec::new();
        frame(&mut transcript, self.public_key);
        frame(&mut transcript, &[b"Seed-", CONTEXT].concat());
        let seed = Sha512::digest(&transcript);
        let weight = |(index, (blinded, evaluated)): (usize, (&Encoding, &Encoding))| {
            transcript.clear();
            frame(&mut transcript, &seed);
            transcript.extend(u16::try_from(index).expect("a checked batch size").to_be_bytes());
            frame(&mut transcript, blinded);
            frame(&mut transcript, evaluated);
            transcript.extend(b"Composite");
            hash_to_scalar(&transcript)
        };
        (self.first..).zip(self.blinded.iter().zip(self.evaluated)).map(weight).collect()
    }

    /// This part's share of the RFC's M, which is all that the server needs.
    pub fn blinded_sum(&self) -> Result<RistrettoPoint> {
        weighted_sum_vartime(&self.weights(), self.blinded)
    }

    /// This part's shares of M and Z.
    pub fn sums(&self) -> Result<[RistrettoPoint; 2]> {
        let weights = self.weights();
        Ok([
            weighted_sum_vartime(&weights, self.blinded)?,
            weighted_sum_vartime(&weights, self.evaluated)?,
        ])
    }
}

/// The weights and points are all on the wire, so its timing tells nothing.
fn weighted_sum_vartime(weights: &[Scalar], points: &[Encoding]) -> Result<RistrettoPoint> {
    let points = points.iter().map(group::decode).collect::<Result<Vec<_>>>()?;
    Ok(RistrettoPoint::vartime_multiscalar_mul(weights, &points))
}

fn challenge(public_key: &Encoding, points: [RistrettoPoint; 4]) -> Scalar {
    let mut transcript = Vec::new();
    frame(&mut transcript, public_key);
    points.iter().for_each(|point| frame(&mut transcript, point.compress().as_bytes()));
    transcript.extend(b"Challenge");
    hash_to_scalar(&transcript)
}

pub struct ServerKey {
    secret: Zeroizing<Scalar>,
    pub public: Encoding,
}

impl ServerKey {
    /// The RFC's `DeriveKeyPair`. It would try again on a scalar of zero, whose chance is 2^−252.
    pub fn derive(seed: &[u8; 32], info: &[u8]) -> Self {
        let mut input = Zeroizing::new(Vec::with_capacity(35 + info.len()));
        input.extend(seed);
        frame(&mut input, info);
        input.push(0);
        let wide = Zeroizing::new(expand(b"DeriveKeyPair", &input));
        let secret = Zeroizing::new(Scalar::from_bytes_mod_order_wide(&wide));
        Self { public: (GENERATOR * *secret).compress().0, secret }
    }

    /// The function on inputs of the server's own.
    pub fn evaluate(&self, inputs: &[&[u8]]) -> Result<Zeroizing<Vec<Output>>> {
        Ok(outputs(inputs, multiply_hashed(std::slice::from_ref(&self.secret), inputs)?))
    }

    pub fn evaluate_blinded(&self, blinded: &[Encoding]) -> Result<Vec<Encoding>> {
        multiply(std::slice::from_ref(&self.secret), Points::Encoded(blinded))
    }

    /// Two proofs with one `nonce` would give the key away.
    pub fn prove(&self, m: RistrettoPoint, nonce: &Scalar) -> Proof {
        let c = challenge(&self.public, [m, m * *self.secret, GENERATOR * nonce, m * nonce]);
        [c.to_bytes(), (nonce - c * *self.secret).to_bytes()]
    }
}

pub fn blind(inputs: &[&[u8]], blinds: &[Scalar]) -> Result<Vec<Encoding>> {
    multiply_hashed(blinds, inputs)
}

/// The outputs must not be used until the batch's proof has passed [`verify`].
pub fn finalize(
    inputs: &[&[u8]],
    blinds: &[Scalar],
    evaluated: &[Encoding],
) -> Result<Zeroizing<Vec<Output>>> {
    let mut inverses = Zeroizing::new(blinds.to_vec());
    Scalar::invert_batch_alloc(&mut inverses);
    Ok(outputs(inputs, multiply(&inverses, Points::Encoded(evaluated))?))
}

pub fn verify(public_key: &Encoding, [m, z]: [RistrettoPoint; 2], proof: &Proof) -> Result<()> {
    let refusal = || Error::misbehaved("an answer that was not made with the directory's key");
    let [Some(c), Some(s)] = proof.map(|bytes| Scalar::from_canonical_bytes(bytes).into_option())
    else {
        return Err(refusal());
    };
    let commitments = [GENERATOR * s + group::decode(public_key)? * c, m * s + z * c];
    if challenge(public_key, [m, z, commitments[0], commitments[1]]) == c {
        Ok(())
    } else {
        Err(refusal())
    }
}
