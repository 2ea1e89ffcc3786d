//! AES-128 over batches. The `aes` crate picks VAES, AES-NI, ARMv8 or constant-time software.

use crate::word::Word;
use crate::{Block, Line, Secret};
use ::aes::Aes128Enc;
use ::aes::cipher::{Array, BlockCipherEncrypt, KeyInit};

/// Whether this CPU has AES instructions. Without them, ChaCha12 is about ten times faster.
pub fn is_accelerated() -> bool {
    ::aes::hardware_accelerated()
}

/// One key, as a permutation of blocks.
pub struct Cipher(Aes128Enc);

impl Cipher {
    /// The permutation with this key.
    pub fn new(key: Block) -> Self {
        Self(Aes128Enc::new(&key.to_le_bytes().into()))
    }

    /// Encrypts each 16 bytes in place.
    pub fn encrypt(&self, bytes: &mut [u8]) {
        let (blocks, rest) = Array::slice_as_chunks_mut(bytes);
        assert!(rest.is_empty());
        self.0.encrypt_blocks(blocks);
    }
}

/// A generator from a seed s to four blocks, AES_k(s) ⊕ s for four public keys k. Without the sum, anyone
/// could decrypt a child to its parent.
pub struct Quadrupler {
    ciphers: [Cipher; 4],
    encrypted: Secret<Block>,
}

impl Quadrupler {
    const BATCH: usize = 256;

    /// The generator with these keys.
    pub fn new(keys: [Block; 4]) -> Self {
        Self { ciphers: keys.map(Cipher::new), encrypted: Secret::zeros(Self::BATCH) }
    }

    /// Makes it the generator with these keys.
    pub fn rekey(&mut self, keys: [Block; 4]) {
        self.ciphers = keys.map(Cipher::new);
    }

    /// Sets each output to the children of its seed.
    pub fn evaluate(&mut self, seeds: &[Block], outputs: &mut [[Block; 4]]) {
        assert_eq!(seeds.len(), outputs.len());
        for (seeds, outputs) in seeds.chunks(Self::BATCH).zip(outputs.chunks_mut(Self::BATCH)) {
            let encrypted = &mut self.encrypted[..seeds.len()];
            for (child, cipher) in self.ciphers.iter().enumerate() {
                encrypted.copy_from_slice(seeds);
                cipher.encrypt(bytemuck::cast_slice_mut(encrypted));
                for ((output, seed), encrypted) in outputs.iter_mut().zip(seeds).zip(&*encrypted) {
                    Word::load(seed).xor(Word::load(encrypted)).store(&mut output[child]);
                }
            }
        }
    }
}

/// Many keys in counter mode, whose key streams advance together.
pub struct Streams {
    ciphers: Vec<Cipher>,
    counter: Block,
    column: Secret<Block>,
}

impl Streams {
    /// One stream for each key. The little-endian counter starts at `nonce`.
    pub fn new(keys: &[Block], nonce: Block) -> Self {
        let ciphers = keys.iter().map(|&key| Cipher::new(key)).collect();
        Self { ciphers, counter: nonce, column: Secret::default() }
    }

    /// Starts each `stride` lines of `output` with the next line of every stream.
    pub fn fill(&mut self, output: &mut [Line], stride: usize) {
        assert!(self.ciphers.len() <= stride && output.len().is_multiple_of(stride));
        let blocks = output.len() / stride * 4;
        let counters: Vec<Block> =
            (0..blocks).map(|i| self.counter.wrapping_add(i as Block)).collect();
        self.counter = self.counter.wrapping_add(blocks as Block);
        self.column.resize(blocks, 0);
        for (stream, cipher) in self.ciphers.iter().enumerate() {
            self.column.copy_from_slice(&counters);
            let bytes = bytemuck::cast_slice_mut(&mut self.column);
            cipher.encrypt(bytes);
            for (lines, line) in output.chunks_exact_mut(stride).zip(bytes.as_chunks().0) {
                lines[stream] = *line;
            }
        }
    }
}
