//! A small run of every operation by every protocol.

use crate::harness::Party;

const CIRCUITS: &str = "circuit psty19 psty19-stash psty19-dual";

/// The operation, its protocols, and more options.
const TABLE: [(&str, &str, &str); 17] = [
    ("intersect", "kkrt vole dh rr17 auto", "reveal=both"),
    ("intersect", "vole rr17", "security=malicious"),
    ("intersect", "kkrt vole", "suites=aes"),
    ("lookup", "kkrt vole", "reveal=both"),
    ("cardinality", "dh permuted-oprf fhe", "reveal=both"),
    ("cardinality", CIRCUITS, "reveal=both"),
    ("cardinality", "circuit", "epsilon=1"),
    ("sum", "dh permuted-oprf", "reveal=both"),
    ("sum", CIRCUITS, "reveal=both"),
    ("sum", "circuit", "reveal=sender hideSize=true"),
    ("union", "dh permuted-oprf fhe", "reveal=both"),
    ("privateId", "dh permuted-oprf vole", ""),
    ("shares", "dh permuted-oprf", "reveal=both"),
    ("threshold", CIRCUITS, "reveal=both atLeast=3"),
    ("threshold", "circuit", "reveal=both atLeast=3 thenIntersect=true"),
    ("compute", CIRCUITS, "reveal=both"),
    ("intersect", "vole", "buckets=4 padTo=20"),
];

/// Counts the matches whose sender's bit is set, and outputs the parity of that count.
const PROGRAM: [u32; 14] = [0, 1, 1, 2 * 2 + 1, 3, 1, 1, 4, 1, 2 * 2, 2 + 24, 1, 1, 50];

pub struct Case {
    pub name: String,
    pub parties: [Party; 2],
}

fn case(operation: &'static str, protocol: &'static str, options: &'static str) -> Case {
    let mut parties = [0..12, 7..16].map(Party::numbered);
    let last_digit = |item: &[u8]| item[item.len() - "@example.com".len() - 1];
    parties[1] = match operation {
        "lookup" => parties[1].clone().with_values(|item| item[3..].into()),
        "sum" => {
            parties[1].clone().with_values(|item| u64::from(last_digit(item)).to_le_bytes().into())
        }
        "compute" => parties[1].clone().with_values(|item| vec![last_digit(item) & 1]),
        _ => parties[1].clone(),
    };
    let circuit = (operation == "compute").then(|| bytemuck::cast_slice(&PROGRAM).into());
    let parties = parties.map(|party| {
        let party = Party { circuit: circuit.clone(), is_text: true, ..party };
        // The hello must not depend on this machine, and a damaged size must not pass for a large set.
        let fixed = [("suites", "chacha"), ("maxPeerSize", "100"), ("hasDesk", "true")];
        let given = options.split(' ').filter_map(|option| option.split_once('='));
        let all = fixed
            .into_iter()
            .chain([("operation", operation), ("protocol", protocol)])
            .chain(given);
        all.fold(party, |party, (name, value)| party.with(name, value))
    });
    Case { name: format!("{operation} {protocol} {options}").trim_end().into(), parties }
}

pub fn cases() -> Vec<Case> {
    let row = |(operation, protocols, options): (_, &'static str, _)| {
        protocols.split(' ').map(move |protocol| case(operation, protocol, options))
    };
    TABLE.into_iter().flat_map(row).collect()
}
