//! Generators for silent VOLE: of a tree's nodes, and of a code's public bits.

use super::{Primitives, PseudorandomCode, Suite};
use hushset_kernels::{Block, aes, chacha};

/// From a secret seed to its four children, which do not give it away.
pub enum Children {
    Aes(Box<aes::Quadrupler>),
    ChaCha(chacha::Prf),
}

impl Children {
    pub fn new(primitives: &mut Primitives, domain: &'static str) -> Self {
        let keys = [(); 4].map(|()| primitives.short_key(domain));
        match primitives.suite {
            Suite::Aes => Self::Aes(Box::new(aes::Quadrupler::new(keys))),
            Suite::ChaCha => Self::ChaCha(chacha::Prf::of_seeds(primitives.backend, keys[0])),
        }
    }

    pub fn expand(&mut self, seeds: &[Block], children: &mut [[Block; 4]]) {
        match self {
            Self::Aes(generator) => generator.evaluate(seeds, children),
            Self::ChaCha(generator) => {
                generator.evaluate(seeds, bytemuck::cast_slice_mut(children))
            }
        }
    }
}

/// Words that both parties derive from a public seed, if they draw the same amounts.
pub struct PublicWords {
    code: PseudorandomCode,
    counter: Block,
    counters: Vec<Block>,
    words: Vec<u32>,
}

impl PublicWords {
    pub fn new(primitives: &mut Primitives, domain: &'static str, seed: Block) -> Self {
        Self {
            code: primitives.code(domain),
            counter: seed,
            counters: Vec::new(),
            words: Vec::new(),
        }
    }

    /// It uses up whole lines of 16.
    pub fn draw(&mut self, count: usize) -> &[u32] {
        self.counters.resize(count.div_ceil(16), 0);
        for counter in &mut self.counters {
            (*counter, self.counter) = (self.counter, self.counter.wrapping_add(1));
        }
        self.words.resize(count.next_multiple_of(16), 0);
        self.code.encode(&self.counters, bytemuck::cast_slice_mut(&mut self.words));
        &self.words[..count]
    }
}
