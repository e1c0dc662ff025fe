//! Where to put the camera.

use glam::{DVec2, DVec3, Vec3};

use super::budget::Budget;
use super::cloud::{self, Cloud};
use super::probe::{self, Ink};
use super::{TRIAL_MOMENTS, TRIAL_SPRITES};
use crate::render::{Background, Error, Lens, Request, Shot, Show, View, Viewpoint, When};

/// From the effect towards the eye, best first: in front, raised, to either side, above, behind and below.
const DIRECTIONS: [[f64; 3]; 7] = [
    [0.0, 0.2, 1.0],
    [0.3, 0.7, 1.0],
    [1.0, 0.25, 0.45],
    [-1.0, 0.25, 0.45],
    [0.0, 1.0, 0.35],
    [0.0, 0.25, -1.0],
    [0.0, -1.0, 0.7],
];
/// A direction will do if it shows this share of what the best one does.
const ENOUGH: f32 = 0.45;
/// How much of the picture's width or height the effect should take.
const FILL: f64 = 0.88;
const CORRECTIONS: usize = 5;
/// Fine particles show well enough at this [clarity](Ink::clarity), or at this share of the best to be had.
const CLEAR: f32 = 0.12;
const NEARLY_BEST: f32 = 0.6;
/// Moving in for clarity stops before a typical sprite is this share of the picture's height.
const COARSEST: f64 = 1.0 / 8.0;
const MOST_HALVINGS: usize = 6;
/// Below this [contrast](Ink::contrast) with the default background, an effect gets the pale one.
const CAMOUFLAGED: f32 = 0.07;
const PALE_BACKGROUND: [f32; 3] = [0.55, 0.6, 0.66];

/// Gives a shot the viewpoint and background that show its moments well, and keeps only those looked at.
pub fn aim(show: &mut Show, budget: &mut Budget, request: &Request, shot: Shot) -> Result<Shot, Error> {
    let mut shot = Shot { times: shot.times.thinned(TRIAL_MOMENTS), ..shot };
    if let (Some(position), Some(look_at)) = (request.camera, request.look_at) {
        return Ok(Shot { viewpoint: Viewpoint { position, look_at }, ..shot });
    }
    // An animation must hold all its moments, and plays through them itself.
    let may_stop = matches!(request.when, When::Still { .. });
    let cloud = cloud::measure(show, budget, &shot, may_stop).unwrap_or_default();
    shot.times = shot.times.thinned((TRIAL_SPRITES / cloud.peak_count.max(1)).max(4) as u32);

    let target = request.look_at.map_or(cloud.centre, DVec3::from);
    let aspect = f64::from(shot.camera().aspect());
    let radius = cloud.radius + target.distance(cloud.centre);
    let distance = radius * (1.0 / (shot.lens.slope() * aspect.min(1.0))).max(1.2);
    let from = |direction: [f64; 3]| Viewpoint {
        position: (target + DVec3::from(direction).normalize() * distance).into(),
        look_at: target.into(),
    };
    shot.viewpoint = match (request.camera, request.view) {
        (Some(position), _) => Viewpoint { position, look_at: target.into() },
        (None, Some(View::Side)) => from([0.0, 0.0, 1.0]),
        (None, Some(View::Top)) => from([0.0, 1.0, 0.0]),
        (None, None) => {
            let directions = DIRECTIONS.into_iter().filter(|[_, up, _]| *up > 0.0 || !shot.ground);
            choose(show, budget, &shot, &directions.map(from).collect::<Vec<_>>())?
        }
    };
    if request.camera.is_none() {
        shot.viewpoint = fit(show, budget, shot, &cloud, request.look_at.is_none())?;
        let ink;
        (shot.viewpoint, ink) = move_in(show, budget, &shot, &cloud)?;
        if request.background == Background::Auto && ink.contrast().is_some_and(|found| found < CAMOUFLAGED) {
            shot.background = Some(PALE_BACKGROUND);
        }
    }

    let Viewpoint { position, look_at } = shot.viewpoint;
    let scale = shot.viewpoint.distance();
    let position = request.camera.unwrap_or_else(|| rounded(position, scale));
    let look_at = request.look_at.unwrap_or_else(|| rounded(look_at, scale));
    // A given camera may be at the very middle of the effect.
    let look_at = if look_at == position { (DVec3::from(position) - DVec3::Z).into() } else { look_at };
    Ok(Shot { viewpoint: Viewpoint { position, look_at }, ..shot })
}

/// The first viewpoint from which the effect is not edge-on, end-on or facing away.
fn choose(
    show: &mut Show,
    budget: &mut Budget,
    shot: &Shot,
    viewpoints: &[Viewpoint],
) -> Result<Viewpoint, Error> {
    // In perspective, whatever pointed at the eye would look largest.
    let lens = Lens { orthographic: true, ..shot.lens };
    let times = shot.times.thinned((shot.times.count() / 4).max(2));
    let inks = probe::look(show, budget, &Shot { times, lens, ..*shot }, viewpoints)?;
    let most = inks.iter().map(Ink::total).fold(0.0, f32::max);
    Ok(viewpoints[inks.iter().position(|ink| ink.total() >= most * ENOUGH).unwrap_or(0)])
}

/// Moves the eye without turning it, until what is seen fills the picture.
fn fit(
    show: &mut Show,
    budget: &mut Budget,
    mut shot: Shot,
    cloud: &Cloud,
    may_pan: bool,
) -> Result<Viewpoint, Error> {
    let camera = shot.camera();
    let [right, up, forward] =
        [camera.right(), camera.up, camera.forward].map(|axis| Vec3::from(axis).as_dvec3());
    let depth =
        if shot.lens.orthographic { 0.0 } else { cloud.depth(shot.viewpoint.look_at.into(), -forward) };
    for _ in 0..CORRECTIONS {
        let Some((middle, half_size)) = probe::look(show, budget, &shot, &[shot.viewpoint])?[0].extent()
        else {
            break;
        };
        let (pan, needed) =
            if may_pan { (middle, half_size) } else { (DVec2::ZERO, half_size + middle.abs()) };
        let zoom = needed.max_element() / FILL;
        if (zoom - 1.0).abs() < 0.04 && pan.length() < 0.04 {
            break;
        }
        let half_height = shot.viewpoint.distance() * shot.lens.slope();
        let shift = (right * pan.x * f64::from(camera.aspect()) + up * pan.y) * half_height;
        // Only the distance to the near side is scaled, or the eye would overshoot into a deep effect.
        let kept = (depth / shot.viewpoint.distance()).clamp(0.0, 0.8);
        shot.viewpoint = dolly(shot.viewpoint, shift, kept + (1.0 - kept) * zoom.max(0.2));
    }
    Ok(shot.viewpoint)
}

/// All of a wide, fine mist shows as nothing. This gives up some of it, to show its particles.
fn move_in(
    show: &mut Show,
    budget: &mut Budget,
    shot: &Shot,
    cloud: &Cloud,
) -> Result<(Viewpoint, Ink), Error> {
    let shot = Shot { times: shot.times.thinned(3), ..*shot };
    let whole = probe::look_closely(show, budget, &shot, &[shot.viewpoint])?.remove(0);
    if whole.clarity() >= CLEAR {
        return Ok((shot.viewpoint, whole));
    }
    let nearest = cloud.grain / (2.0 * COARSEST * shot.lens.slope());
    let halvings = std::iter::successors(Some(shot.viewpoint), |last| Some(dolly(*last, DVec3::ZERO, 0.5)));
    let closer: Vec<_> =
        halvings.skip(1).take(MOST_HALVINGS).filter(|viewpoint| viewpoint.distance() > nearest).collect();
    let inks = probe::look_closely(show, budget, &shot, &closer)?;
    let mut choices: Vec<_> =
        std::iter::once((shot.viewpoint, whole)).chain(closer.into_iter().zip(inks)).collect();
    let enough = CLEAR.min(choices.iter().map(|(_, ink)| ink.clarity()).fold(0.0, f32::max) * NEARLY_BEST);
    Ok(choices.swap_remove(choices.iter().position(|(_, ink)| ink.clarity() >= enough).unwrap_or(0)))
}

fn dolly(viewpoint: Viewpoint, shift: DVec3, zoom: f64) -> Viewpoint {
    let (position, look_at) = (DVec3::from(viewpoint.position), DVec3::from(viewpoint.look_at));
    Viewpoint {
        position: (look_at + shift + (position - look_at) * zoom).into(),
        look_at: (look_at + shift).into(),
    }
}

/// To the decimal place that leaves `scale` three digits.
fn rounded(point: [f64; 3], scale: f64) -> [f64; 3] {
    let places = (2.0 - libm::log10(scale).floor()).clamp(0.0, 20.0) as u32;
    let unit = 10u128.pow(places) as f64;
    // Adding 0 turns −0 into 0.
    point.map(|coordinate| (coordinate * unit).round() / unit + 0.0)
}
