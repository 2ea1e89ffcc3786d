//! Polynomials over a small prime field, from their roots and through given points, one in each lane.
//!
//! Residues are doubles of least magnitude. With a prime below 2^22.5, a thousand of their products
//! add up exactly, and reducing one takes a product, a rounding and a difference.

use crate::backend::{Backend, Kernel};
use crate::lanes::Lanes;

/// Enough vectors that a chain of dependent steps still fills the pipeline.
pub const LANES: usize = 32;

/// The most roots that a polynomial may have.
pub const MAX_DEGREE: usize = 1024;

/// One residue for each lane.
pub type Row = [u32; LANES];

/// Stands for a root in a lane that has fewer than the others.
pub const ABSENT: u32 = u32::MAX;

type Reals = [f64; LANES];

/// Adding this and taking it away rounds to a whole number.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Gives polynomials of `roots.len() + 1` coefficients each, the constant first.
///
/// The first vanishes at the roots. `values` has `count` rows for each root, and polynomial 1 + i takes
/// the i-th of them there. For those to exist, a lane's roots must differ.
pub fn fit(backend: Backend, prime: u32, roots: &[Row], values: &[Row], count: usize) -> Vec<Row> {
    assert!(u64::from(prime).pow(2) < 1 << 45 && roots.len() <= MAX_DEGREE);
    assert_eq!(values.len(), count * roots.len());
    let mut coefficients = vec![[0; LANES]; (1 + count) * (roots.len() + 1)];
    let field = Field { prime: prime.into(), inverse: 1.0 / f64::from(prime) };
    backend.run(Fit { field, roots, values, count, coefficients: &mut coefficients });
    coefficients
}

#[derive(Clone, Copy)]
struct Field {
    prime: f64,
    inverse: f64,
}

impl Field {
    #[inline(always)]
    fn reduce(self, value: f64) -> f64 {
        value - self.prime * ((value * self.inverse + ROUNDER) - ROUNDER)
    }

    /// a·b + c.
    #[inline(always)]
    fn mul_add(self, a: &Reals, b: &Reals, c: &Reals) -> Reals {
        let mut result = [0.0; LANES];
        for lane in 0..LANES {
            result[lane] = self.reduce(a[lane] * b[lane] + c[lane]);
        }
        result
    }

    /// By Fermat's little theorem. Zero gives zero.
    #[inline(always)]
    fn invert(self, value: &Reals) -> Reals {
        let (exponent, mut power) = (self.prime as u32 - 2, [1.0; LANES]);
        for bit in (0..=exponent.ilog2()).rev() {
            power = self.mul_add(&power, &power, &[0.0; LANES]);
            if exponent >> bit & 1 == 1 {
                power = self.mul_add(&power, value, &[0.0; LANES]);
            }
        }
        power
    }

    /// The residues, or zero in the lanes where the root is absent.
    #[inline(always)]
    fn read(self, row: &Row, root: &Row) -> Reals {
        let mut reals = [0.0; LANES];
        for lane in 0..LANES {
            reals[lane] = self.reduce(f64::from(row[lane] * u32::from(root[lane] != ABSENT)));
        }
        reals
    }
}

struct Fit<'a> {
    field: Field,
    roots: &'a [Row],
    values: &'a [Row],
    count: usize,
    coefficients: &'a mut [Row],
}

impl Kernel for Fit<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let mut reals = vec![[0.0; LANES]; self.coefficients.len()];
        let (vanishing, others) = reals.split_at_mut(self.roots.len() + 1);
        multiply_out(self.field, self.roots, vanishing);
        let mut quotient = vec![[0.0; LANES]; self.roots.len()];
        for (root, values) in self.roots.iter().zip(self.values.chunks(self.count.max(1))) {
            // Lagrange: each root adds the product of the other factors, scaled to its value there.
            let weight = divide(self.field, vanishing, &self.field.read(root, root), &mut quotient);
            for (value, sums) in values.iter().zip(others.chunks_mut(vanishing.len())) {
                let scale =
                    self.field.mul_add(&self.field.read(value, root), &weight, &[0.0; LANES]);
                for (sum, term) in sums.iter_mut().zip(&quotient) {
                    for lane in 0..LANES {
                        sum[lane] += scale[lane] * term[lane];
                    }
                }
            }
        }
        for (row, reals) in self.coefficients.iter_mut().zip(&reals) {
            for lane in 0..LANES {
                let least = self.field.reduce(reals[lane]);
                row[lane] = (least + self.field.prime * f64::from(u8::from(least < 0.0))) as u32;
            }
        }
    }
}

/// The product of x − root over all roots, in which an absent one counts as the factor 1.
#[inline(always)]
fn multiply_out(field: Field, roots: &[Row], product: &mut [Reals]) {
    product[0] = [1.0; LANES];
    for (degree, root) in roots.iter().enumerate() {
        let (slope, mut intercept) = (field.read(&[1; LANES], root), field.read(root, root));
        for lane in 0..LANES {
            intercept[lane] = 1.0 - slope[lane] - intercept[lane];
        }
        let mut carried = [0.0; LANES];
        for coefficient in &mut product[..degree + 2] {
            let old = *coefficient;
            *coefficient = field.mul_add(&old, &intercept, &carried);
            for lane in 0..LANES {
                carried[lane] = old[lane] * slope[lane];
            }
        }
    }
}

/// Divides by x − root, and gives the inverse of the quotient's value at the root.
#[inline(always)]
fn divide(field: Field, dividend: &[Reals], root: &Reals, quotient: &mut [Reals]) -> Reals {
    let (mut term, mut value) = ([0.0; LANES], [0.0; LANES]);
    for (slot, above) in quotient.iter_mut().zip(&dividend[1..]).rev() {
        term = field.mul_add(&term, root, above);
        value = field.mul_add(&value, root, &term);
        *slot = term;
    }
    field.invert(&value)
}
