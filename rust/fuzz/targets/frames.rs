//! See [`hushset_fuzz::frames`].

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hushset_fuzz::frames(data));
