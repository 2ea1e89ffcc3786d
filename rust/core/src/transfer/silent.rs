//! Silent OT: a VOLE whose A is bits is a list of correlated OTs on random choices. The receiver sends
//! how its real choices differ from those, which is one bit for each OT.

use crate::Result;
use crate::bits::{bit, mask};
use crate::context::Context;
use crate::ot::{ChosenKeys, Decorrelator, KeyPairs};
use crate::vole::{self, Scalars, Stream};
use hushset_kernels::{Block, Secret};
use zeroize::Zeroizing;

pub struct Sender {
    delta: Zeroizing<Block>,
    rows: Stream,
    keys: Decorrelator,
}

impl Sender {
    /// For `total` OTs in all.
    pub async fn setup(run: &mut Context, total: usize) -> Result<Self> {
        let (delta, rows) = vole::send(run, total, Scalars::Bits).await?;
        Ok(Self { delta, rows, keys: Decorrelator::new(run) })
    }

    pub async fn extend(&mut self, run: &mut Context, count: usize) -> Result<KeyPairs> {
        let mut rows = Secret::zeros(count);
        self.rows.take(run, &mut rows).await;
        let flips = run.channel.receive(count.div_ceil(8)).await?;
        for (index, row) in rows.iter_mut().enumerate() {
            *row ^= *self.delta & mask(bit(&flips, index) == 1) as i8 as Block;
        }
        Ok(self.keys.pairs(rows, &self.delta))
    }
}

pub struct Receiver {
    cells: Stream,
    keys: Decorrelator,
}

impl Receiver {
    pub async fn setup(run: &mut Context, total: usize) -> Result<Self> {
        Ok(Self {
            cells: vole::receive(run, total, Scalars::Bits).await?,
            keys: Decorrelator::new(run),
        })
    }

    pub async fn extend(&mut self, run: &mut Context, choices: &[u8], count: usize) -> ChosenKeys {
        let mut cells = Secret::<[Block; 2]>::zeros(count);
        self.cells.take(run, cells.as_flattened_mut()).await;
        let mut flips = vec![0; count.div_ceil(8)];
        for (index, [random, _]) in cells.iter().enumerate() {
            flips[index / 8] |= (*random as u8 ^ bit(choices, index)) << (index % 8);
        }
        run.channel.send(&flips).await;
        self.keys.chosen(cells.iter().map(|cell| cell[1]).collect())
    }
}
