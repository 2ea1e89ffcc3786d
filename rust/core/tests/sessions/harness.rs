use hushset_core::{Code, Error, Fields, Packed, Run, Step};
use hushset_fhe::Desk;
use std::collections::HashSet;

pub const RECEIVER: usize = 0;
pub const SENDER: usize = 1;
pub const OPRFS: [&str; 2] = ["kkrt", "vole"];
pub const DATA: u8 = 0xf9;
pub const END: u8 = 0xfa;

#[derive(Clone, Default)]
pub struct Party {
    pub options: Vec<(&'static str, String)>,
    pub circuit: Option<Vec<u8>>,
    pub items: Vec<Vec<u8>>,
    pub values: Vec<Vec<u8>>,
    pub is_text: bool,
}

impl Party {
    pub fn new(items: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub fn numbered(numbers: impl IntoIterator<Item = usize>) -> Self {
        Self::new(numbers.into_iter().map(|number| format!("user{number}@example.com")))
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.options.retain(|option| option.0 != name);
        self.options.push((name, value.to_string()));
        self
    }

    pub fn with_values(mut self, value: impl Fn(&[u8]) -> Vec<u8>) -> Self {
        self.values = self.items.iter().map(|item| value(item)).collect();
        self.with("operation", "lookup")
    }

    pub fn start(&self, run: &mut Run, side: usize) {
        let mut request = self
            .options
            .iter()
            .fold(Fields::default(), |fields, (name, value)| fields.with(name, value));
        for (name, default) in [
            ("role", ["receiver", "sender"][side]),
            ("operation", "intersect"),
            ("protocol", "kkrt"),
        ] {
            if request.bytes(name).is_none() {
                request = request.with(name, default);
            }
        }
        if let Some(circuit) = &self.circuit {
            request = request.with_bytes("circuit", circuit.clone());
        }
        run.prepare(&request.encode());
        self.items.chunks(50_000).for_each(|batch| run.add_items(pack(batch, self.is_text)));
        self.values.chunks(700).for_each(|batch| run.add_values(pack(batch, false)));
        run.start();
    }

    /// The plaintext answer, in the form of a report's `marks`.
    pub fn marks_against(&self, other: &Self) -> Vec<u8> {
        let (theirs, mut seen): (HashSet<_>, _) = (other.items.iter().collect(), HashSet::new());
        let mark = |item: &Vec<u8>| match (
            item.is_empty() || !theirs.contains(item),
            seen.insert(item.clone()),
        ) {
            (true, _) => 0,
            (false, true) => 1,
            (false, false) => 2,
        };
        self.items.iter().map(mark).collect()
    }
}

fn pack(entries: &[Vec<u8>], is_text: bool) -> Packed {
    let mut packed = Packed::default();
    entries.iter().for_each(|entry| packed.push(entry, is_text));
    packed
}

pub fn runs(seed: Option<u64>, window: usize) -> [Run; 2] {
    [0, 1].map(|side| {
        let mut run = Run::with_window(window);
        seed.into_iter().for_each(|seed| run.seed(2 * seed + side));
        run.open(30_000, None, None);
        run
    })
}

#[derive(Default)]
pub struct Exchange {
    pub outcomes: [Option<Result<Fields, Error>>; 2],
    /// All that each side wrote, before any tampering.
    pub sent: [Vec<u8>; 2],
    pub fractions: [Vec<f32>; 2],
    pub jobs: usize,
}

impl Exchange {
    pub fn report(&self, side: usize) -> &Fields {
        self.outcomes[side].as_ref().unwrap().as_ref().unwrap()
    }

    pub fn error(&self, side: usize) -> &Error {
        self.outcomes[side].as_ref().unwrap().as_ref().unwrap_err()
    }

    pub fn codes(&self) -> [Code; 2] {
        [RECEIVER, SENDER].map(|side| self.error(side).code)
    }

    pub fn lengths(&self) -> [Vec<usize>; 2] {
        [RECEIVER, SENDER]
            .map(|side| self.messages(side).iter().map(|message| message.len()).collect())
    }

    /// The payloads of one side's data frames.
    pub fn messages(&self, side: usize) -> Vec<&[u8]> {
        frames(&self.sent[side])
            .into_iter()
            .filter(|frame| frame[0] == DATA)
            .map(|frame| &frame[12..])
            .collect()
    }
}

pub fn frames(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut frames = Vec::new();
    while let [_, a, b, c, ..] = *bytes {
        frames.push(bytes.split_off(..12 + u32::from_le_bytes([a, b, c, 0]) as usize).unwrap());
    }
    frames
}

/// Steps both runs until neither can move. `deliver` is given the side that wrote, the offset in its
/// stream, the bytes, and the run that they are meant for.
pub fn exchange(
    runs: &mut [Run; 2],
    mut deliver: impl FnMut(usize, usize, Vec<u8>, &mut Run),
) -> Exchange {
    let mut exchange = Exchange::default();
    let (mut has_moved, mut desks) = (true, [Desk::default(), Desk::default()]);
    while std::mem::take(&mut has_moved) {
        for side in [RECEIVER, SENDER] {
            while exchange.outcomes[side].is_none() {
                match runs[side].step() {
                    Step::NeedInput => break,
                    Step::Send(bytes) => {
                        let offset = exchange.sent[side].len();
                        exchange.sent[side].extend_from_slice(&bytes);
                        deliver(side, offset, bytes, &mut runs[1 - side]);
                    }
                    Step::Progress(progress) => exchange.fractions[side].push(progress.fraction),
                    Step::Job(job) => {
                        exchange.jobs += 1;
                        runs[side].finish_job(hushset_core::perform_job(&job));
                    }
                    Step::Opened(_) | Step::Proposal(_) | Step::Demand(_) => {}
                    Step::Errand(job) => {
                        let result = desks[side].perform(&job, 1);
                        match Fields::decode(&result).unwrap().text("code") {
                            Some(code) => runs[side].abort(Code::from_name(code), None),
                            None => runs[side].finish_errand(result),
                        }
                    }
                    Step::Done(report) => exchange.outcomes[side] = Some(Ok(report)),
                    Step::Failed(error) => exchange.outcomes[side] = Some(Err(error)),
                }
                has_moved = true;
            }
        }
    }
    exchange
}

pub fn faithfully(_: usize, _: usize, bytes: Vec<u8>, peer: &mut Run) {
    peer.feed(&bytes);
}

/// Every test runs with a window of one frame, the hardest case for flow control.
pub fn started(seed: Option<u64>, receiver: &Party, sender: &Party) -> [Run; 2] {
    let mut runs = runs(seed, 0);
    receiver.start(&mut runs[RECEIVER], RECEIVER);
    sender.start(&mut runs[SENDER], SENDER);
    runs
}

pub fn perform(seed: u64, receiver: &Party, sender: &Party) -> Exchange {
    exchange(&mut started(Some(seed), receiver, sender), faithfully)
}

/// Rewrites one side's `target`th data frame, and repairs its header so that only the layers above
/// the framing can notice.
pub fn rewriting(
    writer: usize,
    target: u64,
    mut edit: impl FnMut(&mut Vec<u8>),
) -> impl FnMut(usize, usize, Vec<u8>, &mut Run) {
    let mut number = 0;
    move |side, _, bytes, peer| {
        for frame in frames(&bytes) {
            let is_counted = side == writer && frame[0] == DATA;
            number += u64::from(is_counted);
            if !is_counted || number != target {
                peer.feed(frame);
                continue;
            }
            let mut payload = frame[12..].to_vec();
            edit(&mut payload);
            let lead = u32::from(DATA) | (payload.len() as u32) << 8;
            let checksum = xxhash_rust::xxh3::xxh3_128_with_seed(&payload, number) as u32;
            peer.feed(&[bytemuck::bytes_of(&[lead, !lead, checksum]), &payload].concat());
        }
    }
}
