//! The text form: counts, then a line for each group, vertex, triangle and edge.

use std::str::{FromStr, SplitAsciiWhitespace};

use glam::Vec3;

use super::Mesh;
use crate::Text;

/// The keyword of each count, and what it counts.
const COUNTS: [(&str, &str); 4] =
    [("numgroups", "groups"), ("numvertices", "vertices"), ("numtris", "triangles"), ("numedges", "edges")];

#[derive(Default)]
struct Reader {
    mesh: Mesh,
    promised: [Option<usize>; COUNTS.len()],
    edges: usize,
    width: usize,
    has_normals: bool,
}

pub fn decode(bytes: &[u8]) -> Result<Mesh, String> {
    let text = Text::decode("", bytes);
    let mut lines = (1..)
        .zip(text.as_str().lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    if !lines.next().is_some_and(|(_, line)| line.split_ascii_whitespace().eq(["type", "n3d2"])) {
        return Err("it starts as neither an n3d2 nor an nvx2 mesh".into());
    }
    let mut reader = Reader::default();
    for (number, line) in lines {
        reader
            .line(line.split_ascii_whitespace())
            .ok_or_else(|| format!("line {number} is incomplete or malformed"))?;
    }
    let Reader { mesh, promised, edges, .. } = reader;
    let found = [mesh.groups.len(), mesh.positions.len(), mesh.triangles.len(), edges];
    for (((keyword, things), promised), found) in COUNTS.into_iter().zip(promised).zip(found) {
        // The oldest files know nothing of edges.
        let promised =
            promised.or((things == "edges").then_some(0)).ok_or_else(|| format!("it has no `{keyword}`"))?;
        if found < promised {
            return Err(format!("it ends after {found} of its {promised} {things}"));
        }
    }
    Ok(mesh)
}

impl Reader {
    fn line(&mut self, mut words: SplitAsciiWhitespace) -> Option<()> {
        match words.next()? {
            "vertexwidth" => [self.width] = numbers(&mut words)?,
            "vertexcomps" if self.mesh.positions.is_empty() => {
                self.has_normals = words.any(|word| word == "normal")
            }
            "g" => {
                let [_, _, first, count] = numbers(&mut words)?;
                self.mesh.add_group(first, count);
            }
            "v" if words.clone().count() < self.width => return None,
            // Components lie in a fixed order, however the header lists them.
            "v" => {
                self.mesh.positions.push(Vec3::from(numbers(&mut words)?));
                if self.has_normals {
                    self.mesh.normals.push(Vec3::from(numbers(&mut words)?));
                }
            }
            "t" => self.mesh.triangles.push(numbers(&mut words)?),
            "e" => self.edges += 1,
            other => {
                if let Some(index) = COUNTS.iter().position(|(keyword, _)| *keyword == other) {
                    self.promised[index] = Some(words.next()?.parse().ok()?);
                }
            }
        }
        Some(())
    }
}

fn numbers<T: FromStr + Default + Copy, const N: usize>(words: &mut SplitAsciiWhitespace) -> Option<[T; N]> {
    let mut numbers = [T::default(); N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    Some(numbers)
}
