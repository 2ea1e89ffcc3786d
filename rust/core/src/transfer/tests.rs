use super::*;
use crate::ot::tests::assert_random_ots;
use crate::suite::Suite;
use crate::testing::{random_list, run_pair};
use std::collections::HashSet;

#[test]
fn a_slow_link_gets_the_same_ots_for_a_fraction_of_the_bytes() {
    let (total, choices) =
        (supply::SILENT_FROM + 8, random_list::<u8>(1, supply::SILENT_FROM / 8 + 1));
    let bytes = [false, true].map(|is_link_slow| {
        let send = async |run: &mut Context| {
            run.is_link_slow = is_link_slow;
            let (mut ots, mut pairs) =
                (supply::Sender::setup(run, total).await.unwrap(), Vec::new());
            for batch in slices(total, 20_000) {
                pairs.extend_from_slice(&ots.extend(run, batch.len()).await.unwrap());
            }
            (pairs, run.channel.traffic().iter().sum::<u64>())
        };
        let ((pairs, bytes), chosen) = run_pair(Suite::Aes, 1, send, async |run| {
            run.is_link_slow = is_link_slow;
            let (mut ots, mut keys) =
                (supply::Receiver::setup(run, total).await.unwrap(), Vec::new());
            for batch in slices(total, 20_000) {
                keys.extend_from_slice(
                    &ots.extend(run, &choices[batch.start / 8..], batch.len()).await,
                );
            }
            keys
        });
        assert_random_ots(&pairs, &chosen, &choices);
        bytes
    });
    assert!(5 * bytes[1] < bytes[0], "{bytes:?}");
}

#[test]
fn what_a_silent_receiver_sends_does_not_show_its_choices() {
    let listen = async |run: &mut Context| {
        silent::Sender::setup(run, 40_000).await.unwrap();
        Bits::from_bytes(run.channel.receive(5000).await.unwrap())
    };
    let (flips, _) = run_pair(Suite::Aes, 1, listen, async |run| {
        silent::Receiver::setup(run, 40_000).await.unwrap().extend(run, &[0; 5000], 40_000).await
    });
    assert!(flips.count_ones().abs_diff(20_000) < 400);
}

#[test]
fn a_transfer_gives_the_chosen_pad_and_the_ciphertext() {
    for (count, width) in [(0, 8), (5, 0), (20_000, 8), (300, 65), (2, 300_000)] {
        let choices = Bits::from_bytes(random_list(1, 2500));
        let (mut offered, mut chosen) = (Vec::new(), Vec::new());
        let mut seal = |number: usize, zero: &[u8], one: &mut [u8]| {
            offered.push([zero.to_vec(), one.to_vec()]);
            one.fill(number as u8);
        };
        let mut open = |number: usize, pad: &mut [u8], ciphertext: &[u8]| {
            assert_eq!(ciphertext, vec![number as u8; width]);
            chosen.push(pad.to_vec());
        };
        let offer = async |run: &mut Context| super::offer(run, count, width, &mut seal).await;
        let choose =
            async |run: &mut Context| super::choose(run, &choices, count, width, &mut open).await;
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
