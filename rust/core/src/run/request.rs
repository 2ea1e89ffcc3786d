//! What a host asks for, checked before any input is read.

use crate::error::printable;
use crate::limits::MAX_ANNOUNCED;
use crate::operations::{Operation, Reveal, Role};
use crate::suite::Suite;
use crate::{Code, Fields, Result};

const ROLES: [(&str, Role); 2] = [("receiver", Role::Receiver), ("sender", Role::Sender)];
const OPERATIONS: [(&str, Operation); 2] =
    [("intersect", Operation::Intersect), ("lookup", Operation::Lookup)];
const REVEALS: [(&str, Reveal); 2] = [("receiver", Reveal::Receiver), ("both", Reveal::Both)];

/// Options that both parties must state alike, with their defaults.
const TERMS: [(&str, &str); 4] =
    [("operation", ""), ("reveal", "receiver"), ("security", "semi-honest"), ("normalize", "none")];

const OTHER_OPTIONS: [&str; 9] = [
    "role",
    "engine",
    "protocol",
    "suites",
    "link",
    "padTo",
    "padLengthTo",
    "maxPeerSize",
    "minPeerSize",
];

pub struct Request {
    pub role: Role,
    pub operation: Operation,
    pub reveal: Reveal,
    pub pad_to: Option<usize>,
    pub pad_length_to: Option<usize>,
    pub peer_sizes: std::ops::RangeInclusive<usize>,
    /// What the hello says of this request.
    pub offer: Fields,
}

impl Request {
    pub fn parse(fields: &Fields) -> Result<Self> {
        let is_known =
            |name: &&str| OTHER_OPTIONS.contains(name) || TERMS.iter().any(|term| term.0 == *name);
        if let Some(name) = fields.names().find(|name| !is_known(name)) {
            return Err(Code::InvalidInput
                .error(format!("There is no option '{}'.", printable(name.as_bytes()))));
        }
        let (role_name, role) = one_of(fields, "role", &ROLES)?;
        let (operation_name, operation) = one_of(fields, "operation", &OPERATIONS)?;
        let (link, ()) = one_of(fields, "link", &[("fast", ()), ("slow", ())])?;
        if one_of(fields, "security", &[("semi-honest", false), ("malicious", true)])?.1 {
            let message =
                format!("{operation_name} has no protocol that holds against a malicious peer.");
            return Err(Code::Unsupported.error(message));
        }
        let protocols = match fields.text("protocol").unwrap_or("auto") {
            "auto" => operation.protocols().join(","),
            name if operation.protocols().contains(&name) => name.into(),
            name => {
                let (name, known) = (printable(name.as_bytes()), operation.protocols().join(", "));
                let message =
                    format!("{operation_name} has no protocol '{name}'. Use auto, {known}.");
                return Err(Code::Unsupported.error(message));
            }
        };
        let fast_suites: Vec<_> =
            Suite::ALL.into_iter().filter(|suite| suite.is_fast_here()).map(Suite::name).collect();
        let mut offer = Fields::default()
            .with("role", role_name)
            .with("engine", fields.text("engine").unwrap_or("native"))
            .with("link", link)
            .with("protocol", protocols)
            .with("suite", fields.text("suites").unwrap_or(&fast_suites.join(",")));
        for (name, default) in TERMS {
            offer = offer.with(&format!("!{name}"), fields.text(name).unwrap_or(default));
        }

        let least = number(fields, "minPeerSize")?.unwrap_or(0);
        let most = number(fields, "maxPeerSize")?.unwrap_or(MAX_ANNOUNCED).min(MAX_ANNOUNCED);
        if least > most {
            return Err(Code::InvalidInput
                .error(format!("minPeerSize must be at most maxPeerSize, {most}.")));
        }
        let (pad_to, pad_length_to) = (number(fields, "padTo")?, number(fields, "padLengthTo")?);
        if pad_length_to.is_some() && !operation.takes_values(role) {
            return Err(
                Code::InvalidInput.error("padLengthTo is only for the party that sends values.")
            );
        }
        let reveal = one_of(fields, "reveal", &REVEALS)?.1;
        Ok(Self { role, operation, reveal, pad_to, pad_length_to, peer_sizes: least..=most, offer })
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
