use crate::evaluate::{FLOOD_BITS, Polynomial, Powers};
use crate::membership::shape_for;
use crate::query::{self, Query, Seed, generator};
use crate::scheme::{DIRECTORY, SESSION, SLOTS, Scheme};
use crate::shape::{MAX_CONTACTS, Shape};
use crate::table::{Entries, Table};
use crate::threads::Threads;
use crate::{Desk, codec, powers};
use fhe::bfv::Ciphertext;
use fhe_traits::FheEncrypter;
use hushset_core::limits::{MAX_ANNOUNCED, MAX_FHE_SENDER};
use hushset_core::parts::STATISTICAL;
use hushset_core::{Code, Fields};
use hushset_kernels::Block;
use rand::Rng;
use std::collections::HashSet;

fn seed(number: u8) -> Seed {
    [number; 32].into()
}

fn items(number: u8, count: usize) -> Vec<Block> {
    let mut rng = generator(&seed(number), 0);
    (0..count).map(|_| rng.random()).collect()
}

fn perform(desk: &mut Desk, task: &str, job: Fields) -> Fields {
    Fields::decode(&desk.perform(&job.with("task", task).encode(), 2)).unwrap()
}

fn loaded(items: &[Block], labels: &[u8]) -> Desk {
    let mut desk = Desk::default();
    let job = Fields::default()
        .with_bytes("items", bytemuck::cast_slice(items))
        .with_bytes("labels", labels);
    perform(&mut desk, "load", job);
    desk
}

#[test]
fn both_moduli_are_within_the_standards_218_bits() {
    for scheme in [&DIRECTORY, &SESSION] {
        assert!(scheme.ring().keys.modulus().bits() <= 218);
        assert!(scheme.prime >> scheme.chunk_bits == 1);
    }
}

#[test]
fn every_power_is_sent_or_is_the_product_of_two_that_are() {
    for top in 1..=powers::MOST {
        let basis = powers::basis(top);
        for exponent in 1..=top {
            let (first, second) = powers::recipe(basis, exponent);
            assert_eq!(basis[first] + second.map_or(0, |second| basis[second]), exponent);
        }
    }
}

fn sizes_up_to(most: usize) -> impl Iterator<Item = usize> + Clone {
    (0..=most.ilog2())
        .step_by(2)
        .map(|log| 1 << log)
        .chain([0, 1188, 1189, most])
        .filter(move |&size| size <= most)
}

fn log_chance_of_a_false_match(shape: &Shape, items: usize) -> f64 {
    let each = (shape.degree() as f64).log2() - f64::from(shape.scheme.chunk_bits);
    ((items * shape.partitions) as f64).log2() + shape.scheme.chunks as f64 * each
}

#[test]
fn all_sizes_have_a_shape_that_holds_them_with_no_false_match() {
    for contacts in sizes_up_to(MAX_CONTACTS) {
        for load in [0, 1, 7, 1700, 15_000, 100_000] {
            let shape = Shape::for_query(&DIRECTORY, contacts, 0).holding(load, 1);
            assert!(shape.capacity() >= contacts && shape.partitions * shape.degree() >= load);
            assert!(log_chance_of_a_false_match(&shape, 1) <= -40.0);
            assert_eq!(
                Shape::parse(shape.to_string().as_bytes()).unwrap().to_string(),
                shape.to_string()
            );
        }
    }
    for receiver in sizes_up_to(MAX_ANNOUNCED) {
        for sender in sizes_up_to(MAX_FHE_SENDER) {
            let shape = shape_for(receiver, sender);
            assert!(
                shape.capacity() >= sender && log_chance_of_a_false_match(&shape, sender) <= -40.0
            );
            assert!(shape.bundles * shape.replies() * SLOTS <= 1 << LOG_MOST_COEFFICIENTS);
        }
    }
}

/// In all of a session's replies.
const LOG_MOST_COEFFICIENTS: usize = 23;

struct Evaluation {
    query: Query,
    powers: Powers,
    polynomial: Polynomial,
}

impl Evaluation {
    /// Of full partitions, against a full query.
    fn new(scheme: &'static Scheme, low: usize, high: usize) -> Self {
        let (shape, threads) =
            (Shape { low, high, ..Shape::for_query(scheme, 1000, 0) }, Threads::new(2));
        let table = Table::deal(
            Entries { items: items(1, 800 * low * high).into(), labels: vec![] },
            &shape,
        );
        let (query, own) = (Query::new(shape, seed(2)), items(3, 1000));
        let request = query.request(&query::place(&shape, &own).unwrap(), &own, threads);
        let polynomial =
            Polynomial::new(&shape, &table.fit(&shape, 0, 0, threads), 0, &[], threads);
        Self { query, powers: Powers::derive(&shape, &request, threads).unwrap(), polynomial }
    }

    fn value(&self) -> Ciphertext {
        self.powers.evaluate(&self.polynomial, Threads::new(2))
    }
}

/// The bits of the largest noise.
#[allow(unsafe_code)]
fn noise(query: &Query, ciphertext: &Ciphertext) -> usize {
    // SAFETY: it is unsafe only in taking variable time.
    unsafe { query.key.measure_noise(ciphertext) }.unwrap()
}

/// How many bits of noise decryption can bear.
fn room(scheme: &Scheme, moduli: &[u64]) -> usize {
    (moduli.iter().map(|&modulus| (modulus as f64).log2()).sum::<f64>()
        - f64::from(2 * scheme.prime).log2()) as usize
}

/// The largest polynomials, cut each way.
const EXTREMES: [(usize, usize); 3] = [(64, 16), (32, 32), (16, 64)];

#[test]
fn a_directorys_noise_leaves_ten_bits_and_after_the_switch_five() {
    for (low, high) in EXTREMES {
        let evaluation = Evaluation::new(&DIRECTORY, low, high);
        let (value, ring) = (evaluation.value(), DIRECTORY.ring());
        let before =
            room(&DIRECTORY, DIRECTORY.working_moduli()) - noise(&evaluation.query, &value);
        let reply = codec::write_reply(ring, value);
        let after = room(&DIRECTORY, &DIRECTORY.moduli[..1])
            - noise(&evaluation.query, &codec::read_reply(ring, &reply).unwrap());
        println!("{low} by {high}: {before} bits to spare, then {after}");
        assert!(before >= 10 && after >= 5 && evaluation.query.read(&reply).is_ok());
    }
}

#[test]
fn the_flood_drowns_the_noise_by_lambda_and_the_log_of_the_coefficients() {
    for (low, high) in EXTREMES {
        let evaluation = Evaluation::new(&SESSION, low, high);
        let (plain, ring) = (evaluation.value(), SESSION.ring());
        let mut flooded = plain.clone();
        evaluation.powers.flood(&mut flooded, &mut generator(&seed(4), 0));
        let margin = noise(&evaluation.query, &flooded) - noise(&evaluation.query, &plain);
        println!("{low} by {high}: a margin of {margin} bits");
        assert!(margin >= STATISTICAL + LOG_MOST_COEFFICIENTS);
        assert!((0..=1).contains(&(FLOOD_BITS as usize - noise(&evaluation.query, &flooded))));
        assert!(noise(&evaluation.query, &flooded) < room(&SESSION, SESSION.working_moduli()));
        // The second half follows from the request and the polynomials, unless it is made afresh.
        let (before, after) = (plain[1].coefficients(), flooded[1].coefficients());
        assert!(before.iter().zip(after).all(|(before, after)| before.abs_diff(*after) > 1000));
        let read = |value| evaluation.query.read(&codec::write_reply(ring, value)).unwrap();
        assert_eq!(read(flooded), read(plain));
    }
}

#[test]
fn damage_to_a_request_or_a_reply_is_refused_or_harmless() {
    let (shape, threads) =
        (Shape { low: 4, high: 3, ..Shape::for_query(&DIRECTORY, 10, 0) }, Threads::new(2));
    let (all, query) = (items(1, 8000), Query::new(shape, seed(2)));
    let request = query.request(&query::place(&shape, &all[..10]).unwrap(), &all[..10], threads);
    let table = Table::deal(Entries { items: all.into(), labels: vec![] }, &shape);
    let polynomial = Polynomial::new(&shape, &table.fit(&shape, 0, 0, threads), 0, &[], threads);
    let answer = |request: &[u8]| {
        Ok(codec::write_reply(
            DIRECTORY.ring(),
            Powers::derive(&shape, request, threads)?.evaluate(&polynomial, threads),
        ))
    };
    let reply = answer(&request).unwrap();
    let (right, mut rng, mut refused) = (query.read(&reply).unwrap(), generator(&seed(5), 0), 0);
    let mut damaged = |bytes: &[u8], kind: usize| {
        let (mut bytes, at) = (bytes.to_vec(), rng.random_range(0..bytes.len() - 16));
        match kind {
            0 => bytes.truncate(at),
            1 => bytes[at..at + 16].fill(0xff),
            _ => bytes[at] ^= 1 << rng.random_range(0..8),
        }
        bytes
    };
    for round in 0..40 {
        let of_request =
            answer(&damaged(&request, round % 5)).and_then(|reply: Vec<u8>| query.read(&reply));
        for outcome in [of_request, query.read(&damaged(&reply, round % 5))] {
            match outcome {
                Ok(slots) => assert_eq!(slots, right),
                Err(error) => refused += usize::from(error.code == Code::PeerMisbehaved),
            }
        }
    }
    assert!(refused > 60);
}

#[test]
fn labelled_tags_with_a_chunk_in_common_keep_their_own_labels() {
    // All have one first chunk, so those in a bin must go in different partitions.
    let tags: Vec<_> = items(1, 600).into_iter().map(|tag| tag << 22).collect();
    let labels: Vec<u8> = items(2, 600).into_iter().flat_map(Block::to_le_bytes).collect();
    let mut desk = loaded(&tags, &labels);
    let summary =
        perform(&mut desk, "arrange", Fields::default().with("contacts", 1000).with("width", 16));
    let partitions: Vec<u32> = (0..summary.text("partitions").unwrap().parse().unwrap()).collect();
    assert!(partitions.len() > 2);
    for partition in &partitions {
        perform(&mut desk, "prepare", Fields::default().with("partition", partition));
    }
    let asked = [&tags[..], &items(3, 400)].concat();
    let job = Fields::default()
        .with("shape", summary.text("shape").unwrap())
        .with("bundle", 0)
        .with_bytes("tags", bytemuck::cast_slice(&asked));
    let asking = perform(&mut desk, "ask", job.clone());
    perform(&mut desk, "open", asking.clone());
    let answer = perform(
        &mut desk,
        "answer",
        Fields::default().with_bytes("partitions", bytemuck::cast_slice(&partitions)),
    );
    let job = job
        .with_bytes("seed", asking.bytes("seed").unwrap())
        .with_bytes("answer", answer.bytes("replies").unwrap());
    let result = perform(&mut desk, "read", job);
    let found = result
        .bytes("found")
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&number| u32::from_le_bytes(number) as usize);
    let mut found: Vec<_> = found.zip(result.bytes("labels").unwrap().chunks(16)).collect();
    found.sort();
    assert_eq!(found, labels.chunks(16).enumerate().collect::<Vec<_>>());
}

#[test]
fn labels_take_no_partition_beyond_those_planned() {
    let shape = Shape::for_query(&DIRECTORY, 1000, 40);
    let mut table =
        Table::deal(Entries { items: items(1, 500_000).into(), labels: vec![] }, &shape);
    let shape = shape.holding(table.load() + 4, 1);
    table.separate(&shape);
    assert_eq!(table.load().div_ceil(shape.degree()), shape.partitions);
}

#[test]
fn a_fresh_ciphertext_has_the_noise_of_the_librarys_own() {
    let (shape, ring) = (Shape::for_query(&DIRECTORY, 10, 0), DIRECTORY.ring());
    let query = Query::new(shape, seed(2));
    let request = query.request(&query::place(&shape, &[]).unwrap(), &[], Threads::new(1));
    let fresh =
        ring.ciphertext(codec::read_fresh(ring, &request[codec::key_bytes(&DIRECTORY)..]).unwrap());
    let theirs = query
        .key
        .try_encrypt(&ring.plaintext(vec![0; SLOTS]), &mut generator(&seed(3), 0))
        .unwrap();
    assert_eq!([noise(&query, &fresh), noise(&query, &theirs)], [4, 4]);
}

/// The receiver's tags, the sender's, and how many the sender has for each item.
fn tags_of(
    large: &[Block],
    small: &[Block],
    receivers_seed: u8,
) -> (Vec<Block>, Vec<Block>, usize) {
    let mut desks = [loaded(large, &[]), loaded(small, &[])];
    for (role, desk) in desks.iter_mut().enumerate() {
        perform(
            desk,
            "begin",
            Fields::default()
                .with_bytes("seed", [[receivers_seed, 0][role]; 32])
                .with("isSender", role == 1)
                .with("peerSize", [small.len(), large.len()][role]),
        );
    }
    let (mut inboxes, mut wanted, mut tags, mut each) =
        ([Vec::new(), Vec::new()], [0; 2], [None, None], 0);
    while tags.iter().any(Option::is_none) {
        let side = (0..2)
            .find(|&side| tags[side].is_none() && inboxes[side].len() >= wanted[side])
            .unwrap();
        let message: Vec<u8> = inboxes[side].drain(..wanted[side]).collect();
        let result =
            perform(&mut desks[side], "step", Fields::default().with_bytes("message", message));
        let [first, second]: [u32; 2] =
            bytemuck::pod_read_unaligned(result.bytes("numbers").unwrap());
        inboxes[1 - side].extend(result.bytes("send").unwrap_or_default());
        tags[side] = result
            .bytes("tags")
            .map(|tags| tags.chunks(16).map(bytemuck::pod_read_unaligned).collect());
        (wanted[side], each) = (first as usize, second as usize);
    }
    let [receiver, sender] = tags.map(Option::unwrap);
    (receiver, sender, each)
}

#[test]
fn a_members_run_has_one_common_tag_at_a_place_that_says_nothing() {
    let large = items(1, 60_000);
    let small = [&large[..600], &items(2, 400)].concat();
    let (receiver, sender, each) = tags_of(&large, &small, 1);
    let known: HashSet<_> = receiver.iter().collect();
    let mut by_place = vec![0; each];
    for (item, run) in sender.chunks(each).enumerate() {
        let common: Vec<_> = (0..each).filter(|&place| known.contains(&run[place])).collect();
        assert_eq!(common.len(), usize::from(item < 600));
        common.iter().for_each(|&place| by_place[place] += 1);
    }
    // The members came first, so all are in the first partition.
    assert!(each > 1 && by_place.iter().all(|&count| count > 600 / each / 2), "{by_place:?}");
    // With no mask, or an old one, a member's tag would be one that the sender could foresee.
    let (again, ..) = tags_of(&large, &small, 2);
    assert!(known.len() == receiver.len() && again.iter().all(|tag| !known.contains(tag)));
}
