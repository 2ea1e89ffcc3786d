//! Stretches secret seeds into pads of any width.

use hushset_kernels::blake3::Hasher;
use hushset_kernels::{Block, Line, Secret};

pub struct Stretcher {
    hasher: Hasher,
    seeds: Secret<[Block; 4]>,
    lines: Secret<Line>,
}

impl Stretcher {
    pub fn new(hasher: Hasher) -> Self {
        Self { hasher, seeds: Secret::default(), lines: Secret::default() }
    }

    /// The bytes that making one pad of this width takes.
    pub fn room_for(width: usize) -> usize {
        64 * width.div_ceil(64).max(1)
    }

    /// A pad for each (secret, tweak). The tweak ties a guess at a secret to one pad, so that
    /// guessing gains nothing from their number.
    pub fn stretch(
        &mut self,
        seeds: impl Iterator<Item = [Block; 2]>,
        width: usize,
    ) -> impl Iterator<Item = &mut [u8]> {
        self.seeds.clear();
        self.seeds.extend(seeds.map(|[secret, tweak]| [secret, tweak, 0, 0]));
        let lines_each = Self::room_for(width) / 64;
        self.lines.resize(self.seeds.len() * lines_each, [0; 64]);
        self.hasher.stretch(bytemuck::cast_slice(&self.seeds), lines_each, &mut self.lines);
        self.lines.chunks_mut(lines_each).map(move |lines| &mut lines.as_flattened_mut()[..width])
    }
}
