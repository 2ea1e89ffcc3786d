//! What an item's OPRF output becomes: a tag to find it by, and the keys of its label.
//!
//! A sealed label is a nonce, a masked header with its length and type, and its ChaCha20-Poly1305
//! ciphertext. All of that looks random without the keys, so random bytes pad it to any width. The
//! server can therefore widen a table of labels whose keys it no longer has.

use super::voprf::Output;
use crate::items::Entry;
use crate::suite::Rng;
use crate::{Error, Result};
use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};
use zeroize::Zeroizing;

/// Big-endian, so that tags sort as bytes do. The last bit is zero, or [`REMOVED`].
pub type Tag = [u8; 16];

/// Marks a tag as that of an item which has left.
pub const REMOVED: u8 = 1;

const NONCE: usize = 12;
const HEADER: usize = 2;
const MAC: usize = 16;

/// What sealing adds to a label's length.
pub const OVERHEAD: usize = NONCE + HEADER + MAC;

fn derive<const LENGTH: usize>(
    output: &Output,
    domain: &str,
    salt: &[u8],
) -> Zeroizing<[u8; LENGTH]> {
    let mut derived = Zeroizing::new([0; LENGTH]);
    blake3::Hasher::new_derive_key(domain)
        .update(output)
        .update(salt)
        .finalize_xof()
        .fill(&mut *derived);
    derived
}

pub fn tag(output: &Output) -> Tag {
    let mut tag: Tag = *derive(output, "hushset 1 directory tag", &[]);
    tag[15] &= !REMOVED;
    tag
}

fn cipher(output: &Output) -> ChaCha20Poly1305 {
    ChaCha20Poly1305::new((&*derive::<32>(output, "hushset 1 directory label key", &[])).into())
}

fn mask(output: &Output, nonce: &[u8; NONCE]) -> u16 {
    u16::from_le_bytes(*derive(output, "hushset 1 directory label header", nonce))
}

/// Appends a sealed label, which must be within its limit.
pub fn seal(output: &Output, label: Entry, rng: &mut Rng, sealed: &mut Vec<u8>) {
    let nonce: [u8; NONCE] = rng.random();
    let header = (label.bytes.len() as u16) << 1 | u16::from(label.is_text);
    sealed.extend(nonce);
    sealed.extend((header ^ mask(output, &nonce)).to_le_bytes());
    let start = sealed.len();
    sealed.extend(label.bytes);
    let mac = cipher(output).encrypt_inout_detached(
        &nonce.into(),
        &header.to_le_bytes(),
        (&mut sealed[start..]).into(),
    );
    sealed.extend(mac.expect("a label is far below the cipher's limit"));
}

/// Opens a sealed label, with any padding, where it lies.
pub fn open<'a>(output: &Output, sealed: &'a mut [u8]) -> Result<Entry<'a>> {
    try_open(output, sealed).ok_or_else(|| Error::misbehaved("a label that does not open"))
}

fn try_open<'a>(output: &Output, sealed: &'a mut [u8]) -> Option<Entry<'a>> {
    let (nonce, rest) = sealed.split_first_chunk_mut::<NONCE>()?;
    let (masked, rest) = rest.split_first_chunk_mut::<HEADER>()?;
    let header = u16::from_le_bytes(*masked) ^ mask(output, nonce);
    let (bytes, rest) = rest.split_at_mut_checked((header >> 1).into())?;
    let mac = rest.first_chunk::<MAC>()?;
    cipher(output)
        .decrypt_inout_detached(
            (&*nonce).into(),
            &header.to_le_bytes(),
            (&mut *bytes).into(),
            mac.into(),
        )
        .ok()?;
    let is_text = header & 1 == 1;
    (!is_text || str::from_utf8(bytes).is_ok()).then_some(Entry { bytes, is_text })
}

/// Tells two labels of one item apart, once they are sealed. It is never published or saved.
pub fn fingerprint(output: &Output, label: Entry) -> [u8; 8] {
    let typed = [&[u8::from(label.is_text)], label.bytes].concat();
    *derive(output, "hushset 1 directory label fingerprint", &typed)
}
