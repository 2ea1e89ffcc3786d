//! What every protocol is given: the channel, randomness, the run's primitives, and checkpoints.

mod lists;
mod mailbox;

pub use lists::{SLICE, messages, slices};
pub use mailbox::{Demand, Mailbox, Progress};

use crate::channel::Channel;
use crate::security::STATISTICAL;
use crate::suite::{Primitives, Rng};
use crate::{Fields, Result};
use mailbox::Jobs;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;
use zeroize::Zeroizing;

/// Ends the step, if it is true, when it is awaited. An `async fn` would cost far more code at each use.
#[must_use]
pub struct Pause(bool);

impl Future for Pause {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut std::task::Context) -> Poll<()> {
        if std::mem::take(&mut self.0) { Poll::Pending } else { Poll::Ready(()) }
    }
}

pub struct Context {
    pub channel: Channel,
    pub rng: Rng,
    pub primitives: Primitives,
    /// Whether either party said so.
    pub is_link_slow: bool,
    /// Whether the run must hold against a peer that does not follow the protocol.
    pub is_malicious: bool,
    /// λ, which is higher in one of several buckets. Only `intersect` by `vole` runs so. `fhe` raises it by one.
    pub statistical: usize,
    mailbox: Rc<Mailbox>,
    progress: Progress,
    /// The part of the whole that the current phase covers.
    span: Range<f32>,
    /// Which of how many equal parts of the phase is under way.
    part: [usize; 2],
    /// Each phase so far, with the channel's traffic when it began.
    pub phases: Vec<(&'static str, [u64; 2])>,
}

impl Context {
    /// Starts in the `handshake` phase, which has already made the primitives.
    pub fn new(channel: Channel, rng: Rng, primitives: Primitives, mailbox: Rc<Mailbox>) -> Self {
        let progress = Progress { phase: "handshake", fraction: 0.0 };
        let phases = vec![(progress.phase, [0, 0])];
        Self {
            channel,
            rng,
            primitives,
            is_link_slow: false,
            is_malicious: false,
            statistical: STATISTICAL,
            mailbox,
            progress,
            span: 0.0..0.0,
            part: [0, 1],
            phases,
        }
    }

    /// Starts a phase that will bring the operation to the fraction `until`.
    #[inline(never)]
    pub fn phase(&mut self, name: &'static str, until: f32) -> Pause {
        self.phases.push((name, self.channel.traffic()));
        self.span = self.span.end..until.max(self.span.end);
        self.part = [0, 1];
        self.progress = Progress { phase: name, fraction: self.span.start };
        self.checkpoint()
    }

    /// Makes `advance` speak of one of the phase's equal parts.
    pub fn part(&mut self, number: usize, parts: usize) {
        self.part = [number, parts];
    }

    /// A checkpoint at which `done` out of `total` of the phase is over.
    #[inline(never)]
    pub fn advance(&mut self, done: usize, total: usize) -> Pause {
        let share = (self.part[0] as f32 + done as f32 / total.max(1) as f32) / self.part[1] as f32;
        let fraction = self.span.start + (self.span.end - self.span.start) * share;
        self.progress.fraction = fraction.min(self.span.end).max(self.progress.fraction);
        self.checkpoint()
    }

    /// Ends the step, so that the host can report, cancel, or serve someone else.
    #[inline(never)]
    pub fn checkpoint(&self) -> Pause {
        self.mailbox.progress.set(Some(self.progress));
        Pause(true)
    }

    /// Waits until the host lets the operation go on.
    pub async fn ask_host(&self, demand: Demand) {
        self.mailbox.demand.set(Some(demand));
        self.hold().await;
    }

    /// Has the host's desk do a job. A failure there is for the host to report.
    pub async fn send_errand(&self, job: Fields) -> Fields {
        self.mailbox.errand.set(Some(job.encode()));
        self.hold().await;
        Fields::decode(&self.mailbox.errand_result.take()).unwrap_or_default()
    }

    fn hold(&self) -> impl Future<Output = ()> {
        self.mailbox.is_held.set(true);
        poll_fn(|_| if self.mailbox.is_held.get() { Poll::Pending } else { Poll::Ready(()) })
    }

    /// The results of `jobs` in order: from the host's pool, or else from `perform`, a step each.
    pub async fn compute(
        &self,
        jobs: Vec<Zeroizing<Vec<u8>>>,
        perform: fn(&[u8]) -> Vec<u8>,
    ) -> Vec<Vec<u8>> {
        if let Some(pool) = self.mailbox.pool.as_ref().filter(|_| jobs.len() > 1) {
            pool.replace(Jobs { missing: jobs.len(), unclaimed: jobs.into(), results: Vec::new() });
            poll_fn(|_| {
                if self.mailbox.is_waiting_for_pool() { Poll::Pending } else { Poll::Ready(()) }
            })
            .await;
            return pool.take().results;
        }
        let mut results = Vec::new();
        for job in jobs {
            results.push(perform(&job));
            self.checkpoint().await;
        }
        results
    }

    /// Ends the exchange. An operation calls this before it assembles its result, since the time
    /// that takes would tell the peer how much matched.
    pub async fn close(&mut self) -> Result<()> {
        self.phase("close", 1.0).await;
        let seed = self.primitives.key("closing digest");
        self.channel.close(&seed).await?;
        self.mailbox.is_closed.set(true);
        Ok(())
    }

    pub fn is_closed(&self) -> bool {
        self.mailbox.is_closed.get()
    }
}
