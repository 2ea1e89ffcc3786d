//! Circuit PSI (Pinkas, Schneider, Tkachenko and Yanai, EUROCRYPT 2019): computing on the intersection while
//! nobody sees it.
//!
//! The parties lay out a list of slots, such that each common item meets itself in exactly one. For each
//! slot they then hold shares of a match bit and of both parties' values. No match bit is ever opened.
//! The four methods differ only in how they fill the slots.
//!
//! Where an item's slot lies depends on the other items, so only symmetric functions may follow. The slots
//! can be left only through counts, sums and maxima.

mod count;
mod equality;
mod evaluate;
mod gmw;
pub mod noise;
mod program;
mod shape;
mod slots;
#[cfg(test)]
mod tests;
mod weigh;

pub use program::Program;
pub use shape::{Method, Shape, Sharing};
pub use slots::List;

use crate::Result;
use crate::bits::Bits;
use crate::context::Context;
use crate::transfer::supply::Ots;
use gmw::Gmw;
use hushset_kernels::Secret;

/// The parties, as indices.
pub const RECEIVER: usize = 0;
pub const SENDER: usize = 1;

/// One party's shares of all the slots.
pub struct Matches {
    shape: Shape,
    side: usize,
    bits: Bits,
    /// For each slot, the receiver's words and then the sender's.
    payloads: Secret<u64>,
    gmw: Gmw,
}

/// What will be computed, so that the OTs for it can be made together.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// `count`, then `is_at_least` or `sum`.
    Aggregate,
    Program(&'a Program),
}

impl Matches {
    pub async fn find(
        run: &mut Context,
        shape: Shape,
        side: usize,
        list: List<'_>,
        purpose: Purpose<'_>,
    ) -> Result<Self> {
        run.phase("opprf", 0.1).await;
        let slots = slots::fill(run, shape, side, list).await?;
        let (later, until) = match purpose {
            Purpose::Aggregate => (shape.slots() as u64 + gmw::ots_for(4 * 32), 0.95),
            Purpose::Program(program) => (evaluate::ots_for(program, shape.slots()), 0.4),
        };
        run.phase("equality", until).await;
        let mut ots = Ots::setup(
            run,
            side == RECEIVER,
            equality::ots_for(shape.slots(), shape.width()) + later,
        )
        .await?;
        let bits = equality::test(run, &mut ots, slots.comparands, shape.width()).await?;
        run.phase("function", 0.99).await;
        Ok(Self { shape, side, bits, payloads: slots.payloads, gmw: Gmw::new(ots) })
    }

    /// An additive share of the number of matches.
    pub async fn count(&mut self, run: &mut Context) -> Result<u32> {
        Ok(count::ones(run, &mut self.gmw.ots, self.bits.as_bytes(), [1, self.shape.slots()], 32)
            .await?[0])
    }

    /// An XOR share of whether the count is at least `least`.
    pub async fn is_at_least(&mut self, run: &mut Context, least: u32) -> Result<bool> {
        // The sign of count − least is the XOR of the shares' top bits and the carry into them, and
        // x + y carries when x is greater than the complement of y.
        let share =
            self.count(run).await?.wrapping_sub(if self.side == RECEIVER { least } else { 0 });
        let planes = |number: u32| (0..31).map(|bit| (number >> bit & 1) as u8).collect::<Vec<_>>();
        let [x, y] = if self.side == RECEIVER { [share, 0] } else { [0, !share] }.map(planes);
        let carry = self.gmw.greater(run, &x, &y, 1).await?[0];
        Ok((u32::from(carry) ^ share >> 31) & 1 == self.side as u32)
    }

    /// Additive shares of the sums of the sender's words.
    pub async fn sum(&self, run: &mut Context) -> Result<Vec<u64>> {
        weigh::sum(run, self.side, &self.bits, &self.payloads, self.shape.words[SENDER]).await
    }

    /// XOR shares of the program's output bits, one to a byte.
    pub async fn evaluate(&mut self, run: &mut Context, program: &Program) -> Result<Vec<u8>> {
        evaluate::evaluate(run, self, program).await
    }
}
