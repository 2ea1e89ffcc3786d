//! See [`hushset_fuzz::ciphertexts`].

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hushset_fuzz::ciphertexts(data));
