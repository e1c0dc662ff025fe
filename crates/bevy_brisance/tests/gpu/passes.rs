//! Effects among what Bevy draws itself.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, ScalingMode, Viewport};

use super::*;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const MIDDLE: [u32; 2] = [SIDE / 2; 2];

fn camera_3d() -> impl Bundle {
    (Camera3d::default(), PLAIN, Transform::from_xyz(0.0, 0.0, 10.0))
}

impl Offscreen {
    /// An unlit rectangle that faces the camera.
    fn wall(&mut self, color: LinearRgba, size: Vec2, at: Vec3) -> Entity {
        let world = self.app.world_mut();
        let mesh = world.add_asset::<Mesh>(Rectangle::from_size(size));
        let material = world
            .add_asset::<StandardMaterial>(StandardMaterial { unlit: true, ..Color::from(color).into() });
        self.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_translation(at)))
    }
}

#[test]
fn in_3d() {
    let mut scene = Offscreen::new(BrisancePlugin::default(), [SIDE; 2]);
    meshes_hide_soften_and_bend(&mut scene);
    glass_lies_between_effects(&mut scene);
    a_camera_comes_back_after_a_long_rest(&mut scene);
    each_camera_sees_its_layers_in_its_viewport(&mut scene);
}

fn meshes_hide_soften_and_bend(scene: &mut Offscreen) {
    let wall = scene.wall(LinearRgba::BLUE, vec2(10.0, 10.0), vec3(-5.0, 0.0, 0.0));
    let (hard, soft) = (scene.square(RED, 4.0, ""), scene.square(RED, 4.0, "soft = 2"));
    let haze = scene.square([1.0; 4], 4.0, "distortion = 1");
    let (on_wall, beside) = ([SIDE / 2 - 8, SIDE / 2], [SIDE / 2 + 8, SIDE / 2]);
    for (is_hdr, msaa) in
        [(false, Msaa::Off), (true, Msaa::Sample4), (false, Msaa::Sample4), (true, Msaa::Off)]
    {
        let (camera, what) = (scene.spawn_camera((camera_3d(), msaa)), format!("HDR {is_hdr}, {msaa:?}"));
        if is_hdr {
            scene.app.world_mut().entity_mut(camera).insert(Hdr);
        }
        let mut picture_of = |player: &EffectPlayer, z| {
            let effect = scene.spawn((player.clone(), Transform::from_xyz(0.0, 0.0, z)));
            let picture = scene.picture();
            scene.despawn([effect]);
            picture
        };
        let behind = picture_of(&hard, -1.0);
        assert_pixel(&behind, on_wall, [0.0, 0.0, 1.0], &what);
        assert_pixel(&behind, beside, [1.0, 0.0, 0.0], &what);
        assert_pixel(&picture_of(&hard, 1.0), on_wall, [1.0, 0.0, 0.0], &what);

        let softened = picture_of(&soft, 1.0);
        assert_pixel(&softened, on_wall, [0.5, 0.0, 0.5], &what);
        assert_pixel(&softened, beside, [1.0, 0.0, 0.0], &what);

        // A white texel fetches from one unit to the right, which is past the wall's edge.
        let bent = picture_of(&haze, 1.0);
        assert_pixel(&bent, on_wall, [0.0; 3], &what);
        assert_pixel(&bent, [on_wall[0], 4], [0.0, 0.0, 1.0], &what);
        scene.despawn([camera]);
    }
    scene.despawn([wall]);
}

fn glass_lies_between_effects(scene: &mut Offscreen) {
    let (far, near) = (scene.square(RED, 6.0, ""), scene.square(GREEN, 1.0, ""));
    let entities = [
        scene.spawn_camera((camera_3d(), Msaa::Off)),
        scene.spawn((near, Transform::from_xyz(0.0, 0.0, 2.0))),
        scene.spawn((far, Transform::from_xyz(0.0, 0.0, -2.0))),
        scene.wall(LinearRgba::BLUE.with_alpha(0.5), vec2(10.0, 10.0), Vec3::ZERO),
    ];
    let picture = scene.picture();
    assert_pixel(&picture, MIDDLE, [0.0, 1.0, 0.0], "before the glass");
    assert_pixel(&picture, [SIDE / 2 + 20, SIDE / 2], [0.5, 0.0, 0.5], "behind the glass");
    scene.despawn(entities);
}

fn a_camera_comes_back_after_a_long_rest(scene: &mut Offscreen) {
    let soft = scene.square(RED, 4.0, "soft = 2");
    let [camera, effect] = [scene.spawn_camera((camera_3d(), Msaa::Off)), scene.spawn(soft)];
    for is_active in [true, false, true] {
        scene.app.world_mut().get_mut::<Camera>(camera).unwrap().is_active = is_active;
        if is_active {
            assert_pixel(&scene.picture(), MIDDLE, [1.0, 0.0, 0.0], "switched on");
        } else {
            (0..130).for_each(|_| scene.advance(0.0));
        }
    }
    scene.despawn([camera, effect]);
}

fn each_camera_sees_its_layers_in_its_viewport(scene: &mut Offscreen) {
    for (order, layers) in [(0, RenderLayers::default()), (1, RenderLayers::from_layers(&[70]))] {
        let (physical_position, physical_size) = (uvec2(order * SIDE / 2, 0), uvec2(SIDE / 2, SIDE));
        let viewport = Some(Viewport { physical_position, physical_size, ..default() });
        let clear_color = if order == 0 { ClearColorConfig::Default } else { ClearColorConfig::None };
        scene.spawn_camera((
            camera_3d(),
            Msaa::Off,
            Camera { viewport, order: order as isize, clear_color, ..default() },
            layers,
        ));
    }
    let (red, green) = (scene.square(RED, 1.0, "blend = 'add'"), scene.square(GREEN, 1.0, "blend = 'add'"));
    scene.picture();
    scene.spawn(red);
    let green = scene.spawn((green, RenderLayers::from_layers(&[70])));
    let (left, right) = ([SIDE / 4, SIDE / 2], [3 * SIDE / 4, SIDE / 2]);
    let picture = scene.next_picture(0.0);
    assert_pixel(&picture, left, [1.0, 0.0, 0.0], "in the frame of its spawning");
    assert_pixel(&picture, right, [0.0, 1.0, 0.0], "the second camera");

    scene.app.world_mut().entity_mut(green).remove::<RenderLayers>();
    let picture = scene.next_picture(0.0);
    assert_pixel(&picture, left, [1.0, 1.0, 0.0], "back on the default layer");
    assert_pixel(&picture, right, [0.0; 3], "back on the default layer");
}

#[test]
fn in_2d_effects_are_sorted_by_z_among_sprites_and_opaque_meshes() {
    let mut scene = Offscreen::new(BrisancePlugin::default(), [SIDE; 2]);
    // One unit is one pixel, counted from the bottom left.
    let (viewport_origin, scaling_mode) = (Vec2::ZERO, ScalingMode::WindowSize);
    let lens =
        OrthographicProjection { viewport_origin, scaling_mode, ..OrthographicProjection::default_2d() };
    scene.spawn_camera((Camera2d, PLAIN, Projection::from(lens)));
    let world = scene.app.world_mut();
    let mesh = world.add_asset::<Mesh>(Rectangle::new(500.0, 20.0));
    let white = world.add_asset::<ColorMaterial>(Color::WHITE);
    scene.spawn((Mesh2d(mesh), MeshMaterial2d(white), Transform::from_xyz(0.0, 100.0, 4.0)));
    scene.spawn((
        Sprite::from_color(LinearRgba::BLUE, vec2(500.0, 20.0)),
        Transform::from_xyz(0.0, 64.0, 2.0),
    ));
    // Its particle lies far behind its origin, as parts of any explosion do.
    let stripe =
        scene.effect("spawn.burst = 1\noffset = [0, 0, -5]\nsize = [1, 10]\ncolor = [1, 0, 0]\nsprite = {}");
    for (x, z) in [(20.0, 1.0), (50.0, 2.0), (80.0, 3.0), (110.0, 5.0)] {
        let transform = Transform::from_xyz(x, 64.0, z).with_scale(Vec3::splat(10.0));
        scene.spawn((EffectPlayer::from(&stripe).with_start_age(0.1), transform));
    }
    let picture = scene.picture();
    let (red, blue, white) = ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0; 3]);
    for (x, on_sprite, on_mesh) in [(20, blue, white), (50, red, white), (80, red, white), (110, red, red)] {
        assert_pixel(&picture, [x, 100], red, "in the open");
        assert_pixel(&picture, [x, 64], on_sprite, "on the sprite");
        assert_pixel(&picture, [x, SIDE - 100], on_mesh, "on the mesh");
    }
}
