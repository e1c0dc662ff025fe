//! The picture of the effect, its camera, and the choices of how to look at it.

use std::time::{Duration, Instant};

use brisance::raster::Scene;
use brisance::render::{DEFAULT_BACKGROUND, Film, Lens, Shot, Times, Viewpoint};
use brisance::{Camera, Image};
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{
    Align, Align2, Button, Color32, DragValue, Frame, Layout, PointerButton, PopupCloseBehavior, Rect,
    Response, RichText, Sense, Slider, TextureId, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, pos2,
};
use eframe::egui_wgpu::RenderState;
use glam::{DVec2, DVec3};

use super::color::Paint;
use super::overlay::Overlay;
use super::{theme, widgets};
use crate::canvas::Canvas;
use crate::framing::Framing;
use crate::job::{Job, Wake};
use crate::orbit::{FOV, Orbit};
use crate::player::{Player, Route, Up};
use crate::workspace::Focus;

/// How the effect is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub ground: bool,
    pub bounds: bool,
    pub overdraw: bool,
    pub shake: bool,
    pub sound: bool,
    pub bloom: bool,
    pub exposure: f32,
    pub background: [f32; 3],
}

impl Look {
    pub fn film(&self) -> Film {
        Film { exposure: self.exposure, bloom: (!self.bloom).then_some(0.0), ..Film::default() }
    }
}

/// All that a picture depends on. While it stays the same, the picture is not drawn again.
#[derive(PartialEq)]
struct Subject {
    world: u64,
    camera: Camera,
    look: Look,
}

struct Drawn {
    subject: Subject,
    texture: Result<TextureId, String>,
    camera: Camera,
    bounds: Option<brisance::Bounds>,
    sprites: usize,
}

pub struct Viewport {
    pub look: Look,
    orbit: Orbit,
    canvas: Canvas,
    size: [u32; 2],
    /// Whether the camera is to be set as soon as there is an effect to see.
    wants_framing: bool,
    framing: Option<Job<Option<Framing>>>,
    framing_since: Instant,
    /// Whether the user has switched the ground, which otherwise follows the effect.
    has_chosen_ground: bool,
    drawn: Option<Drawn>,
    /// What making a frame and handing it to the renderer has lately cost.
    cost: Duration,
    wake: Wake,
}

impl Viewport {
    pub fn new(state: Option<RenderState>, wake: Wake) -> Self {
        let look = Look {
            ground: true,
            bounds: false,
            overdraw: false,
            shake: true,
            sound: true,
            bloom: true,
            exposure: 0.0,
            background: DEFAULT_BACKGROUND,
        };
        let (orbit, canvas, cost) = (Orbit::default(), Canvas::new(state), Duration::ZERO);
        Self {
            look,
            orbit,
            canvas,
            size: [4, 3],
            wants_framing: false,
            framing: None,
            framing_since: Instant::now(),
            has_chosen_ground: false,
            drawn: None,
            cost,
            wake,
        }
    }

    pub fn picture(&mut self) -> Option<&Image> {
        self.drawn.as_ref().and_then(|_| self.canvas.picture())
    }

    pub fn viewpoint(&self, up: Up) -> Viewpoint {
        self.orbit.viewpoint(up)
    }

    pub fn camera(&self, up: Up) -> Camera {
        self.orbit.camera(up, self.size)
    }

    pub fn frame_effect(&mut self) {
        (self.wants_framing, self.framing) = (true, None);
    }

    pub fn is_framing(&self) -> bool {
        self.framing.is_some()
    }

    /// Whether the effect should wait a moment longer for its camera before it starts.
    pub fn is_worth_waiting(&self) -> bool {
        self.is_framing() && self.framing_since.elapsed() < Duration::from_millis(300)
    }

    /// Has another thread choose the camera, and takes it up.
    pub fn go_on_framing(&mut self, player: &mut Player) {
        if let Some(playable) = player.playable().cloned().filter(|_| self.wants_framing) {
            let spawn = player.setup.spawn(DVec3::ZERO, 0);
            let size = [(240 * self.size[0] / self.size[1]).clamp(60, 960), 240];
            self.framing_since = Instant::now();
            let plan = move || Framing::of(&playable, spawn, size);
            (self.wants_framing, self.framing) = (false, Some(Job::start(&self.wake, plan)));
        }
        if let Some(framing) = Job::finish(&mut self.framing).flatten() {
            if !self.has_chosen_ground {
                self.look.ground = framing.suits_ground || player.setup.up == Up::Z;
            }
            self.orbit = Orbit::framing(framing.viewpoint, player.setup.up, self.look.ground);
            player.horizon = player.horizon.max(framing.end.ceil());
            player.setup.reach = (self.orbit.view_height() * 30.0).ceil() / 100.0;
            if player.setup.route != Route::Still {
                self.orbit.zoom(0.7);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, player: &mut Player, focus: Option<&Focus>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::panel().inner_margin(5).show(ui, |ui| ui.horizontal(|ui| self.tools(ui, player)));
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::ZERO), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Viewport"));
        self.size = [rect.width(), rect.height()]
            .map(|side| ((side * ui.pixels_per_point()).round() as u32).clamp(1, 4096));
        self.steer(ui, &response, player);
        self.draw(ui, player);

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0, theme::WELL);
        if let Some(Drawn { texture: Ok(texture), camera, bounds, sprites, .. }) = self.drawn {
            painter.image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
            let overlay = Overlay { painter: &painter, rect, camera };
            if self.look.ground && player.setup.up == Up::Z {
                overlay.upright_grid(10f64.powf((self.orbit.view_height() / 10.0).log10().round()));
            }
            bounds.into_iter().for_each(|bounds| overlay.bounds(bounds));
            overlay.axes();
            note(ui, rect, Align2::LEFT_BOTTOM, RichText::new(self.figures(player, sprites)).size(12.0));
        }
        let trouble = match (&self.drawn, focus) {
            (Some(Drawn { texture: Err(error), .. }), _) => error.as_str(),
            (_, Some(Focus { playable: None, .. })) => "Errors keep this effect from playing",
            (_, Some(Focus { is_current: false, .. })) => {
                "The effect has errors: this is its last good version"
            }
            _ if self.look.overdraw => {
                return note(ui, rect, Align2::LEFT_TOP, "Red is 8 layers, yellow 32, white 128".into());
            }
            _ => return,
        };
        note(ui, rect, Align2::LEFT_TOP, RichText::new(trouble).color(theme::ERROR));
    }

    fn figures(&self, player: &mut Player, sprites: usize) -> String {
        let particles = widgets::grouped(player.world().map_or(0, |world| world.particle_count()));
        let [simulating, drawing] = [player.cost(), self.cost].map(|cost| cost.as_secs_f64() * 1e3);
        let size = self.drawn.as_ref().and_then(|drawn| drawn.bounds).map(|bounds| {
            let size = DVec3::from(bounds.max) - DVec3::from(bounds.min);
            format!("\nbounds {:.2} × {:.2} × {:.2}", size.x, size.y, size.z)
        });
        let sprites = widgets::grouped(sprites);
        format!(
            "{particles} particles, {sprites} sprites\nupdate {simulating:.2} ms, draw {drawing:.2} ms{}",
            size.unwrap_or_default()
        )
    }

    fn steer(&mut self, ui: &Ui, response: &Response, player: &mut Player) {
        let rect = response.rect;
        let share =
            |points: Vec2| DVec2::new(points.x.into(), points.y.into()) / f64::from(rect.height().max(1.0));
        let (shift, scroll, pinch) =
            ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
        if response.dragged_by(PointerButton::Primary) && !shift {
            self.orbit.turn(share(response.drag_delta()));
        } else if response.dragged() {
            self.orbit.pan(share(response.drag_delta()));
        }
        if response.hovered() {
            self.orbit.zoom(f64::from(pinch * (scroll / 300.0).exp()));
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            player.fire(self.orbit.point_under(share(pointer - rect.center()), player.setup.up));
            ui.request_repaint();
        }
    }

    fn draw(&mut self, ui: &Ui, player: &mut Player) {
        let (up, started) = (player.setup.up, Instant::now());
        let subject = Subject { world: player.revision(), camera: self.camera(up), look: self.look.clone() };
        if self.drawn.as_ref().is_some_and(|drawn| drawn.subject == subject) {
            return;
        }
        let (Some(playable), Some(world)) = (player.playable().cloned(), player.world()) else {
            self.drawn = None;
            return;
        };
        let Look { background, ground, shake, .. } = self.look;
        let shot = Shot {
            size: self.size,
            times: Times::still(0.0),
            viewpoint: self.viewpoint(up),
            lens: Lens { fov: FOV, orthographic: false },
            background: Some(background),
            ambient: 1.0,
            ground: ground && up == Up::Y,
            shake,
            film: self.look.film(),
        };
        let scene = Scene {
            color_space: playable.effect.color_space,
            hdr: playable.effect.hdr,
            background: shot.background,
            ground: shot.ground_at(0.0),
            film: shot.film,
            ..Scene::default()
        };
        let camera = subject.camera.shaken(if shake { world.shakes() } else { &[] });
        let frame = world.frame(&camera);
        let (sprites, bounds) = (frame.sprites.len(), self.look.bounds.then(|| frame.bounds()).flatten());
        let texture = self.canvas.draw(ui.ctx(), frame, &scene, self.look.overdraw, &playable);
        self.drawn = Some(Drawn { subject, texture, camera, bounds, sprites });
        self.cost = self.cost.mul_f64(0.8) + started.elapsed() / 5;
    }

    fn tools(&mut self, ui: &mut Ui, player: &mut Player) {
        let before = (player.setup.clone(), self.wants_framing);
        ui.spacing_mut().item_spacing = [3.0, 4.0].into();
        self.wants_framing |= ui.button("Frame").on_hover_text("Puts the whole effect in view (F)").clicked();
        self.has_chosen_ground |= ui.toggle_value(&mut self.look.ground, "Ground").clicked();
        ui.toggle_value(&mut self.look.bounds, "Bounds");
        ui.add_enabled_ui(self.canvas.can_show_overdraw(), |ui| {
            ui.toggle_value(&mut self.look.overdraw, "Overdraw")
                .on_hover_text("How many times each pixel is drawn");
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let menu = |button| {
                MenuButton::from_button(button)
                    .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside))
            };
            menu(Button::new("Scene")).ui(ui, |ui| self.scene_menu(ui, player));
            menu(Button::new("Move").selected(player.setup.route != Route::Still))
                .ui(ui, |ui| route_menu(ui, player));
        });
        self.wants_framing |= player.setup.up != before.0.up;
        if before != (player.setup.clone(), self.wants_framing) {
            ui.request_repaint();
        }
    }

    fn scene_menu(&mut self, ui: &mut Ui, player: &mut Player) {
        let look = &mut self.look;
        ui.horizontal(|ui| {
            ui.radio_value(&mut player.setup.up, Up::Y, "Y up");
            ui.radio_value(&mut player.setup.up, Up::Z, "Z up")
                .on_hover_text("For scripts from a world with Z up");
        });
        ui.checkbox(&mut look.shake, "Camera shake");
        if cfg!(feature = "sound") {
            ui.checkbox(&mut look.sound, "Sound");
        }
        ui.checkbox(&mut look.bloom, "Bloom");
        ui.add(Slider::new(&mut look.exposure, -4.0..=4.0).step_by(0.1).text("Exposure"));
        ui.separator();
        widgets::caption(ui, "Background");
        ui.horizontal(|ui| {
            let presets = [
                ("Slate", DEFAULT_BACKGROUND),
                ("Black", [0.0; 3]),
                ("Grey", [0.5; 3]),
                ("Sky", [0.55, 0.7, 0.9]),
                ("White", [1.0; 3]),
            ];
            for (name, color) in presets {
                ui.selectable_value(&mut look.background, color, name);
            }
        });
        let mut paint = Paint {
            components: look.background.into(),
            space: brisance::effect::ColorSpace::Stored,
            can_glow: false,
        };
        if paint.picker(ui) {
            look.background = [0, 1, 2].map(|index| paint.components[index].clamp(0.0, 1.0));
        }
    }
}

fn route_menu(ui: &mut Ui, player: &mut Player) {
    let setup = &mut player.setup;
    ui.weak("Move the emitter, to judge trails");
    for (route, name) in
        [(Route::Still, "Not at all"), (Route::Circle, "In a circle"), (Route::Shuttle, "From side to side")]
    {
        ui.radio_value(&mut setup.route, route, name);
    }
    ui.horizontal(|ui| {
        let pace = setup.reach / 100.0;
        ui.add(DragValue::new(&mut setup.reach).range(0.01..=1e5).speed(pace).prefix("reach "));
        ui.add(
            DragValue::new(&mut setup.lap_seconds).range(0.1..=60.0).speed(0.02).prefix("lap ").suffix(" s"),
        );
    });
}

/// Some text in a corner of the picture.
fn note(ui: &mut Ui, picture: Rect, corner: Align2, text: RichText) {
    let layout =
        if corner.y() == Align::Min { Layout::top_down(Align::Min) } else { Layout::bottom_up(Align::Min) };
    let mut ui = ui.new_child(UiBuilder::new().max_rect(picture.shrink(8.0)).layout(layout));
    Frame::new()
        .fill(Color32::from_black_alpha(170))
        .corner_radius(4)
        .inner_margin(5)
        .show(&mut ui, |ui| ui.label(text));
}
