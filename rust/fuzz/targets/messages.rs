//! See [`hushset_fuzz::messages`].

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hushset_fuzz::messages(data));
