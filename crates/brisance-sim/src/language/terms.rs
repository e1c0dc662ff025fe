//! Syntax trees as formulas, with located type errors.

use brisance_effect::expression::{MAX_DEPTH, Operator, Statement, Syntax, Term};
use brisance_effect::{ColorSpace, FieldPath, Problem};
use brisance_kernel::Num;

use super::scope::Lookup;
use super::{Draws, Lowered, Scope, Vector, functions};
use crate::limits;

/// Lowers the terms of one field.
pub struct Terms<'a, 'g> {
    scope: &'a Scope<'g>,
    path: &'a FieldPath,
    draws: Draws<'g>,
    locals: Vec<(&'a str, Vector<'g>)>,
}

impl<'a, 'g> Terms<'a, 'g> {
    pub fn new(scope: &'a Scope<'g>, path: &'a FieldPath) -> Self {
        Self { scope, path, draws: Draws::new(scope, path), locals: Vec::new() }
    }

    fn problem(&self, term: &Term, message: impl Into<String>) -> Problem {
        Problem { span: Some(term.span.clone()), ..Problem::new(self.path.clone(), message) }
    }

    fn fail<T>(&self, term: &Term, message: impl Into<String>) -> Lowered<T> {
        Err(Box::new(self.problem(term, message)))
    }

    pub fn script(&mut self, term: &'a Term) -> Lowered<()> {
        let unused = "a script is made of assignments; this value is not used";
        match &term.syntax {
            Syntax::Block(statements, None) => {
                statements.iter().try_for_each(|statement| self.statement(statement))
            }
            Syntax::Block(_, Some(result)) => self.fail(result, unused),
            _ => self.fail(term, unused),
        }
    }

    pub fn value(&mut self, term: &'a Term) -> Lowered<Vector<'g>> {
        let cx = self.scope.cx;
        cx.spend(1, self.path)?;
        if cx.depth.get() > MAX_DEPTH {
            return self.fail(
                term,
                format!("with the fields that it names, this nests deeper than the limit of {MAX_DEPTH}"),
            );
        }
        cx.depth.set(cx.depth.get() + 1);
        let value = self.lower(term);
        cx.depth.set(cx.depth.get() - 1);
        value
    }

    fn values(&mut self, terms: &'a [Term]) -> Lowered<Vec<Vector<'g>>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    fn matched(&mut self, whole: &Term, terms: &'a [Term]) -> Lowered<Vec<Vector<'g>>> {
        let mut values = self.values(terms)?;
        functions::match_widths(&mut values).or_else(|message| self.fail(whole, message))?;
        Ok(values)
    }

    fn lower(&mut self, term: &'a Term) -> Lowered<Vector<'g>> {
        match &term.syntax {
            Syntax::Number(number) => Ok(self.scope.cx.number(*number).into()),
            Syntax::Color(bytes) => Ok(self.color(*bytes)),
            Syntax::Name(name) => self.name(term, name),
            Syntax::Vector(parts) => self.vector(term, parts),
            Syntax::Member(owner, member) => self.member(term, owner, member),
            Syntax::Call(name, arguments) => self.call(term, name, arguments),
            Syntax::Negate(operand) => self.value(operand).map(|value| -value),
            Syntax::Not(operand) => {
                self.value(operand).map(|value| value.map(|x| (!x.is_nonzero()).indicator()))
            }
            Syntax::Binary(operator, sides) => self
                .matched(term, &**sides)
                .map(|sides| sides[0].zip(sides[1], |a, b| operate(*operator, a, b))),
            Syntax::Choice(parts) => self.matched(term, &**parts).map(|parts| {
                Vector::from_fn(parts[0].len(), |at| {
                    parts[0][at].is_nonzero().select(parts[1][at], parts[2][at])
                })
            }),
            Syntax::Block(_, None) => self.fail(term, "this must end with a value"),
            Syntax::Block(statements, Some(result)) => {
                let outer = self.locals.len();
                statements.iter().try_for_each(|statement| self.statement(statement))?;
                let value = self.value(result);
                self.locals.truncate(outer);
                value
            }
        }
    }

    fn color(&self, bytes: [u8; 4]) -> Vector<'g> {
        let mut color = bytes.map(|byte| f32::from(byte) / 255.0);
        if self.scope.color_space() == ColorSpace::Linear {
            color[..3].iter_mut().for_each(|channel| *channel = ColorSpace::decode_srgb(*channel));
        }
        self.scope.cx.vector(&color)
    }

    fn name(&self, term: &Term, name: &str) -> Lowered<Vector<'g>> {
        if let Some((_, value)) = self.locals.iter().rfind(|local| local.0 == name) {
            return Ok(*value);
        }
        match self.scope.look_up(name)? {
            Lookup::Found(value) => Ok(value),
            Lookup::Cycle => self.fail(term, format!("`{name}` depends on itself")),
            Lookup::Unknown => {
                let names = self.scope.names();
                let known = self.locals.iter().map(|local| local.0).chain(names.iter().map(String::as_str));
                let problem = self.problem(term, format!("`{name}` has no meaning in this field"));
                Err(Box::new(
                    problem.with_help(format!("its names are: {}", names.join(", "))).suggesting(name, known),
                ))
            }
        }
    }

    fn vector(&mut self, term: &Term, parts: &'a [Term]) -> Lowered<Vector<'g>> {
        let components: Vec<_> = self.values(parts)?.iter().flat_map(|part| part.iter().copied()).collect();
        match components.len() {
            width @ 1..=4 => Ok(Vector::from_fn(width, |index| components[index])),
            width => self.fail(term, format!("a vector has from 2 to 4 numbers, not {width}")),
        }
    }

    fn member(&mut self, term: &Term, owner: &'a Term, member: &str) -> Lowered<Vector<'g>> {
        if let Syntax::Name(group) = &owner.syntax
            && matches!(group.as_str(), "parent" | "effect" | "camera")
        {
            return self.name(term, &format!("{group}.{member}"));
        }
        let vector = self.value(owner)?;
        let indices = self.components(term, member, vector.len())?;
        Ok(Vector::from_fn(indices.len(), |index| vector[indices[index]]))
    }

    fn components(&self, term: &Term, letters: &str, width: usize) -> Lowered<Vec<usize>> {
        let index =
            |letter| "xyzw".find(letter).or_else(|| "rgba".find(letter)).filter(|&index| index < width);
        match letters.chars().map(index).collect::<Option<Vec<_>>>() {
            Some(indices) if indices.len() <= 4 => Ok(indices),
            _ => self.fail(term, format!("{} has no `.{letters}`", Vector::describe(width))),
        }
    }

    fn call(&mut self, term: &Term, name: &str, arguments: &'a [Term]) -> Lowered<Vector<'g>> {
        let mut arguments = self.values(arguments)?;
        match functions::call(name, &mut arguments, &mut self.draws, self.scope) {
            Some(result) => result.or_else(|message| self.fail(term, message)),
            None => {
                let problem = self.problem(term, format!("there is no function `{name}`"));
                Err(Box::new(problem.suggesting(name, functions::names())))
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement) -> Lowered<()> {
        match statement {
            Statement::Let(_, term) if self.locals.len() >= limits::LOCALS => {
                self.fail(term, format!("this exceeds the limit of {} locals", limits::LOCALS))
            }
            Statement::Let(name, term) => self.value(term).map(|value| self.locals.push((name, value))),
            Statement::Assign(target, operator, term) => self.assign(target, *operator, term),
        }
    }

    fn assign(&mut self, target: &'a Term, operator: Option<Operator>, term: &'a Term) -> Lowered<()> {
        let (whole, letters) = match &target.syntax {
            Syntax::Member(owner, letters) => (&**owner, Some(letters)),
            _ => (target, None),
        };
        let Syntax::Name(name) = &whole.syntax else {
            return self.fail(target, "only a name can be assigned");
        };
        let (value, current) = (self.value(term)?, self.name(whole, name)?);
        let indices = match letters {
            Some(letters) => self.components(target, letters, current.len())?,
            None => (0..current.len()).collect(),
        };
        let Some(value) = value.widened(indices.len()) else {
            let (wanted, given) = (Vector::describe(indices.len()), Vector::describe(value.len()));
            return self.fail(term, format!("expected {wanted}, found {given}"));
        };
        let updated = |mut vector: Vector<'g>| {
            for (&index, &value) in indices.iter().zip(value.iter()) {
                vector[index] = operator.map_or(value, |operator| operate(operator, vector[index], value));
            }
            vector
        };
        if let Some(local) = self.locals.iter_mut().rfind(|local| local.0 == name) {
            local.1 = updated(current);
            return Ok(());
        }
        let writable = &self.scope.writable.borrow().0;
        if !writable.contains(name) {
            let help = match writable.is_empty() {
                true => "this field can assign only its own `let` names".into(),
                false => format!("this script can assign: {}", writable.join(", ")),
            };
            return Err(Box::new(
                self.problem(target, format!("`{name}` cannot be assigned here")).with_help(help),
            ));
        }
        // A shift applies to the stored position as it is, so no rounding creeps in by way of the instance's.
        if name == "position"
            && matches!(operator, Some(Operator::Add | Operator::Subtract))
            && let Some(particle) = self.scope.particle.borrow_mut().as_mut()
        {
            particle.position = updated(particle.position);
        } else {
            self.scope.write(name, updated(current));
        }
        Ok(())
    }
}

fn operate<'g>(operator: Operator, a: Num<'g>, b: Num<'g>) -> Num<'g> {
    let mask = match operator {
        Operator::Add => return a + b,
        Operator::Subtract => return a - b,
        Operator::Multiply => return a * b,
        Operator::Divide => return a / b,
        Operator::Remainder => return a.modulo(b),
        Operator::Or => a.is_nonzero() | b.is_nonzero(),
        Operator::And => a.is_nonzero() & b.is_nonzero(),
        Operator::Equal => a.equals(b),
        Operator::NotEqual => !a.equals(b),
        Operator::Less => a.less(b),
        Operator::LessEqual => a.at_most(b),
        Operator::Greater => a.greater(b),
        Operator::GreaterEqual => a.at_least(b),
    };
    mask.indicator()
}
