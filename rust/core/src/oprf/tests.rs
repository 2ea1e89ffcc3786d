use super::kkrt::{self, CHUNK, code_width};
use super::*;
use crate::bits::bit;
use crate::context::{Context, slices};
use crate::curve::Curve;
use crate::hashing::{Positions, WAYS, bin_count};
use crate::items::Digests;
use crate::limits::MAX_ANNOUNCED;
use crate::okvs;
use crate::suite::{Rng, Suite};
use crate::testing::{random_list, run_against, run_pair};
use curve25519_dalek::Scalar;
use hushset_kernels::{Line, TILE};
use std::collections::HashSet;

#[test]
fn code_widths_equal_column_k_of_kkrt_table_2() {
    let rows = [(8, 12), (12, 6), (16, 4), (20, 3), (24, 2)];
    assert_eq!(rows.map(|(log, stash)| code_width((3 + stash) << log)), [424, 432, 440, 448, 448]);
    assert!(code_width(0) >= 400 && code_width(WAYS * MAX_ANNOUNCED) == 448);
}

async fn learn(run: &mut Context, mut receiver: kkrt::Receiver, inputs: &[Block]) -> Vec<Block> {
    let mut outputs = vec![0; inputs.len()];
    for chunk in slices(inputs.len(), CHUNK) {
        receiver.evaluate(run, &inputs[chunk.clone()], &mut outputs[chunk]).await;
    }
    outputs
}

#[test]
fn over_ideal_ots_the_functions_agree_at_the_receivers_input_only() {
    for (suite, width, bins) in
        [(Suite::Aes, 448, 2 * CHUNK + 700), (Suite::ChaCha, 408, CHUNK + 1)]
    {
        let (pairs, mut secret) =
            (random_list::<[Block; 2]>(1, width), random_list::<Line>(2, 1)[0]);
        secret[width / 8..].fill(0);
        let keys: Vec<_> = (0..width).map(|i| pairs[i][usize::from(bit(&secret, i))]).collect();
        // One input in every bin shows that each bin has a function of its own.
        let [input, other] = random_list::<[Block; 2]>(3, 1)[0];
        let receive = async |run: &mut Context| {
            let receiver = kkrt::Receiver::from_base(run, &pairs, bins);
            learn(run, receiver, &vec![input; bins]).await
        };
        let (learned, evaluated) = run_pair(suite, 1, receive, async |run| {
            let (mut sender, mut outputs) =
                (kkrt::Sender::from_base(run, secret.into(), &keys, bins), Vec::new());
            for chunk in slices(bins, CHUNK) {
                sender.next_chunk(run, chunk.len()).await.unwrap();
                for bin in 0..chunk.len() as u16 {
                    let mut both = [input, other];
                    sender.evaluate(&[bin; 2], &mut both);
                    outputs.push(both);
                }
            }
            outputs
        });
        assert!(evaluated.iter().map(|both| both[0]).eq(learned));
        assert_eq!(evaluated.as_flattened().iter().collect::<HashSet<_>>().len(), 2 * bins);
    }
}

#[test]
fn corrections_look_uniform_even_when_all_inputs_are_equal() {
    for suite in Suite::ALL {
        let read = async |run: &mut Context| run.channel.receive(2 * 448 * 64).await.unwrap();
        let message = run_against(suite, 1, read, async |run| {
            let receiver = kkrt::Receiver::from_base(run, &random_list(1, 448), 2 * TILE);
            learn(run, receiver, &[0; 2 * TILE]).await;
        });
        assert_eq!(message.chunks(8).collect::<HashSet<_>>().len(), message.len() / 8);
        let ones: u32 = message.iter().map(|byte| byte.count_ones()).sum();
        assert!(ones.abs_diff(4 * message.len() as u32) < 1500);
    }
}

#[test]
fn outputs_coincide_exactly_on_shared_items() {
    for suite in Suite::ALL {
        let digests = random_list::<Block>(1, 9000);
        let (ours, theirs) = (&digests[..6000], &digests[4000..]);
        let receive =
            async |run: &mut Context| binned::receive(run, ours, theirs.len()).await.unwrap();
        let (learned, evaluated) =
            run_pair(suite, 1, receive, async |run| binned::send(run, theirs, ours.len()).await);
        let outputs = evaluated.unwrap().take(theirs.len()).to_vec();
        let distinct: HashSet<_> = outputs.iter().collect();
        assert_eq!((distinct.len(), learned.outputs.len()), (WAYS * theirs.len(), ours.len()));
        for (output, placement) in learned.outputs.iter().zip(&learned.placements) {
            match placement.item().checked_sub(4000) {
                Some(item) => assert_eq!(outputs[WAYS * item + placement.way()], *output),
                None => assert!(!distinct.contains(output)),
            }
        }
    }
}

#[test]
fn the_input_includes_the_hash_index() {
    let (digest, bins, seed) = (random_list::<Block>(1, 1)[0], bin_count(1), [3, 5]);
    let with_bare_digest = async |run: &mut Context| {
        run.channel.send(bytemuck::bytes_of(&seed)).await;
        let receiver = kkrt::Receiver::setup(run, code_width(WAYS), bins).await.unwrap();
        learn(run, receiver, &vec![digest; bins]).await
    };
    let (learned, evaluated) = run_pair(Suite::Aes, 1, with_bare_digest, async |run| {
        binned::send(run, &[digest], 1).await
    });
    let (outputs, positions) =
        (evaluated.unwrap().take(1).to_vec(), Positions::new(seed, bins, WAYS).of(digest));
    assert_eq!(
        [0, 1, 2].map(|way| learned[positions[way] as usize] == outputs[way]),
        [true, false, false]
    );
}

#[test]
fn the_shared_function_blinds_with_a_fresh_scalar_that_is_not_its_key() {
    let digests = random_list::<Block>(1, 1);
    // This peer sends the bare point of the same item, so its answer is that point under the key.
    let seen = [1, 2].map(|seed| {
        let curious = async |run: &mut Context| {
            let bare = Curve::new(run, 0).raise(run, &digests, &Scalar::ONE).await.unwrap();
            run.channel.send(bare.as_flattened()).await;
            [run.channel.receive(32).await.unwrap(), run.channel.receive(32).await.unwrap()]
        };
        run_against(Suite::Aes, seed, curious, async |run| {
            drop(shared::by_curve(run, &digests, 1).await)
        })
    });
    assert_eq!(seen.as_flattened().iter().collect::<HashSet<_>>().len(), 4);
}

#[test]
fn empty_bins_get_fresh_distinct_dummies() {
    let dummies = [1, 2].map(|seed| {
        let mut inputs = Vec::new();
        binned::gather_inputs(
            &[7],
            &[Placement::NONE; 100],
            &mut Rng::from_seed(seed),
            &mut inputs,
        );
        inputs
    });
    assert_eq!(dummies.concat().into_iter().collect::<HashSet<_>>().len(), 200);
}

#[test]
fn the_vole_function_agrees_exactly_on_shared_items_and_is_new_in_each_run() {
    let digests = random_list::<Block>(1, 60_000);
    let (ours, theirs, mut seen) = (&digests[..40_000], &digests[30_000..], HashSet::new());
    for (suite, seed) in [(Suite::Aes, 1), (Suite::Aes, 2), (Suite::ChaCha, 3)] {
        let receive =
            async |run: &mut Context| vole::receive(run, Digests::narrow(ours)).await.unwrap();
        let (learned, evaluated) = run_pair(suite, seed, receive, async |run| {
            vole::send(run, Digests::narrow(theirs), ours.len()).await
        });
        let evaluated = evaluated.unwrap();
        assert_eq!(learned[30_000..], evaluated[..10_000]);
        seen.extend(evaluated.iter().chain(learned.iter()).copied());
        assert_eq!(seen.len(), seed as usize * digests.len());
    }
}

#[test]
fn the_store_is_hidden_from_the_sender() {
    let digests = random_list::<Block>(1, 100);
    let curious = async |run: &mut Context| {
        let seed = run.channel.receive_value().await.unwrap();
        let layout = okvs::Layout::new(run, digests.len(), seed);
        crate::vole::send(run, layout.shape.cells(), crate::vole::Scalars::Field).await.unwrap();
        let store = run.channel.receive_list::<Block>(layout.shape.cells()).await.unwrap();
        let (mut rows, mut offsets) = (Vec::new(), Vec::new());
        layout.hash(&digests, &[], &mut rows, &mut offsets);
        okvs::add_rows(&store, &rows, &mut offsets);
        [store, offsets].concat()
    };
    // Unmasked, the free cells would be zero, and so would the offset of each of the receiver's items.
    let seen = run_against(Suite::Aes, 1, curious, async |run| {
        drop(vole::receive(run, Digests::narrow(&digests)).await)
    });
    assert_eq!(seen.iter().collect::<HashSet<_>>().len(), seen.len());
}

#[test]
fn a_receiver_that_encodes_nothing_learns_no_output() {
    let digests = random_list::<Block>(1, 100);
    // It sends P′ = A. Were H1 or Δ left out, Decode(C, x) would then give every output.
    let guess = async |run: &mut Context| {
        run.channel.send(&[0; 32]).await;
        let layout = okvs::Layout::new(run, 1, [0; 2]);
        let mut cells = vec![[0; 2]; layout.shape.cells()];
        let mut voles =
            crate::vole::receive(run, cells.len(), crate::vole::Scalars::Field).await.unwrap();
        voles.take(run, cells.as_flattened_mut()).await;
        let (a, c): (Vec<Block>, Vec<Block>) = cells.iter().map(|cell| (cell[0], cell[1])).unzip();
        run.channel.send(bytemuck::cast_slice(&a)).await;
        let (mut rows, mut dealt) = (Vec::new(), layout.deal(run, Digests::narrow(&digests)).await);
        layout.hash(&digests, &[], &mut rows, &mut Vec::new());
        dealt.cluster(0).0.fill(0);
        okvs::add_rows(&c, &rows, dealt.cluster(0).0);
        vole::finish(run, Digests::narrow(&digests), dealt.groups, 0).await
    };
    let (guesses, evaluated) = run_pair(Suite::Aes, 1, guess, async |run| {
        vole::send(run, Digests::narrow(&digests), 1).await
    });
    assert!(evaluated.unwrap().iter().all(|output| !guesses.contains(output)));
}
