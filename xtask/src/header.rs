//! Generates the C header.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/brisance-c").join(path)
}

fn generate() -> Result<String> {
    let config = cbindgen::Config::from_file(in_crate("cbindgen.toml")).map_err(|error| anyhow!(error))?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(in_crate("src/lib.rs"))
        .generate()?
        .write(&mut header);
    Ok(String::from_utf8(header)?)
}

pub fn run() -> Result<()> {
    Ok(std::fs::write(in_crate("include/brisance.h"), generate()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(path: &str) -> String {
        std::fs::read_to_string(in_crate(path)).unwrap().replace("\r\n", "\n")
    }

    #[test]
    fn the_header_is_current() {
        assert!(read("include/brisance.h") == generate().unwrap(), "run `cargo xtask header`");
    }

    #[test]
    fn the_interface_test_calls_every_function() {
        let (header, test) = (read("include/brisance.h"), read("tests/interface.cpp"));
        let words = header.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let functions: Vec<_> = words.filter(|word| word.starts_with("brisance_")).collect();
        assert!(functions.len() > 60);
        let missing: Vec<_> = functions.iter().filter(|name| !test.contains(&format!("{name}("))).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
