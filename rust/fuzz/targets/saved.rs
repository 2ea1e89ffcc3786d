//! See [`hushset_fuzz::saved`].

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hushset_fuzz::saved(data));
