//! Which files a set of sources holds.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::recognize::HEAD_BYTES;
use super::{Recognizer, Script, Source, read, root};
use crate::context::Unresolved;
use crate::files::{Volume, is_archive, normalize};
use crate::{Diagnostic, File, FileLayer, Files, Location, Options, ReadError, Severity, limits};

#[derive(Default)]
pub(super) struct Discovery {
    pub scripts: Vec<Script>,
    pub volumes: Vec<Arc<Volume>>,
    pub found_roots: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Discovery {
    pub fn of(sources: &[Source], options: &Options) -> Self {
        let mut finder = Finder {
            options,
            found: Self::default(),
            root: None,
            assets: Vec::new(),
            folders: HashMap::new(),
            recognizer: Recognizer::default(),
        };
        finder.root = options.root.as_ref().and_then(|root| finder.open_reporting(root));
        finder.assets = options.assets.iter().filter_map(|path| finder.open_reporting(path)).collect();
        match &options.dialect {
            Some(name) if options.readers().all(|reader| reader.name() != name) => {
                let error = Diagnostic::error(
                    "unknown-dialect",
                    Location::of_file(name),
                    format!("there is no dialect `{name}`"),
                );
                finder
                    .found
                    .diagnostics
                    .push(error.suggesting(name, options.readers().map(|reader| reader.name())));
            }
            _ => finder.add_all(sources),
        }

        let mut found = finder.found;
        found.diagnostics.extend(finder.recognizer.overrun);
        found.volumes.extend(finder.root.into_iter().chain(finder.assets));
        let (mut volumes, mut files, mut roots) = (HashSet::new(), HashSet::new(), HashSet::new());
        found.volumes.retain(|volume| volumes.insert(Arc::as_ptr(volume)));
        let identity = |file: &File| file.disk_path().unwrap_or(Path::new(file.name())).to_owned();
        found.scripts.retain(|script| files.insert(identity(&script.file)));
        found.found_roots.retain(|root| roots.insert(root.clone()));
        found
    }
}

struct Finder<'a> {
    options: &'a Options,
    found: Discovery,
    root: Option<Arc<Volume>>,
    assets: Vec<Arc<Volume>>,
    folders: HashMap<PathBuf, Arc<Volume>>,
    recognizer: Recognizer,
}

impl Finder<'_> {
    fn add_all(&mut self, sources: &[Source]) {
        let in_memory = sources.iter().filter_map(|source| match source {
            Source::Memory { name, bytes } => Some((name.as_str(), bytes.clone())),
            Source::Path(_) | Source::Host { .. } => None,
        });
        let memory = Volume::memory(in_memory);
        let folders = sources.iter().filter_map(|source| match source {
            Source::Path(path) if path.is_dir() => Some(path.as_path()),
            _ => None,
        });
        let folders: Vec<_> = folders.collect();
        let memory_files: HashMap<_, _> = memory.files().map(|file| (file.name().to_owned(), file)).collect();
        for source in sources {
            match source {
                Source::Path(path) => {
                    if let Err(error) = self.add_path(path, &folders) {
                        self.found.diagnostics.push(error.diagnose(&path.to_string_lossy()));
                    }
                }
                Source::Host { files, path } => {
                    if let Err(error) = self.add_hosted(files, path) {
                        self.found.diagnostics.push(error.diagnose(path));
                    }
                }
                Source::Memory { name, .. } => {
                    self.found.volumes.push(memory.clone());
                    if let Some(file) = memory_files.get(name) {
                        self.add_file(file.clone(), memory_files.len() == 1);
                    }
                }
            }
        }
    }

    fn open(&mut self, path: &Path, most_files: usize) -> Result<Arc<Volume>, ReadError> {
        if path.is_file() {
            return Volume::archive(path, path);
        }
        if !self.folders.contains_key(path) {
            let linkable: Vec<_> = self.options.root.iter().chain(&self.options.assets).cloned().collect();
            self.folders.insert(path.into(), Volume::folder(path, most_files, &linkable)?);
        }
        Ok(self.folders[path].clone())
    }

    fn open_reporting(&mut self, path: &Path) -> Option<Arc<Volume>> {
        let volume = self.open(path, limits::FILES);
        volume.inspect_err(|error| self.found.diagnostics.push(error.diagnose(&path.to_string_lossy()))).ok()
    }

    fn add_path(&mut self, path: &Path, folders: &[&Path]) -> Result<(), ReadError> {
        let kind = path.metadata()?.file_type();
        if kind.is_dir() {
            let volume = self.open(path, limits::FILES)?;
            self.add_tree(volume);
            return Ok(());
        }
        let (Some(folder), Some(name), true) = (path.parent(), path.file_name(), kind.is_file()) else {
            return Err(ReadError::failed("it is neither a file nor a folder"));
        };
        let absolute = Path::new(".").join(folder).canonicalize()?.join(name);
        let alone = Volume::memory([]).adopt(path, &absolute);
        if is_archive(&alone.head(HEAD_BYTES)?) {
            self.add_tree(Volume::archive(path, path)?);
        } else if let Some(dialect) = self.recognize(&alone) {
            let root = self.root.clone().or_else(|| self.search_root(path, &absolute, dialect, folders));
            let file = root.as_ref().map_or(alone, |root| root.adopt(path, &absolute));
            self.found.scripts.push(Script { file, dialect });
            self.found.volumes.extend(root.filter(|_| self.root.is_none()));
        }
        Ok(())
    }

    fn add_hosted(&mut self, files: &Arc<dyn FileLayer>, path: &str) -> Result<(), ReadError> {
        let known = self.found.volumes.iter().find(|volume| volume.is_of(files)).cloned();
        let volume = known.unwrap_or_else(|| Volume::host(files.clone()));
        let path = normalize(path).ok_or_else(|| ReadError::failed("it lies outside the host's files"))?;
        match volume.get(&path) {
            Some(file) if is_archive(&file.head(HEAD_BYTES)?) => self.add_tree(Volume::unpack(&file)?),
            Some(file) => self.add_file(file, true),
            None => {
                let folder = path.split_terminator('/').map(|part| format!("{part}/")).collect::<String>();
                if !volume.files().any(|file| file.path().starts_with(&folder)) {
                    return Err(ReadError::failed(
                        "the host has no such file, and lists none in such a folder",
                    ));
                }
                self.add_folder(volume.clone(), &folder);
            }
        }
        self.found.volumes.push(volume);
        Ok(())
    }

    /// The nearest folder upwards under which the fewest of a lone file's references fail.
    fn search_root(
        &mut self,
        path: &Path,
        absolute: &Path,
        dialect: &'static str,
        folders: &[&Path],
    ) -> Option<Arc<Volume>> {
        let mut others = self.assets.clone();
        others.extend(folders.iter().filter_map(|folder| self.open(folder, limits::FILES).ok()));
        let mut best: Option<(Unresolved, Arc<Volume>)> = None;
        for folder in root::candidates(path.parent()?, absolute.parent()?) {
            let Ok(volume) = self.open(&folder, limits::ROOT_FILES) else { break };
            let script = Script { file: volume.adopt(path, absolute), dialect };
            let files = Files::new(std::iter::once(&volume).chain(&others).cloned().collect());
            let unresolved = read(&[script], files, self.options).unresolved;
            if best.as_ref().is_none_or(|(fewest, _)| unresolved < *fewest) {
                best = Some((unresolved, volume.clone()));
            }
            if unresolved == Unresolved::default() || volume.is_partial() {
                break;
            }
        }
        let (_, root) = best?;
        self.found.found_roots.push(if root.name() == "" { ".".into() } else { root.name().into() });
        Some(root)
    }

    fn add_tree(&mut self, volume: Arc<Volume>) {
        self.add_folder(volume, "");
    }

    /// Adds the scripts and packs whose paths begin with `folder`.
    fn add_folder(&mut self, volume: Arc<Volume>, folder: &str) {
        self.found.volumes.push(volume.clone());
        let name = volume.name().to_string_lossy();
        let place = || Location::of_file(name.clone());
        if volume.is_partial() {
            let message = format!("`{name}` has more files than the limit of {}", limits::FILES);
            self.found.diagnostics.push(Diagnostic::error("limit", place(), message));
        }
        if volume.has_long_paths() {
            let (bytes, folders) = (limits::PATH_BYTES, limits::PATH_FOLDERS);
            let message = format!(
                "files in `{name}` are skipped: a path has a limit of {bytes} bytes and of {folders} folders"
            );
            self.found.diagnostics.push(Diagnostic::warning("limit", place(), message));
        }
        for file in volume.files().filter(|file| file.path().starts_with(folder)) {
            let is_pack = ["zip", "oxz", "vl2"].iter().any(|extension| file.has_extension(extension));
            if is_pack && !file.is_archived() {
                match Volume::unpack(&file) {
                    Ok(archive) => self.add_tree(archive),
                    Err(error) => {
                        let warning =
                            Diagnostic { severity: Severity::Warning, ..error.diagnose(file.name()) };
                        self.found.diagnostics.push(warning);
                    }
                }
            } else {
                self.add_file(file, false);
            }
        }
    }

    fn add_file(&mut self, file: File, is_named: bool) {
        let script = match is_named {
            true => self.recognize(&file).map(|dialect| Script { file, dialect }),
            false => self.recognizer.found(&file, self.options.chosen_readers()),
        };
        self.found.scripts.extend(script);
    }

    fn recognize(&mut self, named: &File) -> Option<&'static str> {
        self.recognizer.named(named, self.options).map_err(|error| self.found.diagnostics.push(error)).ok()
    }
}
