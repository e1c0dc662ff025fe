//! The quality scale, and sharing out a budget of particles.

use super::World;

/// Births aim this far under the budget, so that a steady scene need not have particles taken away.
const AIM: f64 = 0.95;

/// What one instance asks of the budget.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    slot: usize,
    /// Its particles that may be thinned: those that it has on the CPU, and those that it would have unrationed.
    alive: f64,
    demand: f64,
    priority: f64,
}

impl World {
    /// Keeps only this share of births, from 0 to 1, evenly spread. It applies to layers of sprites and meshes,
    /// once along each chain of parents. An emitter's first birth is always kept, so lone flashes stay.
    pub fn set_quality(&mut self, quality: f32) {
        self.conditions.quality = if quality.is_nan() { 1.0 } else { quality.clamp(0.0, 1.0) };
    }

    /// Keeps the world within so many particles, from the next update on.
    ///
    /// When more are wanted, instances are thinned as by a [quality](World::set_quality) of their own, in
    /// proportion to `importance / (1 + metres from the viewer)`. If a burst still goes over, living
    /// particles are taken by the same rule. Particles on a GPU are only thinned at birth.
    pub fn set_budget(&mut self, particles: Option<usize>) {
        self.conditions.budget = particles;
        let options = self.systems.iter_mut().flat_map(|system| &mut system.instances.options);
        options.filter(|_| particles.is_none()).for_each(|options| options.ration = 1.0);
    }

    pub(super) fn ration(&mut self, budget: usize) {
        self.claims.clear();
        let mut fixed = 0;
        for system in &mut self.systems {
            system.purge(self.workers.simd());
            fixed += system.unthinnable();
            self.claims.extend(system.instances.living().map(|slot| {
                let viewer = self.conditions.viewer;
                let distance = viewer.map_or(0.0, |viewer| {
                    // Written out, since a host can switch the maths library to other arithmetic.
                    let [x, y, z] = (system.instances.slots[slot].position - viewer).to_array();
                    (x * x + y * y + z * z).sqrt()
                });
                let priority =
                    f64::from(system.instances.options[slot].importance.min(1e9)) / (1.0 + distance);
                let (alive, demand) = system.thinnable(slot, self.conditions.quality);
                Claim { slot, alive, demand, priority: priority.max(1e-12) }
            }));
        }
        let room = budget.saturating_sub(fixed) as f64;
        let is_short = self.claims.iter().map(|claim| claim.demand).sum::<f64>() > room;
        let births = if is_short { level(&self.claims, |claim| claim.demand, room * AIM) } else { f64::MAX };
        let is_over = self.claims.iter().map(|claim| claim.alive).sum::<f64>() > room;
        let survivors = is_over.then(|| level(&self.claims, |claim| claim.alive, room));

        let (mut claims, mut carried) = (self.claims.iter(), 0.0);
        for system in &mut self.systems {
            for claim in claims.by_ref().take(system.instances.used.len()) {
                system.instances.options[claim.slot].ration = (births * claim.priority).min(1.0) as f32;
                if let Some(due) = survivors.map(|level| level * claim.priority * claim.demand)
                    && due < claim.alive
                {
                    let kept = (due + carried).floor().min(claim.alive);
                    carried += due - kept;
                    system.condemn(claim.slot, kept as usize);
                }
            }
            system.remove_condemned(self.workers.simd());
        }
    }
}

/// The level at which claims that each get `level * priority * demand`, up to their `most`, fill the room.
fn level(claims: &[Claim], most: impl Fn(&Claim) -> f64, room: f64) -> f64 {
    // The sum is concave, so Newton's steps from 0 never overshoot, and a few come close.
    const STEPS: usize = 16;
    let mut level = 0.0;
    for _ in 0..STEPS {
        let (mut left, mut slope) = (room, 0.0);
        for claim in claims {
            let own = claim.priority * claim.demand;
            if level * own >= most(claim) { left -= most(claim) } else { slope += own }
        }
        match left / slope {
            next if next > level && next.is_finite() => level = next,
            _ => break,
        }
    }
    level
}
