//! A tidy system's text, read line by line.

use glam::{Vec3, Vec4};

#[derive(Default)]
pub struct Block {
    pub class: String,
    pub kind: String,
    lines: Vec<Vec<String>>,
}

/// The system's own lines, and its emitters and affectors.
pub fn parse(text: &str) -> (Block, Vec<Block>) {
    let (mut system, mut parts, mut in_part) = (Block::default(), Vec::<Block>::new(), false);
    for line in text.lines().skip(1) {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let words: Vec<String> = words.take_while(|word| !word.starts_with("//")).map(Into::into).collect();
        match words.first().map(String::as_str) {
            Some("emitter" | "affector") => {
                parts.push(Block { class: words[0].clone(), kind: words[1].clone(), lines: Vec::new() });
                in_part = true;
            }
            Some("}") => in_part = false,
            Some(_) => parts.last_mut().filter(|_| in_part).unwrap_or(&mut system).lines.push(words),
            None => {}
        }
    }
    (system, parts)
}

impl Block {
    fn words(&self, names: &[&str]) -> Option<&[String]> {
        self.lines.iter().rfind(|line| names.contains(&&*line[0])).map(|line| &line[1..])
    }

    pub fn word(&self, name: &str) -> Option<String> {
        self.words(&[name])?.first().cloned()
    }

    pub fn numbers<const N: usize>(&self, names: &[&str], mut values: [f32; N]) -> [f32; N] {
        for (value, word) in values.iter_mut().zip(self.words(names).unwrap_or_default()) {
            *value = word.parse().unwrap_or(*value);
        }
        values
    }

    pub fn real(&self, names: &[&str], default: f32) -> f32 {
        self.numbers(names, [default])[0]
    }

    pub fn range(&self, name: &str, default: f32) -> [f32; 2] {
        ["min", "max"].map(|end| self.real(&[name, &format!("{name}_{end}")], default))
    }

    pub fn vector(&self, name: &str, default: Vec3) -> Vec3 {
        self.numbers(&[name], default.into()).into()
    }

    pub fn color(&self, names: &[&str], default: Vec4) -> Vec4 {
        self.words(names).map_or(default, |_| self.numbers(names, [1.0; 4]).into())
    }
}
