use super::noise::Noise;
use super::shape::Table;
use super::*;
use crate::bits::bit;
use crate::suite::{Rng, Suite};
use crate::testing::{random_list, run_pair};
use hushset_kernels::Block;
use std::collections::HashSet;

const METHODS: [Method; 4] = [Method::Fast, Method::Stashless, Method::Stash, Method::Dual];

fn on_both<A>(seed: u64, party: impl AsyncFn(&mut Context, usize) -> A) -> [A; 2] {
    run_pair(
        Suite::Aes,
        seed,
        async |run| party(run, RECEIVER).await,
        async |run| party(run, SENDER).await,
    )
    .into()
}

fn with_ots<A>(party: impl AsyncFn(&mut Context, Ots, usize) -> A) -> [A; 2] {
    on_both(1, async |run, side| {
        let ots = Ots::setup(run, side == RECEIVER, 0).await.unwrap();
        party(run, ots, side).await
    })
}

fn is_near_half(ones: usize, count: usize) -> bool {
    ones.abs_diff(count / 2) < 2 * count.isqrt()
}

/// The lists overlap in the receiver's last `common` items. An item's payload is its number, plus 2^32 for the sender.
fn filled(seed: u64, shape: Shape, common: usize) -> Result<[slots::Slots; 2]> {
    let digests = random_list::<Block>(seed, shape.sizes[0] + shape.sizes[1]);
    let [first, second] = on_both(seed, async |run, side| {
        let items =
            side * (shape.sizes[0] - common)..side * (shape.sizes[0] - common) + shape.sizes[side];
        let payloads: Vec<_> =
            items.clone().map(|item| (side as u64) << 32 | item as u64).collect();
        slots::fill(run, shape, side, List { digests: &digests[items], payloads: &payloads }).await
    });
    Ok([first?, second?])
}

/// Each slot whose comparands agree, with the item that both of its payloads name.
fn matched(shape: Shape, [ours, theirs]: &[slots::Slots; 2]) -> Vec<(usize, usize)> {
    assert_eq!([ours.comparands.len(), theirs.comparands.len()], [shape.slots(); 2]);
    let agrees = |&slot: &usize| {
        (ours.comparands[slot] ^ theirs.comparands[slot]) << (64 - shape.width()) == 0
    };
    let item = |slot: usize| {
        let [first, second] =
            [0, 1].map(|side| ours.payloads[2 * slot + side] ^ theirs.payloads[2 * slot + side]);
        assert_eq!(first | 1 << 32, second);
        (slot, first as usize)
    };
    (0..shape.slots()).filter(agrees).map(item).collect()
}

#[test]
fn each_common_item_meets_itself_in_one_slot_with_both_payloads() {
    for method in METHODS {
        for (sizes, common) in
            [([0, 0], 0), ([1, 1], 1), ([3, 900], 2), ([900, 3], 3), ([700, 700], 300)]
        {
            let shape = Shape::new(method, sizes, [1, 1], Sharing::Xor);
            let mut items: Vec<_> = matched(shape, &filled(1, shape, common).unwrap())
                .iter()
                .map(|found| found.1)
                .collect();
            items.sort();
            assert!(items.into_iter().eq(sizes[0] - common..sizes[0]), "{method:?} {sizes:?}");
        }
    }
}

#[test]
fn items_that_are_forced_into_both_stashes_still_meet_once() {
    for method in [Method::Stash, Method::Dual] {
        let (mut shape, squeezed) =
            (Shape::new(method, [60, 60], [1, 1], Sharing::Xor), Table { bins: 30, stash: 40 });
        shape.tables = [squeezed, if method == Method::Dual { squeezed } else { Table::default() }];
        let found = matched(shape, &filled(1, shape, 50).unwrap());
        assert_eq!(found.iter().map(|found| found.1).collect::<HashSet<_>>(), (10..60).collect());
        // The receiver's table, the sender's if it has one, and the stashes.
        let second = 30 + shape.tables[SENDER].bins;
        let by_phase = [0..30, 30..second, second..shape.slots()]
            .map(|slots| found.iter().filter(|found| slots.contains(&found.0)).count());
        assert!(
            found.len() == 50
                && by_phase[0] > 5
                && by_phase[2] > 5
                && (by_phase[1] > 5) == (method == Method::Dual),
            "{by_phase:?}"
        );
    }
}

#[test]
fn tables_have_the_stashes_of_table_1() {
    let tables = [0, 5, 255, 256, 4095, 1 << 12, 1 << 16, 1 << 20]
        .map(|size| Shape::new(Method::Stash, [size, 1], [0; 2], Sharing::Xor).tables[0]);
    assert_eq!(tables.map(|table| table.stash), [0, 5, 12, 12, 12, 6, 4, 3]);
    assert_eq!([tables[1].bins, tables[7].bins], [615, 2_516_583]);
    assert_eq!(
        [12, 16, 20]
            .map(|log| Shape::new(Method::Fast, [1 << log; 2], [0; 2], Sharing::Xor).width()),
        [53, 57, 61]
    );
}

#[test]
fn what_a_party_holds_of_a_slot_looks_uniform_whether_or_not_it_matches() {
    for method in METHODS {
        let shape = Shape::new(method, [1200, 1200], [1, 1], Sharing::Xor);
        let slots = filled(1, shape, 600).unwrap();
        let is_match: HashSet<_> = matched(shape, &slots).iter().map(|found| found.0).collect();
        let shares = with_ots(async |run, mut ots, side| {
            equality::test(run, &mut ots, slots[side].comparands.clone(), shape.width())
                .await
                .unwrap()
        });
        assert!(
            (0..shape.slots()).all(
                |slot| (shares[0].get(slot) != shares[1].get(slot)) == is_match.contains(&slot)
            )
        );
        for matches in [false, true] {
            // The receiver knows which of its bins are empty, so only the others say anything.
            let is_wanted = |slot: &usize| {
                is_match.contains(slot) == matches && slots[RECEIVER].payloads[2 * slot] != 0
            };
            let bins: Vec<_> = (0..shape.tables[RECEIVER].bins).filter(is_wanted).collect();
            for (slots, shares) in slots.iter().zip(&shares) {
                let views: [&dyn Fn(usize) -> u64; 4] = [
                    &|bin| shares.get(bin).into(),
                    &|bin| slots.comparands[bin] >> 45,
                    &|bin| slots.payloads[2 * bin + 1] >> 32,
                    &|bin| slots.payloads[2 * bin + 1] >> 63,
                ];
                for view in views {
                    assert!(
                        is_near_half(
                            bins.iter().filter(|&&bin| view(bin) & 1 == 1).count(),
                            bins.len()
                        ),
                        "{method:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn equality_holds_at_distance_zero_and_at_no_other() {
    for width in [41, 63, 64] {
        let ours = random_list::<u64>(1, 3 * (width + 1));
        // Bits past the width do not count.
        let flips =
            |distance: usize| ((1u128 << distance) - 1) as u64 | (u128::MAX << width) as u64;
        let numbers = [
            ours.clone(),
            ours.iter().enumerate().map(|(slot, number)| number ^ flips(slot / 3)).collect(),
        ];
        let shares = with_ots(async |run, mut ots, side| {
            equality::test(run, &mut ots, numbers[side].clone().into(), width).await.unwrap()
        });
        assert!(
            (0..ours.len()).all(|slot| (shares[0].get(slot) != shares[1].get(slot)) == (slot < 3))
        );
    }
}

#[test]
fn a_choosers_keys_open_one_entry_of_a_table_and_no_sum_of_others() {
    let (mut agreements, mut parities) = ([0; 64], 0);
    for seed in 0..2000 {
        let keys = random_list::<[Block; 2]>(seed, 6);
        let left = (0..6).fold(equality::pads(&keys), |pad, bit| pad ^ keys[bit][5 >> bit & 1]);
        (0..64).for_each(|entry| agreements[entry] += usize::from(left >> entry & 1 == 0));
        // With bare keys, the pads of any four entries that form a square would cancel.
        parities += (equality::pads(&keys) & 0xf00).count_ones() as usize % 2;
    }
    assert!((0..64).all(|entry| if entry == 5 {
        agreements[entry] == 2000
    } else {
        is_near_half(agreements[entry], 2000)
    }));
    assert!(is_near_half(parities, 2000));
}

#[test]
fn counts_add_up_across_batches_and_round_trips() {
    for (groups, each, width) in [(0, 5, 6), (700, 57, 6), (3, 1_500_001, 32)] {
        let bits = [1, 2].map(|seed| random_list::<u8>(seed, groups * each / 8 + 1));
        let shares = with_ots(async |run, mut ots, side| {
            count::ones(run, &mut ots, &bits[side], [groups, each], width).await.unwrap()
        });
        assert_eq!(shares[0].len(), groups);
        for (group, share) in shares[0].iter().enumerate() {
            let ones = (group * each..(group + 1) * each)
                .filter(|&index| bit(&bits[0], index) != bit(&bits[1], index))
                .count();
            assert_eq!(
                share.wrapping_add(shares[1][group]) << (32 - width),
                (ones as u32) << (32 - width)
            );
        }
    }
}

#[test]
fn an_and_is_right_and_its_shares_are_uniform_even_when_all_inputs_are_zero() {
    let inputs =
        [1, 2].map(|seed| [random_list::<u8>(seed, 140_000), random_list(seed + 2, 140_000)]);
    let [ours, theirs] = with_ots(async |run, ots, side| {
        let (mut gmw, [x, y]) = (Gmw::new(ots), &inputs[side]);
        [
            gmw.and(run, x, y).await.unwrap(),
            gmw.and(run, &[0; 900], &[0; 900]).await.unwrap(),
            gmw.and(run, &[0; 900], &[0; 900]).await.unwrap(),
        ]
    });
    let plain = |input: usize, byte: usize| inputs[0][input][byte] ^ inputs[1][input][byte];
    assert!(
        (0..140_000).all(|byte| ours[0][byte] ^ theirs[0][byte] == plain(0, byte) & plain(1, byte))
    );
    assert!(ours[1] == theirs[1] && ours[1] != ours[2]);
    assert!(is_near_half(Bits::from_bytes(ours[1].clone()).count_ones() as usize, 7200));
}

#[test]
fn the_largest_is_found_in_any_lane() {
    for (width, stride) in [(1, 1), (5, 1), (7, 3), (12, 37)] {
        for winner in [0, 7, 4 * stride, 8 * stride - 1] {
            let number = |lane: usize| {
                if lane == winner {
                    (1 << width) - 1 - usize::from(width > 1)
                } else {
                    lane * 7919 % ((1 << width) - 1)
                }
            };
            let mut planes = Bits::zeros(8 * stride * width);
            (0..8 * stride * width).for_each(|index| {
                planes.put(index, number(index % (8 * stride)) >> (index / (8 * stride)) & 1 == 1)
            });
            let mut shares = [random_list::<u8>(1, stride * width), random_list(1, stride * width)];
            crate::bits::xor_into(&mut shares[0], planes.as_bytes());
            let found = with_ots(async |run, ots, side| {
                Gmw::new(ots).largest(run, shares[side].clone(), stride).await.unwrap()
            });
            assert_eq!(
                (0..width)
                    .map(|bit| usize::from((found[0][bit] ^ found[1][bit]) & 1) << bit)
                    .sum::<usize>(),
                number(winner)
            );
        }
    }
}

#[test]
fn noise_has_the_two_sided_geometric_distribution() {
    const SAMPLES: f64 = 100_000.0;
    for (epsilon, sensitivity, step) in
        [(1_000_000, 1, 1), (300_000, 1, 1), (2_500_000, 7, 1), (500_000, 1 << 40, 1 << 39)]
    {
        let (mut rng, mut seen) = (Rng::from_seed(epsilon), [0.0; 12]);
        for _ in 0..SAMPLES as usize {
            seen[(Noise { epsilon, sensitivity }.sample(&mut rng).div_euclid(step).clamp(-6, 5) + 6)
                as usize] += 1.0;
        }
        let rate = epsilon as f64 / 1e6 / sensitivity as f64;
        let tail = |k: i64| (-rate * k as f64).exp() / (1.0 + (-rate).exp());
        let at_least = |cell: i64| match cell {
            ..=-6 => 1.0,
            6.. => 0.0,
            -5..=0 => 1.0 - tail(1 - cell * step),
            _ => tail(cell * step),
        };
        let expected = (-6..6).map(|cell| SAMPLES * (at_least(cell) - at_least(cell + 1)));
        let chi_square: f64 =
            expected.zip(seen).map(|(expected, seen)| (seen - expected).powi(2) / expected).sum();
        // Eleven degrees of freedom pass 31.3 once in a thousand times.
        assert!(chi_square < 31.3, "ε = {epsilon}: {chi_square}");
    }
}

#[test]
fn a_malformed_program_is_refused() {
    // One AND of the match bit and the receiver's bit, counted; the count's lowest wire is the output.
    let sound = [1u32, 0, 1, 2 * 2 + 1, 3, 1, 1, 4, 0, 1, 1, 2];
    assert!(Program::parse(bytemuck::cast_slice(&sound)).is_ok());
    for (index, number) in [
        (0, 1 << 20),
        (2, u32::MAX),
        (3, 2 * 4),
        (4, 4),
        (5, 0),
        (6, 1 << 30),
        (7, 5),
        (9, 2),
        (11, 50),
    ] {
        let mut words = sound;
        words[index] = number;
        assert!(Program::parse(bytemuck::cast_slice(&words)).is_err(), "{index}");
    }
    assert!((0..48).all(|length| Program::parse(&bytemuck::cast_slice(&sound)[..length]).is_err()));
}

#[test]
fn what_an_and_opens_hides_both_parties_inputs() {
    for curious in [RECEIVER, SENDER] {
        let seen = with_ots(async |run, ots, side| {
            let mut gmw = Gmw::new(ots);
            if side != curious {
                return gmw.and(run, &[0; 900], &[0; 900]).await.unwrap();
            }
            gmw.stock(run, 900).await.unwrap();
            run.channel.swap(&[0; 1800], side == RECEIVER).await.unwrap()
        });
        assert!(is_near_half(
            Bits::from_bytes(seen[curious].clone()).count_ones() as usize,
            14_400
        ));
    }
}
