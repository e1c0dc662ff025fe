//! Records, order, batches, bounds and culling.

use brisance_sim::{Camera, Event, Projection, Settings, Spawn, Sprite};

use crate::{BUSY, Scene, TICK, assert_near, effect, layer};

#[test]
fn a_record_holds_the_particles_look() {
    for axis in
        [[0.0, 1.0, 0.0], [0.6, 0.0, -0.8], [-0.48, -0.6, -0.64], [0.0, 0.0, -1.0], [0.36, -0.48, 0.8]]
    {
        let text = format!(
            "[layers.a]\nspawn = {{ burst = 1, spread = 'none' }}\noffset = [1, 2, 3]\ndirection = {axis:?}\nspeed = 7\nsize = [200000, 0.25]
             color = [6, 0.5, -1, 0.75]\nrotation = -450\nsprite = {{ facing = 'along', sheet = [4, 2], frame = 13.5 }}"
        );
        let mut scene = Scene::new(&text);
        scene.run(1);
        let sprite = scene.sprites(&Camera::default())[0];
        assert_eq!((sprite.position, sprite.color), ([1.0, 2.0, -7.0], [6.0, 0.5, 0.0, 0.75]));
        assert_eq!((sprite.rotation, sprite.cell), (270.0, 5));
        assert_near(&[sprite.size[0] / 200_000.0, sprite.size[1]], &[1.0, 0.25], 5e-4);
        assert_near(&sprite.axis, &axis, 2e-3);
    }
}

#[test]
fn a_sprite_without_its_axis_has_no_area() {
    for fields in ["facing = 'along'", "facing = 'across'", "facing = 'along', axis = [0, 0, 0]"] {
        let mut scene = Scene::new(&format!("[layers.a]\nspawn = {{ burst = 1 }}\nsprite = {{ {fields} }}"));
        scene.run(1);
        let frame = scene.world.frame(&Camera::default());
        assert_eq!(frame.quad(&frame.sprites[0].unpack()).corners, [[0.0, 0.0, -10.0]; 4]);
    }
}

#[test]
fn a_quad_turns_anticlockwise_about_its_pivot() {
    let text = "[layers.a]\nspawn = { burst = 1 }\nsize = [2, 4]\nrotation = 90\nsprite = { pivot = [0.5, 1], sheet = [2, 2], frame = 1 }";
    let mut scene = Scene::new(text);
    scene.run(1);
    let frame = scene.world.frame(&Camera::default());
    let quad = frame.quad(&frame.sprites[0].unpack());
    assert_near(
        quad.corners.map(|[x, y, _]| [x, y]).as_flattened(),
        &[-4.0, -1.0, -4.0, 1.0, 0.0, 1.0, 0.0, -1.0],
        1e-6,
    );
    assert_eq!(quad.uvs, [[0.5, 0.0], [1.0, 0.0], [1.0, 0.5], [0.5, 0.5]]);
}

#[test]
fn a_sprite_may_be_sized_in_pixels() {
    let mut scene = Scene::new("[layers.a]\nspawn = { burst = 1 }\nsprite = { size = 'camera.pixel * 50' }");
    scene.run(1);
    let camera = Camera {
        viewport: [400, 200],
        projection: Projection::Perspective { fov: 90.0 },
        ..Camera::default()
    };
    assert_near(&scene.sprites(&camera)[0].size, &[5.0, 5.0], 0.005);
}

/// The tests below write each particle's serial number into its red channel.
fn serials(sprites: &[Sprite]) -> Vec<f32> {
    sprites.iter().map(|sprite| sprite.color[0]).collect()
}

fn numbered(fields: &str) -> String {
    format!("[layers.a]\nvars = {{ n = 'serial' }}\ncolor = '[n, 0, 0, 0.5]'\n{fields}")
}

#[test]
fn sprites_at_one_depth_never_swap() {
    for order in ["oldest_first", "depth"] {
        let fields =
            "spawn = { rate = 200 }\nlifetime = { min = 0.5, max = 1.5 }\nshape = { box = [1, 1, 0] }";
        let mut scene = Scene::new(&numbered(&format!("{fields}\nsprite = {{ order = '{order}' }}")));
        for _ in 0..300 {
            scene.run(1);
            assert!(serials(&scene.sprites(&Camera::default())).is_sorted_by(|a, b| a < b));
        }
        assert!((180..220).contains(&scene.world.particle_count()));
    }
}

#[test]
fn each_camera_sees_its_nearer_instance_last_in_one_batch() {
    let text = |blend| format!("[layers.a]\nspawn = {{ rate = 200 }}\nsprite = {{ blend = '{blend}' }}");
    let mut scene = Scene::new(&text("alpha"));
    let fire = scene.world.add(&effect(&text("add"))).unwrap();
    scene.world.spawn(fire, Spawn::at([0.0, 0.0, 1.0]));
    scene.world.spawn(scene.effect, Spawn::at([0.0, 0.0, 2.0]));
    scene.run(90);
    for z in [10.0, -10.0] {
        let frame = scene.world.frame(&Camera::look_at([0.0, 0.0, z], [0.0; 3]));
        assert!(frame.sprites.is_sorted_by(|a, b| a.position[2].abs() >= b.position[2].abs()));
        assert_eq!(frame.batches, [brisance_sim::Batch { sprites: 0..frame.sprites.len(), material: None }]);
        assert!(frame.sprites.len() > 590);
    }
}

#[test]
fn orders_and_groups() {
    let drawn = |text: &str| {
        let mut scene = Scene::new(text);
        scene.run(4);
        serials(&scene.sprites(&Camera::default()))
    };
    let four = "spawn = { rate = 60 }\noffset = '[pick(serial, 0, 4, 0, 0), 0, pick(serial, 1, 0.5, 2, 0)]'";
    assert_eq!(drawn(&numbered(&format!("{four}\nsprite.order = 'newest_first'"))), [3.0, 2.0, 1.0, 0.0]);
    assert_eq!(drawn(&numbered(&format!("{four}\nsprite.order = 'depth'"))), [3.0, 1.0, 0.0, 2.0]);
    assert_eq!(drawn(&numbered(&format!("{four}\nsprite.order = 'distance'"))), [1.0, 3.0, 0.0, 2.0]);
    let other = "[layers.b]\nspawn = { burst = 1, delay = 0.03 }\noffset = [0, 0, 0.7]\ncolor = [9, 0, 0]\nsprite.group = 'g'";
    assert_eq!(
        drawn(&numbered(&format!("{four}\nsprite = {{ order = 'depth', group = 'g' }}\n{other}"))),
        [3.0, 1.0, 9.0, 0.0, 2.0]
    );
    assert_eq!(drawn(&numbered(&format!("{four}\nsprite = {{}}\n{other}"))), [0.0, 1.0, 2.0, 3.0, 9.0]);
}

#[test]
fn culling_never_removes_what_is_in_view() {
    let edge = 10.0 * 30f64.to_radians().tan() * 1920.0 / 1080.0;
    let shown = |fields: &str, at: [f64; 3]| {
        let mut scene = Scene::with(&layer(fields), Spawn::at(at), Settings::default());
        scene.run(30);
        scene.sprites(&Camera::default()).len()
    };
    let big = "spawn = { burst = 1 }\nsize = { over_life = [[0, 0], [0.5, 10]] }";
    assert_eq!((shown(big, [edge + 4.0, 0.0, 0.0]), shown(big, [edge + 20.0, 0.0, 0.0])), (1, 0));
    let ring = "spawn = { burst = 36 }\noffset = '[cos(index * 10), sin(index * 10), 0] * 30'";
    assert_eq!((shown(ring, [30.0, 0.0, 0.0]), shown(ring, [0.0, 0.0, 20.0])), (36, 0));
}

#[test]
fn culled_instances_run_on_and_leave_the_others_as_they_were() {
    for blend in ["add", "alpha"] {
        let text = format!(
            "[layers.a]\nspawn = {{ rate = 900, duration = 0.5 }}\nspeed = {{ min = 1, max = 2 }}\nsprite.blend = '{blend}'"
        );
        let (mut scene, mut alone) = (Scene::new(&text), Scene::new(&text));
        let behind = scene.world.spawn(scene.effect, Spawn::at([0.0, 0.0, 50.0]));
        let mut events = Vec::new();
        for _ in 0..100 {
            assert_eq!(scene.run(1), alone.run(1));
            assert_eq!(scene.sprites(&Camera::default()), alone.sprites(&Camera::default()));
            events.extend_from_slice(scene.world.events());
        }
        assert!(events.contains(&Event::Finished(behind)));
    }
}

#[test]
fn bounds_hold_every_quad_and_are_not_wild() {
    let local = "[layers.a]\nspace = 'local'\nspawn = { rate = 99 }\nspeed = 5\nsize = { min = 1, max = 3 }\nrotation = 'rand(0, 360)'\nsprite.pivot = [0, 1]";
    for text in [BUSY, local] {
        let mut scene = Scene::with(
            text,
            Spawn::at([1e5, 0.0, 0.0]).scale(2.0).rotation([1.0, 2.0, 3.0, 4.0]),
            Settings::default(),
        );
        for frame in 1..100 {
            scene.world.move_to(scene.instance, [1e5 + f64::from(frame) * 0.05, 0.0, 0.0]);
            scene.world.update(0.013);
            let exact = scene
                .world
                .exact_bounds(scene.instance, &Camera::look_at([1e5, 5.0, 9.0], [1e5, 0.0, 0.0]))
                .unwrap();
            let loose = scene.world.bounds(scene.instance).unwrap();
            for axis in 0..3 {
                assert!(loose.min[axis] <= exact.min[axis] && exact.max[axis] <= loose.max[axis]);
                assert!(loose.max[axis] - loose.min[axis] < exact.max[axis] - exact.min[axis] + 20.0);
            }
        }
    }
}

#[test]
fn a_sprite_may_stretch_mirror_and_blend_its_frames() {
    let text = "[layers.a]\nspawn = { burst = 1 }\ndirection = [1, 0, 0]\nspeed = 8
                sprite = { stretch = 0.25, mirror = true, sheet = [2, 2], frame = 3.25, frame_blend = true }";
    let mut scene = Scene::new(text);
    scene.run(1);
    let frame = scene.world.frame(&Camera::default());
    let sprite = frame.sprites[0].unpack();
    assert_eq!((sprite.size, sprite.axis), ([1.0, 3.0], [1.0, 0.0, 0.0]));
    assert_eq!(frame.quad(&sprite).uvs, [[1.0, 0.5], [0.5, 0.5], [0.5, 1.0], [1.0, 1.0]]);
    assert_eq!(frame.styles[0].next_frame(&sprite), Some(([-0.5, -0.5], 0.25)));
}

#[test]
fn a_frame_that_outgrows_the_cache_has_the_same_records() {
    let text = "[layers.a]\nspawn.burst = 100000\ncapacity = 100000\nshape.sphere = 1\nsprite.blend = 'add'";
    let camera = Camera::look_at([0.0, 0.0, 9.0], [0.0; 3]);
    let frame = |seeds: &[u64]| {
        let mut scene = Scene::with(text, Spawn::default().seed(seeds[0]), Settings::default());
        seeds[1..].iter().for_each(|&seed| _ = scene.world.spawn(scene.effect, Spawn::default().seed(seed)));
        scene.world.update(TICK);
        scene.world.frame(&camera).sprites.to_vec()
    };
    let both = frame(&[1, 2]);
    assert_eq!(both.len(), 200_000);
    assert!(both == [frame(&[1]), frame(&[2])].concat());
}

#[test]
fn a_negative_age_is_shown_as_it_is() {
    let mut scene =
        Scene::new(&layer("spawn = { burst = 1, spread = 'none' }\nstart = 'age = -1'\nsize = '2 + age'"));
    scene.world.update(TICK / 2.0);
    assert_eq!(scene.sprites(&Camera::look_at([0.0, 0.0, 9.0], [0.0; 3]))[0].size, [1.0; 2]);
}
