//! Imports, bases and variables: from a block as written to all that it says.

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use super::inherit::{inherit, size};
use super::{Block, Script, Word, parser};
use crate::ogre::limits;
use crate::{Context, Diagnostic, File, Location};

/// The scripts of a load, each parsed once.
#[derive(Default)]
pub struct Scripts {
    parsed: HashMap<File, Option<Rc<Script>>>,
    visible: HashMap<File, Rc<[Visible]>>,
    /// The work of all expansions so far.
    spent: usize,
}

/// A script that offers bases, and the one name that it offers, unless it offers all.
type Visible = (Rc<Script>, Option<Rc<str>>);

/// In words of expansion.
const COST_OF_AN_IMPORT: usize = 4;
/// Looking in this many scripts, or at this many faults, costs as much as a word.
const LOOKS_PER_WORD: usize = 8;

impl Scripts {
    /// A file's script. If it cannot be read, nothing is reported.
    pub fn open(&mut self, file: &File, context: &mut Context) -> Option<Rc<Script>> {
        let parse = || Some(Rc::new(parser::parse(file, &context.try_text(file).ok()?)));
        self.parsed.entry(file.clone()).or_insert_with(parse).clone()
    }

    /// A top-level block with its bases merged in and its variables replaced, or `None` after an error.
    /// The faults of the blocks that it is made from are reported, and the blocks added to `uses`.
    pub fn resolve(
        &mut self,
        script: &Rc<Script>,
        block: &Block,
        context: &mut Context,
        uses: &mut Vec<Location>,
    ) -> Option<Block> {
        let mut job = Resolution {
            top: block,
            scripts: self,
            context,
            uses,
            within: Vec::new(),
            spent: 0,
            sound: true,
        };
        let resolved = job.expand_top(script, block).and_then(|mut block| {
            job.substitute(&mut block, &mut Vec::new(), script)?;
            Ok(block)
        });
        let sound = job.sound;
        resolved.map_err(|error| context.report(*error)).ok().filter(|_| sound)
    }

    /// The script itself, then what it imports, then what those import.
    fn visible_from(&mut self, script: &Rc<Script>, context: &mut Context) -> Rc<[Visible]> {
        if let Some(known) = self.visible.get(&script.file) {
            return known.clone();
        }
        let mut visible = vec![(script.clone(), None)];
        let (mut waiting, mut followed) =
            (VecDeque::from([script.clone()]), HashSet::from([script.file.clone()]));
        let mut room = limits::IMPORTS;
        'importers: while let Some(importer) = waiting.pop_front() {
            for import in &importer.imports {
                if room == 0 {
                    let message =
                        format!("imports past the limit of {} from one script are skipped", limits::IMPORTS);
                    context.report(Diagnostic::warning("limit", import.file.at.clone(), message));
                    break 'importers;
                }
                (room, self.spent) = (room - 1, self.spent + COST_OF_AN_IMPORT + import.file.text.len() / 32);
                let file = context.files().by_name(&import.file.text, &importer.file);
                let Some(imported) = file.and_then(|file| self.open(&file, context)) else { continue };
                visible
                    .push((imported.clone(), (!import.target.is("*")).then(|| import.target.text.clone())));
                waiting.extend(followed.insert(imported.file.clone()).then_some(imported));
            }
        }
        self.visible.entry(script.file.clone()).or_insert(visible.into()).clone()
    }
}

type Fallible<T> = Result<T, Box<Diagnostic>>;

struct Resolution<'a> {
    /// The block that was asked for.
    top: &'a Block,
    scripts: &'a mut Scripts,
    context: &'a mut Context,
    uses: &'a mut Vec<Location>,
    /// The blocks being expanded, outermost first.
    within: Vec<Location>,
    spent: usize,
    /// Whether none of the blocks has a syntax error.
    sound: bool,
}

impl Resolution<'_> {
    /// A limit is the fault of the block that was asked for, even if it is met in a base, which may be sound.
    fn exceeded(&self, at: &Location, message: String) -> Box<Diagnostic> {
        let at = if self.top.extent.contains(at) { at } else { &self.top.class.at };
        Diagnostic::error("limit", at.clone(), message).into()
    }

    fn spend(&mut self, work: usize, at: &Location) -> Fallible<()> {
        self.spent += work;
        self.scripts.spent += work;
        let (what, limit) =
            match (self.spent > limits::EXPANSION, self.scripts.spent > limits::TOTAL_EXPANSION) {
                (true, _) => ("one block", limits::EXPANSION),
                (_, true) => ("all scripts", limits::TOTAL_EXPANSION),
                _ => return Ok(()),
            };
        let message =
            format!("bases and variables expand to more than the limit of {limit} words for {what}");
        Err(self.exceeded(at, message))
    }

    fn visible_from(&mut self, script: &Rc<Script>, at: &Location) -> Fallible<Rc<[Visible]>> {
        // Once the limit is reached, nothing is even measured.
        self.spend(0, at).map(|()| self.scripts.visible_from(script, self.context))
    }

    fn expand_top(&mut self, script: &Rc<Script>, block: &Block) -> Fallible<Block> {
        self.uses.push(block.extent.clone());
        for fault in script.faults_within(&block.extent) {
            self.sound &= !fault.is_error();
            self.context.report(fault.clone());
        }
        let mut block = block.clone();
        self.expand(script, &mut block)?;
        Ok(block)
    }

    fn expand(&mut self, script: &Rc<Script>, block: &mut Block) -> Fallible<()> {
        if self.within.len() > limits::NESTING {
            let message = format!("bases and blocks nest deeper than the limit of {}", limits::NESTING);
            return Err(self.exceeded(&block.class.at, message));
        }
        self.within.push(block.extent.clone());
        block.children.iter_mut().try_for_each(|child| self.expand(script, child))?;
        // Each base goes in before what is there, so the last one named overrides the others.
        for name in std::mem::take(&mut block.bases).iter().rev() {
            let visible = self.visible_from(script, &name.at)?;
            self.spend(visible.len() * (1 + name.text.len() / 32) / LOOKS_PER_WORD, &name.at)?;
            let Some((home, index)) = self.find_base(&visible, name, &block.extent) else { continue };
            let base = &home.blocks[index];
            if self.within.contains(&base.extent) {
                let message = format!("`{}` inherits from itself", name.text);
                return Err(Diagnostic::error("inheritance-cycle", name.at.clone(), message).into());
            }
            self.spend(size(base) + home.faults.len() / LOOKS_PER_WORD, &name.at)?;
            let base = self.expand_top(&home, base)?;
            self.spend(size(&base) + block.children.len() * base.children.len(), &name.at)?;
            let work = inherit(block, &base);
            self.spend(work, &name.at)?;
        }
        self.within.pop();
        Ok(())
    }

    fn find_base(
        &mut self,
        visible: &[Visible],
        name: &Word,
        heir: &Location,
    ) -> Option<(Rc<Script>, usize)> {
        let offering = visible.iter().filter(|(_, only)| only.as_ref().is_none_or(|only| *only == name.text));
        let found = offering.filter_map(|(home, _)| Some((home.clone(), *home.named.get(&name.text)?)));
        // A block may share the name of the imported one that it extends.
        let found = found.min_by_key(|(home, index)| home.blocks[*index].extent == *heir);
        if found.is_none() {
            let message = format!("the base `{}` was not found, and is left out", name.text);
            let blocks = visible.iter().flat_map(|(home, _)| &home.blocks).take(limits::SUGGESTIONS);
            let names = self.context.affordable(blocks).filter_map(Block::name).map(|name| &*name.text);
            let mut fault =
                Diagnostic::warning("missing-base", name.at.clone(), message).suggesting(&name.text, names);
            if visible[0].0.imports.is_empty() {
                let help = "a base in another file needs a line such as `import * from \"other.particle\"`";
                fault.help.get_or_insert_with(|| help.into());
                self.context.report(fault);
            } else {
                self.context.report_unresolved(fault);
            }
        }
        found
    }

    fn substitute(
        &mut self,
        block: &mut Block,
        scopes: &mut Vec<Scope>,
        script: &Rc<Script>,
    ) -> Fallible<()> {
        scopes.push(std::mem::take(&mut block.variables));
        for attribute in &mut block.attributes {
            for word in std::mem::take(&mut attribute.values) {
                if word.at.as_str().starts_with('$') {
                    let visible = self.visible_from(script, &word.at)?;
                    self.replace(&word, scopes, &visible, 0, &mut attribute.values)?;
                } else {
                    attribute.values.push(word);
                }
            }
        }
        block.children.iter_mut().try_for_each(|child| self.substitute(child, scopes, script))?;
        scopes.pop();
        Ok(())
    }

    /// Adds the words that a variable stands for, all placed where it was used.
    fn replace(
        &mut self,
        variable: &Word,
        scopes: &[Scope],
        visible: &[Visible],
        depth: usize,
        words: &mut Vec<Word>,
    ) -> Fallible<()> {
        let Word { text: name, at } = variable;
        if depth > limits::NESTING {
            let message =
                format!("variables refer to each other deeper than the limit of {}", limits::NESTING);
            return Err(self.exceeded(at, message));
        }
        let outwards = || scopes.iter().rev().chain(visible.iter().map(|(script, _)| &script.variables));
        let Some(value) = outwards().find_map(|scope| scope.get(name)) else {
            let known = self.context.affordable(outwards().flatten().take(limits::SUGGESTIONS));
            let mut known: Vec<&str> = known.map(|(name, _)| &**name).collect();
            known.sort_unstable();
            let message = format!("the variable `{name}` is not set, and is left out");
            self.context
                .report(Diagnostic::warning("unset-variable", at.clone(), message).suggesting(name, known));
            return self.spend(limits::SUGGESTIONS / 10, at);
        };
        self.spend(1 + value.text.len() / 2 + visible.len() / LOOKS_PER_WORD, at)?;
        for text in value.text.split_whitespace() {
            let word = Word { text: text.into(), at: at.clone() };
            if text.starts_with('$') {
                self.replace(&word, scopes, visible, depth + 1, words)?;
            } else {
                words.push(word);
            }
        }
        Ok(())
    }
}

type Scope = HashMap<Rc<str>, Word>;
