//! `Point` and `Box` emitters.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec4};

use super::{Block, Particle, Random, Rules};

pub struct Emitter {
    pub name: Option<String>,
    pub emits: Option<String>,
    pub position: Vec3,
    direction: Vec3,
    half_extent: Vec3,
    angle: f32,
    rate: f32,
    speed: [f32; 2],
    life: [f32; 2],
    duration: [f32; 2],
    delay: [f32; 2],
    color: [Vec4; 2],
}

#[derive(Clone)]
pub struct Counter {
    on: bool,
    remainder: f32,
    timer: f32,
}

impl Emitter {
    pub fn new(block: &Block) -> Self {
        let is_point = block.kind == "Point";
        let extent = Vec3::from(["width", "height", "depth"].map(|side| block.real(&[side], 100.0)));
        Self {
            name: block.word("name"),
            emits: block.word("emit_emitter"),
            position: block.vector("position", Vec3::ZERO),
            direction: block
                .vector("direction", if is_point { Vec3::X } else { Vec3::Z })
                .normalize_or_zero(),
            half_extent: if is_point { Vec3::ZERO } else { extent / 2.0 },
            angle: block.real(&["angle"], 0.0),
            rate: block.real(&["emission_rate"], 10.0),
            speed: block.range("velocity", 1.0),
            life: block.range("time_to_live", 5.0),
            duration: block.range("duration", 0.0),
            delay: block.range("repeat_delay", 0.0),
            color: ["colour_range_start", "colour_range_end"]
                .map(|end| block.color(&["colour", end], Vec4::ONE)),
        }
    }

    pub fn counter(&self, is_copy: bool, rules: Rules, random: &mut Random) -> Counter {
        let mut counter =
            Counter { on: true, remainder: 0.0, timer: random.between(self.duration[0], self.duration[1]) };
        let timed = self.duration[0] > 0.0 || (self.duration[0] < 0.0 && rules.is_recent());
        if is_copy && timed && self.delay[0] > 0.0 {
            self.switch(&mut counter, rules, random);
        }
        counter
    }

    fn switch(&self, counter: &mut Counter, rules: Rules, random: &mut Random) {
        counter.on = !counter.on;
        let [low, high] = if counter.on { self.duration } else { self.delay };
        counter.timer = random.between(low, high);
        if rules.is_14() {
            counter.remainder = 1.0;
        }
    }

    pub fn request(&self, counter: &mut Counter, step: f32, rules: Rules, random: &mut Random) -> usize {
        let share = self.rate * step;
        let (before, after) = if rules.is_14() { (0.0, share) } else { (share, 0.0) };
        let mut count = 0.0;
        if counter.on && self.duration[1] < 0.0 && rules.is_recent() {
            count = self.rate;
        } else if counter.on {
            count = (counter.remainder + before).floor();
            counter.remainder = counter.remainder + before - count + after;
        }
        counter.timer -= step;
        if (if counter.on { self.duration } else { self.delay })[1] != 0.0 && counter.timer <= 0.0 {
            self.switch(counter, rules, random);
        }
        count as usize
    }

    pub fn birth(&self, from: Vec3, rules: Rules, random: &mut Random) -> Particle {
        let d = self.direction;
        let up = if d.x.abs() > d.z.abs() { Vec3::new(-d.y, d.x, 0.0) } else { Vec3::new(0.0, -d.z, d.y) };
        let up = up.normalize_or_zero();
        let [x, y, z] = self.half_extent.to_array().map(|half| random.between(-half, half));
        let deviation = match rules.is_14() {
            true => random.between(self.angle.min(180.0).to_radians().cos(), 1.0).acos(),
            false => random.between(0.0, self.angle.to_radians()),
        };
        let side = Quat::from_scaled_axis(d * random.between(0.0, TAU)) * up;
        let life = random.between(self.life[0], self.life[1]);
        let [start, end] = self.color;
        Particle {
            position: from + up.cross(d) * x + up * y + d * z,
            velocity: Quat::from_scaled_axis(side * deviation)
                * d
                * random.between(self.speed[0], self.speed[1]),
            color: rules
                .stored(Vec4::from([0, 1, 2, 3].map(|channel| random.between(start[channel], end[channel])))),
            life_left: life,
            life,
            ..Particle::default()
        }
    }
}
