//! Nebula2's scenes in Tcl, Lua and Python.

#![no_main]

use brisance_fuzz::nebula::{TRIANGLE, read};

libfuzzer_sys::fuzz_target!(|input: &[u8]| read(input, TRIANGLE));
