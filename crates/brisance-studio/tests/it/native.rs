//! Changes of a native file's data leave its comments and layout alone.

use brisance::{Builtin, Library, Source};
use brisance_studio::native::{Editor, Form, NEW_EFFECT, Outline, Path, Schema, blank, recast, starter};
use serde_json::{Value, json};

fn path(dotted: &str) -> Path {
    dotted.split('.').map(Into::into).collect()
}

/// The text after a change of the data at a path.
#[track_caller]
fn changed(text: &str, at: &str, change: impl FnOnce(&mut Value)) -> String {
    let mut value = Outline::parse(text).unwrap().get(&path(at)).cloned().unwrap_or_default();
    change(&mut value);
    let mut editor = Editor::new(text).unwrap();
    editor.set(&path(at), &value).unwrap_or_else(|_| panic!("{at} = {value} gave\n{}", editor.text()));
    editor.text().into()
}

#[track_caller]
fn set(text: &str, at: &str, value: Value) -> String {
    changed(text, at, |old| *old = value)
}

#[track_caller]
fn without(text: &str, parent: &str, key: &str) -> String {
    changed(text, parent, |value| match value {
        Value::Array(items) => _ = items.remove(key.parse().unwrap()),
        table => _ = table.as_object_mut().unwrap().shift_remove(key),
    })
}

#[track_caller]
fn swapped(text: &str, parent: &str, keys: [&str; 2]) -> String {
    let mut editor = Editor::new(text).unwrap();
    editor.swap(&path(parent), keys).unwrap();
    editor.text().into()
}

#[test]
fn a_key_is_added_in_the_style_of_its_neighbours() {
    let two = || json!(2.0);
    assert_eq!(set("[e]\na = 1 # one\n\n# f\n[f]\n", "e.b", two()), "[e]\na = 1 # one\nb = 2\n\n# f\n[f]\n");
    assert_eq!(set("e = { a = 1.50 }", "e.b", two()), "e = { a = 1.50, b = 2 }");
    assert_eq!(set("e = {}", "e.b", two()), "e = { b = 2 }");
    assert_eq!(set("[e]\n  s.a = 1\n  t = 1", "e.s.b", two()), "[e]\n  s.a = 1\n  s.b = 2\n  t = 1");
    assert_eq!(set("# l\n[e.layers.l]\n", "e.tick", two()), "[e]\ntick = 2\n\n# l\n[e.layers.l]\n");
    assert_eq!(
        set("[e.layers.a]\nx = 1\n\n[f]\n", "e.layers.b c", json!({ "x": 2.0 })),
        "[e.layers.a]\nx = 1\n\n[e.layers.\"b c\"]\nx = 2\n\n[f]\n"
    );
    assert_eq!(set("[e]\nx = 1\n", "e.layers.a", json!({ "x": 2.0 })), "[e]\nx = 1\n\n[e.layers.a]\nx = 2\n");
}

#[test]
fn lists_keep_their_lines_and_comments() {
    let text = "m = [\n  # first\n  { a = 1 }, # A\n  { b = 2 } # B\n]\n";
    assert_eq!(swapped(text, "m", ["0", "1"]), "m = [\n  { b = 2 }, # B\n  # first\n  { a = 1 } # A\n]\n");
    assert_eq!(without(text, "m", "0"), "m = [\n  { b = 2 } # B\n]\n");
    let longer = changed(text, "m", |list| list.as_array_mut().unwrap().push(json!({ "c": true })));
    assert_eq!(longer, "m = [\n  # first\n  { a = 1 }, # A\n  { b = 2 }, # B\n  { c = true }\n]\n");
    assert_eq!(set("k = [1.0, 2.0]", "k", json!([0.0, 1.0, 2.0])), "k = [0, 1.0, 2.0]");
    assert_eq!(without("k = [1, 2, 3]", "k", "2"), "k = [1, 2]");

    let tables = "[[e.m]]\na = 1\n\n[[e.m]]\nb = 2\n[e.m.inner]\nc = 3\n";
    assert_eq!(without(tables, "e.m", "1"), "[[e.m]]\na = 1\n");
    assert_eq!(
        swapped(tables, "e.m", ["0", "1"]),
        "[[e.m]]\nb = 2\n\n[e.m.inner]\nc = 3\n\n[[e.m]]\na = 1\n"
    );
}

#[test]
fn a_layer_is_renamed_wherever_it_is_written() {
    let mut editor = Editor::new("[e.layers.a]\nx = 1\n[e.layers.'a'.vars]\na = 1\n[e.layers.b]\n").unwrap();
    assert!(editor.rename(&path("e.layers.a"), "b").is_err());
    editor.rename(&path("e.layers.a"), "c").unwrap();
    assert_eq!(editor.text(), "[e.layers.c]\nx = 1\n[e.layers.c.vars]\na = 1\n[e.layers.b]\n");
}

#[test]
fn the_layers_of_each_built_in_effect_can_be_reordered_and_removed() {
    let sorted = |text: &str| {
        let mut lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).map(String::from).collect();
        lines.sort();
        lines
    };
    for Builtin { name, text } in Builtin::ALL {
        let (at, text) = (format!("{name}.layers"), &text.replace('\r', ""));
        let names = |text: &str| -> Vec<String> {
            let layers = Outline::parse(text).unwrap().get(&path(&at)).cloned().unwrap_or(json!({}));
            layers.as_object().unwrap().keys().cloned().collect()
        };
        let layers = names(text);
        for index in 1..layers.len() {
            let (moved, mut expected) =
                (swapped(text, &at, [&layers[index - 1], &layers[index]]), layers.clone());
            expected.swap(index - 1, index);
            assert_eq!((names(&moved), sorted(&moved)), (expected, sorted(text)));
            let rest = without(text, &at, &layers[index]);
            let mut old_lines = text.lines();
            assert!(rest.lines().all(|line| old_lines.any(|old| old == line)), "{name}");
        }
    }
}

#[track_caller]
fn assert_plays(text: &str) {
    let library = Library::loader().source(Source::memory("new.fx.toml", text)).load_anyway();
    let errors: Vec<_> = library.diagnostics().into_iter().filter(|found| found.is_error()).collect();
    assert!(errors.is_empty(), "{}\n{text}", errors[0]);
}

const LAYER: &str = "untitled.layers.embers";

#[test]
fn what_the_inspector_adds_plays_at_once() {
    let Form::Table { keys, .. } = Schema::of("Layer").forms().remove(0).0 else {
        panic!("a layer is a table")
    };
    // A budget must first be declared.
    for (key, schema) in keys.into_iter().filter(|(key, _)| *key != "budget") {
        assert!(!schema.help().is_empty(), "{key}");
        assert_plays(&set(NEW_EFFECT, &format!("{LAYER}.{key}"), starter(key, schema)));
    }
    for (force, _) in Schema::of("Motion").forms() {
        assert_plays(&set(NEW_EFFECT, &format!("{LAYER}.motion"), json!([blank(&force)])));
    }
    for figure in ["box", "sphere", "disc", "line", "ring", "cylinder", "cone", "torus"] {
        let value = starter(figure, Schema::of("Shape").key(figure).unwrap());
        assert_plays(&set(NEW_EFFECT, &format!("{LAYER}.shape"), json!({ figure: value })));
    }
}

#[test]
fn a_value_plays_in_each_of_its_forms() {
    for key in ["size", "color", "direction"] {
        let schema = Schema::of("Layer").key(key).unwrap();
        for (form, _) in
            schema.forms().into_iter().filter(|(form, _)| (key, form.name()) != ("color", "number"))
        {
            let text = changed(NEW_EFFECT, &format!("{LAYER}.{key}"), |value| {
                *value = recast(key, schema, value, &form);
                assert_eq!(schema.form_of(value).unwrap().name(), form.name());
            });
            assert_plays(&text);
        }
    }
}
