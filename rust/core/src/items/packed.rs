//! Items and values as they cross from a host: many to a buffer.

use crate::limits::{MAX_INPUT_BYTES, MAX_LENGTH, MAX_POSITIONS};
use crate::{Code, Fields, Result};

/// Byte strings laid end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Packed {
    /// The bytes of every entry.
    pub bytes: Vec<u8>,
    /// The length of each entry. An empty item is skipped.
    pub lengths: Vec<u32>,
    /// For each entry, one if the user gave it as text, or zero if as bytes.
    pub is_text: Vec<u8>,
}

/// One item or value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry<'a> {
    pub bytes: &'a [u8],
    pub is_text: bool,
}

impl Packed {
    /// Appends an entry.
    pub fn push(&mut self, bytes: &[u8], is_text: bool) {
        self.bytes.extend_from_slice(bytes);
        self.lengths.push(bytes.len() as u32);
        self.is_text.push(is_text.into());
    }

    /// Adds the three parts to a report.
    pub(crate) fn add_to(self, report: Fields) -> Fields {
        report
            .with_bytes("bytes", self.bytes)
            .with_bytes("lengths", bytemuck::cast_slice(&self.lengths))
            .with_bytes("isText", self.is_text)
    }
}

struct Batch {
    packed: Packed,
    first_position: usize,
    /// Where each entry starts.
    offsets: Vec<u32>,
}

/// Entries by input position, kept in the batches they arrived in.
#[derive(Default)]
pub struct Column {
    batches: Vec<Batch>,
    count: usize,
    bytes: u64,
}

impl Column {
    pub fn indexed(packed: Packed) -> Result<Self> {
        let mut column = Self::default();
        column.append_indexed(packed, "item")?;
        Ok(column)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Appends a batch. `what` names an entry in errors.
    pub fn append(&mut self, packed: Packed, what: &str) -> Result<()> {
        let total: u64 = packed.lengths.iter().map(|&length| u64::from(length)).sum();
        let is_whole = total == packed.bytes.len() as u64 && total <= u64::from(u32::MAX);
        if !is_whole || packed.lengths.len() != packed.is_text.len() {
            return Err(Code::InvalidInput.error("A batch's lengths do not describe its bytes."));
        }
        if let Some(index) = packed.lengths.iter().position(|&length| length as usize > MAX_LENGTH)
        {
            let position = self.count + index;
            return Err(Code::LimitExceeded.error(format!(
                "The {what} at position {position} is longer than {MAX_LENGTH} bytes. Pass a hash of it instead."
            )));
        }
        let first_position = self.count;
        self.count += packed.lengths.len();
        self.bytes += total;
        if self.count > MAX_POSITIONS || self.bytes > MAX_INPUT_BYTES {
            return Err(Code::LimitExceeded.error(format!(
                "This engine takes at most {MAX_POSITIONS} {what}s, repeats included, and {MAX_INPUT_BYTES} bytes of them. Split the input."
            )));
        }
        self.batches.push(Batch { packed, first_position, offsets: Vec::new() });
        Ok(())
    }

    /// As `append`, for a column that will be read with `get`.
    pub fn append_indexed(&mut self, packed: Packed, what: &str) -> Result<()> {
        self.append(packed, what)?;
        let batch = self.batches.last_mut().expect("a batch was just added");
        let mut end = 0;
        batch.offsets.extend(batch.packed.lengths.iter().map(|length| {
            end += length;
            end - length
        }));
        Ok(())
    }

    pub fn get(&self, position: usize) -> Entry<'_> {
        let after = self.batches.partition_point(|batch| batch.first_position <= position);
        let Batch { packed, first_position, offsets } = &self.batches[after - 1];
        let index = position - first_position;
        let bytes = &packed.bytes[offsets[index] as usize..][..packed.lengths[index] as usize];
        Entry { bytes, is_text: packed.is_text[index] != 0 }
    }

    /// Gives up the batches in order, so that each can be freed once it is read.
    pub fn into_batches(self) -> impl Iterator<Item = Packed> {
        self.batches.into_iter().map(|batch| batch.packed)
    }
}
