//! The WebAssembly module. It mirrors [`hushset_core::Run`], where each method is documented.

#![allow(missing_docs)]

#[cfg(target_arch = "wasm32")]
mod heap;

use hushset_core::{Code, Packed, Payload};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_name = performJob)]
pub fn perform_job(job: Vec<u8>) -> Vec<u8> {
    hushset_core::perform_job(&zeroize::Zeroizing::new(job))
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Run {
    core: hushset_core::Run,
    payload: Payload,
}

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&mut self, timeout_ms: u32, token: Option<String>, note: Option<String>) {
        self.core.open(timeout_ms, token.as_deref(), note.as_deref());
    }

    pub fn feed(&mut self, bytes: &[u8]) -> bool {
        self.core.feed(bytes)
    }

    #[wasm_bindgen(js_name = feedEnd)]
    pub fn feed_end(&mut self) {
        self.core.feed_end();
    }

    pub fn prepare(&mut self, request: &[u8]) {
        self.core.prepare(request);
    }

    #[wasm_bindgen(js_name = addItems)]
    pub fn add_items(&mut self, bytes: Vec<u8>, lengths: Vec<u32>, is_text: Vec<u8>) {
        self.core.add_items(Packed { bytes, lengths, is_text });
    }

    #[wasm_bindgen(js_name = addValues)]
    pub fn add_values(&mut self, bytes: Vec<u8>, lengths: Vec<u32>, is_text: Vec<u8>) {
        self.core.add_values(Packed { bytes, lengths, is_text });
    }

    pub fn start(&mut self) {
        self.core.start();
    }

    #[wasm_bindgen(js_name = usePool)]
    pub fn use_pool(&mut self) {
        self.core.use_pool();
    }

    #[wasm_bindgen(js_name = finishJob)]
    pub fn finish_job(&mut self, result: Vec<u8>) {
        self.core.finish_job(result);
    }

    #[wasm_bindgen(js_name = keepAlive)]
    pub fn keep_alive(&mut self) {
        self.core.keep_alive();
    }

    #[wasm_bindgen(js_name = finishErrand)]
    pub fn finish_errand(&mut self, result: Vec<u8>) {
        self.core.finish_errand(result);
    }

    pub fn admit(&mut self) {
        self.core.admit();
    }

    pub fn abort(&mut self, code: &str, retry_after_ms: Option<u32>) {
        self.core.abort(Code::from_name(code), retry_after_ms);
    }

    /// Gives the step's number, and keeps its payload for `take_payload`.
    pub fn step(&mut self) -> u8 {
        let (number, payload) = self.core.step().encode();
        self.payload = payload;
        number
    }

    #[wasm_bindgen(js_name = takePayload)]
    pub fn take_payload(&mut self) -> js_sys::Uint8Array {
        std::mem::take(&mut self.payload).bytes().into()
    }
}

#[cfg(feature = "seeded")]
#[wasm_bindgen]
impl Run {
    pub fn seed(&mut self, seed: u32) {
        self.core.seed(seed.into());
    }

    pub fn trap(&self) {
        panic!("a test asked for a trap");
    }
}
