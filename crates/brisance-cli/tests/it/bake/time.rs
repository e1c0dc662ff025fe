//! The moments in a sheet, and loops.

use super::{Picture, VIEW, effects, layer};

#[test]
fn cells_show_the_moments_that_render_does() {
    let project = effects();
    let shot = format!("a.fx.toml -e spray {VIEW} --start 0.2");
    project.run(&format!("render {shot} --duration 0.5 --fps 12 --background 0,0,0 -o live.apng"), 0);
    let live: Vec<_> = project.png("live.apng").into_iter().map(|(picture, _)| picture).collect();
    for times in ["--duration 0.5 --fps 12", "--duration 0.5 --frames 6", "--fps 12 --frames 6"] {
        let mut cells = project.bake(&format!("{shot} {times} --alpha premultiplied")).cells();
        cells.iter_mut().flatten().for_each(|pixel| pixel[3] = 255);
        assert!(cells == live, "{times}");
    }
}

#[test]
fn a_shake_does_not_move_the_camera() {
    let project = layer(
        "spawn.burst = 1\nlifetime = 5\nsize = 3\nsprite = {}\nshake = { amplitude = 2, frequency = 3, radius = 50 }",
    );
    let cells = project.bake(&format!("a.fx.toml {VIEW} --start 0.1 --frames 4 --duration 1")).cells();
    assert!(cells[0].iter().any(|pixel| pixel[3] > 0) && cells.iter().all(|cell| *cell == cells[0]));
}

fn change(from: &Picture, to: &Picture) -> u32 {
    from.as_flattened().iter().zip(to.as_flattened()).map(|(from, to)| u32::from(from.abs_diff(*to))).sum()
}

#[test]
fn a_loop_changes_no_more_at_its_seam_than_elsewhere() {
    let project = layer(
        "spawn.rate = 3\nlifetime = 3\nshape.sphere = 2\nspeed = 0.5\nsize = 3\ncolor = '[1, 1, 1, sin(180 * life)]'\nsprite = {}",
    );
    // From its very start too, when there is nothing before to fade in from.
    for start in ["", "--start 0"] {
        let seam = |options: &str| {
            let sheet = project.bake(&format!(
                "a.fx.toml {VIEW} {start} --frames 32 --duration 2 --alpha premultiplied {options}"
            ));
            assert_eq!(sheet.json["meta"]["loop"], !options.is_empty());
            let cells = sheet.cells();
            let most = cells.windows(2).map(|pair| change(&pair[0], &pair[1])).max().unwrap();
            f64::from(change(&cells[31], &cells[0])) / f64::from(most)
        };
        assert!(seam("") > 3.0, "{}", seam(""));
        assert!(seam("--loop") < 1.2, "{}", seam("--loop"));
    }
}

#[test]
fn a_loop_of_an_effect_that_ends_keeps_its_start() {
    let project = layer("spawn.burst = 1\nsize = 3\ncolor = '[1, 1, 1, 1 - life]'\nsprite = {}");
    let cells = |options: &str| project.bake(&format!("a.fx.toml {VIEW} --frames 8 {options}")).cells();
    assert!(cells("--loop") == cells(""));
    assert!(cells("--loop --duration 0.5") != cells("--duration 0.5"));
}

#[test]
fn a_very_short_effect_can_be_baked_as_it_is() {
    let project = layer("spawn.burst = 1\nlifetime = 0.03\nsize = 3\nsprite = {}");
    for (options, frames) in [("", 6), ("--frames 200", 200)] {
        let cells = project.bake(&format!("a.fx.toml {VIEW} {options}")).cells();
        assert_eq!(cells.len(), frames);
        assert!(cells[0].iter().any(|pixel| pixel[3] > 0), "the first cell is not wasted");
    }
}
