//! The grammar that `.particle` and `.material` scripts share.

mod inherit;
mod lexer;
mod parser;
mod resolve;
mod tree;

use std::collections::HashMap;
use std::rc::Rc;

pub use resolve::Scripts;
pub use tree::{Attribute, Block, SYSTEM, Word, is_part_class, joined, spanning};

use crate::{Context, Diagnostic, File, Location, limits};
use tree::Import;

/// A parsed file. Its faults are kept back, since only some files' matter.
pub struct Script {
    pub file: File,
    pub blocks: Vec<Block>,
    /// The last top-level block of each name.
    named: HashMap<Rc<str>, usize>,
    imports: Vec<Import>,
    variables: HashMap<Rc<str>, Word>,
    faults: Vec<Diagnostic>,
}

impl Script {
    fn empty(file: File) -> Self {
        let (named, variables) = Default::default();
        Self { file, blocks: Vec::new(), named, imports: Vec::new(), variables, faults: Vec::new() }
    }

    fn fault(&mut self, fault: Diagnostic) {
        let room = if fault.is_error() { 4 } else { 2 } * limits::DIAGNOSTICS;
        if self.faults.len() < room || fault.code == "limit" {
            self.faults.push(fault);
        }
    }

    fn add(&mut self, mut block: Block) {
        let holds_parts = block.children.iter().any(Block::is_part) || block.attribute("quota").is_some();
        let misspelt =
            !block.names.is_empty() && brisance_effect::nearest_name(&block.class.text, [SYSTEM]).is_some();
        if holds_parts && !block.is_part() && !block.class.resembles(SYSTEM) && !misspelt {
            self.add_keyword(&mut block);
        }
        if let Some(name) = block.name() {
            self.named.insert(name.text.clone(), self.blocks.len());
        }
        self.blocks.push(block);
    }

    /// Before Ogre 1.6 there was no keyword, and the whole line was the name.
    fn add_keyword(&mut self, block: &mut Block) {
        block.names.insert(0, block.class.clone());
        let at = spanning(&block.class.at, &block.names[block.names.len() - 1].at);
        let message = "this system has no `particle_system` keyword, so only Ogre before 1.6 reads it";
        let fault = Diagnostic::warning("missing-keyword", at.clone(), message);
        self.fault(fault.with_help("put `particle_system` before the name"));
        block.class.text = SYSTEM.into();
        block.names = vec![Word { text: joined(&block.names).into(), at }];
    }

    /// Reports every fault of the file's syntax, and its missing imports.
    pub fn report_all(&self, context: &mut Context) {
        self.faults.iter().for_each(|fault| context.report(fault.clone()));
        for Import { file, .. } in &self.imports {
            if context.files().by_name(&file.text, &self.file).is_none() {
                let message = format!("the imported file `{}` was not found", file.text);
                context.report_unresolved(Diagnostic::warning("missing-import", file.at.clone(), message));
            }
        }
    }

    fn faults_within(&self, extent: &Location) -> impl Iterator<Item = &Diagnostic> {
        self.faults.iter().filter(move |fault| extent.span().contains(&fault.location.span().start))
    }
}
