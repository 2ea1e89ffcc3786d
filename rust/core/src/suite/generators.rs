//! Generators for silent VOLE: of a tree's nodes, and of a code's public bits.

use super::{Primitives, PseudorandomCode, Suite};
use hushset_kernels::{Backend, Block, aes, chacha};

/// From a secret seed to its four children, which do not give it away.
pub struct Children {
    keys: [Block; 4],
    backend: Backend,
    /// Present in the `aes` suite.
    aes: Option<Box<aes::Quadrupler>>,
}

impl Children {
    pub fn new(primitives: &mut Primitives, domain: &'static str) -> Self {
        let keys = [(); 4].map(|()| primitives.short_key(domain));
        let aes = (primitives.suite == Suite::Aes).then(|| Box::new(aes::Quadrupler::new(keys)));
        Self { keys, backend: primitives.backend, aes }
    }

    /// Each `tweak` gives a generator of its own, so that a guess at a seed can be tried against only one.
    pub fn expand(&mut self, tweak: usize, seeds: &[Block], children: &mut [[Block; 4]]) {
        let keys = self.keys.map(|key| key ^ tweak as Block);
        if let Some(generator) = &mut self.aes {
            generator.rekey(keys);
            generator.evaluate(seeds, children);
        } else {
            chacha::Prf::of_seeds(self.backend, keys[0])
                .evaluate(seeds, bytemuck::cast_slice_mut(children));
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
