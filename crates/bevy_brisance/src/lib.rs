//! Brisance's particle and explosion effects in Bevy.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_brisance::prelude::*;
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 3.0, 20.0), EffectShake::default()));
//!     // This follows its entity for as long as that lives.
//!     commands.spawn(EffectPlayer::new(assets.load("effects/smoke.particle#Examples/Smoke")));
//!     // This cleans up after itself.
//!     commands.play_effect(assets.load(builtin("explosion")), Vec3::ZERO);
//! }
//!
//! App::new().add_plugins((DefaultPlugins, BrisancePlugin::default())).add_systems(Startup, setup).run();
//! ```
//!
//! The cargo feature `audio` plays the effects' sounds.

mod asset;
#[cfg(feature = "audio")]
mod audio;
mod lights;
mod orders;
mod player;
mod render;
mod reports;
mod shake;
mod simulation;

use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::RenderApp;

pub use asset::{EffectAsset, EffectLoader, LoadError, builtin};
pub use brisance;
pub use lights::EffectLight;
pub use orders::{EffectSettings, EffectWorld};
pub use player::{EffectPlayer, PlayEffect};
pub use reports::{EffectFinished, EffectSound};
pub use shake::EffectShake;
use simulation::Simulation;

/// What most games need.
pub mod prelude {
    pub use brisance::{self, Amount, Override};

    pub use crate::{
        BrisancePlugin, EffectAsset, EffectFinished, EffectPlayer, EffectSettings, EffectShake, EffectSound,
        EffectWorld, PlayEffect, builtin,
    };
}

/// Loads, simulates and draws effects. Add it after `DefaultPlugins`.
///
/// In an app that does not render, such as a server, effects still play, sound and finish.
#[derive(Clone, Default)]
pub struct BrisancePlugin {
    /// How the simulation works: on the CPU or the GPU, on how many threads, and within which limits.
    /// Leave its `space` as it is, which is Bevy's.
    pub settings: brisance::Settings,
    /// The options that scripts are read with, such as a dialect's version. Give it no source.
    pub loader: brisance::Loader,
}

/// The plugin's systems in the main world, to order yours by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EffectSystems {
    /// In `PreUpdate`: writes [`EffectFinished`] and [`EffectSound`], and despawns what has finished.
    Report,
    /// In `PostUpdate`, before transforms propagate: shakes cameras. Move yours before it.
    Shake,
    /// In `Last`: passes changed entities on to the simulation.
    Gather,
}

impl Plugin for BrisancePlugin {
    fn build(&self, app: &mut App) {
        let server = app.world().get_resource::<AssetServer>().expect("add BrisancePlugin after AssetPlugin");
        let loader = EffectLoader::new(server.clone(), self.loader.clone());
        asset::embed_builtins(app.world().resource::<EmbeddedAssetRegistry>());
        let ground = self.settings.ground;
        app.world_mut().get_resource_or_insert_with(|| EffectSettings { ground, ..default() });

        let place_lights = lights::place_lights
            .after(TransformSystems::Propagate)
            .before(VisibilitySystems::VisibilityPropagate)
            .before(VisibilitySystems::CalculateBounds);
        let gather = (orders::gather_frame, orders::gather_assets, orders::gather_players);
        app.init_asset::<EffectAsset>()
            .register_asset_loader(loader)
            .init_resource::<EffectWorld>()
            .init_resource::<reports::Reports>()
            .add_message::<EffectFinished>()
            .add_message::<EffectSound>()
            .register_type::<(EffectPlayer, EffectSettings, EffectShake, EffectLight)>()
            .configure_sets(PostUpdate, EffectSystems::Shake.before(TransformSystems::Propagate))
            .add_systems(First, shake::steady)
            .add_systems(PreUpdate, reports::announce.in_set(EffectSystems::Report))
            .add_systems(PostUpdate, (shake::shake.in_set(EffectSystems::Shake), place_lights))
            .add_systems(Last, gather.chain().in_set(EffectSystems::Gather));
        #[cfg(feature = "audio")]
        app.add_plugins(audio::plugin);

        let simulation = Simulation::new(self.settings.clone());
        match app.get_sub_app_mut(RenderApp) {
            Some(render) => render::add(render, simulation),
            None => {
                let run = simulation::run_in_main_world.after(EffectSystems::Gather);
                app.insert_resource(simulation).add_systems(Last, run);
            }
        }
    }
}
