//! What the parties agree on, and what they refuse.

use crate::harness::*;
use hushset_core::{Code, Fields, Step};

#[test]
fn a_difference_is_named_on_both_sides_before_anything_about_items_is_sent() {
    let differences = [
        ("role", "receiver"),
        ("operation", "union"),
        ("reveal", "both"),
        ("normalize", "email/1"),
    ];
    for (name, value) in differences {
        let exchange = perform(
            1,
            &Party::numbered(0..5),
            &Party::numbered(0..5).with("protocol", "auto").with(name, value),
        );
        assert_eq!(exchange.codes(), [Code::Mismatch; 2]);
        for side in [RECEIVER, SENDER] {
            assert!(exchange.error(side).message.contains(&format!("disagree on {name}")));
            assert_eq!(exchange.messages(side).len(), 1);
        }
    }
}

#[test]
fn auto_picks_by_the_sizes_and_the_link() {
    let cases = [
        ("cardinality", 20, 30, "fast", "permuted-oprf"),
        ("cardinality", 30, 30, "fast", "dh"),
        ("cardinality", 30, 20, "fast", "dh"),
        ("intersect", 50, 50, "fast", "dh"),
        ("intersect", 2000, 2000, "fast", "kkrt"),
        ("intersect", 2000, 2000, "slow", "dh"),
        ("intersect", 3, 30_000, "slow", "vole"),
        ("intersect", 100_000, 100_000, "fast", "vole"),
        ("privateId", 30, 30, "fast", "dh"),
        ("privateId", 2000, 2000, "fast", "vole"),
    ];
    for (operation, ours, theirs, link, expected) in cases {
        let [receiver, sender] = [ours, theirs].map(|size| {
            Party::numbered(0..size).with("operation", operation).with("protocol", "auto")
        });
        let exchange = perform(1, &receiver, &sender.with("link", link));
        assert_eq!(
            [RECEIVER, SENDER].map(|side| exchange.report(side).text("protocol")),
            [Some(expected); 2],
            "{ours}, {theirs}"
        );
    }
}

#[test]
fn a_party_that_names_a_protocol_runs_no_other() {
    let with = |protocol| Party::numbered(0..5).with("protocol", protocol);
    assert_eq!(
        perform(1, &with("auto"), &with("kkrt")).report(RECEIVER).text("protocol"),
        Some("kkrt")
    );
    assert_eq!(perform(1, &with("dh"), &with("kkrt")).codes(), [Code::Mismatch; 2]);
}

#[test]
fn aes_is_used_only_if_both_offer_it() {
    let offering = |suites| Party::default().with("suites", suites);
    for (theirs, chosen) in
        [("aes,chacha", "aes"), ("chacha", "chacha"), ("future,chacha", "chacha")]
    {
        assert_eq!(
            perform(1, &offering("aes,chacha"), &offering(theirs)).report(SENDER).text("suite"),
            Some(chosen)
        );
    }
    assert_eq!(perform(1, &offering("aes"), &offering("chacha")).codes(), [Code::Mismatch; 2]);
}

/// What the receiver makes of a sender's hello after `edit`.
fn with_edited_hello(edit: impl Fn(Fields) -> Fields) -> Exchange {
    let edit = |hello: &mut Vec<u8>| *hello = edit(Fields::decode(hello).unwrap()).encode();
    exchange(
        &mut started(Some(1), &Party::default(), &Party::default()),
        rewriting(SENDER, 1, edit),
    )
}

#[test]
fn an_unknown_field_is_ignored_but_an_unknown_term_is_not() {
    assert!(with_edited_hello(|hello| hello.with("future", 1)).messages(RECEIVER).len() > 2);
    let exchange = with_edited_hello(|hello| hello.with("!future", "<b>\x1b[2J"));
    assert!(
        exchange
            .error(RECEIVER)
            .message
            .contains("future: 'not given' here, '?b???2J' at the peer")
    );
}

#[test]
fn another_wire_version_is_a_mismatch() {
    let exchange = with_edited_hello(|hello| {
        let kept = hello.names().filter(|&name| name != "version");
        kept.fold(Fields::default().with("version", 2), |new, name| {
            new.with_bytes(name, hello.bytes(name).unwrap())
        })
    });
    assert!(exchange.error(RECEIVER).message.contains("disagree on version"));
}

#[test]
fn sizes_outside_the_limits_are_refused_on_both_sides() {
    let sender = Party::numbered(0..10);
    for (name, refused, accepted) in [("maxPeerSize", 9, 10), ("minPeerSize", 11, 10)] {
        assert_eq!(
            perform(1, &Party::default().with(name, refused), &sender).codes(),
            [Code::LimitExceeded; 2]
        );
        assert_eq!(
            perform(1, &Party::default().with(name, accepted), &sender)
                .report(RECEIVER)
                .text("peerSize"),
            Some("10")
        );
    }
    for announced in [[(1 << 24) + 1, 0], [1, u32::MAX], [1 << 20, 1 << 20]] {
        let announce =
            rewriting(SENDER, 2, |sizes| *sizes = bytemuck::bytes_of(&announced).to_vec());
        let receiver = Party::default().with("maxPeerSize", u64::MAX);
        assert_eq!(
            exchange(&mut started(Some(1), &receiver, &sender), announce).codes(),
            [Code::LimitExceeded; 2]
        );
    }
}

#[test]
fn bad_requests_are_refused_before_a_hello() {
    let cases = [
        ("security", "malicious", Code::Unsupported),
        ("protocol", "none", Code::Unsupported),
        ("reveal", "sender", Code::InvalidInput),
        ("padTo", "-1", Code::InvalidInput),
        ("padLengthTo", "1", Code::InvalidInput),
        ("normalise", "text", Code::InvalidInput),
    ];
    for (name, value, code) in cases {
        let exchange = perform(1, &Party::default().with(name, value), &Party::default());
        assert_eq!(
            (exchange.error(RECEIVER).code, exchange.messages(RECEIVER).len()),
            (code, 0),
            "{name}"
        );
        assert!(exchange.error(SENDER).is_remote);
    }
}

#[test]
fn a_proposal_names_the_operation_and_leaves_it_to_be_run() {
    let mut runs = runs(Some(1), 0);
    Party::new(["a"]).with("operation", "lookup").start(&mut runs[RECEIVER], RECEIVER);
    while let Step::Send(bytes) = runs[RECEIVER].step() {
        runs[SENDER].feed(&bytes);
    }
    let mut proposals = Vec::new();
    loop {
        match runs[SENDER].step() {
            Step::Send(bytes) => _ = runs[RECEIVER].feed(&bytes),
            Step::Proposal(operation) => proposals.push(operation),
            Step::NeedInput => break,
            _ => {}
        }
    }
    assert_eq!(proposals, ["lookup"]);
    Party::new(["a"]).with_values(|_| vec![7]).start(&mut runs[SENDER], SENDER);
    assert_eq!(exchange(&mut runs, faithfully).report(RECEIVER).bytes("bytes"), Some(&[7][..]));
}

#[test]
fn each_doubling_of_the_buckets_adds_a_bit_to_the_tags_and_widens_the_store() {
    let party = |buckets| Party::numbered(0..64).with("protocol", "auto").with("buckets", buckets);
    let last_lengths = |buckets| {
        let exchange = perform(1, &party(buckets).with("protocol", "vole"), &party(buckets));
        assert_eq!(exchange.report(RECEIVER).text("size"), Some("64"));
        exchange.lengths().map(|lengths| *lengths.last().unwrap())
    };
    // 40 bits, 12 for the pairs of items, and the logarithm of the buckets.
    let [one, sixteen, seventeen] = [1, 16, 17].map(last_lengths);
    assert_eq!([one, sixteen, seventeen].map(|lengths| lengths[SENDER] / 64), [7, 7, 8]);
    assert!(one[RECEIVER] < sixteen[RECEIVER]);

    assert_eq!(perform(1, &party(2), &party(4)).codes(), [Code::Mismatch; 2]);
    let by_kkrt = perform(1, &party(2).with("protocol", "kkrt"), &party(2));
    assert_eq!(by_kkrt.error(RECEIVER).code, Code::Unsupported);
}
