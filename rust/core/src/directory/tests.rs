use super::code::Code as TagCode;
use super::entry::{self, Tag};
use super::voprf::{self, Part, ServerKey};
use super::*;
use crate::Code;
use crate::items::Entry;
use crate::suite::Rng;
use curve25519_dalek::Scalar;
use std::collections::HashSet;

fn hex<const LENGTH: usize>(text: &str) -> [u8; LENGTH] {
    assert_eq!(text.len(), 2 * LENGTH);
    std::array::from_fn(|i| u8::from_str_radix(&text[2 * i..][..2], 16).unwrap())
}

fn scalar(text: &str) -> Scalar {
    Scalar::from_canonical_bytes(hex(text)).unwrap()
}

fn rfc_key() -> ServerKey {
    ServerKey::derive(&[0xa3; 32], b"test key")
}

/// RFC 9497, appendix A.1.2.
#[test]
fn every_value_equals_the_rfcs_vectors() {
    let key = rfc_key();
    assert_eq!(key.public, hex("c803e2cc6b05fc15064549b5920659ca4a77b2cca6f04f6b357009335476ad4e"));
    let (short, long) = (&[0][..], &[0x5a; 17][..]);
    let first_blind = "64d37aed22a27f5191de1c1d69fadb899d8862b58eb4220029e036ec4c1f6706";
    let second_blind = "222a5e897cf59db8145db8d16e597e8facb80ae7d4e26d9881aa6f61d645fc0e";
    // The blind, the blinded point, the evaluated point and the output.
    let cases = [
        (
            short,
            [
                first_blind,
                "863f330cc1a1259ed5a5998a23acfd37fb4351a793a5b3c090b642ddc439b945",
                "aa8fa048764d5623868679402ff6108d2521884fa138cd7f9c7669a9a014267e",
                "b58cfbe118e0cb94d79b5fd6a6dafb98764dff49c14e1770b566e42402da1a7da4d8527693914139caee5bd03903af43a491351d23b430948dd50cde10d32b3c",
            ],
        ),
        (
            long,
            [
                first_blind,
                "cc0b2a350101881d8a4cba4c80241d74fb7dcbfde4a61fde2f91443c2bf9ef0c",
                "60a59a57208d48aca71e9e850d22674b611f752bed48b36f7a91b372bd7ad468",
                "8a9a2f3c7f085b65933594309041fc1898d42d0858e59f90814ae90571a6df60356f4610bf816f27afdd84f47719e480906d27ecd994985890e5f539e7ea74b6",
            ],
        ),
        (
            long,
            [
                second_blind,
                "90a0145ea9da29254c3a56be4fe185465ebb3bf2a1801f7124bbbadac751e654",
                "cc5ac221950a49ceaa73c8db41b82c20372a4c8d63e5dded2db920b7eee36a2a",
                "8a9a2f3c7f085b65933594309041fc1898d42d0858e59f90814ae90571a6df60356f4610bf816f27afdd84f47719e480906d27ecd994985890e5f539e7ea74b6",
            ],
        ),
    ];
    let batches = [
        (
            &[0][..],
            "222a5e897cf59db8145db8d16e597e8facb80ae7d4e26d9881aa6f61d645fc0e",
            "ddef93772692e535d1a53903db24367355cc2cc78de93b3be5a8ffcc6985dd066d4346421d17bf5117a2a1ff0fcb2a759f58a539dfbe857a40bce4cf49ec600d",
        ),
        (
            &[1],
            "222a5e897cf59db8145db8d16e597e8facb80ae7d4e26d9881aa6f61d645fc0e",
            "401a0da6264f8cf45bb2f5264bc31e109155600babb3cd4e5af7d181a2c9dc0a67154fabf031fd936051dec80b0b6ae29c9503493dde7393b722eafdf5a50b02",
        ),
        (
            &[0, 2],
            "419c4f4f5052c53c45f3da494d2b67b220d02118e0857cdbcf037f9ea84bbe0c",
            "cc203910175d786927eeb44ea847328047892ddf8590e723c37205cb74600b0a5ab5337c8eb4ceae0494c2cf89529dcf94572ed267473d567aeed6ab873dee08",
        ),
    ];
    for (numbers, nonce, proof) in batches {
        let inputs: Vec<_> = numbers.iter().map(|&number| cases[number].0).collect();
        let column = |field: usize| numbers.iter().map(move |&number| cases[number].1[field]);
        let blinds: Vec<_> = column(0).map(scalar).collect();
        let blinded = voprf::blind(&inputs, &blinds).unwrap();
        assert_eq!(blinded, column(1).map(hex).collect::<Vec<_>>());
        let evaluated = key.evaluate_blinded(&blinded).unwrap();
        assert_eq!(evaluated, column(2).map(hex).collect::<Vec<_>>());
        let outputs: Vec<_> = column(3).map(hex).collect();
        assert_eq!(*voprf::finalize(&inputs, &blinds, &evaluated).unwrap(), outputs);
        assert_eq!(*key.evaluate(&inputs).unwrap(), outputs);

        // One part for each pair, as a pool might cut the batch.
        let part = |first| Part {
            public_key: &key.public,
            first,
            blinded: &blinded[first..=first],
            evaluated: &evaluated[first..=first],
        };
        let shares: Vec<_> = (0..inputs.len()).map(|first| part(first).sums().unwrap()).collect();
        let sums = [0, 1].map(|which| shares.iter().map(|share| share[which]).sum());
        let proof = bytemuck::cast(hex::<64>(proof));
        assert_eq!(key.prove(sums[0], &scalar(nonce)), proof);
        assert_eq!(voprf::verify(&key.public, sums, &proof), Ok(()));
    }
}

#[test]
fn a_proof_fails_if_any_point_is_under_another_key_or_out_of_place() {
    let (key, other) = (rfc_key(), ServerKey::derive(&[1; 32], b""));
    let blinded = voprf::blind(&[b"a", b"b", b"c"], &[2u8, 3, 4].map(Scalar::from)).unwrap();
    let [honest, foreign] = [&key, &other].map(|key| key.evaluate_blinded(&blinded).unwrap());
    let check = |prover: &ServerKey, evaluated: &[[u8; 32]]| {
        let sums = Part { public_key: &key.public, first: 0, blinded: &blinded, evaluated }
            .sums()
            .unwrap();
        voprf::verify(&key.public, sums, &prover.prove(sums[0], &Scalar::from(9u8)))
            .map_err(|error| error.code)
    };
    assert_eq!(check(&key, &honest), Ok(()));
    for evaluated in
        [&foreign[..], &[honest[0], foreign[1], honest[2]], &[honest[1], honest[0], honest[2]]]
    {
        assert_eq!(
            [check(&key, evaluated), check(&other, evaluated)],
            [Err(Code::PeerMisbehaved); 2]
        );
    }
}

fn run(job: Fields) -> Fields {
    Fields::decode(&perform_directory_job(&job.encode())).unwrap()
}

#[test]
fn no_two_blinds_or_proof_nonces_are_alike() {
    let job = Fields::default().with("task", "blind").with("items", "aaaa");
    let job = job.with_bytes("itemLengths", bytemuck::cast_slice(&[1u32; 4]));
    let points = [run(job.clone()), run(job)]
        .map(|result| result.bytes("blinded").unwrap().to_vec())
        .concat();
    assert_eq!(points.chunks(32).collect::<HashSet<_>>().len(), 8);

    let job = Fields::default()
        .with("task", "prove")
        .with_bytes("key", [1; 32])
        .with_bytes("blindedSums", &points[..32]);
    assert_ne!(run(job.clone()).bytes("proof").unwrap(), run(job).bytes("proof").unwrap());
}

#[test]
fn a_malformed_job_is_an_error() {
    for task in [
        "",
        "publicKey",
        "enrol",
        "merge",
        "evaluate",
        "prove",
        "blind",
        "finalize",
        "verify",
        "search",
        "open",
        "name",
    ] {
        assert_eq!(run(Fields::default().with("task", task)).text("code"), Some("INTERNAL"));
    }
}

fn sealed(output: u8, bytes: &[u8], is_text: bool, seed: u64) -> Vec<u8> {
    let mut sealed = Vec::new();
    entry::seal(&[output; 64], Entry { bytes, is_text }, &mut Rng::from_seed(seed), &mut sealed);
    sealed
}

#[test]
fn a_label_opens_only_whole_and_with_its_own_output() {
    let good = sealed(1, b"label", true, 0);
    assert_eq!(good.len(), 5 + entry::OVERHEAD);
    let mut padded = [&good[..], &[7; 40]].concat();
    assert_eq!(entry::open(&[1; 64], &mut padded), Ok(Entry { bytes: b"label", is_text: true }));
    assert!(entry::open(&[2; 64], &mut good.clone()).is_err());
    assert!(entry::open(&[1; 64], &mut sealed(1, &[255], true, 0)).is_err());
    for place in 0..good.len() {
        let mut damaged = good.clone();
        damaged[place] ^= 1;
        assert!(entry::open(&[1; 64], &mut damaged).is_err());
        assert!(entry::open(&[1; 64], &mut good[..place].to_vec()).is_err());
    }
}

/// A nonce, header or padding that was constant would show as a byte that takes few values.
#[test]
fn every_byte_of_a_padded_label_varies_from_write_to_write() {
    let (mut rng, width) = (Rng::from_seed(1), 50);
    let mut seen = vec![HashSet::new(); width];
    for _ in 0..400 {
        let (mut staged, mut rows) = (vec![0; 16], table::Rows::default());
        table::stage_label(
            &[1; 64],
            0,
            Entry { bytes: b"same", is_text: true },
            &mut rng,
            &mut staged,
        );
        rows.read_staged(&staged, true).unwrap();
        let labels = rows.merge(width, false, &mut rng).unwrap().labels;
        seen.iter_mut().zip(labels).for_each(|(seen, byte)| seen.extend([byte]));
    }
    assert!(seen.iter().all(|values| values.len() > 170));
}

fn sorted_tags(seed: u64, count: usize, first_byte: Option<u8>) -> Vec<Tag> {
    let mut rng = Rng::from_seed(seed);
    let mut tags: Vec<Tag> = (0..count).map(|_| rng.random()).collect();
    tags.iter_mut().for_each(|tag| tag[0] = first_byte.unwrap_or(tag[0]));
    tags.sort();
    tags
}

#[test]
fn the_code_finds_each_tags_row_and_no_other_tag() {
    for count in (0..70).chain([1000, 20_000]) {
        for (shard_bits, first_byte) in [(0, None), (8, Some(0x9c))] {
            let (code, tags) = (TagCode { count, shard_bits }, sorted_tags(1, count, first_byte));
            let encoded = code.encode(&tags);
            assert!(8 * encoded.len() <= 42 * count + 64);
            assert_eq!(
                code.search(&encoded, &tags).unwrap(),
                (0..count).map(Some).collect::<Vec<_>>()
            );
            let others = [sorted_tags(2, 500, first_byte), vec![[0; 16], [255; 16]]].concat();
            assert!(code.search(&encoded, &others).unwrap().iter().all(Option::is_none));
        }
    }
}

/// Tags that agree in their first λ + log n bits may be confused, and no others.
#[test]
fn the_code_keeps_forty_bits_beyond_the_logarithm_of_the_count() {
    let (code, tags) = (TagCode { count: 1024, shard_bits: 0 }, sorted_tags(3, 1024, None));
    let found_with_flip = |bit: u32| {
        let near: Vec<_> = tags
            .iter()
            .map(|&tag| (u128::from_be_bytes(tag) ^ 1 << (127 - bit)).to_be_bytes())
            .collect();
        code.search(&code.encode(&tags), &near).unwrap().iter().flatten().count()
    };
    assert_eq!([found_with_flip(49), found_with_flip(90)], [0, 1024]);
}

#[test]
fn a_malformed_code_is_refused_or_searched_without_a_panic() {
    let (code, tags) = (TagCode { count: 31, shard_bits: 0 }, sorted_tags(4, 31, None));
    let good = code.encode(&tags);
    assert!((0..good.len()).all(|cut| code.search(&good[..cut], &tags).is_err()));
    assert!(TagCode { count: usize::MAX, shard_bits: 0 }.search(&good, &tags).is_err());
    for turn in 0..64 {
        let with_upper = |upper: u64| [&upper.rotate_left(turn).to_le_bytes(), &good[8..]].concat();
        assert!(
            code.search(&with_upper((1 << 31) - 1), &[&tags[..], &[[255; 16]]].concat()).is_ok()
        );
        assert!(code.search(&with_upper((1 << 32) - 1), &tags).is_err());
    }
}
