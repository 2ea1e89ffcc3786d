//! The client's jobs: hiding its items, checking the answer, and looking in the published files.

use super::code::Code;
use super::entry;
use super::voprf::{self, Part};
use crate::curve::group;
use crate::items::Packed;
use crate::job::{Job, malformed};
use crate::suite::Rng;
use crate::{Fields, Result};
use curve25519_dalek::Scalar;
use zeroize::Zeroizing;

/// Each item has a blind of its own, so its point is uniform whatever the item and the others are.
pub fn blind(job: &Job) -> Result<Fields> {
    let (items, mut rng) = (job.items()?, Rng::from_os()?);
    let blinds =
        Zeroizing::new(items.iter().map(|_| *group::random_scalar(&mut rng)).collect::<Vec<_>>());
    Ok(Fields::default()
        .with_bytes("blinded", voprf::blind(&items, &blinds)?.into_flattened())
        .with_bytes(
            "blinds",
            blinds.iter().map(Scalar::to_bytes).collect::<Vec<_>>().into_flattened(),
        ))
}

/// Unblinds the part of a query that starts at the index `first`, and gives its shares of the proof's sums.
pub fn finalize(job: &Job) -> Result<Fields> {
    let (items, blinded, evaluated) = (job.items()?, job.list("blinded")?, job.list("evaluated")?);
    let blinds = job.list("blinds")?.iter().map(|&bytes| Scalar::from_bytes_mod_order(bytes));
    let blinds = Zeroizing::new(blinds.collect::<Vec<_>>());
    if [blinds.len(), blinded.len(), evaluated.len()] != [items.len(); 3] {
        return Err(malformed());
    }
    let part = Part {
        public_key: job.array("publicKey")?,
        first: job.number("first")?,
        blinded,
        evaluated,
    };
    let [blinded_sum, evaluated_sum] = part.sums()?.map(|sum| sum.compress().0);
    let outputs = voprf::finalize(&items, &blinds, evaluated)?;
    Ok(Fields::default()
        .with_bytes("blindedSum", blinded_sum)
        .with_bytes("evaluatedSum", evaluated_sum)
        .with_bytes("tags", outputs.iter().flat_map(entry::tag).collect::<Vec<_>>())
        .with_bytes("outputs", outputs.as_flattened()))
}

pub fn verify(job: &Job) -> Result<Fields> {
    let sums = [job.total("blindedSums")?, job.total("evaluatedSums")?];
    voprf::verify(job.array("publicKey")?, sums, bytemuck::cast_ref(job.array::<64>("proof")?))?;
    Ok(Fields::default())
}

/// Gives each tag's row in a shard as a signed 32-bit number, or −1.
pub fn search(job: &Job) -> Result<Fields> {
    let code = Code { count: job.number("count")?, shard_bits: job.number("shardBits")? as u32 };
    let rows = code.search(job.bytes("code")?, job.list("tags")?)?;
    let numbers = rows.iter().flat_map(|row| row.map_or(-1, |row| row as i32).to_le_bytes());
    Ok(Fields::default().with_bytes("rows", numbers.collect::<Vec<_>>()))
}

/// Opens the sealed labels, which are the job's items, with the OPRF output of each.
pub fn open(job: &Job) -> Result<Fields> {
    let mut labels = Packed::default();
    for (sealed, output) in job.items()?.into_iter().zip(job.list("outputs")?) {
        let mut copy = sealed.to_vec();
        let label = entry::open(output, &mut copy)?;
        labels.push(label.bytes, label.is_text);
    }
    Ok(labels.add_to(Fields::default()))
}
