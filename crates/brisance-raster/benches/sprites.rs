//! Times 1920x1080 frames of textured, alpha-blended sprites: `cargo bench -p brisance-raster`.

#[path = "../tests/it/stage.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod stage;

use std::sync::Arc;
use std::time::Instant;

use brisance_effect::{Image, Pass};
use brisance_raster::Renderer;
use brisance_sim::Projection;
use stage::{Stage, texture};

fn scene(count: u32, side: f32) -> Stage {
    let mut stage = Stage::new(1920, 1080);
    stage.camera.projection = Projection::Perspective { fov: 90.0 };
    stage
        .images
        .insert("image", Arc::new(Image::from_fn(256, 256, |x, y| [x as u8, y as u8, 90, (x ^ y) as u8])));
    stage.material([Pass { textures: vec![texture("image")], ..Pass::default() }]);
    let mut state = 1u32;
    let mut random = move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as u16
    };
    for _ in 0..count {
        let [x, y] =
            [1920.0, 1080.0].map(|extent| (f32::from(random()) / 65536.0 - 0.5) * (extent - side * 1.42));
        stage.sprite([x, y, -540.0], [side; 2], [0.9, 0.8, 0.7, 0.5]).rotation = random();
    }
    stage
}

fn main() {
    let mut renderer = Renderer::new();
    println!("  sprites  pixels wide     ms  ns/sprite  Mpixel/s");
    for (count, side) in
        [(0, 1.0), (500_000, 1.0), (500_000, 4.0), (100_000, 16.0), (10_000, 64.0), (200, 512.0)]
    {
        let stage = scene(count, side);
        let time = |_| {
            let start = Instant::now();
            stage.draw_on(&mut renderer).expect("the scene is within the limits");
            start.elapsed().as_secs_f32()
        };
        let seconds = (0..7).map(time).fold(f32::INFINITY, f32::min);
        let (each, fill) = (seconds / count.max(1) as f32, count as f32 * side * side / seconds);
        println!("{count:9} {side:12} {:6.1} {:10.0} {:9.0}", seconds * 1e3, each * 1e9, fill / 1e6);
    }
}
