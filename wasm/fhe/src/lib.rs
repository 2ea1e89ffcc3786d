//! The WebAssembly module of the homomorphic protocols, which is loaded only when one of them runs.

#[cfg(target_arch = "wasm32")]
#[path = "../../src/heap.rs"]
mod heap;

use std::cell::RefCell;
use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    static DESK: RefCell<hushset_fhe::Desk> = RefCell::default();
}

/// See [`hushset_fhe::Desk::perform`]. An instance is one desk.
#[wasm_bindgen(js_name = performJob)]
pub fn perform_job(job: Vec<u8>) -> Vec<u8> {
    DESK.with_borrow_mut(|desk| desk.perform(&zeroize::Zeroizing::new(job), 1))
}
