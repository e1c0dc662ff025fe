//! What a `particle_system` block says.

use brisance_effect::{DEFAULT_TICK, Layer, limits::TICK};

use super::affector::{self, Affector};
use super::attributes::Style;
use super::billboard::{self, Billboard};
use super::emitter::{self, EmitterSettings, Volume};
use super::lower::Clock;
use super::plugins::Custom;
use super::script::{Block, SYSTEM, Word};
use super::{Attributes, Ogre, limits, mend};
use crate::{Context, Diagnostic, File};

pub struct System {
    pub quota: u32,
    /// How many emitted emitters there may be.
    pub emitter_quota: u32,
    pub material: Option<Word>,
    pub size: [f32; 2],
    pub local_space: bool,
    pub sorted: bool,
    /// The length of a step, in seconds.
    pub tick: f64,
    /// Whether the script itself fixes the step.
    pub has_interval: bool,
    pub unseen_timeout: Option<f32>,
    pub billboard: Billboard,
    pub renderer: Option<Custom<Layer>>,
    pub emitters: Vec<EmitterSettings>,
    pub affectors: Vec<Affector>,
    pub style: Style,
}

impl System {
    /// Reads a block whose bases and variables are resolved. There is no system after an error.
    pub fn read(mut block: Block, file: &File, ogre: &Ogre, context: &mut Context) -> Option<Self> {
        let style = Style { version: ogre.version, mending: !block.class.is(SYSTEM) };
        if style.mending {
            context.report(mend::case_warning(&block.class, SYSTEM));
            mend::separate_words(&mut block, context);
        }
        // An unset variable, which has its warning, leaves the default in place.
        block.attributes.retain(|attribute| !attribute.values.is_empty() || !attribute.has_value());

        let mut reader = Reader { ogre, file, style, context };
        let mut system =
            reader.settings(Attributes::new("a particle system".into(), block.attributes, style));
        block.children.into_iter().try_for_each(|child| reader.part(child, &mut system))?;
        Some(system)
    }

    pub fn clock(&self) -> Clock {
        Clock { step: self.tick as f32, version: self.style.version }
    }
}

struct Reader<'a> {
    ogre: &'a Ogre,
    file: &'a File,
    style: Style,
    context: &'a mut Context,
}

impl Reader<'_> {
    fn finish(&mut self, attributes: Attributes) {
        attributes.finish().into_iter().for_each(|warning| self.context.report(warning));
    }

    fn settings(&mut self, mut attributes: Attributes) -> System {
        let [quota, emitter_quota] = [("quota", 10), ("emit_emitter_quota", 3)].map(|(name, default)| {
            let written = attributes.whole(name);
            if written == Some(0) && name == "quota" {
                attributes.warn(
                    &[name],
                    "ignored",
                    "a `quota` of 0 acts as 10",
                    "to emit nothing, remove the emitters",
                );
            }
            written.filter(|quota| *quota > 0).unwrap_or(default)
        });
        // Culling particle by particle changes no picture.
        attributes.flag("cull_each");
        let interval = interval(&mut attributes);
        self.reset_renderer(&mut attributes);
        let mut system = System {
            quota,
            emitter_quota,
            material: self.material(&mut attributes),
            size: ["particle_width", "particle_height"].map(|side| attributes.real(side).unwrap_or(100.0)),
            local_space: attributes.flag("local_space").unwrap_or(false),
            sorted: attributes.flag("sorted").unwrap_or(false),
            tick: interval.or(self.context.tick()).unwrap_or(DEFAULT_TICK),
            has_interval: interval.is_some(),
            unseen_timeout: attributes.real("nonvisible_update_timeout").filter(|seconds| *seconds > 0.0),
            billboard: Billboard::read(&mut attributes),
            renderer: None,
            emitters: Vec::new(),
            affectors: Vec::new(),
            style: self.style,
        };

        let plugins = &self.ogre.plugins.renderers;
        let plugin = attributes.word("renderer").and_then(|name| {
            let kind =
                self.find_type(&name, "renderer", plugins.keys(), &["billboard"], "billboards are drawn")?;
            Some((plugins.get(kind)?.clone(), name))
        });
        match plugin {
            Some((plugin, name)) => system.renderer = Some(Custom { plugin, name, attributes }),
            None => self.finish(attributes),
        }
        system
    }

    fn material(&mut self, attributes: &mut Attributes) -> Option<Word> {
        let mut words = attributes.last(&["material"])?.values.into_iter();
        let name = words.next()?;
        if words.next().is_some() {
            let message = format!("only the first word, `{}`, names the material", name.text);
            attributes.warn(&["material"], "bad-value", message, "put a name with spaces or `:` in quotes");
        }
        Some(name)
    }

    fn reset_renderer(&mut self, attributes: &mut Attributes) {
        let Some(position) = attributes.position(&["renderer"]) else { return };
        let fresh = |written| Billboard::read(&mut Attributes::new(String::new(), written, self.style));
        let defaults = fresh(Vec::new());
        for lost in attributes.remove_before(position, &billboard::ATTRIBUTES) {
            let Word { text, at } = lost.name.clone();
            if fresh(vec![lost]) != defaults {
                let warning =
                    Diagnostic::warning("ignored", at, format!("a later `renderer` line resets `{text}`"));
                self.context.report(warning.with_help("put `renderer` first"));
            }
        }
    }

    /// The type that a word names, among the host's and the standard ones.
    fn find_type<'t>(
        &mut self,
        written: &Word,
        class: &str,
        hosted: impl Iterator<Item = &'t String>,
        standard: &[&'t str],
        otherwise: &str,
    ) -> Option<&'t str> {
        let known: Vec<&str> = hosted.map(String::as_str).chain(standard.iter().copied()).collect();
        let found = known.iter().copied().find(|name| self.style.accepts(&written.text, name));
        match found {
            Some(name) if written.is(name) => {}
            Some(name) => self.context.report(mend::case_warning(written, name)),
            None => {
                let message = format!("there is no {class} type `{}`, so {otherwise}", written.text);
                let help = format!("the types are `{}`; a game may register its own", known.join("`, `"));
                let warning =
                    Diagnostic::warning("unknown-type", written.at.clone(), message).with_help(help);
                self.context.report(warning.suggesting(&written.text, known));
            }
        }
        found
    }

    fn part(&mut self, block: Block, system: &mut System) -> Option<()> {
        const CLASSES: [&str; 2] = ["emitter", "affector"];
        let class = CLASSES.into_iter().find(|class| self.style.accepts(&block.class.text, class));
        let Some((class, name)) = class.zip(block.name().cloned()) else {
            let message = format!(
                "a system holds only `emitter TYPE` and `affector TYPE` blocks; this `{}` is skipped",
                block.class.text
            );
            let warning = Diagnostic::warning("unknown-block", block.class.at.clone(), message);
            self.context.report(
                warning.suggesting(&block.class.text, CLASSES.into_iter().filter(|_| class.is_none())),
            );
            return Some(());
        };
        if !block.class.is(class) {
            self.context.report(mend::case_warning(&block.class, class));
        }
        super::warn_of_extra_names(&block, self.context);
        for Block { class: inner, .. } in &block.children {
            let message = format!("an {class} holds no blocks; this `{}` is skipped", inner.text);
            self.context.report(Diagnostic::warning("unknown-block", inner.at.clone(), message));
        }

        if class == "emitter" {
            system.emitters.extend(self.emitter(name.clone(), block, system.clock()));
        } else {
            system.affectors.extend(self.affector(name.clone(), block, system.clock()));
        }
        let limit =
            match (system.emitters.len() > limits::EMITTERS, system.affectors.len() > limits::AFFECTORS) {
                (true, _) => limits::EMITTERS,
                (_, true) => limits::AFFECTORS,
                _ => return Some(()),
            };
        let message = format!("the system has more {class}s than the limit of {limit}");
        self.context.report(Diagnostic::error("limit", name.at, message));
        None
    }

    fn emitter(&mut self, name: Word, block: Block, clock: Clock) -> Option<EmitterSettings> {
        let plugins = &self.ogre.plugins.emitters;
        let kind =
            self.find_type(&name, "emitter", plugins.keys(), &emitter::TYPES, "the block is skipped")?;
        let mut attributes = Attributes::new(format!("the `{kind}` emitter"), block.attributes, self.style);
        let plugin = plugins.get(kind).cloned();
        let base = if plugin.is_some() { "Point" } else { kind };
        let mut settings = EmitterSettings::read(base, &mut attributes, clock);
        match plugin {
            Some(plugin) => settings.volume = Volume::Custom(Box::new(Custom { plugin, name, attributes })),
            None => self.finish(attributes),
        }
        Some(settings)
    }

    fn affector(&mut self, name: Word, block: Block, clock: Clock) -> Option<Affector> {
        let plugins = &self.ogre.plugins.affectors;
        let kind =
            self.find_type(&name, "affector", plugins.keys(), &affector::TYPES, "the block is skipped")?;
        let mut attributes = Attributes::new(format!("the `{kind}` affector"), block.attributes, self.style);
        if let Some(plugin) = plugins.get(kind).cloned() {
            return Some(Affector::Custom(Box::new(Custom { plugin, name, attributes })));
        }
        let affector = Affector::read(kind, &mut attributes, clock, self.context, self.file);
        self.finish(attributes);
        affector
    }
}

fn interval(attributes: &mut Attributes) -> Option<f64> {
    let written = attributes.real("iteration_interval").filter(|seconds| *seconds > 0.0)?;
    // Through text, so that 0.07 stays 0.07.
    let written: f64 = written.to_string().parse().ok()?;
    let tick = written.clamp(*TICK.start(), *TICK.end());
    if tick != written {
        let help = format!("a step lasts from {} to {} seconds", TICK.start(), TICK.end());
        attributes.warn(
            &["iteration_interval"],
            "clamped",
            format!("an interval of {written} acts as {tick}"),
            &help,
        );
    }
    Some(tick)
}
