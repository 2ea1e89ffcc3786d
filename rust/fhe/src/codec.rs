//! Polynomials, ciphertexts and keys on the wire. Every length is fixed and every residue is checked,
//! since the library's own readers trust what they are given.

use crate::scheme::{FITS, Ring, SLOTS, Scheme, WORKING, poly};
use fhe::bfv::traits::TryConvertFrom;
use fhe::bfv::{Ciphertext, RelinearizationKey};
use fhe::proto::bfv as proto;
use fhe_math::rq::{Context, Poly, Representation};
use fhe_traits::{DeserializeWithContext, Serialize};
use hushset_core::{Error, Result};
use std::sync::Arc;

const SEED: usize = 32;

fn poly_bytes(moduli: &[u64]) -> usize {
    moduli.iter().map(|modulus| (modulus.ilog2() as usize + 1) * SLOTS / 8).sum()
}

pub fn key_bytes(scheme: &Scheme) -> usize {
    SEED + scheme.working_moduli().len() * poly_bytes(scheme.moduli)
}

pub fn fresh_bytes(scheme: &Scheme) -> usize {
    SEED + poly_bytes(scheme.working_moduli())
}

pub fn reply_bytes(scheme: &Scheme) -> usize {
    2 * poly_bytes(&scheme.moduli[..1])
}

fn write_poly(poly: &Poly, bytes: &mut Vec<u8>) {
    for (residues, modulus) in poly.coefficients().outer_iter().zip(poly.ctx().moduli_operators()) {
        bytes.extend(modulus.serialize_vec(residues.as_slice().expect(FITS)));
    }
}

fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    bytes.split_off(..length).ok_or_else(|| Error::misbehaved("a ciphertext that is cut short"))
}

fn read_poly(bytes: &mut &[u8], context: &Arc<Context>, form: Representation) -> Result<Poly> {
    let mut residues = Vec::with_capacity(context.moduli().len() * SLOTS);
    for modulus in context.moduli_operators() {
        let row = modulus.deserialize_vec(take(bytes, modulus.serialization_length(SLOTS))?);
        if row.iter().any(|&residue| residue >= **modulus) {
            return Err(Error::misbehaved("a ciphertext with a number out of range"));
        }
        residues.extend(row);
    }
    Ok(poly(residues, context, form))
}

/// The uniform half of a key or of a fresh ciphertext travels as its seed.
pub fn write_key(ring: &Ring, key: &RelinearizationKey) -> Vec<u8> {
    let parts = proto::RelinearizationKey::from(key).ksk.expect(FITS);
    let mut bytes = parts.seed;
    for part in parts.c0 {
        write_poly(&Poly::from_bytes(&part, &ring.keys).expect(FITS), &mut bytes);
    }
    bytes
}

pub fn read_key(ring: &Ring, mut bytes: &[u8]) -> Result<RelinearizationKey> {
    let seed = take(&mut bytes, SEED)?.into();
    let part = |_| Ok(read_poly(&mut bytes, &ring.keys, Representation::NttShoup)?.to_bytes());
    let c0 = ring.working.moduli().iter().map(part).collect::<Result<_>>()?;
    let parts =
        proto::KeySwitchingKey { c0, seed, ciphertext_level: WORKING as u32, ..Default::default() };
    let key = proto::RelinearizationKey { ksk: Some(parts) };
    Ok(RelinearizationKey::try_convert_from(&key, &ring.parameters).expect(FITS))
}

pub fn write_fresh(seed: [u8; SEED], body: &Poly) -> Vec<u8> {
    let mut bytes = seed.into();
    write_poly(body, &mut bytes);
    bytes
}

pub fn read_fresh(ring: &Ring, mut bytes: &[u8]) -> Result<[Poly; 2]> {
    let seed = take(&mut bytes, SEED)?.try_into().expect("it has the length");
    let body = read_poly(&mut bytes, &ring.working, Representation::Ntt)?;
    Ok([body, Poly::random_from_seed(&ring.working, Representation::Ntt, seed)])
}

/// Switches the modulus down to the first prime.
pub fn write_reply(ring: &Ring, mut ciphertext: Ciphertext) -> Vec<u8> {
    let mut bytes = Vec::new();
    for part in ciphertext.iter_mut() {
        part.disallow_variable_time_computations();
        part.change_representation(Representation::PowerBasis);
        part.switch_down_to(&ring.last).expect(FITS);
        write_poly(part, &mut bytes);
    }
    bytes
}

pub fn read_reply(ring: &Ring, mut bytes: &[u8]) -> Result<Ciphertext> {
    let mut part = || read_poly(&mut bytes, &ring.last, Representation::PowerBasis);
    Ok(ring.ciphertext([part()?, part()?]))
}
