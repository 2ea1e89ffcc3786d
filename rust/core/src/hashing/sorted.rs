//! Sorted lists of uniform keys: made over several steps, and sent in Elias-Fano code.

use crate::bits::bit;
use crate::context::{Context, SLICE, slices};
use crate::{Error, Result};
use hushset_kernels::Block;

/// The numbers of `keys` in rising order of key. Their top bits deal them into short buckets first.
pub async fn order(run: &Context, keys: &[Block]) -> Result<Vec<u32>> {
    let bits = (keys.len() / 256 + 2).ilog2();
    let bucket = |number: usize| (keys[number] >> (128 - bits)) as usize;
    let mut cursors = vec![0; (1 << bits) + 1];
    for part in slices(keys.len(), SLICE) {
        part.for_each(|number| cursors[bucket(number) + 1] += 1);
        run.checkpoint().await;
    }
    // Buckets hold a few hundred. Keys chosen to crowd one would make a single step last seconds.
    if cursors.iter().any(|&count| count > SLICE) {
        return Err(Error::misbehaved("items that are far from random"));
    }
    (1..cursors.len()).for_each(|next| cursors[next] += cursors[next - 1]);
    let mut order = run.filled(0, keys.len()).await;
    for part in slices(keys.len(), SLICE) {
        for number in part {
            order[cursors[bucket(number)]] = number as u32;
            cursors[bucket(number)] += 1;
        }
        run.checkpoint().await;
    }
    let (mut start, mut work) = (0, 0);
    for end in cursors {
        order[start..end].sort_unstable_by_key(|&number| keys[number as usize]);
        run.tally(&mut work, 512 * (end - start)).await;
        start = end;
    }
    Ok(order)
}

pub async fn sort(run: &Context, keys: &[Block]) -> Result<Vec<Block>> {
    let mut sorted = Vec::with_capacity(keys.len());
    for numbers in order(run, keys).await?.chunks(SLICE) {
        sorted.extend(numbers.iter().map(|&number| keys[number as usize]));
        run.checkpoint().await;
    }
    Ok(sorted)
}

/// The code for `count` sorted tags, which are the top `tag_bytes` of their blocks.
///
/// The first ⌊log count⌋ bits of tag i are a number h, written as a one at position h + i. The
/// rest of each tag follows as it is. That saves log count − 2 bits a tag, at a fixed length.
pub struct EliasFano {
    count: usize,
    tag_bits: usize,
    low_bits: usize,
    /// The length of the part that holds the high bits.
    upper: usize,
}

impl EliasFano {
    pub fn new(count: usize, tag_bytes: usize) -> Self {
        let (tag_bits, high_bits) = (8 * tag_bytes, count.max(1).ilog2() as usize);
        Self {
            count,
            tag_bits,
            low_bits: tag_bits - high_bits,
            upper: count + (1 << high_bits) - 1,
        }
    }

    pub fn tag(&self, block: Block) -> Block {
        block >> (128 - self.tag_bits)
    }

    pub fn bytes(&self) -> usize {
        (self.upper + self.count * self.low_bits).div_ceil(8)
    }

    /// Where a tag's low bits start, as a byte and a bit. They end within 16 bytes.
    fn low_place(&self, index: usize) -> (usize, usize) {
        let start = self.upper + index * self.low_bits;
        (start / 8, start % 8)
    }

    pub async fn encode(&self, run: &Context, sorted: &[Block]) -> Vec<u8> {
        let mut code = run.filled(0, self.bytes() + 16).await;
        for part in slices(self.count, SLICE) {
            for index in part {
                let tag = self.tag(sorted[index]);
                let (one, (byte, shift)) =
                    ((tag >> self.low_bits) as usize + index, self.low_place(index));
                code[one / 8] |= 1 << (one % 8);
                let low = (tag & ((1 << self.low_bits) - 1)) << shift;
                crate::bits::xor_into(&mut code[byte..], &low.to_le_bytes());
            }
            run.checkpoint().await;
        }
        code.truncate(self.bytes());
        code
    }

    /// Gives the tags, in rising order.
    pub async fn decode(&self, run: &Context, mut code: Vec<u8>) -> Result<Vec<Block>> {
        let malformed = || Error::misbehaved("a malformed list of tags");
        code.resize(self.bytes() + 16, 0);
        let mut tags = Vec::with_capacity(self.count);
        for part in slices(self.upper, SLICE) {
            for one in part.filter(|&position| bit(&code, position) == 1) {
                if tags.len() == self.count {
                    return Err(malformed());
                }
                let (byte, shift) = self.low_place(tags.len());
                let low = bytemuck::pod_read_unaligned::<Block>(&code[byte..][..16]) >> shift;
                let tag = ((one - tags.len()) as Block) << self.low_bits
                    | low & ((1 << self.low_bits) - 1);
                if tags.last().is_some_and(|&last| last > tag) {
                    return Err(malformed());
                }
                tags.push(tag);
            }
            run.checkpoint().await;
        }
        if tags.len() == self.count { Ok(tags) } else { Err(malformed()) }
    }
}
