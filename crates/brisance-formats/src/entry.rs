//! An effect as it was found in a file.

use std::fmt;
use std::sync::Arc;

use brisance_effect::{Effect, FieldPath, Problem};

use crate::{Diagnostic, Location};

type Locator = Arc<dyn Fn(&Problem) -> Option<Location> + Send + Sync>;

/// A named effect, and where it came from.
#[derive(Clone)]
pub struct Entry {
    /// Its name in the set: as written, or `FILE:NAME` where several definitions share that.
    pub name: String,
    /// Its name as written.
    pub written_name: String,
    /// The [name](crate::Dialect::name) of the dialect that read it.
    pub dialect: &'static str,
    /// The dialect's word for it, such as `particle_system`.
    pub kind: &'static str,
    /// The whole definition, from its first word to its last.
    pub definition: Location,
    /// The other definitions that it was built from, such as bases and materials. A diagnostic concerns
    /// this effect if it lies in one of these, or in its own definition.
    pub uses: Vec<Location>,
    /// The effect, or `None` if an error keeps it from playing.
    pub effect: Option<Effect>,
    locator: Option<Locator>,
}

impl Entry {
    /// An entry for [`Context::add`](crate::Context::add), which fills in the dialect.
    pub fn new(name: &str, kind: &'static str, definition: Location, effect: Option<Effect>) -> Self {
        let (name, written_name) = (name.to_owned(), name.to_owned());
        Self { name, written_name, dialect: "", kind, definition, uses: Vec::new(), effect, locator: None }
    }

    /// Adds to [`Entry::uses`].
    pub fn using(mut self, definitions: impl IntoIterator<Item = Location>) -> Self {
        self.uses.extend(definitions);
        self
    }

    /// Says where parts of the model were written. A problem is shown at the longest path that leads to it.
    pub fn with_origins(self, origins: Vec<(FieldPath, Location)>) -> Self {
        self.with_locator(move |problem| {
            let leading = origins.iter().filter(|(path, _)| problem.path.0.starts_with(&path.0));
            leading.max_by_key(|(path, _)| path.0.len()).map(|(_, location)| location.clone())
        })
    }

    /// Like [`Entry::with_origins`], for a reader that can work out a place on demand.
    pub fn with_locator(self, locate: impl Fn(&Problem) -> Option<Location> + Send + Sync + 'static) -> Self {
        Self { locator: Some(Arc::new(locate)), ..self }
    }

    /// A fault of the model, as an error in the source.
    pub fn diagnose(&self, problem: &Problem) -> Diagnostic {
        let (location, message) = match self.locator.as_ref().and_then(|locate| locate(problem)) {
            Some(location) => (location, problem.message.clone()),
            None => (self.definition.clone(), problem.to_string()),
        };
        Diagnostic { help: problem.help.clone(), ..Diagnostic::error("invalid-effect", location, message) }
    }

    /// Its own definition, and those that it uses.
    pub fn extents(&self) -> impl Iterator<Item = &Location> {
        std::iter::once(&self.definition).chain(&self.uses)
    }

    /// Whether a place lies in this effect's definition, or in one that it uses.
    pub fn covers(&self, location: &Location) -> bool {
        self.extents().any(|extent| extent.contains(location))
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:?} at {}", self.kind, self.name, self.definition)
    }
}
