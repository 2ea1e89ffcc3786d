//! A caller's function, as two Boolean circuits. docs/wire-format.md has the format.
//!
//! The first runs on every slot alike. Its wires reach the second only by being counted, or as numbers whose
//! maximum is taken. No program can therefore depend on the order of the slots.

use crate::limits::{MAX_GATES, MAX_VALUE_BITS};
use crate::{Code, Result};

/// Bits in each party's share of a count.
pub const COUNT_BITS: usize = 24;

/// Wires 0 and 1 are those constants. The inputs follow, and then a wire for each gate.
pub const FIRST_INPUT: usize = 2;

pub struct Program {
    /// Of an item's values, the receiver's first.
    pub bits: [usize; 2],
    /// Its inputs are the match bit and the values. Its first list is counted, and each other is a number.
    pub(super) per_slot: Netlist,
    /// Its inputs are both shares of each count, and then the maxima. Its one list is the output.
    pub(super) totals: Netlist,
}

#[derive(Clone, Copy)]
pub struct Gate {
    pub inputs: [usize; 2],
    pub output: usize,
}

/// ANDs that can be opened together, and the XORs that follow from them.
#[derive(Default)]
pub struct Layer {
    pub ands: Vec<Gate>,
    pub xors: Vec<Gate>,
}

pub struct Netlist {
    pub wires: usize,
    pub layers: Vec<Layer>,
    pub lists: Vec<Vec<usize>>,
}

/// The next 32-bit number, which must be below `bound`.
fn next(bytes: &mut &[u8], bound: usize) -> Option<usize> {
    let number = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize;
    (number < bound).then_some(number)
}

impl Program {
    pub fn parse(mut bytes: &[u8]) -> Result<Self> {
        Self::read(&mut bytes).ok_or_else(|| {
            Code::InvalidInput
                .error("The circuit is malformed or too large. Make it with hushset/circuit.")
        })
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let bits = [next(bytes, MAX_VALUE_BITS + 1)?, next(bytes, MAX_VALUE_BITS + 1)?];
        let per_slot = Netlist::read(bytes, 1 + bits[0] + bits[1])?;
        let (counted, numbers) = per_slot.lists.split_first()?;
        let totals = Netlist::read(
            bytes,
            2 * COUNT_BITS * counted.len() + numbers.iter().map(Vec::len).sum::<usize>(),
        )?;
        (totals.lists.len() == 1 && numbers.iter().all(|number| !number.is_empty()))
            .then_some(Self { bits, per_slot, totals })
    }
}

impl Netlist {
    fn read(bytes: &mut &[u8], inputs: usize) -> Option<Self> {
        let (mut depths, mut layers) = (vec![0; FIRST_INPUT + inputs], vec![Layer::default()]);
        for _ in 0..next(bytes, MAX_GATES + 1)? {
            let output = depths.len();
            let (first, second) = (next(bytes, 2 * output)?, next(bytes, output)?);
            let (gate, is_and) = (Gate { inputs: [first / 2, second], output }, first % 2);
            depths.push(depths[first / 2].max(depths[second]) + is_and);
            layers.resize_with(layers.len().max(depths[output] + 1), Layer::default);
            let layer = &mut layers[depths[output]];
            if is_and == 1 { &mut layer.ands } else { &mut layer.xors }.push(gate);
        }
        let (mut lists, mut room) = (Vec::new(), MAX_GATES / 16);
        for _ in 0..next(bytes, room)? {
            let length = next(bytes, room + 1)?;
            room -= length;
            lists.push((0..length).map(|_| next(bytes, depths.len())).collect::<Option<_>>()?);
        }
        Some(Self { wires: depths.len(), layers, lists })
    }

    /// The bytes of triples that one run takes, on this many lanes.
    pub fn triple_bytes(&self, lanes: usize) -> usize {
        self.layers.iter().map(|layer| (layer.ands.len() * lanes).div_ceil(8)).sum()
    }
}
