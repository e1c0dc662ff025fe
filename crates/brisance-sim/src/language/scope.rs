//! What names mean in one part of an effect.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use brisance_effect::{ColorSpace, FieldPath, Layer, Problem};
use brisance_kernel::Num;
use indexmap::IndexMap;

use super::{Context, Lowered, Particle, Vector};

/// What random draws are hashed from.
#[derive(Clone, Copy, Debug)]
pub struct Seeds<'g> {
    /// The same in every tick.
    pub fixed: Num<'g>,
    /// Different in each.
    pub fresh: Num<'g>,
}

impl<'g> Seeds<'g> {
    /// `moment` is any integer or float that differs between ticks.
    pub fn new(seed: Num<'g>, moment: Num<'g>) -> Self {
        // Spreading the moment's bits first keeps nearby seeds and nearby ticks from cancelling.
        Self { fixed: seed, fresh: seed.int_add(moment.hash(0x9e37_79b9)) }
    }
}

/// Fields that may refer to each other, and so are lowered when first named.
pub trait Definitions<'g> {
    /// `name` is one of those given to [`Scope::with_definitions`].
    fn define(&self, scope: &Scope<'g>, name: &str) -> Lowered<Vector<'g>>;
}

/// What a script may assign.
#[derive(Clone, Debug, Default)]
pub struct Writable(pub Vec<String>);

#[derive(Clone, Copy)]
enum Binding<'g> {
    Pending,
    Lowering,
    Known(Vector<'g>),
}

/// The outcome of looking a name up.
pub(super) enum Lookup<'g> {
    Found(Vector<'g>),
    Cycle,
    Unknown,
}

/// The names, and the random seeds, of one group of fields.
pub struct Scope<'g> {
    pub cx: &'g Context<'g>,
    pub seeds: Cell<Seeds<'g>>,
    pub particle: RefCell<Option<Particle<'g>>>,
    pub writable: RefCell<Writable>,
    bindings: RefCell<IndexMap<String, Binding<'g>>>,
    definitions: Option<Rc<dyn Definitions<'g> + 'g>>,
    parent: Option<Rc<Scope<'g>>>,
    /// The layer whose `define` applies, and its path.
    layer: Option<(&'g Layer, &'g FieldPath)>,
    /// The defined names that are being worked out.
    expanding: RefCell<Vec<&'g str>>,
}

impl<'g> Scope<'g> {
    pub fn new(cx: &'g Context<'g>, seeds: Seeds<'g>) -> Self {
        let (particle, writable, bindings, expanding) = Default::default();
        Self {
            cx,
            seeds: Cell::new(seeds),
            particle,
            writable,
            bindings,
            definitions: None,
            parent: None,
            layer: None,
            expanding,
        }
    }

    pub fn of_particle(cx: &'g Context<'g>, particle: Particle<'g>) -> Self {
        let scope = Self::new(cx, Seeds::new(particle.seed, particle.age));
        scope.particle.replace(Some(particle));
        scope
    }

    /// Gives the layer's `define` names their meaning.
    pub fn in_layer(self, layer: &'g Layer, path: &'g FieldPath) -> Self {
        Self { layer: Some((layer, path)), ..self }
    }

    /// Gives `parent.NAME` its meaning.
    pub fn with_parent(self, parent: Rc<Self>) -> Self {
        Self { parent: Some(parent), ..self }
    }

    pub fn with_definitions<'n>(
        self,
        names: impl IntoIterator<Item = &'n str>,
        definitions: Rc<dyn Definitions<'g> + 'g>,
    ) -> Self {
        self.bindings.borrow_mut().extend(names.into_iter().map(|name| (name.into(), Binding::Pending)));
        Self { definitions: Some(definitions), ..self }
    }

    pub fn bind(&self, name: &str, value: impl Into<Vector<'g>>) {
        self.bindings.borrow_mut().insert(name.into(), Binding::Known(value.into()));
    }

    /// What colours mean here.
    pub fn color_space(&self) -> ColorSpace {
        self.cx.color_space(self.layer.map(|(layer, _)| layer))
    }

    /// A copy of the particle as it is now.
    pub fn particle(&self) -> Particle<'g> {
        self.particle.borrow().clone().expect("the scope was made for a particle")
    }

    /// A name that the caller bound or defined.
    pub fn get(&self, name: &str) -> Lowered<Vector<'g>> {
        match self.look_up(name)? {
            Lookup::Found(value) => Ok(value),
            _ => Err(Box::new(Problem::new(FieldPath::default(), format!("`{name}` depends on itself")))),
        }
    }

    /// A defined name is lowered at each use, since the particle may have changed in between.
    fn expand(&self, name: &str) -> Lowered<Lookup<'g>> {
        let own =
            self.layer.and_then(|(layer, path)| Some((layer.define.get_key_value(name)?, path.clone())));
        let shared = || Some((self.cx.effect.define.get_key_value(name)?, FieldPath::default()));
        let Some(((name, value), path)) = own.or_else(shared) else { return Ok(Lookup::Unknown) };
        if self.expanding.borrow().contains(&name.as_str()) {
            return Ok(Lookup::Cycle);
        }
        self.expanding.borrow_mut().push(name);
        let writable = self.writable.take();
        let value = self.value(value, &path.join("define").join(name));
        self.writable.replace(writable);
        self.expanding.borrow_mut().pop();
        value.map(Lookup::Found)
    }

    pub(super) fn look_up(&self, name: &str) -> Lowered<Lookup<'g>> {
        if let (Some(inner), Some(parent)) = (name.strip_prefix("parent."), &self.parent) {
            return parent.look_up(inner);
        }
        if let Some(value) = self.particle.borrow().as_ref().and_then(|particle| particle.read(self.cx, name))
        {
            return Ok(Lookup::Found(value));
        }
        let binding = self.bindings.borrow().get(name).copied();
        Ok(match (binding, &self.definitions) {
            (Some(Binding::Known(value)), _) => Lookup::Found(value),
            (Some(Binding::Pending), Some(definitions)) => {
                self.bindings.borrow_mut()[name] = Binding::Lowering;
                let value = definitions.define(self, name);
                self.bindings.borrow_mut()[name] =
                    value.as_ref().map_or(Binding::Pending, |&v| Binding::Known(v));
                Lookup::Found(value?)
            }
            (Some(_), _) => Lookup::Cycle,
            (None, _) => {
                return self
                    .cx
                    .global(name)
                    .map_or_else(|| self.expand(name), |value| Ok(Lookup::Found(value)));
            }
        })
    }

    /// `name` is writable, and `value` has its width.
    pub(super) fn write(&self, name: &str, value: Vector<'g>) {
        match self.particle.borrow_mut().as_mut() {
            Some(particle) => particle.write(self.cx, name, value),
            None => self.bind(name, value),
        }
    }

    /// Every name that has a meaning here, for suggestions.
    pub(super) fn names(&self) -> Vec<String> {
        let parents =
            self.parent.iter().flat_map(|parent| parent.own_names()).map(|name| format!("parent.{name}"));
        let effect = self.cx.effect;
        let declared =
            [&effect.params, &effect.state, &effect.define].into_iter().flat_map(IndexMap::keys).cloned();
        let globals = Context::GLOBALS.map(String::from).into_iter().chain(declared);
        self.own_names().into_iter().chain(parents).chain(globals).collect()
    }

    fn own_names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.bindings.borrow().keys().cloned().collect();
        names.extend(self.layer.iter().flat_map(|(layer, _)| layer.define.keys().cloned()));
        if let Some(particle) = &*self.particle.borrow() {
            names.extend(Particle::NAMES.map(String::from).into_iter().chain(particle.vars.keys().cloned()));
        }
        names
    }
}
