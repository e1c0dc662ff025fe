//! What the fuzz targets share: a load through the in-memory file layer, and the uses of its result.

pub mod nebula;

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::Arc;

use brisance_effect::Effect;
use brisance_formats::{Loaded, Options, Source, load, native};

/// Parts an input into several files, so that one can refer to another.
const SEPARATOR: &[u8] = b"\n%%\n";

/// A TGA image of one grey pixel.
pub const IMAGE: &[u8] = &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 90, 90, 90];

/// The input up to its first separator, and the rest.
pub fn halves(input: &[u8]) -> (&[u8], &[u8]) {
    match input.windows(SEPARATOR.len()).position(|window| window == SEPARATOR) {
        Some(end) => (&input[..end], &input[end + SEPARATOR.len()..]),
        None => (input, &[]),
    }
}

/// One of some settings. Going by the input's length leaves any real file a valid seed.
pub fn pick<T: Copy>(settings: &[T], input: &[u8]) -> T {
    settings[input.len() % settings.len()]
}

/// Loads `scripts`, which may also name `others`, as one dialect. Then shows the faults and checks the effects.
pub fn read(
    dialect: &str,
    mut options: Options,
    scripts: &[(&str, &[u8])],
    others: &[(&str, &[u8])],
) -> Loaded {
    let files = scripts.iter().chain(others).map(|(path, bytes)| (path.to_string(), bytes.to_vec()));
    let files = Arc::new(files.collect::<HashMap<_, _>>());
    let sources: Vec<_> = scripts.iter().map(|(path, _)| Source::host(files.clone(), *path)).collect();
    options.dialect = Some(dialect.into());
    let loaded = load(&sources, &options);

    for diagnostic in &loaded.diagnostics {
        black_box((diagnostic.to_string(), diagnostic.location.as_str()));
    }
    let is_deep = dialect == "native" || std::env::var_os("BRISANCE_FUZZ_DEEP").is_some();
    for entry in &loaded.entries {
        let Some(effect) = &entry.effect else { continue };
        let problems = if is_deep { compile_and_convert(effect) } else { effect.validate() };
        problems.iter().for_each(|problem| _ = black_box(entry.diagnose(problem).to_string()));
    }
    loaded
}

/// An effect that compiles must also read back from the native file that is written for it.
fn compile_and_convert(effect: &Effect) -> Vec<brisance_effect::Problem> {
    if let Err(problems) = brisance_sim::compile(effect) {
        return problems;
    }
    let text = native::write([("effect", effect)]);
    let again = load(&[Source::memory("effect.fx.toml", &text)], &Options::default());
    let is_excused = |code| matches!(code, "limit" | "unknown-builtin");
    let error = again.diagnostics.iter().find(|found| found.is_error() && !is_excused(found.code));
    assert!(error.is_none(), "{error:?} in\n{text}");
    Vec::new()
}
