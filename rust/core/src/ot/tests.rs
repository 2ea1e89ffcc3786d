use super::extension::Digits;
use super::*;
use crate::Code;
use crate::bits::bit;
use crate::context::Context;
use crate::curve::group::{self, Encoding};
use crate::suite::Children;
use crate::suite::Suite;
use crate::testing::{random_list, run_against, run_alone_in, run_pair};
use std::collections::HashSet;

/// What a trusted party would deal: the sender's pairs, and the keys of these choices.
pub fn ideal_ots(seed: u64, choices: impl Iterator<Item = bool>) -> (Vec<[Block; 2]>, Vec<Block>) {
    let mut rng = crate::suite::Rng::from_seed(seed);
    choices
        .map(|choice| (rng.random::<[Block; 2]>(), choice))
        .map(|(pair, choice)| (pair, pair[usize::from(choice)]))
        .unzip()
}

pub fn assert_random_ots(pairs: &[[Block; 2]], chosen: &[Block], choices: &[u8]) {
    assert_eq!(pairs.len(), chosen.len());
    for (index, (pair, key)) in pairs.iter().zip(chosen).enumerate() {
        assert_eq!(pair[usize::from(bit(choices, index))], *key, "OT {index}");
    }
    assert_eq!(pairs.as_flattened().iter().collect::<HashSet<_>>().len(), 2 * pairs.len());
    let differences: HashSet<_> = pairs.iter().map(|pair| pair[0] ^ pair[1]).collect();
    assert_eq!(differences.len(), pairs.len(), "the two keys must not be correlated");
}

#[test]
fn base_ots_give_the_chosen_key_and_no_other() {
    for choices in [0, Block::MAX, random_list(1, 1)[0]] {
        let (pairs, chosen) =
            run_pair(Suite::Aes, 1, base::send, async |run| base::receive(run, &choices).await);
        assert_eq!(pairs.as_ref().unwrap().len(), 128);
        assert_random_ots(&pairs.unwrap(), &chosen.unwrap(), &choices.to_le_bytes());
    }
}

/// Plays a receiver that sends one pair of points for every OT.
fn send_against(
    pair: impl FnOnce(&mut Context, Encoding) -> [Encoding; 2],
) -> crate::Result<KeyPairs> {
    run_against(Suite::Aes, 1, base::send, async |run| {
        let public = run.channel.receive_value().await.unwrap();
        let batch = [pair(run, public); base::BATCH];
        for _ in 0..base::COUNT / base::BATCH {
            run.channel.send(batch.as_flattened().as_flattened()).await;
        }
    })
}

fn some_point(run: &mut Context) -> Encoding {
    group::random_point(&mut run.rng).compress().0
}

#[test]
fn repeated_points_still_give_distinct_keys() {
    let pairs = send_against(|run, _| [some_point(run); 2]).unwrap();
    assert_eq!(pairs.as_flattened().iter().collect::<HashSet<_>>().len(), 256);
}

#[test]
fn key_derivation_takes_the_ot_and_the_side() {
    let hashes = crate::testing::run_alone(1, async |run| base::Hashes::new(run, [1; 32]));
    let keys = [(0, 0), (0, 1), (1, 0)].map(|(i, j)| hashes.key(i, j, &[[2; 32]; 2], &[3; 32]));
    assert_eq!(HashSet::from(keys).len(), 3);
}

#[test]
fn bad_encodings_and_the_identity_are_refused() {
    for bad in [[0; 32], [0xff; 32]] {
        assert_eq!(
            send_against(|run, _| [some_point(run), bad]).unwrap_err().code,
            Code::PeerMisbehaved
        );
        let receive = async |run: &mut Context| base::receive(run, &0).await;
        let received =
            run_against(Suite::Aes, 1, receive, async |run| run.channel.send(&bad).await);
        assert_eq!(received.unwrap_err().code, Code::PeerMisbehaved);
    }
    let cancelling = send_against(|run, public| {
        let other = some_point(run);
        [(-base::Hashes::new(run, public).point(0, 0, &other)).compress().0, other]
    });
    assert_eq!(cancelling.unwrap_err().code, Code::PeerMisbehaved);
}

#[test]
fn extension_over_ideal_base_ots_gives_random_ots() {
    let counts = [1, 448, 512, 513, 2048, 2049, 16_000];
    for (suite, digits) in Suite::ALL
        .into_iter()
        .flat_map(|suite| [(suite, Digits::OneBit), (suite, Digits::FourBits)])
    {
        let delta = random_list::<Block>(2, 1)[0];
        let (base_pairs, base_keys) = ideal_ots(1, (0..128).map(|i| delta >> i & 1 == 0));
        let choices = random_list::<u8>(3, 2000);
        let send = async |run: &mut Context| {
            let (mut sender, mut all) = (
                extension::Sender::from_base(run, digits, delta.into(), &base_keys).await.unwrap(),
                Vec::new(),
            );
            for count in counts {
                all.push(sender.extend(run, count).await.unwrap().to_vec());
            }
            all
        };
        let (pairs, chosen) = run_pair(suite, 1, send, async |run| {
            let (mut receiver, mut all) =
                (extension::Receiver::from_base(run, digits, &base_pairs).await, Vec::new());
            for count in counts {
                all.push(receiver.extend(run, &choices[..count.div_ceil(8)], count).await);
            }
            all
        });
        pairs
            .iter()
            .zip(chosen)
            .for_each(|(pairs, chosen)| assert_random_ots(pairs, &chosen, &choices));
        assert_eq!(pairs.concat().into_iter().collect::<HashSet<_>>().len(), counts.iter().sum());
    }
}

#[test]
fn corrections_take_128_over_k_bits_and_look_uniform_whatever_the_choices() {
    for (digits, trees, bytes) in
        [(Digits::OneBit, 0, 16 * 4096), (Digits::FourBits, 64 * 96, 4 * 4096)]
    {
        let listen = async |run: &mut Context| {
            [run.channel.receive(trees).await.unwrap(), run.channel.receive(bytes).await.unwrap()]
                .concat()
        };
        let heard = run_against(Suite::ChaCha, 1, listen, async |run| {
            let mut ots = extension::Receiver::from_base(run, digits, &random_list(1, 128)).await;
            ots.extend(run, &[0; 512], 4096).await;
        });
        assert_eq!(heard.chunks(8).collect::<HashSet<_>>().len(), heard.len() / 8);
    }
}

#[test]
fn a_punctured_tree_has_every_leaf_but_the_chosen_one() {
    for (suite, leaves) in Suite::ALL
        .into_iter()
        .flat_map(|suite| [2, 4, 16, 17, 34, 250].map(|leaves| (suite, leaves)))
    {
        let (mut trees, depth) =
            (run_alone_in(suite, 1, async |run| ggm::Trees::new(run, leaves)), ggm::depth(leaves));
        let whole = trees.grow(77).to_vec();
        assert_eq!(whole.iter().collect::<HashSet<_>>().len(), leaves);
        for position in 0..leaves {
            let (pairs, keys) =
                ideal_ots(position as u64, (0..2 * depth).map(|i| position >> i & 1 == 0));
            let (mut sealed, mut sums) = (vec![[0; 6]; depth], Vec::new());
            assert_eq!(trees.offer(77, &pairs, &mut sealed), whole);
            trees.open(position, &keys, &sealed, &mut sums);
            let mut expected = whole.clone();
            expected[position] = 0;
            assert_eq!(trees.grow_punctured(position, &sums), expected);
        }
    }
}

#[test]
fn a_level_of_a_tree_keeps_the_sum_on_the_path_from_all_that_the_receiver_holds() {
    // With one level the sums are the leaves.
    let mut trees = run_alone_in(Suite::Aes, 1, async |run| ggm::Trees::new(run, 4));
    for position in 0..4 {
        let ((pairs, keys), mut sealed) =
            (ideal_ots(1, (0..2).map(|i| position >> i & 1 == 0)), [[0; 6]]);
        let leaves = trees.offer(77, &pairs, &mut sealed).to_vec();
        let mut known = sealed[0].to_vec();
        known.extend(trees.pads(&keys).as_flattened());
        let sum = |subset: usize| {
            (0..known.len()).filter(|i| subset >> i & 1 == 1).fold(0, |sum, i| sum ^ known[i])
        };
        let reachable: HashSet<_> = (0..1 << known.len()).map(sum).collect();
        assert!((0..4).all(|leaf| reachable.contains(&leaves[leaf]) == (leaf != position)));
    }
}

#[test]
fn checked_ots_are_correlated_at_any_count() {
    for count in [0, 1, 127, 128, 129, 70_001] {
        let choices = random_list::<u8>(1, 9000);
        let send = async |run: &mut Context| checked::send(run, count).await.unwrap();
        let ((delta, q), t) = run_pair(Suite::Aes, 1, send, async |run| {
            checked::receive(run, &choices, count).await.unwrap()
        });
        assert_eq!([q.len(), t.len()], [count; 2]);
        assert!((0..count).all(|ot| q[ot] ^ t[ot] == *delta * Block::from(bit(&choices, ot))));
    }
}

#[test]
fn the_checks_hash_of_the_choices_is_masked() {
    let hashes = [1, 2].map(|seed| {
        let curious = async |run: &mut Context| {
            extension::Sender::setup(run, Digits::OneBit)
                .await
                .unwrap()
                .correlate(run, 256)
                .await
                .unwrap();
            run.channel.send(&[0; 16]).await;
            run.channel.receive_list::<Block>(129).await.unwrap()[128]
        };
        run_against(Suite::Aes, seed, curious, async |run| {
            drop(checked::receive(run, &[0; 16], 128).await)
        })
    });
    assert!((40..88).contains(&(hashes[0] ^ hashes[1]).count_ones()));
}

#[test]
fn a_trees_total_holds_the_node_that_any_position_misses_even_past_the_last_leaf() {
    let mut children =
        run_alone_in(Suite::Aes, 1, async |run| Children::new(&mut run.primitives, "tree"));
    let mut family = |node: Block, height: usize| {
        let mut family = [[0; 4]];
        children.expand(height, &[node], &mut family);
        family[0]
    };
    for leaves in [16, 17, 32, 94, 250] {
        let depth = ggm::depth(leaves);
        let mut missed = |position: usize| {
            let heights = (0..depth)
                .rev()
                .take_while(|height| position >> (2 * height + 2) << (2 * height + 2) < leaves);
            heights.fold(77, |node, height| family(node, height)[position >> (2 * height) & 3])
        };
        let all: HashSet<_> = (0..1 << (2 * depth)).map(&mut missed).collect();
        let mut trees = run_alone_in(Suite::Aes, 1, async |run| ggm::Trees::new(run, leaves));
        for root in [5, 77] {
            trees.grow(root);
        }
        assert_eq!(trees.total(), all.iter().fold(0, |sum, node| sum ^ node));
        assert_eq!(all.len() == leaves, leaves == 16);
    }
}

#[test]
fn one_seed_has_other_children_in_each_tree_and_at_each_level() {
    for suite in Suite::ALL {
        let mut seen = HashSet::new();
        for (leaves, number) in [(4, 0), (4, 1), (4, 32)] {
            let mut trees = run_alone_in(suite, 1, async |run| ggm::Trees::new(run, leaves));
            trees.number = number;
            assert!(trees.grow(77).iter().all(|&leaf| seen.insert(leaf)));
        }
        // If the levels had one generator, these would be the leaves of the tree of two levels.
        let [mut low, mut high] =
            [4, 16].map(|leaves| run_alone_in(suite, 1, async |run| ggm::Trees::new(run, leaves)));
        let child = low.grow(77)[0];
        assert_ne!(low.grow(child), &high.grow(77)[..4]);
    }
}
