//! Any number of OTs from 128 base OTs with the roles reversed: Roy's SoftSpokenOT (CRYPTO 2022),
//! which at k = 1 is IKNP. It sends 128/k bits for each OT, and expands 2^k/k times as many seeds.
//!
//! Δ is cut into digits of k bits. For each digit the receiver has 2^k streams r_x, and the sender
//! all but the one that the digit names. Column b of the digit is t = Σ r_x over the x with bit b set.
//! The sender sums over the x that differ from its digit in that bit, which gives t ⊕ Δ_b·Σ r_x. The
//! receiver sends Σ r_x ⊕ choices, and the sender corrects its column to q = t ⊕ Δ_b·choices.

use super::ggm::{self, Sealed, Trees};
use super::{ChosenKeys, Decorrelator, KeyPairs, base};
use crate::Result;
use crate::context::{Context, slices};
use crate::suite::Streams;
use hushset_kernels::rows::{sum_by_bits, xor_into, xor_where};
use hushset_kernels::{Backend, Block, Line, Secret, TILE, transpose};
use zeroize::Zeroizing;

const COLUMNS: usize = base::COUNT;

/// OTs in one step and one message.
pub const BATCH: usize = 8192;

/// The parameter k.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    /// IKNP.
    OneBit = 1,
    /// A quarter of the traffic, for twice the receiver's streams.
    FourBits = 4,
}

impl Digits {
    fn bits(self) -> usize {
        self as usize
    }

    fn count(self) -> usize {
        COLUMNS / self.bits()
    }
}

pub struct Sender {
    pub delta: Zeroizing<Block>,
    columns: Columns,
    keys: Decorrelator,
}

impl Sender {
    pub async fn setup(run: &mut Context, digits: Digits) -> Result<Self> {
        let delta = Zeroizing::new(run.rng.random::<Block>());
        let keys = base::receive(run, &!*delta).await?;
        Self::from_base(run, digits, delta, &keys).await
    }

    /// The base OTs' choices are the opposite of Δ.
    pub(super) async fn from_base(
        run: &mut Context,
        digits: Digits,
        delta: Zeroizing<Block>,
        keys: &[Block],
    ) -> Result<Self> {
        // Stream x goes in place x ⊕ digit, so both parties add up the same places, and the missing one is first.
        let (k, mut seeds) =
            (digits.bits(), Secret::with_capacity(digits.count() << digits.bits()));
        if digits == Digits::OneBit {
            seeds.extend(keys.iter().flat_map(|&key| [0, key]));
        } else {
            let mut trees = Trees::new(run, 1 << k);
            let sealed = run.channel.receive_list::<Sealed>(COLUMNS / 2).await?;
            for (number, (keys, sealed)) in keys.chunks(k).zip(sealed.chunks(k / 2)).enumerate() {
                let (digit, mut sums) =
                    ((*delta >> (k * number)) as usize % (1 << k), Secret::with_capacity(k));
                trees.number = number;
                trees.open(digit, keys, sealed, &mut sums);
                let leaves = trees.grow_punctured(digit, &sums);
                seeds.extend((0..1 << k).map(|place| leaves[place ^ digit]));
            }
        }
        Ok(Self { delta, columns: Columns::new(run, digits, &seeds), keys: Decorrelator::new(run) })
    }

    /// The rows of the next `count` correlated OTs.
    pub async fn correlate(&mut self, run: &mut Context, count: usize) -> Result<Secret<Block>> {
        let (digits, mut rows) = (self.columns.digits, Secret::with_capacity(count));
        for batch in slices(count, BATCH) {
            self.columns.expand(batch.len());
            let message =
                run.channel.receive(64 * batch.len().div_ceil(TILE) * digits.count()).await?;
            let corrections = message.as_chunks().0.chunks(digits.count());
            for (q, corrections) in self.columns.matrix.chunks_mut(COLUMNS).zip(corrections) {
                xor_where(q, corrections, digits.bits(), bytemuck::bytes_of(&*self.delta));
            }
            self.columns.append_rows(batch.len(), &mut rows);
            run.checkpoint().await;
        }
        Ok(rows)
    }

    /// The next `count` random OTs.
    pub async fn extend(&mut self, run: &mut Context, count: usize) -> Result<KeyPairs> {
        let rows = self.correlate(run, count).await?;
        Ok(self.keys.pairs(rows, &self.delta))
    }
}

pub struct Receiver {
    columns: Columns,
    keys: Decorrelator,
}

impl Receiver {
    pub async fn setup(run: &mut Context, digits: Digits) -> Result<Self> {
        let keys = base::send(run).await?;
        Ok(Self::from_base(run, digits, &keys).await)
    }

    pub(super) async fn from_base(run: &mut Context, digits: Digits, keys: &[[Block; 2]]) -> Self {
        let (k, mut seeds) =
            (digits.bits(), Secret::with_capacity(digits.count() << digits.bits()));
        if digits == Digits::OneBit {
            seeds.extend_from_slice(keys.as_flattened());
        } else {
            let (mut trees, mut sealed) = (Trees::new(run, 1 << k), vec![[0; 6]; COLUMNS / 2]);
            for (keys, sealed) in keys.chunks(k).zip(sealed.chunks_mut(ggm::depth(1 << k))) {
                seeds.extend_from_slice(trees.offer(run.rng.random(), keys, sealed));
                trees.number += 1;
            }
            run.channel.send(bytemuck::cast_slice(&sealed)).await;
        }
        Self { columns: Columns::new(run, digits, &seeds), keys: Decorrelator::new(run) }
    }

    /// The rows of the next `count` correlated OTs. `choices` are packed bits.
    pub async fn correlate(
        &mut self,
        run: &mut Context,
        choices: &[u8],
        count: usize,
    ) -> Secret<Block> {
        let (digits, mut rows) = (self.columns.digits, Secret::with_capacity(count));
        for batch in slices(count, BATCH) {
            self.columns.expand(batch.len());
            let mut corrections: Vec<Line> =
                self.columns.streamed.iter().step_by(1 << digits.bits()).copied().collect();
            let choices = choices[batch.start / 8..batch.end.div_ceil(8)].chunks(64);
            for (corrections, choices) in corrections.chunks_mut(digits.count()).zip(choices) {
                corrections.iter_mut().for_each(|correction| xor_into(correction, choices));
            }
            run.channel.send(corrections.as_flattened()).await;
            self.columns.append_rows(batch.len(), &mut rows);
            run.checkpoint().await;
        }
        rows
    }

    /// The next `count` random OTs.
    pub async fn extend(&mut self, run: &mut Context, choices: &[u8], count: usize) -> ChosenKeys {
        let rows = self.correlate(run, choices, count).await;
        self.keys.chosen(rows)
    }
}

/// One batch of the matrix, as lines of the 128 columns for 512 rows at a time.
struct Columns {
    digits: Digits,
    backend: Backend,
    streams: Streams,
    /// Each digit's first line ends as the sum of all its streams.
    streamed: Secret<Line>,
    matrix: Secret<Line>,
}

impl Columns {
    fn new(run: &mut Context, digits: Digits, seeds: &[Block]) -> Self {
        let streams = run.primitives.stream_family("OT columns").expand(seeds.iter().copied());
        let [streamed, matrix] =
            [seeds.len(), COLUMNS].map(|lines| Secret::with_capacity(BATCH / TILE * lines));
        Self { digits, backend: run.primitives.backend, streams, streamed, matrix }
    }

    fn expand(&mut self, rows: usize) {
        let (runs, streams) = (rows.div_ceil(TILE), self.digits.count() << self.digits.bits());
        self.streamed.resize(runs * streams, [0; 64]);
        self.streams.fill(&mut self.streamed, streams);
        self.matrix.resize((runs * COLUMNS).next_multiple_of(TILE), [0; 64]);
        sum_by_bits(&mut self.streamed, self.digits.bits(), &mut self.matrix);
    }

    /// A tile holds four runs of 512 rows, which transposition leaves side by side.
    #[inline(never)]
    fn append_rows(&mut self, count: usize, rows: &mut Vec<Block>) {
        for (tile, wanted) in self.matrix.as_chunks_mut().0.iter_mut().zip(slices(count, 4 * TILE))
        {
            transpose(self.backend, tile);
            for (part, lines) in slices(wanted.len(), TILE).enumerate() {
                let row = |line: &Line| Block::from_le_bytes(line.as_chunks().0[part]);
                rows.extend(tile[..lines.len()].iter().map(row));
            }
        }
    }
}
