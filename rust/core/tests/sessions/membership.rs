//! What the operations on the reverse membership test put on the wire, and what they refuse from it.
//! Their results are checked against the plaintext answer through the public API, in tests/node.

use crate::harness::*;
use hushset_core::{Code, Fields};
use std::collections::HashSet;

type Edit = fn(&mut Vec<u8>);

const PROTOCOLS: [&str; 2] = ["dh", "permuted-oprf"];

fn asking(operation: &str, protocol: &str, parties: [Party; 2]) -> [Party; 2] {
    let [receiver, mut sender] = parties;
    if operation == "sum" {
        sender = sender.with_values(|item| (item.len() as u64).to_le_bytes().to_vec());
    }
    [receiver, sender].map(|party| party.with("operation", operation).with("protocol", protocol))
}

fn run(seed: u64, [receiver, sender]: &[Party; 2]) -> Exchange {
    perform(seed, receiver, sender)
}

fn blocks(report: &Fields, name: &str) -> Vec<u128> {
    report
        .bytes(name)
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u128::from_le_bytes(bytes))
        .collect()
}

#[test]
fn the_receivers_bits_follow_neither_input_order() {
    // Shares differ exactly where the receiver's bit is one. Both parties list the common items first.
    for protocol in PROTOCOLS {
        let parties = asking(
            "shares",
            protocol,
            [Party::numbered((0..200).chain(5000..5600)), Party::numbered(0..800)],
        );
        let bits = [1, 2].map(|seed| {
            let exchange = run(seed, &parties);
            let [ours, theirs] = [RECEIVER, SENDER]
                .map(|side| exchange.report(side).bytes("bytes").unwrap().chunks(19));
            ours.zip(theirs).map(|(a, b)| a != b).collect::<Vec<_>>()
        });
        assert_ne!(bits[0], bits[1]);
        let by_quarter: Vec<_> =
            bits[0].chunks(200).map(|quarter| quarter.iter().filter(|&&bit| bit).count()).collect();
        assert!(
            by_quarter.len() == 4 && by_quarter.iter().all(|count| count.abs_diff(50) < 22),
            "{by_quarter:?}"
        );
    }
}

#[test]
fn message_lengths_depend_only_on_announced_sizes() {
    let uneven = || Party::new((1..=40).map(|length| vec![b'x'; length]));
    let even = || Party::new((0..40).map(|number| format!("{number:0>40}")));
    for protocol in PROTOCOLS {
        for operation in ["cardinality", "sum", "union", "shares"] {
            let mut inputs = vec![[uneven(), uneven()], [even(), uneven()], [even(), even()]];
            if operation != "union" {
                let sender = Party::new([[b'x'; 40]]).with("padTo", 40);
                inputs.push([Party::default().with("padTo", 40), sender]);
            }
            let shapes: HashSet<_> = inputs
                .into_iter()
                .map(|parties| run(1, &asking(operation, protocol, parties)).lengths())
                .collect();
            assert_eq!(shapes.len(), 1, "{operation} by {protocol}");
        }
    }
}

#[test]
fn union_ciphertexts_all_have_one_length_and_hide_their_padding() {
    let sender = Party::new((1..=60).map(|length| vec![0; length]));
    let exchange = run(1, &asking("union", "dh", [Party::new([[0]]), sender]));
    let ciphertexts = exchange.messages(SENDER).pop().unwrap();
    assert_eq!(ciphertexts.len(), 60 * (4 + 64));
    assert_eq!(ciphertexts.chunks(8).collect::<HashSet<_>>().len(), ciphertexts.len() / 8);
}

#[test]
fn a_returned_union_does_not_show_where_its_items_came_from() {
    let returned = |receiver: Party| {
        let parties = [receiver, Party::numbered(10..30)].map(|party| party.with("reveal", "both"));
        let exchange = run(1, &asking("union", "dh", parties));
        exchange
            .messages(RECEIVER)
            .into_iter()
            .find(|message| message.len() == 30 * (4 + 32))
            .unwrap()
            .to_vec()
    };
    // One union, from receivers that differ in order, in type, and in which of the sender's items they hold.
    let as_text = Party { is_text: true, ..Party::numbered((20..30).chain(0..10).rev()) };
    assert_eq!(returned(Party::numbered(0..20)), returned(as_text));
}

#[test]
fn private_ids_agree_on_shared_items_and_change_between_runs() {
    let parties = asking("privateId", "auto", [Party::numbered(0..60), Party::numbered(40..90)]);
    let universes = [0; 2].map(|_| {
        let exchange = exchange(&mut started(None, &parties[0], &parties[1]), faithfully);
        let [ours, theirs] = [RECEIVER, SENDER].map(|side| blocks(exchange.report(side), "ids"));
        assert_eq!(ours[40..], theirs[..20]);
        blocks(exchange.report(SENDER), "universe")
    });
    assert_eq!(universes.concat().into_iter().collect::<HashSet<_>>().len(), 2 * 90);
}

#[test]
fn the_sender_is_told_no_size_by_default() {
    for operation in ["cardinality", "sum", "union"] {
        let exchange =
            run(1, &asking(operation, "auto", [Party::numbered(0..10), Party::numbered(5..20)]));
        assert_eq!(exchange.report(SENDER).names().next(), Some("protocol"), "{operation}");
        assert!(exchange.messages(RECEIVER).iter().all(|message| *message != 5u32.to_le_bytes()));
    }
}

#[test]
fn invalid_identity_and_repeated_points_are_refused() {
    let faults: [Edit; 3] = [
        |points| points[32..64].fill(0xff),
        |points| points[32..64].fill(0),
        |points| points.copy_within(..32, 64),
    ];
    let cases = PROTOCOLS
        .into_iter()
        .flat_map(|protocol| ["cardinality", "privateId"].map(|operation| (operation, protocol)));
    for (operation, protocol) in cases.chain([("intersect", "dh")]) {
        let parties = asking(operation, protocol, [Party::numbered(0..7), Party::numbered(3..10)]);
        let honest = run(1, &parties);
        for writer in [RECEIVER, SENDER] {
            let lists: Vec<_> = (1..)
                .zip(honest.messages(writer))
                .filter(|(_, message)| message.len() == 7 * 32)
                .collect();
            assert_eq!(lists.len(), if operation == "privateId" { 3 } else { 1 });
            for (&(number, _), fault) in
                lists.iter().flat_map(|list| faults.map(|fault| (list, fault)))
            {
                let exchange = exchange(
                    &mut started(Some(1), &parties[0], &parties[1]),
                    rewriting(writer, number, fault),
                );
                assert_eq!(exchange.codes(), [Code::PeerMisbehaved; 2]);
                // The closing digest would catch the change too, but a cheater can keep that right.
                assert!(
                    exchange.error(1 - writer).message.contains("point"),
                    "{operation} by {protocol}"
                );
            }
        }
    }
}

#[test]
fn an_impossible_size_an_unsorted_union_or_a_protocol_not_offered_is_refused() {
    let cases: [(&str, usize, Edit, &str); 5] = [
        ("cardinality", 4, |size| size[0] = 8, "impossible size"),
        ("privateId", 4, |size| size[0] = 15, "impossible size"),
        ("privateId", 10 * 16, |ids| ids.rotate_left(16), "not sorted"),
        ("union", 10 * 36, |items| items.copy_within(..36, 36), "not sorted"),
        ("cardinality", 2, |name| *name = b"kkrt".to_vec(), "not offered"),
    ];
    for (operation, length, edit, complaint) in cases {
        let parties = asking(
            operation,
            "auto",
            [0..7, 3..10].map(|range| Party::numbered(range).with("reveal", "both")),
        );
        let number = run(1, &parties)
            .messages(RECEIVER)
            .iter()
            .rposition(|message| message.len() == length)
            .unwrap();
        let exchange = exchange(
            &mut started(Some(1), &parties[0], &parties[1]),
            rewriting(RECEIVER, number as u64 + 1, edit),
        );
        assert!(exchange.error(SENDER).message.contains(complaint), "{}", exchange.error(SENDER));
    }
}

#[test]
fn a_sum_that_could_overflow_is_refused_before_a_hello() {
    for (amounts, fits) in
        [([i64::MAX, i64::MIN, 0], true), ([i64::MAX, -5, 1], false), ([-1, 7, i64::MIN], false)]
    {
        let mut parties = asking("sum", "auto", [Party::default(), Party::numbered(0..3)]);
        parties[SENDER].values = amounts.map(|amount| amount.to_le_bytes().to_vec()).into();
        let exchange = run(1, &parties);
        assert_eq!(
            exchange.outcomes[SENDER].as_ref().unwrap().as_ref().err().map(|error| error.code),
            (!fits).then_some(Code::InvalidInput)
        );
        assert_eq!(exchange.messages(SENDER).is_empty(), !fits);
    }
}

#[test]
fn wire_bytes_do_not_depend_on_the_pool() {
    let parties = asking("privateId", "dh", [Party::numbered(0..200), Party::numbered(100..400)]);
    let mut pooled = runs(Some(1), 0);
    for side in [RECEIVER, SENDER] {
        pooled[side].use_pool();
        parties[side].start(&mut pooled[side], side);
    }
    let (pooled, alone) = (exchange(&mut pooled, faithfully), run(1, &parties));
    assert!(pooled.jobs > 20 && alone.jobs == 0);
    assert!([RECEIVER, SENDER].iter().all(|&side| pooled.messages(side) == alone.messages(side)));
}

#[test]
fn a_returned_union_that_lacks_one_of_the_senders_items_is_refused() {
    let parties = asking("privateId", "dh", [Party::numbered(0..7), Party::numbered(0..7)]);
    let number = run(1, &parties).messages(RECEIVER).len() as u64;
    // The lowest bit leaves the list sorted.
    let exchange = exchange(
        &mut started(Some(1), &parties[0], &parties[1]),
        rewriting(RECEIVER, number, |ids| ids[0] ^= 1),
    );
    assert!(exchange.error(SENDER).message.contains("lacks some of our items"));
}

#[test]
fn each_partys_shares_are_random_whether_or_not_they_match() {
    let parties = || [Party::numbered(10..30), Party::numbered(20..40)];
    let exchange = run(1, &asking("shares", "dh", parties()));
    for side in [RECEIVER, SENDER] {
        let shares = exchange.report(side).bytes("bytes").unwrap();
        assert_eq!(shares.chunks(6).collect::<HashSet<_>>().len(), 20 * 18 / 6);
    }
    let totals = [1, 2].map(|seed| {
        run(seed, &asking("sum", "dh", parties())).messages(SENDER).pop().unwrap().to_vec()
    });
    assert_ne!(totals[0], totals[1]);
}
