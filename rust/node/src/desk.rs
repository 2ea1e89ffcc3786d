//! A [`hushset_fhe::Desk`], whose jobs run on threads of their own.

use napi::Env;
use napi::bindgen_prelude::{Buffer, Error, Object, Result};
use napi_derive::napi;
use std::sync::{Arc, Mutex, PoisonError};
use zeroize::Zeroizing;

#[napi]
#[derive(Default)]
pub struct Desk(Arc<Mutex<hushset_fhe::Desk>>);

#[napi]
impl Desk {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Resolves to the job's result. A query that panics leaves the polynomials as they were, so the next may go on.
    #[napi(catch_unwind)]
    pub fn perform<'env>(&self, env: &'env Env, job: &[u8], threads: u32) -> Result<Object<'env>> {
        let (desk, job) = (self.0.clone(), Zeroizing::new(job.to_vec()));
        let (deferred, promise) = env.create_deferred()?;
        std::thread::Builder::new().spawn(move || {
            let perform = || {
                desk.lock().unwrap_or_else(PoisonError::into_inner).perform(&job, threads as usize)
            };
            match std::panic::catch_unwind(perform) {
                Ok(result) => deferred.resolve(|_| Ok(Buffer::from(result))),
                Err(_) => deferred.reject(Error::from_reason("a job panicked")),
            }
        })?;
        Ok(promise)
    }
}
