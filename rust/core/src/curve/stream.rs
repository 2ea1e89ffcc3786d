//! Lists of points passing both ways at once, so that both parties compute all the time.

use super::group::Encoding;
use super::job::{self, Form};
use crate::context::{Context, SLICE, slices};
use crate::hashing::index::Index;
use crate::{Code, Error, Result};
use curve25519_dalek::Scalar;
use hushset_kernels::blake3::Hasher;
use hushset_kernels::{Block, Line};

/// Points in one message, and in one batch for the pool. Three messages fit in the least window.
pub const ROUND: usize = 2048;

/// What a party sends in an exchange.
#[derive(Clone, Copy)]
pub enum Outgoing<'a> {
    /// key·H(digest) for each digest.
    Raised(&'a [Block], &'a Scalar),
    /// Points that are ready.
    Points(&'a [Encoding]),
}

/// How many points a party receives in an exchange, and the key that it raises them to.
#[derive(Clone, Copy)]
pub struct Incoming<'a>(pub usize, pub &'a Scalar);

impl Outgoing<'_> {
    pub const NONE: Self = Self::Points(&[]);

    fn count(self) -> usize {
        match self {
            Self::Raised(digests, _) => digests.len(),
            Self::Points(points) => points.len(),
        }
    }
}

impl Incoming<'_> {
    pub const NONE: Self = Self(0, &Scalar::ONE);
}

/// The hashes into and out of the group, for one instance of a protocol.
pub struct Curve {
    to_group: Hasher,
    from_group: Hasher,
    done: usize,
    total: usize,
}

impl Curve {
    /// `multiplications` is how many this party will do, by which the phase's progress is measured.
    pub fn new(run: &mut Context, multiplications: usize) -> Self {
        let (to_group, from_group) =
            (run.primitives.hasher("to group"), run.primitives.hasher("from group"));
        Self { to_group, from_group, done: 0, total: multiplications }
    }

    /// key·H(digest), for at most a round of digests.
    pub async fn raise(
        &mut self,
        run: &mut Context,
        digests: &[Block],
        key: &Scalar,
    ) -> Result<Vec<Encoding>> {
        let lines: Vec<Line> =
            digests.iter().map(|&digest| bytemuck::cast([digest, 0, 0, 0])).collect();
        let mut uniform = vec![[0; 64]; lines.len()];
        self.to_group.stretch(&lines, 1, &mut uniform);
        self.multiply(run, Form::Uniform, key, uniform.as_flattened()).await
    }

    async fn multiply(
        &mut self,
        run: &mut Context,
        form: Form,
        key: &Scalar,
        points: &[u8],
    ) -> Result<Vec<Encoding>> {
        let products =
            job::join(&run.compute(job::split(form, key, points), job::perform_job).await)?;
        if products.len() * form as usize != points.len() {
            return Err(
                Code::Internal.error("A thread of the pool gave a result of the wrong length.")
            );
        }
        self.done += products.len();
        run.advance(self.done, self.total).await;
        Ok(products)
    }

    /// Sends our points and gives the peer's, raised to our key. A repeated one ends the run.
    ///
    /// Each round sends one message and works on the peer's of the round before, which hides the
    /// link's delay. Neither party gets more than three messages ahead, so they cannot both block.
    pub async fn exchange(
        &mut self,
        run: &mut Context,
        outgoing: Outgoing<'_>,
        incoming: Incoming<'_>,
    ) -> Result<Vec<Encoding>> {
        let (mut ours, mut theirs) = (slices(outgoing.count(), ROUND), slices(incoming.0, ROUND));
        let mut raised = Vec::new();
        for round in 0..=outgoing.count().max(incoming.0).div_ceil(ROUND) {
            match (ours.next(), outgoing) {
                (None, _) => {}
                (Some(part), Outgoing::Points(points)) => {
                    run.channel.send(points[part].as_flattened()).await
                }
                (Some(part), Outgoing::Raised(digests, key)) => {
                    let points = self.raise(run, &digests[part], key).await?;
                    run.channel.send(points.as_flattened()).await;
                }
            }
            if round > 0
                && let Some(part) = theirs.next()
            {
                let points = run.channel.receive(32 * part.len()).await?;
                raised.extend(self.multiply(run, Form::Encoded, incoming.1, &points).await?);
            }
        }
        refuse_repeats(run, &raised).await?;
        Ok(raised)
    }

    /// Hashes each point to 128 bits, along with its digest if those are given.
    pub async fn hash(
        &self,
        run: &Context,
        points: &[Encoding],
        digests: Option<&[Block]>,
    ) -> Vec<Block> {
        let mut hashes = Vec::with_capacity(points.len());
        for part in slices(points.len(), SLICE) {
            let line = |i: usize| {
                [points[i], bytemuck::cast([digests.map_or(0, |digests| digests[i]), 0])]
            };
            let lines: Vec<_> = part.clone().map(line).collect();
            hashes.resize(part.end, 0);
            self.from_group.hash_lines(bytemuck::cast_slice(&lines), &mut hashes[part]);
            run.checkpoint().await;
        }
        hashes
    }
}

/// Raising to a key is one to one, and leaves the peer no say over where a point lands in the index.
async fn refuse_repeats(run: &Context, raised: &[Encoding]) -> Result<()> {
    let mut seen = Index::new(run, raised.len()).await;
    for part in slices(raised.len(), SLICE) {
        for number in part {
            let key = bytemuck::pod_read_unaligned(&raised[number][8..16]);
            if seen.find_or_add(key, number, |earlier| raised[earlier] == raised[number]) != number
            {
                return Err(Error::misbehaved("the same point twice"));
            }
        }
        run.checkpoint().await;
    }
    Ok(())
}
