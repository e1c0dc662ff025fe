//! Hosts with other axes and units.

use brisance_sim::{HostSpace, Override, Ray, RayCaster, RayHit, Settings, Spawn, UpAxis};
use glam::{DVec3, Mat3, Quat, Vec3};

use crate::{Scene, TICK, assert_near, layer};

/// Each space, with the matrix from the effects' axes to its own.
fn spaces() -> [(HostSpace, Mat3); 4] {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    [(UpAxis::Y, false, y, z), (UpAxis::Y, true, y, -z), (UpAxis::Z, false, z, -y), (UpAxis::Z, true, z, y)]
        .map(|(up, left_handed, y, z)| {
            (HostSpace { up, left_handed, units_per_metre: 128.0 }, Mat3::from_cols(x, y, z))
        })
}

/// A slope, in the host's space.
struct Slope(Vec3);

impl RayCaster for Slope {
    fn cast(&mut self, rays: &[Ray], _: Option<&str>, hits: &mut [Option<RayHit>]) {
        for (ray, hit) in rays.iter().zip(hits) {
            let fraction = DVec3::from(ray.origin).as_vec3().dot(self.0) / -Vec3::from(ray.reach).dot(self.0);
            *hit = (0.0..=1.0).contains(&fraction).then_some(RayHit { fraction, normal: self.0.into() });
        }
    }
}

const EVERYTHING: &str = "spawn.burst = 4
    lifetime = 9
    offset = [0.1, 0.2, 0.3]
    speed = 'rand(1, 2)'
    add_velocity = 'wind + parent.velocity'
    motion = [{ gravity = 9 }, { collide = {} }]
    light.radius = 3
    sound = { file = 'bang', range = [1, 2] }
    shake = { amplitude = 1, radius = 50 }";

/// Every position and length that comes out, in metres along the effects' axes.
fn observed(space: HostSpace, axes: Mat3) -> Vec<f64> {
    let matrix = axes * space.units_per_metre;
    let (vector, point) =
        (|own: [f32; 3]| matrix * Vec3::from(own), |own: [f32; 3]| (matrix * Vec3::from(own)).as_dvec3());
    let turned = |turn: Quat| Quat::from_mat3(&(axes * Mat3::from_quat(turn) * axes.transpose()));
    let with = Override {
        direction: Some(vector([1.0, 1.0, 2.0]).into()),
        speed: Some(space.units_per_metre.into()),
        ..Override::default()
    };
    let spawn = Spawn::at(point([1.0, 1.0, 0.5])).seed(1).velocity(vector([0.0, 0.0, 1.0])).layer("a", with);
    let spawn = spawn.normal(vector([0.3, 1.0, 0.2])).cull_distance(30.0 * space.units_per_metre);
    let mut scene = Scene::with(&layer(EVERYTHING), spawn, Settings { space, ..Settings::default() });
    let (world, mut slope) = (&mut scene.world, Slope(axes * Vec3::new(0.0, 0.8, 0.6)));
    world.set_wind(vector([0.0, 0.5, -0.5]));
    let second = world.spawn(scene.effect, Spawn::default().seed(2));
    world.set_rotation(second, turned(Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 0.7)));
    world.teleport(second, point([0.0, 2.0, 1.0]));
    world.update_with(TICK, &mut slope);
    let sound = world.sounds()[0].clone();
    world.update_with(1.5, &mut slope);
    world.shift_origin(point([0.0, 1.0, 2.0]));

    let (particle, bounds) = (world.particles(second).remove(0), world.bounds(second).unwrap());
    let points = [sound.position, particle.position, world.lights()[0].position, world.shakes()[0].position];
    let mut vectors = points.map(|point| DVec3::from(point).as_vec3()).to_vec();
    vectors.extend([particle.velocity.into(), DVec3::from(bounds.min).midpoint(bounds.max.into()).as_vec3()]);
    let mut lengths = vec![sound.range.unwrap()[1], particle.size[0], world.shakes()[0].radius];
    let frame = world.frame(&space.look_at(point([3.0, 6.0, 20.0]).into(), [0.0; 3]));
    assert_eq!(frame.sprites.len(), 8);
    vectors
        .extend(frame.sprites.iter().flat_map(|record| frame.quad(&record.unpack()).corners.map(Vec3::from)));
    vectors.push(frame.lights[0].position.into());
    lengths.push(frame.lights[0].radius);
    let vectors = vectors.into_iter().flat_map(|vector| (matrix.inverse() * vector).to_array());
    vectors.chain(lengths.into_iter().map(|length| length / space.units_per_metre)).map(f64::from).collect()
}

#[test]
fn everything_goes_in_and_comes_out_in_the_hosts_space() {
    let expected = observed(HostSpace::default(), Mat3::IDENTITY);
    for (space, axes) in spaces() {
        assert_near(&observed(space, axes), &expected, 1e-3);
    }
}

#[test]
fn the_ground_is_level_in_the_hosts_space() {
    let (space, _) = spaces()[3];
    let settings = Settings { space, ground: Some(-256.0), ..Settings::default() };
    let falling =
        layer("spawn.burst = 1\nlifetime = 9\nmotion = [{ gravity = 9 }, { collide = { elasticity = 0 } }]");
    assert_near(
        &Scene::with(&falling, Spawn::default(), settings).run(120)[0].position,
        &[0.0, 0.0, -256.0],
        1.0,
    );
}
