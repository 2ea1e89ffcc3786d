//! What the bytes on the wire give away, apart from whether the answer is right.

use crate::harness::*;
use std::collections::HashSet;

#[test]
fn tags_do_not_follow_input_order() {
    // The receiver's last message shows where among the tags it found its matches.
    for (operation, protocol) in ["intersect", "lookup"]
        .into_iter()
        .flat_map(|operation| OPRFS.map(|protocol| (operation, protocol)))
    {
        let [receiver, mut sender] = [1000, 4000]
            .map(|size| Party::numbered(0..size).with("reveal", "both").with("protocol", protocol));
        let receiver = receiver.with("operation", operation);
        if operation == "lookup" {
            sender = sender.with_values(|_| vec![]);
        }
        let places = [1, 2].map(|seed| {
            perform(seed, &receiver, &sender).messages(RECEIVER).pop().unwrap().to_vec()
        });
        assert_ne!(places[0], places[1]);
        assert_eq!(places[0].len(), 4000 / 8);
        for quarter in places[0].chunks(125) {
            let matches: u32 = quarter.iter().map(|byte| byte.count_ones()).sum();
            assert!(
                matches.abs_diff(250) < 50,
                "{matches} of the first 1000 inputs are in one quarter"
            );
        }
    }
}

#[test]
fn message_lengths_depend_only_on_announced_sizes() {
    let size = 5000;
    let long = Party::new((0..size).map(|number| format!("{number:0>200}")));
    let repeated = Party::numbered((0..size).chain(0..size));
    let padded = Party::numbered(0..7).with("padTo", size);
    let inputs = [
        Party::numbered(size..2 * size),
        long,
        repeated,
        padded,
        Party::default().with("padTo", size),
    ];
    let shapes = |protocol: &str, is_lookup: bool| -> HashSet<_> {
        let pairs =
            inputs.iter().flat_map(|receiver| inputs.iter().map(move |sender| (receiver, sender)));
        let shape = |(receiver, sender): (&Party, &Party)| {
            let [mut receiver, mut sender] = [receiver, sender]
                .map(|party| party.clone().with("reveal", "both").with("protocol", protocol));
            if is_lookup {
                receiver = receiver.with("operation", "lookup");
                sender = sender
                    .with_values(|item| item[..item.len() % 9].to_vec())
                    .with("padLengthTo", 8);
            }
            perform(sender.items.len() as u64, &receiver, &sender).lengths()
        };
        pairs.map(shape).collect()
    };
    for protocol in OPRFS {
        assert_eq!([shapes(protocol, false).len(), shapes(protocol, true).len()], [1, 1]);
    }
}

#[test]
fn two_runs_on_the_same_input_share_no_tags() {
    for (protocol, ways) in [("kkrt", 3), ("vole", 1)] {
        let party = Party::numbered(0..4096).with("protocol", protocol);
        let exchanges = [0; 2].map(|_| exchange(&mut started(None, &party, &party), faithfully));
        let tags: Vec<_> = exchanges
            .iter()
            .flat_map(|exchange| exchange.messages(SENDER).pop().unwrap().chunks(8))
            .collect();
        assert_eq!(tags.len(), 2 * ways * 4096);
        assert_eq!(tags.iter().collect::<HashSet<_>>().len(), tags.len());
    }
}

#[test]
fn equal_values_and_padding_do_not_show_through_their_pads() {
    let sender = Party::numbered(0..200)
        .with_values(|_| vec![0; 100])
        .with("padTo", 300)
        .with("padLengthTo", 149);
    let exchange = perform(1, &Party::numbered(0..200).with("operation", "lookup"), &sender);
    let records = exchange.messages(SENDER).pop().unwrap();
    assert_eq!(records.len(), 3 * 300 * (7 + 4 + 149));
    assert_eq!(records.chunks(8).collect::<HashSet<_>>().len(), records.len() / 8);
}

#[test]
fn the_sender_is_told_nothing_by_default() {
    let exchange = perform(1, &Party::numbered(0..10), &Party::numbered(0..10));
    let names: Vec<_> = exchange.report(SENDER).names().collect();
    assert_eq!(names, ["protocol", "suite", "peerSize", "skipped", "duplicates", "phases"]);
    // With one seed, all that the receiver writes is the same whether or not anything matches.
    let disjoint = perform(1, &Party::numbered(0..10), &Party::numbered(10..20));
    assert_eq!(exchange.messages(RECEIVER), disjoint.messages(RECEIVER));
}
