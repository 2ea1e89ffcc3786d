//! Results against the plaintext answer.

use crate::harness::*;
use hushset_core::limits::{MAX_LENGTH, WINDOW};
use hushset_core::{Code, Fields};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn assert_both_learn(seed: u64, receiver: Party, sender: Party) -> Exchange {
    let (receiver, sender) = (receiver.with("reveal", "both"), sender.with("reveal", "both"));
    let exchange = perform(seed, &receiver, &sender);
    assert_eq!(exchange.report(RECEIVER).bytes("marks").unwrap(), receiver.marks_against(&sender));
    assert_eq!(exchange.report(SENDER).bytes("marks").unwrap(), sender.marks_against(&receiver));
    exchange
}

fn assert_values(report: &Fields, receiver: &Party, value: impl Fn(&[u8]) -> Vec<u8>) {
    let marked = receiver.items.iter().zip(report.bytes("marks").unwrap());
    let expected: Vec<_> = marked.filter(|pair| *pair.1 == 1).map(|pair| value(pair.0)).collect();
    let lengths: Vec<_> =
        expected.iter().flat_map(|value| (value.len() as u32).to_le_bytes()).collect();
    assert_eq!(report.bytes("lengths").unwrap(), lengths);
    assert_eq!(report.bytes("bytes").unwrap(), expected.concat());
}

#[test]
fn both_suites_give_the_plaintext_answer_at_every_size() {
    let equal = [0, 1, 2, 3, 6, 85, 302, 303, 1000, 3124, 3125, 16_384, 16_385, 65_537]
        .map(|size| (size, size));
    for (suite, protocol) in
        ["aes", "chacha"].into_iter().flat_map(|suite| OPRFS.map(|protocol| (suite, protocol)))
    {
        for (ours, theirs) in equal.into_iter().chain([(0, 5), (5, 0), (3, 100_000), (100_000, 3)])
        {
            let start = ours.min(theirs) / 2;
            let [receiver, sender] = [0..ours, start..start + theirs].map(|range| {
                Party::numbered(range).with("suites", suite).with("protocol", protocol)
            });
            let exchange = assert_both_learn(ours as u64, receiver, sender);
            assert_eq!(exchange.report(RECEIVER).text("suite"), Some(suite));
            assert!(
                exchange
                    .fractions
                    .iter()
                    .all(|fractions| fractions.is_sorted() && fractions.len() > 5)
            );
        }
    }
}

#[test]
fn values_up_to_the_longest_arrive_whole() {
    for (count, longest) in [(20_000, 9), (300, 1000), (3, MAX_LENGTH)] {
        let value =
            |item: &[u8]| item.iter().copied().cycle().take(longest >> (item[4] % 4)).collect();
        let receiver = Party::numbered((0..count).rev().step_by(2)).with("operation", "lookup");
        let exchange =
            assert_both_learn(1, receiver.clone(), Party::numbered(0..count).with_values(value));
        assert_values(exchange.report(RECEIVER), &receiver, value);
    }
}

#[test]
fn operations_follow_one_another_however_the_stream_is_cut() {
    for (window, piece) in [(0, 1), (WINDOW, 13), (WINDOW, 100_000)] {
        let mut runs = runs(Some(1), window);
        for size in [40, 0, 4000] {
            let parties = [Party::numbered(0..size), Party::numbered(size / 3..2 * size)];
            [RECEIVER, SENDER]
                .into_iter()
                .for_each(|side| parties[side].start(&mut runs[side], side));
            let exchange = exchange(&mut runs, |_, _, bytes, peer| {
                bytes.chunks(piece).for_each(|part| _ = peer.feed(part))
            });
            assert_eq!(
                exchange.report(RECEIVER).bytes("marks").unwrap(),
                parties[0].marks_against(&parties[1])
            );
        }
    }
}

#[test]
fn reported_traffic_is_the_sequenced_frames() {
    let exchange = perform(1, &Party::numbered(0..9000), &Party::numbered(0..9000));
    for side in [RECEIVER, SENDER] {
        let is_counted = |frame: &&[u8]| [DATA, END].contains(&frame[0]);
        let on_wire: usize =
            frames(&exchange.sent[side]).into_iter().filter(is_counted).map(<[u8]>::len).sum();
        let column = |report: &Fields, index| -> usize {
            report
                .list("phases")
                .map(|phase| phase.split(' ').nth(index).unwrap().parse::<usize>().unwrap())
                .sum()
        };
        assert_eq!(
            [column(exchange.report(side), 1), column(exchange.report(1 - side), 2)],
            [on_wire; 2]
        );
    }
}

#[test]
fn unusable_input_is_refused_and_the_peer_is_told() {
    let lookup = || Party::numbered(0..3).with("operation", "lookup");
    let mut conflicting = Party::new(["a", "b", "a"]).with_values(<[u8]>::to_vec);
    conflicting.values[2].push(0);
    for sender in
        [conflicting, lookup(), lookup().with_values(<[u8]>::to_vec).with("padLengthTo", 3)]
    {
        assert_eq!(perform(1, &lookup(), &sender).codes(), [Code::Aborted, Code::InvalidInput]);
    }
    let overlong = Party::new([vec![1; MAX_LENGTH + 1]]);
    assert_eq!(perform(1, &overlong, &Party::default()).codes(), [Code::LimitExceeded; 2]);
    let too_wide =
        lookup().with_values(<[u8]>::to_vec).with("padTo", 2000).with("padLengthTo", MAX_LENGTH);
    assert_eq!(perform(1, &lookup(), &too_wide).codes(), [Code::LimitExceeded; 2]);
}

/// Short items over a small alphabet, so that blanks, repeats and matches are all common.
fn items() -> impl Strategy<Value = Vec<Vec<u8>>> {
    prop::collection::vec(prop::collection::vec(0..3u8, 0..5), 0..120)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_lists_give_the_plaintext_answer(ours in items(), theirs in items(), extra in 0..40usize, seed: u32) {
        let value = |item: &[u8]| item.repeat(item.len() % 4 * 9);
        let [receiver, sender] = [ours, theirs].map(|items| Party::new(items.clone()).with("padTo", items.len() + extra).with("protocol", OPRFS[seed as usize % 2]));
        assert_both_learn(seed.into(), receiver.clone(), sender.clone());
        let exchange = assert_both_learn(seed.into(), receiver.clone().with("operation", "lookup"), sender.with_values(value));
        assert_values(exchange.report(RECEIVER), &receiver, value);
    }
}
