//! The symmetric primitives of one run, in the suite that its handshake chose.
//!
//! WebAssembly has no AES instructions, so there are two suites:
//!
//! | | `aes` | `chacha` |
//! |---|---|---|
//! | Streams, trees, pseudorandom code | AES-128 | ChaCha12 |
//! | Hash of a 128-bit OT row | tweakable fixed-key AES | keyed BLAKE3 |
//! | Every other hash | keyed BLAKE3 | keyed BLAKE3 |

mod generators;
mod rng;
mod stretcher;

pub use generators::{Children, PublicWords};
pub use rng::Rng;
pub use stretcher::Stretcher;

use bytemuck::cast_slice_mut;
use hushset_kernels::blake3::Hasher;
use hushset_kernels::{Backend, Block, Line, Secret, aes, chacha};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suite {
    Aes,
    ChaCha,
}

impl Suite {
    /// In order of preference.
    pub const ALL: [Self; 2] = [Self::Aes, Self::ChaCha];

    pub fn name(self) -> &'static str {
        match self {
            Self::Aes => "aes",
            Self::ChaCha => "chacha",
        }
    }

    pub fn is_fast_here(self) -> bool {
        self == Self::ChaCha || aes::is_accelerated()
    }
}

/// Makes primitives, each keyed for one use in one run.
pub struct Primitives {
    pub suite: Suite,
    pub backend: Backend,
    salt: [u8; 32],
    uses: Vec<&'static str>,
}

impl Primitives {
    pub fn new(suite: Suite, salt: [u8; 32]) -> Self {
        Self { suite, backend: Backend::best(), salt, uses: Vec::new() }
    }

    /// A public key for a domain. Asking again gives another key, so two instances of one protocol
    /// never share a hash; the parties stay in step by asking equally often.
    pub fn key(&mut self, domain: &'static str) -> [u8; 32] {
        let earlier = self.uses.iter().filter(|&&used| used == domain).count() as u32;
        self.uses.push(domain);
        blake3::keyed_hash(&self.salt, &[&earlier.to_le_bytes(), domain.as_bytes()].concat()).into()
    }

    fn short_key(&mut self, domain: &'static str) -> Block {
        bytemuck::pod_read_unaligned(&self.key(domain)[..16])
    }

    pub fn hasher(&mut self, domain: &'static str) -> Hasher {
        Hasher::new(self.backend, &self.key(domain))
    }

    pub fn stream_family(&mut self, domain: &'static str) -> StreamFamily {
        StreamFamily { suite: self.suite, backend: self.backend, nonce: self.short_key(domain) }
    }

    pub fn code(&mut self, domain: &'static str) -> PseudorandomCode {
        match self.suite {
            Suite::Aes => PseudorandomCode::Aes(Box::new(aes::Cipher::new(self.short_key(domain)))),
            Suite::ChaCha => {
                PseudorandomCode::ChaCha(chacha::Prf::new(self.backend, &self.key(domain)))
            }
        }
    }

    pub fn row_hash(&mut self, domain: &'static str) -> RowHash {
        match self.suite {
            Suite::Aes => RowHash::Aes(Box::new(aes::Cipher::new(self.short_key(domain)))),
            Suite::ChaCha => RowHash::Blake3(self.hasher(domain)),
        }
    }
}

/// A way to expand seeds. Equal seeds in one family give equal streams.
pub struct StreamFamily {
    suite: Suite,
    backend: Backend,
    nonce: Block,
}

impl StreamFamily {
    pub fn expand(&self, seeds: impl Iterator<Item = Block>) -> Streams {
        let seeds = seeds.collect::<Secret<_>>();
        match self.suite {
            Suite::Aes => Streams::Aes(aes::Streams::new(&seeds, self.nonce)),
            Suite::ChaCha => {
                let keys = seeds.iter().map(|&seed| bytemuck::cast([seed, self.nonce]));
                Streams::ChaCha(chacha::Streams::new(self.backend, keys))
            }
        }
    }
}

/// One pseudorandom stream for each column of an OT matrix.
pub enum Streams {
    Aes(aes::Streams),
    ChaCha(chacha::Streams),
}

impl Streams {
    /// Starts each `stride` lines of `output` with the next line of every stream.
    pub fn fill(&mut self, output: &mut [Line], stride: usize) {
        match self {
            Self::Aes(streams) => streams.fill(output, stride),
            Self::ChaCha(streams) => streams.fill(output, stride),
        }
    }
}

/// Maps inputs to 512-bit words that lie far apart (KKRT, Lemma 3).
pub enum PseudorandomCode {
    Aes(Box<aes::Cipher>),
    ChaCha(chacha::Prf),
}

impl PseudorandomCode {
    /// With AES, two inputs that differed only in their top two bits would share blocks. Digests and
    /// counters do not.
    pub fn encode(&self, inputs: &[Block], words: &mut [Line]) {
        match self {
            Self::Aes(cipher) => {
                for (word, input) in words.iter_mut().zip(inputs) {
                    *word = bytemuck::cast([0, 1, 2, 3].map(|part: Block| input ^ part << 126));
                }
                cipher.encrypt(words.as_flattened_mut());
            }
            Self::ChaCha(prf) => prf.evaluate(inputs, words),
        }
    }
}

/// A correlation-robust hash of an OT row, tweaked by the row's number.
pub enum RowHash {
    Aes(Box<aes::Cipher>),
    Blake3(Hasher),
}

impl RowHash {
    /// Hashes rows in place.
    pub fn hash(&self, rows: &mut [Block], numbers: impl Iterator<Item = u64>) {
        match self {
            // π(π(x) ⊕ i) ⊕ π(x), from Guo, Katz, Wang and Yu (2020).
            Self::Aes(cipher) => {
                cipher.encrypt(cast_slice_mut(rows));
                let tweaked =
                    rows.iter().zip(numbers).map(|(row, number)| row ^ Block::from(number));
                let mut tweaked = tweaked.collect::<Secret<_>>();
                cipher.encrypt(cast_slice_mut(&mut tweaked));
                rows.iter_mut().zip(tweaked.iter()).for_each(|(row, outer)| *row ^= outer);
            }
            Self::Blake3(hasher) => {
                let lines =
                    rows.iter().zip(numbers).map(|(&row, number)| [row, number.into(), 0, 0]);
                let lines = lines.collect::<Secret<[Block; 4]>>();
                hasher.hash_lines(bytemuck::cast_slice(&lines), rows);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn keys_differ_by_salt_domain_and_use() {
        let [mut first, mut second] = [1, 2].map(|salt| Primitives::new(Suite::Aes, [salt; 32]));
        let keys = [first.key("a"), first.key("a"), first.key("b"), second.key("a")];
        assert_eq!(HashSet::from(keys).len(), 4);
    }

    #[test]
    fn equal_rows_hash_apart() {
        for suite in Suite::ALL {
            let mut rows = [5; 100];
            Primitives::new(suite, [0; 32]).row_hash("test").hash(&mut rows, 7..);
            assert_eq!(HashSet::from(rows).len(), 100);
        }
    }

    #[test]
    fn the_aes_row_hash_follows_its_formula() {
        let primitives = || Primitives::new(Suite::Aes, [0; 32]);
        let cipher = aes::Cipher::new(primitives().short_key("test"));
        let permute = |mut block: Block| {
            cipher.encrypt(bytemuck::bytes_of_mut(&mut block));
            block
        };
        let mut rows = [11, 22];
        primitives().row_hash("test").hash(&mut rows, 7..);
        assert_eq!(rows[1], permute(permute(22) ^ 8) ^ permute(22));
    }

    #[test]
    fn one_item_has_distant_code_words_under_its_three_indices() {
        for suite in Suite::ALL {
            let (digest, mut words) = (Rng::from_seed(1).random::<Block>(), [[0; 64]; 3]);
            let code = Primitives::new(suite, [0; 32]).code("test");
            code.encode(&[digest, digest ^ 1, digest ^ 2], &mut words);
            let blocks: [Block; 12] = bytemuck::cast(words);
            assert_eq!(HashSet::from(blocks).len(), 12);
            let distance: u32 =
                words[0].iter().zip(words[1]).map(|(a, b)| (a ^ b).count_ones()).sum();
            assert!(distance > 200);
        }
    }
}
