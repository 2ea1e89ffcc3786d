//! The homomorphic half of the unbalanced reverse membership test (Tu, Chen, Liu and Zhang, CCS 2023).
//!
//! 1. The sender, who has the small set, encrypts its bins.
//! 2. For each partition the receiver returns f(x) + r, with a fresh r in each slot, and floods the noise.
//! 3. Each makes a tag for a bin and partition: the receiver of r, and the sender of what it decrypted.
//!
//! The tags are equal just where f(x) = 0, and each party's alone are uniform. The core compares them
//! by a second membership test, which hides their bins from the receiver and the answers from the sender.

use crate::codec;
use crate::evaluate::{Polynomial, Powers};
use crate::query::{self, Query, Seed, generator};
use crate::scheme::SESSION;
use crate::shape::Shape;
use crate::table::{Entries, Table};
use crate::threads::Threads;
use hushset_core::limits::{MAX_ANNOUNCED, MAX_FHE_SENDER};
use hushset_core::parts::{Job, STATISTICAL, malformed, most_in_a_bin};
use hushset_core::{Code, Fields, Result};
use hushset_kernels::Block;
use rand::Rng;
use rand_chacha::ChaCha20Rng;
use zeroize::Zeroizing;

/// It follows from the sizes alone. The fullest bin's true load would tell the sender about the large set.
pub fn shape_for(receiver: usize, sender: usize) -> Shape {
    let bins = Shape::for_query(&SESSION, sender, 0);
    bins.holding(most_in_a_bin(bins.ways * receiver, bins.bins(), STATISTICAL), sender)
}

enum Side {
    Receiver { table: Table, powers: Option<Box<Powers>> },
    Sender { items: Zeroizing<Vec<Block>>, bins: Vec<Option<usize>>, query: Option<Query> },
}

pub struct Party {
    shape: Shape,
    side: Side,
    sender_size: usize,
    /// From the run's own randomness.
    rng: ChaCha20Rng,
    /// Each bundle takes one for its request, and one for each partition.
    steps: usize,
    /// A run of one for each partition: for each bin at the receiver, and each item at the sender.
    tags: Zeroizing<Vec<Block>>,
}

fn tag(bin: usize, partition: usize, slots: &[u64]) -> Block {
    let mut hasher = blake3::Hasher::new_derive_key("hushset 1 homomorphic tag");
    hasher
        .update(bytemuck::bytes_of(&[bin as u64, partition as u64]))
        .update(bytemuck::cast_slice(slots));
    bytemuck::pod_read_unaligned(&hasher.finalize().as_bytes()[..16])
}

impl Party {
    pub fn new(entries: Entries, job: &Job) -> Result<Self> {
        let (is_sender, own, peer) =
            (job.bytes("isSender")? == b"true", entries.items.len(), job.number("peerSize")?);
        let (receiver, sender) = if is_sender { (peer, own) } else { (own, peer) };
        if receiver > MAX_ANNOUNCED || sender > MAX_FHE_SENDER {
            return Err(malformed());
        }
        let shape = shape_for(receiver, sender);
        let (side, runs) = if is_sender {
            (
                Side::Sender {
                    bins: query::place(&shape, &entries.items)?,
                    items: entries.items,
                    query: None,
                },
                sender,
            )
        } else {
            let table = Table::deal(entries, &shape);
            if table.load() > shape.partitions * shape.degree() {
                return Err(Code::Internal.error(
                    "The items did not fit their bins, a chance of one in 10^12. Try again.",
                ));
            }
            (Side::Receiver { table, powers: None }, shape.bins())
        };
        let rng = generator(&Seed::new(*job.array("seed")?), 0);
        Ok(Self {
            rng,
            shape,
            side,
            sender_size: sender,
            steps: 0,
            tags: vec![0; runs * shape.partitions].into(),
        })
    }

    /// Takes what the last step asked for. It gives what to `send`, and then how much to `receive`, or the `tags`.
    pub fn step(&mut self, message: &[u8], threads: Threads) -> Result<Fields> {
        let (shape, round) = (self.shape, self.shape.partitions + 1);
        let (bundle, partition) = (self.steps / round, (self.steps % round).checked_sub(1));
        if bundle == shape.bundles {
            return Ok(self.finish());
        }
        let (first_bin, mut send, mut receive) = (bundle * SESSION.bins(), Vec::new(), 0);
        let mut note = |run: usize, bin: usize, partition: usize, slots: &[u64]| {
            let own = &slots[bin * SESSION.chunks..][..SESSION.chunks];
            self.tags[run * shape.partitions + partition] = tag(first_bin + bin, partition, own);
        };
        match (&mut self.side, partition) {
            (Side::Receiver { .. }, None) if message.is_empty() => receive = shape.request_bytes(),
            (Side::Receiver { powers, .. }, None) => {
                *powers = Some(Powers::derive(&shape, message, threads)?.into())
            }
            (Side::Receiver { table, powers }, Some(partition)) => {
                let powers = powers.as_ref().ok_or_else(malformed)?;
                let masks = Zeroizing::new(
                    SESSION.ring().field.random_vec(SESSION.first_canary(), &mut self.rng),
                );
                let polynomial = Polynomial::new(
                    &shape,
                    &table.fit(&shape, bundle, partition, threads),
                    0,
                    &masks,
                    threads,
                );
                let mut value = powers.evaluate(&polynomial, threads);
                powers.flood(&mut value, &mut self.rng);
                send = codec::write_reply(SESSION.ring(), value);
                (0..SESSION.bins()).for_each(|bin| note(first_bin + bin, bin, partition, &masks));
            }
            (Side::Sender { items, bins, query }, None) => {
                let bins = &bins[first_bin..][..SESSION.bins()];
                send = query
                    .insert(Query::new(shape, Seed::new(self.rng.random())))
                    .request(bins, items, threads);
            }
            (Side::Sender { .. }, Some(_)) if message.is_empty() => {
                receive = codec::reply_bytes(&SESSION)
            }
            (Side::Sender { bins, query, .. }, Some(partition)) => {
                let slots = query.as_ref().ok_or_else(malformed)?.read(message)?;
                for (bin, item) in bins[first_bin..][..SESSION.bins()].iter().enumerate() {
                    item.inspect(|&item| note(item, bin, partition, &slots));
                }
            }
        }
        self.steps += usize::from(receive == 0);
        let thousandths = 1000 * self.steps / (shape.bundles * round);
        Ok(Fields::default()
            .with_bytes("send", send)
            .with_bytes("numbers", numbers([receive, thousandths])))
    }

    fn finish(&mut self) -> Fields {
        let partitions = self.shape.partitions;
        let peer_runs = if let Side::Sender { .. } = self.side {
            // In order, a match's place in its run would name its partition, and so narrow down the receiver's items.
            self.tags.chunks_mut(partitions).for_each(|run| {
                run.rotate_left(self.rng.random_range(0..partitions as u32) as usize)
            });
            self.shape.bins()
        } else {
            self.sender_size
        };
        let tags = bytemuck::cast_slice(&self.tags);
        Fields::default()
            .with_bytes("tags", tags)
            .with_bytes("numbers", numbers([peer_runs * partitions, partitions]))
    }
}

fn numbers(pair: [usize; 2]) -> [u8; 8] {
    bytemuck::cast(pair.map(|number| number as u32))
}
