//! One connection's frames in both directions, under flow control.
//!
//! A browser cannot pause a WebSocket, so the peer may send only what it has been given credit
//! for. Each party starts with credit for one frame.

use super::frame::{Frame, Kind, Reader, Sequence};
use crate::limits::MAX_FRAME;
use crate::{Code, Error, Fields, Result};
use std::collections::VecDeque;

/// What a frame costs in credit. The floor bounds the number of frames held, as well as the bytes.
fn cost(length: usize) -> usize {
    length.max(1024)
}

/// The most frames that carry nothing, between two of the host's keep-alives or of an operation's frames.
/// An honest peer sends 200 a second at the very most.
const MOST_IDLE_FRAMES: usize = 1 << 16;

/// So much of an unfinished frame counts as hearing from the peer.
const TRICKLE: usize = 1024;

#[derive(Default)]
pub struct Link {
    reader: Reader,
    sequence: Sequence,
    inbox: VecDeque<Frame>,
    outbox: Vec<u8>,
    window: usize,
    /// How much more we may send.
    credit: usize,
    /// How much more the peer may send.
    granted: usize,
    /// Room in the window that the peer has not yet been told of.
    freed: usize,
    is_peer_open: bool,
    /// The peer's opening frame, until the host has seen it.
    pub greeting: Option<Fields>,
    /// Why nothing more will arrive.
    pub ending: Option<Error>,
    /// Whether the operation has moved since the last keep-alive.
    pub has_moved: bool,
    pub idle_frames: usize,
    /// Bytes since the peer last counted as heard.
    unheard: usize,
}

impl Link {
    pub fn new(window: usize) -> Self {
        Self {
            window: window.max(MAX_FRAME),
            credit: MAX_FRAME,
            granted: MAX_FRAME,
            ..Self::default()
        }
    }

    pub fn open(&mut self, greeting: &Fields) {
        self.write(Kind::Open, &greeting.encode());
        self.free(self.window - MAX_FRAME);
    }

    /// Says whether they count as hearing from the peer.
    pub fn feed(&mut self, mut bytes: &[u8]) -> bool {
        self.unheard += bytes.len();
        while self.ending.is_none() && !bytes.is_empty() {
            self.ending = self.read(&mut bytes).err();
        }
        self.has_moved |= self.reader.is_inside_data();
        let is_heard = self.unheard >= TRICKLE;
        self.unheard *= usize::from(!is_heard);
        is_heard
    }

    fn read(&mut self, bytes: &mut &[u8]) -> Result<()> {
        let Some(frame) = self.reader.read(bytes)? else { return Ok(()) };
        self.unheard = TRICKLE;
        self.idle_frames = if frame.kind.is_sequenced() { 0 } else { self.idle_frames + 1 };
        if self.idle_frames > MOST_IDLE_FRAMES {
            return Err(Error::misbehaved("a flood of frames that carry nothing"));
        }
        match (frame.kind, self.is_peer_open) {
            (Kind::Abort, _) => return Err(Error::from_peer(&frame.payload)),
            (Kind::Open, false) => {
                let greeting = Fields::decode(&frame.payload);
                self.greeting =
                    Some(greeting.ok_or_else(|| Error::misbehaved("a malformed opening"))?);
                self.is_peer_open = true;
            }
            (Kind::Open, true) | (_, false) => {
                return Err(Error::misbehaved("frames out of order"));
            }
            (Kind::Alive, true) => {}
            (Kind::Credit, true) => {
                let amount: u32 = bytemuck::pod_read_unaligned(&frame.payload);
                self.credit = self.credit.saturating_add(amount as usize);
            }
            (Kind::Data | Kind::End, true) => {
                let left = self.granted.checked_sub(cost(frame.payload.len()));
                self.granted =
                    left.ok_or_else(|| Error::misbehaved("more than it had credit for"))?;
                self.inbox.push_back(frame);
                self.has_moved = true;
            }
        }
        Ok(())
    }

    pub fn end_input(&mut self) {
        let message = "The connection closed before the operation finished. Open a new session and try again.";
        self.ending.get_or_insert_with(|| Code::Disconnected.error(message));
    }

    pub fn peek(&self) -> Option<&Frame> {
        self.inbox.front()
    }

    /// Whether the peer has sent all of the current operation, so that its leaving does no harm.
    pub fn holds_end(&self) -> bool {
        self.inbox.iter().any(|frame| frame.kind == Kind::End)
    }

    pub fn take(&mut self) -> Option<Frame> {
        let frame = self.inbox.pop_front()?;
        self.free(cost(frame.payload.len()));
        Some(frame)
    }

    /// Credit goes back in large pieces, unless the peer may be stuck without it.
    fn free(&mut self, amount: usize) {
        self.freed += amount;
        if self.freed >= self.window / 4 || (self.granted < MAX_FRAME && self.freed > 0) {
            let amount = std::mem::take(&mut self.freed);
            self.granted += amount;
            self.write(Kind::Credit, &(amount as u32).to_le_bytes());
        }
    }

    /// Queues a sequenced frame if there is credit for it, and gives its hash.
    pub fn try_send(&mut self, kind: Kind, payload: &[u8]) -> Option<u128> {
        self.credit = self.credit.checked_sub(cost(payload.len()))?;
        Some(self.write(kind, payload))
    }

    pub fn write(&mut self, kind: Kind, payload: &[u8]) -> u128 {
        self.sequence.write(kind, payload, &mut self.outbox)
    }

    pub fn queued(&self) -> usize {
        self.outbox.len()
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.outbox)
    }
}
