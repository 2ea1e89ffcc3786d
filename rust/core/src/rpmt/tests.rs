use super::*;
use crate::curve::{Curve, Incoming, Outgoing};
use crate::hashing::sorted::EliasFano;
use crate::security::tag_bytes;
use crate::suite::Suite;
use crate::testing::{random_list, run_against, run_pair};
use curve25519_dalek::Scalar;

#[test]
fn each_bit_says_whether_that_place_is_a_member() {
    let digests = random_list::<Block>(1, 300);
    let theirs: Vec<_> = digests.iter().copied().step_by(3).collect();
    for construction in [Construction::Dh, Construction::PermutedOprf] {
        let receive = async |run: &mut Context| {
            construction.receive(run, &digests[..120], 100).await.unwrap()
        };
        let (bits, sent) = run_pair(Suite::Aes, 1, receive, async |run| {
            construction.send(run, &theirs, 120).await
        });
        assert!(sent.is_ok() && (0..100).all(|place| bits.get(place) == (place < 40)));
    }
}

/// For each entry of the sender's reply about the receiver's items, whether it is a common one.
/// This receiver follows the protocol, and looks at all that it is sent.
async fn find_in_reply(
    run: &mut Context,
    construction: Construction,
    digests: &[Block],
    peer_size: usize,
) -> Result<Vec<bool>> {
    let length = tag_bytes(digests.len(), peer_size);
    if construction == Construction::Dh {
        let (theirs, code) = (
            dh::swap_points(run, digests, peer_size).await?,
            EliasFano::new(digests.len(), length),
        );
        let message = run.channel.receive(code.bytes()).await?;
        let reply = code.decode(run, message).await?;
        return Ok(reply
            .iter()
            .map(|&tag| theirs.iter().any(|&hash| code.tag(hash) == tag))
            .collect());
    }
    let (mut curve, key) = (Curve::new(run, 0), &Scalar::ONE);
    curve.exchange(run, Outgoing::Raised(digests, key), Incoming::NONE).await?;
    let reply = curve.exchange(run, Outgoing::NONE, Incoming(digests.len(), key)).await?;
    let (hashes, tags) =
        (curve.hash(run, &reply, None).await, run.channel.receive(peer_size * length).await?);
    Ok(hashes
        .iter()
        .map(|hash| tags.chunks(length).any(|tag| hash.to_be_bytes().starts_with(tag)))
        .collect())
}

#[test]
fn the_reply_does_not_follow_the_receivers_order() {
    let digests = random_list::<Block>(1, 1600);
    for construction in [Construction::Dh, Construction::PermutedOprf] {
        let receive = async |run: &mut Context| {
            find_in_reply(run, construction, &digests, 400).await.unwrap()
        };
        let (is_common, _) = run_pair(Suite::Aes, 1, receive, async |run| {
            construction.send(run, &digests[..400], 1600).await
        });
        let by_quarter: Vec<_> =
            is_common.chunks(400).map(|quarter| quarter.iter().filter(|&&is| is).count()).collect();
        assert!(
            by_quarter.iter().all(|count| count.abs_diff(100) < 30),
            "{construction:?}: {by_quarter:?}"
        );
    }
}

/// The salt is the same for every seed, so only a secret key can make two runs differ.
#[test]
fn what_each_party_sends_of_its_items_is_under_a_fresh_key() {
    let digests = random_list::<Block>(1, 4);
    for construction in [Construction::Dh, Construction::PermutedOprf] {
        let from_receiver = [1, 2].map(|seed| {
            let read = async |run: &mut Context| run.channel.receive(4 * 32).await.unwrap();
            run_against(Suite::Aes, seed, read, async |run| {
                drop(construction.receive(run, &digests, 0).await)
            })
        });
        let from_sender = [1, 2].map(|seed| {
            let read = async |run: &mut Context| run.channel.receive_short().await.unwrap();
            run_against(Suite::Aes, seed, read, async |run| {
                drop(construction.send(run, &digests, 0).await)
            })
        });
        assert_ne!(from_receiver[0], from_receiver[1], "{construction:?}");
        assert_ne!(from_sender[0], from_sender[1], "{construction:?}");
    }
}

#[test]
fn an_item_that_the_sender_repeats_counts_once() {
    let (construction, digests) = (Construction::PermutedOprf, random_list::<Block>(1, 1));
    let receive = async |run: &mut Context| construction.receive(run, &digests, 8).await.unwrap();
    let (bits, _) = run_pair(Suite::Aes, 1, receive, async |run| {
        construction.send(run, &[digests[0]; 8], 1).await
    });
    assert_eq!(bits.count_ones(), 1);
}
