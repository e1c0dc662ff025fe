//! A command's arguments, from words or from bytes.

use crate::nebula::bytes::Bytes;
use crate::nebula::commands::{COLOR_CURVE, CURVE, Command};
use crate::nebula::limits;

#[derive(Default)]
pub struct Arguments {
    pub numbers: Vec<f32>,
    pub strings: Vec<String>,
}

impl Arguments {
    /// The error says what is wrong.
    pub fn parse(command: &Command, words: &[String]) -> Result<Self, String> {
        if words.len() >= limits::ARGUMENTS {
            return Err(format!("its arguments reach the limit of {}", limits::ARGUMENTS));
        }
        if words.len() != command.arguments.len() {
            return Err(format!("it takes {}, not {}", describe(command), words.len()));
        }
        let mut arguments = Self::default();
        for (kind, word) in command.arguments.bytes().zip(words) {
            let number = word.trim().parse::<f32>().ok().filter(|number| number.is_finite());
            let (number, expected) = match kind {
                b'f' => (number, "a finite number"),
                b'i' => (word.trim().parse::<i32>().ok().map(|integer| integer as f32), "a whole number"),
                b'b' => (truth(word).or(number.map(|number| number != 0.0)).map(f32::from), "true or false"),
                _ => {
                    arguments.strings.push(word.clone());
                    continue;
                }
            };
            arguments.numbers.push(number.ok_or_else(|| format!("`{word}` is not {expected}"))?);
        }
        Ok(arguments)
    }

    pub fn decode(command: &Command, body: &[u8]) -> Result<Self, String> {
        let (mut bytes, mut arguments) = (Bytes::new(body), Self::default());
        let read = |kind| {
            match kind {
                b'f' => arguments.numbers.push(f32::from_le_bytes(bytes.array()?)),
                b'i' => arguments.numbers.push(i32::from_le_bytes(bytes.array()?) as f32),
                b'b' => arguments.numbers.push(f32::from(bytes.array()? != [0])),
                _ => arguments.strings.push(bytes.string()?),
            }
            Some(())
        };
        if command.arguments.bytes().try_for_each(read).is_none() || !bytes.is_empty() {
            return Err(format!("it takes {}, which its {} bytes are not", describe(command), body.len()));
        }
        match arguments.numbers.iter().find(|number| !number.is_finite()) {
            Some(number) => Err(format!("`{number}` is not a finite number")),
            None => Ok(arguments),
        }
    }
}

fn truth(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn describe(command: &Command) -> String {
    match command.arguments {
        CURVE => "9 arguments (4 keys, 2 positions, frequency, amplitude and modulation)".into(),
        COLOR_CURVE => "14 arguments (4 colours and 2 positions)".into(),
        "f" | "i" | "b" | "s" => "1 argument".into(),
        several => format!("{} arguments", several.len()),
    }
}
