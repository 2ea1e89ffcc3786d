//! 128 random OTs from ristretto255, by Masny and Rindal (CCS 2019). They hold against a
//! malicious party too.
//!
//! 1. The sender draws a and sends A = aG.
//! 2. For OT i with choice c, the receiver draws b and a uniform point R[1−c], sets
//!    R[c] = bG − H(i, c, R[1−c]), and sends both. The pair is uniform whichever c is.
//! 3. The sender's key j comes from a·M_j, where M_j = R[j] + H(i, j, R[1−j]).
//! 4. The receiver's key comes from bA = a·M_c. It knows no logarithm of M_{1−c}.

use super::{ChosenKeys, KeyPairs};
use crate::context::{Context, slices};
use crate::curve::group::{self, Encoding};
use crate::security::COMPUTATIONAL;
use crate::{Error, Result};
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT;
use curve25519_dalek::ristretto::{RistrettoBasepointTable, RistrettoPoint};
use curve25519_dalek::traits::IsIdentity;
use hushset_kernels::{Block, Secret};
use subtle::{Choice, ConditionallySelectable};
use zeroize::Zeroizing;

pub const COUNT: usize = COMPUTATIONAL;

/// OTs in one step and one message, so that the sender starts while the receiver goes on.
pub(super) const BATCH: usize = 16;

pub async fn send(run: &mut Context) -> Result<KeyPairs> {
    let a = group::random_scalar(&mut run.rng);
    let public = (RISTRETTO_BASEPOINT_POINT * *a).compress().0;
    run.channel.send(&public).await;

    let hashes = Hashes::new(run, public);
    let half_a = Zeroizing::new(a.div_by_2());
    let mut keys = Secret::with_capacity(COUNT);
    for batch in slices(COUNT, BATCH) {
        let pairs: [[Encoding; 2]; BATCH] = run.channel.receive_value().await?;
        let mut halves = Zeroizing::new(Vec::with_capacity(2 * BATCH));
        for (i, pair) in batch.clone().zip(&pairs) {
            for j in 0..2 {
                let m = group::decode(&pair[j])? + hashes.point(i, j as u8, &pair[1 - j]);
                if m.is_identity() {
                    return Err(Error::misbehaved("an invalid point"));
                }
                halves.push(m * *half_a);
            }
        }
        let shared = Zeroizing::new(group::encode_doubles(&halves));
        for ((i, pair), shared) in batch.zip(&pairs).zip(shared.chunks(2)) {
            keys.push([0, 1].map(|j| hashes.key(i, j, pair, &shared[usize::from(j)])));
        }
        run.checkpoint().await;
    }
    Ok(keys)
}

/// Bit i of `choices` is the choice of OT i.
pub async fn receive(run: &mut Context, choices: &Block) -> Result<ChosenKeys> {
    // Building this table costs less than shipping it in every page's download.
    let base_table = Box::new(RistrettoBasepointTable::create(&RISTRETTO_BASEPOINT_POINT));
    let public: Encoding = run.channel.receive_value().await?;
    let public_table = Box::new(RistrettoBasepointTable::create(&group::decode(&public)?));

    let hashes = Hashes::new(run, public);
    let mut keys = Secret::with_capacity(COUNT);
    for batch in slices(COUNT, BATCH) {
        let choice = |i: usize| (choices >> i) as u8 & 1;
        let uniform: Vec<_> = batch.clone().map(|_| group::random_point(&mut run.rng)).collect();
        let (mut pairs, mut halves) = (Vec::new(), Zeroizing::new(Vec::with_capacity(BATCH)));
        for (i, mut other) in batch.clone().zip(group::encode_doubles(&uniform)) {
            let b = group::random_scalar(&mut run.rng);
            let mut own = (&*base_table * &*b - hashes.point(i, choice(i), &other)).compress().0;
            for (own, other) in own.iter_mut().zip(&mut other) {
                u8::conditional_swap(own, other, Choice::from(choice(i)));
            }
            pairs.push([own, other]);
            halves.push(&*public_table * &b.div_by_2());
        }
        run.channel.send(pairs.as_flattened().as_flattened()).await;
        let shared = Zeroizing::new(group::encode_doubles(&halves));
        for ((i, pair), shared) in batch.zip(&pairs).zip(shared.iter()) {
            keys.push(hashes.key(i, choice(i), pair, shared));
        }
        run.checkpoint().await;
    }
    Ok(keys)
}

pub(super) struct Hashes {
    point_key: [u8; 32],
    derive_key: [u8; 32],
    public: Encoding,
}

impl Hashes {
    pub(super) fn new(run: &mut Context, public: Encoding) -> Self {
        let (point_key, derive_key) =
            (run.primitives.key("base OT point"), run.primitives.key("base OT key"));
        Self { point_key, derive_key, public }
    }

    pub(super) fn point(&self, i: usize, j: u8, other: &Encoding) -> RistrettoPoint {
        let mut uniform = [0; 64];
        let mut hasher = blake3::Hasher::new_keyed(&self.point_key);
        hasher.update(&[i as u8, j]).update(other).finalize_xof().fill(&mut uniform);
        RistrettoPoint::from_uniform_bytes(&uniform)
    }

    /// Without i and j here, a receiver could force equal keys across the batch.
    pub(super) fn key(&self, i: usize, j: u8, pair: &[Encoding; 2], shared: &Encoding) -> Block {
        let mut hasher = blake3::Hasher::new_keyed(&self.derive_key);
        hasher
            .update(&[i as u8, j])
            .update(&self.public)
            .update(pair.as_flattened())
            .update(shared);
        bytemuck::pod_read_unaligned(&hasher.finalize().as_bytes()[..16])
    }
}
