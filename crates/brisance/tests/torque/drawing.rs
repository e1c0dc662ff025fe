//! Quads, tiles, blending and order.

use brisance::effect::{Blend, Order, Sprite};
use brisance::formats::torque::Profile::{T3d, T3d4, Tge, Tse};

use super::*;

fn textured(reading: Reading, particle: &str, emitter: &str) -> Library {
    let script = Source::memory("test.cs", pair(&format!("textureName = a; {particle}"), emitter));
    reading.loader().sources([script, Source::memory("a.png", ""), Source::memory("b.png", "")]).load_anyway()
}

/// For the oldest particle, where the corners of its cell lie from its middle, in Torque's axes and in the
/// order of `textureCoords`; and the cell.
fn quad(library: &Library, time: u32) -> (Vec<f64>, [f32; 4]) {
    let mut scene = Scene::new(library, "E", Spawn::default());
    scene.at(time);
    let frame = scene.world.frame(&camera());
    let sprite = frame.sprites[0].unpack();
    let quad = frame.quad(&sprite);
    let ends =
        |axis: usize| [f32::min, f32::max].map(|end| quad.uvs.iter().map(|uv| uv[axis]).reduce(end).unwrap());
    let ([left, right], [top, bottom]) = (ends(0), ends(1));
    let corners = [[left, top], [left, bottom], [right, bottom], [right, top]].map(|uv| {
        let corner = quad.corners[quad.uvs.iter().position(|own| *own == uv).unwrap()];
        // A record keeps its axis and its angle in a few bits.
        torque([0, 1, 2].map(|axis| ((corner[axis] - sprite.position[axis]) * 20.0).round() / 20.0))
    });
    (corners.concat(), [left, right, top, bottom])
}

fn sprites(library: &Library, name: &str) -> Vec<Sprite> {
    library.get(name).unwrap().layers.values().filter_map(|layer| layer.sprite.clone()).collect()
}

const BIG: &str = "sizes[0] = 2; sizes[1] = 2; sizes[2] = 2;";
const QUARTER_TURN: &str = "spinRandomMin = 900; spinRandomMax = 900;";

#[test]
fn a_billboard_spins_anticlockwise() {
    let library = textured(exact(T3d), &format!("{BIG} {QUARTER_TURN}"), "lifetimeMS = 1;");
    assert_near(&quad(&library, 100).0, &[-1., 0., 1., -1., 0., -1., 1., 0., -1., 1., 0., 1.]);
    assert_near(&quad(&library, 200).0, &[-1., 0., -1., 1., 0., -1., 1., 0., 1., -1., 0., 1.]);
}

#[test]
fn an_oriented_image_leads_with_its_top_and_a_tile_with_its_side() {
    // Forward is +Z, and the camera looks along +Y, so the engine's side vector is +X.
    for emitter in ["ejectionVelocity = 1;", "orientOnVelocity = false;"] {
        let emitter = format!("orientParticles = true; {emitter}");
        let library = textured(exact(T3d), BIG, &emitter);
        assert_near(&quad(&library, 100).0, &[1., 0., 1., 1., 0., -1., -1., 0., -1., -1., 0., 1.]);
        let tiled = format!(r#"{BIG} animateTexture = true; animTexTiling = "2 2"; animTexFrames = "1";"#);
        let library = textured(exact(T3d), &tiled, &emitter);
        assert_near(&quad(&library, 100).0, &[1., 0., -1., -1., 0., -1., -1., 0., 1., 1., 0., 1.]);
    }
}

#[test]
fn an_aligned_image_lies_across_its_direction_and_spins_about_it() {
    let emitter = r#"alignParticles = true; alignDirection = "0 0 2"; lifetimeMS = 1;"#;
    let library = textured(exact(T3d), &format!("{BIG} {QUARTER_TURN}"), emitter);
    assert_near(&quad(&library, 100).0, &[-1., -1., 0., -1., 1., 0., 1., 1., 0., 1., -1., 0.]);
    assert_near(&quad(&library, 200).0, &[1., -1., 0., -1., -1., 0., -1., 1., 0., 1., 1., 0.]);
}

#[test]
fn tiles_play_in_the_listed_order() {
    let tiles =
        r#"animateTexture = true; animTexTiling = "4 2"; animTexFrames = "0-2 7 5-4"; framesPerSec = 10;"#;
    let library = textured(exact(T3d), tiles, "lifetimeMS = 1;");
    let tile = |age: u32| quad(&library, 100 + age).1;
    assert_eq!(
        [0, 100, 200, 300, 400, 500].map(tile).map(|[u, _, v, _]| u * 4.0 + v * 8.0),
        [0., 1., 2., 7., 5., 4.]
    );
    assert_eq!([tile(350), tile(650)], [[0.75, 1.0, 0.5, 1.0], [0.0, 0.25, 0.0, 0.5]]);

    let beyond = textured(exact(T3d), &tiles.replace("0-2 7 5-4", "6-8"), "lifetimeMS = 1;");
    assert_eq!([200, 300].map(|time| quad(&beyond, time).1[0]), [0.75, 0.0]);

    let without_texture = exact(T3d).load(&pair(&format!("textureName = gone; {tiles}"), ""));
    assert_eq!(sprites(&without_texture, "E")[0].sheet, None);
}

#[test]
fn frames_in_files_of_their_own_follow_the_particles_age() {
    let frames = "animateTexture = true; animTexName[3] = b; framesPerSec = 10;";
    let mut scene = Scene::new(&textured(exact(Tge), frames, "lifetimeMS = 1;"), "E", Spawn::default());
    let images = [150, 250, 350].map(|time| {
        scene.at(time);
        let frame = scene.world.frame(&camera());
        let sprite = frame.sprites[0].unpack();
        let style = &frame.styles[usize::from(sprite.style)];
        frame.materials[style.material as usize].passes[0].textures[0].images
            [usize::from(style.frame(&sprite))]
        .clone()
    });
    assert_eq!(images, ["a.png", "b.png", "a.png"]);
}

#[test]
fn blending_comes_from_the_first_type_unless_each_has_its_own() {
    let script = "datablock ParticleData(Smoke) { useInvAlpha = true; }; datablock ParticleData(Fire) {};
        datablock ParticleEmitterData(Both) { particles = \"Smoke Fire\"; };
        datablock ParticleEmitterData(Child : Both) { particles = Fire; };";
    let blends = |profile, name| {
        Vec::from_iter(sprites(&exact(profile).load(script), name).iter().map(|sprite| sprite.blend))
    };
    assert_eq!(blends(Tge, "Both"), [Blend::Alpha, Blend::Alpha]);
    assert_eq!(blends(Tse, "Both"), [Blend::Alpha, Blend::Add]);
    assert_eq!([blends(Tge, "Child"), blends(T3d, "Child")], [[Blend::Add], [Blend::Alpha]]);
    assert_eq!(
        sprites(&textured(exact(T3d), "", "blendStyle = premultAlpha;"), "E")[0].blend,
        Blend::Premultiplied
    );
}

#[test]
fn each_engine_has_its_order() {
    let order =
        |profile, fields| sprites(&textured(exact(profile), "useInvAlpha = 1;", fields), "E")[0].order;
    assert_eq!([order(Tge, ""), order(T3d, "")], [Order::OldestFirst, Order::NewestFirst]);
    assert_eq!(
        [order(T3d, "reverseOrder = 1;"), order(T3d, "sortParticles = 1;")],
        [Order::OldestFirst, Order::Depth]
    );
}

#[test]
fn an_emitter_may_replace_the_texture_crop_it_or_draw_a_ribbon() {
    assert_eq!(
        sprites(&textured(exact(T3d), "", "textureName = b;"), "E")[0].texture.as_deref(),
        Some("b.png")
    );
    let crop = r#"textureCoords[1] = "0 0.5"; textureCoords[2] = "0.25 0.5"; textureCoords[3] = "0.25 0";"#;
    let transform = sprites(&textured(exact(T3d), crop, ""), "E")[0].passes[0].textures[0].transform;
    assert_eq!((transform.scale, transform.shift), ([4.0, 2.0], [-0.375, -0.25]));

    let library = textured(exact(T3d4), "", "ribbonParticles = true; ejectionVelocity = 1;");
    assert_eq!(sprites(&library, "E")[0].passes[0].textures[0].transform.turn, 90.0);
    let mut scene = Scene::new(&library, "E", Spawn::default());
    scene.at(500);
    let frame = scene.world.frame(&camera());
    assert_eq!((0..frame.sprites.len()).filter_map(|index| frame.ribbon_quad(index)).count(), 4);
}
