//! Nebula2's binary scenes.

#![no_main]

use brisance_fuzz::nebula::{TRIANGLE, read};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"0BON") {
        read(input, TRIANGLE);
    }
});
