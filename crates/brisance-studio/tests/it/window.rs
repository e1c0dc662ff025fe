//! A studio in a folder of its own, driven by the labels of its controls.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use brisance::{Camera, Image, Library, Sprite};
use brisance_studio::{Studio, Workspace};
use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;

pub const DOTS: &str = "# Ten dots.
format = 1

[dots]
params = { width = 2.0 }

# The first layer.
[dots.layers.red]
spawn = { burst = 10 } # at once
lifetime = 2
speed    = 1
motion = [{ gravity = 0 }, { drag = 0 }]
size = \"width\"
color = [1, 0, 0]
sprite = {}

# The second.
[dots.layers.heirs]
spawn = { from = \"red\", at_life = 0.5 }
size = { over_life = [[0, 1], [1, 3]] }
color = { over_life = [[0, [1, 1, 1]], [1, [0, 0, 1]]] }
sprite = {}
";

/// With Windows' line ends, and a byte that is no UTF-8.
pub const OGRE: &[u8] = b"// caf\xe9\r\nparticle_system Jet\r\n{\r\n\tquota 7\r\n\tparticle_width 3.0\r\n\temitter Point\r\n\t{\r\n\
\t\temission_rate 500\r\n\t\tcolour 1 0.5 0\r\n\t}\r\n}\r\n";

pub struct Window {
    pub harness: Harness<'static, Studio>,
    folder: TempDir,
}

impl Window {
    /// Writes files, opens the first, and pauses half a second in.
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let mut workspace = Workspace::new(Library::loader());
        files.first().into_iter().for_each(|(name, _)| workspace.open([folder.path().join(name)]).unwrap());
        let builder = Harness::builder().with_size([1200.0, 900.0]).with_step_dt(0.05);
        let mut window =
            Self { harness: builder.build_eframe(|context| Studio::new(context, workspace)), folder };
        window.pause_at(0.5);
        window
    }

    pub fn dots() -> Self {
        Self::with(&[("dots.fx.toml", DOTS.as_bytes())])
    }

    pub fn studio(&mut self) -> &mut Studio {
        self.harness.state_mut()
    }

    pub fn pause_at(&mut self, time: f64) {
        self.studio().player().is_playing = false;
        self.studio().player().seek(time);
        self.settle();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs frames until something holds. The limit only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.harness.step();
        }
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        self.until(|window| !window.studio().is_busy());
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn get<'a>(&'a self, label: &'a str) -> Node<'a> {
        let mut controls = self.harness.query_all_by_label(label);
        let control = controls.find(|node| node.accesskit_node().role() != Role::Label);
        control.unwrap_or_else(|| panic!("no control is labelled `{label}`"))
    }

    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.get(label).click_accesskit();
        self.harness.run_steps(3);
        self
    }

    /// Chooses from a menu, whose items are followed by their keys.
    #[track_caller]
    pub fn menu(&mut self, title: &str, item: &str) -> &mut Self {
        self.click(title).harness.query_all_by_label_contains(item).last().unwrap().click();
        self.harness.run_steps(3);
        self
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
        self
    }

    pub fn control(&mut self, key: Key) -> &mut Self {
        self.press(Modifiers::COMMAND, key)
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.harness.event(Event::Text(text.into()));
        self.harness.run_steps(2);
        self
    }

    /// Types over all that a field holds, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) -> &mut Self {
        self.get(label).focus();
        self.harness.run_steps(2);
        self.control(Key::A).type_text(text).press(Modifiers::NONE, Key::Enter)
    }

    pub fn enter_path(&mut self, name: &str) -> &mut Self {
        let path = self.path(name);
        self.enter("Path", path.to_str().unwrap())
            .until(|window| window.studio().workspace().opening().is_none());
        self.harness.run_steps(2);
        self
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }

    /// A point of a control, as shares of its width and height.
    #[track_caller]
    pub fn point_in(&self, label: &str, shares: [f32; 2]) -> Pos2 {
        self.get(label).rect().lerp_inside(shares)
    }

    pub fn click_at(&mut self, point: Pos2, times: usize) -> &mut Self {
        self.harness.hover_at(point);
        (0..2 * times).for_each(|event| self.button(point, event % 2 == 0));
        self.harness.run_steps(2);
        self
    }

    #[track_caller]
    pub fn drag(&mut self, label: &str, by: [f32; 2]) -> &mut Self {
        let from = self.point_in(label, [0.5, 0.5]);
        self.harness.hover_at(from);
        self.button(from, true);
        (1..=3).for_each(|third| self.harness.hover_at(from + Vec2::from(by) * third as f32 / 3.0));
        self.button(from + Vec2::from(by), false);
        self.harness.run_steps(2);
        self
    }

    /// The text of the selected effect's own script.
    pub fn text(&mut self) -> String {
        let workspace = self.studio().workspace();
        workspace.document(&workspace.focus().unwrap().target.file).unwrap().text().into()
    }

    pub fn selected(&mut self) -> String {
        self.studio().workspace().focus().unwrap().target.name.clone()
    }

    pub fn sprites(&mut self) -> Vec<Sprite> {
        let camera = Camera::look_at([0.0, 0.0, 1000.0], [0.0; 3]);
        self.studio()
            .player()
            .world()
            .unwrap()
            .frame(&camera)
            .sprites
            .iter()
            .map(|record| record.unpack())
            .collect()
    }

    pub fn hash(&mut self) -> u64 {
        self.studio().player().world().unwrap().state_hash()
    }

    pub fn picture(&mut self) -> Image {
        self.studio().picture().unwrap().clone()
    }
}
