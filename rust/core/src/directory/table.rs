//! Tables: sorted tags, each with a sealed label of one width. A build, an update and a compaction
//! are all the same merge, in which the latest row for a tag stands.

use super::entry::{self, REMOVED, Tag};
use super::voprf::Output;
use crate::items::Entry;
use crate::suite::Rng;
use crate::{Code, Result};

#[derive(Clone, Copy)]
pub struct Row<'a> {
    tag: Tag,
    sealed: &'a [u8],
    /// Present if the row comes from the input that is being read.
    source: Option<Source>,
}

#[derive(Clone, Copy, Default)]
struct Source {
    position: u32,
    fingerprint: [u8; 8],
}

impl Row<'_> {
    fn item(&self) -> u128 {
        u128::from_be_bytes(self.tag) >> 1
    }
}

/// Appends what follows a tag in a labelled row, while it waits for the rest of the input.
pub fn stage_label(
    output: &Output,
    position: u32,
    label: Entry,
    rng: &mut Rng,
    staged: &mut Vec<u8>,
) {
    staged.extend(position.to_le_bytes());
    staged.extend(entry::fingerprint(output, label));
    staged.extend(((label.bytes.len() + entry::OVERHEAD) as u16).to_le_bytes());
    entry::seal(output, label, rng, staged);
}

fn take<const LENGTH: usize>(bytes: &mut &[u8]) -> Option<[u8; LENGTH]> {
    bytes.split_off(..LENGTH)?.try_into().ok()
}

/// Rows to merge, earliest first. A reader gives nothing if its bytes are cut short.
#[derive(Default)]
pub struct Rows<'a>(Vec<Row<'a>>);

pub struct Table {
    pub tags: Vec<Tag>,
    pub labels: Vec<u8>,
    /// How many staged rows repeated an earlier one.
    pub duplicates: usize,
}

impl<'a> Rows<'a> {
    /// Reads tables, each as its 32-bit count and width, its tags, and its labels.
    pub fn read_tables(&mut self, mut bytes: &'a [u8]) -> Option<()> {
        while !bytes.is_empty() {
            let [count, width] =
                bytemuck::cast::<_, [u32; 2]>(take::<8>(&mut bytes)?).map(|n| n as usize);
            for &tag in bytes.split_off(..count.checked_mul(16)?)?.as_chunks().0 {
                self.0.push(Row { tag, sealed: bytes.split_off(..width)?, source: None });
            }
        }
        Some(())
    }

    pub fn read_removals(&mut self, tags: &[Tag]) {
        for mut tag in tags.iter().copied() {
            tag[15] |= REMOVED;
            self.0.push(Row { tag, sealed: &[], source: None });
        }
    }

    /// Reads tags, each followed by what [`stage_label`] wrote if there are labels.
    pub fn read_staged(&mut self, mut bytes: &'a [u8], has_labels: bool) -> Option<()> {
        while !bytes.is_empty() {
            let mut row =
                Row { tag: take(&mut bytes)?, sealed: &[], source: Some(Source::default()) };
            if has_labels {
                row.source = Some(Source {
                    position: u32::from_le_bytes(take(&mut bytes)?),
                    fingerprint: take(&mut bytes)?,
                });
                let length = u16::from_le_bytes(take(&mut bytes)?);
                row.sealed = bytes.split_off(..usize::from(length))?;
            }
            self.0.push(row);
        }
        Some(())
    }

    /// `width` must be that of the widest label. Removals are kept only if an older table lies beneath.
    pub fn merge(self, width: usize, keeps_removals: bool, rng: &mut Rng) -> Result<Table> {
        let Self(rows) = self;
        let mut order: Vec<_> =
            (0u32..).zip(&rows).map(|(number, row)| (row.item(), number)).collect();
        order.sort_unstable();
        let (tags, labels) =
            (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len() * width));
        let mut table = Table { tags, labels, duplicates: 0 };
        for versions in order.chunk_by(|a, b| a.0 == b.0) {
            let mut sources = versions.iter().filter_map(|version| rows[version.1 as usize].source);
            if let Some(first) = sources.next() {
                for repeat in sources {
                    if repeat.fingerprint != first.fingerprint {
                        return Err(Code::InvalidInput.error(format!(
                            "Positions {} and {} have the same item but different labels. Keep one of them.",
                            first.position, repeat.position
                        )));
                    }
                    table.duplicates += 1;
                }
            }
            let Row { tag, sealed, .. } = rows[versions[versions.len() - 1].1 as usize];
            if keeps_removals || tag[15] & REMOVED == 0 {
                assert!(sealed.len() <= width, "a label is wider than its table");
                table.tags.push(tag);
                table.labels.extend(sealed);
                table.labels.extend((sealed.len()..width).map(|_| rng.random::<u8>()));
            }
        }
        Ok(table)
    }
}
