use super::shape::CLUSTER;
use super::*;
use crate::limits::MAX_ANNOUNCED;
use crate::testing::{Span, random_list, run_alone};
use crate::{Code, Result};
use std::collections::HashSet;

fn layout(keys: usize, seed: u64) -> Layout {
    run_alone(1, async |run| Layout::new(run, keys, random_list(seed, 1)[0]))
}

/// Encodes over `cells`, and checks every key if that succeeds.
fn encode(layout: &Layout, keys: &[Block], cells: &mut [Block]) -> Result<()> {
    let (mut rows, mut values, mut decoded) = (Vec::new(), Vec::new(), vec![0; keys.len()]);
    layout.hash(keys, &[], &mut rows, &mut values);
    Solver::default().encode(layout.shape, &rows, &values, cells)?;
    add_rows(cells, &rows, &mut decoded);
    assert!(decoded == values, "a key was lost among {}", keys.len());
    Ok(())
}

#[test]
fn no_key_is_lost_at_small_sizes_under_many_seeds() {
    for count in [0, 1, 2, 3, 4, 5, 8, 13, 40, 100, 300] {
        let keys = random_list(count as u64, count);
        for seed in 0..4000 {
            let layout = layout(count, seed);
            let mut cells = if seed % 2 == 0 {
                vec![0; layout.shape.cells()]
            } else {
                random_list(seed, layout.shape.cells())
            };
            encode(&layout, &keys, &mut cells).unwrap();
        }
    }
}

#[test]
fn no_key_is_lost_at_the_boundaries_of_clusters_under_many_seeds() {
    for (count, clusters) in
        [(CLUSTER - 1, 1), (CLUSTER, 1), (CLUSTER + 1, 2), (2 * CLUSTER, 2), (2 * CLUSTER + 1, 3)]
    {
        let keys = random_list(1, count);
        for seed in 0..400 {
            let layout = layout(count, seed);
            let mut groups =
                run_alone(1, async |run| layout.deal(run, Digests::narrow(&keys)).await.groups);
            let mut encoded = 0;
            for cluster in 0..clusters {
                encode(&layout, groups.group(cluster).1, &mut vec![0; layout.shape.cells_each()])
                    .unwrap();
                encoded += groups.group(cluster).1.len();
            }
            assert_eq!([encoded, layout.shape.clusters], [count, clusters]);
        }
    }
}

#[test]
fn a_cluster_that_is_full_encodes_and_one_key_more_aborts() {
    let layout = layout(MAX_ANNOUNCED, 1);
    let (keys, mut cells) =
        (random_list(1, layout.shape.capacity + 1), vec![0; layout.shape.cells_each()]);
    encode(&layout, &keys[1..], &mut cells).unwrap();
    assert_eq!(encode(&layout, &keys, &mut cells).unwrap_err().code, Code::Internal);
}

#[test]
fn a_squeezed_store_encodes_exactly_when_its_rows_are_independent() {
    let mut failures = 0;
    for seed in 0..1500 {
        let (keys, mut layout) = (random_list(seed, 150), layout(150, seed));
        // From where peeling leaves a few rows, to where there are too few cells.
        layout.shape.sparse =
            if seed % 2 == 0 { 84 + seed as usize % 11 } else { 100 + seed as usize % 100 };
        let (mut rows, mut span) = (Vec::new(), Span::default());
        layout.hash(&keys, &[], &mut rows, &mut Vec::new());
        let are_independent = rows.iter().all(|row| {
            let sparse = (0..layout.shape.sparse as u16).map(|cell| row.sparse.contains(&cell));
            span.add(
                sparse
                    .chain((0..64).map(|bit| u64::from_le_bytes(row.dense) >> bit & 1 == 1))
                    .collect(),
            )
        });
        assert_eq!(
            encode(&layout, &keys, &mut random_list(seed, layout.shape.cells())).is_ok(),
            are_independent
        );
        failures += usize::from(!are_independent);
    }
    assert!((100..700).contains(&failures), "{failures}");
}

#[test]
fn from_random_cells_no_two_stores_share_a_cell() {
    let (layout, keys) = (layout(500, 1), random_list(1, 500));
    let mut stores = [2, 3].map(|seed| random_list(seed, layout.shape.cells()));
    stores.iter_mut().for_each(|cells| encode(&layout, &keys, cells).unwrap());
    assert_eq!(stores.concat().iter().collect::<HashSet<_>>().len(), 2 * layout.shape.cells());
}

#[test]
fn shapes_follow_the_formula() {
    assert_eq!(
        Shape::new(1000, 40).sparse,
        (1000.0 * (1.223 + 49.2 / (5.049 * 1000f64.powf(0.555)))).ceil() as usize
    );
    assert!((Shape::new(1 << 20, 40).cells() as f64 / f64::from(1 << 20) - 1.35).abs() < 0.005);
}

/// The expected number of sets of rows whose sparse parts sum to zero is 2^−m Σ_j C(m, j)·(1 + ρ_j)^n,
/// where ρ_j is the bias of one row's parity on j cells. The dense part of each sums to zero with a
/// chance of 2^−64.
#[test]
fn rows_are_dependent_with_a_chance_far_below_two_to_the_minus_forty() {
    for keys in (0..300)
        .chain((8..=24).flat_map(|log| [(1 << log) - 1, 1 << log, 3 << (log - 2)]))
        .chain([CLUSTER + 1])
    {
        let shape = Shape::new(keys, 40);
        let (m, mut log_binomial, mut sets) = (shape.sparse as f64, 0.0, 0.0);
        for j in (0..=shape.sparse).map(|j| j as f64) {
            let odd = (3.0 * j * (m - j) * (m - j - 1.0) + j * (j - 1.0) * (j - 2.0))
                / (m * (m - 1.0) * (m - 2.0));
            sets += (log_binomial - m + shape.capacity as f64 * (2.0 - 2.0 * odd).max(0.0).log2())
                .exp2();
            log_binomial += ((m - j) / (j + 1.0)).log2();
        }
        assert!(
            sets > 0.99 && (sets * shape.clusters as f64).log2() - 64.0 < -50.0,
            "{keys} keys: {sets}"
        );
        assert!(shape.sparse < 1 << 16);
    }
}

#[test]
fn keys_that_differ_only_in_their_upper_halves_have_rows_of_their_own() {
    let (mut rows, mut hashes) = (Vec::new(), Vec::new());
    layout(1000, 1).hash(&[7, 7], &[1, 2], &mut rows, &mut hashes);
    assert!(rows[0] != rows[1] && hashes[0] != hashes[1]);
}
