//! The options that only some operations have: their checks, and what the hello says of them.

use super::options::{flag, number_in};
use crate::circuit::Program;
use crate::circuit::noise::{EPSILON_UNIT, Noise};
use crate::limits::{MAX_BUCKETS, MAX_COLUMNS, MAX_NOISE_SCALE, MAX_SCALE};
use crate::operations::{Operation, Terms};
use crate::{Code, Error, Fields, Result};

/// Each option, and the operations that take it.
pub const OPTIONS: [(&str, &str); 9] = [
    ("buckets", "intersect"),
    ("columns", "sum"),
    ("scale", "sum"),
    ("hideSize", "sum"),
    ("clamp", "sum"),
    ("epsilon", "cardinality and sum"),
    ("atLeast", "threshold"),
    ("thenIntersect", "threshold"),
    ("circuit", "compute"),
];

pub struct Stated {
    pub terms: Terms,
    pub program: Option<Program>,
    /// With the terms added. One that has its default value is left out.
    pub offer: Fields,
}

fn invalid(message: &str) -> Error {
    Code::InvalidInput.error(message)
}

pub fn parse(
    fields: &Fields,
    operation_name: &str,
    operation: Operation,
    mut offer: Fields,
) -> Result<Stated> {
    if let Some((name, owners)) = OPTIONS.iter().find(|(name, owners)| {
        fields.bytes(name).is_some() && !owners.split(' ').any(|owner| owner == operation_name)
    }) {
        return Err(invalid(&format!("{name} is only for {owners}.")));
    }
    let (columns, scale) = (
        number_in(fields, "columns", 1..=MAX_COLUMNS)?,
        number_in(fields, "scale", 0..=MAX_SCALE)?,
    );
    let at_least = number_in(fields, "atLeast", 0..=i32::MAX as usize)?;
    let (epsilon, clamp) = (
        fields.text("epsilon").map(epsilon).transpose()?,
        fields.text("clamp").map(clamp).transpose()?,
    );
    let program = fields.bytes("circuit").map(Program::parse).transpose()?;
    let is_sum = operation == Operation::Sum;
    if operation == Operation::Threshold && at_least.is_none() {
        return Err(invalid("threshold needs atLeast."));
    }
    if operation == Operation::Compute && program.is_none() {
        return Err(invalid("compute needs a circuit, from hushset/circuit."));
    }
    if is_sum && epsilon.is_some() != clamp.is_some() {
        return Err(invalid(
            "A sum takes epsilon and clamp together. The clamp bounds what one item adds, and so the noise.",
        ));
    }
    if clamp.is_some() && fields.text("hideSize") == Some("false") {
        return Err(invalid("A sum with epsilon always hides its size. Leave hideSize out."));
    }

    let sum_words = if is_sum { columns.unwrap_or(1) } else { 0 };
    let sensitivity = clamp
        .map_or(1, |[low, high]| u128::from(high.max(0).abs_diff(low.min(0))) * sum_words as u128);
    let terms = Terms {
        words: program
            .as_ref()
            .map_or([0, sum_words], |program| program.bits.map(|bits| bits.div_ceil(64))),
        hides_size: flag(fields, "hideSize")? || clamp.is_some(),
        noise: epsilon.map(|epsilon| Noise { epsilon, sensitivity }),
        clamp,
        at_least: at_least.unwrap_or(0) as u32,
        then_intersect: flag(fields, "thenIntersect")?,
        buckets: number_in(fields, "buckets", 1..=MAX_BUCKETS)?.unwrap_or(1),
    };
    if terms.noise.is_some_and(|noise| noise.scale() > MAX_NOISE_SCALE) {
        return Err(invalid(
            "The noise could overflow the sum. Narrow the clamp, raise epsilon, or use a larger unit.",
        ));
    }
    let digest = |circuit| blake3::hash(circuit).to_hex().as_str().into();
    let said = [
        ("!columns", columns.map(|columns| columns.to_string())),
        ("!scale", scale.filter(|&scale| scale > 0).map(|scale| scale.to_string())),
        (
            "!epsilon",
            epsilon
                .map(|epsilon| format!("{}.{:06}", epsilon / EPSILON_UNIT, epsilon % EPSILON_UNIT)),
        ),
        ("!clamp", clamp.map(|[low, high]| format!("{low},{high}"))),
        ("!hideSize", terms.hides_size.then(|| "true".into())),
        ("!atLeast", at_least.map(|least| least.to_string())),
        ("!thenIntersect", terms.then_intersect.then(|| "true".into())),
        ("!buckets", (terms.buckets > 1).then(|| terms.buckets.to_string())),
        ("!circuit", fields.bytes("circuit").map(digest)),
    ];
    for (name, value) in said {
        if let Some(value) = value {
            offer = offer.with(name, value);
        }
    }
    Ok(Stated { terms, program, offer })
}

/// In millionths, rounded down, which adds noise and never removes it.
fn epsilon(text: &str) -> Result<u64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = format!("{whole}{fraction}000000");
    let millionths = digits.get(..whole.len() + 6).and_then(|digits| digits.parse().ok());
    let is_sound = |millionths: &u64| {
        (1..=1000 * EPSILON_UNIT).contains(millionths)
            && digits.bytes().all(|digit| digit.is_ascii_digit())
    };
    millionths.filter(is_sound).ok_or_else(|| invalid("epsilon must be from 0.000001 to 1000."))
}

fn clamp(text: &str) -> Result<[i64; 2]> {
    let bounds =
        text.split_once(',').and_then(|(low, high)| Some([low.parse().ok()?, high.parse().ok()?]));
    bounds
        .filter(|[low, high]| low <= high)
        .ok_or_else(|| invalid("clamp must be two 64-bit integers, the lower first."))
}
