//! ChaCha12, one block per lane.

use crate::backend::Kernel;
use crate::lanes::{Lanes, load_blocks, load_lines, store_lines};
use crate::{Backend, Block, Line};
use zeroize::Zeroizing;

const DOUBLE_ROUNDS: usize = 6;

/// The state for input zero.
fn initial_state(key: &[u8; 32]) -> Line {
    let mut state = [0; 64];
    state[..16].copy_from_slice(b"expand 32-byte k");
    state[16..48].copy_from_slice(key);
    state
}

/// A pseudorandom function from 128 bits to 512.
pub struct Prf {
    backend: Backend,
    state: Zeroizing<[u32; 16]>,
    /// The first of the four words of the state that an input replaces.
    input_at: usize,
}

impl Prf {
    /// The function with this key, whose inputs are the counter and nonce.
    pub fn new(backend: Backend, key: &[u8; 32]) -> Self {
        Self { backend, state: Zeroizing::new(bytemuck::cast(initial_state(key))), input_at: 12 }
    }

    /// A generator, whose inputs are secret seeds. A key is a seed and then `salt`.
    pub fn of_seeds(backend: Backend, salt: Block) -> Self {
        Self { input_at: 4, ..Self::new(backend, &bytemuck::cast([0, salt])) }
    }

    /// Sets each output to the ChaCha12 block of its input.
    pub fn evaluate(&self, inputs: &[Block], outputs: &mut [Line]) {
        assert_eq!(inputs.len(), outputs.len());
        self.backend.run(Evaluate { prf: self, inputs, outputs });
    }
}

struct Evaluate<'a> {
    prf: &'a Prf,
    inputs: &'a [Block],
    outputs: &'a mut [Line],
}

impl Kernel for Evaluate<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let mut state = [V::splat(0); 16];
        for (vector, &word) in state.iter_mut().zip(&*self.prf.state) {
            *vector = V::splat(word);
        }
        for (inputs, outputs) in self.inputs.chunks(V::COUNT).zip(self.outputs.chunks_mut(V::COUNT))
        {
            state[self.prf.input_at..][..4].copy_from_slice(&load_blocks::<V>(inputs));
            store_lines(block(&state), outputs);
        }
    }
}

/// Many keys, whose key streams advance together.
pub struct Streams {
    backend: Backend,
    states: Zeroizing<Vec<Line>>,
    position: u64,
}

impl Streams {
    /// One stream for each key, with nonce zero.
    pub fn new(backend: Backend, keys: impl ExactSizeIterator<Item = [u8; 32]>) -> Self {
        let states = Zeroizing::new(keys.map(|key| initial_state(&key)).collect());
        Self { backend, states, position: 0 }
    }

    /// Starts each `stride` lines of `output` with the next line of every stream.
    pub fn fill(&mut self, output: &mut [Line], stride: usize) {
        assert!(self.states.len() <= stride && output.len().is_multiple_of(stride));
        let position = self.position;
        self.position += (output.len() / stride) as u64;
        self.backend.run(Fill { states: &self.states, position, output, stride });
    }
}

struct Fill<'a> {
    states: &'a [Line],
    position: u64,
    output: &'a mut [Line],
    stride: usize,
}

impl Kernel for Fill<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        for (group, states) in self.states.chunks(V::COUNT).enumerate() {
            let mut state = load_lines::<V>(states);
            for (lines, counter) in self.output.chunks_mut(self.stride).zip(self.position..) {
                state[12] = V::splat(counter as u32);
                state[13] = V::splat((counter >> 32) as u32);
                store_lines(block(&state), &mut lines[group * V::COUNT..][..states.len()]);
            }
        }
    }
}

#[inline(always)]
fn block<V: Lanes>(initial: &[V; 16]) -> [V; 16] {
    let mut state = *initial;
    for _ in 0..DOUBLE_ROUNDS {
        quarter_round(&mut state, [0, 4, 8, 12]);
        quarter_round(&mut state, [1, 5, 9, 13]);
        quarter_round(&mut state, [2, 6, 10, 14]);
        quarter_round(&mut state, [3, 7, 11, 15]);
        quarter_round(&mut state, [0, 5, 10, 15]);
        quarter_round(&mut state, [1, 6, 11, 12]);
        quarter_round(&mut state, [2, 7, 8, 13]);
        quarter_round(&mut state, [3, 4, 9, 14]);
    }
    for word in 0..16 {
        state[word] = state[word].add(initial[word]);
    }
    state
}

#[inline(always)]
fn quarter_round<V: Lanes>(state: &mut [V; 16], [a, b, c, d]: [usize; 4]) {
    for (left_d, left_b) in [(16, 12), (8, 7)] {
        state[a] = state[a].add(state[b]);
        state[d] = state[d].xor(state[a]).rotate_right(32 - left_d);
        state[c] = state[c].add(state[d]);
        state[b] = state[b].xor(state[c]).rotate_right(32 - left_b);
    }
}
