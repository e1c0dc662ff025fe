//! The three forms of a property list, and what is said about damaged ones.

use brisance::formats::oolite::Detail;
use brisance::{Library, Source};

use crate::{assert_plays_as, case, codes, explosions, layer_names, load, load_texts, names};

#[test]
fn every_lexical_case_has_its_verdict() {
    let table = std::fs::read_to_string(case("syntax/expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [file, _, verdict, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let mut found = load([case("syntax").join(file)]).diagnostics();
        // These are about what the entries mean, rather than how they are written.
        found.retain(|found| !["missing-texture", "unknown-explosion", "unknown-key"].contains(&found.code));
        let worst = found.iter().map(|found| found.severity).max();
        assert_eq!(
            worst.map_or("load", |severity| &severity.name()[..verdict.len()]),
            verdict,
            "{file}: {found:?}"
        );
    }
}

#[test]
fn lexical_cases_that_load() {
    let three = [
        "comments",
        "crlf",
        "latin1-comment",
        "no-last-semicolon",
        "no-outer-braces",
        "semicolon-after-root",
        "utf8-bom",
    ];
    let others = [
        ("bare-words", "my-blast", "growth_rate = -1.5;"),
        ("duplicate-key", "e", "count = 4;"),
        ("escapes", "a\tbAA\"q", "count = 3;"),
        ("missing-value", "e", "count = 0; alpha = 0.5;"),
        ("numeric-key", "7", "count = 3;"),
        ("typed-values", "e", "count = 3; alpha = 0.5;"),
        ("utf8-string", "café", "count = 3;"),
    ];
    for (file, name, keys) in three.map(|file| (file, "e", "count = 3;")).into_iter().chain(others) {
        let library = load([case(&format!("syntax/{file}.plist"))]);
        let keys = if file == "comments" { "count = 3; alpha = 0.5;" } else { keys };
        assert_eq!(names(&library), [name]);
        assert_plays_as(&library, name, keys);
    }
    assert_eq!(layer_names(&load([case("syntax/trailing-comma.plist")]), "s"), ["a", "b"]);
    assert_eq!(names(&explosions(r#"{ "\Ud83d\Udca5\Ud83d!\U" = {}; }"#)), ["💥\u{fffd}!U"]);
}

#[test]
fn lexical_errors_point_at_their_cause() {
    let cases = [
        ("comma-for-semicolon", ",", "`;`"),
        ("comment-touching-value", "c", "touches a word"),
        ("empty", "", "empty"),
        ("hash-comment", "c", "starts with `//`"),
        ("no-comma", "\"b\"", "`,`"),
        ("no-middle-semicolon", "alpha", "`;`"),
        ("single-quotes", "'", "double quotes"),
        ("unclosed", "", "the file ends"),
    ];
    for (file, culprit, words) in cases {
        let [error] = &load([case(&format!("syntax/{file}.plist"))]).diagnostics()[..] else {
            panic!("{file}")
        };
        assert_eq!((error.location.line(), error.location.as_str()), (1, culprit));
        assert!(error.to_string().contains(words) && error.to_string().contains(file), "{error}");
    }
}

#[test]
fn the_three_forms_load_equal() {
    let keys = "color_order = gbr; brightness = 2; duration = 2; spread = 0.5; size = 2; growth_rate = 1; alpha = 0.5;";
    for form in ["openstep", "xml", "binary"] {
        let path = case(&format!("forms/{form}.plist"));
        let library = load([path.clone()]);
        assert_eq!(library.diagnostics(), []);
        assert_plays_as(&library, "green-burst", keys);
        let renamed = Library::load(Source::memory("effect.dat", std::fs::read(path).unwrap())).unwrap();
        assert_plays_as(&renamed, "green-burst", keys);
    }
    assert_eq!(load([case("forms")]).entries().len(), 3);
}

#[test]
fn xml_has_lines_and_loose_numbers() {
    let library = explosions(
        "\u{feff}<?xml version=\"1.0\"?>\r\n<plist><dict>
        <!-- <key>old</key> -->
        <key>e</key><dict>
          <key>count</key><integer> 7.9 </integer>
          <key>alpha</key><true/>
          <key>sise</key><real>2</real>
          <key>spread</key>
          <string>0.5x</string>
        </dict>
        <key>f&amp;</key><dict/>
        <key>g</key><dict><key>count</key><number>1</number></dict>",
    );
    assert_eq!(library.entries().iter().map(|entry| entry.definition.line()).collect::<Vec<_>>(), [4, 11]);
    assert_eq!(codes(&library), [("unknown-key", 7), ("bad-value", 9), ("syntax", 12)]);
    assert_plays_as(&library, "e", "count = 7; alpha = 1; spread = 0.5;");
    assert_plays_as(&library, "f&", "");
}

#[test]
fn a_broken_entry_hides_no_other() {
    let faults = [
        "count = 3\n    size = 1;\n  };",
        "texture = \"a.png;\n  };",
        "count = 3;",
        "x = (a;\n  };",
        "count = 3;\n  }",
    ];
    for fault in faults {
        let library = explosions(&format!(
            "{{\n  a = {{}};\n  b = {{\n    {fault}\n  \"c\" =\n  {{ count = 4; }};\n}}"
        ));
        assert_eq!(names(&library), ["a", "b", "c"], "{fault}");
        assert!(library.get("b").is_err(), "{fault}");
        assert_plays_as(&library, "c", "count = 4;");
        assert_eq!(library.diagnostics().len(), 1, "{fault}");
        assert_eq!(library.diagnostics_of([library.entry("a").unwrap()]), [], "{fault}");
    }
    let one_line = explosions("{ a = { count 3; }; b = { count = 4; }; }");
    assert_plays_as(&one_line, "b", "count = 4;");
    let closed_early = explosions("{\n  a = {};\n  };\n  b = { count = 4; };\n}");
    assert_plays_as(&closed_early, "b", "count = 4;");
}

#[test]
fn other_property_lists_are_passed_over() {
    let files = [
        ("a.oxp/Config/explosions.plist", "{ e = {}; }"),
        ("a.oxp/Config/planetinfo.plist", "{ \"0 7\" = { texture = \"lave.png\"; }; }"),
        ("a.oxp/Config/my-hud.plist", "{ dials = ({ alpha = 0.5; }); overall_alpha = 0.75; }"),
        ("a.oxp/AIs/pirateAI.plist", "{ GLOBAL = { ENTER = (performIdle); EXIT = (); }; }"),
        ("a.oxp/Scripts/script.js", "this.count = 3; var a = { size = 1; };"),
        ("a.oxp/data.json", "{ \"e\": { \"count\": 3 } }"),
    ];
    let library = load_texts(&files, Detail::Extra);
    assert_eq!((names(&library), codes(&library)), (vec!["e"], vec![]));
}
