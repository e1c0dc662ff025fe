//! Nebula2's `.n2` scenes.
//!
//! A file of any form is read into a tree of nodes with their settings. Each emitter in the tree is then
//! lowered to a layer, with its mesh and its place in the tree baked in.

mod assigns;
mod bytes;
mod commands;
mod curve;
pub mod limits;
mod lower;
mod mesh;
mod placement;
mod scene;
mod script;

pub use assigns::Assigns;

use crate::allowance::Allowance;
use crate::{Confidence, Context, Diagnostic, Dialect, Entry, File, Sample};

const KIND: &str = "scene";

/// The reader of Nebula2 scenes, with its settings.
#[derive(Clone, Debug, Default)]
pub struct Nebula {
    /// What the prefixes of paths stand for.
    pub assigns: Assigns,
}

impl Dialect for Nebula {
    fn name(&self) -> &'static str {
        "nebula"
    }

    fn recognize(&self, sample: &Sample) -> Confidence {
        script::confidence(sample)
    }

    fn read(&self, files: &[File], context: &mut Context) {
        let bytes = Allowance::new("the meshes and binary scenes together", limits::TOTAL_BYTES);
        let mut triangles = limits::TOTAL_TRIANGLES;
        for file in files {
            let name = file.file_name().rsplit_once('.').map(|(stem, _)| stem);
            let name = name.filter(|stem| !stem.is_empty()).unwrap_or(file.file_name());
            match script::read(file, name, &bytes, context) {
                // Its error has been reported, and nothing says that it was meant to be an effect.
                (_, None) if file.head(1).is_ok_and(|head| head.is_empty()) => {}
                (extent, None) => context.add(Entry::new(name, KIND, extent, None)),
                (extent, Some(_)) if !context.has_room(&extent) => {}
                (extent, Some(scene)) if scene.nodes.iter().any(|node| node.class.emits()) => {
                    let mut project = Project {
                        file,
                        assigns: &self.assigns,
                        bytes: &bytes,
                        triangles: &mut triangles,
                        context,
                    };
                    let (effect, origins) = lower::lower(&scene, &mut project);
                    context.add(Entry::new(name, KIND, extent, effect).with_origins(origins));
                }
                (extent, Some(_)) => {
                    let (top, message) =
                        (extent.text().line_span(1), "this scene has no emitter, so it is no effect");
                    context.report(Diagnostic::warning("no-emitter", extent.text().at(top), message));
                }
            }
        }
    }
}

/// What lies around the scene being read.
struct Project<'a> {
    file: &'a File,
    assigns: &'a Assigns,
    /// What is left of the limits on the whole load.
    bytes: &'a Allowance,
    triangles: &'a mut usize,
    context: &'a mut Context,
}

impl Project<'_> {
    fn find(&self, written: &str) -> Option<File> {
        self.assigns.find(written, self.file, self.context.files())
    }
}
