//! Which emitters emit which: every emitted emitter rides on the particles of a layer of its own.

use brisance_effect::IndexMap;

use crate::ogre::emitter::EmitterSettings;
use crate::ogre::system::System;
use crate::{Context, Diagnostic};

/// The layer of the particles that are not emitters.
pub const PARTICLES: &str = "particles";

/// An emitter that can run, and the layers that it joins.
pub struct Member<'a> {
    pub settings: &'a EmitterSettings,
    /// The layer whose particles carry it, if it is emitted.
    pub from: Option<String>,
    /// The layer of what it emits.
    pub into: String,
}

pub struct Family<'a> {
    /// In the order in which Ogre runs them: the ordinary emitters first.
    pub members: Vec<Member<'a>>,
    /// The layers of emitted emitters, parents before children.
    pub carriers: Vec<String>,
    /// How many particles each of those may have.
    pub copies: u32,
}

impl<'a> Family<'a> {
    pub fn of(system: &'a System, context: &mut Context) -> Self {
        let mut targets = IndexMap::new();
        for target in system.emitters.iter().filter_map(|emitter| emitter.emits.as_ref()) {
            let named = system.emitters.iter().find(|emitter| name_of(emitter) == Some(&target.text));
            if named.is_none() {
                let message =
                    format!("no emitter has the `name` `{}`, so this one emits nothing", target.text);
                let warning = Diagnostic::warning("emits-nothing", target.at.clone(), message);
                context.report(warning.suggesting(
                    &target.text,
                    context.affordable(system.emitters.iter().filter_map(name_of)),
                ));
            }
            targets.insert(&*target.text, named);
        }
        let copies = system.emitter_quota / targets.len().max(1) as u32;
        if let Some(target) =
            system.emitters.iter().find_map(|emitter| emitter.emits.as_ref()).filter(|_| copies == 0)
        {
            let message =
                "`emit_emitter_quota` is less than the number of emitted emitters, so none is emitted";
            context.report(Diagnostic::warning("emits-nothing", target.at.clone(), message));
        }

        let ordinary = system
            .emitters
            .iter()
            .filter(|emitter| name_of(emitter).is_none_or(|n| !targets.contains_key(n)));
        let mut waiting: std::collections::VecDeque<_> = ordinary.map(|settings| (settings, None)).collect();
        let mut family = Self { members: Vec::new(), carriers: Vec::new(), copies };
        while let Some((settings, from)) = waiting.pop_front() {
            let into = match &settings.emits {
                None => PARTICLES.to_owned(),
                Some(target) => {
                    let Some(emitted) = targets[&*target.text].filter(|_| copies > 0) else { continue };
                    let layer = format!("{}_emitters", target.text);
                    if !family.carriers.contains(&layer) {
                        family.carriers.push(layer.clone());
                        waiting.push_back((emitted, Some(layer.clone())));
                    }
                    layer
                }
            };
            family.members.push(Member { settings, from, into });
        }
        family
    }
}

fn name_of(emitter: &EmitterSettings) -> Option<&str> {
    emitter.name.as_ref().map(|name| &*name.text)
}
