//! ristretto255's decoding, map from uniform bytes, and encoding: RFC 9496, section 4.

use super::Encoding;
use super::field::{Element, Field, Flags, Words};
use super::point::{D, Point};

/// √−1, √(−d − 1) and 1/√(−1 − d), with the RFC's signs.
const SQRT_M1: Words =
    [0xc4ee_1b27_4a0e_a0b0, 0x2f43_1806_ad2f_e478, 0x2b4d_0099_3dfb_d7a7, 0x2b83_2480_4fc1_df0b];
const SQRT_AD_MINUS_ONE: Words =
    [0x7e97_f6a0_497b_2e1b, 0xaf9d_8e0c_1b78_54bd, 0x0f3c_fcc9_31f5_d1fd, 0x3769_31bf_2b83_48ac];
const INVSQRT_A_MINUS_D: Words =
    [0x99c8_fdaa_805d_40ea, 0x9d2f_1617_5a41_72be, 0x16c2_7b91_fe01_d840, 0x786c_8905_cfaf_fca2];

fn either(first: Flags, second: Flags) -> Flags {
    std::array::from_fn(|lane| first[lane] | second[lane])
}

/// Whether u/v is a square, and the non-negative root of it or else of √−1·u/v.
#[inline(always)]
fn root_of_ratio<F: Field>(u: &Element<F>, v: &Element<F>) -> (Flags, Element<F>) {
    let (i, v_cubed) = (Element::from_words(&[SQRT_M1]), &v.square() * v);
    let root = &(u * &v_cubed) * &(&(u * v) * &v_cubed.square()).power();
    let check = v * &root.square();
    let (is_right, is_flipped) = ((&check - u).is_zero(), (&check + u).is_zero());
    let needs_i = either(is_flipped, (&check + &(u * &i)).is_zero());
    (either(is_right, is_flipped), root.replace_if(needs_i, &(&root * &i)).abs())
}

/// Gives nothing if any encoding is invalid or is the identity's.
#[inline(always)]
pub fn decode<F: Field>(encodings: &[Encoding]) -> Option<Point<F>> {
    let given: Vec<Words> = encodings.iter().map(|&encoding| bytemuck::cast(encoding)).collect();
    let (s, one) = (Element::from_words(&given), Element::small(1));
    let ss = s.square();
    let (u1, u2) = (&one - &ss, &one + &ss);
    let u2_squared = u2.square();
    let v = -&(&(&Element::from_words(&[D]) * &u1.square()) + &u2_squared);
    let (is_square, inverse_root) = root_of_ratio(&one, &(&v * &u2_squared));
    let denominator = &inverse_root * &u2;
    let (x, y) = ((&(&s + &s) * &denominator).abs(), &u1 * &(&(&inverse_root * &denominator) * &v));
    let t = &x * &y;

    let (canonical, is_bad) = (s.to_words(), either(t.is_negative(), y.is_zero()));
    let is_valid = |(lane, words): (usize, &Words)| {
        *words == canonical[lane]
            && *words != [0; 4]
            && words[0] & 1 == 0
            && is_square[lane] == 1
            && is_bad[lane] == 0
    };
    given.iter().enumerate().all(is_valid).then_some(Point { x, y, z: one, t })
}

/// The sum of the Elligator images of each input's two halves.
#[inline(always)]
pub fn from_uniform<F: Field>(inputs: &[[u8; 64]]) -> Point<F> {
    let (d, mut images) = (Element::from_words(&[D]), Vec::with_capacity(2));
    for half in 0..2 {
        let given: Vec<_> =
            inputs.iter().map(|&input| bytemuck::cast::<_, [Words; 2]>(input)[half]).collect();
        images.push(elligator(&Element::from_words(&given), &d));
    }
    images[0].plus(&images[1].addend(&d))
}

#[inline(always)]
fn elligator<F: Field>(t: &Element<F>, d: &Element<F>) -> Point<F> {
    let one = Element::small(1);
    let minus_one = -&one;
    let r = &Element::from_words(&[SQRT_M1]) * &t.square();
    let u = &(&r + &one) * &(&one - &d.square());
    let v = &(&minus_one - &(&r * d)) * &(&r + d);
    let (is_square, root) = root_of_ratio(&u, &v);
    let s = (-&(&root * t).abs()).replace_if(is_square, &root);
    let n = &(&(&r.replace_if(is_square, &minus_one) * &(&r - &one)) * &(d - &one).square()) - &v;
    let (w0, w1) = (&(&s + &s) * &v, &n * &Element::from_words(&[SQRT_AD_MINUS_ONE]));
    let ss = s.square();
    let (w2, w3) = (&one - &ss, &one + &ss);
    Point { x: &w0 * &w3, y: &w2 * &w1, z: &w1 * &w3, t: &w0 * &w2 }
}

/// Encodes 2P for each P other than the identity. With 2P = (e/f, g/h), the square root in the
/// RFC's encoding is a ratio of these four, so only 1/efgh is needed, and a batch can share that.
#[inline(always)]
pub fn encode_doubles<F: Field>(points: &[Point<F>]) -> Vec<Encoding> {
    let (d, i) = (Element::from_words(&[D]), Element::from_words(&[SQRT_M1]));
    let unrotated = Element::from_words(&[INVSQRT_A_MINUS_D]);
    let (mut doubles, mut product) = (Vec::with_capacity(points.len()), Element::small(1));
    for Point { x, y, z, t } in points {
        let (zz, dtt) = (z.square(), &d * &t.square());
        let (e, f, g, h) = (x * &(y + y), &zz + &dtt, &y.square() + &x.square(), &zz - &dtt);
        let (eg, fh) = (&e * &g, &f * &h);
        doubles.push([e, f, g, h, eg, fh, product]);
        product = &(&product * &eg) * &fh;
    }
    let (mut inverse, mut encodings) = (product.inverse(), vec![[0; 32]; points.len() * F::LANES]);
    for ([e, f, g, h, eg, fh, earlier], lanes) in
        doubles.iter().zip(encodings.chunks_mut(F::LANES)).rev()
    {
        let own_inverse = &inverse * earlier;
        inverse = &(&inverse * eg) * fh;
        let (z_inverse, t_inverse) = (eg * &own_inverse, fh * &own_inverse);
        let rotates = (eg * &z_inverse).is_negative();
        let (e, g, h) = (
            e.replace_if(rotates, g),
            g.replace_if(rotates, &-e),
            h.replace_if(rotates, &(f * &i)),
        );
        let g = g.negate_if((&(&h * &e) * &z_inverse).is_negative());
        let s = &(&h - &g) * &(&unrotated.replace_if(rotates, &i) * &(&g * &t_inverse));
        for (encoding, words) in lanes.iter_mut().zip(s.abs().to_words()) {
            *encoding = bytemuck::cast(words);
        }
    }
    encodings
}
