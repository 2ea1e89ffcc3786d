//! AES-128 over batches. The `aes` crate picks VAES, AES-NI, ARMv8 or constant-time software.

use crate::{Block, Line};
use ::aes::Aes128Enc;
use ::aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use zeroize::Zeroizing;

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

/// Many keys in counter mode, whose key streams advance together.
pub struct Streams {
    ciphers: Vec<Cipher>,
    counter: Block,
    column: Zeroizing<Vec<Block>>,
}

impl Streams {
    /// One stream for each key. The little-endian counter starts at `nonce`.
    pub fn new(keys: &[Block], nonce: Block) -> Self {
        let ciphers = keys.iter().map(|&key| Cipher::new(key)).collect();
        Self { ciphers, counter: nonce, column: Zeroizing::default() }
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
