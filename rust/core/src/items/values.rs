//! The value that goes with each member, and its form at a fixed width.

use super::{Column, Entry, Items, SKIPPED};
use crate::context::Context;
use crate::{Code, Error, Result};

#[derive(Default)]
pub struct Values {
    column: Column,
    /// Where each member first appears.
    positions: Vec<u32>,
    pub longest: usize,
}

impl Values {
    /// Pairs each member with its first value. If `must_agree`, a repeat must have the same.
    pub async fn collect(
        run: &Context,
        items: &Items,
        column: Column,
        must_agree: bool,
    ) -> Result<Self> {
        let (mut positions, mut longest) = (Vec::with_capacity(items.distinct), 0);
        let mut work = 0;
        for (position, &member) in items.member_at.iter().enumerate() {
            let value = column.get(position);
            if let Some(&first) = positions.get(member as usize) {
                if must_agree && column.get(first as usize) != value {
                    return Err(Code::InvalidInput.error(format!(
                        "Positions {first} and {position} have the same item but different values. Keep one of them."
                    )));
                }
            } else if member != SKIPPED {
                positions.push(position as u32);
                longest = longest.max(value.bytes.len());
            }
            run.tally(&mut work, value.bytes.len()).await;
        }
        Ok(Self { column, positions, longest })
    }

    /// A dummy's value is empty.
    pub fn of(&self, member: usize) -> Entry<'_> {
        self.positions
            .get(member)
            .map_or(Entry::default(), |&position| self.column.get(position as usize))
    }
}

impl<'a> Entry<'a> {
    /// The width of an entry padded to `length`: its true length and type come first.
    pub fn padded_width(length: usize) -> usize {
        4 + length
    }

    /// Adds the padded form into `target`, which is at least as wide.
    pub fn xor_padded_into(self, target: &mut [u8]) {
        let header = (self.bytes.len() as u32) << 1 | u32::from(self.is_text);
        crate::bits::xor_into(target, &header.to_le_bytes());
        crate::bits::xor_into(&mut target[4..], self.bytes);
    }

    /// Reads the padded form, which came from the peer.
    pub fn from_padded(padded: &'a [u8]) -> Result<Self> {
        let header: u32 = bytemuck::pod_read_unaligned(&padded[..4]);
        let bytes = padded[4..]
            .get(..(header >> 1) as usize)
            .ok_or_else(|| Error::misbehaved("a false length"))?;
        let is_text = header & 1 == 1;
        if is_text && str::from_utf8(bytes).is_err() {
            return Err(Error::misbehaved("text that is not UTF-8"));
        }
        Ok(Self { bytes, is_text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_false_length_or_broken_text_is_refused() {
        assert_eq!(
            Entry::from_padded(&[2, 0, 0, 0, 255, 0]),
            Ok(Entry { bytes: &[255], is_text: false })
        );
        for padded in [[6, 0, 0, 0, 1, 2], [3, 0, 0, 0, 255, 0], [255; 6]] {
            assert_eq!(Entry::from_padded(&padded).unwrap_err().code, Code::PeerMisbehaved);
        }
    }
}
