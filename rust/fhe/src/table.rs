//! The large set, dealt into bins, and the polynomials of each partition.

use crate::scheme::SLOTS;
use crate::shape::Shape;
use crate::threads::Threads;
use hushset_core::Result;
use hushset_core::parts::Job;
use hushset_kernels::roots::{self, ABSENT, LANES, Row};
use hushset_kernels::{Backend, Block};
use zeroize::Zeroizing;

/// Tags or digests, and a sealed label of one width for each if there are labels.
#[derive(Default)]
pub struct Entries {
    pub items: Zeroizing<Vec<Block>>,
    pub labels: Vec<u8>,
}

impl Entries {
    pub fn load(&mut self, job: &Job) -> Result<()> {
        self.items.extend(job.list("items")?.iter().map(|&bytes| Block::from_le_bytes(bytes)));
        self.labels.extend(job.bytes("labels").unwrap_or_default());
        Ok(())
    }
}

pub struct Table {
    entries: Entries,
    /// The numbers of each bin's entries, partition after partition. `ABSENT` fills a gap.
    bins: Vec<Vec<u32>>,
}

/// A polynomial for each slot. The rows lie group after group of slots, as the kernel gives them.
pub struct Coefficients {
    groups: Vec<Vec<Row>>,
    shape: Shape,
}

impl Table {
    pub fn deal(entries: Entries, shape: &Shape) -> Self {
        let mean = shape.ways * entries.items.len() / shape.bins();
        let mut bins: Vec<_> =
            (0..shape.bins()).map(|_| Vec::with_capacity(mean + 4 * mean.isqrt())).collect();
        for (number, &item) in (0..).zip(entries.items.iter()) {
            shape.bins_of(item)[..shape.ways]
                .iter()
                .for_each(|&bin| bins[bin as usize].push(number));
        }
        Self { entries, bins }
    }

    /// Of the fullest bin.
    pub fn load(&self) -> usize {
        self.bins.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// A polynomial has one value at a point, so two labelled entries with a chunk in common go in different partitions.
    /// A bin's entries are dealt to its partitions in turn, and one that clashes tries the next.
    pub fn separate(&mut self, shape: &Shape) {
        let (scheme, degree) = (shape.scheme, shape.degree());
        // A bit for each chunk's number and partition. Partitions four apart share theirs, which only sends an entry on.
        let mut taken = vec![0u16; 1 << scheme.chunk_bits];
        let marks = |entry: u32, partition: usize| {
            let item = self.entries.items[entry as usize];
            (0..scheme.chunks).map(move |number| {
                (
                    scheme.chunk(item, number) as usize,
                    1 << ((partition * scheme.chunks + number) % 16),
                )
            })
        };
        for bin in &mut self.bins {
            let mut partitions = vec![Vec::new(); shape.partitions];
            for (turn, &entry) in bin.iter().enumerate() {
                let count = partitions.len();
                let fits = |&number: &usize| {
                    partitions[number].len() < degree
                        && marks(entry, number).all(|(chunk, bit)| taken[chunk] & bit == 0)
                };
                let number =
                    (turn..turn + count).map(|number| number % count).find(fits).unwrap_or(count);
                partitions.resize(count.max(number + 1), Vec::new());
                partitions[number].push(entry);
                marks(entry, number).for_each(|(chunk, bit)| taken[chunk] |= bit);
            }
            bin.clear();
            for (number, entries) in
                partitions.into_iter().enumerate().filter(|(_, entries)| !entries.is_empty())
            {
                entries
                    .iter()
                    .flat_map(|&entry| marks(entry, number))
                    .for_each(|(chunk, _)| taken[chunk] = 0);
                bin.resize(number * degree, ABSENT);
                bin.extend(entries);
            }
        }
    }

    pub fn fit(
        &self,
        shape: &Shape,
        bundle: usize,
        partition: usize,
        threads: Threads,
    ) -> Coefficients {
        let (scheme, degree, pieces) = (shape.scheme, shape.degree(), shape.polynomials() - 1);
        let bins = &self.bins[bundle * scheme.bins()..][..scheme.bins()];
        let group = |group: usize| {
            let (mut roots, mut values) =
                (vec![[ABSENT; LANES]; degree], vec![[0; LANES]; degree * pieces]);
            for (lane, slot) in (group * LANES..scheme.first_canary()).take(LANES).enumerate() {
                let (bin, chunk) = (&bins[slot / scheme.chunks], slot % scheme.chunks);
                let entries = bin.iter().skip(partition * degree).take(degree);
                for (place, &entry) in entries.take_while(|&&entry| entry != ABSENT).enumerate() {
                    roots[place][lane] = scheme.chunk(self.entries.items[entry as usize], chunk);
                    let label = &self.entries.labels[entry as usize * shape.width..][..shape.width];
                    for (row, piece) in
                        values[place * pieces..].iter_mut().zip(label.chunks(scheme.bin_bytes()))
                    {
                        let mut bytes = [0; 16];
                        bytes[..piece.len()].copy_from_slice(piece);
                        row[lane] = scheme.chunk(Block::from_le_bytes(bytes), chunk);
                    }
                }
            }
            roots::fit(Backend::best(), scheme.prime, &roots, &values, pieces)
        };
        Coefficients { groups: threads.map(SLOTS / LANES, group), shape: *shape }
    }
}

impl Coefficients {
    /// One coefficient of one polynomial, in every slot. The canary's polynomial is always x^degree.
    pub fn slots(&self, polynomial: usize, exponent: usize) -> Vec<u64> {
        let (degree, mut slots) = (self.shape.degree(), Vec::with_capacity(SLOTS));
        for rows in &self.groups {
            slots.extend(rows[polynomial * (degree + 1) + exponent].map(u64::from));
        }
        slots[self.shape.scheme.first_canary()..].fill((exponent == degree).into());
        slots
    }
}
