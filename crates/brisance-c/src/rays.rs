//! The host's scene, as a callback.

use std::ffi::{c_char, c_void};

use crate::basics::refill;
use crate::keeper::Keeper;
use crate::status::{call, given};
use crate::table::{call_back, with};
use crate::world::WorldState;
use crate::{Point, Status, Vector, World};

/// A stretch of a particle's way ahead.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Ray {
    /// Where it starts.
    pub origin: Point,
    /// From there to its end; never 0.
    pub reach: Vector,
}

/// Where a ray first meets the scene.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct RayHit {
    /// Whether it does. It starts as false.
    pub hit: bool,
    /// How far along the ray, from 0 to 1.
    pub fraction: f32,
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: Vector,
}

/// Answers all of one layer's rays of one tick, on the thread that updates. `filter` is null, or the layer's word for
/// what else it should hit, such as "water". It may not use the world, nor throw.
pub type RayCaster = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        rays: *const Ray,
        hits: *mut RayHit,
        count: usize,
        filter: *const c_char,
    ),
>;

#[derive(Default)]
pub(crate) struct RayLists {
    rays: Vec<Ray>,
    hits: Vec<RayHit>,
}

struct Scene<'a> {
    cast: RayCaster,
    user: *mut c_void,
    lists: &'a mut RayLists,
    keeper: &'a mut Keeper,
}

impl brisance::RayCaster for Scene<'_> {
    fn cast(&mut self, rays: &[brisance::Ray], filter: Option<&str>, hits: &mut [Option<brisance::RayHit>]) {
        let rays = rays.iter().map(|ray| Ray { origin: ray.origin.into(), reach: ray.reach.into() });
        let ((rays, count), filter) = (refill(&mut self.lists.rays, rays), self.keeper.optional_text(filter));
        refill(&mut self.lists.hits, std::iter::repeat_n(RayHit::default(), count));
        let (Some(cast), answers) = (self.cast, self.lists.hits.as_mut_ptr()) else { return };
        // SAFETY: the host vouched for the function, and both lists are `count` long.
        call_back(|| unsafe { cast(self.user, rays, answers, count, filter) });
        for (hit, &RayHit { hit: is_hit, fraction, normal }) in hits.iter_mut().zip(&self.lists.hits) {
            *hit = is_hit.then(|| brisance::RayHit { fraction, normal: normal.into() });
        }
    }
}

/// Like brisance_world_update, with the host's scene in place of the ground.
///
/// # Safety
/// `caster` can be called with `user`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_world_update_with(
    world: *mut World,
    seconds: f64,
    caster: RayCaster,
    user: *mut c_void,
) -> Status {
    in_scene(world, caster, user, |world, scene| world.update_with(seconds, scene))
}

/// Like brisance_world_seek, with the host's scene in place of the ground.
///
/// # Safety
/// `caster` can be called with `user`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_world_seek_with(
    world: *mut World,
    time: f64,
    caster: RayCaster,
    user: *mut c_void,
) -> Status {
    in_scene(world, caster, user, |world, scene| world.seek_with(time, scene))
}

fn in_scene(
    world: *mut World,
    cast: RayCaster,
    user: *mut c_void,
    act: impl FnOnce(&mut brisance::World, &mut Scene),
) -> Status {
    call(|| {
        with(world, |WorldState { world, rays: lists, keeper, .. }| {
            given(cast, "caster").map(|_| act(world, &mut Scene { cast, user, lists, keeper }))
        })
    })
}
