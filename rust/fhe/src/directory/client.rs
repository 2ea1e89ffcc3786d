//! The client's jobs, which keep nothing from one to the next.

use super::description;
use crate::codec;
use crate::query::{self, Query, Seed};
use crate::scheme::DIRECTORY;
use crate::shape::Shape;
use crate::threads::Threads;
use hushset_core::parts::{Job, Rng, malformed};
use hushset_core::{Error, Fields, Result};
use hushset_kernels::Block;

fn shape_of(job: &Job) -> Result<Shape> {
    Shape::parse(job.bytes("shape")?)
        .ok_or_else(|| Error::misbehaved("an impossible shape for its directory"))
}

pub fn describe(job: &Job) -> Result<Fields> {
    Ok(description(&shape_of(job)?))
}

/// A query's tags, and which of them is in each bin of the job's bundle.
fn bundle_of(job: &Job, shape: &Shape) -> Result<(Vec<Block>, Vec<Option<usize>>)> {
    let tags: Vec<_> = job.list("tags")?.iter().map(|&tag| Block::from_le_bytes(tag)).collect();
    let table = query::place(shape, &tags)?;
    let bins = table.chunks(DIRECTORY.bins()).nth(job.number("bundle")?).ok_or_else(malformed)?;
    Ok((tags, bins.into()))
}

/// Gives a request, and the seed that `read` needs for its answer.
pub fn ask(job: &Job, threads: Threads) -> Result<Fields> {
    let (shape, seed) = (shape_of(job)?, Seed::new(Rng::from_os()?.random()));
    let ((tags, bins), result) =
        (bundle_of(job, &shape)?, Fields::default().with_bytes("seed", *seed));
    Ok(result.with_bytes("request", Query::new(shape, seed).request(&bins, &tags, threads)))
}

/// Gives the numbers of the tags that are there, and their sealed labels.
pub fn read(job: &Job, threads: Threads) -> Result<Fields> {
    let (shape, scheme) = (shape_of(job)?, &DIRECTORY);
    let (bins, query) =
        (bundle_of(job, &shape)?.1, Query::new(shape, (*job.array("seed")?).into()));
    let (answer, each) = (job.bytes("answer")?, codec::reply_bytes(scheme));
    if answer.len() != shape.replies() * each {
        return Err(Error::misbehaved("an answer of the wrong length"));
    }
    let (mut found, mut labels) = (Vec::new(), Vec::new());
    for replies in answer.chunks(shape.polynomials() * each) {
        let values = threads
            .map(shape.polynomials(), |number| query.read(&replies[number * each..][..each]));
        let values = values.into_iter().collect::<Result<Vec<_>>>()?;
        for (bin, tag) in bins.iter().enumerate().filter_map(|(bin, tag)| Some((bin, (*tag)?))) {
            let mut pieces =
                values.iter().map(|slots| &slots[bin * scheme.chunks..][..scheme.chunks]);
            if pieces.next().is_some_and(|slots| slots.iter().all(|&slot| slot == 0)) {
                let join = |bits: Block, &slot: &u64| bits << scheme.chunk_bits | Block::from(slot);
                let bytes = pieces.flat_map(|slots| {
                    slots.iter().rfold(0, join).to_le_bytes().into_iter().take(scheme.bin_bytes())
                });
                labels.extend(bytes.take(shape.width));
                found.extend((tag as u32).to_le_bytes());
            }
        }
    }
    Ok(Fields::default().with_bytes("found", found).with_bytes("labels", labels))
}
