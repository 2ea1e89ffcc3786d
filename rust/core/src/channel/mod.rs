//! Messages between the parties, for one operation.
//!
//! Nothing here waits in the usual sense. A future that cannot go on returns `Pending` to
//! [`Run`](crate::Run), which polls it again at the host's next step.

mod frame;
mod link;
#[cfg(test)]
mod tests;

pub use frame::Kind;
pub use link::Link;

use crate::limits::MAX_FRAME;
use crate::{Error, Result};
use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

/// Less than this waits to share a write with what follows it.
const FLUSH_AT: usize = 64 << 10;

/// What has gone one way.
#[derive(Default)]
struct Direction {
    bytes: u64,
    /// Over the hashes of the frames, the first of which is the hello.
    digest: blake3::Hasher,
}

impl Direction {
    fn record(&mut self, length: usize, hash: u128) {
        self.bytes += frame::framed_length(length) as u64;
        self.digest.update(&hash.to_le_bytes());
    }

    fn finish(&self, seed: &[u8; 32]) -> [u8; 32] {
        blake3::keyed_hash(seed, self.digest.finalize().as_bytes()).into()
    }
}

/// For tests: alters a party's messages, given their numbers, before they enter its digest.
#[cfg(feature = "seeded")]
pub type Cheat = Box<dyn FnMut(usize, &mut Vec<u8>)>;

pub struct Channel {
    link: Rc<RefCell<Link>>,
    sent: Direction,
    received: Direction,
    /// With the number of the next message.
    #[cfg(feature = "seeded")]
    cheat: Option<(Cheat, usize)>,
}

impl Channel {
    pub fn new(link: Rc<RefCell<Link>>) -> Self {
        Self {
            link,
            sent: Direction::default(),
            received: Direction::default(),
            #[cfg(feature = "seeded")]
            cheat: None,
        }
    }

    /// Bytes sent and received so far, with their frame headers.
    pub fn traffic(&self) -> [u64; 2] {
        [self.sent.bytes, self.received.bytes]
    }

    /// Sends a message, which the peer must receive by the same length.
    pub async fn send(&mut self, message: &[u8]) {
        #[cfg(feature = "seeded")]
        let message = &self.altered(message);
        for payload in message.chunks(MAX_FRAME) {
            self.send_frame(Kind::Data, payload).await;
        }
    }

    #[cfg(feature = "seeded")]
    pub fn cheating(self, cheat: Option<Cheat>) -> Self {
        Self { cheat: cheat.map(|cheat| (cheat, 0)), ..self }
    }

    #[cfg(feature = "seeded")]
    fn altered(&mut self, message: &[u8]) -> Vec<u8> {
        let mut message = message.to_vec();
        if let Some((cheat, number)) = &mut self.cheat {
            cheat(*number, &mut message);
            *number += 1;
        }
        message
    }

    /// Receives a message whose length follows from what is already agreed.
    pub async fn receive(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut message = Vec::new();
        while message.len() < length {
            let payload = self.receive_frame(Kind::Data).await?;
            if payload.len() != MAX_FRAME.min(length - message.len()) {
                return Err(Error::misbehaved("a message of the wrong length"));
            }
            if message.is_empty() {
                message = payload;
            } else {
                message.extend_from_slice(&payload);
            }
        }
        Ok(message)
    }

    /// Sends a message, and receives one as long. If they are too long to cross, the parties take turns.
    pub async fn swap(&mut self, message: &[u8], goes_first: bool) -> Result<Vec<u8>> {
        let sends_first = goes_first || message.len() <= MAX_FRAME;
        self.send(if sends_first { message } else { &[] }).await;
        let theirs = self.receive(message.len()).await?;
        self.send(if sends_first { &[] } else { message }).await;
        Ok(theirs)
    }

    /// Receives one value of a fixed size.
    pub async fn receive_value<T: bytemuck::Pod>(&mut self) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(&self.receive(size_of::<T>()).await?))
    }

    /// Receives a message of `count` values.
    pub async fn receive_list<T: bytemuck::Pod>(&mut self, count: usize) -> Result<Vec<T>> {
        let message = self.receive(count * size_of::<T>()).await?;
        let mut list = vec![T::zeroed(); count];
        bytemuck::cast_slice_mut(&mut list).copy_from_slice(&message);
        Ok(list)
    }

    /// Receives a message of any length that fits in one frame.
    pub async fn receive_short(&mut self) -> Result<Vec<u8>> {
        self.receive_frame(Kind::Data).await
    }

    /// Ends the operation by comparing digests of both directions. Our own matters as much as
    /// the peer's: damage to what we sent would make the peer's replies, and our result, wrong.
    pub async fn close(&mut self, seed: &[u8; 32]) -> Result<()> {
        let (sent, received) = (self.sent.finish(seed), self.received.finish(seed));
        self.send_frame(Kind::End, [sent, received].as_flattened()).await;
        if self.receive_frame(Kind::End).await? != [received, sent].as_flattened() {
            return Err(Error::misbehaved("a closing digest that differs from ours"));
        }
        Ok(())
    }

    async fn send_frame(&mut self, kind: Kind, payload: &[u8]) {
        let hash = self.when(|link| link.try_send(kind, payload)).await;
        self.sent.record(payload.len(), hash);
        self.when(|link| (link.queued() < FLUSH_AT).then_some(())).await;
    }

    async fn receive_frame(&mut self, kind: Kind) -> Result<Vec<u8>> {
        let frame = self.when(Link::take).await;
        if frame.kind != kind {
            return Err(Error::misbehaved("too few or too many messages"));
        }
        self.received.record(frame.payload.len(), frame.hash);
        Ok(frame.payload)
    }

    async fn when<T>(&self, mut attempt: impl FnMut(&mut Link) -> Option<T>) -> T {
        poll_fn(|_| attempt(&mut self.link.borrow_mut()).map_or(Poll::Pending, Poll::Ready)).await
    }
}
