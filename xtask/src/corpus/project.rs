//! What must hold for every project, in any dialect.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use brisance::convert::Conversion;
use brisance::render::{Output, Request, Show, When};
use brisance::stats::Survey;
use brisance::{Entry, Library, Loader, Settings, Spawn};

use super::{Arguments, Report, project_name};

/// Checks that a project's scripts load, and that each effect renders and plays the same once converted.
/// `label` names the dialect and its settings; files with the `extension`, if any, must each give an effect.
pub fn check(
    label: &str,
    loader: Loader,
    folder: &Path,
    extension: impl Into<Option<&'static str>>,
    arguments: &Arguments,
    report: &mut Report,
) -> Result<()> {
    let library = loader.source(folder).load_anyway();
    let errors: Vec<_> =
        library.diagnostics().into_iter().filter(|diagnostic| diagnostic.is_error()).collect();
    report.add(&format!("{label}: projects load without errors"), &project_name(folder), errors);

    let read: HashSet<_> = library.entries().iter().map(|entry| Path::new(entry.definition.file())).collect();
    let extension = extension.into();
    for file in walkdir::WalkDir::new(folder) {
        let file = file?.into_path();
        if file.extension().zip(extension).is_some_and(|(own, wanted)| own.eq_ignore_ascii_case(wanted)) {
            let fault = (!read.contains(&*file)).then_some("no effect was found");
            report.add(&format!("{label}: files give effects"), &file.to_string_lossy(), fault);
        }
    }

    let scratch = tempfile::tempdir()?;
    let native = scratch.path().join("native");
    Conversion::new(&library, library.entries()).write(&native)?;
    let converted = Library::loader().source(native).load_anyway();
    let pictures = arguments.pictures.as_deref().unwrap_or(scratch.path()).join(plain(label));
    std::fs::create_dir_all(&pictures)?;
    // Finding an effect's best moment takes long, and pays only if someone will look.
    let at = arguments.pictures.is_none().then_some(0.25);
    for (number, entry) in library.entries().iter().enumerate() {
        let subject = format!("{} `{}`", entry.definition, entry.written_name);
        let picture =
            pictures.join(format!("{}-{number}-{}.png", project_name(folder), plain(&entry.written_name)));
        report.add(
            &format!("{label}: effects render"),
            &subject,
            render(&library, entry, at, &picture).err(),
        );
        let changed = compare(&library, &converted, entry).err();
        report.add(&format!("{label}: effects play the same once converted"), &subject, changed);
    }
    Ok(())
}

/// A name that is safe in a path.
fn plain(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn render(library: &Library, entry: &Entry, at: Option<f64>, picture: &Path) -> Result<()> {
    let mut show = Show::new(library, Settings::default());
    show.add(&entry.name, Spawn::at([0.0; 3]))?;
    let shot = show.plan(&Request { size: [160, 160], when: When::Still { at }, ..Request::default() })?;
    Ok(show.save(&shot, &Output::new(picture)?, |_| ())?)
}

fn compare(original: &Library, converted: &Library, entry: &Entry) -> Result<()> {
    let survey = Survey { times: vec![0.5, 2.0], ..Survey::default() };
    let (before, after) = (original.compiled(&entry.name)?, converted.compiled(&entry.name)?);
    ensure!(survey.measure(before) == survey.measure(after), "the hash or the figures differ");
    Ok(())
}
