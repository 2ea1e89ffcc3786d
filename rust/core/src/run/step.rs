//! What one step gives its host.

use crate::{Demand, Error, Failure, Fields, Progress};
use zeroize::Zeroize;

/// The outcome of [`Run::step`](crate::Run::step). Step again after any but `NeedInput` and `Failed`.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Nothing more can happen until the peer sends or the host calls.
    NeedInput,
    /// Write these whole frames to the peer.
    Send(Vec<u8>),
    /// Some work was done.
    Progress(Progress),
    /// The peer's opening frame, with its `timeoutMs` and perhaps a `token` and a `note`.
    Opened(Fields),
    /// The peer has started this operation, and we have not.
    Proposal(String),
    /// The operation's report. The run is ready for another.
    Done(Fields),
    /// The run is over, and the peer has been told.
    Failed(Error),
    /// Work for the host's pool. Pass it to [`perform_job`](crate::perform_job) on any thread, and the result to
    /// [`Run::finish_job`](crate::Run::finish_job). It holds a key, so wipe it afterwards.
    Job(Vec<u8>),
    /// An operation that was prepared with `gated` waits here for [`Run::admit`](crate::Run::admit), or an abort.
    Demand(Demand),
    /// A job for the homomorphic crate's `Desk`, which an operation prepared with `hasDesk` may give. Pass its result
    /// to [`Run::finish_errand`](crate::Run::finish_errand).
    Errand(Vec<u8>),
}

/// The bytes that go with a step's number. A job's are wiped when they are dropped.
#[derive(Default)]
pub struct Payload {
    bytes: Vec<u8>,
    is_secret: bool,
}

impl Payload {
    /// What to copy out to the host.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Payload {
    fn drop(&mut self) {
        if self.is_secret {
            self.bytes.zeroize();
        }
    }
}

impl Step {
    /// The step as bindings pass it on: a number for the variant, in the order above, and the
    /// bytes to send, the job, or else encoded [`Fields`].
    pub fn encode(self) -> (u8, Payload) {
        let fields = Fields::default();
        let (number, fields) = match self {
            Self::NeedInput => (0, fields),
            Self::Send(bytes) => return (1, Payload { bytes, is_secret: false }),
            Self::Progress(Progress { phase, fraction }) => {
                (2, fields.with("phase", phase).with("millionths", (fraction * 1e6) as u32))
            }
            Self::Job(bytes) => return (7, Payload { bytes, is_secret: true }),
            Self::Errand(bytes) => return (9, Payload { bytes, is_secret: true }),
            Self::Opened(greeting) => (3, greeting),
            Self::Proposal(operation) => (4, fields.with("operation", operation)),
            Self::Done(report) => (5, report),
            Self::Failed(error) => {
                let Failure { code, message, is_remote, retry_after_ms } = &*error;
                let fields = fields
                    .with("code", code.name())
                    .with("message", message)
                    .with("remote", is_remote);
                (
                    6,
                    retry_after_ms
                        .iter()
                        .fold(fields, |fields, ms| fields.with("retryAfterMs", ms)),
                )
            }
            Self::Demand(Demand { peer_size, memory }) => {
                (8, fields.with("peerSize", peer_size).with("memory", memory))
            }
        };
        (number, Payload { bytes: fields.encode(), is_secret: false })
    }
}
