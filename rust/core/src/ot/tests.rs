use super::*;
use crate::Code;
use crate::bits::bit;
use crate::context::Context;
use crate::curve::group::{self, Encoding};
use crate::suite::Suite;
use crate::testing::{random_list, run_against, run_pair};
use std::collections::HashSet;

fn assert_random_ots(pairs: &[[Block; 2]], chosen: &[Block], choices: &[u8]) {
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
    for suite in Suite::ALL {
        let (base_pairs, delta) =
            (random_list::<[Block; 2]>(1, 128), random_list::<Block>(2, 1)[0]);
        let base_keys: Vec<_> =
            (0..128).map(|i| base_pairs[i][(delta >> i & 1) as usize]).collect();
        let choices = random_list::<u8>(3, 2000);
        let send = async |run: &mut Context| {
            let (mut sender, mut all) =
                (iknp::Sender::from_base(run, delta.into(), &base_keys), Vec::new());
            for count in counts {
                all.push(sender.extend(run, count).await.unwrap().to_vec());
            }
            all
        };
        let (pairs, chosen) = run_pair(suite, 1, send, async |run| {
            let (mut receiver, mut all) = (iknp::Receiver::from_base(run, &base_pairs), Vec::new());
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
fn a_transfer_gives_the_chosen_pad_and_the_ciphertext() {
    for (count, width) in [(0, 8), (5, 0), (20_000, 8), (300, 65), (2, 300_000)] {
        let choices = crate::bits::Bits::from_bytes(random_list(1, 2500));
        let (mut offered, mut chosen) = (Vec::new(), Vec::new());
        let mut seal = |number: usize, zero: &[u8], one: &mut [u8]| {
            offered.push([zero.to_vec(), one.to_vec()]);
            one.fill(number as u8);
        };
        let mut open = |number: usize, pad: &mut [u8], ciphertext: &[u8]| {
            assert_eq!(ciphertext, vec![number as u8; width]);
            chosen.push(pad.to_vec());
        };
        let offer = async |run: &mut Context| transfer::offer(run, count, width, &mut seal).await;
        let choose = async |run: &mut Context| {
            transfer::choose(run, &choices, count, width, &mut open).await
        };
        assert_eq!(run_pair(Suite::ChaCha, 1, offer, choose), (Ok(()), Ok(())));
        assert!(
            chosen
                .iter()
                .eq((0..count).map(|number| &offered[number][usize::from(choices.get(number))]))
        );
        assert!(
            width == 0 || offered.as_flattened().iter().collect::<HashSet<_>>().len() == 2 * count
        );
    }
}
