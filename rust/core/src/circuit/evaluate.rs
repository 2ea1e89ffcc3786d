//! Runs a program: on the slots, a chunk at a time, and then on the totals.
//!
//! A chunk takes a round for each layer of ANDs. Chunks are as large as a fixed amount of memory allows.

use super::gmw::{self, Gmw};
use super::program::{COUNT_BITS, FIRST_INPUT, Netlist, Program};
use super::{Matches, count};
use crate::Result;
use crate::bits::{Bits, bit, xor_into};
use crate::context::{Context, slices};
use hushset_kernels::Secret;
use std::ops::Range;

/// The planes of all a chunk's wires.
const CHUNK_BYTES: usize = 8 << 20;

/// Slots in a chunk, by whole bytes.
fn lanes_for(program: &Program, slots: usize) -> usize {
    let planes =
        program.per_slot.wires + program.per_slot.lists.iter().map(Vec::len).sum::<usize>();
    let chunks = slots.div_ceil(8).div_ceil(CHUNK_BYTES / planes);
    8 * slots.div_ceil(8).div_ceil(chunks)
}

/// At least as many as are used.
pub fn ots_for(program: &Program, slots: usize) -> u64 {
    let (lanes, lists) = (lanes_for(program, slots), &program.per_slot.lists);
    let [chunks, stride, counted] =
        [slots.div_ceil(lanes), lanes / 8, lists[0].len()].map(|count| count as u64);
    let compared: u64 = lists[1..].iter().map(|number| number.len() as u64).sum();
    let triples = chunks * program.per_slot.triple_bytes(lanes) as u64
        + program.totals.triple_bytes(1) as u64;
    gmw::ots_for(triples + 4 * compared * (chunks * stride + 32)) + chunks * 8 * stride * counted
}

pub async fn evaluate(
    run: &mut Context,
    matches: &mut Matches,
    program: &Program,
) -> Result<Vec<u8>> {
    let (slots, lists) = (matches.shape.slots(), &program.per_slot.lists);
    let (lanes, mut counts) = (lanes_for(program, slots), vec![0u32; lists[0].len()]);
    let mut maxima = vec![Vec::new(); lists.len() - 1];
    for (number, chunk) in slices(slots, lanes).enumerate() {
        run.part(number, slots.div_ceil(lanes));
        let mut wires = Wires::new(&program.per_slot, lanes, matches.gmw.ones());
        wires.load(run, matches, program.bits, chunk).await;
        wires.run(run, &mut matches.gmw, &program.per_slot).await?;
        let counted = wires.gather(&lists[0]);
        let shares =
            count::ones(run, &mut matches.gmw.ots, &counted, [counts.len(), lanes], COUNT_BITS)
                .await?;
        counts
            .iter_mut()
            .zip(shares.iter())
            .for_each(|(count, share)| *count = count.wrapping_add(*share));
        for (best, list) in maxima.iter_mut().zip(&lists[1..]) {
            let planes = wires.gather(list);
            *best = if number == 0 {
                planes
            } else {
                matches.gmw.larger(run, best, &planes, lanes / 8).await?
            };
        }
    }

    let mut inputs = Vec::new();
    for count in counts {
        let shares = u64::from(count % (1 << COUNT_BITS)) << (COUNT_BITS * matches.side);
        inputs.extend((0..2 * COUNT_BITS).map(|bit| (shares >> bit) as u8));
    }
    for planes in maxima {
        inputs.extend(matches.gmw.largest(run, planes, lanes / 8).await?);
    }
    let mut wires = Wires::new(&program.totals, 1, matches.gmw.ones());
    wires.planes[FIRST_INPUT..][..inputs.len()].copy_from_slice(&inputs);
    wires.run(run, &mut matches.gmw, &program.totals).await?;
    // The other lanes hold leftovers, which must not be opened.
    Ok(wires.gather(&program.totals.lists[0]).into_iter().map(|lanes| lanes & 1).collect())
}

/// Our share of every wire, in one lane or in whole bytes of them.
struct Wires {
    planes: Secret<u8>,
    lanes: usize,
}

impl Wires {
    fn new(netlist: &Netlist, lanes: usize, ones: u8) -> Self {
        let mut wires = Self { planes: Secret::zeros(netlist.wires * lanes.div_ceil(8)), lanes };
        wires.plane_mut(1).fill(ones);
        wires
    }

    fn span(&self, wire: usize) -> Range<usize> {
        wire * self.lanes.div_ceil(8)..(wire + 1) * self.lanes.div_ceil(8)
    }

    fn plane_mut(&mut self, wire: usize) -> &mut [u8] {
        let span = self.span(wire);
        &mut self.planes[span]
    }

    fn gather(&self, wires: &[usize]) -> Vec<u8> {
        wires.iter().map(|&wire| &self.planes[self.span(wire)]).collect::<Vec<_>>().concat()
    }

    /// Lanes past the last slot stay zero, and so match nothing.
    async fn load(
        &mut self,
        run: &Context,
        matches: &Matches,
        bits: [usize; 2],
        chunk: Range<usize>,
    ) {
        xor_into(self.plane_mut(FIRST_INPUT), &matches.bits.as_bytes()[chunk.start / 8..]);
        let [first, second] = matches.shape.words;
        let sources = (0..bits[0]).chain(64 * first..64 * first + bits[1]);
        for (wire, source) in (FIRST_INPUT + 1..).zip(sources) {
            let (plane, words) = (
                self.plane_mut(wire),
                &matches.payloads[chunk.start * (first + second) + source / 64..],
            );
            for (lane, word) in words.iter().step_by(first + second).take(chunk.len()).enumerate() {
                plane[lane / 8] |= ((word >> (source % 64)) as u8 & 1) << (lane % 8);
            }
            run.checkpoint().await;
        }
    }

    async fn run(&mut self, run: &mut Context, gmw: &mut Gmw, netlist: &Netlist) -> Result<()> {
        gmw.stock(run, netlist.triple_bytes(self.lanes)).await?;
        for layer in &netlist.layers {
            let [x, y] = [0, 1].map(|input| {
                self.pack(&layer.ands.iter().map(|gate| gate.inputs[input]).collect::<Vec<_>>())
            });
            let products = gmw.and(run, &x, &y).await?;
            for (number, gate) in layer.ands.iter().enumerate() {
                let (lone, span) = ([bit(&products, number)], self.span(number));
                let product = if self.lanes == 1 { &lone } else { &products[span] };
                self.plane_mut(gate.output).copy_from_slice(product);
            }
            for gate in &layer.xors {
                let ([x, y], start) =
                    (gate.inputs.map(|wire| self.span(wire)), self.span(gate.output).start);
                let (earlier, output) = self.planes.split_at_mut(start);
                xor_into(output, &earlier[x]);
                xor_into(output, &earlier[y]);
            }
            run.checkpoint().await;
        }
        Ok(())
    }

    /// As `gather`, but lone lanes go eight to a byte.
    fn pack(&self, wires: &[usize]) -> Vec<u8> {
        if self.lanes > 1 {
            return self.gather(wires);
        }
        let mut bits = Bits::zeros(wires.len());
        wires
            .iter()
            .enumerate()
            .for_each(|(number, &wire)| bits.put(number, self.planes[wire] & 1 == 1));
        bits.as_bytes().to_vec()
    }
}
