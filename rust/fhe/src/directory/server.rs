//! The server's polynomials, and its jobs.

use super::description;
use crate::codec;
use crate::evaluate::{Polynomial, Powers};
use crate::scheme::DIRECTORY;
use crate::shape::{MAX_CONTACTS, MAX_WIDTH, Shape};
use crate::table::{Entries, Table};
use crate::threads::Threads;
use hushset_core::parts::{Job, malformed};
use hushset_core::{Fields, Result};

/// Room in a bin for the few entries that a chunk in common sends on.
const SLACK: usize = 4;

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
            table.separate(&shape);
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
