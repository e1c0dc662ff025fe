//! Ogre's `.particle` and `.material` scripts.
//!
//! Text is parsed to blocks, which are resolved against their bases and variables. A system's block is read
//! into settings by Ogre's rules for values, and those are lowered to an effect.

mod affector;
mod attributes;
mod billboard;
mod emitter;
pub mod limits;
mod lower;
mod material;
mod mend;
mod number;
mod plugins;
mod recognize;
mod script;
mod system;

use std::collections::HashSet;
use std::rc::Rc;

pub use attributes::Attributes;
pub use plugins::{PluginResult, Plugins};

use crate::{Confidence, Context, Diagnostic, Dialect, Entry, File, Sample};
use material::Materials;
use script::{Block, SYSTEM, Script, Scripts};
use system::System;

/// The reader of Ogre scripts, with its settings.
#[derive(Clone, Default)]
pub struct Ogre {
    /// Whose behaviour to follow.
    pub version: Version,
    /// The game's own emitter, affector and renderer types.
    pub plugins: Plugins,
}

/// The two families of Ogre, which play one script differently. A file does not say which it is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    /// Ogre 1.7 to 1.12.9, which most games were built on, with the newer attributes and bursts added.
    #[default]
    Classic,
    /// Ogre 14.
    V14,
}

impl Dialect for Ogre {
    fn name(&self) -> &'static str {
        "ogre"
    }

    fn recognize(&self, sample: &Sample) -> Confidence {
        recognize::confidence(sample)
    }

    fn read(&self, files: &[File], context: &mut Context) {
        let mut reader = Reader { ogre: self, scripts: Scripts::default(), materials: Materials::new(files) };
        for file in files {
            if let Some(script) = context.text(file).and_then(|_| reader.scripts.open(file, context)) {
                reader.script(&script, context);
            }
        }
    }
}

struct Reader<'a> {
    ogre: &'a Ogre,
    scripts: Scripts,
    materials: Materials<'a>,
}

impl Reader<'_> {
    fn script(&mut self, script: &Rc<Script>, context: &mut Context) {
        let is_system = |block: &Block| block.class.resembles(SYSTEM);
        let is_material = |block: &Block| block.class.is("material");
        let for_materials = script.file.has_extension("material") || script.blocks.iter().any(is_material);
        if for_materials && !script.blocks.iter().any(is_system) {
            return;
        }
        script.report_all(context);
        let mut names = HashSet::new();
        for block in script.blocks.iter().filter(|block| !block.is_abstract) {
            if !is_system(block) {
                warn_of_stray_block(block, context);
            } else if let Some(name) = block.name() {
                if !names.insert(&name.text) {
                    let message = format!("this file already has a system `{}`", name.text);
                    let warning = Diagnostic::warning("duplicate-name", name.at.clone(), message);
                    context.report(warning.with_help("rename it: Ogre stops reading the file here"));
                }
                if context.has_room(&block.extent) {
                    let entry = self.system(script, block, &name.text, context);
                    context.add(entry);
                }
            } else {
                let error =
                    Diagnostic::error("missing-name", block.class.at.clone(), "this system has no name");
                context.report(error.with_help("write one after `particle_system`"));
            }
        }
    }

    fn system(&mut self, script: &Rc<Script>, block: &Block, name: &str, context: &mut Context) -> Entry {
        warn_of_extra_names(block, context);
        let mut uses = Vec::new();
        let effect = self.scripts.resolve(script, block, context, &mut uses).and_then(|resolved| {
            let system = System::read(resolved, &script.file, self.ogre, context)?;
            let material = self.materials.of(&system, script, &mut self.scripts, context);
            uses.extend(material.uses.iter().cloned());
            lower::lower(&system, &material, &block.class.at, context)
        });
        Entry::new(name, SYSTEM, block.extent.clone(), effect).using(uses)
    }
}

fn warn_of_extra_names(block: &Block, context: &mut Context) {
    if let [name, extra, ..] = &block.names[..] {
        let help = match extra.text.starts_with(':') {
            true => "to inherit, put a space after the `:`",
            false => "put a name with spaces in quotes",
        };
        let message = format!("the words after `{}` are ignored", name.text);
        context.report(Diagnostic::warning("ignored", extra.at.clone(), message).with_help(help));
    }
}

/// Warns of a top-level block that is no system, unless it belongs to another part of Ogre.
fn warn_of_stray_block(block: &Block, context: &mut Context) {
    const OTHERS: [&str; 4] = ["material", "compositor", "sampler", "shared_params"];
    let class = &block.class;
    if !OTHERS.contains(&&*class.text) && !class.text.ends_with("_program") {
        let message = format!("this `{}` block is no particle system, and is skipped", class.text);
        let warning = Diagnostic::warning("unknown-block", class.at.clone(), message);
        context.report(match block.is_part() {
            true => warning.with_help("is there one `}` too many above it?"),
            false => warning.suggesting(&class.text, [SYSTEM, "material"]),
        });
    }
}
