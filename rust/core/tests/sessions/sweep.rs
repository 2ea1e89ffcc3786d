//! Every operation and protocol under damage: the right answer or a typed error, with no wait for good and no large allocation.

use crate::cases::{Case, cases};
use crate::harness::*;
use hushset_core::{Code, Run, Step};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// Above what the largest honest case takes at once, and far below what a damaged length could ask for.
const MOST_BYTES: usize = 32 << 20;

thread_local! {
    static LARGEST: Cell<usize> = const { Cell::new(0) };
}

struct Watched;

#[global_allocator]
static HEAP: Watched = Watched;

// SAFETY: every call goes to `System` with its arguments unchanged. The other two methods call these.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Cut,
    Flip,
    Repeat,
    Drop,
}

/// Damages `writer`'s stream at the offset `at`. Repeats and drops are of up to `span` bytes.
fn damaging(
    fault: Fault,
    writer: usize,
    at: usize,
    span: usize,
) -> impl FnMut(usize, usize, Vec<u8>, &mut Run) {
    move |side, offset, mut bytes, peer| {
        if let Some(start) =
            at.checked_sub(offset).filter(|&start| side == writer && start < bytes.len())
        {
            let part = start..bytes.len().min(start + span);
            match fault {
                Fault::Cut => {
                    peer.feed(&bytes[..start]);
                    return peer.feed_end();
                }
                Fault::Flip => bytes[start] ^= 1 << (span % 8),
                Fault::Repeat => _ = bytes.splice(start..start, bytes[part].to_vec()),
                Fault::Drop => _ = bytes.drain(part),
            }
        }
        peer.feed(&bytes);
    }
}

/// Gives whether a party failed or was left to its timeout.
fn endure(
    case: &Case,
    honest: &Exchange,
    what: &str,
    deliver: impl FnMut(usize, usize, Vec<u8>, &mut Run),
) -> bool {
    LARGEST.set(0);
    let mut runs = started(Some(1), &case.parties[RECEIVER], &case.parties[SENDER]);
    let damaged = exchange(&mut runs, deliver);
    assert!(LARGEST.get() <= MOST_BYTES, "{}, {what}: {} bytes at once", case.name, LARGEST.get());
    for (side, run) in runs.iter_mut().enumerate() {
        match &damaged.outcomes[side] {
            Some(Ok(report)) => assert_eq!(report, honest.report(side), "{}, {what}", case.name),
            Some(Err(error)) => assert_ne!(error.code, Code::Internal, "{}, {what}", case.name),
            None => {
                // It waits for bytes that will not come. If it also falls silent, both timeouts run.
                run.keep_alive();
                run.step();
                run.keep_alive();
                assert_eq!(run.step(), Step::NeedInput, "{}, {what}", case.name);
            }
        }
    }
    !damaged.outcomes.iter().all(|outcome| matches!(outcome, Some(Ok(_))))
}

fn sweep(case: &Case) {
    let honest = perform(1, &case.parties[RECEIVER], &case.parties[SENDER]);
    let mut noise = blake3::Hasher::new().update(case.name.as_bytes()).finalize_xof();
    let mut below = |bound: usize| {
        let mut bytes = [0; 4];
        noise.fill(&mut bytes);
        u32::from_le_bytes(bytes) as usize % bound
    };
    let (mut tried, mut noticed) = (0, 0);
    for writer in [RECEIVER, SENDER] {
        // Points are spread over the frames, not the bytes, or nearly all would fall in the longest message.
        let lengths: Vec<_> =
            frames(&honest.sent[writer]).iter().map(|frame| frame.len()).collect();
        for fault in [Fault::Cut, Fault::Flip, Fault::Repeat, Fault::Drop].repeat(5) {
            let frame = below(lengths.len());
            let at = lengths[..frame].iter().sum::<usize>() + below(2) * below(lengths[frame]);
            let span = [1, 1 + below(100), lengths[frame]][below(3)];
            let what = format!("{fault:?} of {span} at {at} from {writer}");
            noticed += usize::from(endure(case, &honest, &what, damaging(fault, writer, at, span)));
            tried += 1;
        }
        // Behind the frames' checksums, so that the protocol's own readers meet it.
        for (number, message) in (1..).zip(honest.messages(writer)) {
            let (at, bit) = (below(message.len()), below(8));
            let what = format!("byte {at} of message {number} from {writer}");
            let is_noticed = endure(
                case,
                &honest,
                &what,
                rewriting(writer, number, |payload| payload[at] ^= 1 << bit),
            );
            assert!(is_noticed, "{}, {what}", case.name);
        }
    }
    // The rest fall after the last frame that anyone needs, or repeat a grant of credit.
    assert!(2 * noticed > tried, "{}: {noticed} of {tried}", case.name);
}

#[test]
fn the_first_half_of_the_cases_endure_damage() {
    cases().iter().step_by(2).for_each(sweep);
}

#[test]
fn the_second_half_of_the_cases_endure_damage() {
    cases().iter().skip(1).step_by(2).for_each(sweep);
}
