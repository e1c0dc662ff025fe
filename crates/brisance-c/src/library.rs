//! A library's effects and diagnostics, and reloading it.

use std::collections::HashMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use crate::keeper::Keeper;
use crate::status::{Outcome, answer, call};
use crate::table::{Handle, Table, remove, with};
use crate::{Material, Status};

/// A set of effects, with their textures, models and sounds.
///
/// What its calls point to lasts until it is reloaded or destroyed.
pub struct Library(());

pub(crate) struct LibraryState {
    pub library: brisance::Library,
    pub reload: brisance::Reload,
    pub shown: Shown,
}

/// What C has been pointed to since the last load.
#[derive(Default)]
pub(crate) struct Shown {
    pub keeper: Keeper,
    pub textures: HashMap<String, Arc<brisance::Image>>,
    pub sounds: HashMap<String, Arc<brisance::Audio>>,
    pub model_materials: HashMap<String, (*const Material, usize)>,
    entries: Option<Entries>,
    diagnostics: Option<Diagnostics>,
}

// SAFETY: its pointers lead only into its own keeper, which holds plain data.
unsafe impl Send for Shown {}

impl LibraryState {
    pub fn new(library: brisance::Library) -> Self {
        Self { library, reload: Default::default(), shown: Shown::default() }
    }
}

impl Handle for Library {
    type State = LibraryState;
    const NOUN: &'static str = "library";

    fn table() -> &'static Table<LibraryState> {
        static TABLE: Table<LibraryState> = Table::new();
        &TABLE
    }
}

pub(crate) fn ask_library<T>(
    library: *mut Library,
    out: Option<&mut MaybeUninit<T>>,
    get: impl FnOnce(&mut LibraryState) -> Outcome<T>,
) -> Status {
    call(|| with(library, |state| answer(out, || get(state))))
}

/// Some names.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Names {
    /// Each of them.
    pub items: *const *const c_char,
    /// How many.
    pub count: usize,
}

impl Names {
    pub(crate) fn new<'a>(names: impl IntoIterator<Item = &'a String>, keeper: &mut Keeper) -> Self {
        let names = names.into_iter().map(|name| keeper.text(name)).collect();
        let (items, count) = keeper.list(names);
        Self { items, count }
    }
}

/// An effect that was found.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Entry {
    /// What to ask for it by.
    pub name: *const c_char,
    /// "native", "ogre", "torque", "oolite" or "nebula".
    pub dialect: *const c_char,
    /// The file that defines it.
    pub file: *const c_char,
    /// The line there, from 1.
    pub line: usize,
}

/// A library's effects, file by file.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Entries {
    /// Each of them.
    pub items: *const Entry,
    /// How many.
    pub count: usize,
}

/// One fault in the input.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Diagnostic {
    /// Whether something could not be loaded. Otherwise it is a warning.
    pub is_error: bool,
    /// A stable name for the kind of fault, such as "missing-texture".
    pub code: *const c_char,
    /// The cause.
    pub message: *const c_char,
    /// What to do about it, or null.
    pub help: *const c_char,
    /// The file that it is in.
    pub file: *const c_char,
    /// From 1.
    pub line: usize,
    /// From 1.
    pub column: usize,
}

/// Faults, by file and position.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Diagnostics {
    /// Each of them.
    pub items: *const Diagnostic,
    /// How many.
    pub count: usize,
}

impl Diagnostics {
    fn new(diagnostics: &[brisance::Diagnostic], keeper: &mut Keeper) -> Self {
        let diagnostics = diagnostics.iter().map(|found| Diagnostic {
            is_error: found.is_error(),
            code: keeper.text(found.code),
            message: keeper.text(&found.message),
            help: keeper.optional_text(found.help.as_deref()),
            file: keeper.text(found.location.file()),
            line: found.location.line(),
            column: found.location.column(),
        });
        let diagnostics = diagnostics.collect();
        let (items, count) = keeper.list(diagnostics);
        Self { items, count }
    }
}

/// What a reload found.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Reload {
    /// Effects that now play differently.
    pub changed: Names,
    /// Effects that are new.
    pub added: Names,
    /// Effects that are gone. A world plays them on until they are removed from it.
    pub removed: Names,
    /// Effects that are now broken, and so stay as they were.
    pub kept: Names,
    /// Textures, models and sounds that have changed since they were fetched.
    pub assets: Names,
    /// What is broken.
    pub errors: Diagnostics,
}

/// Frees a library. Worlds keep the effects that they were given. Null is accepted.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_destroy(library: *mut Library) -> Status {
    call(|| remove(library))
}

/// Every effect that was found, including those with errors.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_entries(
    library: *mut Library,
    out: Option<&mut MaybeUninit<Entries>>,
) -> Status {
    ask_library(library, out, |LibraryState { library, shown: Shown { keeper, entries, .. }, .. }| {
        Ok(*entries.get_or_insert_with(|| {
            let entries = library.entries().iter().map(|entry| Entry {
                name: keeper.text(&entry.name),
                dialect: keeper.text(entry.dialect),
                file: keeper.text(entry.definition.file()),
                line: entry.definition.line(),
            });
            let entries = entries.collect();
            let (items, count) = keeper.list(entries);
            Entries { items, count }
        }))
    })
}

/// Everything that is wrong. The first call compiles every effect and decodes every texture.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_diagnostics(
    library: *mut Library,
    out: Option<&mut MaybeUninit<Diagnostics>>,
) -> Status {
    ask_library(library, out, |LibraryState { library, shown: Shown { keeper, diagnostics, .. }, .. }| {
        Ok(*diagnostics.get_or_insert_with(|| Diagnostics::new(&library.diagnostics(), keeper)))
    })
}

/// Whether any of its files on disk has changed. It asks the system about each, so call it a few times a second at most.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_has_changed(
    library: *mut Library,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    ask_library(library, out, |state| Ok(state.library.has_changed()))
}

/// Reads the sources again. What is now broken keeps its last good version. `out` may be null.
/// Then call brisance_world_apply_reload for each world.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_reload(
    library: *mut Library,
    out: Option<&mut MaybeUninit<Reload>>,
) -> Status {
    ask_library(library, Some(out.unwrap_or(&mut MaybeUninit::uninit())), |state| {
        (state.reload, state.shown) = (state.library.reload(), Shown::default());
        let (reload, keeper) = (&state.reload, &mut state.shown.keeper);
        Ok(Reload {
            changed: Names::new(&reload.changed, keeper),
            added: Names::new(&reload.added, keeper),
            removed: Names::new(&reload.removed, keeper),
            kept: Names::new(&reload.kept, keeper),
            assets: Names::new(&reload.assets, keeper),
            errors: Diagnostics::new(&reload.errors, keeper),
        })
    })
}
