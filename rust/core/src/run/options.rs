//! Reads the values of a request's options.

use crate::{Code, Fields, Result};
use std::ops::RangeInclusive;

/// The named choice, or the first if the field is absent.
pub fn one_of<T: Copy>(
    fields: &Fields,
    name: &str,
    choices: &[(&'static str, T)],
) -> Result<(&'static str, T)> {
    let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
    position(fields, name, &names).map(|index| choices[index])
}

fn position(fields: &Fields, name: &str, names: &[&str]) -> Result<usize> {
    let given = fields.bytes(name).unwrap_or(names[0].as_bytes());
    let found = names.iter().position(|choice| choice.as_bytes() == given);
    found.ok_or_else(|| {
        Code::InvalidInput.error(format!("{name} must be '{}'.", names.join("' or '")))
    })
}

pub fn flag(fields: &Fields, name: &str) -> Result<bool> {
    position(fields, name, &["false", "true"]).map(|index| index == 1)
}

/// A number too large for this platform becomes its largest, which is past every limit.
pub fn number(fields: &Fields, name: &str) -> Result<Option<usize>> {
    if fields.bytes(name).is_none() {
        return Ok(None);
    }
    match fields.text(name).and_then(|text| text.parse::<u64>().ok()) {
        Some(value) => Ok(Some(value.try_into().unwrap_or(usize::MAX))),
        None => {
            Err(Code::InvalidInput.error(format!("{name} must be a whole number, zero or more.")))
        }
    }
}

pub fn number_in(
    fields: &Fields,
    name: &str,
    range: RangeInclusive<usize>,
) -> Result<Option<usize>> {
    match number(fields, name)? {
        Some(value) if !range.contains(&value) => Err(Code::InvalidInput.error(format!(
            "{name} must be from {} to {}.",
            range.start(),
            range.end()
        ))),
        value => Ok(value),
    }
}
