//! Editing in the source pane.

use std::fs;

use eframe::egui::{Key, Modifiers};

use crate::window::{DOTS, OGRE, Window};

pub fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

impl Window {
    /// Double-clicks a number, and types over it.
    pub fn retype(&mut self, number: &str, text: &str) -> &mut Self {
        let point = self.point_in(&format!("Number {number}"), [0.5, 0.5]);
        self.click_at(point, 2).type_text(text)
    }
}

#[test]
fn typing_changes_the_effect_and_saving_changes_only_those_bytes() {
    let mut window = Window::with(&[("jet.particle", OGRE)]);
    let viewpoint = window.studio().viewpoint();
    assert_eq!(window.sprites().len(), 7);
    window.retype("7", "12");
    assert_eq!((window.sprites().len(), window.studio().player().time()), (12, 0.5));
    assert_eq!(window.read("jet.particle"), OGRE);
    window.menu("File", "Save Ctrl+S").settle();
    assert_eq!(window.read("jet.particle"), replaced(OGRE, "quota 7", "quota 12"));
    assert_eq!(window.studio().viewpoint(), viewpoint);

    assert_eq!(window.menu("Edit", "Undo").sprites().len(), 7);
    assert_eq!(window.control(Key::S).read("jet.particle"), OGRE);
    assert_eq!(window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z).sprites().len(), 12);
}

#[test]
fn a_drag_of_a_number_is_one_step_of_the_history() {
    let mut window = Window::with(&[("jet.particle", OGRE)]);
    let before = window.picture();
    window.drag("Number 3.0", [60.0, 0.0]);
    assert!(window.text().contains("particle_width 5.0\n"));
    assert_eq!(window.sprites()[0].size[0], 5.0);
    window.drag("Number 7", [30.0, 0.0]);
    assert_ne!(window.picture(), before);
    assert_eq!((window.control(Key::Z).sprites().len(), window.sprites()[0].size[0]), (7, 5.0));
    assert_eq!(window.control(Key::Z).picture(), before);
}

#[test]
fn a_colour_is_picked_in_the_source() {
    let mut window = Window::with(&[("jet.particle", OGRE)]);
    let swatch = window.point_in("Colour 1 0.5 0", [0.5, 0.5]);
    // The square of shades lies under the picker's first button.
    let corner = window.click_at(swatch, 1).point_in("U8", [0.0, 0.0]);
    window.click_at(corner + eframe::egui::vec2(100.0, 120.0), 1);
    let text = window.control(Key::S).text();
    let line = text.lines().find_map(|line| line.trim().strip_prefix("colour ")).unwrap();
    assert_eq!(window.read("jet.particle"), replaced(OGRE, "1 0.5 0", line));
    let picked: Vec<f32> = line.split(' ').map(|number| number.parse().unwrap()).collect();
    assert!(picked.len() == 3 && picked[2] > 0.1, "{line}");
}

#[test]
fn an_edit_of_a_script_that_the_effect_uses_reaches_it() {
    let emitter = b"datablock ParticleEmitterData(Jet) { particles = Puff; ejectionPeriodMS = 10; };";
    let particle = b"datablock ParticleData(Puff) { sizes[0] = 2.0; sizes[1] = 2; lifetimeMS = 9000; };";
    let mut window = Window::with(&[("jet.cs", emitter), ("puff.cs", particle)]);
    window.click("puff.cs").retype("2.0", "6");
    assert!(window.sprites().iter().all(|sprite| sprite.size[0] > 5.0));
    window.control(Key::S);
    assert_eq!(
        (window.read("jet.cs"), window.read("puff.cs")),
        (emitter.into(), replaced(particle, "2.0", "6"))
    );
}

#[test]
fn a_slip_is_shown_while_the_last_good_version_plays() {
    let mut window = Window::dots();
    window.click("Source").retype("10", "1 ]");
    assert!(window.shows("last good version") && window.shows("dots.fx.toml:9"));
    assert_eq!(window.sprites().len(), 10);
    assert!(window.click("Inspector").shows("needs valid TOML"));
    assert_eq!(window.control(Key::Z).text(), DOTS);
    assert!(!window.shows("last good version"));
}

#[test]
fn changes_in_another_editor_are_picked_up_even_through_a_broken_file() {
    let mut window = Window::dots();
    let path = window.path("dots.fx.toml");
    fs::write(&path, DOTS.replace("burst = 10", "burst = 20")).unwrap();
    window.until(|window| window.sprites().len() == 20);
    fs::write(&path, DOTS.replace("burst = 10", "brust = 30")).unwrap();
    window.until(|window| window.shows("did you mean `burst`"));
    window.settle();
    assert!(window.sprites().len() == 20 && window.shows("last good version"));
    fs::write(&path, DOTS.replace("burst = 10", "burst = 30")).unwrap();
    window.until(|window| window.sprites().len() == 30);
    window.settle();
    assert!(!window.shows("last good version"));
}

#[test]
fn a_file_that_is_broken_from_the_start_opens_to_be_mended() {
    let mut window = Window::with(&[("dots.fx.toml", DOTS.replace("format = 1", "format = 99").as_bytes())]);
    assert!(window.shows("Errors keep this effect from playing"));
    window.click("Mend the source").retype("99", "1").settle();
    assert_eq!((window.selected(), window.sprites().len()), ("dots".into(), 10));
}

#[test]
fn a_search_of_the_source_puts_the_cursor_on_each_match() {
    let mut window = Window::dots();
    window.control(Key::F).type_text("OVER_LIFE");
    assert!(window.shows("2 found"));
    window.press(Modifiers::NONE, Key::Enter).get("Source text").focus();
    window.harness.run_steps(2);
    assert!(window.type_text("keys").text().contains("color = { keys = "));
}
