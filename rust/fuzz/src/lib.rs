//! Each function takes any bytes, and panics only on a fault of Hushset's.

#[path = "../../core/tests/sessions/cases.rs"]
#[allow(dead_code)]
mod cases;
#[path = "../../core/tests/sessions/harness.rs"]
#[allow(dead_code)]
mod harness;
mod jobs;
mod sessions;

pub use jobs::{ciphertexts, directory, saved};
pub use sessions::{frames, messages};

/// The fuzzer's bytes, read from the front. They end in zeros without end.
struct Dice<'a>(&'a [u8]);

impl<'a> Dice<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count.min(self.0.len())).unwrap_or_default()
    }

    /// It takes as few bytes as the bound needs.
    fn below(&mut self, bound: usize) -> usize {
        let bytes = self.take(bound.next_power_of_two().ilog2().div_ceil(8) as usize);
        bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)) % bound.max(1)
    }

    /// Makes one change to honest bytes.
    fn edit(&mut self, bytes: &mut Vec<u8>) {
        let (kind, start, count) =
            (self.below(6), self.below(bytes.len().min(1 << 24)), self.below(256));
        let (end, rest) = (bytes.len().min(start + 1 + count), start..bytes.len());
        match kind {
            0 => bytes[start..end]
                .iter_mut()
                .zip(self.take(count))
                .for_each(|(byte, new)| *byte = *new),
            1 => bytes[start..end].iter_mut().take(1).for_each(|byte| *byte ^= count as u8),
            2 => bytes[if count < 128 { start..end } else { rest }].fill(self.below(256) as u8),
            3 => {
                let target = self.below(bytes.len() + 1 - (end - start));
                bytes.copy_within(start..end, target);
            }
            4 => _ = bytes.drain(start..end),
            _ => _ = bytes.splice(start..start, self.take(count).iter().copied()),
        }
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    /// This keeps the fuzzers working. What they find becomes a test beside the code at fault.
    #[test]
    fn every_fuzzer_runs_on_fixed_noise() {
        let targets = [
            (super::frames as fn(&[u8]), 2000u64),
            (super::messages, 150),
            (super::directory, 1000),
            (super::saved, 2000),
            (super::ciphertexts, 40),
        ];
        for (target, runs) in targets {
            for run in 0..runs {
                let words: Vec<u64> =
                    (0..run % 6).map(|word| xxh3_64(bytemuck::bytes_of(&[run, word]))).collect();
                target(bytemuck::cast_slice(&words));
            }
        }
    }
}
