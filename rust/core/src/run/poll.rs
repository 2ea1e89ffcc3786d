//! One step: what is ready for the host, or else one poll of the operation.

use super::{Run, State, Step, handshake};
use crate::{Code, Result};
use std::task::{Context, Poll, Waker};

impl Run {
    /// Does a few milliseconds of work at most.
    pub fn step(&mut self) -> Step {
        if let Some(step) = self.take_ready() {
            return step;
        }
        match self.advance() {
            Ok(step) => step.unwrap_or(Step::NeedInput),
            Err(error) => {
                self.fail(error);
                self.step()
            }
        }
    }

    /// What is waiting for the host. Output goes first, so that an ending reaches the peer.
    fn take_ready(&mut self) -> Option<Step> {
        let mut link = self.link.borrow_mut();
        if link.queued() > 0 {
            return Some(Step::Send(link.take_output()));
        }
        match &mut self.state {
            State::Failed(error) => Some(Step::Failed(error.clone())),
            State::Finished(report) => {
                let report = std::mem::take(report);
                self.state = State::Idle { has_proposed: false };
                Some(Step::Done(report))
            }
            _ => link
                .greeting
                .take()
                .map(Step::Opened)
                .or_else(|| self.claim_job())
                .or_else(|| self.mailbox.demand.take().map(Step::Demand))
                .or_else(|| self.mailbox.errand.take().map(Step::Errand))
                .or_else(|| {
                    let progress = self.mailbox.progress.take()?;
                    link.has_moved = true;
                    Some(Step::Progress(progress))
                }),
        }
    }

    fn claim_job(&self) -> Option<Step> {
        let mut job = self.mailbox.pool.as_ref()?.borrow_mut().unclaimed.pop_front()?;
        Some(Step::Job(std::mem::take(&mut job)))
    }

    fn advance(&mut self) -> Result<Option<Step>> {
        let mut ending = self.link.borrow().ending.clone();
        let State::Running(operation) = &mut self.state else {
            return ending.map_or_else(|| self.take_proposal(), Err);
        };
        if self.mailbox.is_closed.get() {
            ending = None;
        }
        // A peer that has gone stops our work at once, with two exceptions. If it had finished, we
        // can too. If it saw a mismatch, its hello lets us name the field.
        if let Some(error) = ending.as_ref()
            && error.code != Code::Mismatch
            && !self.link.borrow().holds_end()
        {
            return Err(error.clone());
        }
        if let Poll::Ready(report) =
            operation.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.state = State::Finished(report?);
        }
        match (self.take_ready(), ending) {
            (None, Some(error)) if !self.mailbox.is_waiting_for_host() => Err(error),
            (step, _) => Ok(step),
        }
    }

    fn take_proposal(&mut self) -> Result<Option<Step>> {
        let link = self.link.borrow();
        match (&mut self.state, link.peek()) {
            (State::Idle { has_proposed: has_proposed @ false }, Some(hello)) => {
                *has_proposed = true;
                Ok(Some(Step::Proposal(handshake::proposed_operation(&hello.payload)?)))
            }
            _ => Ok(None),
        }
    }
}
