//! The numbers that go with each member, for sums: `columns` signed 64-bit integers each.

use super::{Column, Items, Packed, SKIPPED};
use crate::context::Context;
use crate::{Code, Result};

/// Reads 64-bit words. Sums wrap, so signed and unsigned arithmetic agree.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
}

/// The least and the greatest sum that each column could give, whichever items match.
pub struct Extremes(Vec<[i64; 2]>);

impl Extremes {
    pub fn new(columns: usize) -> Self {
        Self(vec![[0; 2]; columns])
    }

    /// Takes in a batch of values, the first of which has the position `first`.
    pub fn widen(&mut self, values: &Packed, first: usize) -> Result<()> {
        let columns = self.0.len();
        if values.lengths.iter().any(|&length| length as usize != 8 * columns) {
            return Err(
                Code::InvalidInput.error(format!("Each value must be {columns} 64-bit integers."))
            );
        }
        for (index, amount) in words(&values.bytes).map(u64::cast_signed).enumerate() {
            let extreme = &mut self.0[index % columns][usize::from(amount > 0)];
            *extreme = extreme.checked_add(amount).ok_or_else(|| {
                Code::InvalidInput.error(format!(
                    "By position {}, the values could add up to more than a signed 64-bit integer holds. Use a larger unit.",
                    first + index / columns
                ))
            })?;
        }
        Ok(())
    }
}

/// The columns of each member in turn. The values of repeats add up.
pub async fn merge(run: &Context, items: &Items, values: &Column, columns: usize) -> Vec<u64> {
    let (mut amounts, mut work) = (run.filled(0u64, items.distinct * columns).await, 0);
    for (position, &member) in items.member_at.iter().enumerate() {
        if member != SKIPPED {
            let totals = &mut amounts[member as usize * columns..][..columns];
            for (total, amount) in totals.iter_mut().zip(words(values.get(position).bytes)) {
                *total = total.wrapping_add(amount);
            }
        }
        run.tally(&mut work, 8 * columns).await;
    }
    amounts
}
