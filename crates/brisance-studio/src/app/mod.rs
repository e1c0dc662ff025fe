//! The studio as a whole: what it holds, and the order of a frame.

mod actions;
mod bars;
pub(crate) mod command;
mod files;

use std::sync::Arc;
use std::time::Duration;

use brisance::Image;
use eframe::egui::{self, CentralPanel, Event, Frame, Panel, Ui, ViewportCommand};

use crate::export::{Choices, Export};
use crate::player::Player;
use crate::ui::browser::{Browser, Choice};
use crate::ui::dialogs::{Dialog, Leave};
use crate::ui::editor::EditorPane;
use crate::ui::viewport::Viewport;
use crate::ui::{theme, timeline, variation};
use crate::workspace::short_name;
use crate::{Wake, Workspace};
use command::Command;

/// Edits that are this many seconds apart are undone apart, and sets are read again in such a pause.
const PAUSE: f64 = 0.7;
/// The least widths of the editor and of the viewport.
const EDITOR: f32 = 380.0;
const VIEWPORT: f32 = 430.0;

/// The editor, as an application for eframe.
pub struct Studio {
    workspace: Workspace,
    player: Player,
    browser: Browser,
    viewport: Viewport,
    editor: EditorPane,
    dialog: Option<Dialog>,
    /// What waits for a document to be saved.
    leaving: Option<Leave>,
    may_quit: bool,
    export_choices: Choices,
    export: Option<Export>,
    /// The outcome of the last command.
    status: String,
    title: String,
    /// The workspace's count of selections, as last seen.
    selections: u64,
    last_edit: f64,
    wake: Wake,
    #[cfg(feature = "sound")]
    speaker: crate::speaker::Speaker,
}

impl Studio {
    /// Shows a workspace. Without a wgpu device in the context, the viewport is drawn on the CPU.
    pub fn new(creation: &eframe::CreationContext, mut workspace: Workspace) -> Self {
        let context = creation.egui_ctx.clone();
        theme::apply(&context);
        let wake: Wake = Arc::new(move || context.request_repaint());
        if workspace.focus().is_none() {
            workspace.select_any();
        }
        workspace.attach(wake.clone());
        Self {
            workspace,
            player: Player::default(),
            browser: Browser::default(),
            viewport: Viewport::new(creation.wgpu_render_state.clone(), wake.clone()),
            editor: EditorPane::default(),
            dialog: None,
            leaving: None,
            may_quit: false,
            export_choices: Choices::default(),
            export: None,
            status: String::new(),
            title: String::new(),
            selections: 0,
            last_edit: f64::MIN,
            wake,
            #[cfg(feature = "sound")]
            speaker: crate::speaker::Speaker::new(),
        }
    }

    /// What is open.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The selected effect in time.
    pub fn player(&mut self) -> &mut Player {
        &mut self.player
    }

    /// The viewport's picture. From a GPU, this waits for it.
    pub fn picture(&mut self) -> Option<&Image> {
        self.viewport.picture()
    }

    /// Where the viewport looks from.
    pub fn viewpoint(&self) -> brisance::render::Viewpoint {
        self.viewport.viewpoint(self.player.setup.up)
    }

    /// Whether work is under way that will change what is shown.
    pub fn is_busy(&self) -> bool {
        self.player.is_busy()
            || self.viewport.is_framing()
            || self.workspace.is_behind()
            || self.workspace.opening().is_some()
            || self.export.is_some()
    }

    /// Takes up what has come from outside the panels: keys, dropped files, and the window's own events.
    fn listen(&mut self, context: &egui::Context) {
        let (now, is_new_gesture, has_returned, is_closing, dropped) = context.input(|input| {
            let dropped: Vec<_> =
                input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect();
            let has_paused = input.time - self.last_edit > PAUSE
                && !input.pointer.any_down()
                && !input.pointer.any_released();
            let has_returned = input.events.contains(&Event::WindowFocused(true));
            (
                input.time,
                input.pointer.any_pressed() || has_paused,
                has_returned,
                input.viewport().close_requested(),
                dropped,
            )
        });
        if is_new_gesture {
            self.workspace.documents_mut().for_each(|(_, document)| document.end_step());
        }
        if has_returned {
            self.workspace.look_outside();
        }
        if is_closing && !self.may_quit {
            self.leave(context, Leave::Quit);
            if !self.may_quit {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        if self.dialog.is_none() {
            if !dropped.is_empty() {
                self.workspace.start_opening(dropped);
            }
            Command::pressed(context).into_iter().for_each(|command| self.obey(context, command));
        }
        if now - self.last_edit > PAUSE {
            self.workspace.catch_up();
        }
        self.finish_jobs();
    }

    /// Passes this frame's edits and selections on to the player, so that this frame's picture has them.
    fn play(&mut self, context: &egui::Context) {
        let (now, seconds) = context.input(|input| (input.time, input.stable_dt.min(0.25)));
        if self.workspace.refresh() {
            self.last_edit = now;
            // The panels that were drawn before this show its diagnostics in the next frame.
            context.request_repaint();
        }
        let focus = self.workspace.focus();
        if std::mem::replace(&mut self.selections, self.workspace.selections()) != self.workspace.selections()
        {
            self.player.reset();
            self.viewport.frame_effect();
            context.request_repaint();
        }
        self.player.follow(focus.and_then(|focus| focus.playable.as_ref()));
        self.viewport.go_on_framing(&mut self.player);
        let sounds = self.player.update(if self.viewport.is_worth_waiting() { 0.0 } else { seconds.into() });
        self.sound(&sounds);
        let is_running = self.player.is_playing && self.player.playable().is_some();
        if is_running || self.player.is_busy() {
            context.request_repaint();
        } else if self.export.is_some() || self.workspace.is_behind() {
            context.request_repaint_after(Duration::from_millis(200));
        }
    }

    #[cfg(feature = "sound")]
    fn sound(&mut self, sounds: &[brisance::Sound]) {
        self.speaker.follow(self.player.time());
        match self.player.playable().filter(|_| self.player.is_playing && self.viewport.look.sound) {
            Some(playable) => {
                let (camera, speed) = (self.viewport.camera(self.player.setup.up), self.player.speed as f32);
                sounds
                    .iter()
                    .for_each(|sound| _ = self.speaker.play(sound, &playable.library, &camera, speed));
            }
            None => self.speaker.hush(),
        }
    }

    #[cfg(not(feature = "sound"))]
    fn sound(&mut self, _: &[brisance::Sound]) {}

    fn name_window(&mut self, context: &egui::Context) {
        let mark = if self.workspace.unsaved(None).is_empty() { "" } else { "• " };
        let file = self.workspace.focus().map_or("", |focus| short_name(&focus.target.file));
        let title = format!("{mark}{file} - Brisance Studio");
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.listen(&context);
        let mut commands = Vec::new();
        Panel::top("menus").frame(theme::bar()).show(ui, |ui| self.menu_bar(ui, &mut commands));
        Panel::bottom("status").frame(theme::bar()).show(ui, |ui| self.status_bar(ui));
        let width = ui.available_width();
        let effects = Panel::left("effects")
            .frame(theme::panel())
            .default_size(210.0)
            .size_range(160.0..=(width - EDITOR - VIEWPORT).max(160.0));
        let choice = effects.resizable(true).show(ui, |ui| {
            let frame = Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
            Panel::bottom("variation")
                .frame(frame)
                .resizable(false)
                .show(ui, |ui| variation::show(ui, &mut self.player));
            self.browser.show(ui, &self.workspace, &mut commands)
        });
        match choice.inner {
            Some(Choice::Select(set, target)) => self.workspace.select(set, target),
            Some(Choice::Close(set)) => self.leave(&context, Leave::Close(set)),
            None => {}
        }
        let editor = Panel::right("editor")
            .frame(theme::panel())
            .default_size(width * 0.33)
            .size_range(EDITOR..=(ui.available_width() - VIEWPORT).max(EDITOR));
        editor.resizable(true).show(ui, |ui| self.editor.show(ui, &mut self.workspace, &mut commands));
        let timeline = Panel::bottom("timeline")
            .frame(theme::panel())
            .default_size(230.0)
            .size_range(70.0..=(ui.available_height() * 0.55).max(70.0));
        timeline
            .resizable(true)
            .show(ui, |ui| timeline::show(ui, &mut self.player, &mut self.editor.layer, &mut commands));
        commands.into_iter().for_each(|command| self.obey(&context, command));
        self.converse(&context);
        self.play(&context);
        CentralPanel::no_frame()
            .show(ui, |ui| self.viewport.show(ui, &mut self.player, self.workspace.focus()));
        self.name_window(&context);
    }
}

impl eframe::App for Studio {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
