//! The step driver.

mod draft;
mod handshake;
mod options;
mod poll;
mod request;
mod script;
mod step;
mod terms;

pub use step::{Payload, Step};

use crate::channel::{Channel, Kind, Link};
use crate::context::Mailbox;
use crate::items::Packed;
use crate::limits::{MAX_TOKEN, WINDOW};
use crate::suite::Rng;
use crate::{Code, Error, Fields, Result};
use draft::Draft;
use request::Request;
use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;

enum State {
    Idle { has_proposed: bool },
    Loading(Box<Draft>),
    Running(Pin<Box<dyn Future<Output = Result<Fields>>>>),
    Finished(Fields),
    Failed(Error),
}

/// One party's side of a connection. It runs operations one after another.
///
/// A host calls [`open`](Self::open) once. For each operation it calls [`prepare`](Self::prepare),
/// adds the input, and calls [`start`](Self::start). It passes the peer's bytes to
/// [`feed`](Self::feed), and after any call it repeats [`step`](Self::step) until that needs input.
/// Every error comes out of `step`, and ends the run.
pub struct Run {
    link: Rc<RefCell<Link>>,
    mailbox: Rc<Mailbox>,
    state: State,
    has_pool: bool,
    #[cfg(feature = "seeded")]
    seeds: Option<Rng>,
    #[cfg(feature = "seeded")]
    cheat: Option<crate::channel::Cheat>,
}

impl Default for Run {
    fn default() -> Self {
        Self::with_window(WINDOW)
    }
}

impl Run {
    /// A run that lets the peer send `window` unread bytes, or one frame if that is more.
    pub fn with_window(window: usize) -> Self {
        Self {
            link: Rc::new(RefCell::new(Link::new(window))),
            mailbox: Rc::default(),
            state: State::Idle { has_proposed: false },
            has_pool: false,
            #[cfg(feature = "seeded")]
            seeds: None,
            #[cfg(feature = "seeded")]
            cheat: None,
        }
    }

    /// Makes every later operation reproducible, and so not private.
    #[cfg(feature = "seeded")]
    pub fn seed(&mut self, seed: u64) {
        self.seeds = Some(Rng::from_seed(seed));
    }

    /// Makes the next operation cheat: `edit` is given each message that it sends, with its number.
    #[cfg(feature = "seeded")]
    pub fn cheat(&mut self, edit: crate::channel::Cheat) {
        self.cheat = Some(edit);
    }

    /// Makes later operations hand their heavy work to the host, as [`Step::Job`]s. The bytes on the wire
    /// are the same either way.
    pub fn use_pool(&mut self) {
        self.has_pool = true;
    }

    /// Takes a job's result. Results must come in the order that the jobs did.
    pub fn finish_job(&mut self, result: Vec<u8>) {
        match &self.mailbox.pool {
            Some(pool) if self.mailbox.is_waiting_for_pool() => {
                let mut jobs = pool.borrow_mut();
                jobs.results.push(result);
                jobs.missing -= 1;
            }
            _ => self.fail(out_of_turn()),
        }
    }

    /// Sends the opening frame. The peer paces its keep-alives by `timeout_ms`. A server that
    /// checks tokens calls this only after it has accepted the one in [`Step::Opened`].
    ///
    /// A `note` is for the peer's host, and the core does not read it.
    pub fn open(&mut self, timeout_ms: u32, token: Option<&str>, note: Option<&str>) {
        let (mut greeting, mut length) = (Fields::default().with("timeoutMs", timeout_ms), 0);
        for (name, text) in [("token", token), ("note", note)] {
            if let Some(text) = text {
                (greeting, length) = (greeting.with_bytes(name, text), length + text.len());
            }
        }
        if length > MAX_TOKEN {
            self.fail(Code::LimitExceeded.error(format!("A token is at most {MAX_TOKEN} bytes.")));
        } else if !matches!(self.state, State::Failed(_)) {
            self.link.borrow_mut().open(&greeting);
        }
    }

    /// Takes bytes from the peer, cut anywhere. It says whether they end the peer's silence, which a mere trickle does not.
    pub fn feed(&mut self, bytes: &[u8]) -> bool {
        !matches!(self.state, State::Failed(_)) && self.link.borrow_mut().feed(bytes)
    }

    /// Notes that the peer will send no more.
    pub fn feed_end(&mut self) {
        self.link.borrow_mut().end_input();
    }

    /// Begins an operation. `request` is encoded [`Fields`]: `operation`, `role`, and the options.
    pub fn prepare(&mut self, request: &[u8]) {
        let parsed = match (&self.state, Fields::decode(request)) {
            (State::Idle { .. }, Some(fields)) => Request::parse(&fields),
            _ => Err(out_of_turn()),
        };
        match parsed {
            Ok(request) => self.state = State::Loading(Box::new(Draft::new(request))),
            Err(error) => self.fail(error),
        }
    }

    /// Appends to the prepared operation's items.
    pub fn add_items(&mut self, items: Packed) {
        self.load(|draft| draft.add_items(items));
    }

    /// Appends to its values, which pair with the items by position.
    pub fn add_values(&mut self, values: Packed) {
        self.load(|draft| draft.add_values(values));
    }

    fn load(&mut self, add: impl FnOnce(&mut Draft) -> Result<()>) {
        let outcome = match &mut self.state {
            State::Loading(draft) => add(draft),
            _ => Err(out_of_turn()),
        };
        outcome.unwrap_or_else(|error| self.fail(error));
    }

    /// Ends the input. Only now does the peer hear of the operation.
    pub fn start(&mut self) {
        self.load(|draft| draft.check_complete());
        match (std::mem::replace(&mut self.state, State::Idle { has_proposed: false }), self.rng())
        {
            (State::Loading(draft), Ok(rng)) => {
                let channel = Channel::new(self.link.clone());
                #[cfg(feature = "seeded")]
                let channel = channel.cheating(self.cheat.take());
                self.mailbox = Rc::new(Mailbox {
                    pool: self.has_pool.then(RefCell::default),
                    ..Mailbox::default()
                });
                self.state = State::Running(Box::pin(script::perform(
                    *draft,
                    channel,
                    rng,
                    self.mailbox.clone(),
                )));
            }
            (state, rng) => {
                self.state = state;
                self.fail(rng.err().unwrap_or_else(out_of_turn));
            }
        }
    }

    fn rng(&mut self) -> Result<Rng> {
        #[cfg(feature = "seeded")]
        if let Some(seeds) = &mut self.seeds {
            return Ok(Rng::from_seed(seeds.random()));
        }
        Rng::from_os()
    }

    /// Sends a sign of life if we are reading input, or have computed or received anything since
    /// the last call. Two parties that only wait for each other must time out.
    pub fn keep_alive(&mut self) {
        let mut link = self.link.borrow_mut();
        link.idle_frames = 0;
        let has_moved = std::mem::take(&mut link.has_moved) || self.mailbox.is_waiting_for_host();
        if matches!((&self.state, has_moved), (State::Loading(_), _) | (State::Running(_), true)) {
            link.write(Kind::Alive, &[]);
        }
    }

    /// Lets an operation go on after [`Step::Demand`].
    pub fn admit(&mut self) {
        self.mailbox.is_held.set(false);
    }

    /// Takes the result of a [`Step::Errand`].
    pub fn finish_errand(&mut self, result: Vec<u8>) {
        self.mailbox.errand_result.set(result);
        self.admit();
    }

    /// Ends the run and tells the peer why, and with [`Code::RateLimited`] when to try again.
    pub fn abort(&mut self, code: Code, retry_after_ms: Option<u32>) {
        self.fail(code.error("The host stopped the run.").with_retry(retry_after_ms));
    }

    /// The first error stands. Dropping the operation wipes its keys.
    fn fail(&mut self, error: Error) {
        if matches!(self.state, State::Failed(_)) {
            return;
        }
        if !error.is_remote && error.code != Code::Disconnected {
            self.link.borrow_mut().write(Kind::Abort, &error.abort_payload());
        }
        self.state = State::Failed(error);
        self.mailbox = Rc::default();
    }
}

fn out_of_turn() -> Error {
    Code::Internal.error("The host made a call that is malformed or out of turn.")
}
