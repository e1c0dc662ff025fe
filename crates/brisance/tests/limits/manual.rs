//! The manual lists every limit with its value, and the tests here meet each.

use std::path::Path;

/// A heading of the manual, the source of its constants, and the files that may test them.
const SECTIONS: [(&str, &str, &[&str]); 7] = [
    ("Loading", "brisance-formats/src/limits.rs", &["files", "assets", "effects", "growth", "ogre"]),
    ("One effect", "brisance-effect/src/limits.rs", &["effects"]),
    ("Compiling and playing", "brisance-sim/src/limits.rs", &["effects"]),
    ("Ogre scripts", "brisance-formats/src/ogre/limits.rs", &["ogre"]),
    ("Oolite files", "brisance-formats/src/oolite/limits.rs", &["oolite"]),
    ("Torque scripts", "brisance-formats/src/torque/limits.rs", &["torque"]),
    ("Nebula2 scenes", "brisance-formats/src/nebula/limits.rs", &["nebula"]),
];

/// Limits of the simulation that only its host can reach, or only a GPU.
const BEYOND_FILES: [&str; 4] = ["EFFECTS", "INSTANCES", "GPU_FROM", "GPU_INSTRUCTIONS"];

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

/// The name and the value of each constant in some source.
fn constants(source: &str) -> impl Iterator<Item = (&str, &str)> {
    source.lines().filter_map(|line| {
        let (name, rest) = line.strip_prefix("pub const ")?.split_once(':')?;
        Some((name, rest.split_once(" = ")?.1.strip_suffix(';')?))
    })
}

/// The value of a literal, or of one like `(1 << 20) - 1`.
fn value(source: &str) -> f64 {
    match (source.split_once(" - "), source.split_once(" << ")) {
        (Some((whole, less)), _) => value(whole.trim_matches(['(', ')'])) - value(less),
        (_, Some((factor, bits))) => value(factor) * value(bits).exp2(),
        _ => source.replace('_', "").parse().unwrap(),
    }
}

/// The numbers in a cell of a table, such as `2,048`, `1e9` or `16 MiB`.
fn numbers(cell: &str) -> Vec<f64> {
    let words: Vec<_> = cell.split_whitespace().chain([""]).collect();
    let number = |pair: &[&str]| {
        let unit = [("MiB", 1 << 20), ("GiB", 1 << 30)].into_iter().find(|(unit, _)| *unit == pair[1]);
        Some(pair[0].replace(',', "").parse::<f64>().ok()? * f64::from(unit.map_or(1, |(_, bytes)| bytes)))
    };
    words.windows(2).filter_map(number).collect()
}

#[test]
fn the_tables_have_every_constant_with_its_value_and_no_other() {
    let manual = read("../docs/limits.md");
    for (heading, source, _) in SECTIONS {
        let section = manual.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
        let rows = section.lines().filter_map(|row| {
            let cells: Vec<_> = row.split('|').map(str::trim).collect();
            let name = cells.get(3)?.strip_prefix('`')?.strip_suffix('`')?;
            name.bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
                .then(|| (name, numbers(cells[2])))
        });
        let source = read(source);
        let mut listed: Vec<_> = rows.collect();
        let mut defined: Vec<_> =
            constants(&source).map(|(name, text)| (name, text.split("..=").map(value).collect())).collect();
        listed.sort_by_key(|row| row.0);
        defined.sort_by_key(|row| row.0);
        assert_eq!(listed, defined, "{heading}");
    }
}

#[test]
fn every_limit_that_a_file_can_reach_is_named_in_a_test() {
    for (_, path, tests) in SECTIONS {
        let tests: String =
            tests.iter().map(|name| read(&format!("brisance/tests/limits/{name}.rs"))).collect();
        let words: Vec<_> = tests.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let source = read(path);
        let is_excused = |name| path.starts_with("brisance-sim") && BEYOND_FILES.contains(&name);
        let untested = constants(&source).find(|(name, _)| !words.contains(name) && !is_excused(name));
        assert_eq!(untested, None, "{path}");
    }
}
