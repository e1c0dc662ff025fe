//! The timeline and the viewport.

use brisance::Image;
use eframe::egui::accesskit::Toggled;
use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;

use crate::window::Window;

#[test]
fn scrubbing_back_and_forth_shows_what_playing_does() {
    let mut window = Window::with(&[]);
    assert_eq!(window.selected(), "explosion");
    let scrub = |window: &mut Window, share: f32| {
        let point = window.point_in("Timeline", [share, 0.5]);
        window.click_at(point, 1).settle();
        (window.studio().player().time(), window.hash())
    };
    let (early, late) = (scrub(&mut window, 0.3), scrub(&mut window, 0.7));
    assert!(early.0 < late.0 && early.1 != late.1);
    assert_eq!([scrub(&mut window, 0.3), scrub(&mut window, 0.7)], [early, late]);

    window.click("Restart").click("Play or pause").click("Play or pause");
    let (time, played) = (window.studio().player().time(), window.hash());
    assert!(time > 0.0);
    window.pause_at(2.0);
    window.pause_at(time);
    assert_eq!(window.hash(), played);
}

#[test]
fn the_transport_steps_loops_and_changes_speed() {
    let mut window = Window::dots();
    let time = |window: &mut Window| window.studio().player().time();
    assert_eq!(time(window.click("Step forward")), 31.0 / 60.0);
    assert_eq!(time(window.press(Modifiers::NONE, Key::Comma)), 0.5);
    assert_eq!(window.studio().player().end(), 2.2);
    window.click("Speed").click("4×").press(Modifiers::NONE, Key::Space);
    let before = time(&mut window);
    window.harness.step();
    assert!((time(&mut window) - before - 0.2).abs() < 1e-6);
    window.until(|window| time(window) < before);
    window.click("Loop").until(|window| !window.studio().player().is_playing);
    assert_eq!(time(&mut window), 2.2);
}

#[test]
fn layers_are_muted_and_soloed_without_losing_their_children() {
    let mut window = Window::dots();
    window.pause_at(1.5);
    let reds = |window: &mut Window| {
        let sprites = window.sprites();
        (sprites.iter().filter(|sprite| sprite.color[2] == 0.0).count(), sprites.len())
    };
    assert_eq!(reds(&mut window), (10, 20));
    assert_eq!(reds(window.click("Mute red")), (0, 10));
    assert_eq!(reds(window.click("Solo red")), (10, 10));
    assert!(window.shows("20 particles, 10 sprites"));
    let course = window.studio().player().course();
    assert_eq!([course.peak("heirs", 0.0, 0.9), course.peak("heirs", 1.2, 1.3)], [0, 10]);
}

#[test]
fn the_seed_and_parameters_are_tried_without_editing() {
    let mut window = Window::dots();
    assert_eq!(window.enter("Parameter width", "3").sprites()[0].size, [3.0; 2]);
    assert_eq!(window.click("Reset width").sprites()[0].size, [2.0; 2]);
    assert!(window.studio().workspace().unsaved(None).is_empty());
    window.click("sparks").pause_at(0.5);
    let first = window.hash();
    assert_ne!(window.click("Another seed").hash(), first);
    assert_eq!(window.enter("Seed", "1").hash(), first);
}

#[test]
fn the_viewport_orbits_fires_and_moves_the_emitter() {
    let mut window = Window::dots();
    let before = window.studio().viewpoint();
    let after = window.drag("Viewport", [90.0, 0.0]).studio().viewpoint();
    assert!(after.look_at == before.look_at && after.position != before.position);
    assert!((after.distance() - before.distance()).abs() < 1e-9);

    let aside = window.point_in("Viewport", [0.8, 0.8]);
    window.click_at(aside, 1).pause_at(0.9);
    assert_eq!(window.sprites().iter().filter(|sprite| sprite.position[0] != 0.0).count(), 10);
    assert_eq!(window.studio().player().course().peak("red", 0.0, 2.0), 20);
    window.click("Restart").pause_at(0.9);
    assert_eq!(window.sprites().len(), 10);

    window.click("New").click("Move").click("From side to side").pause_at(0.75);
    let reach = window.studio().player().setup.reach as f32;
    let newest = window.sprites().pop().unwrap();
    assert!((newest.position[0] - reach).abs() < 0.05 * reach, "{newest:?}");
}

#[test]
fn with_z_up_the_camera_stands_on_that_axis() {
    let mut window = Window::with(&[]);
    window.click("Scene").click("Z up").settle();
    let viewpoint = window.studio().viewpoint();
    assert!(viewpoint.position[2] > viewpoint.look_at[2] && viewpoint.position[1] < viewpoint.look_at[1]);
}

/// The share of the pixels that plainly differ.
fn difference(a: &Image, b: &Image) -> f64 {
    let differ = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 64);
    a.pixels().iter().zip(b.pixels()).filter(differ).count() as f64 / a.pixels().len() as f64
}

#[test]
fn a_new_effect_is_plainly_visible_also_against_the_ground() {
    let mut window = Window::with(&[]);
    window.click("New");
    assert!(window.studio().player().is_playing);
    // As it opens, and then from above, with nothing but ground behind it.
    for (pitch, time) in [(0.0, 0.5), (0.0, 3.0), (400.0, 3.0)] {
        window.settle();
        if pitch > 0.0 {
            window.drag("Viewport", [0.0, pitch]);
        }
        window.pause_at(time);
        let seen = window.picture();
        let share = difference(&seen, &window.click("Mute embers").picture());
        assert!(share > 0.01, "{share} at {time}");
        window.click("Mute embers");
    }
    assert!(window.studio().workspace().focus().unwrap().diagnostics.is_empty());
}

#[test]
fn a_paused_studio_does_not_repaint() {
    let mut window = Window::dots();
    window.click("Source").retype("10", "11").settle();
    window.harness.remove_cursor();
    window.harness.run_steps(30);
    let delay = window.harness.output().viewport_output.values().map(|output| output.repaint_delay).min();
    assert_eq!(delay, Some(std::time::Duration::MAX), "{:?}", window.harness.ctx.repaint_causes());
}

#[test]
fn no_ground_hides_half_of_an_effect_in_space() {
    let mut window = Window::with(&[]);
    let has_ground = |window: &Window| window.get("Ground").accesskit_node().toggled() == Some(Toggled::True);
    assert!(has_ground(&window));
    window.click("space_explosion").pause_at(0.5);
    assert!(!has_ground(&window));
}

#[test]
fn a_sound_starts_once_in_each_loop_and_never_in_a_seek() {
    let mut window = Window::with(&[]);
    let player = window.studio().player();
    player.rewind();
    player.toggle();
    let frames = (2.5 * player.end() * 20.0) as usize;
    let mut heard = 0;
    for _ in 0..frames {
        heard += player.update(0.05).len();
        while !player.is_there() {
            heard += player.update(0.0).len();
        }
    }
    assert_eq!(heard, 3);
    player.toggle();
    for time in [0.0, 1.0] {
        player.seek(time);
        assert!(player.update(0.05).is_empty());
    }
}
