//! The two security parameters, and the lengths that follow from them.

/// κ: an attack costs 2^128 operations.
pub const COMPUTATIONAL: usize = 128;

/// λ: a bad event has probability at most 2^−40 per run.
pub const STATISTICAL: usize = 40;

/// λ for each of so many runs, that a bad event in any of them is as unlikely as in one.
pub fn statistical_among(runs: usize) -> usize {
    STATISTICAL + runs.next_power_of_two().ilog2() as usize
}

/// The length at which none of the `first × second` pairs of tags collides by chance.
pub fn tag_bytes(first: usize, second: usize) -> usize {
    tag_bytes_at(STATISTICAL, first, second)
}

pub fn tag_bytes_at(statistical: usize, first: usize, second: usize) -> usize {
    let pairs = first.max(1) as u64 * second.max(1) as u64;
    (statistical + pairs.next_power_of_two().ilog2() as usize).div_ceil(8)
}

/// The least load that none of `bins` bins exceeds when `items` fall into them uniformly, except with
/// probability 2^−`statistical` in all.
///
/// It adds up the binomial tail by operations that IEEE 754 rounds one way, so both parties agree.
pub fn most_in_a_bin(items: usize, bins: usize, statistical: usize) -> usize {
    if bins == 1 {
        return items;
    }
    // Weights are relative to that of the mean, and are followed until they no longer count.
    let (mean, others) = (items / bins, (bins - 1) as f64);
    let rise = |load: usize| (items - load) as f64 / ((load + 1) as f64 * others);
    let follow = |steps: &mut dyn Iterator<Item = f64>| -> Vec<f64> {
        let weights =
            steps.scan(1.0, |weight, step| Some(std::mem::replace(weight, *weight * step) * step));
        weights.take_while(|&weight| weight > 1e-40).collect()
    };
    let (above, below) = (
        follow(&mut (mean..items).map(rise)),
        follow(&mut (0..mean).rev().map(|load| 1.0 / rise(load))),
    );
    let allowed = (1.0 + above.iter().chain(&below).sum::<f64>())
        / bins as f64
        / (1u64 << statistical) as f64;
    let tails = above
        .iter()
        .rev()
        .scan(0.0, |tail, weight| Some(std::mem::replace(tail, *tail + weight) + weight));
    mean + above.len() - tails.take_while(|&tail| tail <= allowed).count()
}

/// For an exponent below one, by square roots: both parties must round alike, and `powf` need not.
pub fn power(mut base: f64, mut exponent: f64) -> f64 {
    let mut product = 1.0;
    for _ in 0..40 {
        (base, exponent) = (base.sqrt(), 2.0 * exponent);
        if exponent >= 1.0 {
            (product, exponent) = (product * base, exponent - 1.0);
        }
    }
    product
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tag_lengths_equal_column_v_of_kkrt_table_2() {
        let bits = [8, 12, 16, 20, 24].map(|log| 8 * tag_bytes(1 << log, 1 << log));
        assert_eq!(bits, [56, 64, 72, 80, 88]);
    }

    #[test]
    fn the_most_in_a_bin_is_where_the_binomial_tail_falls_below_its_share() {
        // From sums of exact fractions.
        let loads = [(0, 3), (5, 2), (100, 2), (1000, 1000), (20_000, 2), (7, 1)]
            .map(|(items, bins)| most_in_a_bin(items, bins, STATISTICAL));
        assert_eq!(loads, [0, 5, 84, 17, 10505, 7]);
    }

    #[test]
    fn tag_lengths_round_up_and_hold_for_empty_sets() {
        assert_eq!(tag_bytes(0, 0), 5);
        assert_eq!(tag_bytes(0, 2), 6);
        assert_eq!(tag_bytes(1 << 20, (1 << 20) + 1), 11);
    }
}
