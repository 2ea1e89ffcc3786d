//! Contact discovery with no download. The items here are the tags that the OPRF gave, and the labels
//! are sealed, so a reply needs no flood: the whole table would say no more than the published files do.

use crate::codec;
use crate::evaluate::{Polynomial, Powers};
use crate::query::{self, Query};
use crate::scheme::DIRECTORY;
use crate::shape::{MAX_CONTACTS, MAX_WIDTH, Shape};
use crate::table::{Entries, Table};
use crate::threads::Threads;
use hushset_core::parts::{Job, malformed};
use hushset_core::{Error, Fields, Result};
use hushset_kernels::Block;

/// Room in a bin for the few entries that a chunk in common puts off.
const SLACK: usize = 4;

fn shape_of(job: &Job) -> Result<Shape> {
    Shape::parse(job.bytes("shape")?)
        .ok_or_else(|| Error::misbehaved("an impossible shape for its directory"))
}

fn description(shape: &Shape) -> Fields {
    Fields::default()
        .with("shape", shape)
        .with("capacity", shape.capacity())
        .with("bundles", shape.bundles)
        .with("partitions", shape.partitions)
        .with("width", shape.width)
        .with("requestBytes", shape.request_bytes())
        .with("answerBytes", shape.replies() * codec::reply_bytes(shape.scheme))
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
    let (shape, seed) = (shape_of(job)?, query::fresh_seed()?);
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

/// Some or all of a directory's partitions, numbered bundle after bundle.
pub struct Server {
    shape: Shape,
    /// Until the last partition is prepared.
    table: Option<Table>,
    partitions: Vec<Vec<Polynomial>>,
    /// The request that is being answered.
    powers: Option<Powers>,
}

impl Server {
    pub fn new(entries: Entries, job: &Job) -> Result<Self> {
        let (contacts, width) = (job.number("contacts")?, job.number("width")?);
        if contacts > MAX_CONTACTS
            || width > MAX_WIDTH
            || entries.labels.len() != width * entries.items.len()
        {
            return Err(malformed());
        }
        let bins = Shape::for_query(&DIRECTORY, contacts, width);
        let mut table = Table::deal(entries, &bins);
        let mut shape = bins.holding(table.load() + SLACK * usize::from(width > 0), 1);
        if width > 0 {
            table.separate(&DIRECTORY, shape.degree());
            shape.partitions = table.load().div_ceil(shape.degree()).max(1);
        }
        let partitions = (0..shape.bundles * shape.partitions).map(|_| Vec::new()).collect();
        Ok(Self { shape, table: Some(table), partitions, powers: None })
    }

    pub fn summary(&self) -> Fields {
        description(&self.shape).with("partitionBytes", self.shape.partition_bytes())
    }

    pub fn prepare(&mut self, job: &Job, threads: Threads) -> Result<Fields> {
        let (shape, number) = (&self.shape, job.number("partition")?);
        let (table, partition) =
            self.table.as_ref().zip(self.partitions.get_mut(number)).ok_or_else(malformed)?;
        let coefficients =
            table.fit(shape, number / shape.partitions, number % shape.partitions, threads);
        *partition = (0..shape.polynomials())
            .map(|place| Polynomial::new(shape, &coefficients, place, &[], threads))
            .collect();
        self.table.take_if(|_| job.has("isLast"));
        Ok(Fields::default())
    }

    pub fn open(&mut self, job: &Job, threads: Threads) -> Result<Fields> {
        self.powers = None;
        self.powers = Some(Powers::derive(&self.shape, job.bytes("request")?, threads)?);
        Ok(Fields::default())
    }

    /// The replies of some partitions to the open request.
    pub fn answer(&self, job: &Job, threads: Threads) -> Result<Fields> {
        let (powers, mut polynomials) = (self.powers.as_ref().ok_or_else(malformed)?, Vec::new());
        for &number in job.list("partitions")? {
            let partition = self.partitions.get(u32::from_le_bytes(number) as usize);
            polynomials
                .extend(partition.filter(|partition| !partition.is_empty()).ok_or_else(malformed)?);
        }
        let reply = |number: usize| {
            codec::write_reply(
                DIRECTORY.ring(),
                powers.evaluate(polynomials[number], threads.among(polynomials.len())),
            )
        };
        Ok(Fields::default().with_bytes("replies", threads.map(polynomials.len(), reply).concat()))
    }
}
