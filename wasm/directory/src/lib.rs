//! The WebAssembly module of contact discovery. It is apart from that of sessions, so that a page
//! downloads only the one that it uses.

use wasm_bindgen::prelude::wasm_bindgen;

/// See [`hushset_core::perform_directory_job`].
#[wasm_bindgen(js_name = performJob)]
pub fn perform_job(job: Vec<u8>) -> Vec<u8> {
    hushset_core::perform_directory_job(&zeroize::Zeroizing::new(job))
}
