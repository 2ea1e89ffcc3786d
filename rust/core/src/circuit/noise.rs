//! Two-sided geometric noise, in exact integer arithmetic: Algorithms 1 and 2 of Canonne, Kamath and Steinke,
//! "The Discrete Gaussian for Differential Privacy" (2020). Floating point would leak through its rounding.

use crate::suite::Rng;

/// ε is a whole number of millionths.
pub const EPSILON_UNIT: u64 = 1_000_000;

/// The chance of k is proportional to exp(−|k|·ε / sensitivity).
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub epsilon: u64,
    /// The most that one item can change the result.
    pub sensitivity: u128,
}

impl Noise {
    /// The sensitivity over ε, rounded down.
    pub fn scale(self) -> u128 {
        self.numerator() / u128::from(self.epsilon)
    }

    fn numerator(self) -> u128 {
        self.sensitivity.max(1) * u128::from(EPSILON_UNIT)
    }

    pub fn sample(self, rng: &mut Rng) -> i64 {
        let t = self.numerator();
        loop {
            let mut geometric = below(rng, t);
            if !decays(rng, geometric, t) {
                continue;
            }
            while decays(rng, 1, 1) {
                geometric += t;
            }
            let (size, is_negative) =
                ((geometric / u128::from(self.epsilon)) as i64, below(rng, 2) == 1);
            // Zero would otherwise be counted twice.
            if size != 0 || !is_negative {
                return if is_negative { -size } else { size };
            }
        }
    }
}

fn below(rng: &mut Rng, bound: u128) -> u128 {
    loop {
        let candidate = rng.random::<u128>() & (bound.next_power_of_two() - 1);
        if candidate < bound {
            return candidate;
        }
    }
}

/// True with probability exp(−n/d), for n at most d.
fn decays(rng: &mut Rng, n: u128, d: u128) -> bool {
    let mut k = 1;
    while below(rng, d * k) < n {
        k += 1;
    }
    k % 2 == 1
}
