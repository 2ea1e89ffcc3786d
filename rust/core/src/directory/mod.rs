//! Contact discovery by download. The server publishes a tag for each of its items, and a client
//! that has had its own items evaluated obliviously looks for their tags at home.
//!
//! Nothing here keeps state. Each step is a job from [`Fields`] to `Fields`, which any thread or
//! Worker can do, and the host holds the tables and carries the messages.

mod client;
mod code;
mod entry;
mod server;
mod table;
#[cfg(test)]
mod tests;
mod voprf;

pub use entry::OVERHEAD;

use crate::job::{self, Job};
use crate::{Fields, Result};
use hushset_kernels::Backend;
use hushset_kernels::blake3::Hasher;

/// Does the job that `task` names. A failure has the fields `code` and `message`.
///
/// A job or its result may hold a key, so wipe both afterwards.
pub fn perform_directory_job(job: &[u8]) -> Vec<u8> {
    job::perform_with(job, perform)
}

fn perform(job: &Job) -> Result<Fields> {
    match job.bytes("task")? {
        b"publicKey" => server::public_key(job),
        b"enrol" => server::enrol(job),
        b"merge" => server::merge(job),
        b"evaluate" => server::evaluate(job),
        b"prove" => server::prove(job),
        b"blind" => client::blind(job),
        b"finalize" => client::finalize(job),
        b"verify" => client::verify(job),
        b"search" => client::search(job),
        b"open" => client::open(job),
        b"digest" => digest(job),
        b"name" => Ok(Fields::default().with("name", name_of(job.bytes("file")?))),
        _ => Err(job::malformed()),
    }
}

/// The 128-bit digests of items under both parties' nonces, by which the command splits a large file.
fn digest(job: &Job) -> Result<Fields> {
    let salt = blake3::derive_key("hushset 1 bucket", job.bytes("nonces")?);
    let (bytes, lengths) = (job.bytes("items")?, job.list("itemLengths")?);
    let lengths: Vec<_> = lengths.iter().map(|&length| u32::from_le_bytes(length)).collect();
    let mut digests = vec![0; lengths.len()];
    Hasher::new(Backend::best(), &salt).hash_packed(bytes, &lengths, &mut digests);
    Ok(Fields::default().with_bytes("digests", bytemuck::cast_slice(&digests)))
}

/// A published file is named by its content: 128 bits of BLAKE3, in hex.
fn name_of(file: &[u8]) -> String {
    blake3::hash(file).to_hex()[..32].into()
}
