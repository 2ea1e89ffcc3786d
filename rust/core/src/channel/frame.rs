//! Cuts a byte stream into frames, however it was chunked, and catches damage to them.
//!
//! A header is the kind, a 24-bit length, those four bytes inverted, and a checksum of the
//! payload. The inverted copy exposes a damaged length at once; otherwise we would wait for
//! bytes that never come.

use crate::limits::{FRAME_HEADER as HEADER, MAX_FRAME, MAX_TOKEN};
use crate::{Error, Result};
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// Kinds lie above ASCII, so that text such as an error page fails on its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The first frame: the party's timeout, and a client's token.
    Open = 0xf8,
    /// Part of a protocol message.
    Data,
    /// The closing digests of an operation.
    End,
    /// Leave to send more.
    Credit,
    /// A sign of life.
    Alive,
    /// The last frame: an error code.
    Abort,
}

impl Kind {
    fn parse(byte: u8) -> Result<Self> {
        use Kind::*;
        let kind =
            [Open, Data, End, Credit, Alive, Abort].into_iter().find(|&kind| kind as u8 == byte);
        kind.ok_or_else(|| Error::misbehaved("bytes that are not a Hushset frame"))
    }

    fn allows(self, length: usize) -> bool {
        match self {
            Self::Open => length <= 2 * MAX_TOKEN,
            Self::Data => (1..=MAX_FRAME).contains(&length),
            Self::End => length == 64,
            Self::Credit => length == 4,
            Self::Alive => length == 0,
            Self::Abort => (1..=256).contains(&length),
        }
    }

    /// Whether the frame belongs to an operation, and so is numbered and needs credit.
    pub fn is_sequenced(self) -> bool {
        matches!(self, Self::Data | Self::End)
    }
}

pub struct Frame {
    pub kind: Kind,
    pub payload: Vec<u8>,
    pub hash: u128,
}

/// Hashes the frames of one direction. Numbering them exposes one that is lost or repeated.
#[derive(Default)]
pub struct Sequence(u64);

impl Sequence {
    fn hash(&mut self, kind: Kind, payload: &[u8]) -> u128 {
        self.0 += u64::from(kind.is_sequenced());
        xxh3_128_with_seed(payload, if kind.is_sequenced() { self.0 } else { 0 })
    }

    /// Appends a frame to `output`, and gives the hash of its payload.
    pub fn write(&mut self, kind: Kind, payload: &[u8], output: &mut Vec<u8>) -> u128 {
        let hash = self.hash(kind, payload);
        let lead = kind as u32 | (payload.len() as u32) << 8;
        output.reserve(HEADER + payload.len());
        output.extend_from_slice(bytemuck::bytes_of(&[lead, !lead, hash as u32]));
        output.extend_from_slice(payload);
        hash
    }
}

/// The bytes that a frame with this much payload takes on the wire.
pub fn framed_length(payload: usize) -> usize {
    HEADER + payload
}

#[derive(Default)]
pub struct Reader {
    header: Vec<u8>,
    payload: Vec<u8>,
    sequence: Sequence,
}

impl Reader {
    /// Takes bytes from the front of `input` until they complete a frame or run out.
    pub fn read(&mut self, input: &mut &[u8]) -> Result<Option<Frame>> {
        top_up(&mut self.header, HEADER, input);
        let Some(&first) = self.header.first() else { return Ok(None) };
        let kind = Kind::parse(first)?;
        if self.header.len() < HEADER {
            return Ok(None);
        }
        let [lead, inverse, checksum]: [u32; 3] = bytemuck::pod_read_unaligned(&self.header);
        let length = (lead >> 8) as usize;
        if lead != !inverse || !kind.allows(length) {
            return Err(Error::misbehaved("a damaged frame header"));
        }
        top_up(&mut self.payload, length, input);
        if self.payload.len() < length {
            return Ok(None);
        }
        let hash = self.sequence.hash(kind, &self.payload);
        if hash as u32 != checksum {
            return Err(Error::misbehaved("a frame that is damaged or out of order"));
        }
        self.header.clear();
        Ok(Some(Frame { kind, payload: std::mem::take(&mut self.payload), hash }))
    }

    /// Whether the frame now arriving belongs to an operation.
    pub fn is_inside_data(&self) -> bool {
        self.header.first() == Some(&(Kind::Data as u8))
    }
}

fn top_up(buffer: &mut Vec<u8>, length: usize, input: &mut &[u8]) {
    let missing = length - buffer.len();
    let (taken, rest) = input.split_at(missing.min(input.len()));
    buffer.reserve_exact(missing);
    buffer.extend_from_slice(taken);
    *input = rest;
}
