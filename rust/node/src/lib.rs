//! The Node addon. It mirrors [`hushset_core::Run`], where each method is documented.

#![allow(missing_docs)]

pub mod desk;
pub mod pool;

use hushset_core::{Code, Packed, Payload};
use napi::Env;
use napi::bindgen_prelude::{BufferSlice, Result};
use napi_derive::napi;

#[napi]
#[derive(Default)]
pub struct Run {
    core: hushset_core::Run,
    payload: Payload,
}

fn packed(bytes: &[u8], lengths: &[u32], is_text: &[u8]) -> Packed {
    Packed { bytes: bytes.into(), lengths: lengths.into(), is_text: is_text.into() }
}

#[napi]
impl Run {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    #[napi(catch_unwind)]
    pub fn open(&mut self, timeout_ms: u32, token: Option<String>, note: Option<String>) {
        self.core.open(timeout_ms, token.as_deref(), note.as_deref());
    }

    #[napi(catch_unwind)]
    pub fn feed(&mut self, bytes: &[u8]) -> bool {
        self.core.feed(bytes)
    }

    #[napi(catch_unwind)]
    pub fn feed_end(&mut self) {
        self.core.feed_end();
    }

    #[napi(catch_unwind)]
    pub fn prepare(&mut self, request: &[u8]) {
        self.core.prepare(request);
    }

    #[napi(catch_unwind)]
    pub fn add_items(&mut self, bytes: &[u8], lengths: &[u32], is_text: &[u8]) {
        self.core.add_items(packed(bytes, lengths, is_text));
    }

    #[napi(catch_unwind)]
    pub fn add_values(&mut self, bytes: &[u8], lengths: &[u32], is_text: &[u8]) {
        self.core.add_values(packed(bytes, lengths, is_text));
    }

    #[napi(catch_unwind)]
    pub fn start(&mut self) {
        self.core.start();
    }

    #[napi(catch_unwind)]
    pub fn use_pool(&mut self) {
        self.core.use_pool();
    }

    #[napi(catch_unwind)]
    pub fn finish_job(&mut self, result: &[u8]) {
        self.core.finish_job(result.into());
    }

    #[napi(catch_unwind)]
    pub fn finish_errand(&mut self, result: &[u8]) {
        self.core.finish_errand(result.into());
    }

    #[napi(catch_unwind)]
    pub fn keep_alive(&mut self) {
        self.core.keep_alive();
    }

    #[napi(catch_unwind)]
    pub fn admit(&mut self) {
        self.core.admit();
    }

    #[napi(catch_unwind)]
    pub fn abort(&mut self, code: String, retry_after_ms: Option<u32>) {
        self.core.abort(Code::from_name(&code), retry_after_ms);
    }

    /// Gives the step's number, and keeps its payload for `take_payload`.
    #[napi(catch_unwind)]
    pub fn step(&mut self) -> u8 {
        let (number, payload) = self.core.step().encode();
        self.payload = payload;
        number
    }

    #[napi(catch_unwind)]
    pub fn take_payload<'env>(&mut self, env: &'env Env) -> Result<BufferSlice<'env>> {
        BufferSlice::copy_from(env, std::mem::take(&mut self.payload).bytes())
    }

    /// Releases the run's memory now, without waiting for the garbage collector.
    #[napi(catch_unwind)]
    pub fn free(&mut self) {
        *self = Self::default();
    }
}

#[cfg(feature = "seeded")]
#[napi]
impl Run {
    #[napi]
    pub fn seed(&mut self, seed: u32) {
        self.core.seed(seed.into());
    }

    #[napi(catch_unwind)]
    pub fn trap(&self) {
        panic!("a test asked for a panic");
    }
}
