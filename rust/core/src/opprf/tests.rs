use super::polynomial::Polynomials;
use super::*;
use crate::Code;
use crate::suite::Suite;
use crate::testing::{random_list, run_against, run_alone, run_pair};
use std::collections::HashSet;

const KINDS: [Kind; 2] = [Kind::Store, Kind::Polynomials];

fn record(number: usize, words: usize) -> Vec<u64> {
    random_list(number as u64, words)
}

async fn program(run: &mut Context, format: Format, keys: &[Block]) -> Result<()> {
    send(run, format, keys.to_vec().into(), &|number, words| {
        words.copy_from_slice(&record(number, words.len()))
    })
    .await
}

#[test]
fn over_an_ideal_oprf_a_programmed_key_gives_its_record_and_no_other_does() {
    for kind in KINDS {
        for (count, bits) in [
            (0, 50),
            (1, 41),
            (3000, 61),
            (1500, 62),
            (40, 64 * 5 + 57),
            (if kind == Kind::Store { 40_000 } else { 1025 }, 128),
        ] {
            let (format, keys) =
                (Format { kind, keys: count, bits }, random_list::<Block>(1, count + 700));
            let mut found = vec![Vec::new(); keys.len()];
            let read = async |run: &mut Context| {
                receive(run, format, &keys, &mut |number, words| found[number] = words.to_vec())
                    .await
            };
            assert_eq!(
                run_pair(Suite::Aes, 1, read, async |run| program(run, format, &keys[..count])
                    .await),
                (Ok(()), Ok(()))
            );
            for (number, words) in found.iter().enumerate() {
                let mut expected = record(number, bits.div_ceil(64));
                *expected.last_mut().unwrap() &= u64::MAX >> (bits.wrapping_neg() % 64);
                assert_eq!(*words == expected, number < count, "{kind:?}: {number} of {count}");
            }
        }
    }
}

/// A curious receiver keeps every bit that it can decode, and not only those of the record.
#[test]
fn a_hint_evaluates_alike_at_members_and_others() {
    for (kind, bits, readable) in
        [(Kind::Store, 41, 48), (Kind::Polynomials, 41, 61), (Kind::Polynomials, 64, 122)]
    {
        let (keys, mut ones) = (random_list::<Block>(2, 4000), vec![[0u32; 2]; readable]);
        let mut tally = |number: usize, words: &[u64]| {
            (0..readable).for_each(|bit| {
                ones[bit][number / 2000] += (words[bit / 64] >> (bit % 64) & 1) as u32
            })
        };
        let read = async |run: &mut Context| {
            receive(run, Format { kind, keys: 2000, bits: readable }, &keys, &mut tally).await
        };
        let (outcome, _) = run_pair(Suite::Aes, 1, read, async |run| {
            program(run, Format { kind, keys: 2000, bits }, &keys[..2000]).await
        });
        outcome.unwrap();
        assert!(
            ones.as_flattened().iter().all(|count| count.abs_diff(1000) < 100),
            "{kind:?}: {ones:?}"
        );
    }
}

#[test]
fn a_hint_looks_uniform_however_few_keys_it_holds() {
    for (kind, bytes) in
        [(Kind::Store, 8 * crate::okvs::Shape::new(900, 40).cells()), (Kind::Polynomials, 8 * 900)]
    {
        let format = Format { kind, keys: 900, bits: 61 };
        let listen = async |run: &mut Context| run.channel.receive(bytes).await.unwrap();
        let hints = [1, 2].map(|seed| {
            run_against(Suite::Aes, seed, listen, async |run| {
                drop(program(run, format, &[5, 6, 7]).await)
            })
        });
        assert_eq!(hints.concat().chunks(8).collect::<HashSet<_>>().len(), bytes / 4);
    }
}

#[test]
fn the_points_that_pad_a_polynomial_have_random_values() {
    // With no keys, all its points are padding. Were their values equal, it would be a constant.
    let format = Format { kind: Kind::Polynomials, keys: 900, bits: 61 };
    let listen = async |run: &mut Context| run.channel.receive_list::<u64>(900).await.unwrap();
    let coefficients =
        run_against(Suite::Aes, 1, listen, async |run| drop(program(run, format, &[]).await));
    assert_eq!(coefficients.into_iter().collect::<HashSet<_>>().len(), 900);
}

#[test]
fn mega_bins_equal_table_2() {
    let shapes = [2, 3].map(|ways| {
        [12, 16, 20]
            .map(|log| Polynomials::new(ways << log))
            .map(|shape| (shape.mega_bins, shape.points))
    });
    assert_eq!(
        shapes,
        [[(11, 944), (165, 1021), (2663, 1024)], [(16, 975), (248, 1021), (4002, 1024)]]
    );
}

#[test]
fn colliding_coordinates_or_an_overfull_mega_bin_abort() {
    let prime = Block::from(hushset_kernels::mersenne::PRIME);
    for keys in [&[5, 5 + prime][..], &[1, 2, 3]] {
        let outcome = run_alone(1, async |run| {
            program(run, Format { kind: Kind::Polynomials, keys: 2, bits: 50 }, keys).await
        });
        assert_eq!(outcome.unwrap_err().code, Code::Internal);
    }
}
