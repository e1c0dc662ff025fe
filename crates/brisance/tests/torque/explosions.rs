//! Timelines, bursts, lights, shapes, sounds and shakes.

use brisance::formats::torque::Profile::{T3d, Tge};
use brisance::{CameraOffset, Event};

use super::*;

const LIGHT: &str = "lightStartRadius = 6; lightEndRadius = 2;";

/// A glTF triangle with an animation of 1.2 seconds.
fn model(animation: &str) -> Vec<u8> {
    let floats: [f32; 17] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 1.2, 1., 1., 1., 2., 2., 2.];
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],"buffers":[{{"byteLength":68}}],
        "bufferViews":[{{"buffer":0,"byteLength":68}}],"accessors":[
        {{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}},
        {{"bufferView":0,"byteOffset":36,"componentType":5126,"count":2,"type":"SCALAR","min":[0],"max":[1.2]}},
        {{"bufferView":0,"byteOffset":44,"componentType":5126,"count":2,"type":"VEC3"}}],
        "animations":[{{"name":"{animation}","samplers":[{{"input":1,"output":2}}],
        "channels":[{{"sampler":0,"target":{{"node":0,"path":"scale"}}}}]}}]}}"#
    );
    let json = format!("{json:<1200}");
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let data = words(&floats.map(f32::to_bits));
    [b"glTF", &words(&[2, 1296, 1200])[..], b"JSON", json.as_bytes(), &words(&[68]), b"BIN\0", &data].concat()
}

fn with_shape(reading: Reading, animation: &str, fields: &str) -> Library {
    let script =
        format!(r#"{} datablock ExplosionData(X) {{ explosionShape = "./a.glb"; {fields} }};"#, pair("", ""));
    let files = [Source::memory("test.cs", script), Source::memory("a.glb", model(animation))];
    reading.loader().sources(files).load_anyway()
}

/// The first multiple of the tick at which something holds.
fn first_time(scene: &mut Scene, holds: impl Fn(&mut Scene) -> bool) -> Option<u32> {
    (scene.now_ms + 16..3000).step_by(16).find(|&time| {
        scene.at(time);
        holds(scene)
    })
}

fn detonation(scene: &mut Scene) -> Option<u32> {
    first_time(scene, |scene| !scene.world.particles(scene.instance).is_empty())
}

fn removal(scene: &mut Scene) -> Option<u32> {
    first_time(scene, |scene| scene.world.frame(&camera()).lights.is_empty())
}

#[test]
fn the_lifetime_includes_the_delay() {
    let mut scene =
        usual(Tge).explode(&format!("delayMS = 100; lifetimeMS = 300; particleEmitter = E; {LIGHT}"));
    assert_eq!((detonation(&mut scene), removal(&mut scene)), (Some(128), Some(288)));

    let dud = "delayMS = 100; lifetimeMS = 150; particleEmitter = E;";
    assert_eq!(detonation(&mut usual(Tge).explode(dud)), None);
    assert_eq!(codes(&with_shape(usual(Tge), "ambient", dud)), ["never-detonates"]);
}

#[test]
fn a_shapes_animation_replaces_the_lifetime() {
    for (fields, end) in [("lifetimeMS = 50;", 320), ("lifetimeMS = 5000;", 320), ("delayMS = 100;", 448)] {
        let library = with_shape(usual(Tge), "ambient", &format!("playSpeed = 4; {LIGHT} {fields}"));
        let mut scene = Scene::new(&library, "X", Spawn::default());
        scene.at(end - 16);
        assert_near(&[scene.world.frame(&camera()).meshes[0].animation_time], &[0.304 * 4.0]);
        assert_eq!(removal(&mut scene), Some(end));
        assert!(scene.world.frame(&camera()).meshes.is_empty());
    }
    let library = with_shape(usual(Tge), "other", LIGHT);
    assert_eq!(codes(&library), ["not-drawn"]);
    assert_eq!(removal(&mut Scene::new(&library, "X", Spawn::default())), Some(992));
}

#[test]
fn variances_move_the_detonation_and_the_end_by_whole_beats() {
    let fields =
        format!("delayMS = 320; delayVariance = 160; lifetimeMS = 960; lifetimeVariance = 320; {LIGHT}");
    let library = usual(Tge)
        .load(&format!("{} datablock ExplosionData(X) {{ particleEmitter = E; {fields} }};", pair("", "")));
    let times = (0..40).map(|seed| {
        let mut scene = Scene::new(&library, "X", Spawn::default().seed(seed));
        [detonation(&mut scene), removal(&mut scene)].map(Option::unwrap)
    });
    let times: Vec<_> = times.collect();
    assert!(times.iter().flatten().all(|time| time % 32 == 0));
    assert_fills(times.iter().map(|time| time[0].into()), 192.0, 512.0);
    assert_fills(times.iter().map(|time| time[1].into()), 640.0, 1280.0);
}

#[test]
fn emitters_are_driven_from_the_detonation_to_the_removal() {
    let births = |fields: &str| {
        let explosion =
            format!("datablock ExplosionData(X) {{ emitter[3] = E; lifetimeMS = 320; {fields} }};");
        usual(Tge).play(&(pair("", "ejectionPeriodMS = 1;") + &explosion), "X").at(500).len()
    };
    assert_eq!([births(""), births("delayMS = 100;")], [304, 192]);
}

#[test]
fn the_burst_fills_a_half_box() {
    let script = pair("", "")
        + "datablock ExplosionData(X) { particleEmitter = E; particleDensity = 50; particleRadius = 2; };";
    let library = exact(Tge).load(&script);
    let burst = |spawn| Scene::new(&library, "X", spawn).at(10);
    let particles = burst(Spawn::default());
    assert_eq!((particles.len(), burst(Spawn::default().param("fade", 0.25)).len()), (50, 12));
    for (axis, low) in [(0, -2.0), (1, -2.0), (2, 0.0)] {
        assert_fills(particles.iter().map(|particle| torque(particle.position)[axis]), low, 2.0);
    }
    let on_a_wall = burst(Spawn::default().normal([1.0, 0.0, 0.0]));
    assert_fills(on_a_wall.iter().map(|particle| particle.position[0]), 0.0, 2.0);
}

#[test]
fn a_burst_without_a_radius_goes_straight_up() {
    let emitter = "ejectionVelocity = 3; thetaMax = 90; phiVariance = 360;";
    let script =
        pair("", emitter) + "datablock ExplosionData(X) { particleEmitter = E; particleRadius = 0; };";
    exact(Tge)
        .play(&script, "X")
        .at(10)
        .iter()
        .for_each(|particle| assert_near(&particle.velocity, &[0.0, 3.0, 0.0]));
}

#[test]
fn sub_explosions_apply_their_own_delay_and_offset() {
    let script = pair("", "")
        + "datablock ExplosionData(Sub) { delayMS = 64; offset = 3; particleEmitter = E; particleDensity = 1; particleRadius = 0; };
           datablock ExplosionData(X) { delayMS = 32; subExplosion[0] = Sub; subExplosion[4] = Sub; };";
    let library = exact(Tge).tick(16).load(&script);
    assert_eq!(library.get("X").unwrap().layers.len(), 3);
    let mut scene = Scene::new(&library, "X", Spawn::default());
    assert_eq!(detonation(&mut scene), Some(64 + 96));
    let [first, second] = &scene.at(160)[..] else { panic!() };
    assert_near(&[length(&first.position), length(&second.position)], &[3.0, 3.0]);
    assert!(first.position != second.position && first.position[1] >= 0.0 && second.position[1] >= 0.0);
    assert!(
        first_time(&mut scene, |scene| scene.world.events() == [Event::Finished(scene.instance)]).is_some()
    );
}

#[test]
fn the_light_and_the_scale_change_over_the_lifetime() {
    let fields =
        format!(r#"{LIGHT} lightStartColor = "1 1 0"; lightEndColor = "0 0 0"; sizes[1] = "3 3 5";"#);
    let mut scene = exact(T3d).explode(&format!("lifetimeMS = 640; {fields}"));
    scene.at(160);
    let light = scene.world.frame(&camera()).lights[0];
    assert_near(&[&[light.radius][..], &light.color].concat(), &[5.0, 0.75, 0.75, 0.0]);
    assert_near(&light.position, &[0.0, 0.1, -10.0]);

    let library = with_shape(
        exact(T3d),
        "ambient",
        &format!(r#"playSpeed = 1.875; explosionScale = "2 1 1"; {fields}"#),
    );
    let mut scene = Scene::new(&library, "X", Spawn::default());
    scene.at(160);
    assert_near(&scene.world.frame(&camera()).meshes[0].scale, &[2.0 * 1.5, 2.0, 1.5]);
}

#[test]
fn a_shapes_y_follows_the_normal_or_the_view() {
    let shapes_y = |fields: &str, spawn: Spawn| {
        let mut scene = Scene::new(&with_shape(exact(Tge), "ambient", fields), "X", spawn);
        scene.at(10);
        let orientation = glam::Quat::from_array(scene.world.frame(&camera()).meshes[0].orientation);
        (orientation * glam::Vec3::NEG_Z).to_array()
    };
    assert_near(&shapes_y("", Spawn::default()), &[0.0, 1.0, 0.0]);
    assert_near(&shapes_y("", Spawn::default().normal([1.0, 0.0, 0.0])), &[1.0, 0.0, 0.0]);
    assert_near(&shapes_y("faceViewer = true;", Spawn::at([10.0, 0.0, 10.0])), &[1.0, 0.0, 0.0]);
}

#[test]
fn the_shake_dies_down_with_time_and_distance() {
    let sway = |time: u32, distance: f64| {
        let mut scene = exact(Tge).tick(5).explode("shakeCamera = true; delayMS = 500;");
        scene.at(time);
        CameraOffset::new(scene.world.shakes(), [0.0, 0.0, distance]).translation[0]
    };
    let sways =
        [sway(25, 0.0), sway(75, 0.0), sway(1025, 0.0), sway(25, 2.0), sway(25, 10.0), sway(1525, 0.0)];
    assert_near(&sways, &[0.734694, -0.444444, 0.016297, 0.081633, 0.0, 0.0]);

    let mut scene = exact(Tge).tick(5).explode(r#"shakeCamera = true; camShakeAmp = "1 0 0";"#);
    scene.at(25);
    let half_turn = -7.34694f64.to_radians() / 2.0;
    assert_near(
        &CameraOffset::new(scene.world.shakes(), [0.0; 3]).rotation,
        &[half_turn.sin(), 0.0, 0.0, half_turn.cos()],
    );
}

#[test]
fn the_sound_plays_once_at_the_detonation() {
    let script = r#"
        datablock AudioDescription(Near) { volume = 0.5; is3D = true; referenceDistance = 5; maxDistance = 30; };
        datablock AudioProfile(A) { filename = "./a"; description = Near; };
        datablock AudioProfile(B : A) { filename = "./b"; };
        datablock SFXPlayList(Either) { random = StrictRandom; track[0] = A; track[1] = B; };
        datablock ExplosionData(X) { soundProfile = Either; delayMS = 100; };"#;
    let library = load_files(&[("test.cs", script), ("a.ogg", ""), ("b.wav", "")]);
    let mut heard = std::collections::BTreeSet::new();
    for seed in 0..12 {
        let mut scene = Scene::new(&library, "X", Spawn::default().seed(seed));
        assert_eq!(first_time(&mut scene, |scene| !scene.world.sounds().is_empty()), Some(128));
        let [sound] = scene.world.sounds() else { panic!() };
        assert_near(&[sound.volume], &[31.0 / 63.0]);
        assert_eq!(sound.range, Some([5.0, 30.0]));
        heard.insert(sound.file.to_string());
        assert_eq!(first_time(&mut scene, |scene| !scene.world.sounds().is_empty()), None);
    }
    assert_eq!(Vec::from_iter(heard), ["a.ogg", "b.wav"]);
}

#[test]
fn a_splash_plays_its_emitters_and_its_explosion() {
    let script = pair("", "")
        + "datablock ExplosionData(X) { particleEmitter = E; };
           datablock SplashData(S) { emitter[2] = E; explosion = X; lifetimeMS = 350; numSegments = 15; };";
    let library = exact(Tge).load(&script);
    assert!(codes(&library).is_empty());
    assert_eq!(Scene::new(&library, "S", Spawn::default()).at(500).len(), 13);
}
