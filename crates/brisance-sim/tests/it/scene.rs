//! What effects know of the host's scene: rays, wind and the viewer.

use brisance_sim::{Ray, RayCaster, RayHit, Settings, Spawn};

use crate::{Scene, TICK, assert_near, layer};

#[test]
fn particles_come_to_rest_on_the_ground_if_there_is_one() {
    let text = layer(
        "spawn = { burst = 300 }\nlifetime = 9\nshape = { sphere = 1 }\nmotion = [{ gravity = 10 }, { collide = {} }]",
    );
    let heights = |ground, frame: f64| {
        let mut scene = Scene::with(
            &text,
            Spawn::at([1e6, 7.0, 0.0]).scale(2.0),
            Settings { ground, ..Settings::default() },
        );
        scene.world.update(0.005);
        scene.world.spawn(scene.effect, Spawn::at([0.0, 9.0, 0.0]));
        (0..(4.0 / frame) as usize).for_each(|_| scene.world.update(frame));
        (
            scene.run(0).iter().map(|particle| particle.position[1]).collect::<Vec<_>>(),
            scene.world.state_hash(),
        )
    };
    assert_near(&heights(Some(3.0), 0.125).0, &[3.002; 300], 1e-4);
    assert_eq!(heights(Some(3.0), 0.125).1, heights(Some(3.0), 1.0 / 256.0).1);
    assert!(heights(None, 0.125).0.iter().all(|&height| height < -100.0));
}

/// A wall at x = 2, which notes what it is asked.
#[derive(Default)]
struct Wall(Vec<(usize, Option<String>)>);

impl RayCaster for Wall {
    fn cast(&mut self, rays: &[Ray], filter: Option<&str>, hits: &mut [Option<RayHit>]) {
        self.0.push((rays.len(), filter.map(String::from)));
        for (ray, hit) in rays.iter().zip(hits) {
            let fraction = (2.0 - ray.origin[0] as f32) / ray.reach[0];
            *hit = (0.0..=1.0).contains(&fraction).then_some(RayHit { fraction, normal: [-1.0, 0.0, 0.0] });
        }
    }
}

#[test]
fn the_host_answers_a_layers_rays_in_one_batch_a_tick() {
    let text = layer(
        "spawn = { burst = 700 }\nvars.seen = [0, 0, 0]\ncolor = 'seen'
         motion = [{ cast = { ray = '[serial_ray, 0, 0]', filter = 'water' } }, { script = 'seen = [hit, hit_fraction, -hit_normal.x]' }]
         vars.serial_ray = 'serial % 3 * 1.25'",
    );
    let (mut scene, mut wall) = (Scene::new(&text), Wall::default());
    scene.world.update_with(3.0 * TICK, &mut wall);
    assert_eq!(wall.0, [(466, Some("water".into())), (466, Some("water".into()))]);
    let seen: Vec<_> =
        scene.run(0)[696..699].iter().flat_map(|particle| particle.color[..3].to_vec()).collect();
    assert_near(&seen, &[0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.8, 1.0], 1e-6);
}

#[test]
fn the_hosts_wind_replaces_the_effects_own() {
    let mut scene = Scene::new(&format!(
        "default_wind = [0, 0, 1]\n{}",
        layer("spawn = { burst = 1 }\nlifetime = 9\nmotion = [{ accelerate = 'wind' }]")
    ));
    scene.run(60);
    scene.world.set_wind([2.0, 0.0, 0.0]);
    assert_near(&scene.run(60)[0].velocity, &[2.0, 0.0, 1.0], 1e-5);
}

#[test]
fn an_effect_may_rest_when_the_viewer_is_far() {
    let mut scene =
        Scene::new(&layer("spawn = { rate = 'effect.watched && length(effect.viewer) >= 10 ? 0 : 60' }"));
    for (viewer, births) in [(None, [1]), (Some([0.0, 11.0, 0.0]), [0]), (Some([0.0, 9.0, 0.0]), [1])] {
        scene.world.set_viewer(viewer);
        assert_eq!(scene.births(1), births);
    }
}

#[test]
fn an_instance_has_a_normal_and_a_velocity() {
    let text = layer("spawn = { burst = 1 }\nspeed = 5\nadd_velocity = 'parent.velocity / 2'");
    for normal in [[0.6, 0.0, -0.8], [0.0, -1.0, 0.0], [0.0, 1.0, 0.0]] {
        let spawn = Spawn::default().normal(normal.map(|part| part * 3.0)).velocity([2.0; 3]);
        let velocity = Scene::with(&text, spawn, Settings::default()).run(1)[0].velocity;
        assert_near(&velocity, &normal.map(|part| f64::from(part) * 5.0 + 1.0), 1e-5);
    }
}
