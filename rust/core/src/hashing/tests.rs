use super::*;
use crate::Code;
use crate::testing::{random_list, run_alone};

fn ln_factorial(n: usize) -> f64 {
    let x = n as f64;
    match n {
        0..20 => (2..=n).map(|i| (i as f64).ln()).sum(),
        _ => x * x.ln() - x + 0.5 * (std::f64::consts::TAU * x).ln() + 1.0 / (12.0 * x),
    }
}

fn ln_choose(n: usize, k: usize) -> f64 {
    ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k)
}

/// log2 of a bound on the chance that no placement exists.
///
/// By Hall's theorem, some k − 1 bins then hold all three positions of k items. Take a smallest
/// such set of bins. Those items cover each of its bins twice. If it has ten bins or more, at most
/// one further item lies inside it: otherwise dropping its least covered bin would give a smaller.
fn failure_bound(items: usize, bins: usize) -> f64 {
    let ln_triples = |bins: usize| ((bins * (bins - 1)) as f64 * (bins - 2) as f64).ln();
    // Any t gives an upper bound on the count of covers; this one is the best for large k.
    let t: f64 = 2.149;
    let (ln_bin, ln_t, ln_all) = ((t.exp() - 1.0 - t).ln(), t.ln(), ln_triples(bins));
    let term = |k: usize| {
        let ln_inside = ln_triples(k - 1) - ln_all;
        let covers = ln_factorial(3 * k) + (k - 1) as f64 * ln_bin - 3.0 * k as f64 * ln_t;
        let ln_cover = (covers - k as f64 * ln_all).min(k as f64 * ln_inside);
        let (inside, others) = (ln_inside.exp(), if k > 10 { (items - k) as f64 } else { 0.0 });
        let ln_others = others * (-inside).ln_1p() + (others * inside / (1.0 - inside)).ln_1p();
        (ln_choose(items, k) + ln_choose(bins, k - 1) + ln_cover + ln_others).exp()
    };
    (4..=items).map(term).sum::<f64>().log2()
}

#[test]
fn a_placement_exists_except_with_chance_two_to_the_minus_41() {
    for items in (4..1500).chain((11..=24).map(|log| 1 << log)) {
        assert!(failure_bound(items, bin_count(items)) < -41.0, "{items} items");
    }
    assert!(failure_bound(85, 108) > -40.0, "the plain 1.27n must fall short");
}

#[test]
fn positions_are_distinct_and_uniform() {
    let positions = Positions::new([12345, 0x1234_5678_9abc_def0_1234_5678_9abc_def1], 5, WAYS);
    let mut counts = std::collections::HashMap::<_, f64>::new();
    random_list(1, 60_000)
        .into_iter()
        .for_each(|digest| *counts.entry(positions.of(digest)).or_default() += 1.0);
    assert!(counts.keys().all(|&[a, b, c]| a != b && b != c && a != c && a.max(b).max(c) < 5));
    assert_eq!(counts.len(), 5 * 4 * 3);
    let chi_square: f64 = counts.values().map(|count| (count - 1000.0).powi(2) / 1000.0).sum();
    assert!(chi_square < 110.0, "{chi_square}");
}

#[test]
fn scaling_is_exact_at_the_largest_table() {
    let range = bin_count(1 << 24) as u64;
    for bits in random_list::<u64>(1, 1000).into_iter().chain([0, u64::MAX]) {
        assert_eq!(
            u128::from(scale(bits, range)),
            (u128::from(bits % (1 << 42)) * u128::from(range)) >> 42
        );
    }
}

fn assert_all_placed(table: &[Placement], choices: &[[u32; WAYS]]) {
    let mut placed = Vec::new();
    for (bin, placement) in table.iter().enumerate().filter(|entry| *entry.1 != Placement::NONE) {
        assert_eq!(choices[placement.item()][placement.way()] as usize, bin);
        placed.push(placement.item());
    }
    placed.sort();
    assert!(placed.into_iter().eq(0..choices.len()));
}

fn random_choices(seed: u64, items: usize, bins: usize) -> Vec<[u32; WAYS]> {
    let positions = Positions::new(random_list(seed + 1, 1)[0], bins, WAYS);
    random_list(seed, items).into_iter().map(|digest| positions.of(digest)).collect()
}

#[test]
fn every_item_is_placed_once() {
    for (seed, items) in (0..600).chain([5000, 70_000]).enumerate() {
        let choices = random_choices(seed as u64, items, bin_count(items));
        let table =
            run_alone(1, async |run| cuckoo::arrange(run, &choices, bin_count(items), 200).await);
        assert_all_placed(&table.0, &choices);
    }
}

#[test]
fn the_search_alone_succeeds_exactly_when_halls_condition_holds() {
    let mut impossible = 0;
    for seed in 0..1500 {
        let choices = random_choices(seed, 9, 9);
        let covered = |subset: u32| {
            let members = choices.iter().enumerate().filter(|(item, _)| subset >> item & 1 == 1);
            members.flat_map(|(_, bins)| bins).fold(0u32, |set, bin| set | 1 << bin).count_ones()
        };
        let is_possible = (0..1 << 9).all(|subset| covered(subset) >= subset.count_ones());
        match run_alone(seed, async |run| cuckoo::arrange(run, &choices, 9, 0).await) {
            (table, stashed) if stashed.is_empty() => assert_all_placed(&table, &choices),
            _ => assert!(!is_possible),
        }
        impossible += usize::from(!is_possible);
    }
    assert!((100..1400).contains(&impossible));
}

#[test]
fn groups_hold_every_item_in_its_three_bins_and_give_them_back_in_order() {
    let (digests, positions) = (random_list(1, 40_000), Positions::new([3, 5], 50_000, WAYS));
    let locate = |digests: &[Block], bins: &mut _| positions.extend(digests, bins);
    let mut groups =
        run_alone(1, async |run| simple::Groups::deal(run, 50_000, WAYS, &digests, &locate).await);
    let in_order: Vec<_> = digests
        .iter()
        .flat_map(|&digest| [0, 1, 2].map(|way| simple::with_way(digest, way)))
        .collect();
    assert_eq!(
        run_alone(1, async |run| groups
            .deal_alike(run, in_order.len(), &|entry| in_order[entry])
            .await),
        *groups.entries
    );
    for group in 0..50_000usize.div_ceil(simple::GROUP) {
        let (bins, entries) = groups.group(group);
        entries.iter_mut().zip(bins).for_each(|(entry, &bin)| {
            *entry ^= ((simple::GROUP * group) as Block + Block::from(bin)) << 8
        });
    }
    for digest in digests {
        let (mut entries, bins) = ([0; WAYS], positions.of(digest));
        groups.collect(&mut entries);
        assert_eq!(
            entries,
            [0, 1, 2].map(|way| digest ^ way as Block ^ Block::from(bins[way]) << 8)
        );
    }
}

#[test]
fn sorting_in_steps_equals_sorting() {
    for count in [0, 1, 2, 511, 512, 40_000] {
        let mut keys = [random_list::<Block>(1, count), random_list(1, count / 3)].concat();
        let sorted = run_alone(1, async |run| sorted::sort(run, &keys).await);
        keys.sort();
        assert_eq!(sorted, Ok(keys));
    }
    let crowded: Vec<Block> = (0..40_000).collect();
    assert_eq!(
        run_alone(1, async |run| sorted::sort(run, &crowded).await).unwrap_err().code,
        Code::PeerMisbehaved
    );
}

#[test]
fn elias_fano_code_round_trips_at_a_length_that_depends_on_the_count_alone() {
    for (count, tag_bytes) in [(0, 5), (1, 5), (2, 6), (1000, 8), (1024, 11), (40_000, 9)] {
        let mut uniform = random_list::<Block>(1, count);
        uniform.sort();
        for blocks in [uniform, vec![0; count], vec![Block::MAX; count]] {
            let code = sorted::EliasFano::new(count, tag_bytes);
            let bytes = run_alone(1, async |run| code.encode(run, &blocks).await);
            assert_eq!(bytes.len(), code.bytes());
            let tags = run_alone(1, async |run| code.decode(run, bytes).await).unwrap();
            assert!(tags.into_iter().eq(blocks.iter().map(|block| block >> (128 - 8 * tag_bytes))));
        }
    }
    assert_eq!(sorted::EliasFano::new(1 << 20, 10).bytes() * 8, 62 << 20);
}

#[test]
fn a_code_with_too_many_too_few_or_unsorted_tags_is_refused() {
    let code = sorted::EliasFano::new(2, 5);
    for first_byte in [0b111, 0b001, 0b1011] {
        let bytes = [vec![first_byte], vec![0; code.bytes() - 1]].concat();
        assert_eq!(
            run_alone(1, async |run| code.decode(run, bytes).await).unwrap_err().code,
            Code::PeerMisbehaved
        );
    }
}

#[test]
fn with_two_ways_only_the_items_that_cannot_fit_are_stashed_and_too_many_abort() {
    let (digests, positions) = (random_list(1, 100), Positions::new([3, 5], 10, 2));
    let place =
        |stash| run_alone(1, async |run| cuckoo::place(run, &positions, &digests, stash).await);
    let (table, stashed) = place(90).unwrap();
    for (bin, placement) in table.iter().enumerate() {
        assert!(
            positions.of(digests[placement.item()])[..2][placement.way()] as usize == bin
                && !stashed.contains(&placement.item())
        );
    }
    assert_eq!((stashed.len(), place(89).unwrap_err().code), (90, Code::Internal));
}
