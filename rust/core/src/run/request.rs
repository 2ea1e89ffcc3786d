//! What a host asks for, checked before any input is read.

use super::options::{number, one_of};
use super::terms::{self, Stated};
use crate::circuit::Program;
use crate::error::printable;
use crate::limits::MAX_ANNOUNCED;
use crate::operations::{Cargo, Operation, Protocol, Reveal, Role, Terms};
use crate::suite::Suite;
use crate::{Code, Fields, Result};
use std::ops::RangeInclusive;

const ROLES: [(&str, Role); 2] = [("receiver", Role::Receiver), ("sender", Role::Sender)];
const OPERATIONS: [(&str, Operation); 9] = [
    ("intersect", Operation::Intersect),
    ("lookup", Operation::Lookup),
    ("cardinality", Operation::Cardinality),
    ("sum", Operation::Sum),
    ("union", Operation::Union),
    ("privateId", Operation::PrivateId),
    ("shares", Operation::Shares),
    ("threshold", Operation::Threshold),
    ("compute", Operation::Compute),
];

const OPTIONS: [&str; 15] = [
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
    "gated",
    "hasDesk",
];

pub struct Request {
    pub role: Role,
    pub operation: Operation,
    pub reveal: Reveal,
    pub is_malicious: bool,
    pub cargo: Cargo,
    pub terms: Terms,
    pub program: Option<Program>,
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
        if let Some(name) = fields.names().find(|name| {
            !OPTIONS.contains(name) && terms::OPTIONS.iter().all(|option| option.0 != *name)
        }) {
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
        let offer = Fields::default()
            .with("role", role_name)
            .with("engine", fields.text("engine").unwrap_or("native"))
            .with("link", link)
            .with("suite", fields.text("suites").unwrap_or(&fast_suites.join(",")))
            .with("!operation", operation_name)
            .with("!reveal", reveal_name)
            .with("!security", security)
            .with("!normalize", fields.text("normalize").unwrap_or("none"));
        let Stated { terms, program, offer } =
            terms::parse(fields, operation_name, operation, offer)?;
        // The membership test would show the receiver the exact size, and only `vole` can raise λ.
        let can_honour = |&&protocol: &&Protocol| {
            (protocol.method().is_some() || !terms.hides_size && terms.noise.is_none())
                && (protocol == Protocol::Vole || terms.buckets == 1)
                && (protocol != Protocol::Fhe || fields.bytes("hasDesk").is_some())
        };
        let known: Vec<_> = operation
            .protocols(is_malicious)
            .iter()
            .filter(can_honour)
            .map(|protocol| protocol.name())
            .collect();
        let offer = offer.with("protocol", protocols(fields, operation_name, &known)?);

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
        let cargo = operation.cargo(role, reveal, terms);
        if pad_length_to.is_some()
            && (program.is_some() || !matches!(cargo, Cargo::Items | Cargo::Values))
        {
            return Err(Code::InvalidInput
                .error("padLengthTo is only for a party whose items or values are sent."));
        }
        // A program fixes the length of its values, which must not show that a padded set is empty.
        let pad_length_to = program
            .as_ref()
            .map(|program| program.bits[role as usize].div_ceil(8))
            .or(pad_length_to);
        Ok(Self {
            role,
            operation,
            reveal,
            is_malicious,
            cargo,
            terms,
            program,
            pad_to,
            pad_length_to,
            peer_sizes: least..=most,
            is_gated: fields.bytes("gated").is_some(),
            offer,
        })
    }
}

/// The list of protocols that the hello offers.
fn protocols(fields: &Fields, operation_name: &str, known: &[&str]) -> Result<String> {
    match fields.text("protocol").unwrap_or("auto") {
        "auto" => Ok(known.join(",")),
        name if known.contains(&name) => Ok(name.into()),
        name => {
            let (name, known) = (printable(name.as_bytes()), known.join(", "));
            Err(Code::Unsupported.error(format!(
                "With these options, {operation_name} has no protocol '{name}'. Use auto, {known}."
            )))
        }
    }
}
