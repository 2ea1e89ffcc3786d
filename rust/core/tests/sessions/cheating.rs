//! Cheating parties. Each alters its own messages before they enter its closing digest, so that only the
//! check in question can catch it.

use crate::harness::*;
use hushset_core::{Code, Fields};
use std::collections::HashSet;

/// Messages are numbered from zero: the hello, the nonce's opening, the sizes, and then these.
mod rr17 {
    pub const COINS: usize = 3;
    pub const CORRECTIONS: usize = 5;
    pub const OPENING: usize = 4;
}

mod vole {
    pub const CORRECTIONS: usize = 6;
    /// After eight messages of base OTs, and the seed of the extension's check.
    pub const TREES: usize = 12;
}

fn parties(protocol: &str) -> [Party; 2] {
    [0..40, 20..70].map(|range| {
        Party::numbered(range).with("security", "malicious").with("protocol", protocol)
    })
}

fn honest(protocol: &str) -> Exchange {
    let [receiver, sender] = parties(protocol);
    let exchange = perform(1, &receiver, &sender);
    assert_eq!(exchange.report(RECEIVER).bytes("marks").unwrap(), receiver.marks_against(&sender));
    exchange
}

fn cheating(
    protocol: &str,
    seed: u64,
    cheater: usize,
    edit: impl FnMut(usize, &mut Vec<u8>) + 'static,
) -> Exchange {
    let (mut runs, parties) = (runs(Some(seed), 0), parties(protocol));
    runs[cheater].cheat(Box::new(edit));
    [RECEIVER, SENDER].into_iter().for_each(|side| parties[side].start(&mut runs[side], side));
    exchange(&mut runs, faithfully)
}

fn editing(target: usize, mut edit: impl FnMut(&mut Vec<u8>)) -> impl FnMut(usize, &mut Vec<u8>) {
    move |number, message| {
        if number == target {
            edit(message)
        }
    }
}

/// The honest party stops for this reason, with its last `unsent` messages held back.
fn assert_caught(
    protocol: &str,
    cheater: usize,
    reason: &str,
    unsent: usize,
    edit: impl FnMut(usize, &mut Vec<u8>) + 'static,
) {
    let (exchange, victim) = (cheating(protocol, 1, cheater, edit), 1 - cheater);
    let error = exchange.error(victim);
    assert_eq!((error.code, error.is_remote), (Code::PeerMisbehaved, false));
    assert!(error.message.contains(reason), "{}", error.message);
    assert_eq!(exchange.messages(victim).len() + unsent, honest(protocol).messages(victim).len());
}

/// The number of a side's message, counted from its last, which is one.
fn from_end(protocol: &str, side: usize, back: usize) -> usize {
    honest(protocol).messages(side).len() - back
}

/// In each of these columns, one OT has the other choice.
fn inconsistent(columns: usize) -> impl FnMut(&mut Vec<u8>) {
    move |corrections| (0..columns).for_each(|column| corrections[64 * column + column % 64] ^= 1)
}

#[test]
fn forty_or_more_inconsistent_columns_are_caught() {
    for columns in [40, 128] {
        let reason = "corrections that are not consistent";
        // Left unsent: the challenge and the tags; or the trees, their proof, the coins and the tags.
        assert_caught(
            "rr17",
            RECEIVER,
            reason,
            2,
            editing(rr17::CORRECTIONS, inconsistent(columns)),
        );
        assert_caught(
            "vole",
            RECEIVER,
            reason,
            12,
            editing(vole::CORRECTIONS, inconsistent(columns)),
        );
    }
}

#[test]
fn one_inconsistent_column_is_a_guess_at_one_bit() {
    let outcomes = (0..40)
        .map(|seed| cheating("rr17", seed, RECEIVER, editing(rr17::CORRECTIONS, inconsistent(1))));
    let caught =
        outcomes.filter(|exchange| exchange.outcomes[SENDER].as_ref().unwrap().is_err()).count();
    assert!((10..=30).contains(&caught), "{caught}");
}

#[test]
fn too_many_one_bits_are_caught() {
    // As a receiver that chose all ones would answer: the sum over no zeros is zero.
    let bits = from_end("rr17", RECEIVER, 3);
    assert_caught("rr17", RECEIVER, "too many one-bits", 1, move |number, message| {
        match number.wrapping_sub(bits) {
            0 => message.fill(0xff),
            1 => message.fill(0),
            _ => {}
        }
    });
}

#[test]
fn a_one_that_is_passed_off_as_a_zero_is_caught() {
    let hide_a_one = |bits: &mut Vec<u8>| {
        let byte = bits.iter_mut().find(|byte| **byte != 0).unwrap();
        *byte &= *byte - 1;
    };
    assert_caught(
        "rr17",
        RECEIVER,
        "a false proof",
        1,
        editing(from_end("rr17", RECEIVER, 3), hide_a_one),
    );
}

#[test]
fn a_permutation_that_repeats_or_uses_an_opened_or_absent_ot_is_caught() {
    let honest = honest("rr17");
    let challenge = honest.messages(SENDER)[from_end("rr17", SENDER, 2)];
    let width = (8 * challenge.len()).next_power_of_two().ilog2();
    let head = |message: &[u8]| u64::from_le_bytes(*message.first_chunk().unwrap());
    let (mask, last) = ((1 << width) - 1, from_end("rr17", RECEIVER, 1));
    let second = head(honest.messages(RECEIVER)[last]) >> width & mask;
    let opened = (0..).find(|&ot| challenge[ot as usize / 8] >> (ot % 8) & 1 == 1).unwrap();
    for first in [second, opened, mask] {
        let replace_first = move |message: &mut Vec<u8>| {
            let replaced = head(message) & !mask | first;
            message[..8].copy_from_slice(&replaced.to_le_bytes());
        };
        assert_caught("rr17", RECEIVER, "a permutation that", 1, editing(last, replace_first));
    }
}

#[test]
fn an_oversized_challenge_is_caught() {
    let open_more = |challenge: &mut Vec<u8>| challenge[..200].fill(0xff);
    assert_caught(
        "rr17",
        SENDER,
        "too large a challenge",
        3,
        editing(from_end("rr17", SENDER, 2), open_more),
    );
}

#[test]
fn a_wrong_opening_is_caught() {
    let flip = |message: &mut Vec<u8>| message[0] ^= 1;
    for cheater in [RECEIVER, SENDER] {
        assert_caught(
            "vole",
            cheater,
            "a nonce that it had not",
            from_end("vole", 1 - cheater, 2),
            editing(1, flip),
        );
    }
    assert_caught(
        "rr17",
        SENDER,
        "coins that it had not",
        from_end("rr17", RECEIVER, rr17::COINS + 1),
        editing(rr17::OPENING, flip),
    );
    assert_caught(
        "vole",
        SENDER,
        "coins that it had not",
        0,
        editing(from_end("vole", SENDER, 2), flip),
    );
}

#[test]
fn an_inconsistent_vole_is_caught_before_the_store_is_sent() {
    // Both halves of one level of a tree, so that one is read whatever the position; or one tree's total.
    let bad_level = |trees: &mut Vec<u8>| [0, 32].into_iter().for_each(|byte| trees[byte] ^= 1);
    let bad_total = |trees: &mut Vec<u8>| *trees.last_mut().unwrap() ^= 1;
    for message in [vole::TREES, vole::TREES + 7] {
        assert_caught("vole", SENDER, "not a VOLE", 2, editing(message, bad_level));
        assert_caught("vole", SENDER, "not a VOLE", 2, editing(message, bad_total));
    }
}

#[test]
fn too_many_tags_are_caught() {
    for protocol in ["vole", "rr17"] {
        assert_eq!(honest(protocol).messages(SENDER).pop().unwrap().len(), 16 * 50);
        let one_more = |tags: &mut Vec<u8>| tags.extend([7; 16]);
        assert_caught(
            protocol,
            SENDER,
            "the wrong length",
            0,
            editing(from_end(protocol, SENDER, 1), one_more),
        );
    }
}

#[test]
fn every_bit_of_a_tag_counts() {
    for byte in [0, 11, 12, 15] {
        let spoil = move |tags: &mut Vec<u8>| tags.chunks_mut(16).for_each(|tag| tag[byte] ^= 0x80);
        let exchange = cheating("vole", 1, SENDER, editing(from_end("vole", SENDER, 1), spoil));
        assert_eq!(exchange.report(RECEIVER).text("size"), Some("0"));
    }
}

#[test]
fn the_tossed_coins_enter_every_output() {
    // A receiver that sends other coins than it uses matches nothing.
    for (protocol, coins) in [("vole", from_end("vole", RECEIVER, 1)), ("rr17", rr17::COINS)] {
        let exchange = cheating(protocol, 1, RECEIVER, editing(coins, |coins| coins[0] ^= 1));
        assert_eq!(exchange.report(RECEIVER).text("size"), Some("0"));
    }
}

#[test]
fn a_peer_cannot_talk_a_party_down_to_less() {
    let [receiver, sender] = parties("auto");
    let exchange = perform(1, &receiver, &sender.with("security", "semi-honest"));
    assert_eq!((exchange.codes(), exchange.messages(RECEIVER).len()), ([Code::Mismatch; 2], 1));

    let offer_only_kkrt = |bytes: &mut Vec<u8>| {
        let hello = Fields::decode(bytes).unwrap();
        let kept = hello.names().filter(|&name| name != "protocol");
        *bytes = kept
            .fold(Fields::default().with("protocol", "kkrt"), |new, name| {
                new.with_bytes(name, hello.bytes(name).unwrap())
            })
            .encode();
    };
    assert_eq!(
        cheating("auto", 1, SENDER, editing(0, offer_only_kkrt)).error(RECEIVER).code,
        Code::Mismatch
    );
    let exchange = cheating("auto", 1, RECEIVER, editing(3, |choice| *choice = b"kkrt".to_vec()));
    assert!(exchange.error(SENDER).message.contains("not offered"));
}

#[test]
fn a_nonce_is_not_shown_until_both_are_committed_and_then_moves_every_tag() {
    let hellos_and_openings = honest("vole");
    for side in [RECEIVER, SENDER] {
        let messages = hellos_and_openings.messages(side);
        assert!(
            messages[1].len() == 32 && !messages[0].windows(32).any(|bytes| bytes == messages[1])
        );
    }
    let [receiver, sender] = parties("vole");
    let tags = [1, 2]
        .map(|seed| perform(seed, &receiver, &sender).messages(SENDER).pop().unwrap().to_vec());
    assert_eq!(tags.concat().chunks(16).collect::<HashSet<_>>().len(), 100);
}
