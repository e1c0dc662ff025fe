//! What the recorded figures do not show: faults that Ogre's users have reported, moving systems, and plugins.

use brisance::effect::{Expression, Motion, Value};
use brisance::formats::ogre::{Ogre, Plugins, Version};
use brisance::{InstanceId, Library, Particle, Source, Spawn, World};

const VERSIONS: [Version; 2] = [Version::Classic, Version::V14];

/// Loads one system, whose lines end in `;`.
fn load(body: &str, reader: Ogre) -> Library {
    let script = format!("particle_system Test {{\nquota 5000\n{}\n}}", body.replace(';', "\n"));
    Library::loader().source(Source::memory("test.particle", script)).reader(reader).load().unwrap()
}

struct Player {
    library: Library,
    world: World,
    instance: InstanceId,
}

impl Player {
    fn new(body: &str, version: Version) -> Self {
        Self::with(body, Ogre { version, ..Ogre::default() }, [0.0; 3])
    }

    fn with(body: &str, reader: Ogre, at: [f64; 3]) -> Self {
        let (library, mut world) = (load(body, reader), World::new());
        let effect = world.add(library.get("Test").unwrap()).unwrap();
        let instance = world.spawn(effect, Spawn::at(at));
        Self { library, world, instance }
    }

    fn after(&mut self, frames: u32, fps: f64) -> Vec<Particle> {
        (0..frames).for_each(|_| self.world.update(1.0 / fps));
        self.world.particles(self.instance).into_iter().filter(|particle| !particle.carrier).collect()
    }
}

#[track_caller]
fn assert_near(own: impl Into<f64>, expected: f64, tolerance: f64) {
    let own = own.into();
    assert!((own - expected).abs() <= tolerance, "{own} is not {expected}");
}

#[test]
fn an_angle_above_180_emits_in_all_directions() {
    for version in VERSIONS {
        let particles = Player::new("emitter Point { velocity 10; angle 360; emission_rate 4000 }", version)
            .after(60, 60.0);
        for axis in 0..3 {
            let speeds = || particles.iter().map(|particle| particle.velocity[axis]);
            assert_near(speeds().sum::<f32>() / particles.len() as f32, 0.0, 0.5);
            assert!(speeds().any(|speed| speed > 9.0) && speeds().any(|speed| speed < -9.0));
        }
    }
}

#[test]
fn a_short_emitter_emits_the_same_at_any_frame_rate() {
    let script = "emitter Point { emission_rate 1000; duration 0.01 }";
    for fps in [24, 60, 144, 1000] {
        assert_eq!(
            VERSIONS.map(|version| Player::new(script, version).after(fps, fps.into()).len()),
            [16, 0]
        );
    }
    let [classic, recent] = VERSIONS.map(|version| Player::new(script, version).library.diagnostics());
    assert_eq!(classic, []);
    assert!(matches!(&recent[..], [warning] if warning.message.contains("loses the share of its last step")));
}

#[test]
fn a_shrinking_sprite_stays_at_zero() {
    let script = "particle_width 2; particle_height 6; emitter Point { emission_rate 1; duration -1 } affector Scaler { rate -4 }";
    for version in VERSIONS {
        let mut player = Player::new(script, version);
        for step in 0..240 {
            let [width, height] = player.after(1, 60.0)[0].size;
            assert_near(width, (2.0 - f64::from(step) / 15.0).max(0.0), 1e-5);
            assert_near(height, (6.0 - f64::from(step) / 15.0).max(0.0), 1e-5);
        }
    }
}

#[test]
fn a_fade_in_never_shows_the_emitters_color() {
    let script = "emitter Point { emission_rate 100; time_to_live 1 }
        affector ColourInterpolator { time0 0; colour0 1 0 0 0; time1 1; colour1 1 0 0 1 }";
    for version in VERSIONS {
        let mut player = Player::new(script, version);
        let seen: Vec<_> = (0..300).flat_map(|_| player.after(1, 144.0)).collect();
        assert!(
            seen.iter().any(|particle| particle.age == 0.0)
                && seen.iter().all(|particle| particle.color[1] == 0.0)
        );
    }
}

#[test]
fn opposed_affectors_are_clamped_one_by_one() {
    let script = "particle_width 1; particle_height 1; emitter Point { emission_rate 1; duration -1; colour 0.5 0.5 0.5 }
        affector ColourFader { red -12; green 12 } affector ColourFader { red 6; green -6 }
        affector Scaler { rate -12 } affector Scaler { rate 6 }";
    let particle = &Player::new(script, Version::Classic).after(60, 60.0)[0];
    assert_near(particle.color[0], 0.1, 1e-5);
    assert_near(particle.color[1], 0.9, 1e-5);
    assert_near(particle.size[0], 0.1, 1e-5);
}

#[test]
fn a_scale_interpolator_multiplies_the_default_size() {
    let script = "particle_width 2; particle_height 6; emitter Point { emission_rate 1; duration -1; time_to_live 2.005 }
        affector ScaleInterpolator { time0 0; scale0 0.5; time1 0.5; scale1 3 }";
    let mut player = Player::new(script, Version::Classic);
    assert_eq!(player.after(1, 60.0)[0].size, [1.0, 3.0]);
    assert_near(player.after(60, 60.0)[0].size[1], 18.0, 0.05);
    assert_near(player.after(30, 60.0)[0].size[1], 12.0, 0.1);
}

#[test]
fn planes_are_in_the_world_unless_the_system_is_local() {
    for (local_space, floor) in [(false, 95.0), (true, 195.0)] {
        let script = format!(
            "local_space {local_space}; emitter Point {{ emission_rate 1; duration -1; position 0 100 0; direction 0 -1 0; velocity 50 }}
             affector DeflectorPlane {{ plane_point 0 95 0 }}"
        );
        let mut player = Player::with(&script, Ogre::default(), [0.0, 100.0, 0.0]);
        let lowest = (0..240).map(|_| player.after(1, 60.0)[0].position[1]).fold(f64::MAX, f64::min);
        assert_near(lowest, floor + 1.0, 1.0);
    }
}

#[test]
fn emitted_emitters_emit_where_they_are_away_from_the_origin() {
    let script = "emitter Point { emit_emitter pop; emission_rate 1; duration -1; velocity 60 }
        emitter Point { name pop; emission_rate 5; duration -1; velocity 0 }";
    let mut player = Player::with(script, Ogre::default(), [100.0, 0.0, 0.0]);
    assert_eq!(player.after(1, 60.0).len(), 0);
    let particles = player.after(30, 60.0);
    assert_eq!(particles.len(), 5);
    particles.iter().for_each(|particle| assert_near(particle.position[0], 101.0, 1e-3));
}

#[test]
fn an_emitter_may_emit_itself() {
    let script = "emit_emitter_quota 7; emitter Point { emit_emitter seed; emission_rate 1; duration -1 }
        emitter Point { name seed; emit_emitter seed; emission_rate 30 }";
    let mut player = Player::new(script, Version::Classic);
    player.after(60, 60.0);
    assert_eq!(player.world.particles(player.instance).len(), 7);
}

#[test]
fn a_hosts_own_types_play() {
    let plugins = Plugins::default()
        .with_emitter("Line", |attributes, emitter| {
            let length = Value::from(attributes.real("length").unwrap_or(1.0));
            emitter.offset = Some(Expression::parse(&format!("[0, 0, index / count * {length}]"))?.into());
            Ok(())
        })
        .with_affector("Ceiling", |attributes, layer| {
            let height = Value::from(attributes.real("height").ok_or("it needs a `height`")?);
            layer.motion.push(Motion::Kill(Expression::parse(&format!("position.y > {height}"))?.into()));
            Ok(())
        })
        .with_renderer("tinted", |attributes, layer| {
            layer.color = attributes.color("tint").map(Value::from);
            Ok(())
        });
    let reader = Ogre { plugins, ..Ogre::default() };
    let script = "renderer tinted; tint 1 0.5 0; emitter Line { length 8; emission_rate 4; duration -1; direction 0 1 0 }
        affector Ceiling { height 1; heigth 2 }";
    let mut player = Player::with(script, reader.clone(), [0.0; 3]);
    let particles = player.after(30, 60.0);
    assert_eq!(
        particles.iter().map(|particle| particle.position[2]).collect::<Vec<_>>(),
        [0.0, 2.0, 4.0, 6.0]
    );
    assert_eq!(particles[0].color, [1.0, 0.5, 0.0, 1.0]);
    assert_eq!(player.after(40, 60.0).len(), 0);
    let helps: Vec<_> = player.library.diagnostics().into_iter().map(|warning| warning.help).collect();
    assert_eq!(helps, [Some("did you mean `height`?".into())]);

    let refusal = load("affector Ceiling { }", reader).get("Test").unwrap_err().to_string();
    assert!(refusal.contains("test.particle:3:10") && refusal.contains("it needs a `height`"), "{refusal}");
}
