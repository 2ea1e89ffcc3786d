//! What every protocol is given: the channel, randomness, the run's primitives, and checkpoints.

use crate::channel::Channel;
use crate::limits::MAX_FRAME;
use crate::security::STATISTICAL;
use crate::suite::{Primitives, Rng};
use crate::{Fields, Result};
use hushset_kernels::Secret;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;
use zeroize::Zeroizing;

/// How many items of light work go between two checkpoints: about a millisecond's worth.
pub const SLICE: usize = 1 << 14;

/// Cuts `0..count` into ranges of at most `size`.
pub fn slices(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

/// Cuts `0..count` into runs that each make one message: one frame, unless one entry needs more.
pub fn messages(count: usize, bytes_each: usize) -> impl Iterator<Item = Range<usize>> {
    slices(count, (MAX_FRAME / bytes_each).max(1))
}

/// How far an operation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The name of the current phase.
    pub phase: &'static str,
    /// Of the whole operation, from 0 to 1. It never falls.
    pub fraction: f32,
}

/// What an operation asks of a server, once the sizes are known and before any item is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demand {
    /// The size that the peer announced.
    pub peer_size: usize,
    /// About how many bytes of memory the peer's part will add to those of our own input.
    pub memory: u64,
}

/// What an operation and its driver share.
#[derive(Default)]
pub struct Mailbox {
    /// Left by a checkpoint.
    pub progress: Cell<Option<Progress>>,
    /// Set once the closing digests agree, after which the peer is free to go.
    pub is_closed: Cell<bool>,
    /// Present if the host has a pool.
    pub pool: Option<RefCell<Jobs>>,
    /// Left for a host that admits each operation by its size.
    pub demand: Cell<Option<Demand>>,
    /// Left for the host's homomorphic desk.
    pub errand: Cell<Option<Vec<u8>>>,
    pub errand_result: Cell<Vec<u8>>,
    /// Set from either until the host answers.
    pub is_held: Cell<bool>,
}

/// One batch on its way through the host's pool.
#[derive(Default)]
pub struct Jobs {
    pub unclaimed: VecDeque<Zeroizing<Vec<u8>>>,
    pub results: Vec<Vec<u8>>,
    /// How many results the batch still lacks.
    pub missing: usize,
}

impl Mailbox {
    pub fn is_waiting_for_pool(&self) -> bool {
        self.pool.as_ref().is_some_and(|pool| pool.borrow().missing > 0)
    }

    /// Whether the operation stands still because of us, and not of the peer.
    pub fn is_waiting_for_host(&self) -> bool {
        self.is_held.get() || self.is_waiting_for_pool()
    }
}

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
    /// λ, which is higher in one of several buckets. Only `intersect` by `vole` runs so.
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

    /// Puts a list in a secret, uniform order, and gives the old number of what is now in each place.
    ///
    /// Ordering digests by value would not do: the peer knows the salt, so a match's rank would tell it
    /// about the other items.
    pub async fn shuffle<T>(&mut self, list: &mut [T]) -> Vec<u32> {
        let mut order = Vec::with_capacity(list.len());
        for slice in slices(list.len(), SLICE) {
            self.rng.shuffle_in(&mut list[..slice.end], &mut order);
            self.checkpoint().await;
        }
        order
    }

    /// The entries of `list` with these numbers, or none if it is empty.
    pub async fn gather<T: Copy>(&self, list: &[T], numbers: &[u32]) -> Vec<T> {
        let numbers = if list.is_empty() { &[] } else { numbers };
        let mut gathered = Vec::with_capacity(numbers.len());
        for numbers in numbers.chunks(4 * SLICE) {
            gathered.extend(numbers.iter().map(|&number| list[number as usize]));
            self.checkpoint().await;
        }
        gathered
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

    /// Counts one item of `bytes` bytes in `work`, and ends the step once that makes a slice.
    #[inline]
    pub fn tally(&self, work: &mut usize, bytes: usize) -> Pause {
        *work += 1 + bytes / 128;
        if *work < SLICE {
            return Pause(false);
        }
        *work = 0;
        self.checkpoint()
    }

    /// As dropping a long list of secrets, but over several steps.
    pub async fn discard<T: bytemuck::Pod>(&self, secrets: Secret<T>) {
        let mut wiper = secrets.into_wiper();
        while wiper.wipe(4 << 20) {
            self.checkpoint().await;
        }
    }

    /// As `vec![value; count]`, but over several steps: the first touch of each page is slow.
    pub async fn filled<T: Copy>(&self, value: T, count: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(count);
        for slice in slices(count, (2 << 20) / size_of::<T>()) {
            values.resize(slice.end, value);
            self.checkpoint().await;
        }
        values
    }
}
