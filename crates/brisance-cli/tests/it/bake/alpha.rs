//! A sheet, laid over a background, looks like the effect itself.

use brisance::effect::ColorSpace;

use super::{Picture, SIDE, VIEW, layer};
use crate::Project;

/// White smoke, with an added flash over part of it and beside it.
fn smoke_and_flash(space: &str) -> Project {
    let text = format!(
        r#"format = 1
        [e]
        color_space = "{space}"
        [e.layers.smoke]
        spawn.burst = 6
        shape.sphere = 1.5
        size = 4
        color = [1, 1, 1, 0.4]
        sprite = {{ texture = "builtin:disc", blend = "alpha" }}
        [e.layers.flash]
        spawn.burst = 1
        offset = [1.5, 1, 0]
        size = 5
        color = [0.9, 0.6, 0.3, 1]
        sprite = {{ texture = "builtin:disc", blend = "add" }}"#
    );
    Project::with(&[("a.fx.toml", &text)])
}

/// The most that a premultiplied cell over a grey differs from live rendering, in 255ths.
fn error(project: &Project, cell: &Picture, space: ColorSpace, grey: f32, options: &str) -> u8 {
    project.run(&format!("render a.fx.toml {options} --background {grey},{grey},{grey} -o live.png"), 0);
    let [decode, encode]: [fn(f32) -> f32; 2] = match space {
        ColorSpace::Linear => [ColorSpace::decode_srgb, ColorSpace::encode_srgb],
        ColorSpace::Stored => [|value| value; 2],
    };
    let differences = cell.iter().zip(project.still("live.png")).flat_map(|(baked, live)| {
        let baked = baked.map(|byte| f32::from(byte) / 255.0);
        let shown = move |channel: usize| encode(decode(baked[channel]) + (1.0 - baked[3]) * decode(grey));
        (0..3).map(move |channel| ((shown(channel) * 255.0).round() as u8).abs_diff(live[channel]))
    });
    differences.max().unwrap()
}

#[test]
fn white_smoke_and_a_flash_match_live_rendering_over_any_grey() {
    for (name, space) in [("stored", ColorSpace::Stored), ("linear", ColorSpace::Linear)] {
        let (project, options) =
            (smoke_and_flash(name), format!("{VIEW} --at 0.1 --tone-map clip --bloom 0"));
        let sheet = project.bake(&format!("a.fx.toml {options} --alpha premultiplied --blend-space {name}"));
        assert_eq!(sheet.json["meta"]["alpha"], "premultiplied");
        assert_eq!(sheet.json["meta"]["blendSpace"], name);
        let cell = &sheet.cells()[0];
        assert!(cell.iter().any(|pixel| pixel[3] > 128), "there is smoke");
        assert!(cell.iter().any(|pixel| pixel[0] > 64 && pixel[3] == 0), "there is light with no alpha");
        for grey in [0.0, 0.2, 0.5, 0.8, 1.0] {
            let error = error(&project, cell, space, grey, &options);
            assert!(error <= 2, "{name} over {grey}: {error}");
        }
    }
}

#[test]
fn linear_smoke_has_no_dark_fringe_in_an_engine_that_blends_stored_values() {
    let project = smoke_and_flash("linear");
    let options = format!("{VIEW} --at 0.1 --tone-map clip");
    let cell = &project.bake(&format!("a.fx.toml {options} --alpha premultiplied")).cells()[0];
    assert_eq!(error(&project, cell, ColorSpace::Stored, 0.0, &options), 0);
    for &[r, g, b, alpha] in cell {
        assert!(r.max(g).max(b).saturating_add(1) >= alpha, "over white, {:?} is grey", [r, g, b, alpha]);
    }
}

#[test]
fn straight_alpha_of_added_light_is_its_brightest_channel() {
    let project = layer(
        "spawn.burst = 1\nsize = 7\ncolor = [0.4, 0.8, 0.1]\nsprite = { texture = 'builtin:disc', blend = 'add' }",
    );
    let light = &project.bake(&format!("a.fx.toml {VIEW} --at 0.1 --alpha premultiplied")).cells()[0];
    let sheet = project.bake(&format!("a.fx.toml {VIEW} --at 0.1"));
    assert_eq!(sheet.json["meta"]["alpha"], "straight");
    assert!(light.iter().all(|pixel| pixel[3] == 0) && light.iter().any(|pixel| pixel[1] > 150));
    for (light, straight) in light.iter().zip(&sheet.cells()[0]) {
        assert_eq!(straight[3], light[1]);
        let shown = straight.map(|byte| (f32::from(byte) * f32::from(straight[3]) / 255.0).round() as u8);
        assert_eq!(shown[..3], light[..3]);
    }
}

#[test]
fn filtering_straight_alpha_mixes_in_no_foreign_colour() {
    let project = layer(
        "spawn.burst = 2\nsize = 3\noffset = '[5 * index - 2.5, 0, 0]'\nvars.side = 'index'\ncolor = '[1 - side, side, 0]'\n\
         sprite = { texture = 'builtin:dot', blend = 'alpha' }",
    );
    for options in ["", "--trim", "--supersample 3"] {
        let sheet = project.bake(&format!("a.fx.toml {VIEW} --at 0.1 {options}"));
        let (mut clear_neighbours, width) = (0, sheet.width);
        for (at, pixel) in sheet.pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let around =
                [at - width, at, at + width].into_iter().flat_map(|at| &sheet.pixels[at - 1..=at + 1]);
            for clear in around.filter(|neighbour| neighbour[3] == 0) {
                assert_eq!(clear[..3], pixel[..3], "{options}");
                clear_neighbours += 1;
            }
        }
        assert!(clear_neighbours > 50);
        assert!(sheet.pixels.iter().all(|pixel| pixel[0].max(pixel[1]) > 100), "mipmaps would darken");
    }
}

#[test]
fn supersampling_covers_an_edge_by_its_share() {
    // The sides of this opaque square cover a quarter of a pixel.
    let project =
        layer("spawn.burst = 1\nsize = 4.125\nsprite.texture = 'white.tga'\nsprite.blend = 'alpha'");
    project.put("white.tga", crate::image(255));
    let edge = |options: &str| {
        let cell = &project.bake(&format!("a.fx.toml {VIEW} --at 0.1 {options}")).cells()[0];
        [cell[SIDE * SIDE / 2 + 7], cell[SIDE * SIDE / 2 + 8]]
    };
    assert_eq!(edge("--alpha premultiplied"), [[0; 4], [255; 4]]);
    assert_eq!(edge("--supersample 4 --alpha premultiplied"), [[64; 4], [255; 4]]);
    assert_eq!(edge("--supersample 4"), [[255, 255, 255, 64], [255; 4]]);
    assert_eq!(
        edge("--supersample 4 --alpha premultiplied --blend-space linear"),
        [[137, 137, 137, 64], [255; 4]]
    );
}
