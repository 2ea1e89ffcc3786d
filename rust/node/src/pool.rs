//! Runs the core's jobs on threads that all sessions share, one for each core.
//!
//! Node's own pool has four threads, which file access and DNS also wait for.

use napi::Env;
use napi::bindgen_prelude::{Buffer, Error, Object, Result, Uint8Array};
use napi_derive::napi;
use rayon::prelude::*;
use zeroize::Zeroizing;

/// Resolves to the jobs' results in order, having used at most `threads` threads.
#[napi(catch_unwind)]
pub fn perform_jobs(env: &Env, jobs: Vec<Uint8Array>, threads: u32) -> Result<Object<'_>> {
    share_out(env, jobs, threads, hushset_core::perform_job)
}

/// The same, for the jobs of a directory.
#[napi(catch_unwind)]
pub fn perform_directory_jobs(
    env: &Env,
    jobs: Vec<Uint8Array>,
    threads: u32,
) -> Result<Object<'_>> {
    share_out(env, jobs, threads, hushset_core::perform_directory_job)
}

fn share_out(
    env: &Env,
    jobs: Vec<Uint8Array>,
    threads: u32,
    perform_job: fn(&[u8]) -> Vec<u8>,
) -> Result<Object<'_>> {
    let jobs: Vec<_> = jobs.iter().map(|job| Zeroizing::new(job.to_vec())).collect();
    let share = jobs.len().div_ceil(threads.max(1) as usize).max(1);
    let (deferred, promise) = env.create_deferred()?;
    rayon::spawn(move || {
        let perform = |jobs: &[Zeroizing<Vec<u8>>]| {
            jobs.iter().map(|job| perform_job(job)).collect::<Vec<_>>()
        };
        match std::panic::catch_unwind(|| {
            jobs.par_chunks(share).flat_map_iter(perform).collect::<Vec<_>>()
        }) {
            Ok(results) => {
                deferred.resolve(|_| Ok(results.into_iter().map(Buffer::from).collect::<Vec<_>>()))
            }
            Err(_) => deferred.reject(Error::from_reason("a job panicked")),
        }
    });
    Ok(promise)
}
