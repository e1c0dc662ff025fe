//! What is drawn: the kinds of PNG, light above 1, and the framing.

use brisance::effect::Image;
use brisance::formats::oolite::Detail;
use brisance::render::{Background, Error, Request, Shot, Show, When};
use brisance::{Camera, Library, Settings, Source, Spawn};

use crate::{case, cloud, load_texts, play};

fn shot(library: &Library, name: &str, request: &Request) -> (Shot, Image) {
    let mut show = Show::new(library, Settings::default());
    show.add(name, Spawn::default().seed(1)).unwrap();
    let (shot, mut last) = (show.plan(request).unwrap(), Image::default());
    show.play(&shot, |image| {
        last = image.clone();
        Ok::<_, Error>(())
    })
    .unwrap();
    (shot, last)
}

/// The middle pixel of a cloud that hardly fades, all of whose sprites cover it, over black.
fn middle(keys: &str, png: &str) -> [f32; 3] {
    let text = format!("{{ e = {{ color_order = white; duration = 1e6; texture = t.png; {keys} }}; }}");
    let png = std::fs::read(case("keys/Textures").join(png)).unwrap();
    let library = Library::loader()
        .sources([Source::memory("explosions.plist", text), Source::memory("t.png", png)])
        .load()
        .unwrap();
    let (camera, look_at) = (Some([0.0, 0.0, 500.0]), Some([0.0; 3]));
    let when = When::Still { at: Some(0.05) };
    let request = Request {
        size: [9, 9],
        when,
        camera,
        look_at,
        background: Background::Color([0.0; 3]),
        ..Request::default()
    };
    let [r, g, b, _] = shot(&library, "e", &request).1.pixels()[40];
    [r, g, b].map(|channel| f32::from(channel) / 255.0)
}

/// The greys of that cloud's sprites, summed.
fn light(keys: &str) -> f32 {
    let sprites = play(&cloud(&format!("color_order = white; {keys}")), Spawn::default().seed(1), 0.05).1;
    sprites.iter().map(|sprite| sprite.color[0]).sum()
}

#[track_caller]
fn assert_shows(found: [f32; 3], expected: [f32; 3]) {
    assert!(
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1.5 / 255.0),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn each_kind_of_png_adds_its_own_light() {
    let texels = [
        ("grey.png", [255, 255, 255, 128]),
        ("grey-alpha.png", [128, 128, 128, 64]),
        ("rgb.png", [128, 64, 0, 255]),
        ("palette.png", [128, 64, 0, 255]),
    ];
    for (png, texel) in texels {
        let [r, g, b, a] = texel.map(|channel: u8| f32::from(channel) / 255.0);
        assert_shows(middle("alpha = 0.1;", png), [r, g, b].map(|channel| channel * a * 0.1 * light("")));
    }
}

#[test]
fn brightness_is_neither_clamped_nor_decoded() {
    // Each sprite's colour is far above 1, and their sum is not.
    assert_shows(middle("brightness = 50; alpha = 0.002;", "grey.png"), [0.1 * light("") * 128.0 / 255.0; 3]);
    let [bright, brighter] =
        [1, 3].map(|brightness| middle(&format!("brightness = {brightness}; alpha = 0.2;"), "grey.png")[0]);
    assert!(
        0.2 * light("") * 0.5 > 1.0 && 0.8 < bright && bright < brighter && brighter < 1.0,
        "{bright} {brighter}"
    );
}

#[test]
fn alpha_is_not_clamped() {
    assert_shows(
        middle("count = 1; alpha = 4;", "grey-alpha.png"),
        [4.0 * light("count = 1;") * 0.5 * 0.25; 3],
    );
}

#[test]
fn a_sprites_roll_follows_the_world() {
    let mut world = play(&cloud(""), Spawn::default(), 0.1).0;
    let frame = world.frame(&Camera { up: [1.0, 0.0, 0.0], ..Camera::look_at([0.0, 0.0, 500.0], [0.0; 3]) });
    let [top_left, top_right, ..] = frame.quad(&frame.sprites[0].unpack()).corners;
    assert!(top_left[1] == top_right[1] && top_left[0] < top_right[0]);
}

#[test]
fn framing_looks_past_the_flash() {
    let text = "{ with = {}; without = { explosion_type = (oolite-default-ship-explosion); }; only = { explosion_type = (oolite-builtin-flash); }; }";
    let library = load_texts(&[("shipdata.plist", text)], Detail::Extra);
    let request = |when| Request {
        size: [48, 32],
        when,
        background: Background::Color([0.0; 3]),
        ..Request::default()
    };
    for when in [When::Still { at: None }, When::Animation { start: None, duration: None, fps: 10.0 }] {
        assert_eq!(shot(&library, "with", &request(when)).0, shot(&library, "without", &request(when)).0);
    }
    let light = |name| {
        let image = shot(&library, name, &request(When::Still { at: Some(0.03) })).1;
        image.pixels().iter().map(|pixel| u32::from(pixel[2])).sum::<u32>()
    };
    assert!(light("with") > light("without") && light("only") > 0);
}
