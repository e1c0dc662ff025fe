//! Redraws the gallery of built-in effects: `docs/effects.md` and its pictures.

use std::fs;
use std::path::Path;

use anyhow::Context;
use brisance::render::{Output, Request, Show, When};
use brisance::{Builtin, Library, Settings, Spawn};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");
const PAGE: &str = "effects.md";
/// What follows this heading on the page is generated.
const HEADING: &str = "## Gallery\n";
const SIZE: [u32; 2] = [400, 300];

/// The seconds at which effects that change quickly are most like themselves. The renderer chooses for the rest.
const MOMENTS: &[(&str, f64)] = &[
    ("explosion", 0.6),
    ("fireball", 0.75),
    ("grenade", 0.24),
    ("artillery", 1.3),
    ("mushroom_cloud", 5.0),
    ("space_explosion", 0.45),
    ("shockwave", 0.24),
    ("dust", 0.35),
    ("muzzle_flash", 0.22),
    ("bullet_impact", 0.055),
    ("lightning", 0.19),
    ("splash", 0.42),
    ("heal", 1.2),
    ("fireworks", 3.4),
    ("confetti", 0.9),
];

pub fn run() -> anyhow::Result<()> {
    let (docs, library) = (Path::new(DOCS), Library::builtin());
    for &Builtin { name, .. } in Builtin::ALL {
        let at = MOMENTS.iter().find(|(known, _)| *known == name).map(|(_, at)| *at);
        let mut show = Show::new(&library, Settings { ground: Some(0.0), ..Settings::default() });
        show.add(name, Spawn::at([0.0; 3]).seed(1))?;
        let shot = show.plan(&Request { size: SIZE, when: When::Still { at }, ..Request::default() })?;
        show.save(&shot, &Output::new(docs.join(picture(name)))?, |_| ())?;
    }
    let page = fs::read_to_string(docs.join(PAGE))?;
    Ok(fs::write(docs.join(PAGE), with_gallery(&page, &library)?)?)
}

fn picture(name: &str) -> String {
    format!("images/effects/{name}.png")
}

fn with_gallery(page: &str, library: &Library) -> anyhow::Result<String> {
    let (before, _) = page.split_once(HEADING).with_context(|| format!("{PAGE} has no gallery"))?;
    let mut page = format!("{before}{HEADING}\n| Picture | Effect | Parameters |\n|---|---|---|\n");
    for builtin @ Builtin { name, .. } in Builtin::ALL {
        let mut params = Vec::new();
        for (param, value) in &library.get(name)?.params {
            params.push(
                match value.as_constant().with_context(|| format!("`{param}` of {name} is no constant"))? {
                    [number] => format!("`{param} = {number}`"),
                    vector => format!("`{param} = {vector:?}`"),
                },
            );
        }
        page += &format!(
            "| ![{name}]({}) | [`{name}`](../crates/brisance/effects/{name}.fx.toml)<br>{} | {} |\n",
            picture(name),
            builtin.description(),
            params.join("<br>")
        );
    }
    Ok(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gallery_is_up_to_date() {
        let page = fs::read_to_string(Path::new(DOCS).join(PAGE)).unwrap().replace("\r\n", "\n");
        assert_eq!(with_gallery(&page, &Library::builtin()).unwrap(), page, "run `cargo xtask pictures`");
        assert!(Builtin::ALL.iter().all(|builtin| Path::new(DOCS).join(picture(builtin.name)).is_file()));
    }
}
