//! Fields of the model as formulas.

use brisance_effect::{Choice, Curve, Envelope, Expression, FieldPath, Problem, Value};
use brisance_kernel::{Num, hash};

use super::terms::Terms;
use super::{Lowered, Scope, Vector, curve, functions};

/// A number for a field's place, from which its random draws are keyed.
pub fn key_of(path: &FieldPath) -> u32 {
    path.0
        .iter()
        .flat_map(|part| part.bytes().chain([0]))
        .fold(0x811c_9dc5, |key, byte| hash(key, byte.into()))
}

/// The random draws of one field.
pub struct Draws<'g> {
    pub seed: Num<'g>,
    key: u32,
}

impl<'g> Draws<'g> {
    pub fn new(scope: &Scope<'g>, path: &FieldPath) -> Self {
        Self { seed: scope.seeds.get().fixed, key: key_of(path) }
    }

    /// Uniform from 0 to 1.
    pub fn unit(&mut self) -> Num<'g> {
        self.key = hash(self.key, 1);
        self.seed.random(self.key)
    }

    pub fn between(&mut self, low: Vector<'g>, high: Vector<'g>) -> Vector<'g> {
        Vector::from_fn(low.len().max(high.len()), |index| low.at(index).mix(high.at(index), self.unit()))
    }

    pub fn in_box(&mut self) -> Vector<'g> {
        Vector::from_fn(3, |_| self.unit() * 2.0 - 1.0)
    }

    /// A point of the circle with this radius.
    pub fn on_circle(&mut self, radius: Num<'g>) -> Vector<'g> {
        let (sin, cos) = self.unit().sin_cos_turns();
        Vector::from([cos, sin]) * radius
    }

    pub fn in_disc(&mut self) -> Vector<'g> {
        let radius = self.unit().sqrt();
        self.on_circle(radius)
    }

    pub fn on_sphere(&mut self) -> Vector<'g> {
        let height = self.unit() * 2.0 - 1.0;
        let around = self.on_circle((1.0 - height * height).sqrt());
        [around[0], height, around[1]].into()
    }

    pub fn in_sphere(&mut self) -> Vector<'g> {
        // The greatest of three draws has the density of a cube root, without its cost.
        self.on_sphere() * self.unit().max(self.unit()).max(self.unit())
    }
}

/// What was probably meant by a value of the wrong width.
fn width_advice(path: &FieldPath, expected: &[usize], found: usize) -> Option<&'static str> {
    Some(match (path.0.last()?.as_str(), expected, found) {
        ("gravity", _, 3) => "write `gravity = 9.8` for a pull downwards, or give `accelerate` the vector",
        ("speed", _, 3) => "give `direction` the vector and `speed` its length, or use `add_velocity`",
        ("color", ..) => "write `[red, green, blue]`, `[red, green, blue, alpha]` or `\"#rrggbb\"`",
        (_, [1], 2) => "for a random number between two, write `{ min = 1, max = 2 }`",
        (_, [3], _) => "write `[x, y, z]`, where +Y is up",
        _ => return None,
    })
}

impl<'g> Scope<'g> {
    /// A value of any width.
    pub fn value(&self, value: &Value, path: &FieldPath) -> Lowered<Vector<'g>> {
        self.cx.spend(1, path)?;
        let problem = |message: String| Box::new(Problem::new(path.clone(), message));
        match value {
            Value::Number(_) | Value::Vector(_) => match value.as_constant().unwrap_or_default() {
                numbers if !(1..=4).contains(&numbers.len()) => {
                    Err(problem("a vector has from 2 to 4 numbers".into()))
                }
                numbers if !numbers.iter().all(|x| x.is_finite()) => {
                    Err(problem("this is not a number in range".into()))
                }
                numbers => Ok(self.cx.vector(numbers)),
            },
            Value::Range(ends) => {
                let mut ends =
                    [self.value(&ends[0], &path.join("min"))?, self.value(&ends[1], &path.join("max"))?];
                functions::match_widths(&mut ends).map_err(problem)?;
                Ok(Draws::new(self, path).between(ends[0], ends[1]))
            }
            Value::Choice(Choice { values, weights }) => {
                let weights = if weights.is_empty() { &vec![1.0; values.len()] } else { weights };
                let values = values
                    .iter()
                    .enumerate()
                    .map(|(index, value)| self.value(value, &path.join("choice").join(index)));
                curve::choose(
                    Draws::new(self, path).unit(),
                    weights,
                    &mut values.collect::<Lowered<Vec<_>>>()?,
                )
                .map_err(problem)
            }
            Value::Curve(Curve { over, keys, interpolation }) => {
                let list = path.join(if over.is_some() { "keys" } else { "over_life" });
                let over = self.measure(over, path)?;
                let values =
                    keys.iter().enumerate().map(|(index, key)| self.value(&key.1, &list.join(index).join(1)));
                let positions: Vec<_> = keys.iter().map(|key| key.0).collect();
                curve::curve(over, &positions, &mut values.collect::<Lowered<Vec<_>>>()?, *interpolation)
                    .map_err(problem)
            }
            Value::Envelope(envelope) => {
                let Envelope { over, values, at: [first, second], wave, steps } = &**envelope;
                let values = values
                    .iter()
                    .enumerate()
                    .map(|(index, value)| self.value(value, &path.join("envelope").join(index)));
                let [frequency, amplitude, phase] =
                    wave.map_or([0.0; 3], |wave| [wave.frequency, wave.amplitude, wave.phase]);
                let numbers = [*first, *second, frequency, amplitude, phase, steps.map_or(0.0, f32::from)];
                curve::envelope(self.measure(over, path)?, &mut values.collect::<Lowered<Vec<_>>>()?, numbers)
                    .map_err(problem)
            }
            Value::Expression(expression) => Terms::new(self, path).value(expression.term()),
        }
    }

    /// What a curve is read at: `over`, or else the particle's life.
    fn measure(&self, over: &Option<Expression>, path: &FieldPath) -> Lowered<Num<'g>> {
        if let Some(over) = over {
            return self.number(&over.clone().into(), &path.join("over"));
        }
        self.particle.borrow().as_ref().map(|particle| particle.life(self.cx)).ok_or_else(|| {
            let problem = Problem::new(
                path.clone(),
                "a curve over life needs a living particle, and this field has none",
            );
            Box::new(problem.with_help("to follow the effect's age, write `over_time`"))
        })
    }

    /// A value that has one of `widths`, widened to the last of them.
    pub fn shaped(&self, value: &Value, path: &FieldPath, widths: &[usize]) -> Lowered<Vector<'g>> {
        let value = self.value(value, path)?;
        let widened = value.widened(widths[widths.len() - 1]).filter(|_| widths.contains(&value.len()));
        widened.ok_or_else(|| {
            let expected =
                widths.iter().map(|&width| Vector::describe(width)).collect::<Vec<_>>().join(" or ");
            let message = format!("expected {expected}, found {}", Vector::describe(value.len()));
            let help = width_advice(path, widths, value.len()).map(Into::into);
            Box::new(Problem { help, ..Problem::new(path.clone(), message) })
        })
    }

    pub fn number(&self, value: &Value, path: &FieldPath) -> Lowered<Num<'g>> {
        Ok(self.shaped(value, path, &[1])?[0])
    }

    pub fn number_or(&self, value: &Option<Value>, path: &FieldPath, default: f32) -> Lowered<Num<'g>> {
        value.as_ref().map_or(Ok(self.cx.number(default)), |value| self.number(value, path))
    }

    pub fn vector_or(
        &self,
        value: &Option<Value>,
        path: &FieldPath,
        default: [f32; 3],
    ) -> Lowered<Vector<'g>> {
        value.as_ref().map_or(Ok(self.cx.vector(&default)), |value| self.shaped(value, path, &[3]))
    }

    /// Runs statements for their assignments.
    pub fn script(&self, script: &Expression, path: &FieldPath) -> Lowered<()> {
        Terms::new(self, path).script(script.term())
    }
}
