//! Any number of random OTs from 128 base OTs with the roles reversed, by Ishai, Kilian, Nissim
//! and Petrank (CRYPTO 2003). Semi-honest.
//!
//! The receiver expands both base keys of column i to t_i and t′_i, and sends t_i ⊕ t′_i ⊕ choices.
//! The sender, which chose bit i of Δ, gets q_i = t_i ⊕ Δ_i·choices. By rows that is
//! q_j = t_j ⊕ choice_j·Δ, so the keys are H(j, q_j) and H(j, q_j ⊕ Δ).

use super::{ChosenKeys, KeyPairs, base};
use crate::Result;

use crate::context::Context;
use crate::suite::{RowHash, Streams};
use hushset_kernels::rows::{xor_into, xor_where};
use hushset_kernels::{Backend, Block, Line, TILE, transpose};
use zeroize::Zeroizing;

const COLUMNS: usize = base::COUNT;

pub struct Sender {
    delta: Zeroizing<Block>,
    columns: Streams,
    hash: RowHash,
    done: u64,
}

impl Sender {
    pub async fn setup(run: &mut Context) -> Result<Self> {
        let delta = Zeroizing::new(run.rng.random());
        let keys = base::receive(run, &delta).await?;
        Ok(Self::from_base(run, delta, &keys))
    }

    pub(super) fn from_base(run: &mut Context, delta: Zeroizing<Block>, keys: &[Block]) -> Self {
        let columns = run.primitives.stream_family("IKNP columns").expand(keys.iter().copied());
        Self { delta, columns, hash: run.primitives.row_hash("IKNP rows"), done: 0 }
    }

    /// The next `count` OTs, in one step.
    pub async fn extend(&mut self, run: &mut Context, count: usize) -> Result<KeyPairs> {
        let lines = count.div_ceil(TILE) * COLUMNS;
        let corrections = run.channel.receive(64 * lines).await?;
        let mut q = expand(&mut self.columns, lines);
        for (q, corrections) in q.chunks_mut(COLUMNS).zip(corrections.as_chunks().0.chunks(COLUMNS))
        {
            xor_where(q, corrections, bytemuck::bytes_of(&*self.delta));
        }
        let mut zeros = into_rows(run.primitives.backend, q, count);
        let mut ones =
            Zeroizing::new(zeros.iter().map(|row| row ^ *self.delta).collect::<Vec<_>>());
        self.hash.hash(&mut zeros, self.done);
        self.hash.hash(&mut ones, self.done);
        self.done += count as u64;
        Ok(Zeroizing::new(zeros.iter().zip(ones.iter()).map(|(&zero, &one)| [zero, one]).collect()))
    }
}

pub struct Receiver {
    columns: [Streams; 2],
    hash: RowHash,
    done: u64,
}

impl Receiver {
    pub async fn setup(run: &mut Context) -> Result<Self> {
        let keys = base::send(run).await?;
        Ok(Self::from_base(run, &keys))
    }

    pub(super) fn from_base(run: &mut Context, keys: &[[Block; 2]]) -> Self {
        let family = run.primitives.stream_family("IKNP columns");
        let columns = [0, 1].map(|side| family.expand(keys.iter().map(|pair| pair[side])));
        Self { columns, hash: run.primitives.row_hash("IKNP rows"), done: 0 }
    }

    /// The next `count` OTs, in one step. `choices` are packed bits.
    pub async fn extend(&mut self, run: &mut Context, choices: &[u8], count: usize) -> ChosenKeys {
        let lines = count.div_ceil(TILE) * COLUMNS;
        let [t, mut corrections] = self.columns.each_mut().map(|streams| expand(streams, lines));
        xor_into(corrections.as_flattened_mut(), t.as_flattened());
        for (columns, choices) in corrections.chunks_mut(COLUMNS).zip(choices.chunks(64)) {
            columns.iter_mut().for_each(|column| xor_into(column, choices));
        }
        run.channel.send(corrections.as_flattened()).await;
        let mut keys = into_rows(run.primitives.backend, t, count);
        self.hash.hash(&mut keys, self.done);
        self.done += count as u64;
        keys
    }
}

/// Lines of the 128 columns, 512 rows at a time, with room to fill out the last tile.
fn expand(streams: &mut Streams, lines: usize) -> Zeroizing<Vec<Line>> {
    let mut matrix = Zeroizing::new(Vec::with_capacity(lines.next_multiple_of(TILE)));
    matrix.resize(lines, [0; 64]);
    streams.fill(&mut matrix, COLUMNS);
    matrix
}

/// A tile holds four runs of 512 rows, which transposition leaves side by side.
fn into_rows(
    backend: Backend,
    mut matrix: Zeroizing<Vec<Line>>,
    count: usize,
) -> Zeroizing<Vec<Block>> {
    let lines = matrix.len().next_multiple_of(TILE);
    matrix.resize(lines, [0; 64]);
    matrix.as_chunks_mut().0.iter_mut().for_each(|tile| transpose(backend, tile));
    let row = |index: usize| {
        let (tile, part, line) = (index / (4 * TILE), index / TILE % 4, index % TILE);
        Block::from_le_bytes(matrix[tile * TILE + line].as_chunks().0[part])
    };
    Zeroizing::new((0..count).map(row).collect())
}
