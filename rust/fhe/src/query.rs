//! The side of the small set: a request for one bundle, and the reading of its replies.

use crate::codec;
use crate::scheme::{FITS, SLOTS, VARIANCE, WORKING};
use crate::shape::Shape;
use crate::threads::Threads;
use fhe::bfv::{RelinearizationKey, SecretKey};
use fhe::proto::bfv as proto;
use fhe_math::rq::traits::TryConvertFrom;
use fhe_math::rq::{Poly, Representation};
use hushset_core::parts::place_at_once;
use hushset_core::{Error, Result};
use hushset_kernels::Block;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use zeroize::Zeroizing;

/// All of a request's secrets follow from it.
pub type Seed = Zeroizing<[u8; 32]>;

pub fn generator(seed: &Seed, stream: usize) -> ChaCha20Rng {
    let mut rng = ChaCha20Rng::from_seed(**seed);
    rng.set_stream(stream as u64);
    rng
}

/// The number of the item in each bin. The same items always give the same table.
pub fn place(shape: &Shape, items: &[Block]) -> Result<Vec<Option<usize>>> {
    place_at_once(&items.iter().map(|&item| shape.bins_of(item)).collect::<Vec<_>>(), shape.bins())
}

/// One bundle's request, under a key of its own.
pub struct Query {
    shape: Shape,
    seed: Seed,
    pub(crate) key: SecretKey,
    canary: Vec<u64>,
}

impl Query {
    pub fn new(shape: Shape, seed: Seed) -> Self {
        let (scheme, mut rng) = (shape.scheme, generator(&seed, 0));
        let key = SecretKey::random(&scheme.ring().parameters, &mut rng);
        let canary = (scheme.first_canary()..SLOTS)
            .map(|_| rng.random_range(1..scheme.prime.into()))
            .collect();
        Self { shape, seed, key, canary }
    }

    /// `bins` is the bundle's part of the table of `items`. A seed must make only one request.
    pub fn request(&self, bins: &[Option<usize>], items: &[Block], threads: Threads) -> Vec<u8> {
        let (scheme, ring) = (self.shape.scheme, self.shape.scheme.ring());
        let chunks = bins.iter().flat_map(|item| {
            let item = item.map_or(0, |number| items[number]);
            (0..scheme.chunks).map(move |number| scheme.chunk(item, number).into())
        });
        let slots = Zeroizing::new(chunks.chain(self.canary.iter().copied()).collect::<Vec<u64>>());
        let exponents: Vec<_> = self.shape.exponents().collect();
        let digits = Zeroizing::new(proto::SecretKey::from(&self.key).coeffs);
        let secret =
            Poly::try_convert_from(&digits[..], &ring.working, false, Representation::PowerBasis);
        let mut secret = Zeroizing::new(secret.expect(FITS));
        secret.change_representation(Representation::Ntt);
        let part = |number: usize| {
            let rng = &mut generator(&self.seed, 1 + number);
            let Some(place) = number.checked_sub(1) else {
                return codec::write_key(
                    ring,
                    &RelinearizationKey::new_leveled(&self.key, WORKING, 0, rng).expect(FITS),
                );
            };
            let values = exponents
                .get(place)
                .map_or(vec![0; SLOTS], |&exponent| self.raised(&slots, exponent));
            // (e − a·s + Δ·m, a), as the library's own encryption, which however draws a's seed where no test can replay it.
            let seed = rng.random();
            let uniform = Poly::random_from_seed(&ring.working, Representation::Ntt, seed);
            let mut body =
                Poly::small(&ring.working, Representation::Ntt, VARIANCE, rng).expect(FITS);
            body -= Zeroizing::new(&uniform * secret.as_ref()).as_ref();
            let mut ciphertext = ring.ciphertext([body, uniform]);
            ciphertext += &ring.plaintext(values);
            codec::write_fresh(seed, &ciphertext[0])
        };
        threads.map(1 + exponents.len() + usize::from(scheme.floods), part).concat()
    }

    fn raised(&self, slots: &[u64], exponent: usize) -> Vec<u64> {
        let (prime, mut powers) = (u64::from(self.shape.scheme.prime), slots.to_vec());
        // Barrett's quotient is at most two too small, and needs no division or branch.
        let inverse = (1 << 46) / prime;
        let times = |a: u64, b: u64| {
            let rest = a * b - ((((a * b) >> 20) * inverse) >> 26) * prime;
            let rest = rest.min(rest.wrapping_sub(prime));
            rest.min(rest.wrapping_sub(prime))
        };
        for bit in (0..exponent.ilog2()).rev() {
            for (power, &base) in powers.iter_mut().zip(slots) {
                *power = times(*power, *power);
                if exponent >> bit & 1 == 1 {
                    *power = times(*power, base);
                }
            }
        }
        powers
    }

    /// The bins' slots. Damage on either way, or too much noise, changes every slot, and so the canary.
    pub fn read(&self, reply: &[u8]) -> Result<Vec<u64>> {
        let (scheme, ring) = (self.shape.scheme, self.shape.scheme.ring());
        let mut slots = ring.decrypt(&self.key, &codec::read_reply(ring, reply)?);
        if slots.split_off(scheme.first_canary()) != self.raised(&self.canary, self.shape.degree())
        {
            return Err(Error::misbehaved("a ciphertext that does not answer the query"));
        }
        Ok(slots)
    }
}
