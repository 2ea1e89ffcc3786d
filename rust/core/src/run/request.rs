//! What a host asks for, checked before any input is read.

use crate::error::printable;
use crate::limits::{MAX_ANNOUNCED, MAX_COLUMNS, MAX_SCALE};
use crate::operations::{Cargo, Operation, Protocol, Reveal, Role};
use crate::suite::Suite;
use crate::{Code, Fields, Result};
use std::ops::RangeInclusive;

const ROLES: [(&str, Role); 2] = [("receiver", Role::Receiver), ("sender", Role::Sender)];
const OPERATIONS: [(&str, Operation); 7] = [
    ("intersect", Operation::Intersect),
    ("lookup", Operation::Lookup),
    ("cardinality", Operation::Cardinality),
    ("sum", Operation::Sum),
    ("union", Operation::Union),
    ("privateId", Operation::PrivateId),
    ("shares", Operation::Shares),
];

const OPTIONS: [&str; 16] = [
    "operation",
    "role",
    "engine",
    "reveal",
    "security",
    "normalize",
    "protocol",
    "suites",
    "link",
    "padTo",
    "padLengthTo",
    "maxPeerSize",
    "minPeerSize",
    "columns",
    "scale",
    "gated",
];

pub struct Request {
    pub role: Role,
    pub operation: Operation,
    pub reveal: Reveal,
    pub is_malicious: bool,
    pub cargo: Cargo,
    pub columns: usize,
    pub pad_to: Option<usize>,
    pub pad_length_to: Option<usize>,
    pub peer_sizes: RangeInclusive<usize>,
    /// Whether the host wants to admit the operation by its size.
    pub is_gated: bool,
    /// What the hello says of this request.
    pub offer: Fields,
}

impl Request {
    pub fn parse(fields: &Fields) -> Result<Self> {
        if let Some(name) = fields.names().find(|name| !OPTIONS.contains(name)) {
            return Err(Code::InvalidInput
                .error(format!("There is no option '{}'.", printable(name.as_bytes()))));
        }
        let (role_name, role) = one_of(fields, "role", &ROLES)?;
        let (operation_name, operation) = one_of(fields, "operation", &OPERATIONS)?;
        let (link, ()) = one_of(fields, "link", &[("fast", ()), ("slow", ())])?;
        let (reveal_name, reveal) = one_of(fields, "reveal", operation.reveals())?;
        let (security, is_malicious) =
            one_of(fields, "security", &[("semi-honest", false), ("malicious", true)])?;
        if operation.protocols(is_malicious).is_empty() {
            let message =
                format!("{operation_name} has no protocol that holds against a malicious peer.");
            return Err(Code::Unsupported.error(message));
        }
        if is_malicious && reveal != Reveal::Receiver {
            return Err(Code::Unsupported.error(
                "A malicious receiver could report any result, so security: 'malicious' needs reveal: 'receiver'.",
            ));
        }
        let fast_suites: Vec<_> =
            Suite::ALL.into_iter().filter(|suite| suite.is_fast_here()).map(Suite::name).collect();
        let mut offer = Fields::default()
            .with("role", role_name)
            .with("engine", fields.text("engine").unwrap_or("native"))
            .with("link", link)
            .with(
                "protocol",
                protocols(
                    fields,
                    &format!("{security} {operation_name}"),
                    operation.protocols(is_malicious),
                )?,
            )
            .with("suite", fields.text("suites").unwrap_or(&fast_suites.join(",")))
            .with("!operation", operation_name)
            .with("!reveal", reveal_name)
            .with("!security", security)
            .with("!normalize", fields.text("normalize").unwrap_or("none"));
        let (columns, scale) = (
            sum_option(fields, operation, "columns", 1..=MAX_COLUMNS)?,
            sum_option(fields, operation, "scale", 0..=MAX_SCALE)?,
        );
        for (name, value) in [("!columns", columns), ("!scale", scale.filter(|&scale| scale > 0))] {
            if let Some(value) = value {
                offer = offer.with(name, value);
            }
        }

        let least = number(fields, "minPeerSize")?.unwrap_or(0);
        let most = number(fields, "maxPeerSize")?.unwrap_or(MAX_ANNOUNCED).min(MAX_ANNOUNCED);
        if least > most {
            return Err(Code::InvalidInput
                .error(format!("minPeerSize must be at most maxPeerSize, {most}.")));
        }
        let (pad_to, pad_length_to) = (number(fields, "padTo")?, number(fields, "padLengthTo")?);
        if pad_to.is_some() && !operation.can_pad() {
            return Err(Code::Unsupported.error(format!(
                "padTo cannot hide a size in {operation_name}, whose result gives it away."
            )));
        }
        let cargo = operation.cargo(role, reveal);
        if pad_length_to.is_some() && !matches!(cargo, Cargo::Items | Cargo::Values) {
            return Err(Code::InvalidInput
                .error("padLengthTo is only for a party whose items or values are sent."));
        }
        let (columns, peer_sizes) = (columns.unwrap_or(1), least..=most);
        Ok(Self {
            role,
            operation,
            reveal,
            is_malicious,
            cargo,
            columns,
            pad_to,
            pad_length_to,
            peer_sizes,
            is_gated: fields.bytes("gated").is_some(),
            offer,
        })
    }
}

/// The list of protocols that the hello offers.
fn protocols(fields: &Fields, what: &str, known: &[Protocol]) -> Result<String> {
    let known: Vec<_> = known.iter().map(|protocol| protocol.name()).collect();
    match fields.text("protocol").unwrap_or("auto") {
        "auto" => Ok(known.join(",")),
        name if known.contains(&name) => Ok(name.into()),
        name => {
            let (name, known) = (printable(name.as_bytes()), known.join(", "));
            Err(Code::Unsupported
                .error(format!("A {what} has no protocol '{name}'. Use auto, {known}.")))
        }
    }
}

fn sum_option(
    fields: &Fields,
    operation: Operation,
    name: &str,
    range: RangeInclusive<usize>,
) -> Result<Option<usize>> {
    match number(fields, name)? {
        Some(_) if operation != Operation::Sum => {
            Err(Code::InvalidInput.error(format!("{name} is only for sum.")))
        }
        Some(value) if !range.contains(&value) => Err(Code::InvalidInput.error(format!(
            "{name} must be from {} to {}.",
            range.start(),
            range.end()
        ))),
        value => Ok(value),
    }
}

/// The named choice, or the first if the field is absent.
fn one_of<T: Copy>(
    fields: &Fields,
    name: &str,
    choices: &[(&'static str, T)],
) -> Result<(&'static str, T)> {
    let given = fields.bytes(name).unwrap_or(choices[0].0.as_bytes());
    choices.iter().copied().find(|choice| choice.0.as_bytes() == given).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        Code::InvalidInput.error(format!("{name} must be '{}'.", names.join("' or '")))
    })
}

/// A number too large for this platform becomes its largest, which is past every limit.
fn number(fields: &Fields, name: &str) -> Result<Option<usize>> {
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
