//! A hint as an oblivious key-value store. A group is one of its clusters.

use super::{Column, Hint};
use crate::Result;
use crate::bits::{pack_blocks, read_block};
use crate::context::{Context, SLICE};
use crate::okvs::{Layout, Row, Solver, add_rows};
use crate::suite::Rng;
use hushset_kernels::{Block, Secret};

pub struct Store {
    layout: Layout,
    solver: Solver,
    rows: Vec<Row>,
}

impl Store {
    pub fn new(run: &mut Context, keys: usize) -> Self {
        // The keys are secret and uniform already, so they need no seed.
        Self { layout: Layout::new(run, keys, [0; 2]), solver: Solver::default(), rows: Vec::new() }
    }

    fn find_rows(&mut self, keys: &[Block]) {
        self.layout.hash(keys, &[], &mut self.rows, &mut Secret::with_capacity(keys.len()));
    }
}

impl Hint for Store {
    fn groups(&self) -> usize {
        self.layout.shape.clusters
    }

    fn column_bits(&self) -> usize {
        Block::BITS as usize
    }

    fn message_bytes(&self, bits: usize) -> usize {
        self.layout.shape.cells_each() * bits.div_ceil(8)
    }

    fn batch(&self) -> usize {
        SLICE
    }

    fn encode(&mut self, column: Column, values: &[Block], rng: &mut Rng) -> Result<Vec<u8>> {
        self.find_rows(column.keys);
        // Free cells must be random, or their pattern would show which rows were programmed.
        let mut cells: Vec<Block> =
            (0..self.layout.shape.cells_each()).map(|_| rng.random()).collect();
        let masked: Vec<_> =
            values.iter().zip(column.pads).map(|(value, pad)| value ^ pad).collect();
        self.solver.encode(self.layout.shape, &self.rows, &masked, &mut cells)?;
        let mut message = Vec::new();
        pack_blocks(&cells, column.bits.div_ceil(8), &mut message);
        Ok(message)
    }

    fn decode(&mut self, column: Column, message: &[u8]) -> Vec<Block> {
        self.find_rows(column.keys);
        let starts = (0..message.len()).step_by(column.bits.div_ceil(8));
        let (cells, mut values): (Vec<_>, _) =
            (starts.map(|start| read_block(&message[start..])).collect(), column.pads.to_vec());
        add_rows(&cells, &self.rows, &mut values);
        values
    }
}
