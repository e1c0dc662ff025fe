//! `.material` scripts: finding a system's material, and reading it as passes.

mod pass;
mod texture_unit;
mod words;

use std::collections::HashMap;
use std::rc::Rc;

use brisance_effect::{Blend, ColorSource, Pass, TextureStage, nearest_name};
use indexmap::IndexSet;
pub use pass::PointStyle;

use super::limits;
use super::script::{Block, Script, Scripts, Word};
use super::system::System;
use crate::files::file_name;
use crate::lowering::namesakes::Namesakes;
use crate::{Context, Diagnostic, File, Location};

/// How a system's particles are drawn.
#[derive(Default)]
pub struct Material {
    pub passes: Vec<Pass>,
    /// How hardware points are drawn. A stand-in has no such style, and is drawn on quads.
    pub points: Option<PointStyle>,
    /// The blocks that it was read from.
    pub uses: Vec<Location>,
}

impl Material {
    /// One of the two untextured materials that Ogre starts with.
    fn base_white(lit: bool) -> Self {
        let pass = pass::standard();
        let passes = vec![Pass { lighting: pass.lighting.filter(|_| lit), ..pass }];
        Self { passes, points: Some(PointStyle::default()), uses: Vec::new() }
    }

    fn stand_in(name: &Word, context: &mut Context) -> Self {
        let texture = context.stand_in(&name.text, &name.at);
        let blend = if texture.ends_with("smoke") { Blend::Alpha } else { Blend::Add };
        let textures = vec![TextureStage { images: vec![texture], ..TextureStage::default() }];
        Self { passes: vec![Pass { blend, textures, ..Pass::default() }], ..Self::default() }
    }

    /// Whether lighting takes the place of the particles' colours in every pass.
    pub fn ignores_color(&self) -> bool {
        let untinted = |pass: &Pass| {
            pass.lighting
                .is_some_and(|l| ![l.ambient, l.diffuse, l.emissive].contains(&ColorSource::Particle))
        };
        self.passes.iter().all(untinted)
    }
}

/// A material's script, and its place among that script's blocks.
type Definition = (Rc<Script>, usize);

/// The materials that systems may name.
pub struct Materials<'a> {
    /// The files that the user named, which come before the others under the root.
    set: IndexSet<&'a File>,
    /// Every definition, by its name in lower case. It is made when a material is first looked for.
    index: Option<HashMap<String, Namesakes<Definition>>>,
    /// Some of the names, in a fixed order, for suggestions.
    names: Vec<Rc<str>>,
    read: HashMap<(File, usize), Option<Rc<Material>>>,
}

impl<'a> Materials<'a> {
    pub fn new(set: &'a [File]) -> Self {
        Self { set: set.iter().collect(), index: None, names: Vec::new(), read: HashMap::new() }
    }

    /// The material of a system in a script, or what stands in for it.
    pub fn of(
        &mut self,
        system: &System,
        home: &Script,
        scripts: &mut Scripts,
        context: &mut Context,
    ) -> Rc<Material> {
        let Some(name) = &system.material else { return Material::base_white(true).into() };
        let found = self.find(name, system, home, scripts, context);
        let material = match (found, &*name.text) {
            (Some((script, index)), _) => {
                let read = || read(&script, &script.blocks[index], scripts, context).map(Rc::new);
                self.read.entry((script.file.clone(), index)).or_insert_with(read).clone()
            }
            (None, "BaseWhite") => Some(Material::base_white(true).into()),
            (None, "BaseWhiteNoLighting") => Some(Material::base_white(false).into()),
            (None, _) => {
                let stand_in = crate::texture_stand_in(&name.text);
                let message = format!("the material `{}` was not found; `{stand_in}` stands in", name.text);
                let warning = Diagnostic::warning("missing-material", name.at.clone(), message);
                let help = self.near_name(&name.text, context).map(|near| {
                    format!("did you mean `{near}`? If not, name the project's folder with `--root DIR`")
                });
                context.report_unresolved(Diagnostic { help, ..warning });
                None
            }
        };
        material.unwrap_or_else(|| Material::stand_in(name, context).into())
    }

    /// Materials share long prefixes, such as `Examples/`, which must not count as likeness.
    fn near_name(&self, written: &str, context: &Context) -> Option<&str> {
        let alike = |name: &&str| nearest_name(file_name(written), [file_name(name)]).is_some();
        nearest_name(written, context.affordable(self.names.iter()).map(|name| &**name).filter(alike))
    }

    fn find(
        &mut self,
        name: &Word,
        system: &System,
        home: &Script,
        scripts: &mut Scripts,
        context: &mut Context,
    ) -> Option<Definition> {
        self.make_index(scripts, context);
        let namesakes = self.index.as_ref()?.get(&name.text.to_lowercase()).into_iter();
        let namesakes = namesakes.flat_map(|all| all.near(&home.file)).map(|(_, definition)| definition);
        let accepted = namesakes.filter(|(script, index)| {
            script.blocks[*index]
                .name()
                .is_some_and(|defined| system.style.accepts(&name.text, &defined.text))
        });
        let nearest = accepted.min_by_key(|(script, _)| {
            (script.file != home.file, !self.set.contains(&script.file), home.file.distance_to(&script.file))
        });
        nearest.cloned().or_else(|| {
            // Some games name a material by its file.
            let file = context
                .files()
                .by_name(&name.text, &home.file)
                .filter(|file| file.has_extension("material"))?;
            let script = scripts.open(&file, context)?;
            let first = defined(&script).next()?.0;
            Some((script, first))
        })
    }

    fn make_index(&mut self, scripts: &mut Scripts, context: &mut Context) {
        self.index.get_or_insert_with(|| {
            let around = context.files().all().filter(|file| file.has_extension("material"));
            let files: IndexSet<File> = self.set.iter().copied().cloned().chain(around).collect();
            let mut index = HashMap::<_, Namesakes<_>>::new();
            for script in files.iter().filter_map(|file| scripts.open(file, context)) {
                for (position, name) in defined(&script) {
                    index
                        .entry(name.text.to_lowercase())
                        .or_default()
                        .push(&script.file, (script.clone(), position));
                    self.names.extend((self.names.len() < limits::SUGGESTIONS).then(|| name.text.clone()));
                }
            }
            index
        });
    }
}

fn defined(script: &Script) -> impl Iterator<Item = (usize, &Word)> {
    let materials =
        script.blocks.iter().enumerate().filter(|(_, b)| b.class.is("material") && !b.is_abstract);
    materials.filter_map(|(index, block)| Some((index, block.name()?)))
}

fn read(
    script: &Rc<Script>,
    block: &Block,
    scripts: &mut Scripts,
    context: &mut Context,
) -> Option<Material> {
    let mut uses = Vec::new();
    let material = scripts.resolve(script, block, context, &mut uses)?;
    let written: Vec<&Block> =
        technique(&material).into_iter().flat_map(|it| it.children_of("pass")).collect();
    if written.is_empty() {
        let message = "the material has no `technique` with a `pass`; a built-in one stands in";
        context.report(Diagnostic::warning("missing-material", block.class.at.clone(), message));
        return None;
    }
    let mut reader = pass::Reader::new(&material, &script.file, context);
    let (passes, points): (_, Vec<_>) =
        reader.first_few(written).into_iter().map(|pass| reader.pass(pass)).unzip();
    Some(Material { passes, points: points.first().copied(), uses })
}

/// The first technique for the default scheme and full detail. One that needs no shaders is preferred: it
/// is the author's own fallback for hardware that cannot run them.
fn technique(material: &Block) -> Option<&Block> {
    material.children_of("technique").min_by_key(|technique| {
        let other = |name, usual| {
            technique.attribute(name).and_then(|it| it.values.first()).is_some_and(|it| !it.is(usual))
        };
        let passes = || technique.children_of("pass");
        let shaded = passes().any(|pass| pass::shader(pass).is_some());
        (passes().next().is_none(), other("scheme", "Default"), other("lod_index", "0"), shaded)
    })
}
