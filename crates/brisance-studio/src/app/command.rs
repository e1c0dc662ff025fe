//! What menus, buttons and keys can ask for. Each is described here once.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    Revert,
    Convert,
    Export,
    Close,
    Quit,
    Undo,
    Redo,
    Find,
    Search,
    PreviousEffect,
    NextEffect,
    ShowInspector,
    ShowSource,
    Frame,
    TogglePlay,
    Restart,
    StepBack,
    StepForward,
    ToggleLoop,
    Reseed,
    Help,
}

use Command::*;

/// Each menu's title, and its groups of commands.
pub const MENUS: [(&str, &[&[Command]]); 5] = [
    ("File", &[&[New, Open], &[Save, SaveAs, Revert], &[Convert, Export], &[Close, Quit]]),
    ("Edit", &[&[Undo, Redo], &[Find]]),
    ("View", &[&[ShowInspector, ShowSource, Frame], &[Search, PreviousEffect, NextEffect]]),
    ("Playback", &[&[TogglePlay, Restart, StepBack, StepForward], &[ToggleLoop, Reseed]]),
    ("Help", &[&[Help]]),
];

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

impl Command {
    fn description(self) -> (&'static str, Option<(Modifiers, Key)>) {
        let [plain, held, shifted] =
            [Modifiers::NONE, Modifiers::COMMAND, SHIFTED].map(|modifiers| move |key| Some((modifiers, key)));
        match self {
            New => ("New effect", held(Key::N)),
            Open => ("Open…", held(Key::O)),
            Save => ("Save", held(Key::S)),
            SaveAs => ("Save as…", shifted(Key::S)),
            Revert => ("Revert to saved", None),
            Convert => ("Convert to native…", None),
            Export => ("Export…", held(Key::E)),
            Close => ("Close", held(Key::W)),
            Quit => ("Quit", held(Key::Q)),
            Undo => ("Undo", held(Key::Z)),
            Redo => ("Redo", shifted(Key::Z)),
            Find => ("Find in source", held(Key::F)),
            Search => ("Search effects", held(Key::P)),
            PreviousEffect => ("Previous effect", plain(Key::PageUp)),
            NextEffect => ("Next effect", plain(Key::PageDown)),
            ShowInspector => ("Show inspector", held(Key::Num1)),
            ShowSource => ("Show source", held(Key::Num2)),
            Frame => ("Frame the effect", plain(Key::F)),
            TogglePlay => ("Play or pause", plain(Key::Space)),
            Restart => ("Restart", plain(Key::Home)),
            StepBack => ("Step back", plain(Key::Comma)),
            StepForward => ("Step forward", plain(Key::Period)),
            ToggleLoop => ("Loop", plain(Key::L)),
            Reseed => ("Next seed", plain(Key::N)),
            Help => ("Mouse and keys", plain(Key::F1)),
        }
    }

    pub fn label(self) -> &'static str {
        self.description().0
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        self.description().1.map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key))
    }

    /// Takes the commands' keys out of the input. While text is being typed, plain keys are left to it.
    pub fn pressed(context: &egui::Context) -> Vec<Self> {
        let all = MENUS.iter().flat_map(|(_, groups)| *groups).copied().flatten();
        let mut shortcuts: Vec<_> = all.filter_map(|command| Some((command.shortcut()?, *command))).collect();
        let second_keys = [(Modifiers::COMMAND, Key::Y, Redo), (Modifiers::COMMAND, Key::Enter, TogglePlay)];
        shortcuts.extend(second_keys.map(|(held, key, command)| (KeyboardShortcut::new(held, key), command)));
        // A shortcut without Shift also matches with it.
        shortcuts.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
        let is_typing = context.text_edit_focused();
        shortcuts.retain(|(shortcut, _)| {
            !(is_typing && shortcut.modifiers.is_none())
                && context.input_mut(|input| input.consume_shortcut(shortcut))
        });
        shortcuts.into_iter().map(|(_, command)| command).collect()
    }
}
