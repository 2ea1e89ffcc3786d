//! Silent vector OLE over GF(2^128) (Boyle, Couteau, Gilboa, Ishai, Kohl, Rindal and Scholl, CCS 2019).
//!
//! The sender gets Δ and a vector B. The receiver gets a pseudorandom vector A, and C = B + Δ·A.
//! Punctured trees make that correlation for a sparse A, the noise, and a public code then compresses
//! all three vectors. That A looks random is the dual learning-parity-with-noise assumption.
//!
//! A long vector is made of instances, each with its own noise and code, so that memory is bounded and
//! the code works in cache. After the set-up, neither party sends anything.

mod base;
mod check;
mod code;
mod noise;
#[cfg(test)]
mod tests;

use crate::Result;
use crate::context::Context;
use crate::ot::ggm;
use code::Code;
use hushset_kernels::{Block, Secret};
use noise::Noise;
use zeroize::Zeroizing;

/// Trees, and so non-zero entries of the noise, in an instance.
const WEIGHT: usize = 256;

/// The outputs of an instance. A shorter code has rows that coincide. A longer one has more sums of outputs that
/// avoid most of the trees, so do not raise it without the analysis in docs/security.md.
const LEAST: usize = 1 << 12;
const MOST: usize = 1 << 19;

/// What the entries of A are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalars {
    Field,
    /// Zero or one, which makes each entry a correlated OT.
    Bits,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    scalars: Scalars,
    instances: usize,
    /// Of each tree. The noise is twice as long as the output.
    leaves: usize,
}

impl Shape {
    fn new(count: usize, scalars: Scalars) -> Self {
        let instances = count.div_ceil(MOST).max(1);
        let outputs = count.div_ceil(instances).max(LEAST).next_multiple_of(WEIGHT);
        Self { scalars, instances, leaves: 2 * outputs / WEIGHT }
    }

    fn trees(self) -> usize {
        WEIGHT * self.instances
    }

    fn depth(self) -> usize {
        ggm::depth(self.leaves)
    }
}

/// Gives Δ, and the first `count` entries of B.
pub async fn send(
    run: &mut Context,
    count: usize,
    scalars: Scalars,
) -> Result<(Zeroizing<Block>, Stream)> {
    let (shape, seed) = (Shape::new(count, scalars), run.channel.receive_value().await?);
    let base = base::send(run, shape).await?;
    let mut noise = noise::send(run, shape, &base).await;
    if run.is_malicious {
        check::prove(run, shape, &mut noise, &base).await?;
    }
    Ok((base.delta, Stream::new(run, shape, noise, seed)))
}

/// Gives the first `count` entries of A and C, in turns.
pub async fn receive(run: &mut Context, count: usize, scalars: Scalars) -> Result<Stream> {
    let (shape, seed) = (Shape::new(count, scalars), run.rng.random::<Block>());
    run.channel.send(&seed.to_le_bytes()).await;
    let base = base::receive(run, shape).await?;
    let spare = run.is_malicious.then(|| [base.values[shape.trees()], base.shares[shape.trees()]]);
    let mut noise = noise::receive(run, shape, base).await?;
    if let Some(spare) = spare {
        check::verify(run, shape, &mut noise, spare).await?;
    }
    Ok(Stream::new(run, shape, noise, seed))
}

/// One party's outputs, made as they are taken.
pub struct Stream {
    noise: Noise,
    code: Code,
    /// The second half of this instance's noise, convolved, after any padding.
    mixed: Secret<Block>,
    /// The outputs of one tree of the first half.
    ready: Secret<Block>,
    used: usize,
    next_tree: usize,
    work: usize,
}

impl Stream {
    fn new(run: &mut Context, shape: Shape, noise: Noise, seed: Block) -> Self {
        let (code, blocks) =
            (Code::new(run, noise.width(), shape.scalars, seed), noise.width() * shape.leaves);
        let (mixed, ready) =
            (Secret::with_capacity(WEIGHT / 2 * blocks + 1), Secret::zeros(blocks));
        Self { noise, code, mixed, ready, used: blocks, next_tree: 0, work: 0 }
    }

    pub async fn take(&mut self, run: &Context, mut outputs: &mut [Block]) {
        while !outputs.is_empty() {
            if self.used == self.ready.len() {
                self.refill(run).await;
            }
            let ready = &self.ready[self.used..self.ready.len().min(self.used + outputs.len())];
            outputs[..ready.len()].copy_from_slice(ready);
            outputs = &mut outputs[ready.len()..];
            self.used += ready.len();
        }
    }

    async fn refill(&mut self, run: &Context) {
        let blocks = self.ready.len();
        // Without this, every other cell of two blocks could lie across two cache lines.
        let padding = usize::from(!self.mixed.as_ptr().addr().is_multiple_of(32));
        if self.next_tree.is_multiple_of(WEIGHT) {
            self.mixed.resize(padding, 0);
            for _ in 0..WEIGHT / 2 {
                self.grow_next();
                self.mixed.extend_from_slice(&self.ready);
                run.tally(&mut self.work, 16 * blocks).await;
            }
            self.code.convolve(run, &mut self.mixed[padding..]).await;
        }
        self.grow_next();
        self.code.expand(&self.mixed[padding..], &mut self.ready);
        self.used = 0;
        run.tally(&mut self.work, 64 * blocks).await;
    }

    fn grow_next(&mut self) {
        self.noise.write(self.next_tree, &mut self.ready);
        self.next_tree += 1;
    }
}
