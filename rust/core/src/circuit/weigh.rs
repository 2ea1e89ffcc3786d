//! Additive shares of Σ bit·value, from XOR shares of the bits and additive shares of the values.
//!
//! Each party in turn offers its shares v of the values, under an OT in which the other chooses its share of
//! the bit. With its own share s and pads p0 and p1, it keeps s·v − p0, and sends p0 + (1 − 2s)·v − p1.

use super::{RECEIVER, SENDER};
use crate::Result;
use crate::bits::Bits;
use crate::context::Context;
use crate::items::amounts::words;
use crate::transfer;

pub async fn sum(
    run: &mut Context,
    side: usize,
    bits: &Bits,
    values: &[u64],
    columns: usize,
) -> Result<Vec<u64>> {
    let (count, mut shares) = (values.len() / columns, vec![0u64; columns]);
    for offerer in [SENDER, RECEIVER] {
        if offerer != side {
            let chosen = transfer::choose_and_add(run, bits, count, columns).await?;
            shares
                .iter_mut()
                .zip(chosen)
                .for_each(|(share, chosen)| *share = share.wrapping_add(chosen));
            continue;
        }
        let mut seal = |slot: usize, zero: &[u8], one: &mut [u8]| {
            let pads = words(zero).zip(one.as_chunks_mut().0);
            for ((zero, one), (share, &value)) in
                pads.zip(shares.iter_mut().zip(&values[slot * columns..]))
            {
                let weighed = value * u64::from(bits.get(slot));
                *share = share.wrapping_add(weighed).wrapping_sub(zero);
                let gap = value.wrapping_sub(weighed).wrapping_sub(weighed);
                *one = zero.wrapping_add(gap).wrapping_sub(u64::from_le_bytes(*one)).to_le_bytes();
            }
        };
        transfer::offer(run, count, 8 * columns, &mut seal).await?;
    }
    Ok(shares)
}
