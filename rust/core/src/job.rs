//! A job from [`Fields`] to `Fields`. The host writes it, so a field that is missing or misshapen is our own fault.

use crate::items::Entry;
use crate::{Code, Error, Fields, Result};
use curve25519_dalek::RistrettoPoint;
use curve25519_dalek::ristretto::CompressedRistretto;
use zeroize::Zeroizing;

/// Gives the result's fields, or for a failure the fields `code` and `message`.
pub fn perform_with(job: &[u8], perform: impl FnOnce(&Job) -> Result<Fields>) -> Vec<u8> {
    let fields = Job::read(job).and_then(|job| perform(&job)).unwrap_or_else(|error| {
        Fields::default().with("code", error.code.name()).with("message", &error.message)
    });
    Zeroizing::new(fields).encode()
}

pub fn malformed() -> Error {
    Code::Internal.error("The host made a job that is malformed.")
}

pub struct Job(Zeroizing<Fields>);

impl Job {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Zeroizing::new(Fields::decode(bytes).ok_or_else(malformed)?)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.bytes(name).is_some()
    }

    pub fn bytes(&self, name: &str) -> Result<&[u8]> {
        self.0.bytes(name).ok_or_else(malformed)
    }

    pub fn number(&self, name: &str) -> Result<usize> {
        self.0.text(name).and_then(|text| text.parse().ok()).ok_or_else(malformed)
    }

    pub fn array<const LENGTH: usize>(&self, name: &str) -> Result<&[u8; LENGTH]> {
        self.bytes(name)?.try_into().map_err(|_| malformed())
    }

    pub fn list<const LENGTH: usize>(&self, name: &str) -> Result<&[[u8; LENGTH]]> {
        let (list, rest) = self.bytes(name)?.as_chunks();
        if rest.is_empty() { Ok(list) } else { Err(malformed()) }
    }

    /// Byte strings that lie end to end in the field `name`, with their lengths in `lengths`.
    fn strings(&self, name: &str, lengths: &str) -> Result<Vec<&[u8]>> {
        let mut bytes = self.bytes(name)?;
        let next =
            |&length| bytes.split_off(..u32::from_le_bytes(length) as usize).ok_or_else(malformed);
        self.list(lengths)?.iter().map(next).collect()
    }

    pub fn items(&self) -> Result<Vec<&[u8]>> {
        self.strings("items", "itemLengths")
    }

    pub fn labels(&self) -> Result<Vec<Entry<'_>>> {
        let typed =
            self.strings("labels", "labelLengths")?.into_iter().zip(self.bytes("labelIsText")?);
        Ok(typed.map(|(bytes, &is_text)| Entry { bytes, is_text: is_text != 0 }).collect())
    }

    /// Adds up the shares of a proof's sum, which earlier jobs gave.
    pub fn total(&self, name: &str) -> Result<RistrettoPoint> {
        let share = |&encoding| CompressedRistretto(encoding).decompress().ok_or_else(malformed);
        self.list(name)?.iter().map(share).sum()
    }
}
