use super::group::{self, Encoding};
use super::*;
use crate::context::Context;
use crate::suite::{Rng, Suite};
use crate::testing::{random_list, run_against, run_pair};
use crate::{Code, perform_job};
use curve25519_dalek::{RistrettoPoint, Scalar};
use hushset_kernels::Block;
use hushset_kernels::ristretto::Points;

fn points(count: usize) -> Vec<Encoding> {
    let mut rng = Rng::from_seed(1);
    (0..count).map(|_| group::random_point(&mut rng).compress().0).collect()
}

#[test]
fn jobs_equal_plain_multiplication() {
    let (key, uniform) = (Scalar::from(0x1234_5677u64), random_list::<[u8; 64]>(1, 150));
    let plain: Vec<_> = uniform.iter().map(RistrettoPoint::from_uniform_bytes).collect();
    let encoded: Vec<_> = plain.iter().map(|point| point.compress().0).collect();
    let expected: Vec<_> = plain.iter().map(|point| (point * key).compress().0).collect();
    for (form, input) in
        [(job::Form::Uniform, uniform.as_flattened()), (job::Form::Encoded, encoded.as_flattened())]
    {
        let results: Vec<_> =
            job::split(form, &key, input).iter().map(|job| perform_job(job)).collect();
        assert_eq!((results.len(), job::join(&results).unwrap()), (3, expected.clone()));
    }
    let half = key.div_by_2();
    for points in [Points::Uniform(&uniform), Points::Encoded(&encoded)] {
        assert_eq!(group::one_by_one(&[half.to_bytes()], points).as_ref(), Some(&expected));
    }
    assert_eq!(group::one_by_one(&[half.to_bytes()], Points::Encoded(&[[0; 32]])), None);
    assert!([&[][..], &[32], &[64; 33]].iter().all(|malformed| perform_job(malformed).is_empty()));
}

#[test]
fn keys_commute_when_lists_of_many_rounds_cross_in_a_window_of_one_frame() {
    let digests = random_list::<Block>(1, 6 * ROUND + 1);
    let party = |own: usize, peer: usize| {
        let digests = &digests[..own];
        async move |run: &mut Context| {
            let (key, mut curve) = (group::random_scalar(&mut run.rng), Curve::new(run, 0));
            curve
                .exchange(run, Outgoing::Raised(digests, &key), Incoming(peer, &key))
                .await
                .unwrap()
        }
    };
    let (first, second) =
        run_pair(Suite::Aes, 1, party(digests.len(), 5 * ROUND), party(5 * ROUND, digests.len()));
    assert_eq!((first.len(), second.len()), (5 * ROUND, digests.len()));
    assert_eq!(first, second[..first.len()]);
}

#[test]
fn a_point_repeated_in_a_later_round_is_refused() {
    let mut sent = points(ROUND + 5);
    sent[ROUND + 2] = sent[7];
    let receive = async |run: &mut Context| {
        Curve::new(run, 0)
            .exchange(run, Outgoing::NONE, Incoming(sent.len(), &Scalar::from(5u8)))
            .await
    };
    let received = run_against(Suite::Aes, 1, receive, async |run| {
        Curve::new(run, 0).exchange(run, Outgoing::Points(&sent), Incoming::NONE).await.unwrap();
    });
    assert_eq!(received.unwrap_err().code, Code::PeerMisbehaved);
}
