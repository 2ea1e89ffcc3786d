//! Polynomials over the integers modulo 2^61 − 1.

/// The modulus. Every input and output is below it.
pub const PRIME: u64 = (1 << 61) - 1;

/// The residue of any number.
#[inline(always)]
pub fn reduce(number: u128) -> u64 {
    let parts = [number as u64 & PRIME, (number >> 61) as u64 & PRIME, (number >> 122) as u64];
    settle(parts[0] + parts[1] + parts[2])
}

#[inline(always)]
fn settle(sum: u64) -> u64 {
    let folded = (sum & PRIME) + (sum >> 61);
    (folded + ((folded + 1) >> 61)) & PRIME
}

/// a·b + c, for a and c below 2^62 and b below 2^61.
#[inline(always)]
fn mul_add(a: u64, b: u64, c: u64) -> u64 {
    if cfg!(target_arch = "wasm32") {
        // There is no wide product. Halves of 31 bits keep each partial one in a word.
        let [(a0, a1), (b0, b1)] = [a, b].map(|number| (number & 0x7fff_ffff, number >> 31));
        let middle = a0 * b1 + a1 * b0;
        settle(2 * a1 * b1 + (middle >> 30) + ((middle & 0x3fff_ffff) << 31) + a0 * b0 + c)
    } else {
        let product = u128::from(a) * u128::from(b);
        settle((product as u64 & PRIME) + (product >> 61) as u64 + c)
    }
}

fn invert(number: u64) -> u64 {
    (0..61).rev().fold(1, |power, bit| {
        let square = mul_add(power, power, 0);
        if (PRIME - 2) >> bit & 1 == 1 { mul_add(square, number, 0) } else { square }
    })
}

/// Replaces the values at the points `xs` with the coefficients, highest first, of the polynomial through
/// them. It gives `false` if two points coincide.
///
/// It builds Newton's form, and multiplies that out: 1.5·n² products, none of which waits for the last.
#[inline(never)]
#[must_use]
pub fn interpolate(xs: &[u64], values: &mut [u64]) -> bool {
    assert_eq!(xs.len(), values.len());
    // At each later point: the product of (x − x_i) over the points so far, and what the value still lacks.
    let mut products = vec![1; xs.len()];
    for (index, &x) in xs.iter().enumerate() {
        if products[index] == 0 {
            return false;
        }
        values[index] = mul_add(values[index], invert(products[index]), 0);
        let (minus_term, later) = (PRIME - values[index], index + 1..);
        for ((value, product), &other) in
            values[later.clone()].iter_mut().zip(&mut products[later.clone()]).zip(&xs[later])
        {
            *value = mul_add(minus_term, *product, *value);
            *product = mul_add(other + PRIME - x, *product, 0);
        }
    }
    values.reverse();
    for (known, &x) in (1..).zip(xs.iter().rev().skip(1)) {
        let mut higher = 0;
        for coefficient in &mut values[..=known] {
            (higher, *coefficient) = (*coefficient, mul_add(PRIME - x, higher, *coefficient));
        }
    }
    true
}

/// The values at the points `xs` of a polynomial whose highest coefficient comes first.
#[inline(never)]
pub fn evaluate(coefficients: &[u64], xs: &[u64]) -> Vec<u64> {
    let mut values = vec![0; xs.len()];
    for &coefficient in coefficients {
        values.iter_mut().zip(xs).for_each(|(value, &x)| *value = mul_add(*value, x, coefficient));
    }
    values
}
