//! The choice of a file or a folder. It needs no help from the desktop, which many have none to give.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

use eframe::egui::{Button, Id, Key, ScrollArea, TextEdit, Ui, vec2};

use super::{Answer, buttons};
use crate::ui::{code, theme, widgets};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveAs(String),
    Convert,
    Export,
}

#[derive(Clone, Copy)]
enum Pressed {
    Accept,
    Cancel,
    System,
}

pub struct PathChooser {
    purpose: Purpose,
    text: String,
    /// A folder as it is typed, and its folders and files.
    listing: Option<(String, Vec<(bool, String)>)>,
    wants_focus: bool,
    /// The text for which the user has been warned of what would be replaced.
    warned: Option<String>,
}

fn list(folder: &Path) -> Vec<(bool, String)> {
    let entries = folder.read_dir().into_iter().flatten().flatten().take(20_000);
    let named =
        entries.filter_map(|entry| Some((entry.path().is_dir(), entry.file_name().into_string().ok()?)));
    let mut names: Vec<_> = named.filter(|(_, name)| !name.starts_with('.')).collect();
    names.sort_by_cached_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
    folder.parent().map(|_| (true, "..".into())).into_iter().chain(names).collect()
}

fn expanded(text: &str) -> PathBuf {
    let in_home = text.strip_prefix("~/").zip(std::env::home_dir());
    in_home.map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

impl PathChooser {
    pub fn new(purpose: Purpose, folder: &Path, name: &str) -> Self {
        let text = folder.join(name).to_string_lossy().into();
        Self { purpose, text, listing: None, wants_focus: true, warned: None }
    }

    /// The folder with its last separator, and the name.
    fn parts(&self) -> (&str, &str) {
        self.text.split_at(self.text.rfind(is_separator).map_or(0, |at| at + 1))
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        let (title, verb) = match self.purpose {
            Purpose::Open => ("Open a file, a folder or a pack", "Open it"),
            Purpose::SaveAs(_) => ("Save as", "Save"),
            Purpose::Convert => ("Convert to native, into a folder", "Convert"),
            Purpose::Export => ("Export to", "Export"),
        };
        ui.heading(title);
        let id = Id::new("path");
        if std::mem::take(&mut self.wants_focus) || ui.memory(|memory| memory.focused().is_none()) {
            // The name is selected without its extensions, ready to be typed over.
            let (folder, name) = self.parts();
            let stem = folder.len()..folder.len() + name.find('.').unwrap_or(name.len());
            code::select(ui, id, &self.text, &stem);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field =
            TextEdit::singleline(&mut self.text).id(id).desired_width(f32::INFINITY).margin(vec2(6.0, 5.0));
        let is_entered = ui.add(field).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        widgets::name(ui, id, "Path");
        let is_picked = theme::well().show(ui, |ui| self.entries(ui)).inner;
        let is_warned = self.warned.as_ref() == Some(&self.text);
        if is_warned {
            ui.colored_label(theme::ERROR, self.at_risk().unwrap_or_default());
        }
        let verb = if is_warned { "Replace" } else { verb };
        let pressed = buttons(
            ui,
            [(verb, Pressed::Accept), ("Cancel", Pressed::Cancel), ("System dialog…", Pressed::System)],
        );
        match pressed.or((is_entered || is_picked).then_some(Pressed::Accept))? {
            Pressed::Cancel => return Some(Answer::Cancel),
            Pressed::System => self.text = self.ask_system()?.to_string_lossy().into(),
            Pressed::Accept => {}
        }
        let (path, is_warned) = (expanded(&self.text), self.warned.as_ref() == Some(&self.text));
        if path.is_dir() && matches!(self.purpose, Purpose::SaveAs(_) | Purpose::Export) {
            self.text = path.join("").to_string_lossy().into();
        } else if self.at_risk().is_some() && !is_warned {
            self.warned = Some(self.text.clone());
        } else {
            return Some(Answer::Path(self.purpose.clone(), path));
        }
        None
    }

    /// What writing to the path would replace.
    fn at_risk(&self) -> Option<&'static str> {
        let path = expanded(&self.text);
        let has_native = || list(&path).iter().any(|(_, name)| name.ends_with(".fx.toml"));
        match self.purpose {
            Purpose::Open => None,
            Purpose::Convert => {
                has_native().then_some("A native file of the same name there will be replaced.")
            }
            _ if path.exists() => Some("That file exists."),
            Purpose::Export if path.with_extension("json").exists() => {
                Some("A sheet replaces the .json of that name.")
            }
            Purpose::Export
                if self.parts().1.contains(['%', '#']) && list(&expanded(self.parts().0)).len() > 1 =>
            {
                Some("Frames with the same numbers in that folder will be replaced.")
            }
            _ => None,
        }
    }

    /// Lists the typed folder. Returns whether a file was double-clicked.
    fn entries(&mut self, ui: &mut Ui) -> bool {
        let (folder, name) = self.parts();
        let (folder, name) = (folder.to_owned(), name.to_owned());
        self.listing.take_if(|(listed, _)| *listed != folder);
        let (_, entries) = self.listing.get_or_insert_with(|| (folder.clone(), list(&expanded(&folder))));
        let is_opening = self.purpose == Purpose::Open;
        let is_whole = !is_opening || entries.iter().any(|(_, entry)| *entry == name);
        let shown: Vec<_> = entries
            .iter()
            .filter(|(_, entry)| is_whole || entry.to_lowercase().contains(&name.to_lowercase()))
            .collect();
        let mut is_picked = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical()
            .id_salt(&folder)
            .max_height(260.0)
            .min_scrolled_height(260.0)
            .auto_shrink(false);
        area.show_rows(ui, 20.0, shown.len(), |ui, rows| {
            for (is_folder, entry) in &shown[rows] {
                let symbol = eframe::egui::RichText::new(if *is_folder { "🗀" } else { "🗋" }).weak();
                let button =
                    Button::selectable(*entry == name, (symbol, entry.as_str())).right_text("").truncate();
                let response = ui.add_sized([ui.available_width(), 20.0], button);
                widgets::name(ui, response.id, entry);
                is_picked |= response.double_clicked() && *entry == name && !is_folder;
                if response.clicked() {
                    let kept = if is_opening { "" } else { &name };
                    self.text = match is_folder {
                        true if entry == ".." => expanded(&folder)
                            .parent()
                            .unwrap_or(Path::new(""))
                            .join(kept)
                            .to_string_lossy()
                            .into(),
                        true => format!("{folder}{entry}{MAIN_SEPARATOR}{kept}"),
                        false => format!("{folder}{entry}"),
                    };
                    self.wants_focus = true;
                }
            }
        });
        is_picked
    }

    fn ask_system(&self) -> Option<PathBuf> {
        let (folder, name) = self.parts();
        let dialog = rfd::FileDialog::new().set_directory(expanded(folder));
        match self.purpose {
            Purpose::Open => dialog.pick_file(),
            Purpose::Convert => dialog.pick_folder(),
            Purpose::SaveAs(_) | Purpose::Export => dialog.set_file_name(name).save_file(),
        }
    }
}
