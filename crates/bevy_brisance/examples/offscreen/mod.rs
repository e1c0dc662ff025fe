//! An app that draws to an image rather than to a window, and whose time is in the caller's hands.

// Each program that includes this uses a part of it.
#![allow(dead_code)]

use std::sync::mpsc;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::settings::WgpuSettings;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_brisance::prelude::*;

pub struct Offscreen {
    pub app: App,
    target: Handle<Image>,
}

impl Offscreen {
    pub fn new(plugin: BrisancePlugin, [width, height]: [u32; 2]) -> Self {
        // Older validation layers reject the debug information in shaders.
        let instance_flags = wgpu::InstanceFlags::default().difference(wgpu::InstanceFlags::DEBUG).with_env();
        let render_creation = WgpuSettings { instance_flags, ..default() }.into();
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
            .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, plugin)).insert_resource(ClearColor(Color::BLACK));
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        // Or a long frame would be made up for in fixed steps.
        app.insert_resource(Time::<Fixed>::from_duration(Duration::MAX));
        app.finish();
        app.cleanup();
        let image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        let mut offscreen = Self { target: app.world_mut().add_asset(image), app };
        // Bevy's first frame takes no time.
        offscreen.advance(0.0);
        offscreen
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn spawn_camera(&mut self, bundle: impl Bundle) -> Entity {
        self.spawn((bundle, RenderTarget::from(self.target.clone())))
    }

    pub fn load(&mut self, path: impl Into<bevy::asset::AssetPath<'static>>) -> Handle<EffectAsset> {
        let server = self.app.world().resource::<AssetServer>().clone();
        let effect = server.load(path);
        while server.load_state(&effect).is_loading() {
            self.advance(0.0);
        }
        assert!(server.is_loaded(&effect), "{:?}", server.load_state(&effect));
        effect
    }

    /// Runs one frame.
    pub fn advance(&mut self, seconds: f64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
        self.app.update();
        assert_eq!(self.app.should_exit(), None, "rendering has failed");
    }

    /// The scene as it stands, once Bevy has had some frames to make its own pipelines.
    pub fn picture(&mut self) -> brisance::Image {
        (0..4).for_each(|_| self.advance(0.0));
        self.next_picture(0.0)
    }

    /// The very next frame.
    pub fn next_picture(&mut self, seconds: f64) -> brisance::Image {
        let (sender, pictures) = mpsc::channel();
        let keep = move |shot: On<ScreenshotCaptured>| _ = sender.send(shot.image.clone());
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
        self.advance(seconds);
        loop {
            if let Ok(image) = pictures.try_recv() {
                let (width, height) = image.size().into();
                return brisance::Image { width, height, rgba: image.data.unwrap_or_default() };
            }
            self.advance(0.0);
        }
    }
}

/// Red, green and blue.
pub fn pixel(picture: &brisance::Image, x: u32, y: u32) -> [u8; 3] {
    std::array::from_fn(|channel| picture.rgba[(y * picture.width + x) as usize * 4 + channel])
}

pub fn save(picture: &brisance::Image, path: impl AsRef<std::path::Path>) -> image::ImageResult<()> {
    image::RgbImage::from_fn(picture.width, picture.height, |x, y| pixel(picture, x, y).into()).save(path)
}
