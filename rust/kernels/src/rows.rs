//! Bitwise sums over rows and columns of an OT matrix. The compiler vectorises these by itself, but
//! only here: the core is compiled for size in WebAssembly.

use crate::Line;

/// Adds `source` into `target`, over the length of the shorter.
#[inline(never)]
pub fn xor_into(target: &mut [u8], source: &[u8]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target ^= source;
    }
}

/// Adds correction ⌊i / `sharing`⌋ into line i if bit i of `bits` is one, with no branch on it.
/// `sharing` is a power of two.
#[inline(never)]
pub fn xor_where(lines: &mut [Line], corrections: &[Line], sharing: usize, bits: &[u8]) {
    let (count, shift) = (corrections.len() * sharing, sharing.ilog2());
    for (index, line) in lines[..count].iter_mut().enumerate() {
        let correction = &corrections[index >> shift];
        // Hidden from the optimiser, which would be free to skip the work for a zero.
        let mask = std::hint::black_box((bits[index / 8] >> (index % 8) & 1).wrapping_neg());
        line.iter_mut().zip(correction).for_each(|(byte, correction)| *byte ^= correction & mask);
    }
}

/// Sets word i to (word i ∧ `mask`) ⊕ `rows[picks[i]]`.
#[inline(never)]
pub fn mask_and_add(words: &mut [Line], mask: &Line, rows: &[Line], picks: &[u16]) {
    for (word, &pick) in words.iter_mut().zip(picks) {
        let row = &rows[usize::from(pick)];
        (0..64).for_each(|byte| word[byte] = word[byte] & mask[byte] ^ row[byte]);
    }
}

/// The sum of all the lines.
#[inline(never)]
pub fn sum_lines(lines: &[Line]) -> Line {
    lines.iter().fold([0; 64], |sum, line| plus(&sum, line))
}

#[inline(always)]
fn plus(a: &Line, b: &Line) -> Line {
    std::array::from_fn(|byte| a[byte] ^ b[byte])
}

/// For each run of 2^k lines, gives k sums: sum b is over the lines whose number has bit b set. The
/// run's first line is left as the sum of all, and the others are spoiled.
#[inline(never)]
pub fn sum_by_bits(lines: &mut [Line], k: usize, sums: &mut [Line]) {
    for (lines, sums) in lines.chunks_exact_mut(1 << k).zip(sums.chunks_exact_mut(k)) {
        for (bit, sum) in sums.iter_mut().enumerate().rev() {
            let (lower, upper) = lines[..2 << bit].split_at_mut(1 << bit);
            let mut total = [0; 64];
            for (lower, upper) in lower.iter_mut().zip(upper) {
                (total, *lower) = (plus(&total, upper), plus(lower, upper));
            }
            *sum = total;
        }
    }
}
