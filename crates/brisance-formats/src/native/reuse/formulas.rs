//! Reaching and rewriting every expression of an effect.

use brisance_effect::expression::{Operator, Statement, Syntax, Term};
use brisance_effect::*;

/// Why an expression could not be rewritten.
pub(super) type Rewritten<T = ()> = Result<T, String>;

/// A part of the model that holds expressions.
pub(super) trait Formulas {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression));

    /// Replaces the names that `rule` has something for. A name may be dotted, as `parent.age` is.
    fn substitute(&mut self, rule: &dyn Fn(&str) -> Rewritten<Option<Substitute>>) -> Rewritten {
        let mut outcome = Ok(());
        self.visit(&mut |expression| {
            let mut term = expression.term().clone();
            let rewritten = Rewriter { rule, locals: Vec::new() }.term(&mut term).and_then(|()| {
                if term != *expression.term() {
                    *expression = parse(&term.to_string())?;
                }
                Ok(())
            });
            if rewritten.is_err() {
                outcome = rewritten;
            }
        });
        outcome
    }
}

impl Formulas for Expression {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
        visit(self);
    }
}

impl<T: Formulas> Formulas for Option<T> {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
        self.iter_mut().for_each(|item| item.visit(visit));
    }
}

impl<T: Formulas> Formulas for [T] {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
        self.iter_mut().for_each(|item| item.visit(visit));
    }
}

impl<T: Formulas> Formulas for IndexMap<String, T> {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
        self.values_mut().for_each(|item| item.visit(visit));
    }
}

impl Formulas for Value {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
        match self {
            Self::Number(_) | Self::Vector(_) => {}
            Self::Range(ends) => ends.visit(visit),
            Self::Choice(choice) => choice.values.visit(visit),
            Self::Curve(curve) => {
                curve.over.visit(visit);
                curve.keys.iter_mut().for_each(|(_, value)| value.visit(visit));
            }
            Self::Envelope(envelope) => envelope.visit(visit),
            Self::Expression(expression) => visit(expression),
        }
    }
}

impl Formulas for Direction {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
        match self {
            Self::Along(vector) => vector.visit(visit),
            Self::Cone(cone) => cone.visit(visit),
        }
    }
}

impl Formulas for Motion {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
        let inner: &mut dyn Formulas = match self {
            Self::Gravity(value)
            | Self::Accelerate(value)
            | Self::Drag(value)
            | Self::SpeedLimit(value)
            | Self::Kill(value) => value,
            Self::KillInside(volume) | Self::KillOutside(volume) => volume,
            Self::Attractor(attractor) => attractor,
            Self::Turbulence(turbulence) => turbulence,
            Self::Vortex(vortex) => vortex,
            Self::Bounce(obstacle) => obstacle,
            Self::Collide(collide) => collide,
            Self::Cast(cast) => cast,
            Self::Script(script) => script,
        };
        inner.visit(visit);
    }
}

/// Each type names the fields that hold expressions, and then the others, so that none can be forgotten.
macro_rules! fields {
    ($($type:ident { $($field:ident)*; $($plain:ident)* })*) => {$(
        impl Formulas for $type {
            fn visit(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
                let Self { $($field,)* $($plain: _,)* } = self;
                $($field.visit(visit);)*
            }
        }
    )*};
}

fields! {
    Effect {
        each_tick define layers;
        tick interpolate color_space hdr freeze_unseen_after warm_up default_wind params state budgets surfaces
    }
    Layer {
        spawn lifetime shape offset direction speed add_velocity inherit vars start define time_scale motion
        travel size color rotation sprite mesh light sound shake emitters;
        world_axes capacity budget carrier glare space color_space
    }
    Emitter { spawn lifetime shape offset direction speed add_velocity inherit vars start; world_axes }
    Spawn {
        at_life when chance delay burst rate interval per_distance duration pause every cycles state each_tick
        each_birth count until;
        from on spread
    }
    Shape { cuboid sphere disc line ring cylinder cone torus; surface fill points }
    Cone { axis angle; even }
    Inherit { velocity; position color size }
    Envelope { over values; at wave steps }
    Attractor { position strength radius; world }
    Turbulence { strength scale change; octaves }
    Vortex { strength pull axis position radius; world }
    Bounce { point normal sphere cuboid elasticity friction; inside world }
    Collide { elasticity friction; filter }
    Cast { ray; filter }
    Volume { point sphere cuboid; world }
    Sprite {
        frame axis size stretch color rotation offset ribbon;
        texture blend wrap soft lit distortion sheet frame_blend mirror facing up toward_eye pivot spin order
        group passes
    }
    Ribbon { ring v tint; segments fade_ends }
    Mesh { scale orientation animation_time; model animation billboards }
    Light { radius intensity; }
    Sound { volume pitch; file range looping }
    Shake { amplitude frequency phase radius turn; }
}

/// Roughly the bytes that an effect takes.
pub(super) fn weight(effect: &mut Effect) -> usize {
    let mut bytes = crate::weight::of_effect(effect);
    effect.visit(&mut |expression| bytes += expression.source().len() * crate::weight::PARSED_BYTE);
    bytes
}

/// Parses text that holds some of the author's, and so may nest too deeply.
pub(super) fn parse(text: &str) -> Rewritten<Expression> {
    Expression::tidy(text).map_err(|error| error.message)
}

/// What takes a name's place.
pub(super) enum Substitute {
    /// This.
    With(Expression),
    /// The name less this; and this is added to what is assigned to the name.
    Less(Expression),
}

struct Rewriter<'a> {
    rule: &'a dyn Fn(&str) -> Rewritten<Option<Substitute>>,
    locals: Vec<String>,
}

fn binary(operator: Operator, left: Term, right: Term) -> Term {
    Term::new(Syntax::Binary(operator, Box::new([left, right])))
}

impl Rewriter<'_> {
    fn substitute_for(&self, term: &Term) -> Rewritten<Option<Substitute>> {
        match &term.syntax {
            Syntax::Name(name) if !self.locals.contains(name) => (self.rule)(name),
            Syntax::Member(owner, member) => match &owner.syntax {
                Syntax::Name(group) if group == "parent" || group == "effect" => {
                    (self.rule)(&format!("{group}.{member}"))
                }
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    fn term(&mut self, term: &mut Term) -> Rewritten {
        if let Some(substitute) = self.substitute_for(term)? {
            *term = match substitute {
                Substitute::With(other) => other.term().clone(),
                Substitute::Less(amount) => binary(Operator::Subtract, term.clone(), amount.term().clone()),
            };
            return Ok(());
        }
        match &mut term.syntax {
            Syntax::Number(_) | Syntax::Color(_) | Syntax::Name(_) => Ok(()),
            Syntax::Member(inner, _) | Syntax::Negate(inner) | Syntax::Not(inner) => self.term(inner),
            Syntax::Vector(terms) | Syntax::Call(_, terms) => self.terms(terms),
            Syntax::Binary(_, sides) => self.terms(&mut **sides),
            Syntax::Choice(parts) => self.terms(&mut **parts),
            Syntax::Block(statements, result) => {
                let outer = self.locals.len();
                statements.iter_mut().try_for_each(|statement| self.statement(statement))?;
                result.iter_mut().try_for_each(|result| self.term(result))?;
                self.locals.truncate(outer);
                Ok(())
            }
        }
    }

    fn terms(&mut self, terms: &mut [Term]) -> Rewritten {
        terms.iter_mut().try_for_each(|term| self.term(term))
    }

    fn statement(&mut self, statement: &mut Statement) -> Rewritten {
        let (target, operator, value) = match statement {
            Statement::Let(name, value) => return self.term(value).map(|()| self.locals.push(name.clone())),
            Statement::Assign(target, operator, value) => (target, operator, value),
        };
        self.term(value)?;
        let (whole, letters) = match &target.syntax {
            Syntax::Member(owner, letters) => (&**owner, Some(letters.clone())),
            _ => (&*target, None),
        };
        let Some(Substitute::Less(amount)) = self.substitute_for(whole)? else { return self.term(target) };
        if !matches!(operator, Some(Operator::Add | Operator::Subtract)) {
            let mut amount = amount.term().clone();
            if let Some(letters) = letters {
                amount = Term::new(Syntax::Member(Box::new(amount), letters));
            }
            if let Some(operator) = operator.take() {
                *value = binary(
                    operator,
                    binary(Operator::Subtract, target.clone(), amount.clone()),
                    value.clone(),
                );
            }
            *value = binary(Operator::Add, value.clone(), amount);
        }
        Ok(())
    }
}
