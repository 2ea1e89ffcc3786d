//! Points of the curve −x² + y² = 1 + d·x²·y², in the extended coordinates of Hisil, Wong, Carter and
//! Dawson (2008). The formulas are complete: no point is a special case.

use super::field::{Element, Field, MAX_POINTS, Words};

/// d = −121665/121666.
pub const D: Words =
    [0x75eb_4dca_1359_78a3, 0x0070_0a4d_4141_d8ab, 0x8cc7_4079_7779_e898, 0x5203_6cee_2b6f_fe73];

/// (x/z, y/z), with t = x·y/z.
pub struct Point<F> {
    pub x: Element<F>,
    pub y: Element<F>,
    pub z: Element<F>,
    pub t: Element<F>,
}

/// A point made ready to be added: y + x, y − x, 2z and 2d·t.
pub type Addend<F> = [Element<F>; 4];

/// One signed digit for each lane.
pub type Digits = [i8; MAX_POINTS];

/// A sum or a double before its last products: the point (e/g, h/f).
struct Pending<F> {
    e: Element<F>,
    f: Element<F>,
    g: Element<F>,
    h: Element<F>,
}

impl<F: Field> Pending<F> {
    #[inline(always)]
    fn finish(&self) -> Point<F> {
        let Self { e, f, g, h } = self;
        Point { x: e * f, y: g * h, z: f * g, t: e * h }
    }

    /// Doubling needs no t.
    #[inline(always)]
    fn double(&mut self) {
        let (x, y, z) = (&self.e * &self.f, &self.g * &self.h, &self.f * &self.g);
        let (xx, yy, zz, sum_squared) = (x.square(), y.square(), z.square(), (&x + &y).square());
        self.h = &xx + &yy;
        self.g = &xx - &yy;
        self.e = &self.h - &sum_squared;
        self.f = &(&zz + &zz) + &self.g;
    }

    #[inline(always)]
    fn set_sum(&mut self, point: &Point<F>, [sum, difference, z2, t2d]: &Addend<F>) {
        let (a, b) = (&(&point.y - &point.x) * difference, &(&point.y + &point.x) * sum);
        let (c, d) = (&point.t * t2d, &point.z * z2);
        self.e = &b - &a;
        self.f = &d - &c;
        self.g = &d + &c;
        self.h = &b + &a;
    }

    #[inline(always)]
    fn identity() -> Self {
        Self {
            e: Element::small(0),
            f: Element::small(1),
            g: Element::small(1),
            h: Element::small(1),
        }
    }
}

impl<F: Field> Point<F> {
    #[inline(always)]
    pub fn addend(&self, d: &Element<F>) -> Addend<F> {
        [&self.y + &self.x, &self.y - &self.x, &self.z + &self.z, &self.t * &(d + d)]
    }

    #[inline(always)]
    pub fn plus(&self, other: &Addend<F>) -> Self {
        let mut sum = Pending::identity();
        sum.set_sum(self, other);
        sum.finish()
    }

    /// Four doublings and one addition for each digit, which reads the whole table.
    #[inline(always)]
    pub fn times(self, digits: &[Digits; 64]) -> Self {
        let (d, mut multiple) = (Element::from_words(&[D]), Pending::identity().finish());
        let (once, mut table) = (self.addend(&d), Vec::with_capacity(9));
        for count in 0..9 {
            if count > 0 {
                multiple = multiple.plus(&once);
            }
            table.push(multiple.addend(&d));
        }
        let mut total = Pending::identity();
        for (place, &digit) in digits.iter().rev().enumerate() {
            for _ in 0..if place == 0 { 0 } else { 4 } {
                total.double();
            }
            let so_far = total.finish();
            total.set_sum(&so_far, &look_up(&table, digit));
        }
        total.finish()
    }
}

/// The multiple for a signed digit. Negating a point exchanges y + x with y − x, and negates t.
#[inline(always)]
fn look_up<F: Field>(table: &[Addend<F>], digits: Digits) -> Addend<F> {
    let (mut flags, mut chosen) = ([0; MAX_POINTS], [[0; MAX_POINTS]; 9]);
    for lane in 0..F::LANES {
        // Hidden from the optimiser, which would be free to branch on a value that it knew to be a bit.
        let digit = digits[lane].cast_unsigned();
        flags[lane] = std::hint::black_box(digit >> 7);
        let magnitude = (digit ^ flags[lane].wrapping_neg()).wrapping_add(flags[lane]);
        for (count, lanes) in (0..).zip(&mut chosen) {
            lanes[lane] = std::hint::black_box(u8::from(count == magnitude));
        }
    }
    let mut masks = [F::mask(chosen[0]); 9];
    for count in 1..9 {
        masks[count] = F::mask(chosen[count]);
    }
    let (sum, difference) = (pick(table, 0, &masks), pick(table, 1, &masks));
    [
        sum.replace_if(flags, &difference),
        difference.replace_if(flags, &sum),
        pick(table, 2, &masks),
        pick(table, 3, &masks).negate_if(flags),
    ]
}

#[inline(always)]
fn pick<F: Field>(table: &[Addend<F>], part: usize, masks: &[F::Mask; 9]) -> Element<F> {
    let mut options = [(&table[0][part].0, masks[0]); 9];
    for count in 1..9 {
        options[count] = (&table[count][part].0, masks[count]);
    }
    Element(F::blend(&options))
}
