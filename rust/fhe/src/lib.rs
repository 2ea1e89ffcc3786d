//! A small set against a large one by BFV, after Chen, Laine and Rindal (CCS 2017) and Cong et al. (CCS 2021).
//!
//! The party with the small set puts each item in a bin, and encrypts a few powers of all the bins at
//! once. The other keeps, for each bin, polynomials that vanish at its own items there. It derives the
//! other powers, evaluates the polynomials under the encryption, and returns the results.
//!
//! A host has a [`Desk`] do the steps as jobs, away from its own thread.
//!
//! ```text
//! directory, membership -> query, evaluate -> table -> shape -> powers, codec -> scheme
//! ```

#![deny(unsafe_code)]

mod codec;
mod directory;
mod evaluate;
mod membership;
mod powers;
mod query;
mod scheme;
mod shape;
mod table;
#[cfg(test)]
mod tests;
mod threads;

use hushset_core::parts::{Job, malformed, perform_with};
use hushset_core::{Fields, Result};
use table::Entries;
use threads::Threads;

/// What one party keeps from job to job.
#[derive(Default)]
pub struct Desk {
    /// What has been loaded, until a table or a party takes it.
    entries: Entries,
    server: Option<directory::Server>,
    party: Option<membership::Party>,
}

impl Desk {
    /// Does the job that `task` names, on up to `threads` threads. A failure has the fields `code` and `message`.
    ///
    /// A job or its result may hold a key, so wipe both afterwards.
    pub fn perform(&mut self, job: &[u8], threads: usize) -> Vec<u8> {
        perform_with(job, |job| self.dispatch(job, Threads::new(threads)))
    }

    fn dispatch(&mut self, job: &Job, threads: Threads) -> Result<Fields> {
        match job.bytes("task")? {
            b"describe" => directory::describe(job),
            b"ask" => directory::ask(job, threads),
            b"read" => directory::read(job, threads),
            b"load" => self.entries.load(job).map(|()| Fields::default()),
            b"arrange" => {
                let server = directory::Server::new(std::mem::take(&mut self.entries), job)?;
                Ok(self.server.insert(server).summary())
            }
            b"prepare" => self.server()?.prepare(job, threads),
            b"open" => self.server()?.open(job, threads),
            b"answer" => self.server()?.answer(job, threads),
            b"begin" => {
                self.party = Some(membership::Party::new(std::mem::take(&mut self.entries), job)?);
                Ok(Fields::default())
            }
            b"step" => {
                self.party.as_mut().ok_or_else(malformed)?.step(job.bytes("message")?, threads)
            }
            b"clear" => {
                *self = Self::default();
                Ok(Fields::default())
            }
            _ => Err(malformed()),
        }
    }

    fn server(&mut self) -> Result<&mut directory::Server> {
        self.server.as_mut().ok_or_else(malformed)
    }
}
