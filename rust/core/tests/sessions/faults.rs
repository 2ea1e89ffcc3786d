//! A result is whole or absent, whatever happens to the bytes.

use crate::harness::*;
use hushset_core::{Code, Fields, Run, Step};

fn parties() -> (Party, Party) {
    (Party::numbered(0..60).with("reveal", "both"), Party::numbered(30..90).with("reveal", "both"))
}

/// Offsets in one side's stream: all of its start and end, and a spread of the rest.
fn offsets(side: usize) -> impl Iterator<Item = usize> {
    let (receiver, sender) = parties();
    let length = perform(1, &receiver, &sender).sent[side].len();
    (0..length).filter(move |&offset| offset < 60 || offset + 100 > length || offset % 211 == 0)
}

/// Gives the errors. A party without one must have the right answer.
fn errors_after(deliver: impl FnMut(usize, usize, Vec<u8>, &mut Run)) -> [Option<Code>; 2] {
    let (receiver, sender) = parties();
    let expected = [receiver.marks_against(&sender), sender.marks_against(&receiver)];
    let exchange = exchange(&mut started(Some(1), &receiver, &sender), deliver);
    [RECEIVER, SENDER].map(|side| {
        match exchange.outcomes[side].as_ref().expect("a party was left waiting") {
            Ok(report) => {
                assert_eq!(report.bytes("marks").unwrap(), expected[side]);
                None
            }
            Err(error) => Some(error.code),
        }
    })
}

#[test]
fn a_flipped_byte_never_gives_a_wrong_answer_or_a_wait() {
    for writer in [RECEIVER, SENDER] {
        let mut caught = 0;
        for target in offsets(writer) {
            let errors = errors_after(|side, offset, mut bytes, peer| {
                if let Some(byte) =
                    bytes.get_mut(target.wrapping_sub(offset)).filter(|_| side == writer)
                {
                    *byte ^= 0x10;
                }
                peer.feed(&bytes);
            });
            assert!(
                errors.into_iter().flatten().all(|code| code == Code::PeerMisbehaved),
                "{target}"
            );
            caught += usize::from(errors == [Some(Code::PeerMisbehaved); 2]);
        }
        // The rest fall in the last frames, when one party has already finished.
        assert!(caught >= offsets(writer).count() - 100);
    }
}

#[test]
fn a_cut_stream_never_gives_a_short_result() {
    for writer in [RECEIVER, SENDER] {
        for cut in offsets(writer) {
            let (receiver, sender) = parties();
            let exchange =
                exchange(&mut started(Some(1), &receiver, &sender), |side, offset, bytes, peer| {
                    let kept = if side == writer {
                        bytes.len().min(cut.saturating_sub(offset))
                    } else {
                        bytes.len()
                    };
                    peer.feed(&bytes[..kept]);
                    if kept < bytes.len() {
                        peer.feed_end();
                    }
                });
            match exchange.outcomes[1 - writer].as_ref().unwrap() {
                Ok(report) => {
                    let parties = [&receiver, &sender];
                    assert_eq!(
                        report.bytes("marks").unwrap(),
                        parties[1 - writer].marks_against(parties[writer])
                    );
                    assert!(
                        cut + 16 >= exchange.sent[writer].len(),
                        "only a last credit frame may be lost"
                    );
                }
                Err(error) => assert_eq!(error.code, Code::Disconnected),
            }
        }
    }
}

#[test]
fn damage_that_passes_the_frame_checksum_is_caught_by_the_closing_digest() {
    let (receiver, sender) = parties();
    let honest = perform(1, &receiver, &sender);
    // The receiver's matrix, its list of matches, and the sender's tags.
    for (writer, from_end) in [(RECEIVER, 1), (RECEIVER, 0), (SENDER, 0)] {
        let target = (honest.messages(writer).len() - from_end) as u64;
        let errors = errors_after(rewriting(writer, target, |payload| payload[0] ^= 0xff));
        assert_eq!(errors, [Some(Code::PeerMisbehaved); 2]);
    }
}

#[test]
fn a_replayed_stream_is_refused() {
    let (receiver, sender) = parties();
    let recorded = perform(1, &receiver, &sender);
    for side in [RECEIVER, SENDER] {
        let mut runs = started(Some(2), &receiver, &sender);
        runs[side].feed(&recorded.sent[1 - side]);
        assert_eq!(exchange(&mut runs, |_, _, _, _| {}).error(side).code, Code::PeerMisbehaved);
    }
}

#[test]
fn an_abort_stops_a_peer_that_is_busy_computing() {
    let mut runs = started(Some(1), &Party::default(), &Party::numbered(0..200_000));
    while let Step::Send(bytes) = runs[RECEIVER].step() {
        runs[SENDER].feed(&bytes);
    }
    while !matches!(runs[SENDER].step(), Step::Progress(progress) if progress.fraction > 0.0) {}
    runs[RECEIVER].abort(Code::Aborted, None);
    let exchange = exchange(&mut runs, faithfully);
    assert_eq!((exchange.codes(), exchange.fractions[SENDER].len()), ([Code::Aborted; 2], 0));
}

#[test]
fn only_a_party_that_is_getting_somewhere_keeps_the_link_alive() {
    let sends_keep_alive = |run: &mut Run| {
        run.keep_alive();
        matches!(run.step(), Step::Send(bytes) if bytes[0] == 0xfc)
    };
    let mut runs = runs(Some(1), 0);
    exchange(&mut runs, faithfully);
    assert!(!sends_keep_alive(&mut runs[RECEIVER]), "idle");
    runs[RECEIVER].prepare(&[]);
    assert!(sends_keep_alive(&mut runs[RECEIVER]), "reading input");

    let mut runs = started(Some(1), &Party::default(), &Party::default());
    exchange(&mut runs, |side, offset, bytes, peer| {
        peer.feed(if side == SENDER && offset > 300 { &[] } else { &bytes });
    });
    assert!(sends_keep_alive(&mut runs[RECEIVER]), "has computed");
    assert!(!sends_keep_alive(&mut runs[RECEIVER]), "only waiting");
}

#[test]
fn a_second_value_for_one_item_is_refused() {
    let receiver = Party::numbered(0..2).with("operation", "lookup");
    let sender = Party::numbered(0..2).with_values(<[u8]>::to_vec);
    let number = perform(1, &receiver, &sender).messages(SENDER).len() as u64;
    let repeat_first_item =
        rewriting(SENDER, number, |records| *records = records[..records.len() / 2].repeat(2));
    let exchange = exchange(&mut started(Some(1), &receiver, &sender), repeat_first_item);
    assert!(exchange.error(RECEIVER).message.contains("two values for one item"));
}

#[test]
fn damage_to_any_message_of_vole_is_an_error_and_never_a_short_result() {
    let (receiver, sender) = parties();
    let [receiver, sender] = [receiver, sender].map(|party| party.with("protocol", "vole"));
    let honest = perform(1, &receiver, &sender);
    for writer in [RECEIVER, SENDER] {
        for target in 3..=honest.messages(writer).len() as u64 {
            let damage = rewriting(writer, target, |payload| payload[0] ^= 2);
            assert_eq!(
                exchange(&mut started(Some(1), &receiver, &sender), damage).codes(),
                [Code::PeerMisbehaved; 2]
            );
        }
    }
}

#[test]
fn a_flood_of_keep_alives_is_refused_but_not_a_long_wait_with_many() {
    let mut runs = runs(Some(1), 0);
    exchange(&mut runs, faithfully);
    runs[SENDER].prepare(&Fields::default().encode());
    runs[SENDER].keep_alive();
    let Step::Send(alive) = runs[SENDER].step() else { panic!("it is reading its input") };
    for _ in 0..4 {
        runs[RECEIVER].feed(&alive.repeat(30_000));
        runs[RECEIVER].keep_alive();
        assert_eq!(runs[RECEIVER].step(), Step::NeedInput);
    }
    runs[RECEIVER].feed(&alive.repeat(70_000));
    assert_eq!(exchange(&mut runs, faithfully).codes(), [Code::PeerMisbehaved; 2]);
}

#[test]
fn a_whole_frame_or_a_kilobyte_ends_a_silence_and_a_trickle_does_not() {
    let (receiver, sender) = parties();
    let (sent, mut run) = (&perform(1, &receiver, &sender).sent[SENDER], Run::default());
    for frame in frames(sent).into_iter().take_while(|frame| frame[0] != END) {
        let heard: Vec<_> =
            (1..=frame.len()).filter(|&end| run.feed(&frame[end - 1..end])).collect();
        assert_eq!(
            heard,
            (1024..frame.len()).step_by(1024).chain([frame.len()]).collect::<Vec<_>>()
        );
    }
}
