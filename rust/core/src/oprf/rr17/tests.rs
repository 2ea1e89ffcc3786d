use super::parameters::sparsity;
use super::*;
use crate::bits::Bits;
use crate::limits::MAX_RR17;
use crate::suite::Suite;
use crate::testing::{random_list, run_alone, run_pair};
use std::collections::HashSet;

#[test]
fn parameters_reproduce_figure_5() {
    let figure = [
        (8, 99, 94, [99_372, 88_627, 3182], 0.274),
        (12, 53, 94, [1_187_141, 1_121_959, 22_958], 0.344),
        (16, 24, 91, [16_992_857, 16_579_297, 150_181], 0.360),
        (20, 10, 90, [260_252_093, 257_635_123, 962_092], 0.366),
    ];
    let is_near = |ours: usize, theirs: usize| ours.abs_diff(theirs) * 1000 < theirs;
    for (log, checked, hashes, expected, alpha) in figure {
        let given = Parameters::with(1 << log, hashes, checked, sparsity(hashes));
        let ours = [given.ots, given.filter, given.most_opened_ones];
        assert!((0..3).all(|column| is_near(ours[column], expected[column])), "{given:?}");
        assert!((given.ones as f64 / given.ots as f64 - alpha).abs() < 0.001);
        // At 2^8 the search does half a percent better than the paper, at k = 100 and p = 0.1.
        assert!((expected[0] / 100 * 99..=expected[0]).contains(&Parameters::new(1 << log).ots));
    }
}

/// log2 of the chance that a binomial lies in `range`, which must be a tail.
fn log_tail(trials: usize, p: f64, range: std::ops::RangeInclusive<usize>) -> f64 {
    let (mut log_term, mut sum) = (trials as f64 * (1.0 - p).log2(), 0.0);
    for count in 0..=trials.min(*range.end()) {
        sum += if count >= *range.start() { log_term.exp2() } else { 0.0 };
        log_term += ((trials - count) as f64 / (count + 1) as f64 * p / (1.0 - p)).log2();
    }
    sum.log2()
}

#[test]
fn at_any_size_an_honest_run_fails_and_a_dense_filter_passes_with_a_chance_below_two_to_the_minus_forty()
 {
    for items in [0, 1, 2, 3, 10, 85, 1000, 5000] {
        let Parameters { hashes, checked, ots, filter, ones, most_opened_ones } =
            Parameters::new(items);
        let p = f64::from(checked) / 1000.0;
        assert!(ones - most_opened_ones >= items * hashes);
        let too_dense = (filter as f64 * (-128.0 / hashes as f64).exp2()) as usize + 1;
        let tails = [
            log_tail(ots, p, ots - filter + 1..=ots),
            log_tail(ones, p, most_opened_ones + 1..=ones),
            log_tail(too_dense + most_opened_ones, p, 0..=most_opened_ones),
        ];
        assert!(tails.iter().all(|&tail| tail < -42.0), "{items}: {tails:?}");
    }
    assert!(Parameters::new(MAX_RR17).ots < 1 << 28);
}

#[test]
fn a_position_that_two_functions_share_counts_once() {
    let parameters = Parameters { filter: 9000, ..Parameters::new(1) };
    let mut hashes = run_alone(1, async |run| Hashes::new(run, parameters, [1, 2]));
    hashes.locate(Digests::narrow(&random_list(1, 150)));
    let starts = [0].into_iter().chain(hashes.ends.clone());
    for (start, &end) in starts.zip(&hashes.ends) {
        assert_eq!(hashes.positions[start..end].iter().collect::<HashSet<_>>().len(), end - start);
    }
    let repeats = 150 * parameters.hashes - hashes.positions.len();
    assert!((40..120).contains(&repeats), "{repeats}");
}

#[test]
fn the_positions_follow_the_coins_and_both_halves_of_a_digest() {
    let located = [([1, 2], 4), ([1, 3], 4), ([1, 2], 5)].map(|(coins, upper)| {
        let mut hashes = run_alone(1, async |run| Hashes::new(run, Parameters::new(1), coins));
        hashes.locate(Digests { lower: &[3], upper: &[upper] });
        hashes.positions
    });
    assert_eq!(HashSet::from(located).len(), 3);
}

#[test]
fn the_permutation_does_not_show_the_filter() {
    let parameters = Parameters::new(100);
    let mut filter = Bits::zeros(parameters.filter);
    (0..100 * parameters.hashes).for_each(|position| filter.set(3 * position));
    let listen = async |run: &mut Context| {
        let (_, is_opened) = cut_and_choose::challenge(run, parameters).await.unwrap();
        permutation::receive(run, parameters, is_opened).await.unwrap()
    };
    let (pi, ()) = run_pair(Suite::Aes, 1, listen, async |run| {
        let (_, pools) = cut_and_choose::respond(run, parameters).await.unwrap();
        permutation::send(run, parameters, &filter, pools).await;
    });
    // From a pool in order, its positions' OTs would rise. From ones chosen in a run, they would be low.
    for is_one in [false, true] {
        let ots: Vec<_> = (0..pi.len())
            .filter(|&position| filter.get(position) == is_one)
            .map(|position| pi[position])
            .collect();
        let rises = ots.windows(2).filter(|pair| pair[0] < pair[1]).count();
        let lows = ots.iter().filter(|&&ot| (ot as usize) < parameters.ots / 2).count();
        assert!(
            [rises, lows].iter().all(|count| count.abs_diff(ots.len() / 2) < 2 * ots.len().isqrt()),
            "{rises} and {lows} of {}",
            ots.len()
        );
    }
}
