//! A plain, particle-by-particle model of Ogre that shares no code with the reader or the simulation.
//!
//! It derives the figures that Ogre would give without the defects that Brisance mends, and knows only as
//! much of the script language as the exempt systems use.

mod affectors;
mod emitter;
mod script;

use std::collections::VecDeque;

use brisance::formats::ogre::Version;
use brisance::stats::Survey;
use glam::{Vec2, Vec3, Vec4};

use super::figures::{Figures, RECORDED_RUNS};
use affectors::Affector;
use emitter::{Counter, Emitter};
use script::Block;

#[derive(Clone, Copy)]
pub struct Rules {
    pub version: Version,
    pub mended: bool,
}

impl Rules {
    fn is_14(self) -> bool {
        self.version == Version::V14
    }

    /// Whether the features and fixes that came between the two versions apply.
    fn is_recent(self) -> bool {
        self.is_14() || self.mended
    }

    /// What a particle keeps of a colour.
    fn stored(self, color: Vec4) -> Vec4 {
        if self.is_14() {
            color.map(|channel| f32::from((channel * 255.0) as i32 as u8) / 255.0)
        } else {
            color
        }
    }
}

struct Random(u64);

impl Random {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * ((self.0 >> 40) as f32 / (1 << 24) as f32)
    }
}

#[derive(Default)]
struct Particle {
    position: Vec3,
    velocity: Vec3,
    color: Vec4,
    size: Vec2,
    life_left: f32,
    life: f32,
    /// The emitter that this particle is a copy of, and the copy's own counter.
    copy: Option<(usize, Counter)>,
}

struct Run<'a> {
    rules: Rules,
    step: f32,
    random: Random,
    size: Vec2,
    quota: usize,
    emitters: &'a [Emitter],
    affectors: &'a [Affector],
    /// The counter of each emitter that runs by itself.
    counters: Vec<(usize, Counter)>,
    /// For each emitter, its copies that are not in use.
    free: Vec<VecDeque<Counter>>,
    particles: Vec<Particle>,
    copies: Vec<Particle>,
    /// The request last made by the copy at each index.
    copy_requests: Vec<usize>,
}

/// The figures of a system, given as the text of its block, at the survey's times.
pub fn play(text: &str, rules: Rules, survey: &Survey) -> Vec<Figures> {
    let (system, mut parts) = script::parse(text);
    if !rules.mended && text.contains('$') {
        // Ogre abandons a system at an attribute that an unset variable leaves empty.
        parts.clear();
    }
    let of_class = |class| parts.iter().filter(move |part| part.class == class);
    let emitters: Vec<_> = of_class("emitter").map(Emitter::new).collect();
    let affectors: Vec<_> = of_class("affector").map(|block| Affector::new(block, rules)).collect();
    let mut runs: Vec<_> = (0..RECORDED_RUNS)
        .map(|seed| Run::new(&system, &emitters, &affectors, rules, seed, survey))
        .collect();
    let mut steps = 0;
    let at = |time: &f64| {
        let due = (time * survey.fps).round() as usize;
        runs.iter_mut().for_each(|run| (steps..due).for_each(|_| run.advance()));
        steps = due;
        let rows: Vec<Vec<_>> = runs.iter().map(|run| run.particles.iter().map(row).collect()).collect();
        Figures::of_runs(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>())
    };
    survey.times.iter().map(at).collect()
}

fn row(&Particle { position: p, velocity: v, color: c, size, .. }: &Particle) -> [f64; 13] {
    [p.x, p.y, p.z, v.x, v.y, v.z, c.x, c.y, c.z, c.w, size.x, size.y, 0.0].map(f64::from)
}

impl<'a> Run<'a> {
    fn new(
        system: &Block,
        emitters: &'a [Emitter],
        affectors: &'a [Affector],
        rules: Rules,
        seed: u64,
        survey: &Survey,
    ) -> Self {
        let mut random = Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let is_emitted = |index: &usize| {
            emitters.iter().any(|other| other.emits.is_some() && other.emits == emitters[*index].name)
        };
        let (emitted, ordinary): (Vec<_>, Vec<_>) = (0..emitters.len()).partition(is_emitted);
        let pool = system.real(&["emit_emitter_quota"], 3.0) as usize;
        let mut free = vec![VecDeque::new(); emitters.len()];
        for &index in &emitted {
            free[index]
                .resize_with(pool / emitted.len(), || emitters[index].counter(true, rules, &mut random));
        }
        Self {
            rules,
            step: (1.0 / survey.fps) as f32,
            size: ["particle_width", "particle_height"].map(|side| system.real(&[side], 100.0)).into(),
            quota: system.real(&["quota"], 10.0) as usize,
            emitters,
            affectors,
            counters: ordinary
                .into_iter()
                .map(|index| (index, emitters[index].counter(false, rules, &mut random)))
                .collect(),
            free,
            particles: Vec::new(),
            copies: Vec::new(),
            copy_requests: vec![0; pool],
            random,
        }
    }

    fn advance(&mut self) {
        let Self { rules, step, emitters, .. } = *self;
        self.particles.retain(|particle| particle.life_left >= step);
        for (index, counter) in
            self.copies.extract_if(.., |copy| copy.life_left < step).filter_map(|copy| copy.copy)
        {
            self.free[index].push_back(counter);
        }
        for particle in self.particles.iter_mut().chain(&mut self.copies) {
            particle.life_left -= step;
            self.affectors.iter().for_each(|affector| affector.step(particle, step, rules));
            particle.position += particle.velocity * step;
        }

        let carried = self.copies.iter_mut().filter_map(|particle| particle.copy.as_mut());
        let ask = |(index, counter): &mut (usize, Counter)| {
            emitters[*index].request(counter, step, rules, &mut self.random)
        };
        let mut requests: Vec<usize> = self.counters.iter_mut().chain(carried).map(ask).collect();
        let (asked, room) = (requests.iter().sum::<usize>(), self.quota - self.particles.len());
        if asked > room {
            requests
                .iter_mut()
                .for_each(|count| *count = (*count as f32 * (room as f32 / asked as f32)) as usize);
        }

        let (ordinary, carried) = requests.split_at(self.counters.len());
        if rules.mended {
            self.copy_requests.fill(0);
        }
        self.copy_requests[..carried.len()].copy_from_slice(carried);
        for (slot, &count) in ordinary.iter().enumerate() {
            let index = self.counters[slot].0;
            self.emit(index, emitters[index].position, count);
        }
        // Copies that are born meanwhile are reached too, and find what an earlier copy asked for.
        let mut slot = 0;
        while let Some(Particle { copy: Some((index, _)), position, .. }) = self.copies.get(slot) {
            self.emit(*index, *position, self.copy_requests[slot]);
            slot += 1;
        }
    }

    fn emit(&mut self, index: usize, from: Vec3, count: usize) {
        let emitter = &self.emitters[index];
        let target = emitter
            .emits
            .as_ref()
            .and_then(|name| self.emitters.iter().position(|it| it.name.as_ref() == Some(name)));
        for number in 0..count {
            let mut particle =
                Particle { size: self.size, ..emitter.birth(from, self.rules, &mut self.random) };
            particle.position += particle.velocity * (number as f32 * self.step / count as f32);
            self.affectors
                .iter()
                .for_each(|affector| affector.birth(&mut particle, self.rules, &mut self.random));
            match target.map(|target| (target, self.free[target].pop_front())) {
                Some((target, Some(used))) => {
                    let fresh = self.emitters[target].counter(true, self.rules, &mut self.random);
                    particle.copy = Some((target, if self.rules.mended { fresh } else { used }));
                    self.copies.push(particle);
                }
                None if self.particles.len() < self.quota => self.particles.push(particle),
                _ => return,
            }
        }
    }
}
