//! The server's jobs: making tables from its items, and answering a client's points.

use super::code::Code as TagCode;
use super::table::{self, Rows};
use super::voprf::{Part, ServerKey};
use super::{entry, name_of};
use crate::curve::group;
use crate::job::{Job, malformed};
use crate::limits::{MAX_DIRECTORY_ITEM, MAX_LABEL};
use crate::suite::Rng;
use crate::{Code, Fields, Result};

fn key(job: &Job) -> Result<ServerKey> {
    Ok(ServerKey::derive(job.array("key")?, b"hushset 1 directory"))
}

pub fn public_key(job: &Job) -> Result<Fields> {
    Ok(Fields::default().with_bytes("publicKey", key(job)?.public))
}

fn check_lengths(
    what: &str,
    first: usize,
    mut lengths: impl Iterator<Item = usize>,
    most: usize,
) -> Result<()> {
    match lengths.position(|length| length > most) {
        None => Ok(()),
        Some(index) => Err(Code::LimitExceeded.error(format!(
            "The {what} at position {} is longer than {most} bytes. Shorten it.",
            first + index
        ))),
    }
}

/// Stages a batch of the input, whose first position is `first`. The rows come in order of their
/// tags' first bytes, and `ends` says where those with each of the 256 end.
pub fn enrol(job: &Job) -> Result<Fields> {
    let (items, first) = (job.items()?, job.number("first")?);
    let labels = if job.has("labels") { job.labels()? } else { Vec::new() };
    check_lengths("item", first, items.iter().map(|item| item.len()), MAX_DIRECTORY_ITEM)?;
    check_lengths("label", first, labels.iter().map(|label| label.bytes.len()), MAX_LABEL)?;
    let (kept, inputs): (Vec<_>, Vec<_>) =
        items.iter().copied().enumerate().filter(|(_, item)| !item.is_empty()).unzip();
    let (mut rng, mut groups, mut longest) = (Rng::from_os()?, vec![Vec::new(); 256], 0);
    for (&index, output) in kept.iter().zip(key(job)?.evaluate(&inputs)?.iter()) {
        let tag = entry::tag(output);
        let group = &mut groups[usize::from(tag[0])];
        group.extend(tag);
        if let Some(&label) = labels.get(index) {
            table::stage_label(output, (first + index) as u32, label, &mut rng, group);
            longest = longest.max(label.bytes.len());
        }
    }
    let mut end = 0;
    let ends = groups.iter().flat_map(|group| {
        end += group.len() as u32;
        end.to_le_bytes()
    });
    Ok(Fields::default()
        .with_bytes("ends", ends.collect::<Vec<_>>())
        .with_bytes("rows", groups.concat())
        .with("skipped", items.len() - kept.len())
        .with("longest", longest))
}

/// Merges `tables`, then `removed`, then `added`, into one file. With `shardBits` that is a shard,
/// which has its tags in code, and otherwise a change, which has them whole.
pub fn merge(job: &Job) -> Result<Fields> {
    let (mut rows, width, is_shard) = (Rows::default(), job.number("width")?, job.has("shardBits"));
    rows.read_tables(job.bytes("tables")?).ok_or_else(malformed)?;
    rows.read_removals(job.list("removed")?);
    rows.read_staged(job.bytes("added")?, width > 0).ok_or_else(malformed)?;
    let table = rows.merge(width, !is_shard, &mut Rng::from_os()?)?;
    let mut file = if is_shard {
        TagCode { count: table.tags.len(), shard_bits: job.number("shardBits")? as u32 }
            .encode(&table.tags)
    } else {
        table.tags.as_flattened().into()
    };
    file.extend(table.labels);
    Ok(Fields::default()
        .with("name", name_of(&file))
        .with_bytes("file", file)
        .with_bytes("tags", table.tags.into_flattened())
        .with("duplicates", table.duplicates))
}

/// Evaluates the part of a query that starts at the index `first`.
pub fn evaluate(job: &Job) -> Result<Fields> {
    let (key, blinded) = (key(job)?, job.list("blinded")?);
    let evaluated = key.evaluate_blinded(blinded)?;
    let part = Part {
        public_key: &key.public,
        first: job.number("first")?,
        blinded,
        evaluated: &evaluated,
    };
    Ok(Fields::default()
        .with_bytes("blindedSum", part.blinded_sum()?.compress().0)
        .with_bytes("evaluated", evaluated.into_flattened()))
}

pub fn prove(job: &Job) -> Result<Fields> {
    let nonce = group::random_scalar(&mut Rng::from_os()?);
    Ok(Fields::default()
        .with_bytes("proof", key(job)?.prove(job.total("blindedSums")?, &nonce).as_flattened()))
}
