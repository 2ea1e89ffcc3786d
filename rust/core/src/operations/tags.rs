//! Tags: OPRF outputs, cut to the length at which none collides by chance.

use crate::context::{Context, SLICE, slices};
use crate::hashing::Placement;
use crate::limits::MAX_FRAME;
use hashbrown::HashTable;
use hushset_kernels::Block;
use std::ops::Range;

/// The sender's items, in runs that each make one message: one frame, unless an item needs more.
pub fn messages(items: usize, bytes_each: usize) -> impl Iterator<Item = Range<usize>> {
    slices(items, (MAX_FRAME / bytes_each).max(1))
}

/// Lays the first `length` bytes of each block end to end.
pub fn pack(blocks: &[Block], length: usize, message: &mut Vec<u8>) {
    // Whole blocks are written, each over the tail of the last, as that is one instruction.
    message.resize(blocks.len() * length + 16, 0);
    for (index, block) in blocks.iter().enumerate() {
        message[index * length..][..16].copy_from_slice(&block.to_le_bytes());
    }
    message.truncate(blocks.len() * length);
}

/// The receiver's tags, to be looked for among the sender's.
pub struct TagIndex<'a> {
    tags: &'a [Block],
    placements: &'a [Placement],
    table: HashTable<u32>,
    mask: Block,
}

/// Tags have at least 40 random bits. Spread them to where the table reads its control byte.
fn spread(tag: Block) -> u64 {
    (tag as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<'a> TagIndex<'a> {
    /// Indexes the first `length` bytes of each block.
    pub async fn build(
        run: &Context,
        tags: &'a [Block],
        placements: &'a [Placement],
        length: usize,
    ) -> Self {
        let mask = Block::MAX >> (128 - 8 * length);
        let mut table = HashTable::with_capacity(tags.len());
        let hash = |index: &u32| spread(tags[*index as usize] & mask);
        for slice in slices(tags.len(), SLICE) {
            for index in slice.start as u32..slice.end as u32 {
                table.insert_unique(hash(&index), index, hash);
            }
            run.checkpoint().await;
        }
        Self { tags, placements, table, mask }
    }

    /// The index of our tag that `bytes` start with, if it is one for this `way`.
    #[inline]
    pub fn find(&self, bytes: &[u8], way: usize) -> Option<usize> {
        let tag = read_block(bytes) & self.mask;
        let is_ours = |&index: &u32| {
            self.tags[index as usize] & self.mask == tag
                && self.placements[index as usize].way() == way
        };
        self.table.find(spread(tag), is_ours).map(|&index| index as usize)
    }
}

/// The first 16 bytes, or all that there are.
#[inline]
pub fn read_block(bytes: &[u8]) -> Block {
    match bytes.first_chunk() {
        Some(block) => Block::from_le_bytes(*block),
        None => bytes.iter().rev().fold(0, |block, &byte| block << 8 | Block::from(byte)),
    }
}
