//! The batched, related-key OPRF of Kolesnikov, Kumaresan, Rosulek and Trieu (CCS 2016), Figure 2.
//!
//! Each bin j has its own function, F_j(x) = H(j, q_j ⊕ (C(x) ∧ s)). The receiver learns it at one
//! input r_j, since it holds t_j = q_j ⊕ (C(r_j) ∧ s). For any other x, the code C puts at least
//! 128 unknown bits of s into the hash. The sender can evaluate it anywhere.
//!
//! The matrix passes in chunks of bins, and neither party keeps more than one.

use crate::Result;

use crate::context::Context;
use crate::hashing::simple::GROUP;
use crate::ot::extension::{self, Digits};
use crate::security::{COMPUTATIONAL, STATISTICAL};
use crate::suite::{PseudorandomCode, Streams};
use hushset_kernels::blake3::Hasher;
use hushset_kernels::rows::{mask_and_add, xor_into, xor_where};
use hushset_kernels::{Backend, Block, Line, Secret, TILE, transpose};
use zeroize::Zeroizing;

/// Bins in a chunk: one group, whose eight tiles fit in a frame.
pub const CHUNK: usize = GROUP;

/// Evaluations whose code words stay in the first-level cache.
const BATCH: usize = 256;

/// A row of 448 bits and its bin number fill exactly one BLAKE3 block.
const MAX_WIDTH: usize = 448;

/// The shortest code, in whole bytes, whose words are all κ apart from the receiver's over
/// `evaluations` tries, except with probability 2^−λ (Lemmas 3 and 5).
///
/// This uses only operations that IEEE 754 rounds one way, so both parties get the same answer.
pub fn code_width(evaluations: usize) -> usize {
    let is_enough = |&width: &usize| {
        let (mut binomial, mut near) = (1.0, 0.0);
        for distance in 0..COMPUTATIONAL {
            near += binomial;
            binomial = binomial * (width - distance) as f64 / (distance + 1) as f64;
        }
        let allowed = f64::from_bits((1023 + (width - STATISTICAL) as u64) << 52);
        near * evaluations.max(1) as f64 <= allowed
    };
    let width = (2 * COMPUTATIONAL..=MAX_WIDTH).step_by(8).find(is_enough);
    width.expect("448 bits are enough for the largest set that may be announced")
}

/// What both parties hold.
struct Common {
    width: usize,
    backend: Backend,
    code: PseudorandomCode,
    hasher: Hasher,
    /// The current chunk of T or Q.
    matrix: Secret<Line>,
    words: Secret<Line>,
    first_bin: usize,
}

impl Common {
    fn new(run: &mut Context, width: usize, bins: usize) -> Self {
        let (code, hasher) = (run.primitives.code("KKRT code"), run.primitives.hasher("KKRT rows"));
        // Full size from the start, so that no copy of a secret is left behind by growing.
        let buffer = || Secret::with_capacity(CHUNK.min(bins.next_multiple_of(TILE)));
        let (matrix, words) = (buffer(), buffer());
        Self { width, backend: run.primitives.backend, code, hasher, matrix, words, first_bin: 0 }
    }

    /// Moves on to the next `bins` bins, and fills the matrix with their columns.
    fn next_chunk(&mut self, streams: &mut Streams, bins: usize) {
        self.first_bin += self.matrix.len();
        self.matrix.resize(bins.next_multiple_of(TILE), [0; 64]);
        streams.fill(&mut self.matrix, TILE);
    }

    /// Turns columns into rows, each ending with its bin number.
    fn finish_rows(&mut self) {
        for tile in self.matrix.as_chunks_mut().0 {
            tile[self.width..].fill([0; 64]);
            transpose(self.backend, tile);
        }
        for (row, bin) in self.matrix.iter_mut().zip(self.first_bin as u64..) {
            row[MAX_WIDTH / 8..].copy_from_slice(&bin.to_le_bytes());
        }
    }
}

pub struct Receiver {
    common: Common,
    columns: [Streams; 2],
    corrections: Vec<Line>,
}

impl Receiver {
    /// The base OTs, one for each column, are themselves extended from 128 (footnote 1).
    pub async fn setup(run: &mut Context, width: usize, bins: usize) -> Result<Self> {
        let keys = extension::Sender::setup(run, Digits::OneBit).await?.extend(run, width).await?;
        Ok(Self::from_base(run, &keys, bins))
    }

    pub(super) fn from_base(run: &mut Context, keys: &[[Block; 2]], bins: usize) -> Self {
        let family = run.primitives.stream_family("KKRT columns");
        let columns = [0, 1].map(|side| family.expand(keys.iter().map(|pair| pair[side])));
        Self { common: Common::new(run, keys.len(), bins), columns, corrections: Vec::new() }
    }

    /// Learns the next bins' functions, each at one input. Every call but the last takes a full
    /// chunk.
    pub async fn evaluate(&mut self, run: &mut Context, inputs: &[Block], outputs: &mut [Block]) {
        let common = &mut self.common;
        common.next_chunk(&mut self.columns[0], inputs.len());
        self.corrections.resize(common.matrix.len() / TILE * common.width, [0; 64]);
        self.columns[1].fill(&mut self.corrections, common.width);

        common.words.resize(TILE, [0; 64]);
        let words = common.words.first_chunk_mut::<TILE>().expect("just resized");
        let tiles = common.matrix.chunks(TILE).zip(self.corrections.chunks_mut(common.width));
        for ((t, corrections), inputs) in tiles.zip(inputs.chunks(TILE)) {
            common.code.encode(inputs, &mut words[..inputs.len()]);
            words[inputs.len()..].fill([0; 64]);
            transpose(common.backend, words);
            xor_into(corrections.as_flattened_mut(), t.as_flattened());
            xor_into(corrections.as_flattened_mut(), words.as_flattened());
        }
        run.channel.send(self.corrections.as_flattened()).await;

        common.finish_rows();
        common.hasher.hash_lines(&common.matrix[..inputs.len()], outputs);
    }
}

pub struct Sender {
    common: Common,
    columns: Streams,
    /// s, which is zero past the code's width.
    secret: Zeroizing<Line>,
}

impl Sender {
    pub async fn setup(run: &mut Context, width: usize, bins: usize) -> Result<Self> {
        let mut secret = Zeroizing::new(run.rng.random::<Line>());
        secret[width / 8..].fill(0);
        let keys = extension::Receiver::setup(run, Digits::OneBit)
            .await?
            .extend(run, &*secret, width)
            .await;
        Ok(Self::from_base(run, secret, &keys, bins))
    }

    pub(super) fn from_base(
        run: &mut Context,
        secret: Zeroizing<Line>,
        keys: &[Block],
        bins: usize,
    ) -> Self {
        let columns = run.primitives.stream_family("KKRT columns").expand(keys.iter().copied());
        Self { common: Common::new(run, keys.len(), bins), columns, secret }
    }

    /// Takes the keys of the next `bins` bins, in place of the last ones.
    pub async fn next_chunk(&mut self, run: &mut Context, bins: usize) -> Result<()> {
        let common = &mut self.common;
        common.next_chunk(&mut self.columns, bins);
        let message = run.channel.receive(bins.div_ceil(TILE) * common.width * 64).await?;
        for (q, corrections) in
            common.matrix.chunks_mut(TILE).zip(message.as_chunks().0.chunks(common.width))
        {
            xor_where(q, corrections, 1, &*self.secret);
        }
        common.finish_rows();
        Ok(())
    }

    /// Replaces each input with its output under a bin, counted from the first of this chunk.
    #[inline(never)]
    pub fn evaluate(&mut self, bins: &[u16], inputs: &mut [Block]) {
        let common = &mut self.common;
        common.words.resize(BATCH, [0; 64]);
        for (bins, inputs) in bins.chunks(BATCH).zip(inputs.chunks_mut(BATCH)) {
            let words = &mut common.words[..inputs.len()];
            common.code.encode(inputs, words);
            mask_and_add(words, &self.secret, &common.matrix, bins);
            common.hasher.hash_lines(words, inputs);
        }
    }
}
