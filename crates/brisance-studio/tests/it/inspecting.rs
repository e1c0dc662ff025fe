//! Editing in the inspector.

use brisance::Builtin;
use eframe::egui::Key;

use crate::window::{DOTS, Window};

#[test]
fn a_field_changes_its_own_text_and_nothing_else() {
    let mut window = Window::dots();
    assert_eq!(window.enter("spawn.burst", "25").sprites().len(), 25);
    assert_eq!(window.enter("size", "width * 2").sprites()[0].size, [4.0; 2]);
    let expected = DOTS.replace("burst = 10", "burst = 25").replace("\"width\"", "\"width * 2\"");
    assert_eq!(window.control(Key::S).read("dots.fx.toml"), expected.as_bytes());
}

#[test]
fn keys_and_forces_are_added_reordered_and_removed() {
    let mut window = Window::dots();
    window.click("Add to Birth").click("Add direction");
    assert!(window.text().contains("sprite = {}\ndirection = { cone = 30 }\n\n# The second."));
    window.click("Remove direction").click("Add to motion").click("Add turbulence");
    assert!(window.text().contains("[{ gravity = 0 }, { drag = 0 }, { turbulence = { strength = 5 } }]"));
    window.click("Move up motion.2.turbulence").click("Remove motion.0.gravity");
    assert_eq!(window.text(), DOTS.replace("{ gravity = 0 }", "{ turbulence = { strength = 5 } }"));
    window.click("Change the form of lifetime").click("range");
    assert!(window.text().contains("lifetime = { min = 2, max = 2 }\n"));
}

#[test]
fn layers_are_added_renamed_reordered_and_removed_with_their_comments() {
    let mut window = Window::dots();
    let layers = |window: &mut Window| {
        window.studio().player().playable().unwrap().effect.layers.keys().cloned().collect::<Vec<_>>()
    };
    window.enter("Layer name", "blue");
    assert_eq!(window.text(), DOTS.replace("layers.red", "layers.blue").replace("\"red\"", "\"blue\""));
    window.click("Draw later");
    assert_eq!(layers(&mut window), ["heirs", "blue"]);
    assert!(
        window.text().contains("# The first layer.\n[dots.layers.blue]\nspawn = { burst = 10 } # at once\n")
    );
    window.click("+ Add layer").click("Duplicate layer");
    assert_eq!(layers(&mut window), ["heirs", "blue", "layer", "layer_2"]);
    assert!(window.sprites().len() > 10);
    window
        .click("Remove layer")
        .click("Remove layer")
        .click("Layer blue")
        .click("Draw earlier")
        .enter("Layer name", "red");
    assert_eq!(window.text(), DOTS);
}

#[test]
fn curves_and_gradients_are_edited_with_the_mouse() {
    let mut window = Window::dots();
    let keys = |window: &mut Window, key: &str| {
        let outline = brisance_studio::native::Outline::parse(&window.text()).unwrap();
        outline
            .get(&["dots", "layers", "heirs", key, "over_life"].map(Into::into))
            .unwrap()
            .as_array()
            .unwrap()
            .clone()
    };
    window.click("Layer heirs").drag("size key 2", [-90.0, 30.0]);
    let last = keys(&mut window, "size").remove(1);
    assert!(last[0].as_f64() < Some(0.9) && last[1].as_f64() < Some(2.5), "{last}");
    let point = window.point_in("size curve", [0.3, 0.2]);
    window.click_at(point, 2);
    assert_eq!(keys(&mut window, "size").len(), 3);
    window.click("Remove size key");
    assert_eq!(keys(&mut window, "size")[1], last);

    let middle = window.point_in("color gradient", [0.5, 0.2]);
    window.settle();
    window.harness.run_steps(20);
    window.click_at(middle, 2);
    assert!(
        window.text().contains("[[0, [1, 1, 1]], [0.5, [0.5, 0.5, 1]], [1, [0, 0, 1]]]"),
        "{}",
        window.text()
    );
}

#[test]
fn an_inherited_layer_is_overridden_or_removed() {
    let mut window =
        Window::with(&[("mine.fx.toml", b"format = 1\n\n[mine]\nextends = \"builtin:sparks\"\n")]);
    window
        .click("Layer fumes")
        .click("Add to Birth")
        .click("Add lifetime")
        .click("Layer arc")
        .click("Remove layer");
    let added = "remove = [\"layers.arc\"]\n\n[mine.layers.fumes]\nlifetime = 1.4\n";
    assert_eq!(window.text(), format!("format = 1\n\n[mine]\nextends = \"builtin:sparks\"\n{added}"));
}

#[test]
fn looking_at_an_effect_changes_nothing() {
    let mut window = Window::with(&[]);
    for name in ["explosion", "fireworks", "lightning", "artillery", "spirit_flame"] {
        window.enter("Search", name).studio().player().is_playing = false;
        assert_eq!(window.selected(), name);
        let effect = window.studio().player().playable().unwrap().effect.clone();
        for layer in effect.layers.keys().filter(|layer| !layer.contains('/')) {
            window.click(&format!("Layer {layer}"));
        }
        assert_eq!(window.click("Whole effect").text(), Builtin::named(name).unwrap().text.replace('\r', ""));
    }
}

#[test]
fn a_built_in_sheet_brings_its_layout() {
    let mut window = Window::dots();
    window.click("Add to sprite").click("Add texture").enter("sprite.texture", "builtin:spray");
    assert!(window.text().contains(r#"{ texture = "builtin:spray", sheet = [2, 2], frame = "rand(0, 4)" }"#));
    assert!(
        window
            .enter("sprite.texture", "builtin:dot")
            .text()
            .contains(r#"sprite = { texture = "builtin:dot" }"#)
    );
}

#[test]
fn a_key_takes_the_place_of_those_that_it_rules_out() {
    let mut window = Window::dots();
    window.click("+ Add layer").click("Add to spawn").click("Add on");
    assert!(window.text().contains(r#"spawn = { from = "red", on = "death" }"#), "{}", window.text());
    window.click("Add to Birth").click("Add shape").click("Add to shape").click("Add torus");
    assert!(window.text().contains("shape = { torus = [1, 0.25] }"));
    assert!(window.studio().workspace().focus().unwrap().diagnostics.is_empty());
}
