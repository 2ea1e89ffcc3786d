//! See [`hushset_fuzz::directory`].

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hushset_fuzz::directory(data));
