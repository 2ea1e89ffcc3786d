use super::*;
use crate::ot::tests::ideal_ots;
use crate::suite::{Rng, Suite};
use crate::testing::{Span, products, random_list, run_against, run_alone, run_pair};
use std::collections::HashSet;

fn assert_correlated(delta: Block, b: &[Block], a: &[Block], c: &[Block]) {
    assert_eq!([b.len(), a.len()], [c.len(); 2]);
    assert!(products(delta, a).iter().zip(b).map(|(product, b)| product ^ b).eq(c.iter().copied()));
}

fn unzip(cells: &[Block]) -> (Vec<Block>, Vec<Block>) {
    cells.chunks(2).map(|cell| (cell[0], cell[1])).unzip()
}

#[test]
fn an_instance_has_from_4096_outputs_in_multiples_of_256() {
    let outputs = |count| Shape::new(count, Scalars::Field).leaves * WEIGHT / 2;
    assert_eq!(
        [0, 1, 4096, 4097, MOST, MOST + 1].map(outputs),
        [4096, 4096, 4096, 4352, MOST, MOST / 2 + 256]
    );
}

#[test]
fn the_base_is_a_vole_on_fresh_noise_and_ots_against_its_positions() {
    let shape = Shape::new(MOST + 1, Scalars::Field);
    let send = async |run: &mut Context| base::send(run, shape).await.unwrap();
    let (sender, receiver) =
        run_pair(Suite::Aes, 1, send, async |run| base::receive(run, shape).await.unwrap());
    assert_correlated(*sender.delta, &sender.shares, &receiver.values, &receiver.shares);
    assert_eq!(receiver.values.iter().collect::<HashSet<_>>().len(), 2 * WEIGHT);
    for (ot, (pair, key)) in sender.keys.iter().zip(receiver.keys.iter()).enumerate() {
        let bit = receiver.positions[ot / 12] >> (ot % 12) & 1;
        assert!(pair[1 - bit as usize] == *key && pair[bit as usize] != *key);
    }
    let mut quarters = [0u32; 4];
    receiver
        .positions
        .iter()
        .for_each(|&position| quarters[4 * position as usize / shape.leaves] += 1);
    assert!(quarters.iter().all(|count| count.abs_diff(128) < 40), "{quarters:?}");
}

#[test]
fn over_an_ideal_base_the_noise_is_a_vole_with_one_value_under_each_tree() {
    for (suite, count) in [(Suite::Aes, 1), (Suite::ChaCha, 9000)] {
        let (shape, mut rng) = (Shape::new(count, Scalars::Field), Rng::from_seed(9));
        let (delta, values, shares) =
            (rng.random(), random_list(1, WEIGHT), random_list::<Block>(2, WEIGHT));
        let positions: Vec<_> = (0..WEIGHT).map(|tree| (tree % shape.leaves) as u32).collect();
        let choices = positions
            .iter()
            .flat_map(|position| (0..2 * shape.depth()).map(move |i| position >> i & 1 == 0));
        let (pairs, keys) = ideal_ots(3, choices);
        let receiver = base::Receiver {
            positions: positions.into(),
            keys: keys.into(),
            values: values.clone().into(),
            shares: products(delta, &values)
                .iter()
                .zip(&shares)
                .map(|(product, b)| product ^ b)
                .collect(),
        };
        let sender = base::Sender {
            delta: Zeroizing::new(delta),
            keys: pairs.into(),
            shares: shares.into(),
        };
        let send = async |run: &mut Context| noise::send(run, shape, &sender).await;
        let (mut ours, theirs) =
            run_pair(suite, 1, send, async |run| noise::receive(run, shape, receiver).await);
        let (mut theirs, mut seen) = (theirs.unwrap(), HashSet::new());
        for (tree, value) in values.into_iter().enumerate() {
            let (mut b, mut cells, mut expected) =
                (vec![0; shape.leaves], vec![0; 2 * shape.leaves], vec![0; shape.leaves]);
            ours.write(tree, &mut b);
            theirs.write(tree, &mut cells);
            let (a, c) = unzip(&cells);
            assert_correlated(delta, &b, &a, &c);
            expected[tree % shape.leaves] = value;
            assert_eq!(a, expected);
            seen.extend(b);
        }
        assert_eq!(seen.len(), WEIGHT * shape.leaves);
    }
}

#[test]
fn outputs_are_correlated_and_look_uniform_however_they_are_taken() {
    let cases = [
        (Suite::Aes, Scalars::Field, MOST + 999),
        (Suite::ChaCha, Scalars::Field, 4096),
        (Suite::ChaCha, Scalars::Bits, 70_001),
    ];
    for (suite, scalars, count) in cases {
        let sender = async |run: &mut Context| {
            let ((delta, mut stream), mut b) =
                (send(run, count, scalars).await.unwrap(), vec![0; count]);
            stream.take(run, &mut b).await;
            (*delta, b)
        };
        let ((delta, b), (a, c)) = run_pair(suite, 1, sender, async |run| {
            let (mut stream, mut cells) =
                (receive(run, count, scalars).await.unwrap(), vec![0; 2 * count]);
            for cells in cells.chunks_mut(2 * 777) {
                stream.take(run, cells).await;
            }
            unzip(&cells)
        });
        assert_correlated(delta, &b, &a, &c);
        let (planes, distinct) = if scalars == Scalars::Field { (128, count) } else { (1, 2) };
        assert_eq!(a.iter().collect::<HashSet<_>>().len(), distinct);
        for plane in 0..planes {
            let ones = a.iter().filter(|&value| value >> plane & 1 == 1).count();
            assert!(
                ones.abs_diff(count / 2) < 5 * count.isqrt() / 2,
                "plane {plane} has {ones} of {count}"
            );
        }
    }
}

/// The code at any size. `Scalars::Bits` gives the one that only adds.
fn encode(scalars: Scalars, noise: &[Block]) -> Vec<Block> {
    let (mut outputs, mut mixed) =
        (noise[..noise.len() / 2].to_vec(), noise[noise.len() / 2..].to_vec());
    run_alone(1, async |run| {
        let mut code = Code::new(run, 1, scalars, 5);
        code.convolve(run, &mut mixed).await;
        code.expand(&mixed, &mut outputs);
    });
    outputs
}

/// The positions whose own column of the code has a bit plane in the span of the output's bit planes.
fn positions_found(scalars: Scalars, noise: &[Block]) -> Vec<usize> {
    let planes = |blocks: Vec<Block>| {
        (0..128).map(move |plane| {
            blocks.iter().map(|block| block >> plane & 1 == 1).collect::<Vec<_>>()
        })
    };
    let mut span = Span::default();
    planes(encode(scalars, noise)).for_each(|plane| _ = span.add(plane));
    let is_found = |&position: &usize| {
        let unit: Vec<_> = (0..noise.len()).map(|cell| Block::from(cell == position)).collect();
        planes(encode(scalars, &unit)).any(|plane| plane.contains(&true) && span.holds(plane))
    };
    (0..noise.len()).filter(is_found).collect()
}

#[test]
fn linear_algebra_on_the_bit_planes_finds_the_noise_only_if_the_code_only_adds() {
    let (mut noise, mut rng) = (vec![0; 2048], Rng::from_seed(1));
    let positions: Vec<_> = (0..64).map(|tree| 32 * tree + rng.below(32) as usize).collect();
    positions.iter().for_each(|&position| noise[position] = rng.random());
    assert_eq!(positions_found(Scalars::Bits, &noise), positions);
    assert_eq!(positions_found(Scalars::Field, &noise), [0; 0]);
}

#[test]
fn one_cell_of_noise_anywhere_in_the_convolved_half_reaches_about_half_of_the_outputs() {
    for cell in [0, 1, 2000, LEAST - 26, LEAST - 2, LEAST - 1] {
        let unit: Vec<_> = (0..2 * LEAST).map(|index| Block::from(index == LEAST + cell)).collect();
        let ones: Block = encode(Scalars::Bits, &unit).iter().sum();
        assert!(ones.abs_diff(LEAST as Block / 2) < 200, "cell {cell} reaches {ones}");
    }
}

#[test]
fn the_check_masks_the_receivers_sum_with_a_value_of_its_own() {
    let shape = Shape::new(1, Scalars::Field);
    let curious = async |run: &mut Context| {
        let base = base::send(run, shape).await.unwrap();
        noise::send(run, shape, &base).await;
        run.channel.receive(32).await.unwrap();
        run.channel.receive_value::<Block>().await.unwrap()
    };
    // With one seed, the two receivers differ only in their spare values.
    let sums = [5, 6].map(|value| {
        run_against(Suite::Aes, 1, curious, async |run| {
            let base = base::receive(run, shape).await.unwrap();
            let mut noise = noise::receive(run, shape, base).await.unwrap();
            drop(check::verify(run, shape, &mut noise, [value, 0]).await);
        })
    });
    assert_eq!(sums[0] ^ sums[1], 5 ^ 6);
}

#[test]
fn a_receiver_that_knows_every_leaf_of_a_pruned_tree_cannot_unmask_the_senders_share() {
    // It would by puncturing past the last leaf, and b with its own b + a·Δ would give it Δ.
    let (shape, shares) = (Shape::new(1, Scalars::Field), random_list::<Block>(1, WEIGHT));
    let keys = random_list(2, 2 * shape.depth() * WEIGHT).into();
    let base = base::Sender { delta: Zeroizing::new(1), keys, shares: shares.clone().into() };
    let (mut noise, messages) = run_pair(
        Suite::Aes,
        1,
        async |run| noise::send(run, shape, &base).await,
        async |run| {
            let mut blocks = HashSet::new();
            for _ in 0..8 {
                blocks.extend(
                    run.channel.receive_list::<Block>(32 * (6 * shape.depth() + 1)).await.unwrap(),
                );
            }
            blocks
        },
    );
    for (tree, share) in shares.into_iter().enumerate() {
        let mut leaves = vec![0; shape.leaves];
        noise.write(tree, &mut leaves);
        assert!(!messages.contains(&leaves.iter().fold(share, |sum, leaf| sum ^ leaf)));
    }
}

#[test]
fn almost_no_sum_of_outputs_is_free_of_the_convolved_half() {
    // Row i has the cells that output i adds. With only the random picks, one dimension in e^8 would be lost, or 11.
    const CELLS: usize = 1 << 15;
    let mut rows = vec![[0 as Block; CELLS / 128]; CELLS];
    for word in 0..CELLS / 128 {
        let (mut mixed, mut outputs) = (vec![0; CELLS], vec![0; CELLS]);
        (0..128).for_each(|bit| mixed[128 * word + bit] = 1 << bit);
        run_alone(1, async |run| {
            let mut code = Code::new(run, 1, Scalars::Bits, 5);
            outputs.chunks_mut(CELLS / 128).for_each(|outputs| code.expand(&mixed, outputs));
        });
        rows.iter_mut().zip(outputs).for_each(|(row, bits)| row[word] = bits);
    }
    for cell in 0..CELLS {
        let has = |row: &[Block; CELLS / 128]| row[cell / 128] >> (cell % 128) & 1 == 1;
        let Some(pivot) = rows.iter().position(has).map(|place| rows.swap_remove(place)) else {
            continue;
        };
        for row in rows.iter_mut().filter(|row| has(row)) {
            row.iter_mut().zip(&pivot).skip(cell / 128).for_each(|(word, other)| *word ^= other);
        }
    }
    assert!(rows.len() <= 4, "{} dimensions are lost", rows.len());
}
