//! A fountain of sparks that is simulated on the GPU. Click to set off an explosion.
//!
//!     cargo run --release -p brisance-wgpu --example window
//!
//! With `-- --frames N` it sets one off by itself, and closes after N frames.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use brisance::{Backend, Camera, EffectId, Library, Source, Spawn, World};
use brisance_wgpu::wgpu::{self, CurrentSurfaceTexture, TextureFormat, TextureUsages};
use brisance_wgpu::{Attachments, Gpu, GpuSprites, Options, Renderer, Simulator, Target, View};
use glam::{Vec2, Vec3};
use winit::application::ApplicationHandler;
use winit::event::{ElementState, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const EFFECTS: &str = r##"
format = 1

[blast]
extends = "builtin:explosion"

[geyser]
warm_up = 1

[geyser.layers.sparks]
spawn = { rate = 20000 }
lifetime = { min = 2, max = 4 }
direction = { cone = 14 }
speed = { min = 9, max = 15 }
motion = [{ gravity = 9.8 }, { drag = 0.2 }, { turbulence = { strength = 4, scale = 3 } }, { bounce = { elasticity = 0.4 } }]
size = 0.07
color = { over_life = [[0, "#ffe0a0"], [0.4, "#ff7020"], [1, "#4020ff00"]] }
sprite = { texture = "builtin:disc", blend = "add" }
"##;

const SKY: wgpu::Color = wgpu::Color { r: 0.012, g: 0.016, b: 0.03, a: 1.0 };

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    /// The colours, which distortion copies from, and the depths, which soft particles read.
    attachments: [wgpu::TextureView; 2],
    blitter: wgpu::util::TextureBlitter,
    library: Library,
    world: World,
    blast: EffectId,
    simulator: Simulator,
    renderer: Renderer,
    /// One of each for every camera.
    camera: Camera,
    sprites: GpuSprites,
    view: View,
    cursor: Vec2,
    last_frame: Instant,
}

impl Game {
    fn new(events: &ActiveEventLoop) -> Outcome<Self> {
        let window = Arc::new(
            events.create_window(Window::default_attributes().with_title("Brisance: click to fire"))?,
        );
        let display = Box::new(events.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::open_with(instance, Some(&surface), None)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let format =
            formats.into_iter().find(TextureFormat::is_srgb).ok_or("the window has no sRGB format")?;
        let depth = Some(TextureFormat::Depth32Float);
        let target =
            Target { depth, reversed_depth: true, smooth_thin: true, roll_off: true, ..Target::new(format) };

        let (library, mut world) = (Library::load(Source::memory("window.fx.toml", EFFECTS))?, World::new());
        let mut simulator = Simulator::new(&gpu.device, &gpu.queue, &mut world)?;
        let (geyser, blast) = (world.add(library.get("geyser")?)?, world.add(library.get("blast")?)?);
        world.set_backend(geyser, Backend::Gpu);

        // Nothing is compiled or uploaded after this, so the first explosion costs no more than the others.
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.prepare(&target, world.materials(), world.models(), &library)?;
        simulator.prepare(&world, geyser)?;
        simulator.prepare_drawing(&world, geyser, &mut renderer, &target)?;
        world.spawn(geyser, Spawn::at([0.0; 3]));

        let camera =
            Camera { viewport: pixels_of(&window), ..Camera::look_at([0.0, 7.0, 22.0], [0.0, 4.0, 0.0]) };
        Ok(Self {
            attachments: configure(&gpu, &surface, format, camera.viewport),
            blitter: wgpu::util::TextureBlitter::new(&gpu.device, format),
            window,
            surface,
            gpu,
            library,
            world,
            blast,
            simulator,
            renderer,
            camera,
            sprites: GpuSprites::default(),
            view: View::new(target),
            cursor: Vec2::ZERO,
            last_frame: Instant::now(),
        })
    }

    fn resize(&mut self) {
        self.camera.viewport = pixels_of(&self.window);
        self.attachments =
            configure(&self.gpu, &self.surface, self.view.target().format, self.camera.viewport);
    }

    /// Where the cursor points at the ground, or else in the air, 40 units off.
    fn fire(&mut self) {
        let Camera { position, forward, up, viewport: [width, height], .. } = self.camera;
        let offset = (self.cursor * 2.0 - Vec2::new(width as f32, height as f32)) / height as f32
            * self.camera.half_height().1;
        let sight =
            Vec3::from(forward) + Vec3::from(self.camera.right()) * offset.x - Vec3::from(up) * offset.y;
        let distance = position[1] / f64::from(-sight.y).max(position[1] / 40.0);
        self.world.spawn(
            self.blast,
            Spawn::at((glam::DVec3::from(position) + sight.as_dvec3() * distance).to_array()),
        );
    }

    /// Returns whether the window took the frame.
    fn draw(&mut self) -> Outcome<bool> {
        let screen = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(screen) | CurrentSurfaceTexture::Suboptimal(screen) => screen,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(false),
            CurrentSurfaceTexture::Outdated => {
                self.resize();
                return Ok(false);
            }
            CurrentSurfaceTexture::Lost => {
                self.gpu.check()?;
                self.surface = self.gpu.instance.create_surface(self.window.clone())?;
                self.resize();
                return Ok(false);
            }
            CurrentSurfaceTexture::Validation => return Err("the window's surface is not valid".into()),
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.world.update(elapsed.as_secs_f64().min(0.1));
        self.simulator.step(&mut self.world)?;
        let camera = self.camera.shaken(self.world.shakes());
        let frame = self.simulator.frame(&mut self.world, &camera, &mut self.sprites)?;
        self.renderer.upload(&mut self.view, frame, &Options::default(), &self.library)?;

        let [color, depth] = &self.attachments;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        draw_scenery(&mut encoder, color, depth);
        self.renderer.render(
            &mut self.view,
            &mut encoder,
            &Attachments { color, resolve: None, depth: Some(depth) },
        )?;
        self.blitter.copy(
            &self.gpu.device,
            &mut encoder,
            color,
            &screen.texture.create_view(&Default::default()),
        );
        self.gpu.queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        screen.present();
        Ok(true)
    }
}

fn pixels_of(window: &Window) -> [u32; 2] {
    <[u32; 2]>::from(window.inner_size()).map(|side| side.max(1))
}

/// Returns attachments of the surface's new size.
fn configure(
    gpu: &Gpu,
    surface: &wgpu::Surface,
    format: TextureFormat,
    [width, height]: [u32; 2],
) -> [wgpu::TextureView; 2] {
    let configuration = wgpu::SurfaceConfiguration {
        usage: TextureUsages::RENDER_ATTACHMENT,
        format,
        width,
        height,
        present_mode: wgpu::PresentMode::AutoVsync,
        desired_maximum_frame_latency: 2,
        alpha_mode: wgpu::CompositeAlphaMode::Auto,
        view_formats: Vec::new(),
    };
    surface.configure(&gpu.device, &configuration);
    [(format, TextureUsages::COPY_SRC), (TextureFormat::Depth32Float, TextureUsages::empty())].map(
        |(format, usage)| {
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            };
            gpu.device.create_texture(&descriptor).create_view(&Default::default())
        },
    )
}

/// A game would draw its own things in this pass.
fn draw_scenery(encoder: &mut wgpu::CommandEncoder, color: &wgpu::TextureView, depth: &wgpu::TextureView) {
    let store = wgpu::StoreOp::Store;
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(SKY), store };
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    });
}

struct App {
    game: Option<Game>,
    frames_left: Option<u32>,
    outcome: Outcome,
}

impl App {
    fn finish(&mut self, events: &ActiveEventLoop, outcome: Outcome) {
        (self.game, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match Game::new(events) {
            Ok(game) => self.game = Some(game),
            Err(error) => self.finish(events, Err(error)),
        }
        if let Some(game) = self.game.as_mut().filter(|_| self.frames_left.is_some()) {
            game.world.spawn(game.blast, Spawn::at([8.0, 0.0, 0.0]));
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        self.game.iter().for_each(|game| game.window.request_redraw());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.game else { return };
        match event {
            WindowEvent::CloseRequested => self.finish(events, Ok(())),
            WindowEvent::Resized(_) => game.resize(),
            WindowEvent::CursorMoved { position, .. } => {
                game.cursor = Vec2::new(position.x as f32, position.y as f32)
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => game.fire(),
            WindowEvent::RedrawRequested if self.frames_left == Some(0) => {
                println!(
                    "{} particles in {} draws",
                    game.world.particle_count(),
                    game.view.statistics().draws
                );
                self.finish(events, Ok(()));
            }
            WindowEvent::RedrawRequested => match game.draw() {
                Ok(is_shown) => self.frames_left = self.frames_left.map(|left| left - u32::from(is_shown)),
                Err(error) => self.finish(events, Err(error)),
            },
            _ => {}
        }
    }
}

fn main() -> Outcome {
    let frames_left = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => None,
        [flag, count] if flag == "--frames" => Some(count.parse()?),
        _ => return Err("usage: window [--frames N]".into()),
    };
    let mut app = App { game: None, frames_left, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
