//! Fills the slots. In each, the parties get a comparand, equal if it holds a common item, and shares of
//! that item's payloads.
//!
//! In a pass, the host cuckoo-hashes its items, and each bin is a slot. The guest draws a target for each bin,
//! and programs an OPPRF so that all its own items in that bin give the target. Its payloads ride in the same
//! hint, masked bin by bin (section 6).
//!
//! The OPRF's input is the item with its hash index, and the hint's key is the OPRF's output. Keyed by the
//! item alone, the host could read all of an item's bins, and recognise a member by that.

use super::shape::{Method, Shape, Sharing};
use super::{RECEIVER, SENDER};
use crate::Result;
use crate::context::{Context, SLICE, slices};
use crate::hashing::simple::with_way;
use crate::hashing::{Placement, Positions, cuckoo};
use crate::items::Digests;
use crate::opprf::{self, Format, Kind};
use crate::oprf::{binned, vole};
use hushset_kernels::{Block, Secret};
use std::ops::Range;

/// One party's items, each with its words.
#[derive(Clone, Copy)]
pub struct List<'a> {
    pub digests: &'a [Block],
    pub payloads: &'a [u64],
}

/// The items that found no bin, and dummies up to the stash's size.
#[derive(Default)]
struct Stash {
    digests: Vec<Block>,
    payloads: Vec<u64>,
}

impl Stash {
    fn list(&self) -> List<'_> {
        List { digests: &self.digests, payloads: &self.payloads }
    }
}

pub struct Slots {
    shape: Shape,
    side: usize,
    pub comparands: Secret<u64>,
    pub payloads: Secret<u64>,
}

pub async fn fill(run: &mut Context, shape: Shape, side: usize, list: List<'_>) -> Result<Slots> {
    let [comparands, payloads] = [1, shape.words[0] + shape.words[1]]
        .map(|words| Secret::with_capacity(words * shape.slots()));
    let (mut slots, mut stash) = (Slots { shape, side, comparands, payloads }, Stash::default());
    let hosts: &[usize] =
        if shape.method == Method::Dual { &[RECEIVER, SENDER] } else { &[RECEIVER] };
    for &host in hosts {
        match (host == side, host) {
            (true, _) => stash = slots.host(run, list).await?,
            (false, RECEIVER) => slots.program(run, list).await?,
            (false, _) => slots.program(run, stash.list()).await?,
        }
    }
    slots.pair_up(run, if hosts.contains(&side) { stash.list() } else { list }).await;
    Ok(slots)
}

impl Slots {
    /// Where one party's words lie in a slot's.
    fn words(&self, slot: usize, side: usize) -> Range<usize> {
        let [first, second] = self.shape.words;
        let start = slot * (first + second) + side * first;
        start..start + self.shape.words[side]
    }

    /// Adds a slot with our item's payload, or none, and zero as our share of the peer's.
    fn push(&mut self, comparand: u64, list: List, item: Option<usize>) {
        let (slot, words) = (self.comparands.len(), self.shape.words[self.side]);
        self.comparands.push(comparand);
        let (end, own) = (self.words(slot, SENDER).end, self.words(slot, self.side));
        self.payloads.resize(end, 0);
        if let Some(item) = item {
            self.payloads[own].copy_from_slice(&list.payloads[item * words..][..words]);
        }
    }

    fn format(&self, host: usize) -> Format {
        let shape = self.shape;
        let programmed =
            if host == RECEIVER { shape.sizes[SENDER] } else { shape.tables[RECEIVER].stash };
        let kind = if shape.method == Method::Fast { Kind::Store } else { Kind::Polynomials };
        Format {
            kind,
            keys: shape.ways() * programmed,
            bits: 64 * shape.words[1 - host] + shape.width(),
        }
    }

    async fn host(&mut self, run: &mut Context, list: List<'_>) -> Result<Stash> {
        let (table, format, seed) =
            (self.shape.tables[self.side], self.format(self.side), run.rng.random());
        run.channel.send(bytemuck::bytes_of(&seed)).await;
        let positions = Positions::new(seed, table.bins, self.shape.ways());
        let (placements, stashed) =
            cuckoo::place(run, &positions, list.digests, table.stash).await?;

        // An empty bin keeps a random comparand.
        let (mut inputs, mut occupied) = (Vec::with_capacity(list.digests.len()), Vec::new());
        for placements in placements.chunks(SLICE) {
            for &placement in placements {
                let item = (placement != Placement::NONE).then(|| placement.item());
                if let Some(item) = item {
                    inputs.push(with_way(list.digests[item], placement.way()));
                    occupied.push(self.comparands.len() as u32);
                }
                self.push(run.rng.random(), list, item);
            }
            run.checkpoint().await;
        }
        run.part(0, 2);
        let keys = if format.kind == Kind::Store {
            vole::receive(run, Digests::narrow(&inputs)).await?
        } else {
            binned::learn(run, list.digests, placements, format.keys).await?.outputs
        };
        run.part(1, 2);
        opprf::receive(run, format, &keys, &mut |number, record| {
            let (slot, (target, payload)) =
                (occupied[number] as usize, record.split_last().expect("it has a target"));
            let words = self.words(slot, 1 - self.side);
            self.payloads[words].copy_from_slice(payload);
            self.comparands[slot] = *target;
        })
        .await?;
        run.discard(keys).await;

        let (words, mut stash) = (self.shape.words[self.side], Stash::default());
        for item in stashed {
            stash.digests.push(list.digests[item]);
            stash.payloads.extend(&list.payloads[item * words..][..words]);
        }
        stash.digests.resize_with(table.stash, || run.rng.random());
        stash.payloads.resize(table.stash * words, 0);
        Ok(stash)
    }

    async fn program(&mut self, run: &mut Context, list: List<'_>) -> Result<()> {
        let (shape, host, first) = (self.shape, 1 - self.side, self.comparands.len());
        let (ways, format, mut work) = (shape.ways(), self.format(host), 0);
        let positions =
            Positions::new(run.channel.receive_value().await?, shape.tables[host].bins, ways);
        for slot in first..first + positions.bins() {
            self.push(run.rng.random(), list, None);
            let masks = self.words(slot, self.side);
            self.payloads[masks].fill_with(|| run.rng.random());
            run.tally(&mut work, 8 * shape.words[self.side]).await;
        }
        run.part(0, 2);
        let mut keys = Secret::with_capacity(format.keys);
        if format.kind == Kind::Store {
            for digests in list.digests.chunks(4 * SLICE) {
                keys.extend(
                    digests
                        .iter()
                        .flat_map(|&digest| (0..ways).map(move |way| with_way(digest, way))),
                );
                run.checkpoint().await;
            }
            keys = vole::send(run, Digests::narrow(&keys), shape.sizes[host]).await?;
        } else {
            let mut evaluated = binned::evaluate(run, list.digests, &positions).await?;
            for items in slices(list.digests.len(), SLICE) {
                keys.extend_from_slice(evaluated.take(items.len()));
                run.checkpoint().await;
            }
            evaluated.discard(run).await;
        }
        run.part(1, 2);
        opprf::send(run, format, keys, &|number, record| {
            let (item, words) = (number / ways, shape.words[self.side]);
            let slot = first + positions.of(list.digests[item])[number % ways] as usize;
            let (values, masks) =
                (&list.payloads[item * words..], &self.payloads[self.words(slot, self.side)]);
            for (word, (value, mask)) in record.iter_mut().zip(values.iter().zip(masks)) {
                *word = if shape.sharing == Sharing::Xor {
                    value ^ mask
                } else {
                    value.wrapping_sub(*mask)
                };
            }
            record[words] = self.comparands[slot];
        })
        .await
    }

    /// A slot for each pair of a stashed item and a rival. Their digests are the comparands.
    async fn pair_up(&mut self, run: &Context, list: List<'_>) {
        let (rivals, mut work) = (self.shape.stash_rivals(), 0);
        for pair in 0..self.shape.tables[RECEIVER].stash * rivals {
            let item = if self.side == RECEIVER { pair / rivals } else { pair % rivals };
            self.push((list.digests[item] >> 64) as u64, list, Some(item));
            run.tally(&mut work, 8 * (self.shape.words[0] + self.shape.words[1])).await;
        }
    }
}
