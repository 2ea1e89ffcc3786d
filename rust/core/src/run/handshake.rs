//! The two exchanges that start an operation: hellos, then sizes.
//!
//! A field whose name starts with `!` is a term: it bears on what is revealed, so both hellos must
//! have it, with one value. Any other field that a party does not know is ignored.

use super::request::Request;
use crate::channel::Channel;
use crate::context::Context;
use crate::error::printable;
use crate::limits::{MAX_LENGTH, MAX_PADDED_BYTES};
use crate::operations::{Operation, Plan, Protocol, Reveal, Role, Setting, Sizes};
use crate::suite::{Primitives, Rng, Suite};
use crate::{Code, Error, Fields, Result};

const VERSION: &str = "1";

pub struct Agreement {
    pub menu: Menu,
    pub primitives: Primitives,
    pub is_link_slow: bool,
}

/// The protocols that both parties accept, and what else the choice among them depends on.
pub struct Menu {
    protocols: Vec<Protocol>,
    /// The receiver's engine, then the sender's.
    is_wasm: [bool; 2],
}

/// Nothing that depends on an item is sent until this has succeeded.
pub async fn exchange_hellos(
    channel: &mut Channel,
    rng: &mut Rng,
    request: &Request,
) -> Result<Agreement> {
    // Against a malicious peer the hello holds only a commitment, so that neither nonce can depend on the other.
    let nonce = rng.random::<[u8; 32]>();
    let shown = if request.is_malicious { commitment(&nonce) } else { nonce };
    let own = request.offer.clone().with("version", VERSION).with_bytes("nonce", shown);
    let own_bytes = own.encode();
    channel.send(&own_bytes).await;
    let peer_bytes = channel.receive_short().await?;
    let peer = parse_hello(&peer_bytes)?;

    shared(&own, &peer, "version", [VERSION], |version| version)?;
    if peer.text("role") != Some(if request.role == Role::Sender { "receiver" } else { "sender" }) {
        return Err(mismatch(
            &own,
            &peer,
            "role",
            "One party must be the receiver and the other the sender.",
        ));
    }
    let mut terms = own.names().chain(peer.names()).filter(|name| name.starts_with('!'));
    if let Some(name) = terms.find(|name| own.bytes(name) != peer.bytes(name)) {
        return Err(mismatch(&own, &peer, name, "Both must give the same."));
    }
    let protocols = shared(
        &own,
        &peer,
        "protocol",
        request.operation.protocols(request.is_malicious).iter().copied(),
        Protocol::name,
    )?;
    let suite = shared(&own, &peer, "suite", Suite::ALL, Suite::name)?[0];
    let is_link_slow = [&own, &peer].iter().any(|hello| hello.text("link") == Some("slow"));
    let by_role = if request.role == Role::Receiver { [&own, &peer] } else { [&peer, &own] };
    let menu =
        Menu { protocols, is_wasm: by_role.map(|hello| hello.text("engine") == Some("wasm")) };

    let mut nonces = [Vec::new(), Vec::new()];
    if request.is_malicious {
        channel.send(&nonce).await;
        let opened = channel.receive_value().await?;
        if peer.bytes("nonce") != Some(&commitment(&opened)) || opened == nonce {
            return Err(Error::misbehaved("a nonce that it had not committed to"));
        }
        nonces = [nonce.into(), opened.into()];
    }
    let mut hellos = [own_bytes, peer_bytes];
    if request.role == Role::Sender {
        hellos.reverse();
        nonces.reverse();
    }
    let hellos =
        [&(hellos[0].len() as u32).to_le_bytes()[..], &hellos.concat(), &nonces.concat()].concat();
    let salt = blake3::derive_key("hushset 1 salt", &hellos);
    Ok(Agreement { menu, primitives: Primitives::new(suite, salt), is_link_slow })
}

fn commitment(nonce: &[u8; 32]) -> [u8; 32] {
    blake3::derive_key("hushset 1 nonce commitment", nonce)
}

fn parse_hello(bytes: &[u8]) -> Result<Fields> {
    let is_hello = |hello: &Fields| hello.bytes("nonce").is_some_and(|nonce| nonce.len() == 32);
    Fields::decode(bytes).filter(is_hello).ok_or_else(|| Error::misbehaved("a malformed hello"))
}

/// The operation that a peer's hello asks for.
pub fn proposed_operation(hello: &[u8]) -> Result<String> {
    Ok(printable(parse_hello(hello)?.bytes("!operation").unwrap_or_default()))
}

/// The candidates that both hellos list, of which there must be one.
fn shared<T: Copy>(
    own: &Fields,
    peer: &Fields,
    name: &str,
    candidates: impl IntoIterator<Item = T>,
    name_of: impl Fn(T) -> &'static str,
) -> Result<Vec<T>> {
    let is_shared = |&candidate: &T| {
        [own, peer].iter().all(|hello| hello.list(name).any(|entry| entry == name_of(candidate)))
    };
    let found: Vec<_> = candidates.into_iter().filter(is_shared).collect();
    if found.is_empty() {
        Err(mismatch(own, peer, name, "They must have one in common."))
    } else {
        Ok(found)
    }
}

fn mismatch(own: &Fields, peer: &Fields, name: &str, advice: &str) -> Error {
    let [ours, theirs] =
        [own, peer].map(|hello| printable(hello.bytes(name).unwrap_or(b"not given")));
    let name = printable(name.trim_start_matches('!').as_bytes());
    Code::Mismatch.error(format!(
        "The parties disagree on {name}: '{ours}' here, '{theirs}' at the peer. {advice}"
    ))
}

/// Announces our size and padded length, and checks the peer's before anything is allocated for it.
pub async fn exchange_sizes(
    run: &mut Context,
    request: &Request,
    own: usize,
    own_length: usize,
) -> Result<Sizes> {
    check_padded_bytes("Our", own, own_length)?;
    run.channel.send(bytemuck::bytes_of(&[own as u32, own_length as u32])).await;
    let [peer, peer_length] =
        run.channel.receive_value::<[u32; 2]>().await?.map(|number| number as usize);
    if !request.peer_sizes.contains(&peer) {
        let (least, most) = (request.peer_sizes.start(), request.peer_sizes.end());
        return Err(Code::LimitExceeded.error(format!(
            "The peer announced {peer} items, outside minPeerSize {least} to maxPeerSize {most}."
        )));
    }
    check_padded_bytes("The peer's", peer, peer_length)?;
    if (request.operation, request.reveal) == (Operation::Union, Reveal::Both) {
        check_padded_bytes("The union's", own + peer, own_length.max(peer_length))?;
    }
    if request.operation == Operation::Sum {
        check_padded_bytes(
            "The sender's",
            if request.role == Role::Sender { own } else { peer },
            8 * request.terms.words[1],
        )?;
    }
    Ok(Sizes { own, peer, own_length, peer_length })
}

/// If more than one protocol is left, the receiver names the cheapest that takes these sizes.
pub async fn make_plan(
    run: &mut Context,
    request: &Request,
    menu: Menu,
    sizes: Sizes,
) -> Result<Plan> {
    let (Menu { protocols, is_wasm }, &Request { operation, role, reveal, terms, .. }) =
        (menu, request);
    let plan = |protocol| Plan { operation, role, protocol, reveal, terms, sizes };
    let protocol = if let [only] = protocols[..] {
        only
    } else if role == Role::Receiver {
        let setting = Setting {
            operation,
            sizes: [sizes.own, sizes.peer],
            value_length: sizes.peer_length.max(8 * terms.words[1]),
            is_wasm,
            is_link_slow: run.is_link_slow,
            is_malicious: run.is_malicious,
        };
        let cost = |&protocol: &Protocol| {
            (plan(protocol).check_limits().is_err(), setting.nanoseconds(protocol))
        };
        let cheapest =
            protocols.into_iter().min_by_key(cost).expect("the hellos had one in common");
        run.channel.send(cheapest.name().as_bytes()).await;
        cheapest
    } else {
        let name = run.channel.receive_short().await?;
        let named = protocols.into_iter().find(|protocol| protocol.name().as_bytes() == name);
        named.ok_or_else(|| Error::misbehaved("a choice of protocol that was not offered"))?
    };
    plan(protocol).check_limits().map(|()| plan(protocol))
}

fn check_padded_bytes(whose: &str, count: usize, length: usize) -> Result<()> {
    if length > MAX_LENGTH || count as u64 * length as u64 > MAX_PADDED_BYTES {
        return Err(Code::LimitExceeded.error(format!(
            "{whose} {count} items or values are padded to {length} bytes each. The limits are {MAX_LENGTH} each and {MAX_PADDED_BYTES} in all. Shorten the longest."
        )));
    }
    Ok(())
}
