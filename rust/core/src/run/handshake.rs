//! The two exchanges that start an operation: hellos, then sizes.
//!
//! A field whose name starts with `!` is a term: it bears on what is revealed, so both hellos must
//! have it, with one value. Any other field that a party does not know is ignored.

use super::request::Request;
use crate::channel::Channel;
use crate::context::Context;
use crate::error::printable;
use crate::limits::{MAX_LENGTH, MAX_PADDED_BYTES};
use crate::operations::{Role, Sizes};
use crate::suite::{Primitives, Rng, Suite};
use crate::{Code, Error, Fields, Result};

const VERSION: &str = "1";

pub struct Agreement {
    pub protocol: &'static str,
    pub primitives: Primitives,
}

/// Nothing that depends on an item is sent until this has succeeded.
pub async fn exchange_hellos(
    channel: &mut Channel,
    rng: &mut Rng,
    request: &Request,
) -> Result<Agreement> {
    let own = request
        .offer
        .clone()
        .with("version", VERSION)
        .with_bytes("nonce", rng.random::<[u8; 32]>());
    let own_bytes = own.encode();
    channel.send(&own_bytes).await;
    let peer_bytes = channel.receive_short().await?;
    let peer = parse_hello(&peer_bytes)?;

    first_shared(&own, &peer, "version", [VERSION], |version| version)?;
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
    let protocol = first_shared(
        &own,
        &peer,
        "protocol",
        request.operation.protocols().iter().copied(),
        |name| name,
    )?;
    let suite = first_shared(&own, &peer, "suite", Suite::ALL, Suite::name)?;

    let [first, second] = if request.role == Role::Receiver {
        [own_bytes, peer_bytes]
    } else {
        [peer_bytes, own_bytes]
    };
    let hellos = [&(first.len() as u32).to_le_bytes()[..], &first, &second].concat();
    let salt = blake3::derive_key("hushset 1 salt", &hellos);
    Ok(Agreement { protocol, primitives: Primitives::new(suite, salt) })
}

fn parse_hello(bytes: &[u8]) -> Result<Fields> {
    let is_hello = |hello: &Fields| hello.bytes("nonce").is_some_and(|nonce| nonce.len() == 32);
    Fields::decode(bytes).filter(is_hello).ok_or_else(|| Error::misbehaved("a malformed hello"))
}

/// The operation that a peer's hello asks for.
pub fn proposed_operation(hello: &[u8]) -> Result<String> {
    Ok(printable(parse_hello(hello)?.bytes("!operation").unwrap_or_default()))
}

/// The first candidate that both hellos list.
fn first_shared<T: Copy>(
    own: &Fields,
    peer: &Fields,
    name: &str,
    candidates: impl IntoIterator<Item = T>,
    name_of: impl Fn(T) -> &'static str,
) -> Result<T> {
    let is_shared = |&candidate: &T| {
        [own, peer].iter().all(|hello| hello.list(name).any(|entry| entry == name_of(candidate)))
    };
    candidates
        .into_iter()
        .find(is_shared)
        .ok_or_else(|| mismatch(own, peer, name, "They must have one in common."))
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
    Ok(Sizes { own, peer, own_length, peer_length })
}

fn check_padded_bytes(whose: &str, count: usize, length: usize) -> Result<()> {
    if length > MAX_LENGTH || count as u64 * length as u64 > MAX_PADDED_BYTES {
        return Err(Code::LimitExceeded.error(format!(
            "{whose} {count} values are padded to {length} bytes each. The limits are {MAX_LENGTH} each and {MAX_PADDED_BYTES} in all. Shorten the longest."
        )));
    }
    Ok(())
}
