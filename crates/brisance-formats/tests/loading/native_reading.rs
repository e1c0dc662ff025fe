use brisance_effect::{FieldPath, Problem};

use crate::{codes, load_text, names, textured};

const SAMPLE: &str = r##"# Two effects.
format = 1

[first.layers.a]
spawn = { burst = 3 }
color = { over_life = [[0, "#fff0c0"], [1, [1, 0, 0, 0]]] }
motion = [{ script = """
  velocity.y -= dt; // é
  velocity *= 0.9
""" }]

[second]
tick = 0.01

[second.layers.b]
spawn = { rate = 5 }
sprite = { texture = "builtin:smoke", blend = "add" }
"##;

#[test]
fn a_fault_is_located_and_leaves_the_other_effect_playing() {
    let cases = [
        ("burst = 3", "brust = 3", "unknown-key", "brust", "did you mean `burst`?"),
        ("{ script", "{ scirpt", "unknown-value", "scirpt", "did you mean `script`?"),
        ("*= 0.9", "*= ?0.9", "expression", "?", ""),
        ("burst = 3", r#"burst = "\u0031 +\t$""#, "expression", "$", ""),
        ("burst = 3", "burst = \"\"\"1 + \\\n   $\"\"\"", "expression", "$", ""),
        ("burst = 3", "burst = true", "invalid-value", "true", ""),
        ("burst = 3 }", "burst = 3 }\nspawn = 1", "syntax", "spawn", ""),
        (
            "burst = 3 }",
            "burst = 3 }\nsprite.texture = 'builtin:smog'",
            "unknown-builtin",
            "'builtin:smog'",
            "builtin:smoke",
        ),
        ("\"\"\" }]", "", "syntax", "", ""),
        ("burst = 3", "burst =\u{a0}3", "syntax", "\u{a0}3", "U+00A0 with an ordinary space"),
        ("[first.layers.a]", "[first.layers.a", "syntax", "", ""),
    ];
    for (right, wrong, code, marked, help) in cases {
        for line_end in ["\n", "\r\n"] {
            let loaded = load_text(SAMPLE.replace(right, wrong).replace('\n', line_end));
            assert_eq!((names(&loaded), codes(&loaded)), (vec!["first", "second"], vec![code]), "{wrong}");
            let error = &loaded.diagnostics[0];
            assert_eq!(error.location.as_str(), marked, "{error}");
            assert!(error.help.as_deref().unwrap_or_default().contains(help), "{error}");
            assert!(loaded.entries[0].effect.is_none() && loaded.entries[1].effect.is_some());
            assert_eq!(loaded.entries[1].definition.as_str().lines().next(), Some("[second]"));
        }
    }
}

#[test]
fn each_layer_has_its_fault_reported() {
    let loaded = load_text("format = 1\n[a.layers.x]\ncolour = 1\n[a.layers.y]\nsprite.blend = 'ad'\n");
    let help: Vec<_> = loaded.diagnostics.iter().flat_map(|error| &error.help).collect();
    assert_eq!(help, ["did you mean `color`?", "did you mean `add`?"]);
}

#[test]
fn a_problem_of_the_model_is_located_within_its_string() {
    let loaded = load_text(SAMPLE);
    let path = FieldPath::layer("a").join("motion").join(0).join("script");
    let located = |problem| loaded.entries[0].diagnose(&problem).location;
    assert_eq!(located(Problem { span: Some(16..18), ..Problem::new(path, "wrong") }).as_str(), "dt");
    assert_eq!(
        located(Problem::new(FieldPath::layer("a").join("spawn").join("rate"), "wrong")).as_str(),
        "spawn"
    );
}

#[test]
fn a_stand_in_is_not_cut_into_cells() {
    let sheet = |texture| {
        let mut loaded = load_text(textured("a", texture) + "sprite.sheet = [4, 4]");
        loaded.entries.remove(0).effect.unwrap().layers[0].sprite.as_ref().unwrap().sheet
    };
    assert_eq!([sheet("missing.png"), sheet("builtin:fire")], [None, Some([4, 4])]);
}

#[test]
fn a_newer_format_is_refused_by_its_number() {
    for tail in ["", "this is not [toml"] {
        let loaded = load_text(SAMPLE.replace("format = 1", "format = 7") + tail);
        assert_eq!((names(&loaded), codes(&loaded)), (vec![], vec!["format"]));
        assert!(loaded.diagnostics[0].message.contains("format 7"));
    }
    assert_eq!(codes(&load_text(textured("a", "builtin:fire").replace("format = 1", ""))), ["format"]);
}

#[test]
fn every_truncation_and_deep_nesting_end_in_effects_or_errors() {
    for end in 0..SAMPLE.len() {
        let loaded = load_text(&SAMPLE.as_bytes()[..end]);
        let is_explained = loaded.diagnostics.iter().any(|diagnostic| diagnostic.is_error());
        assert!(is_explained || loaded.entries.iter().all(|entry| entry.effect.is_some()));
    }
    for open in ["[", "{ min = ", "\"("] {
        let loaded = load_text(format!("format = 1\n[a.layers.b]\nsize = {}", open.repeat(50_000)));
        assert_eq!(codes(&loaded), ["syntax"]);
    }
    assert_eq!(codes(&load_text(format!("format = 1\n[a{}]", ".a".repeat(50_000)))), ["syntax"]);
}
