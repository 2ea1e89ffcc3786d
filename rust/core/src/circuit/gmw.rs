//! Bit-sliced computation on XOR shares, by Goldreich, Micali and Wigderson, with Beaver's triples.
//!
//! A plane holds one wire for many slots, eight to a byte. XOR is local. An AND uses up a triple (a, b, a∧b),
//! and opens x ⊕ a and y ⊕ b. Two random OTs make a triple: each shares the product of the chooser's bit and
//! the XOR of the other party's two.

use crate::Result;
use crate::bits::xor_into;
use crate::context::{Context, slices};
use crate::ot::extension::BATCH;
use crate::transfer::supply::Ots;
use hushset_kernels::{Block, Secret};

/// The OTs that make this many bytes of triples.
pub fn ots_for(bytes: u64) -> u64 {
    16 * bytes
}

pub struct Gmw {
    pub ots: Ots,
    /// Shares of a, b and a∧b. They are used from the end.
    triples: Secret<[u8; 3]>,
}

impl Gmw {
    pub fn new(ots: Ots) -> Self {
        Self { ots, triples: Secret::default() }
    }

    /// Our share of a byte of ones.
    pub fn ones(&self) -> u8 {
        u8::from(self.ots.is_choosing()).wrapping_neg()
    }

    /// Makes triples until there are this many bytes of them. That takes no round trip.
    pub async fn stock(&mut self, run: &mut Context, bytes: usize) -> Result<()> {
        let missing = bytes.saturating_sub(self.triples.len());
        if self.triples.capacity() < bytes {
            let mut roomier = Secret::with_capacity(bytes);
            roomier.extend_from_slice(&self.triples);
            self.triples = roomier;
        }
        let low_bits = |key: &dyn Fn(usize) -> Block| {
            (0..16).fold(0, |bits, ot| bits | (key(ot) as u16 & 1) << ot).to_le_bytes()
        };
        for batch in slices(missing, BATCH / 16) {
            match &mut self.ots {
                Ots::Choosing(ots) => {
                    let choices: Secret<[u8; 2]> =
                        batch.clone().map(|_| run.rng.random()).collect();
                    let keys = ots.extend(run, choices.as_flattened(), 16 * batch.len()).await;
                    for (&[a, b], keys) in choices.iter().zip(keys.chunks(16)) {
                        let [first, second] = low_bits(&|ot| keys[ot]);
                        self.triples.push([a, b, a & b ^ first ^ second]);
                    }
                }
                Ots::Offering(ots) => {
                    for keys in ots.extend(run, 16 * batch.len()).await?.chunks(16) {
                        let ([first, second], [b, a]) = (
                            low_bits(&|ot| keys[ot][0]),
                            low_bits(&|ot| keys[ot][0] ^ keys[ot][1]),
                        );
                        self.triples.push([a, b, a & b ^ first ^ second]);
                    }
                }
            }
            run.checkpoint().await;
        }
        Ok(())
    }

    /// x ∧ y, in one exchange.
    pub async fn and(&mut self, run: &mut Context, x: &[u8], y: &[u8]) -> Result<Vec<u8>> {
        self.stock(run, x.len()).await?;
        let (left, ones) = (self.triples.len() - x.len(), self.ones());
        let triples = &self.triples[left..];
        let ours: Vec<_> =
            triples.iter().zip(x.iter().zip(y)).map(|([a, b, _], (x, y))| [x ^ a, y ^ b]).collect();
        let mut opened = run.channel.swap(ours.as_flattened(), ones != 0).await?;
        xor_into(&mut opened, ours.as_flattened());
        let products = triples
            .iter()
            .zip(opened.as_chunks().0)
            .map(|([a, b, c], [d, e])| c ^ d & b ^ e & a ^ d & e & ones)
            .collect();
        self.triples.truncate(left);
        Ok(products)
    }

    /// Whether x > y, for numbers given as planes of `stride` bytes, lowest bit first. It takes at most
    /// three ANDs for each bit, at logarithmic depth.
    pub async fn greater(
        &mut self,
        run: &mut Context,
        x: &[u8],
        y: &[u8],
        stride: usize,
    ) -> Result<Vec<u8>> {
        self.stock(run, 3 * x.len()).await?;
        let mut is_equal: Vec<_> = y.iter().map(|y| y ^ self.ones()).collect();
        let mut is_greater = self.and(run, x, &is_equal).await?;
        xor_into(&mut is_equal, x);
        while is_greater.len() > stride {
            // Neighbouring runs of bits merge. The upper decides, unless it is equal.
            let paired = is_greater.len() / (2 * stride) * 2 * stride;
            let halves = |planes: &[u8], half: usize| {
                planes[..paired].chunks(stride).skip(half).step_by(2).collect::<Vec<_>>().concat()
            };
            let lower = [halves(&is_greater, 0), halves(&is_equal, 0)].concat();
            let mut merged = self.and(run, &halves(&is_equal, 1).repeat(2), &lower).await?;
            xor_into(&mut merged, &halves(&is_greater, 1));
            is_greater = [&merged[..paired / 2], &is_greater[paired..]].concat();
            is_equal = [&merged[paired / 2..], &is_equal[paired..]].concat();
        }
        Ok(is_greater)
    }

    /// The greater of x and y, in four ANDs for each bit.
    pub async fn larger(
        &mut self,
        run: &mut Context,
        x: &[u8],
        y: &[u8],
        stride: usize,
    ) -> Result<Vec<u8>> {
        self.stock(run, 4 * x.len()).await?;
        let (is_greater, mut difference) = (self.greater(run, x, y, stride).await?, x.to_vec());
        xor_into(&mut difference, y);
        let mut chosen = self.and(run, &is_greater.repeat(x.len() / stride), &difference).await?;
        xor_into(&mut chosen, y);
        Ok(chosen)
    }

    /// The greatest number in all the lanes, as one byte for each bit, of which the lowest counts.
    pub async fn largest(
        &mut self,
        run: &mut Context,
        mut planes: Vec<u8>,
        mut stride: usize,
    ) -> Result<Vec<u8>> {
        while stride > 1 {
            // With an odd stride the middle byte meets itself.
            let half = stride.div_ceil(2);
            let [x, y] = [0, stride - half].map(|start| {
                planes
                    .chunks(stride)
                    .map(|plane| &plane[start..][..half])
                    .collect::<Vec<_>>()
                    .concat()
            });
            (planes, stride) = (self.larger(run, &x, &y, half).await?, half);
        }
        for shift in [4, 2, 1] {
            let shifted: Vec<_> = planes.iter().map(|lanes| lanes >> shift).collect();
            planes = self.larger(run, &planes, &shifted, 1).await?;
        }
        Ok(planes)
    }
}
