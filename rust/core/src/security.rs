//! The two security parameters, and the lengths that follow from them.

/// κ: an attack costs 2^128 operations.
pub const COMPUTATIONAL: usize = 128;

/// λ: a bad event has probability at most 2^−40 per run.
pub const STATISTICAL: usize = 40;

/// The length at which none of the `first × second` pairs of tags collides by chance.
pub fn tag_bytes(first: usize, second: usize) -> usize {
    let pairs = first.max(1) as u64 * second.max(1) as u64;
    (STATISTICAL + pairs.next_power_of_two().ilog2() as usize).div_ceil(8)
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
    fn tag_lengths_round_up_and_hold_for_empty_sets() {
        assert_eq!(tag_bytes(0, 0), 5);
        assert_eq!(tag_bytes(0, 2), 6);
        assert_eq!(tag_bytes(1 << 20, (1 << 20) + 1), 11);
    }
}
