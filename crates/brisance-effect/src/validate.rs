//! Checks of an effect's structure. The simulation checks its expressions as it compiles them.

use crate::expression::is_identifier;
use crate::{
    Bounce, Effect, FieldPath, IndexMap, Layer, Motion, Problem, Shape, Spawn, Sprite, Surface, limits,
};

impl Effect {
    /// Everything that is wrong with the effect's structure.
    pub fn validate(&self) -> Vec<Problem> {
        let mut check = Check { effect: self, problems: Vec::new() };
        check.whole();
        check.problems
    }

    /// The part of [`Effect::validate`] that must hold before [`Layer::resolved_emitters`] is safe to call.
    pub fn validate_sharing(&self) -> Option<Problem> {
        let bytes = self.layers.values().map(Layer::shared_bytes).fold(0, usize::saturating_add);
        (bytes > limits::SHARED_BYTES).then(|| {
            let message = format!(
                "what emitters take from their layers exceeds the limit of {} MiB",
                limits::SHARED_BYTES >> 20
            );
            Problem::new(FieldPath::default().join("layers"), message)
        })
    }
}

fn finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

struct Check<'a> {
    effect: &'a Effect,
    problems: Vec<Problem>,
}

impl Check<'_> {
    fn require(&mut self, holds: bool, path: FieldPath, message: impl Into<String>) {
        if !holds {
            self.problems.push(Problem::new(path, message));
        }
    }

    fn at_most(&mut self, count: usize, limit: usize, path: FieldPath, what: &str) {
        self.require(count <= limit, path, format!("{count} {what} exceed the limit of {limit}"));
    }

    /// Requires that a name is one of a table's.
    fn known<T>(&mut self, name: Option<&String>, table: &IndexMap<String, T>, path: FieldPath, noun: &str) {
        // Each suggestion is a search through the table.
        const MOST_SUGGESTED: usize = 20;
        if let Some(name) = name.filter(|name| !table.contains_key(*name)) {
            let known =
                table.keys().take(if self.problems.len() < MOST_SUGGESTED { limits::LAYERS } else { 0 });
            let problem = Problem::new(path, format!("there is no {noun} `{name}`"));
            self.problems.push(problem.suggesting(name, known.map(String::as_str)));
        }
    }

    fn names<'n>(&mut self, names: impl ExactSizeIterator<Item = &'n String>, path: FieldPath) {
        self.at_most(names.len(), limits::NAMES, path.clone(), "names");
        for name in names.filter(|name| !is_identifier(name)) {
            let problem = Problem::new(path.join(name), format!("expressions cannot use the name `{name}`"));
            self.problems.push(problem.with_help("use letters, digits and `_`, and start with a letter"));
        }
    }

    fn whole(&mut self) {
        let (effect, root) = (self.effect, FieldPath::default());
        let (shortest, longest) = limits::TICK.into_inner();
        let message = format!("the tick must be from {shortest} to the limit of {longest} seconds");
        self.require(limits::TICK.contains(&effect.tick), root.join("tick"), message);
        for (key, table) in [("params", &effect.params), ("state", &effect.state)] {
            self.names(table.keys(), root.join(key));
            for (name, value) in table {
                let usable = |numbers: &[f32]| (1..=4).contains(&numbers.len()) && finite(numbers);
                let message = "this must be a plain number, or a vector of up to 4";
                self.require(value.as_constant().is_some_and(usable), root.join(key).join(name), message);
            }
        }
        self.names(effect.define.keys(), root.join("define"));
        let (warm_up, limit) = (f64::from(effect.warm_up) / effect.tick, limits::WARM_UP_TICKS);
        let message = format!("the warm-up must be from 0 to the limit of {limit} ticks");
        self.require(
            effect.warm_up == 0.0 || (0.0..=limit as f64).contains(&warm_up),
            root.join("warm_up"),
            message,
        );
        self.require(
            effect.default_wind.is_none_or(|wind| finite(&wind)),
            root.join("default_wind"),
            "the wind must be finite",
        );
        effect
            .surfaces
            .iter()
            .for_each(|(name, surface)| self.surface(surface, root.join("surfaces").join(name)));
        let emitters = effect.layers.values().map(|layer| layer.emitters.len().max(1)).sum();
        self.at_most(effect.layers.len(), limits::LAYERS, root.join("layers"), "layers");
        let longest = effect.layers.keys().map(String::len).max().unwrap_or(0);
        self.at_most(longest, limits::LAYER_NAME, root.join("layers"), "bytes in a layer's name");
        self.at_most(effect.budgets.len(), limits::LAYERS, root.join("budgets"), "budgets");
        self.at_most(emitters, limits::EMITTERS, root.join("layers"), "emitters");
        self.problems.extend(effect.validate_sharing());
        if self.problems.is_empty() {
            effect.layers.iter().for_each(|(name, layer)| self.layer(layer, FieldPath::layer(name)));
        }
    }

    fn surface(&mut self, surface: &Surface, path: FieldPath) {
        let Surface { positions, normals, triangles } = surface;
        self.at_most(triangles.len(), limits::SURFACE_TRIANGLES, path.join("triangles"), "triangles");
        let known = triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < positions.len());
        let message =
            format!("a surface needs triangles, whose vertices are numbered below {}", positions.len());
        self.require(known && !triangles.is_empty(), path.join("triangles"), message);
        let message = "there must be a normal for each position, or none";
        self.require(normals.is_empty() || normals.len() == positions.len(), path.join("normals"), message);
        self.require(
            finite(positions.as_flattened()) && finite(normals.as_flattened()),
            path,
            "a surface must be finite",
        );
    }

    fn layer(&mut self, layer: &Layer, path: FieldPath) {
        self.known(layer.budget.as_ref(), &self.effect.budgets, path.join("budget"), "budget");
        self.names(layer.vars.keys(), path.join("vars"));
        self.names(layer.define.keys(), path.join("define"));
        let casts =
            layer.motion.iter().filter(|step| matches!(step, Motion::Cast(_) | Motion::Collide(_))).count();
        self.require(casts <= 1, path.join("motion"), "a layer has at most one `collide` or `cast`");
        layer
            .motion
            .iter()
            .enumerate()
            .for_each(|(index, step)| self.motion(step, path.join("motion").join(index)));
        let range = layer.sound.as_ref().and_then(|sound| sound.range);
        let usable = range.is_none_or(|[near, far]| 0.0 <= near && near <= far);
        self.require(
            usable,
            path.join("sound").join("range"),
            "a sound's range is two distances, the nearer first",
        );
        self.birth(layer.spawn.as_ref(), layer.shape.as_ref(), &path);
        for (index, emitter) in layer.emitters.iter().enumerate() {
            let path = path.join("emitters").join(index);
            let spawns = emitter.spawn.is_some() || layer.spawn.is_some();
            self.require(spawns, path.clone(), "neither this emitter nor its layer has a `spawn`");
            self.names(emitter.vars.keys(), path.join("vars"));
            self.birth(emitter.spawn.as_ref(), emitter.shape.as_ref(), &path);
        }
        if let Some(sprite) = &layer.sprite {
            self.sprite(sprite, path.join("sprite"));
        }
    }

    fn motion(&mut self, step: &Motion, path: FieldPath) {
        let (holds, message) = match step {
            Motion::Bounce(Bounce { normal, sphere, cuboid, inside, .. }) => {
                let solids = [sphere, cuboid].into_iter().flatten().count();
                (
                    solids + normal.iter().count() <= 1 && (solids == 1 || !inside),
                    "an obstacle has one of `normal`, `sphere` and `box`, and a plane has no `inside`",
                )
            }
            Motion::KillInside(volume) | Motion::KillOutside(volume) => {
                (volume.sphere.is_some() != volume.cuboid.is_some(), "a volume is one of `sphere` and `box`")
            }
            Motion::Turbulence(turbulence) => (
                turbulence.octaves.is_none_or(|count| (1..=4).contains(&count)),
                "turbulence has from 1 to 4 `octaves`",
            ),
            _ => return,
        };
        self.require(holds, path, message);
    }

    fn birth(&mut self, spawn: Option<&Spawn>, shape: Option<&Shape>, path: &FieldPath) {
        if let Some(spawn) = spawn {
            self.spawn(spawn, path.join("spawn"));
        }
        if let Some(Shape { cuboid, sphere, disc, line, ring, cylinder, cone, torus, surface, .. }) = shape {
            let kinds =
                [cuboid, sphere, disc, line, ring, cylinder, cone, torus].into_iter().flatten().count()
                    + surface.iter().count();
            self.require(
                kinds == 1,
                path.join("shape"),
                "a shape is one of `line`, `box`, `sphere`, `disc`, `ring`, `cylinder`, `cone`, `torus` and `surface`",
            );
            self.known(
                surface.as_ref(),
                &self.effect.surfaces,
                path.join("shape").join("surface"),
                "surface",
            );
        }
    }

    fn spawn(&mut self, spawn: &Spawn, path: FieldPath) {
        self.known(spawn.from.as_ref(), &self.effect.layers, path.join("from"), "layer");
        self.names(spawn.state.keys(), path.join("state"));
        let (scripted, triggered) = (spawn.count.is_some(), spawn.is_triggered());
        let schedule = [
            ("delay", &spawn.delay),
            ("rate", &spawn.rate),
            ("interval", &spawn.interval),
            ("duration", &spawn.duration),
            ("pause", &spawn.pause),
            ("every", &spawn.every),
            ("cycles", &spawn.cycles),
            ("per_distance", &spawn.per_distance),
        ];
        for (key, _) in schedule.into_iter().filter(|(_, value)| value.is_some()) {
            let message = format!("`{key}` does not go with `count`, `on`, `at_life` or `when`");
            self.require(!scripted && !triggered, path.join(key), message);
        }
        let triggers = [spawn.on.is_some(), spawn.at_life.is_some(), spawn.when.is_some()];
        let rules = [
            (triggers.into_iter().filter(|&set| set).count() > 1, "use one of `on`, `at_life` and `when`"),
            (
                scripted && (triggered || spawn.burst.is_some()),
                "`count` takes the place of bursts and triggers",
            ),
            (
                spawn.interval.is_some() && (spawn.rate.is_some() || spawn.per_distance.is_some()),
                "`interval` takes the place of `rate` and `per_distance`",
            ),
            (spawn.pause.is_some() && spawn.every.is_some(), "use one of `pause` and `every`"),
            (spawn.cycles.is_some() && !spawn.repeats(), "`cycles` needs a `pause` or an `every`"),
            (spawn.each_birth.is_some() && spawn.interval.is_none(), "`each_birth` needs an `interval`"),
            (spawn.from.is_none() && (triggers[0] || triggers[1]), "`on` and `at_life` need a `from` layer"),
            (
                !scripted && !triggered && spawn.burst.is_none() && !spawn.is_continuous(),
                "nothing is born without a `burst`, a `rate`, an `interval`, a trigger or a `count`",
            ),
            (
                spawn.repeats() && spawn.is_continuous() && spawn.duration.is_none(),
                "a flow that repeats needs a `duration`",
            ),
        ];
        for (broken, message) in rules {
            self.require(!broken, path.clone(), message);
        }
    }

    fn sprite(&mut self, sprite: &Sprite, path: FieldPath) {
        let cells = sprite.frame_count();
        let message = format!("a sheet has from 1 to the limit of {} cells", limits::SHEET_CELLS);
        self.require((1..=limits::SHEET_CELLS as usize).contains(&cells), path.join("sheet"), message);
        let short = sprite.texture.is_some()
            || (sprite.blend, sprite.wrap, sprite.soft, sprite.lit, sprite.distortion) != Default::default();
        let message =
            "`passes` takes the place of `texture`, `blend`, `wrap`, `soft`, `lit` and `distortion`";
        self.require(!short || sprite.passes.is_empty(), path.join("passes"), message);
        self.at_most(sprite.passes.len(), limits::PASSES, path.join("passes"), "passes");
        for (index, pass) in sprite.passes.iter().enumerate() {
            self.at_most(pass.textures.len(), limits::PASSES, path.join("passes").join(index), "textures");
        }
        let usable = sprite
            .resolved_passes()
            .iter()
            .all(|pass| pass.soft >= 0.0 && finite(&[pass.soft, pass.distortion.unwrap_or(0.0)]));
        self.require(usable, path.clone(), "`soft` is a distance of 0 or more, and `distortion` is finite");
        self.require(
            !sprite.frame_blend || sprite.sheet.is_some(),
            path.join("frame_blend"),
            "`frame_blend` needs a `sheet`",
        );
        if let Some(ribbon) = &sprite.ribbon {
            let (path, most) = (path.join("ribbon"), limits::RIBBON_SEGMENTS);
            let message = format!("a ribbon has from 1 to the limit of {most} segments");
            self.require(
                ribbon.segments.is_none_or(|count| (1..=most).contains(&count)),
                path.join("segments"),
                message,
            );
            self.require(sprite.group.is_none(), path, "a ribbon cannot be in a `group`");
        }
        self.require(sprite.up.is_none_or(|up| finite(&up)), path.join("up"), "`up` must be finite");
        self.require(sprite.pivot.is_none_or(|p| finite(&p)), path.join("pivot"), "`pivot` must be finite");
    }
}
