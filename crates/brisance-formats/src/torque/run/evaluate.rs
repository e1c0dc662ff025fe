//! Expressions, variables and declarations.

use std::rc::Rc;

use super::objects::{Assignment, Blank, Object, ObjectId, Parent, Step};
use super::{COST_OF_A_SEARCH, Frame, Machine, Ran};
use crate::Diagnostic;
use crate::torque::data::{self, Class};
use crate::torque::limits;
use crate::torque::script::syntax::{Declaration, Expression, Kind, Operator, Place, Slot, Span};
use crate::torque::script::value::Value;

/// What a place turned out to be.
enum Target {
    Variable(String),
    Field(Option<ObjectId>, Rc<str>),
}

impl Machine<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expression, frame: &mut Frame) -> Ran<Value> {
        let span = &expression.span;
        self.depth += 1;
        if self.depth > limits::RUNNING_DEPTH {
            return Err(frame.over_limit(
                span,
                "scripts and blocks are nested deeper",
                limits::RUNNING_DEPTH,
            ));
        }
        let value = match &expression.kind {
            Kind::Constant(value) => value.clone(),
            Kind::Read(place) => {
                let target = self.target(place, frame)?;
                self.read(&target, &place.slot, frame)?
            }
            Kind::Assign(assignment) => self.assign(assignment, span, frame)?,
            Kind::Unary(operator, operand) => self.evaluate(operand, frame)?.unary(*operator),
            Kind::Chain(first, rest) => self.chain(first, rest, span, frame)?,
            Kind::Choice(parts) => {
                let holds = self.evaluate(&parts[0], frame)?.is_true();
                self.evaluate(&parts[if holds { 1 } else { 2 }], frame)?
            }
            Kind::Call(name, arguments) => self.call(name, arguments, span, frame)?,
            Kind::Declare(declaration) => self.declare(declaration, span, frame)?,
        };
        self.depth -= 1;
        self.weigh(value, span, frame)
    }

    fn weigh(&mut self, value: Value, span: &Span, frame: &Frame) -> Ran<Value> {
        if value.weight() > limits::TEXT_BYTES {
            return Err(frame.over_limit(span, "this text has more bytes", limits::TEXT_BYTES));
        }
        self.spend(1 + value.weight() / 8, span, frame).map(|()| value)
    }

    fn chain(
        &mut self,
        first: &Expression,
        rest: &[(Operator, Expression)],
        span: &Span,
        frame: &mut Frame,
    ) -> Ran<Value> {
        let mut value = self.evaluate(first, frame)?;
        for (operator, operand) in rest {
            value = match operator {
                Operator::Or if value.is_true() => true.into(),
                Operator::And if !value.is_true() => false.into(),
                _ => value.binary(*operator, &self.evaluate(operand, frame)?),
            };
            value = self.weigh(value, span, frame)?;
        }
        Ok(value)
    }

    fn call(
        &mut self,
        name: &Rc<str>,
        arguments: &[Expression],
        span: &Span,
        frame: &mut Frame,
    ) -> Ran<Value> {
        let values = arguments.iter().map(|argument| self.evaluate(argument, frame));
        let first = values.collect::<Ran<Vec<_>>>()?.into_iter().next().unwrap_or_default();
        if name.eq_ignore_ascii_case("exec") {
            return self.exec(&first.text(), span, frame).map(Value::from);
        }
        // An object's name serves wherever its number would.
        if name.eq_ignore_ascii_case("getId") || name.eq_ignore_ascii_case("nameToId") {
            return Ok(first);
        }
        frame.blank = Some(Blank::Call(name.clone(), frame.script.text.at(span.clone())));
        Ok(Value::default())
    }

    fn index(&mut self, slot: &Slot, frame: &mut Frame) -> Ran<Rc<str>> {
        let index = match &slot.indices[..] {
            [] => self.no_index.clone(),
            [index] => self.evaluate(index, frame).map(|index| self.text_of(&index))?,
            indices => {
                let parts = indices.iter().map(|index| Ok(self.evaluate(index, frame)?.text()));
                parts.collect::<Ran<Vec<_>>>()?.join("_").into()
            }
        };
        self.spend(slot.name.span().len() / 8, &slot.name.span(), frame).map(|()| index)
    }

    /// Scripts use few different numbers, and printing one is slow.
    fn text_of(&mut self, value: &Value) -> Rc<str> {
        let key = match value {
            Value::Text(text) => return text.clone(),
            Value::Integer(_) | Value::Real(_) => (matches!(value, Value::Real(_)), value.number().to_bits()),
        };
        self.printed.entry(key).or_insert_with(|| value.text()).clone()
    }

    fn target(&mut self, place: &Place, frame: &mut Frame) -> Ran<Target> {
        let Some(object) = &place.object else {
            return Ok(Target::Variable(format!(
                "{}{}",
                place.slot.name.as_str(),
                self.index(&place.slot, frame)?
            )));
        };
        let name = self.evaluate(object, frame)?.text();
        let matters = frame.in_effect_field || data::is_effect_field(place.slot.name.as_str());
        let mut id = self.object(&name, frame);
        if id.is_none() && matters && !name.is_empty() && self.borrow(&name, &frame.script.file) {
            id = self.object(&name, frame);
        }
        Ok(Target::Field(id, self.index(&place.slot, frame)?))
    }

    fn object(&self, name: &str, frame: &Frame) -> Option<ObjectId> {
        let own = self.objects.in_unit(name, frame.unit);
        own.or_else(|| self.objects.nearest(name, &frame.script.file, |_| true))
    }

    fn variable(&self, name: &str, frame: &Frame) -> Option<Value> {
        let variables = if name.starts_with('$') { &self.globals } else { &frame.locals };
        variables.get(&name.to_ascii_lowercase()).cloned()
    }

    pub(super) fn set_variable(&mut self, name: &str, value: Value, frame: &mut Frame) {
        let variables = if name.starts_with('$') { &mut self.globals } else { &mut frame.locals };
        variables.insert(name.to_ascii_lowercase(), value);
    }

    fn read(&mut self, target: &Target, slot: &Slot, frame: &mut Frame) -> Ran<Value> {
        match target {
            Target::Variable(name) => {
                // Games keep their constants in a script that runs earlier.
                if frame.in_effect_field && name.starts_with('$') && self.variable(name, frame).is_none() {
                    _ = self.borrow(name, &frame.script.file)
                        || self.borrow(slot.name.as_str(), &frame.script.file);
                }
                let value = self.variable(name, frame);
                if value.is_none() && frame.blank.is_none() {
                    let at = slot.name.clone();
                    frame.blank = Some(Blank::Variable(name.as_str().into(), at));
                }
                Ok(value.unwrap_or_default())
            }
            Target::Field(None, _) => Ok(Value::default()),
            Target::Field(Some(id), index) => {
                self.spend(COST_OF_A_SEARCH, &slot.name.span(), frame)?;
                let (text, work) = data::read_field(self, *id, slot.name.as_str(), index, &frame.script.file);
                self.spend(work, &slot.name.span(), frame).map(|()| Value::Text(text))
            }
        }
    }

    fn assign(
        &mut self,
        (place, operator, operand): &(Place, Option<Operator>, Expression),
        span: &Span,
        frame: &mut Frame,
    ) -> Ran<Value> {
        let target = self.target(place, frame)?;
        let object = if let Target::Field(id, _) = target { id } else { None };
        let mut value = self.field_value(object, operand, frame)?;
        if let Some(operator) = operator {
            value = self.read(&target, &place.slot, frame)?.binary(*operator, &value);
        }
        match target {
            Target::Variable(name) => self.set_variable(&name, value.clone(), frame),
            Target::Field(Some(id), index) => {
                self.record(id, &place.slot, index, (&value, &operand.span), self.objects.all.len(), frame);
                self.objects.all[id].additions.push(frame.script.text.at(span.clone()));
            }
            Target::Field(None, _) => {}
        }
        Ok(value)
    }

    fn field_value(&mut self, id: Option<ObjectId>, value: &Expression, frame: &mut Frame) -> Ran<Value> {
        let Some(id) = id else { return self.evaluate(value, frame) };
        let outer = frame.in_effect_field;
        (frame.in_effect_field, frame.blank) = (self.objects.all[id].class.is_some(), None);
        let value = self.evaluate(value, frame);
        frame.in_effect_field = outer;
        value
    }

    fn record(
        &mut self,
        id: ObjectId,
        slot: &Slot,
        index: Rc<str>,
        (value, span): (&Value, &Span),
        horizon: ObjectId,
        frame: &mut Frame,
    ) {
        const COST_OF_KEEPING: usize = 8;
        self.steps += COST_OF_KEEPING;
        let (script, file) = (&frame.script, frame.script.file.clone());
        let (field, at) = (slot.name.clone(), script.text.at(span.clone()));
        let (text, unit, blank) = (self.text_of(value), frame.unit, frame.blank.take().map(Box::new));
        let assignment = Assignment { field, index, text, at, file, unit, horizon, blank };
        self.objects.all[id].steps.push(Step::Assign(Rc::new(assignment)));
    }

    fn declare(&mut self, declaration: &Declaration, span: &Span, frame: &mut Frame) -> Ran<Value> {
        let class_name = self.evaluate(&declaration.class, frame)?.text();
        let name = declaration.name.as_ref().map(|name| self.evaluate(name, frame)).transpose()?;
        let name = name.unwrap_or_default().text();
        if name.len() > limits::NAME_BYTES {
            return Err(frame.over_limit(span, "this name has more bytes", limits::NAME_BYTES));
        }
        let (definition, horizon) = (frame.script.text.at(span.clone()), self.objects.all.len());
        let class = Class::from_name(&class_name);
        let earlier =
            self.objects.in_unit(&name, frame.unit).filter(|_| declaration.merges && !name.is_empty());
        let id = match earlier.map(|id| (id, &mut self.objects.all[id])) {
            Some((id, object)) if object.class_name.eq_ignore_ascii_case(&class_name) => {
                object.additions.push(definition);
                id
            }
            Some((_, object)) => {
                if class.or(object.class).is_some() {
                    let message = format!("`{name}` is already a {}, so this is skipped", object.class_name);
                    let help = format!("rename it, or the one at {}", object.definition);
                    let at = declaration.name.as_ref().map_or(span, |name| &name.span);
                    let error =
                        Diagnostic::error("duplicate-name", frame.script.text.at(at.clone()), message);
                    self.report(error.with_help(help), frame);
                }
                return Ok(Value::default());
            }
            None if horizon >= limits::OBJECTS => {
                return Err(frame.over_limit(span, "the scripts declare more objects", limits::OBJECTS));
            }
            None => {
                if class.is_none() {
                    self.check_class(&class_name, declaration, frame);
                }
                let parent = declaration.parent.as_ref().map(|span| self.parent(span, frame));
                let (file, unit, is_listed) = (frame.script.file.clone(), frame.unit, frame.is_listed);
                let (name, steps, additions) = (name.clone(), Vec::new(), Vec::new());
                self.objects.add(Object {
                    name,
                    class_name,
                    class,
                    file,
                    unit,
                    definition,
                    is_listed,
                    parent,
                    steps,
                    additions,
                })
            }
        };
        self.objects.all[id].steps.reserve(declaration.fields.len() + 1);
        for (slot, expression) in &declaration.fields {
            let (index, value) = (self.index(slot, frame)?, self.field_value(Some(id), expression, frame)?);
            self.record(id, slot, index, (&value, &expression.span), horizon, frame);
        }
        self.objects.all[id].steps.push(Step::Check);
        for member in &declaration.members {
            self.evaluate(member, frame)?;
        }
        Ok(Value::Text(name))
    }

    fn parent(&self, span: &Span, frame: &Frame) -> Parent {
        let name = frame.script.text.at(span.clone());
        let known = self.objects.in_unit(name.as_str(), frame.unit);
        Parent { name, known: known.map(|id| (id, self.objects.all[id].steps.len())) }
    }

    /// Games have classes of their own, so only one with an effect's fields is taken for a slip.
    fn check_class(&mut self, name: &Rc<str>, declaration: &Declaration, frame: &Frame) {
        if !declaration.merges || frame.rounds.is_some() {
            return;
        }
        let resembled = self.resemblances.entry(name.clone()).or_insert_with(|| Class::resembling(name));
        let Some(class) = *resembled else { return };
        let fitting = declaration.fields.iter().filter(|(slot, _)| class.field(slot.name.as_str()).is_some());
        if fitting.count() * 2 > declaration.fields.len() {
            let at = frame.script.text.at(declaration.class.span.clone());
            let warning = Diagnostic::warning("unknown-class", at, format!("`{name}` is no class of effect"));
            self.report(warning.with_help(format!("did you mean `{}`?", class.name())), frame);
        }
    }
}
