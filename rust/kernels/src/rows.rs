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

/// Adds correction i into line i if bit i of `bits` is one, with no branch on it.
#[inline(never)]
pub fn xor_where(lines: &mut [Line], corrections: &[Line], bits: &[u8]) {
    for (index, (line, correction)) in lines.iter_mut().zip(corrections).enumerate() {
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
