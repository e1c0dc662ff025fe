//! Control flow.

use std::rc::Rc;

use super::objects::Blank;
use super::{Frame, Machine, Ran};
use crate::torque::limits;
use crate::torque::script::syntax::{Expression, Loop, LoopKind, Operator, Statement, Switch};
use crate::torque::script::value::Value;

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

impl Machine<'_> {
    /// Runs a script. A statement that reaches a limit is abandoned, and hides none of the others.
    pub(super) fn top_level(&mut self, statements: &[Statement], frame: &mut Frame) {
        let depth = self.depth;
        for statement in statements {
            match self.statement(statement, frame) {
                Ok(Flow::Return) => break,
                Ok(_) => {}
                Err(limit) => {
                    (self.depth, frame.in_effect_field) = (depth, false);
                    self.report(*limit, frame);
                }
            }
        }
    }

    fn block(&mut self, statements: &[Statement], frame: &mut Frame) -> Ran<Flow> {
        let mut flow = Flow::Next;
        self.depth += 1;
        for statement in statements {
            self.steps += 1;
            flow = self.statement(statement, frame)?;
            if flow != Flow::Next {
                break;
            }
        }
        self.depth -= 1;
        Ok(flow)
    }

    fn statement(&mut self, statement: &Statement, frame: &mut Frame) -> Ran<Flow> {
        match statement {
            Statement::Evaluate(expression) => self.evaluate(expression, frame).map(|_| Flow::Next),
            Statement::If(branches, otherwise) => {
                for (condition, body) in branches {
                    if self.evaluate(condition, frame)?.is_true() {
                        return self.block(body, frame);
                    }
                }
                self.block(otherwise, frame)
            }
            Statement::Switch(switch) => self.switch(switch, frame),
            Statement::Loop(repeated) if frame.rounds.is_some() => self.repeat(repeated, frame),
            Statement::Loop(repeated) => self.outermost_loop(repeated, frame),
            Statement::Break => Ok(Flow::Break),
            Statement::Continue => Ok(Flow::Continue),
            Statement::Return => Ok(Flow::Return),
            Statement::Skipped => Ok(Flow::Next),
        }
    }

    fn switch(&mut self, switch: &Switch, frame: &mut Frame) -> Ran<Flow> {
        let subject = self.evaluate(&switch.subject, frame)?;
        let equal = if switch.compares_text { Operator::SameText } else { Operator::Equal };
        for (labels, body) in &switch.cases {
            for label in labels {
                self.spend(subject.weight() / 8, &label.span, frame)?;
                if subject.binary(equal, &self.evaluate(label, frame)?).is_true() {
                    return self.block(body, frame);
                }
            }
        }
        self.block(&switch.default, frame)
    }

    /// What an endless loop declared is not listed.
    fn outermost_loop(&mut self, repeated: &Loop, frame: &mut Frame) -> Ran<Flow> {
        let first = self.objects.all.len();
        frame.rounds = Some(0);
        let flow = self.repeat(repeated, frame);
        frame.rounds = None;
        if flow.is_err() {
            self.objects.all[first..].iter_mut().for_each(|object| object.is_listed = false);
        }
        flow
    }

    fn repeat(&mut self, repeated: &Loop, frame: &mut Frame) -> Ran<Flow> {
        let text: Rc<str> = match &repeated.kind {
            LoopKind::For { start: Some(first), .. } | LoopKind::Words(_, first) => {
                self.evaluate(first, frame)?.text()
            }
            _ => "".into(),
        };
        let mut words = text.split_whitespace();
        for round in 0.. {
            let goes_on = match &repeated.kind {
                LoopKind::For { test, step, .. } => {
                    step.as_ref().filter(|_| round > 0).map(|step| self.evaluate(step, frame)).transpose()?;
                    test.as_ref().map_or(Ok(true), |test| self.loop_test(test, frame))?
                }
                LoopKind::Do(test) => round == 0 || self.loop_test(test, frame)?,
                LoopKind::Words(variable, _) => {
                    let word = words.next().map(|word| Value::Text(word.into()));
                    word.map(|word| self.set_variable(variable, word, frame)).is_some()
                }
                LoopKind::Members => false,
            };
            if !goes_on {
                break;
            }
            frame.rounds = frame.rounds.map(|rounds| rounds + 1);
            if frame.rounds > Some(limits::ROUNDS) {
                return Err(frame.over_limit(&repeated.span, "this loop has more rounds", limits::ROUNDS));
            }
            self.spend(1, &repeated.span, frame)?;
            match self.block(&repeated.body, frame)? {
                Flow::Break => break,
                Flow::Return => return Ok(Flow::Return),
                Flow::Next | Flow::Continue => {}
            }
        }
        Ok(Flow::Next)
    }

    /// A loop that waits on the game, as in `while (!%file.isEOF())`, would never end here.
    fn loop_test(&mut self, test: &Expression, frame: &mut Frame) -> Ran<bool> {
        frame.blank = None;
        Ok(self.evaluate(test, frame)?.is_true() && !matches!(frame.blank, Some(Blank::Call(..))))
    }
}
