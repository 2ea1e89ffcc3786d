//! What a session reads.

use crate::Dice;
use crate::cases::{Case, cases};
use crate::harness::{self, Party, RECEIVER, SENDER, exchange, faithfully};
use hushset_core::{Code, Step};
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// With how many messages each party sends. Those of `fhe` take fifty times as long, and have a fuzzer of their own.
static CASES: LazyLock<Vec<(Case, [usize; 2])>> = LazyLock::new(|| {
    let counted = |case: Case| {
        let counts = harness::perform(1, &case.parties[RECEIVER], &case.parties[SENDER])
            .lengths()
            .map(|lengths| lengths.len());
        (case, counts)
    };
    cases().into_iter().filter(|case| !case.name.contains("fhe")).map(counted).collect()
});

/// The opening of a seeded peer, and its first messages.
static OPENING: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let sent = &harness::perform(1, &party(), &party()).sent[SENDER];
    harness::frames(sent).into_iter().map(Vec::from).collect()
});

fn party() -> Party {
    Party::numbered(0..2)
        .with("operation", "union")
        .with("protocol", "auto")
        .with("maxPeerSize", 100)
}

/// Frames, openings, hellos, sizes and aborts: honest ones, edited ones with a sound checksum, and raw bytes.
pub fn frames(data: &[u8]) {
    let (mut dice, [mut run, _], mut number) = (Dice(data), harness::runs(Some(1), 0), 0);
    let (mut honest, is_started) = (OPENING.iter().cycle(), dice.below(4) > 0);
    if is_started {
        party().start(&mut run, RECEIVER);
    }
    for _ in 0..OPENING.len() + 2 {
        let (frame, action) = (honest.next().expect("it cycles"), dice.below(8));
        let (mut kind, mut payload) = (frame[0], frame[12..].to_vec());
        match action {
            4 | 5 => dice.edit(&mut payload),
            6 => {
                (kind, payload) = (0xf8 + dice.below(6) as u8, {
                    let count = dice.below(256);
                    dice.take(count).into()
                })
            }
            _ => {}
        }
        let is_numbered = [harness::DATA, harness::END].contains(&kind);
        number += u64::from(is_numbered);
        let (lead, seed) =
            (u32::from(kind) | (payload.len() as u32) << 8, number * u64::from(is_numbered));
        let mut bytes = [
            bytemuck::bytes_of(&[lead, !lead, xxh3_128_with_seed(&payload, seed) as u32]),
            &payload,
        ]
        .concat();
        if action == 7 {
            dice.edit(&mut bytes);
        }
        bytes.chunks(1 + dice.below(256)).for_each(|piece| _ = run.feed(piece));
        loop {
            match run.step() {
                Step::NeedInput => break,
                Step::Failed(error) => return assert_ne!(error.code, Code::Internal),
                _ => {}
            }
        }
    }
}

/// Every message of every protocol, from a peer that makes its closing digest agree.
pub fn messages(data: &[u8]) {
    let mut dice = Dice(data);
    let ((case, counts), cheater) = (&CASES[dice.below(CASES.len())], dice.below(2));
    // The second edit is usually past the last message.
    let (targets, edits) = ([dice.below(counts[cheater]), dice.below(256)], dice.0.to_vec());
    let mut runs = harness::runs(Some(1), 0);
    // Empty messages have no frame, and so were not counted.
    let mut number = 0;
    runs[cheater].cheat(Box::new(move |_, message| {
        if !message.is_empty() {
            if let Some(place) = targets.iter().position(|&target| target == number) {
                Dice(edits.get(8 * place..).unwrap_or_default()).edit(message);
            }
            number += 1;
        }
    }));
    [RECEIVER, SENDER].into_iter().for_each(|side| case.parties[side].start(&mut runs[side], side));
    if let Some(Err(error)) = &exchange(&mut runs, faithfully).outcomes[1 - cheater] {
        assert_ne!(error.code, Code::Internal, "{}: {}", case.name, error.message);
    }
}
