//! Keyed BLAKE3, one input per lane.
//!
//! The `blake3` crate fills its lanes from one long input, so it hashes short ones singly.

use crate::backend::Kernel;
use crate::lanes::{Lanes, MAX_LANES, Words, load_lines, store_blocks, store_lines};
use crate::{Backend, Block, Line};

const IV: [u32; 4] = [0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a];
const CHUNK_START: u32 = 1;
const CHUNK_END: u32 = 2;
const ROOT: u32 = 8;
const KEYED_HASH: u32 = 16;
const ONLY_BLOCK: u32 = KEYED_HASH | CHUNK_START | CHUNK_END | ROOT;

/// Longer inputs are hashed as a tree, which is left to the `blake3` crate.
const CHUNK_BYTES: usize = 1024;

/// A keyed hash function. Its key separates domains, and is not treated as a secret.
pub struct Hasher {
    backend: Backend,
    key: [u32; 8],
}

impl Hasher {
    /// The function with this key.
    pub fn new(backend: Backend, key: &[u8; 32]) -> Self {
        Self { backend, key: bytemuck::cast(*key) }
    }

    /// Hashes each line to 128 bits.
    pub fn hash_lines(&self, inputs: &[Line], digests: &mut [Block]) {
        assert_eq!(inputs.len(), digests.len());
        self.backend.run(HashLines { key: &self.key, inputs, digests });
    }

    /// Hashes to 128 bits each of the inputs that lie end to end in `bytes`.
    pub fn hash_packed(&self, bytes: &[u8], lengths: &[u32], digests: &mut [Block]) {
        self.hash_packed_wide(bytes, lengths, digests, &mut []);
    }

    /// The same, with the next 128 bits of each hash in `upper`, unless that is empty.
    pub fn hash_packed_wide(
        &self,
        bytes: &[u8],
        lengths: &[u32],
        digests: &mut [Block],
        upper: &mut [Block],
    ) {
        assert!(lengths.len() == digests.len() && [0, lengths.len()].contains(&upper.len()));
        self.backend.run(HashPacked { key: &self.key, bytes, lengths, digests, upper });
    }

    /// Hashes each line to `lines_each` consecutive lines of extended output.
    pub fn stretch(&self, inputs: &[Line], lines_each: usize, outputs: &mut [Line]) {
        assert_eq!(inputs.len() * lines_each, outputs.len());
        self.backend.run(Stretch { key: &self.key, inputs, lines_each, outputs });
    }
}

struct HashLines<'a> {
    key: &'a [u32; 8],
    inputs: &'a [Line],
    digests: &'a mut [Block],
}

impl Kernel for HashLines<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let key = splat_key::<V>(self.key);
        for (inputs, digests) in self.inputs.chunks(V::COUNT).zip(self.digests.chunks_mut(V::COUNT))
        {
            let message = load_lines(inputs);
            let output = compress(&key, &message, V::splat(0), V::splat(64), V::splat(ONLY_BLOCK));
            store_blocks(&output, digests);
        }
    }
}

struct Stretch<'a> {
    key: &'a [u32; 8],
    inputs: &'a [Line],
    lines_each: usize,
    outputs: &'a mut [Line],
}

impl Kernel for Stretch<'_> {
    /// A lane makes one line of output, so lanes stay full for few long outputs too.
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let key = splat_key::<V>(self.key);
        let (mut lines, mut counters) = ([[0; 64]; MAX_LANES], Words::default());
        let (mut input, mut counter) = (0, 0);
        for outputs in self.outputs.chunks_mut(V::COUNT) {
            for lane in 0..outputs.len() {
                (lines[lane], counters[lane]) = (self.inputs[input], counter as u32);
                counter += 1;
                if counter == self.lines_each {
                    (input, counter) = (input + 1, 0);
                }
            }
            let (message, counters) = (load_lines(&lines), V::from_words(&counters));
            let output = compress(&key, &message, counters, V::splat(64), V::splat(ONLY_BLOCK));
            store_lines(output, outputs);
        }
    }
}

struct HashPacked<'a> {
    key: &'a [u32; 8],
    bytes: &'a [u8],
    lengths: &'a [u32],
    digests: &'a mut [Block],
    upper: &'a mut [Block],
}

impl Kernel for HashPacked<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let mut lines = [[0; 64]; MAX_LANES];
        let is_wide = !self.upper.is_empty();
        let (mut starts, mut end) = ([0; MAX_LANES], 0);
        let (mut sizes, mut flags) = (Words::default(), Words::default());
        let (mut hashed, mut uppers) = ([[0; MAX_LANES]; 2], self.upper.chunks_mut(V::COUNT));
        for (lengths, digests) in
            self.lengths.chunks(V::COUNT).zip(self.digests.chunks_mut(V::COUNT))
        {
            let (mut longest, upper) = (1, uppers.next().unwrap_or_default());
            let mut keep = |lane: usize, halves: [Block; 2]| {
                digests[lane] = halves[0];
                if let Some(upper) = upper.get_mut(lane) {
                    *upper = halves[1];
                }
            };
            for (lane, &length) in lengths.iter().enumerate() {
                starts[lane] = end;
                end += length as usize;
                if length as usize > CHUNK_BYTES {
                    keep(lane, hash_long(self.key, &self.bytes[starts[lane]..end]));
                } else {
                    longest = longest.max(length as usize);
                }
            }
            // A lane whose input has ended idles until the longest one has too.
            let mut chain = splat_key::<V>(self.key);
            for offset in (0..longest).step_by(64) {
                let first = if offset == 0 { KEYED_HASH | CHUNK_START } else { KEYED_HASH };
                for (lane, &length) in lengths.iter().enumerate() {
                    let done = offset.min(length as usize);
                    let left = length as usize - done;
                    copy_padded::<V>(
                        &self.bytes[starts[lane] + done..],
                        left.min(64),
                        &mut lines[lane],
                    );
                    sizes[lane] = left.min(64) as u32;
                    flags[lane] = if left <= 64 { first | CHUNK_END | ROOT } else { first };
                }
                let (sizes, flags) = (V::from_words(&sizes), V::from_words(&flags));
                let output = compress(&chain, &load_lines(&lines), V::splat(0), sizes, flags);
                chain.copy_from_slice(&output[..8]);
                store_blocks(&output, &mut hashed[0]);
                if is_wide {
                    store_blocks(&output[4..], &mut hashed[1]);
                }
                for (lane, &length) in lengths.iter().enumerate() {
                    if length.saturating_sub(1) as usize / 64 * 64 == offset {
                        keep(lane, [hashed[0][lane], hashed[1][lane]]);
                    }
                }
            }
        }
    }
}

#[cold]
#[inline(never)]
fn hash_long(key: &[u32; 8], input: &[u8]) -> [Block; 2] {
    let hash = ::blake3::keyed_hash(bytemuck::cast_ref(key), input);
    bytemuck::pod_read_unaligned(hash.as_bytes())
}

/// Sets `line` to the first `length` bytes of `source`, then zeros.
#[inline(always)]
fn copy_padded<V: Lanes>(source: &[u8], length: usize, line: &mut Line) {
    const ONES_THEN_ZEROS: [Line; 2] = [[0xff; 64], [0; 64]];
    // Reading on into the next input and masking it is much faster than a copy of varying length.
    if let Some(window) = source.first_chunk::<64>() {
        let mask = &ONES_THEN_ZEROS.as_flattened()[64 - length..][..64];
        for part in 0..16 / V::COUNT {
            let at = part * V::BYTES;
            V::load(&window[at..]).and(V::load(&mask[at..])).store(&mut line[at..]);
        }
    } else {
        *line = [0; 64];
        line[..length].copy_from_slice(&source[..length]);
    }
}

#[inline(always)]
fn splat_key<V: Lanes>(key: &[u32; 8]) -> [V; 8] {
    let mut vectors = [V::splat(0); 8];
    for word in 0..8 {
        vectors[word] = V::splat(key[word]);
    }
    vectors
}

/// WebAssembly has no instruction sets to inline into, and one copy is smaller and no slower.
#[cfg_attr(target_arch = "wasm32", inline(never))]
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn compress<V: Lanes>(
    chain: &[V; 8],
    message: &[V; 16],
    counter: V,
    length: V,
    flags: V,
) -> [V; 16] {
    let mut state = [V::splat(0); 16];
    state[..8].copy_from_slice(chain);
    for word in 0..4 {
        state[8 + word] = V::splat(IV[word]);
    }
    (state[12], state[14], state[15]) = (counter, length, flags);
    // Written out so that each round's order of message words is a constant.
    round::<V, 0>(&mut state, message);
    round::<V, 1>(&mut state, message);
    round::<V, 2>(&mut state, message);
    round::<V, 3>(&mut state, message);
    round::<V, 4>(&mut state, message);
    round::<V, 5>(&mut state, message);
    round::<V, 6>(&mut state, message);
    for word in 0..8 {
        state[word] = state[word].xor(state[word + 8]);
        state[word + 8] = state[word + 8].xor(chain[word]);
    }
    state
}

/// The order in which a round reads the message: the specification's permutation, applied
/// once for each earlier round.
const fn word_order(round: usize) -> [usize; 16] {
    const PERMUTATION: [usize; 16] = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
    let earlier = if round == 0 { [0; 16] } else { word_order(round - 1) };
    let mut order = [0; 16];
    let mut word = 0;
    while word < 16 {
        order[word] = if round == 0 { word } else { earlier[PERMUTATION[word]] };
        word += 1;
    }
    order
}

#[inline(always)]
fn round<V: Lanes, const ROUND: usize>(state: &mut [V; 16], message: &[V; 16]) {
    let order = const { word_order(ROUND) };
    mix(state, [0, 4, 8, 12], message[order[0]], message[order[1]]);
    mix(state, [1, 5, 9, 13], message[order[2]], message[order[3]]);
    mix(state, [2, 6, 10, 14], message[order[4]], message[order[5]]);
    mix(state, [3, 7, 11, 15], message[order[6]], message[order[7]]);
    mix(state, [0, 5, 10, 15], message[order[8]], message[order[9]]);
    mix(state, [1, 6, 11, 12], message[order[10]], message[order[11]]);
    mix(state, [2, 7, 8, 13], message[order[12]], message[order[13]]);
    mix(state, [3, 4, 9, 14], message[order[14]], message[order[15]]);
}

#[inline(always)]
fn mix<V: Lanes>(state: &mut [V; 16], [a, b, c, d]: [usize; 4], first: V, second: V) {
    for (word, right_d, right_b) in [(first, 16, 12), (second, 8, 7)] {
        state[a] = state[a].add(word).add(state[b]);
        state[d] = state[d].xor(state[a]).rotate_right(right_d);
        state[c] = state[c].add(state[d]);
        state[b] = state[b].xor(state[c]).rotate_right(right_b);
    }
}
