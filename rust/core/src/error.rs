//! The one error type. A message says what to do, and never holds an item.

use std::fmt;
use std::ops::Deref;

/// What went wrong. The numbers are part of the wire format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// This party's input or options are not usable.
    InvalidInput = 1,
    /// The parties did not ask for the same thing.
    Mismatch,
    /// A size is outside a limit.
    LimitExceeded,
    /// Bytes arrived damaged, or broke the protocol.
    PeerMisbehaved,
    /// The connection ended early.
    Disconnected,
    /// The peer fell silent, or the deadline passed.
    Timeout,
    /// One party stopped.
    Aborted,
    /// The server refused the client.
    Unauthorized,
    /// The client's quota is spent.
    RateLimited,
    /// This version cannot do what was asked.
    Unsupported,
    /// Stored data is damaged.
    CorruptData,
    /// A fault in Hushset or its platform.
    Internal,
}

const NAMES: [(Code, &str); 12] = [
    (Code::InvalidInput, "INVALID_INPUT"),
    (Code::Mismatch, "MISMATCH"),
    (Code::LimitExceeded, "LIMIT_EXCEEDED"),
    (Code::PeerMisbehaved, "PEER_MISBEHAVED"),
    (Code::Disconnected, "DISCONNECTED"),
    (Code::Timeout, "TIMEOUT"),
    (Code::Aborted, "ABORTED"),
    (Code::Unauthorized, "UNAUTHORIZED"),
    (Code::RateLimited, "RATE_LIMITED"),
    (Code::Unsupported, "UNSUPPORTED"),
    (Code::CorruptData, "CORRUPT_DATA"),
    (Code::Internal, "INTERNAL"),
];

impl Code {
    /// The name that hosts use, such as `PEER_MISBEHAVED`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize - 1].1
    }

    /// The code with this name. An unknown name is `Internal`.
    pub fn from_name(name: &str) -> Self {
        NAMES.iter().find(|entry| entry.1 == name).map_or(Self::Internal, |entry| entry.0)
    }

    /// An error of this party's own finding.
    pub fn error(self, message: impl Into<String>) -> Error {
        self.error_from(message.into())
    }

    #[inline(never)]
    fn error_from(self, message: String) -> Error {
        Error(Box::new(Failure { code: self, message, is_remote: false, retry_after_ms: None }))
    }
}

/// Why a run failed. It is one pointer, since every step of every protocol may pass it on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Failure>);

impl Deref for Error {
    type Target = Failure;

    fn deref(&self) -> &Failure {
        &self.0
    }
}

/// What an [`Error`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What went wrong.
    pub code: Code,
    /// What happened and what to do, for a person.
    pub message: String,
    /// Whether the peer found the fault and told us.
    pub is_remote: bool,
    /// With [`Code::RateLimited`], how long to wait.
    pub retry_after_ms: Option<u32>,
}

/// The outcome of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The peer sent `what`.
    #[inline(never)]
    pub fn misbehaved(what: &str) -> Self {
        Code::PeerMisbehaved.error(format!(
            "The peer sent {what}. Check that it runs Hushset and that nothing between you alters the bytes."
        ))
    }

    /// The error that a peer's abort becomes here. Only numbers travel: the peer's message
    /// could tell us about its input, or put its words in our logs.
    pub(crate) fn from_peer(abort: &[u8]) -> Self {
        use Code::*;
        let (number, rest) = (abort[0], &abort[1..]);
        let theirs = NAMES.iter().map(|entry| entry.0).find(|&code| code as u8 == number);
        let (code, message) = match theirs.unwrap_or(Internal) {
            Mismatch => {
                (Mismatch, "The peer does not offer what was asked. Compare both parties' calls.")
            }
            LimitExceeded => (
                LimitExceeded,
                "A size is outside the peer's limits. Check its maxPeerSize, minPeerSize and maxMemory, and both inputs.",
            ),
            PeerMisbehaved => {
                (PeerMisbehaved, "The peer received damaged or unexpected bytes. Try again.")
            }
            Timeout => (
                Timeout,
                "The peer stopped waiting. Try again, or raise its timeoutMs or deadlineMs.",
            ),
            Unauthorized => (
                Unauthorized,
                "The server refused this client. Check the token and the server's origins.",
            ),
            RateLimited => (
                RateLimited,
                "The server is busy, or this client's quota is spent. Try again after retryAfterMs.",
            ),
            Unsupported => (
                Unsupported,
                "The peer cannot do what was asked of it. Check its options and version.",
            ),
            InvalidInput => {
                (Aborted, "The peer stopped because its own input or options were invalid.")
            }
            Aborted | Disconnected => (Aborted, "The peer cancelled the operation."),
            CorruptData | Internal => (Aborted, "The peer stopped because of a fault on its side."),
        };
        let wait = rest.first_chunk().map_or(1000, |&ms| u32::from_le_bytes(ms));
        let retry_after_ms = (code == RateLimited).then_some(wait);
        Self(Box::new(Failure { code, message: message.into(), is_remote: true, retry_after_ms }))
    }

    pub(crate) fn with_retry(mut self, after_ms: Option<u32>) -> Self {
        self.0.retry_after_ms = after_ms;
        self
    }

    /// The payload of the frame that tells the peer.
    pub(crate) fn abort_payload(&self) -> Vec<u8> {
        let wait = self.retry_after_ms.into_iter().flat_map(u32::to_le_bytes);
        [self.code as u8].into_iter().chain(wait).collect()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.code.name(), self.message)
    }
}

impl std::error::Error for Error {}

/// A peer's words, made safe to show: short, and with nothing that a terminal or page acts on.
pub(crate) fn printable(bytes: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b" .,:/_@+-".contains(byte);
    bytes.iter().take(64).map(|byte| if is_plain(byte) { char::from(*byte) } else { '?' }).collect()
}
