//! Packs every crate, installs the command as users will, and runs it away from the repository.
//!
//! Both builds use the dev profile.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::process::{cargo, expect, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to install from. Default: both.
    #[arg(value_enum)]
    origins: Vec<Origin>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Origin {
    /// The packages of the working tree. This shares the repository's compiled dependencies.
    Crates,
    /// The last commit, by a `file://` URL. This compiles everything afresh.
    Git,
}

/// A tenth of what the registry allows, and several times what any has.
const LARGEST_PACKAGE: u64 = 1 << 20;

/// Only these draw and simulate, so the rest need not be optimised for one short run.
const HOT_CRATES: [&str; 2] = ["brisance-kernel", "brisance-raster"];

pub fn run(arguments: &Arguments) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask lies in the repository")?;
    std::env::set_current_dir(root)?;
    for origin in if arguments.origins.is_empty() { Origin::value_variants() } else { &arguments.origins } {
        let scratch = tempfile::tempdir()?;
        let mut install = alone(&["install", "--debug", "--locked", "--root"]);
        install.arg(scratch.path()).args(profile()?);
        match origin {
            Origin::Crates => {
                let (folder, patches) = pack(root)?;
                let manifest = folder.join("Cargo.toml");
                // The packed lock file expects the other crates in the registry.
                output(alone(&["update", "--workspace", "--manifest-path"]).arg(manifest).args(&patches))?;
                install.args(["--target-dir", "target", "--path"]).arg(folder).args(patches)
            }
            // In a shared target folder, cargo would take any earlier build of a crate for this commit's.
            Origin::Git => install.args(["--git", &format!("file://{}", root.display()), "brisance-cli"]),
        };
        output(&mut install)?;
        try_out(scratch.path())?;
    }
    Ok(())
}

/// Cargo, with only the features that the command asks for, as on a user's machine.
fn alone(arguments: &[&str]) -> Command {
    let mut command = cargo(arguments);
    command.env_remove("CARGO_RESOLVER_FEATURE_UNIFICATION");
    command
}

fn crates() -> Result<Vec<String>> {
    fs::read_dir("crates")?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
}

/// The workspace's dev profile, which packages do not carry, with less optimisation for our own crates.
fn profile() -> Result<Vec<String>> {
    let mut manifest: toml::Table = fs::read_to_string("Cargo.toml")?.parse()?;
    manifest.retain(|key, _| key == "profile");
    let file = "target/package-profile.toml";
    fs::write(file, manifest.to_string())?;
    let is_cold = |name: &String| {
        name.starts_with("brisance") && name != "brisance-c" && !HOT_CRATES.contains(&&**name)
    };
    let cold =
        crates()?.into_iter().filter(is_cold).map(|name| format!("profile.dev.package.{name}.opt-level=0"));
    Ok(cold.chain([file.into()]).map(|setting| format!("--config={setting}")).collect())
}

/// Returns the unpacked command, and the arguments that put the other unpacked crates in the registry's place.
fn pack(root: &Path) -> Result<(PathBuf, Vec<String>)> {
    let package = ["package", "--no-verify", "--allow-dirty", "--quiet", "--target-dir", "target"];
    output(alone(&package).args(["--workspace", "--exclude", "xtask", "--locked"]))?;
    // Its lock file can only be made once the others have been published.
    output(alone(&package).args([
        "--manifest-path",
        "crates/bevy_brisance/Cargo.toml",
        "--package",
        "bevy_brisance",
        "--exclude-lockfile",
    ]))?;

    let (packages, mut patches) = (root.join("target/package"), Vec::new());
    let folder = |name: &str| packages.join(format!("{name}-{}", env!("CARGO_PKG_VERSION")));
    for name in crates()? {
        let (folder, archive) = (folder(&name), folder(&name).with_added_extension("crate"));
        let size = fs::metadata(&archive).with_context(|| format!("{name} was not packed"))?.len();
        println!("{name}: {} KiB", size >> 10);
        ensure!(size <= LARGEST_PACKAGE, "the package of {name} has {size} bytes");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        // With the time of unpacking, or cargo would take an earlier build for this one's.
        output(Command::new("tar").arg("-xmf").arg(archive).current_dir(&packages))?;
        check_contents(&folder).with_context(|| format!("in the package of {name}"))?;
        patches.push(format!("--config=patch.crates-io.{name}.path={:?}", folder.display().to_string()));
    }
    patches.retain(|patch| {
        !["bevy_brisance.", "brisance-c.", "brisance-cli."].iter().any(|top| patch.contains(top))
    });
    Ok((folder("brisance-cli"), patches))
}

fn check_contents(folder: &Path) -> Result<()> {
    let manifest: toml::Table = fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
    let package = &manifest["package"];
    for key in ["description", "license", "rust-version", "keywords", "categories"] {
        ensure!(package.get(key).is_some(), "the manifest has no `{key}`");
    }
    let readme = package.get("readme").and_then(toml::Value::as_str).context("it names no readme")?;
    ensure!(folder.join(readme).is_file(), "`{readme}` is missing");
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        ensure!(
            fs::read(folder.join(licence)).ok() == Some(fs::read(licence)?),
            "`{licence}` is not the repository's"
        );
    }
    Ok(())
}

/// Runs the main job and the completions in a folder that has nothing but the installed command.
fn try_out(folder: &Path) -> Result<()> {
    let brisance = folder.join("bin/brisance");
    output(Command::new(&brisance).args(["render", "explosion", "-o", "explosion.gif"]).current_dir(folder))?;
    let gif = fs::read(folder.join("explosion.gif"))?;
    ensure!(gif.starts_with(b"GIF89a") && gif.len() > 100_000, "explosion.gif is no animation");

    let complete = r#"
        source <("$0" completions bash)
        COMP_WORDS=(brisance render --backg) COMP_CWORD=2
        _brisance brisance --backg render
        echo "${COMPREPLY[@]}"
    "#;
    expect(Command::new("bash").args(["-c", complete]).arg(brisance), "--background")
}
