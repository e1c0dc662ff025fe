//! Opening, saving, converting and exporting, and the questions before anything is lost.

use std::fs;
use std::sync::{Arc, Mutex, mpsc};

use brisance::formats::Bitmap;
use brisance::{Builtin, FileLayer, Library, Source};
use brisance_studio::Workspace;
use eframe::egui::{Key, ViewportCommand, ViewportEvent, ViewportId};

use crate::documents::{pack, unpack};
use crate::editing::replaced;
use crate::window::{DOTS, OGRE, Window};

#[test]
fn a_folder_is_opened_and_searched() {
    let mut window = Window::with(&[]);
    fs::write(window.path("dots.fx.toml"), DOTS).unwrap();
    fs::write(window.path("jet.particle"), OGRE).unwrap();
    assert!(window.click("Open").enter_path("nothing").shows("Cannot open"));
    assert_eq!(window.click("OK").menu("File", "Open…").enter_path("").selected(), "dots");
    assert_eq!(window.enter("Search", "PARTICLE je").selected(), "Jet");
    assert!(!window.shows("fireball"));

    fs::write(window.path("more.fx.toml"), DOTS.replace("dots", "latecomer")).unwrap();
    window.control(Key::P).until(|window| window.shows("latecomer"));
}

#[test]
fn an_effect_in_a_pack_is_edited_and_saved_there() {
    let plist = b"{ puff = { count = 4; duration = 2; }; }";
    let manifest = b"{ identifier = a; title = a; version = 1; required_oolite_version = 1; }";
    let members = [("Config/explosions.plist", &plist[..]), ("manifest.plist", manifest)];
    let mut window = Window::with(&[("mod.oxz", &pack(&members))]);
    assert_eq!(window.retype("4", "9").sprites().len(), 9);
    window.control(Key::S).settle();
    let saved = unpack(window.read("mod.oxz"));
    assert_eq!((&saved[0].1, &saved[1].1[..]), (&replaced(plist, "4", "9"), &manifest[..]));
    assert_eq!(window.sprites().len(), 9);
}

#[test]
fn a_built_in_effect_is_saved_as_a_file_and_stays_as_it_was() {
    let mut window = Window::dots();
    window.click("sparks").enter("lifetime.max", "3").control(Key::S).enter_path("dots.fx.toml");
    assert!(window.shows("That file exists"));
    assert_eq!(window.read("dots.fx.toml"), DOTS.as_bytes());
    window.enter_path("mine.fx.toml").settle();
    let original = Builtin::named("sparks").unwrap().text;
    assert_eq!(window.read("mine.fx.toml"), original.replacen("max = 1.4", "max = 3", 1).as_bytes());
    assert!(window.studio().workspace().focus().unwrap().target.file.ends_with("mine.fx.toml"));
    assert!(window.control(Key::Z).text().contains("min = 0.4, max = 1.4"));
    window.control(Key::Y).click("Close mine.fx.toml").click("sparks");
    assert_eq!(window.text(), original.replace('\r', ""));
}

#[test]
fn closing_asks_before_edits_are_lost() {
    let mut window = Window::dots();
    window.enter("lifetime", "3").control(Key::W);
    assert!(window.shows("Save your changes?"));
    assert!(window.click("Cancel").text().contains("lifetime = 3"));
    assert_eq!(window.control(Key::W).click("Discard").selected(), "explosion");
    assert_eq!(window.click("Open").enter_path("dots.fx.toml").text(), DOTS);
}

#[test]
fn quitting_saves_everything_first_if_asked_to() {
    let mut window = Window::dots();
    window.enter("lifetime", "3").click("New").enter("spawn.rate", "5");
    window
        .harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    window.harness.step();
    assert!(
        window.harness.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::CancelClose)
    );
    window.harness.run_steps(2);
    window.click("Save").enter_path("new.fx.toml");
    assert_eq!(window.read("dots.fx.toml"), DOTS.replace("lifetime = 2", "lifetime = 3").as_bytes());
    assert!(
        window.read("new.fx.toml").starts_with(b"format = 1\n\n[new.layers.embers]\nspawn = { rate = 5 }")
    );
    assert!(window.studio().workspace().unsaved(None).is_empty());
}

#[test]
fn saving_asks_before_another_programs_change_is_overwritten() {
    let mut window = Window::dots();
    window.enter("lifetime", "3");
    let theirs = DOTS.replace("Ten", "Their");
    fs::write(window.path("dots.fx.toml"), &theirs).unwrap();
    window.until(|window| window.shows("Another program has changed this file"));
    assert_eq!(window.control(Key::S).click("Cancel").read("dots.fx.toml"), theirs.as_bytes());
    let saved = window.control(Key::S).click("Overwrite").read("dots.fx.toml");
    assert_eq!(saved, DOTS.replace("lifetime = 2", "lifetime = 3").as_bytes());
}

#[test]
fn a_dialects_effect_becomes_a_native_one_that_plays_the_same() {
    let mut window = Window::with(&[("jet.particle", OGRE)]);
    let hash = window.retype("7", "9").hash();
    window.click("Make native…").enter_path("native").settle();
    assert_eq!(window.studio().workspace().focus().unwrap().dialect, "native");
    assert!(window.path("native/jet.fx.toml").exists() && window.shows("+ Add layer"));
    assert_eq!((window.hash(), window.read("jet.particle")), (hash, OGRE.into()));
}

#[test]
fn pictures_animations_and_sheets_are_exported() {
    let mut window = Window::dots();
    for (kind, file) in [("Picture", "a.png"), ("Animation", "b.gif"), ("Sprite sheet", "c.png")] {
        window.control(Key::E).click(kind).enter("Width", "24").enter("Height", "16");
        window.click("Choose a file…").enter_path(file).settle();
        assert!(window.shows(&format!("Exported {file}")));
    }
    let [picture, sheet] = ["a.png", "c.png"].map(|file| Bitmap::decode(&window.read(file)).unwrap().image);
    assert_eq!((picture.width, picture.height), (24, 16));
    assert!(picture.pixels().iter().any(|pixel| pixel[0] > 200 && pixel[1] < 60));
    assert!(window.read("b.gif").starts_with(b"GIF89a") && sheet.width * sheet.height >= 64 * 24 * 16);
    assert!(window.read("c.json").starts_with(b"{"));
    window.control(Key::E).click("Picture").click("Choose a file…").enter_path("d.bmp").settle();
    assert!(window.shows("cannot tell what to write"));
}

#[test]
fn a_cancelled_export_changes_no_file() {
    for (kind, file, side) in [("Animation", "long.gif", "2000"), ("Sprite sheet", "large.png", "1000")] {
        let mut window = Window::dots();
        // Far more work than the few frames of the window before the click.
        window.control(Key::E).click(kind).enter("Width", side).enter("Height", side);
        window.click("Choose a file…").enter_path(file).click("Cancel export").settle();
        assert!(window.shows(&format!("Cancelled the export of {file}")));
        assert_eq!(fs::read_dir(window.path("")).unwrap().count(), 1);
    }
}

/// A file that cannot be read while its lock is held.
struct SlowDisk(Arc<Mutex<()>>);

impl FileLayer for SlowDisk {
    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        drop(self.0.lock());
        if path == "dots.fx.toml" { Ok(DOTS.into()) } else { Err(std::io::ErrorKind::NotFound.into()) }
    }
}

#[test]
fn work_goes_on_while_a_source_is_read_and_that_can_be_cancelled() {
    let (disk, mut workspace) = (Arc::new(Mutex::new(())), Workspace::new(Library::loader()));
    let (wake, woken) = mpsc::channel();
    workspace.attach(Arc::new(move || _ = wake.send(())));
    for is_cancelled in [true, false] {
        let busy = disk.lock();
        workspace.start_opening([Source::host(Arc::new(SlowDisk(disk.clone())), "dots.fx.toml")]);
        workspace.finish_opening().unwrap();
        workspace.open_new().unwrap();
        assert_eq!(workspace.opening(), Some("dots.fx.toml"));
        if is_cancelled {
            workspace.cancel_opening();
        }
        drop(busy);
        woken.recv().unwrap();
        workspace.finish_opening().unwrap();
        let selected = workspace.focus().unwrap().target.name.as_str();
        assert_eq!((workspace.opening(), selected), (None, if is_cancelled { "untitled" } else { "dots" }));
    }
}
