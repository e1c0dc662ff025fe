//! Which files a set of sources holds, and which dialect each is in.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Source, read, root};
use crate::dialect::Unresolved;
use crate::files::{Volume, is_archive, normalize};
use crate::{
    Confidence, Diagnostic, Dialect, File, FileLayer, Files, Location, Options, ReadError, Sample, Severity,
    Text, limits,
};

/// A file of the set, and the name of the dialect that will read it.
#[derive(Clone)]
pub(crate) struct Script {
    pub file: File,
    pub dialect: &'static str,
}

impl Script {
    /// A file from outside the set, if it is in some dialect.
    pub fn recognize(file: File, options: &Options) -> Option<Self> {
        let (head, text) = sample(&file).ok().filter(|_| !is_prose(&file))?;
        let dialect = surest(options.readers(), &Sample { file: &file, head: &head, text: &text })?;
        Some(Self { file, dialect })
    }
}

fn surest<'a>(readers: impl Iterator<Item = &'a dyn Dialect>, sample: &Sample) -> Option<&'static str> {
    let claims = readers.map(|reader| (reader.recognize(sample), reader.name()));
    let claims = claims.filter(|claim| claim.0 > Confidence::No);
    claims.min_by_key(|claim| std::cmp::Reverse(claim.0)).map(|claim| claim.1)
}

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
}

/// Enough of a file to tell an archive, or text from binary.
const HEAD_BYTES: u64 = 4096;

/// Files that quote scripts without being any. They are read only when named.
fn is_prose(file: &File) -> bool {
    ["md", "rst", "html", "htm", "log"].iter().any(|extension| file.has_extension(extension))
}

impl Finder<'_> {
    fn add_all(&mut self, sources: &[Source]) {
        let in_memory = sources.iter().filter_map(|source| match source {
            Source::Memory { name, bytes } => Some((name.as_str(), bytes.clone())),
            Source::Path(_) | Source::Host { .. } => None,
        });
        let memory = Volume::memory(in_memory);
        let memory_files: HashMap<_, _> = memory.files().map(|file| (file.name().to_owned(), file)).collect();
        for source in sources {
            match source {
                Source::Path(path) => {
                    if let Err(error) = self.add_path(path, sources) {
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

    fn add_path(&mut self, path: &Path, sources: &[Source]) -> Result<(), ReadError> {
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
        } else if let Some(dialect) = self.recognize(&alone, true) {
            let root = self.root.clone().or_else(|| self.search_root(path, &absolute, dialect, sources));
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
        sources: &[Source],
    ) -> Option<Arc<Volume>> {
        let mut others = self.assets.clone();
        for source in sources {
            match source {
                Source::Path(folder) if folder.is_dir() => others.extend(self.open(folder, limits::FILES)),
                _ => {}
            }
        }
        let mut best: Option<(Unresolved, Arc<Volume>)> = None;
        for folder in root::candidates(path.parent()?, absolute.parent()?) {
            let Ok(volume) = self.open(&folder, limits::ROOT_FILES) else { break };
            let script = Script { file: volume.adopt(path, absolute), dialect };
            let files = Files(std::iter::once(&volume).chain(&others).cloned().collect());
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
        if volume.is_partial() {
            let name = volume.name().to_string_lossy();
            let message = format!("`{name}` has more files than the limit of {}", limits::FILES);
            self.found.diagnostics.push(Diagnostic::error("limit", Location::of_file(name), message));
        }
        for file in volume.files().filter(|file| file.path().starts_with(folder)) {
            let is_pack = ["zip", "oxz", "vl2"].iter().any(|extension| file.has_extension(extension));
            if is_pack && file.is_outermost() {
                match Volume::unpack(&file) {
                    Ok(archive) => self.add_tree(archive),
                    Err(error) => {
                        let warning =
                            Diagnostic { severity: Severity::Warning, ..error.diagnose(file.name()) };
                        self.found.diagnostics.push(warning);
                    }
                }
            } else if !is_prose(&file) {
                self.add_file(file, false);
            }
        }
    }

    fn add_file(&mut self, file: File, is_named: bool) {
        if let Some(dialect) = self.recognize(&file, is_named) {
            self.found.scripts.push(Script { file, dialect });
        }
    }

    /// A file's dialect. A file that the user named must have one; others are passed over in silence.
    fn recognize(&mut self, file: &File, is_named: bool) -> Option<&'static str> {
        let forced = self.options.dialect.as_deref();
        let sample = sample(file);
        let (head, text) = sample.as_ref().map_or((&[][..], ""), |(head, text)| (head, text));
        let mut readers =
            self.options.readers().filter(|reader| forced.is_none_or(|name| name == reader.name()));
        let dialect = match is_named && forced.is_some() {
            true => readers.next().map(|reader| reader.name()),
            false => surest(readers, &Sample { file, head, text }),
        };
        if dialect.is_none() && is_named {
            self.found.diagnostics.push(match sample {
                Err(error) => error.diagnose(file.name()),
                Ok(_) => unknown_dialect(file, self.options),
            });
        }
        dialect
    }
}

/// A file's first bytes, and all its text unless it is binary.
fn sample(file: &File) -> Result<(Vec<u8>, String), ReadError> {
    let head = file.head(HEAD_BYTES)?;
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    // A few stray bytes in a comment do not make a script binary.
    let is_binary = |bytes: &[u8]| bytes.iter().filter(is_control).count() > 4 + head.len() / 50;
    let decode = |bytes: &[u8]| Text::decode("", bytes).as_str().to_owned();
    // UTF-16 is full of zeros until it is decoded. Decoding images to find that out is slow.
    let is_marked = encoding_rs::Encoding::for_bom(&head).is_some();
    let text = if is_binary(&head) && (!is_marked || is_binary(decode(&head).as_bytes())) {
        String::new()
    } else if (head.len() as u64) < HEAD_BYTES {
        decode(&head)
    } else {
        decode(&file.head(limits::SCRIPT_BYTES)?)
    };
    Ok((head, text))
}

fn unknown_dialect(file: &File, options: &Options) -> Diagnostic {
    let names: Vec<_> = options.readers().map(|reader| reader.name()).collect();
    let message = format!("`{}` is not an effect script in a known dialect", file.name());
    Diagnostic::error("unknown-dialect", Location::of_file(file.name()), message)
        .with_help(format!("to read it anyway, give `--dialect` one of: {}", names.join(", ")))
}
