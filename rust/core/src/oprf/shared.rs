//! A function of two keys, one held by each party: F_k1(z) ⊕ F_k2(z).
//!
//! Each party learns it on its own items, by one OPRF each way. Every input meets the same key,
//! which is why the per-bin OPRF will not do.

use super::vole;
use crate::Result;
use crate::bits::xor_into;
use crate::context::{Context, SLICE};
use crate::curve::{Curve, Incoming, Outgoing, ROUND, group};
use crate::items::Digests;
use hushset_kernels::Block;
use zeroize::Zeroizing;

/// With the VOLE OPRF. The parties take turns, so they must differ in `learns_first`.
pub async fn by_vole(
    run: &mut Context,
    digests: &[Block],
    peer_size: usize,
    learns_first: bool,
) -> Result<Vec<Block>> {
    let mut outputs = run.filled(0, digests.len()).await;
    for is_learning in [learns_first, !learns_first] {
        let digests = Digests::narrow(digests);
        let halves = if is_learning {
            vole::receive(run, digests).await?
        } else {
            vole::send(run, digests, peer_size).await?
        };
        for (outputs, halves) in outputs.chunks_mut(16 * SLICE).zip(halves.chunks(16 * SLICE)) {
            xor_into(bytemuck::cast_slice_mut(outputs), bytemuck::cast_slice(halves));
            run.checkpoint().await;
        }
        run.discard(halves).await;
    }
    Ok(outputs)
}

/// With F_k(z) = H(z, k·H(z)). The two parties' steps are identical.
pub async fn by_curve(
    run: &mut Context,
    digests: &[Block],
    peer_size: usize,
) -> Result<Vec<Block>> {
    // Blinding with the key itself would save a multiplication, but would hand the peer our half.
    let [key, blind] = [(); 2].map(|()| group::random_scalar(&mut run.rng));
    let mut curve = Curve::new(run, 3 * digests.len() + peer_size);
    let answers =
        curve.exchange(run, Outgoing::Raised(digests, &blind), Incoming(peer_size, &key)).await?;
    let unblind = Zeroizing::new(blind.invert());
    let under_their_key =
        curve.exchange(run, Outgoing::Points(&answers), Incoming(digests.len(), &unblind)).await?;

    let mut outputs = curve.hash(run, &under_their_key, Some(digests)).await;
    for (digests, outputs) in digests.chunks(ROUND).zip(outputs.chunks_mut(ROUND)) {
        let under_our_key = curve.raise(run, digests, &key).await?;
        let halves = curve.hash(run, &under_our_key, Some(digests)).await;
        outputs.iter_mut().zip(halves).for_each(|(output, half)| *output ^= half);
    }
    Ok(outputs)
}
