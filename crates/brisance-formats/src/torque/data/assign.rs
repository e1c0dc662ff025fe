//! Turns the text of an assignment into a field's value.

use std::fmt::Arguments;
use std::rc::Rc;

use super::block::Block;
use super::field::{Field, Type};
use super::tables::COMMON;
use super::{Notes, limits};
use crate::Diagnostic;
use crate::torque::run::objects::{Assignment, Blank};
use crate::torque::script::value::{self, Value};

pub fn assign(block: &mut Block, assignment: &Rc<Assignment>, notes: &mut Notes) {
    let name = assignment.field.as_str();
    let Some(field) = block.class.field(name).filter(|field| field.exists_in(block.profile)) else {
        return warn_of_unknown(block, assignment, notes);
    };
    let (index, length) = (value::integer(&assignment.index), field.length(block.profile));
    if field.kind == Type::Inert {
        return;
    }
    if !(0.0..length as f64).contains(&index) {
        let message = match length {
            1 => format!("`{name}[{index}]` is dropped: `{name}` has only the index 0"),
            _ => format!("`{name}[{index}]` is dropped: `{name}` has the indices 0 to {}", length - 1),
        };
        return notes.push(Diagnostic::warning("index-out-of-range", assignment.field.clone(), message));
    }
    let is_3d = block.profile.is_3d();
    let slot = block.slot(field, index as usize);
    let mut complaint = convert(field, &assignment.text, is_3d, &mut slot.numbers).err();
    for number in slot.numbers.iter_mut().filter(|number| number.abs() > limits::NUMBER) {
        *number = limits::NUMBER.copysign(*number);
        complaint =
            Some(("limit", format!("is beyond the limit of {:e}, and plays as that", limits::NUMBER)));
    }
    (slot.origin, slot.is_repaired) = (Some(assignment.clone()), false);
    notes.extend(assignment.blank.as_deref().map(describe).or_else(|| {
        let (code, complaint) = complaint?;
        Some(Diagnostic::warning(code, assignment.at.clone(), format!("`{name}` {complaint}")))
    }));
}

fn describe(blank: &Blank) -> Diagnostic {
    match blank {
        Blank::Variable(name, at) => {
            Diagnostic::warning("unset-variable", at.clone(), format!("`{name}` is not set, so it is empty"))
        }
        Blank::Call(name, at) => Diagnostic::warning(
            "skipped-call",
            at.clone(),
            format!("`{name}` is not called, so it gives nothing"),
        )
        .with_help("functions are never run; write the value, or keep it in a global variable"),
    }
}

/// Sets the numbers as the engine would. An error says what is odd about the text.
fn convert(
    field: &Field,
    text: &str,
    is_3d: bool,
    numbers: &mut [f64; 4],
) -> Result<(), (&'static str, String)> {
    let text = text.trim();
    let shown = &text[..text.floor_char_boundary(60)];
    let real = value::leading_real(text);
    let (is_text, real) = (!text.is_empty() && real.is_none(), real.unwrap_or(0.0));
    let complain = |is_odd: bool, rest: Arguments| match is_odd {
        true => Err(("invalid-value", format!("is `{shown}`, {rest}"))),
        false => Ok(()),
    };
    match field.kind {
        Type::Int | Type::Float => {
            numbers[0] = if field.kind == Type::Int { value::integer(text) } else { real };
            complain(is_text, format_args!("which is no number and counts as 0"))?;
            let loses_exponent = (numbers[0] - real).abs() >= 1.0;
            complain(loses_exponent, format_args!("which as a whole number is {}", numbers[0]))
        }
        Type::Bool => {
            numbers[0] = u8::from(Value::Text(text.into()).is_true()).into();
            complain(
                is_text && numbers[0] == 0.0 && !text.eq_ignore_ascii_case("false"),
                format_args!("which counts as false"),
            )
        }
        Type::Vector(width) => {
            let count = fill(&mut numbers[..width], text);
            complain(count < width, format_args!("but takes {width} numbers; the others stay as they were"))
        }
        Type::Color(_) => {
            *numbers = [0.0, 0.0, 0.0, 1.0];
            if let Some(stock) = stock_color(text).filter(|_| is_3d) {
                *numbers = stock;
                return Ok(());
            }
            complain(
                fill(numbers, text) < 3,
                format_args!("but a colour takes 3 or 4 numbers; the missing ones are 0"),
            )
        }
        Type::Choice(words) => {
            let found = words.iter().position(|word| word.eq_ignore_ascii_case(text));
            numbers[0] = found.map_or(0.0, |index| index as f64 + 1.0);
            complain(
                found.is_none() && !text.is_empty(),
                format_args!("which is none of {}", words.join(", ")),
            )
        }
        Type::NotDrawn if !matches!(text, "" | "0") => {
            Err(("not-drawn", "is accepted, but not drawn".into()))
        }
        _ => Ok(()),
    }
}

/// Overwrites as many numbers as the text has, and counts them.
fn fill(numbers: &mut [f64], text: &str) -> usize {
    let mut count = 0;
    for (number, read) in numbers.iter_mut().zip(value::reals(text)) {
        (*number, count) = (read, count + 1);
    }
    count
}

/// Torque 3D's stock colours have the names of the web's.
fn stock_color(name: &str) -> Option<[f64; 4]> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic());
    let color = is_word.then(|| color::parse_color(name).ok())??;
    Some(color.components.map(f64::from))
}

fn warn_of_unknown(block: &Block, assignment: &Assignment, notes: &mut Notes) {
    let (name, class) = (assignment.field.as_str(), block.class);
    if !class.is_described_in_full() || COMMON.iter().any(|common| common.eq_ignore_ascii_case(name)) {
        return;
    }
    let message = format!("{} has no field `{name}`, so it has no effect", class.name());
    let warning = Diagnostic::warning("unknown-field", assignment.field.clone(), message);
    let warning = match class.field(name) {
        Some(field) => warning.with_help(format!(
            "this is read as `{}`; `--torque-profile {}` has the field",
            block.profile.name(),
            field.first_profile().name()
        )),
        None => {
            let known = class.fields().iter().filter(|field| field.exists_in(block.profile));
            let suggest = || warning.clone().suggesting(name, known.flat_map(Field::names)).help;
            let help = notes.suggestions.entry((class, block.profile, name.into())).or_insert_with(suggest);
            Diagnostic { help: help.clone(), ..warning }
        }
    };
    notes.push(warning);
}
