//! Where the cells are, and what the JSON says of them.

use serde_json::json;

use super::{VIEW, effects, layer, rectangle};

#[test]
fn the_json_has_the_documented_form() {
    let project = effects();
    let view = "--size 40x20 --camera 2,1,4 --look-at 2,1,0 --fov 90 --ortho";
    project
        .run(&format!("bake a.fx.toml -e dots {view} --frames 5 --fps 30 --columns 3 -o art/blast.png"), 0);
    let mut json = project.sheet("art/blast").json;
    assert_eq!(
        json["animations"],
        json!({ "blast": ["blast_0000", "blast_0001", "blast_0002", "blast_0003", "blast_0004"] })
    );
    let pivot = json!({ "x": 0.375, "y": 0.625 });
    let frame = json!({
        "frame": { "x": 46, "y": 26, "w": 40, "h": 20 },
        "rotated": false,
        "trimmed": false,
        "spriteSourceSize": { "x": 0, "y": 0, "w": 40, "h": 20 },
        "sourceSize": { "w": 40, "h": 20 },
        "pivot": pivot,
        "anchor": pivot,
        "duration": 33.333,
        "index": 4,
    });
    assert_eq!(json["frames"]["blast_0004"], frame);
    assert_eq!(json["meta"]["job"].take().as_str().unwrap().len(), 16);
    let meta = json!({
        "app": "Brisance",
        "version": env!("CARGO_PKG_VERSION"),
        "formatVersion": 1,
        "image": "blast.png",
        "format": "RGBA8888",
        "size": { "w": 132, "h": 48 },
        "scale": "1",
        "alpha": "straight",
        "blendSpace": "stored",
        "frameCount": 5,
        "fps": 30.0,
        "loop": false,
        "cellSize": { "w": 40, "h": 20 },
        "pivot": pivot,
        "pixelsPerUnit": 2.5,
        "job": null,
    });
    assert_eq!(json["meta"], meta);
}

#[test]
fn the_pivot_is_where_the_origin_is_seen() {
    let project = layer("spawn.burst = 1\nsize = 0.5\nsprite.texture = 'builtin:dot'");
    let sheet = project.bake("a.fx.toml --size 96x64 --camera 3,2,5 --look-at 1,0.7,0 --at 0.1");
    let (mut sums, cell) = ([0.0; 3], &sheet.cells()[0]);
    for (at, pixel) in cell.iter().enumerate() {
        let moments = [(at % 96) as f64 + 0.5, (at / 96) as f64 + 0.5, 1.0];
        sums = [0, 1, 2].map(|axis| sums[axis] + moments[axis] * f64::from(pixel[3]));
    }
    for (key, side, sum) in [("x", 96.0, sums[0]), ("y", 64.0, sums[1])] {
        let pivot = sheet.frames()[0]["pivot"][key].as_f64().unwrap() * side;
        assert!((pivot - sum / sums[2]).abs() < 0.2, "{key}: {pivot} and {}", sum / sums[2]);
    }
}

#[test]
fn a_grid_is_about_square_by_default() {
    let project = effects();
    for (options, size) in
        [("--frames 16", [128, 128]), ("--frames 12", [128, 96]), ("--frames 8 --size 16x32", [64, 64])]
    {
        let json = project.bake(&format!("a.fx.toml -e dots {VIEW} --duration 1 --padding 0 {options}")).json;
        assert_eq!(json["meta"]["size"], json!({ "w": size[0], "h": size[1] }), "{options}");
    }
}

#[test]
fn packing_loses_nothing_and_keeps_its_padding() {
    let project = layer(
        "spawn.burst = 1\nsize = '7 * life'\noffset = [0.5, 0, 0]\nsprite = { texture = 'builtin:dot', blend = 'add' }",
    );
    let options = format!("a.fx.toml {VIEW} --frames 40 --duration 1.1 --alpha premultiplied --padding 1");
    let (grid, packed) = (project.bake(&options), project.bake(&format!("{options} --trim")));
    assert!(grid.cells() == packed.cells());
    let mut taken = vec![false; packed.pixels.len()];
    for frame in packed.frames() {
        let [x, y, w, h] = rectangle(&frame["frame"]);
        assert!(frame["trimmed"] == true && w > 0 && h > 0 && x + w < packed.width);
        for at in
            (y - 1..=y + h).flat_map(|row| (x - 1..=x + w).map(move |column| row * packed.width + column))
        {
            assert!(!std::mem::replace(&mut taken[at], true), "two cells share a pixel");
        }
    }
    let used = taken.iter().filter(|taken| **taken).count();
    assert!(used * 10 > taken.len() * 8, "{used} of {}", taken.len());
}
