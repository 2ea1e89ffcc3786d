//! The wire format that is released. A seeded run of each case must write and report just what was recorded, and so
//! must accept what a released peer sends. CONTRIBUTING.md says when a line may change.

use crate::cases::cases;
use crate::harness::*;

#[test]
fn every_case_has_its_recorded_transcript() {
    let lines = cases().into_iter().map(|case| {
        let exchange = perform(1, &case.parties[RECEIVER], &case.parties[SENDER]);
        let describe = |side: usize| {
            let digest =
                blake3::hash(&[&exchange.sent[side][..], &exchange.report(side).encode()].concat());
            format!("{} {}", exchange.sent[side].len(), &digest.to_hex()[..24])
        };
        format!("{}: {}, {}", case.name, describe(RECEIVER), describe(SENDER))
    });
    let recorded: Vec<_> = include_str!("transcripts-1.txt").lines().collect();
    let strangers: Vec<_> = lines.filter(|line| !recorded.contains(&&line[..])).collect();
    assert!(strangers.is_empty(), "these are not in the record:\n{}\n", strangers.join("\n"));
    assert_eq!(recorded.len(), cases().len());
}
