//! How particles find the host's scene.

/// A stretch of a particle's way ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts, in world coordinates.
    pub origin: [f64; 3],
    /// From there to its end; never zero.
    pub reach: [f32; 3],
}

/// Where a [`Ray`] first meets the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// How far along the ray, from 0 to 1.
    pub fraction: f32,
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: [f32; 3],
}

/// The scene that particles collide with: see [`World::update_with`](crate::World::update_with).
pub trait RayCaster {
    /// Answers all of one layer's rays of one tick. `hits` is as long as `rays`, and starts as all `None`.
    ///
    /// `filter` is the layer's word for what else it should hit, such as `water`.
    fn cast(&mut self, rays: &[Ray], filter: Option<&str>, hits: &mut [Option<RayHit>]);
}

/// A plane at this height along +Y, which rays hit from above. `None` is empty space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground(pub Option<f64>);

impl RayCaster for Ground {
    fn cast(&mut self, rays: &[Ray], _: Option<&str>, hits: &mut [Option<RayHit>]) {
        // A particle that was put on the plane may lie a rounding error below it.
        const ROUNDING: f32 = 1e-4;
        let Some(level) = self.0 else { return };
        for (ray, hit) in rays.iter().zip(hits) {
            let (height, drop) = ((ray.origin[1] - level) as f32, -ray.reach[1]);
            if drop > 0.0 && (-ROUNDING..=drop).contains(&height) {
                *hit = Some(RayHit { fraction: (height / drop).max(0.0), normal: [0.0, 1.0, 0.0] });
            }
        }
    }
}
