//! Carries out the three operations that every form has: make a node, select one, and give it a command.

use std::collections::HashMap;

use super::arguments::Arguments;
use crate::nebula::commands::{BLEND_SLOTS, CURVE, Class, Command, Key, TEXTURE_SLOT};
use crate::nebula::limits;
use crate::nebula::scene::{Node, Place, Scene, Setting};
use crate::{Context, Diagnostic};

/// An index into the scene's nodes.
pub type NodeId = usize;

const ROOT: NodeId = 0;

pub struct Builder<'a> {
    pub current: NodeId,
    nodes: Vec<Node>,
    children: HashMap<(NodeId, String), NodeId>,
    /// They matter only if the scene turns out to have emitters.
    animators: Vec<Diagnostic>,
    context: &'a mut Context,
}

impl<'a> Builder<'a> {
    pub fn new(class: &str, name: &str, at: Place, context: &'a mut Context) -> Self {
        let root =
            Node { name: name.into(), class: Class::named(class), parent: None, at, settings: Vec::new() };
        Self { current: ROOT, nodes: vec![root], children: HashMap::new(), animators: Vec::new(), context }
    }

    pub fn finish(self) -> Scene {
        if self.nodes.iter().any(|node| node.class.emits()) {
            self.animators.into_iter().for_each(|warning| self.context.report(warning));
        }
        Scene { nodes: self.nodes }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.context.report(diagnostic);
    }

    /// The name of the current node, unless that is the root.
    pub fn open_node(&self) -> Option<&str> {
        (self.current != ROOT).then(|| self.nodes[self.current].name.as_str())
    }

    /// The node at a path, which is made if it is not there, like any that lead to it.
    pub fn create(&mut self, class_name: &str, path: &str, at: &Place) -> Result<NodeId, Diagnostic> {
        let (count, class) = (self.nodes.len(), Class::named(class_name));
        let node = self.walk(path, at)?;
        if node >= count {
            self.nodes[node].class = class;
        }
        if class_name.ends_with("animator") {
            let message = format!("animators are not played, so this `{class_name}` is skipped");
            self.animators.push(at.warning("ignored", message));
        } else if class == Class::Other && class_name.contains("part") {
            let warning =
                at.warning("unknown-class", format!("`{class_name}` is no emitter, and is skipped"));
            self.report(warning.suggesting(class_name, Class::KNOWN.map(Class::name)));
        }
        Ok(node)
    }

    /// The node at a path. If there is none, an inert one takes the commands that were meant for it.
    pub fn find(&mut self, path: &str, at: &Place) -> Result<NodeId, Diagnostic> {
        let count = self.nodes.len();
        let node = self.walk(path, at)?;
        if self.nodes.len() > count {
            let warning =
                at.warning("unknown-node", format!("there is no node `{path}`, so its commands are skipped"));
            // Only the latest are offered, so that many such faults stay quick to report.
            let names = self.nodes[..count].iter().rev().take(8).map(|node| node.name.as_str());
            self.context.report(warning.suggesting(path, names));
        }
        Ok(node)
    }

    fn walk(&mut self, path: &str, at: &Place) -> Result<NodeId, Diagnostic> {
        let start = if path.starts_with('/') { ROOT } else { self.current };
        path.split('/').try_fold(start, |node, name| match name {
            "" | "." => Ok(node),
            ".." => Ok(self.nodes[node].parent.unwrap_or(ROOT)),
            _ => self.child(node, name, at),
        })
    }

    fn child(&mut self, parent: NodeId, name: &str, at: &Place) -> Result<NodeId, Diagnostic> {
        let child = *self.children.entry((parent, name.into())).or_insert(self.nodes.len());
        if child == limits::NODES {
            return Err(at.error("limit", format!("the scene has more nodes than the limit of {child}")));
        }
        if child == self.nodes.len() {
            let (name, parent, at) = (name.into(), Some(parent), at.clone());
            self.nodes.push(Node { name, class: Class::Other, parent, at, settings: Vec::new() });
        }
        Ok(child)
    }

    /// A command of a text form.
    pub fn written(&mut self, node: NodeId, name: &str, words: &[String], at: Place) {
        let class = self.nodes[node].class;
        let Some(command) = Command::named(name, class) else {
            return self.unknown(name, class, Command::named, &at);
        };
        let mut words = words.to_vec();
        if command.key.is_some() && command.arguments == CURVE && words.len() == CURVE.len() - 1 {
            let warning =
                at.warning("bad-arguments", "this curve lacks its ninth argument, so its wave is a sine");
            self.report(
                warning.with_help("add 0 for a sine or 1 for a cosine: Nebula2 stops reading the file here"),
            );
            words.push("0".into());
        }
        self.apply(node, command, Arguments::parse(command, &words), at);
    }

    /// A command of the binary form, for the current node.
    pub fn coded(&mut self, code: &str, body: &[u8], at: Place) {
        let class = self.nodes[self.current].class;
        match Command::coded(code, class) {
            Some(command) => self.apply(self.current, command, Arguments::decode(command, body), at),
            None => self.unknown(code, class, Command::coded, &at),
        }
    }

    fn apply(&mut self, node: NodeId, command: &Command, arguments: Result<Arguments, String>, at: Place) {
        let Some(key) = command.key else { return };
        let is_used = |slot: &str| slot == TEXTURE_SLOT || BLEND_SLOTS.contains(&slot);
        match arguments {
            Ok(Arguments { strings, .. }) if key.has_slot() && !is_used(&strings[0]) => {}
            Ok(Arguments { numbers, strings }) => self.nodes[node].set(Setting { key, numbers, strings, at }),
            // Another class may have a command of its own by this name or code.
            Err(_) if self.nodes[node].class == Class::Other || key == Key::Animator => {}
            Err(fault) => {
                self.report(at.warning("bad-arguments", format!("`{}` is skipped: {fault}", command.name)))
            }
        }
    }

    fn unknown(
        &mut self,
        name: &str,
        class: Class,
        find: fn(&str, Class) -> Option<&'static Command>,
        at: &Place,
    ) {
        if class == Class::Other {
            return;
        }
        let message = format!("`{}` has no command `{name}`, so it is skipped", class.name());
        let warning = at.warning("unknown-command", message);
        let warning = match Class::KNOWN.into_iter().find(|&other| find(name, other).is_some()) {
            Some(_) if !class.emits() => warning.with_help("it is an emitter's; `sel` that node first"),
            Some(other) => warning.with_help(format!("it belongs to `{}`", other.name())),
            None => warning
                .suggesting(name, self.context.affordable(Command::of(class)).map(|command| command.name)),
        };
        self.report(warning);
    }

    /// Reports `new` or `sel` with the wrong number of arguments.
    pub fn misused(&mut self, verb: &str, at: &Place) {
        let expected = if verb == "new" { "a class and a name" } else { "one path" };
        self.report(at.warning("bad-arguments", format!("`{verb}` is skipped: it takes {expected}")));
    }

    /// Reports a statement that would have to be executed.
    pub fn unsupported(&mut self, what: &str, at: &Place) {
        let warning =
            at.warning("unsupported", format!("{what} is unsupported, so this statement is skipped"));
        self.report(
            warning.with_help("scripts are read, never run: write each command with literal arguments"),
        );
    }
}
