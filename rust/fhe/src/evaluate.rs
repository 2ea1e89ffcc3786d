//! The side of the large set: all the powers of a request, and a polynomial's value at them.
//!
//! BFV multiplies in a wider basis and scales back. Here a factor is widened once however often it is
//! used, and a whole sum of products is scaled back and relinearised once.

use crate::scheme::{FITS, Ring, SLOTS, VARIANCE, poly};
use crate::shape::Shape;
use crate::table::Coefficients;
use crate::threads::Threads;
use crate::{codec, powers};
use fhe::bfv::{Ciphertext, Plaintext, RelinearizationKey};
use fhe_math::rns::ScalingFactor;
use fhe_math::rq::scaler::Scaler;
use fhe_math::rq::{Context, Poly, Representation, dot_product};
use fhe_math::zq::primes::generate_prime;
use hushset_core::{Error, Result};
use num_bigint::BigUint;
use rand::Rng;
use rand_chacha::ChaCha20Rng;
use std::sync::OnceLock;

/// A flood is uniform over this many bits, around zero: a quarter of the room that decryption leaves.
pub const FLOOD_BITS: u32 = 173;

type Pair = [Poly; 2];

struct Scalers {
    widen: Scaler,
    narrow: Scaler,
}

fn scalers(shape: &Shape) -> &'static Scalers {
    static BOTH: [OnceLock<Scalers>; 2] = [OnceLock::new(), OnceLock::new()];
    BOTH[usize::from(shape.scheme.floods)].get_or_init(|| {
        let Ring { working, field, .. } = shape.scheme.ring();
        // A sum of 64 products of two ciphertexts is below q² · 2^20.
        let count = (working.modulus().bits() + 20).div_ceil(59) as usize;
        let primes = std::iter::successors(Some(1 << 60), |&above| {
            generate_prime(60, 2 * SLOTS as u64, above)
        });
        let moduli: Vec<_> =
            working.moduli().iter().copied().chain(primes.skip(1).take(count)).collect();
        let wide = Context::new_arc(&moduli, SLOTS).expect(FITS);
        let back = ScalingFactor::new(&BigUint::from(**field), working.modulus());
        Scalers {
            widen: Scaler::new(working, &wide, ScalingFactor::one()).expect(FITS),
            narrow: Scaler::new(&wide, working, back).expect(FITS),
        }
    })
}

/// A polynomial for each slot, as plaintexts.
pub struct Polynomial {
    constant: Plaintext,
    factors: Vec<Poly>,
}

impl Polynomial {
    /// `offsets` are added to the slots' values.
    pub fn new(
        shape: &Shape,
        coefficients: &Coefficients,
        number: usize,
        offsets: &[u64],
        threads: Threads,
    ) -> Self {
        let (ring, mut constant) = (shape.scheme.ring(), coefficients.slots(number, 0));
        ring.field.add_vec(&mut constant[..offsets.len()], offsets);
        let factors =
            threads.map(shape.degree(), |below| ring.factor(coefficients.slots(number, below + 1)));
        Self { constant: ring.plaintext(constant), factors }
    }
}

struct Multiplier {
    ring: &'static Ring,
    scalers: &'static Scalers,
    key: RelinearizationKey,
}

impl Multiplier {
    fn widen(&self, pair: &Pair) -> Pair {
        pair.each_ref().map(|part| part.scale(&self.scalers.widen).expect(FITS))
    }

    /// The sum of the products of widened ciphertexts.
    fn dot(&self, left: &[Pair], right: &[Pair]) -> Pair {
        let sum = |a: usize, b: usize| {
            dot_product(left.iter().map(|pair| &pair[a]), right.iter().map(|pair| &pair[b]))
                .expect(FITS)
        };
        let parts = [sum(0, 0), &sum(0, 1) + &sum(1, 0), sum(1, 1)].map(|mut part| {
            part.change_representation(Representation::PowerBasis);
            part.scale(&self.scalers.narrow).expect(FITS)
        });
        let mut product = self.ring.ciphertext(parts);
        self.key.relinearizes(&mut product).expect(FITS);
        [0, 1].map(|number| {
            let mut part = std::mem::take(&mut product[number]);
            part.disallow_variable_time_computations();
            part
        })
    }

    /// The powers from 1 to `top`, from those of its basis.
    fn complete(&self, sent: &[Pair], top: usize, threads: Threads) -> Vec<Pair> {
        let wide = threads.map(sent.len(), |place| self.widen(&sent[place]));
        threads.map(top, |below| match powers::recipe(powers::basis(top), below + 1) {
            (only, None) => sent[only].clone(),
            (first, Some(second)) => self.dot(&wide[first..=first], &wide[second..=second]),
        })
    }
}

/// A request, with every power that its polynomials need.
pub struct Powers {
    multiplier: Multiplier,
    low: Vec<Pair>,
    /// Widened.
    high: Vec<Pair>,
    /// An encryption of zero, which serves as a public key.
    zero: Option<Pair>,
}

impl Powers {
    pub fn derive(shape: &Shape, request: &[u8], threads: Threads) -> Result<Self> {
        if request.len() != shape.request_bytes() {
            return Err(Error::misbehaved("a query of the wrong length"));
        }
        let (ring, (key, rest)) =
            (shape.scheme.ring(), request.split_at(codec::key_bytes(shape.scheme)));
        let fresh: Vec<_> = rest.chunks(codec::fresh_bytes(shape.scheme)).collect();
        let sent = threads.map(fresh.len(), |number| codec::read_fresh(ring, fresh[number]));
        let mut sent = sent.into_iter().collect::<Result<Vec<_>>>()?;
        let multiplier =
            Multiplier { ring, scalers: scalers(shape), key: codec::read_key(ring, key)? };
        let zero = sent.pop_if(|_| shape.scheme.floods);
        let (low, high) = sent.split_at(powers::basis(shape.low).len());
        let (low, high) = (
            multiplier.complete(low, shape.low, threads),
            multiplier.complete(high, shape.high - 1, threads),
        );
        let high = threads.map(high.len(), |place| multiplier.widen(&high[place]));
        Ok(Self { multiplier, low, high, zero })
    }

    pub fn evaluate(&self, polynomial: &Polynomial, threads: Threads) -> Ciphertext {
        let row = |number: usize| {
            let factors = polynomial.factors[number * self.low.len()..].iter();
            let sum = [0, 1].map(|part| {
                dot_product(self.low.iter().map(|power| &power[part]), factors.clone()).expect(FITS)
            });
            if number == 0 { sum } else { self.multiplier.widen(&sum) }
        };
        let mut rows = threads.map(1 + self.high.len(), row);
        let mut value = self.multiplier.ring.ciphertext(rows.remove(0));
        if !rows.is_empty() {
            value += &self.multiplier.ring.ciphertext(self.multiplier.dot(&rows, &self.high));
        }
        value += &polynomial.constant;
        value
    }

    /// Makes a value's ciphertext say nothing of how it was reached: its second half fresh, and its noise drowned.
    pub fn flood(&self, value: &mut Ciphertext, rng: &mut ChaCha20Rng) {
        let (context, zero) =
            (&self.multiplier.ring.working, self.zero.as_ref().expect("the scheme floods"));
        let mut small = || Poly::small(context, Representation::Ntt, VARIANCE, rng).expect(FITS);
        let (blind, error) = (zeroize::Zeroizing::new(small()), small());
        value[0] += &(&zero[0] * blind.as_ref());
        value[1] += &(&zero[1] * blind.as_ref());
        value[1] += &error;

        let samples: Vec<(u64, u128)> = (0..SLOTS).map(|_| rng.random()).collect();
        let residues = context.moduli_operators().iter().flat_map(|modulus| {
            let [unit, middle] = [128, FLOOD_BITS - 1].map(|bits| modulus.pow(2, bits.into()));
            samples.iter().map(move |&(upper, lower)| {
                let upper = modulus.mul(modulus.reduce(upper >> (192 - FLOOD_BITS)), unit);
                modulus.sub(modulus.add(upper, modulus.reduce_u128(lower)), middle)
            })
        });
        let mut flood = poly(residues.collect(), context, Representation::PowerBasis);
        flood.change_representation(Representation::Ntt);
        value[0] += &flood;
    }
}
