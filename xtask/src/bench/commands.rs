//! Times the `brisance` commands on a small input, on the corpus's largest folder, and on ten copies of that.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::Program;
use crate::corpus::Shared;

const LARGEST: &str = "corpus/torque";
/// A folder within it, and the effect there that is drawn at every size.
const SMALL: &str = "seed-examples";
const EFFECT: &str = "0/seed-examples/mushroom.cs:Example2Cloud";
const COPIES: usize = 10;

/// The gallery's previews are tiny and short, so that ten thousand of them take about a minute.
const COMMANDS: [&str; 6] = [
    "list",
    "check",
    "convert -o OUT",
    "render -e EFFECT -o OUT/a.gif",
    "bake -e EFFECT -o OUT/a.png",
    "gallery --size 48x36 --duration 0.5 --fps 8 -o OUT",
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    program: Program,
}

struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    megabytes: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let program = arguments.program.path()?;
    let (largest, scratch) = (arguments.shared.folder.join(LARGEST), tempfile::tempdir()?);
    let inputs = ["small", "once", "many"].map(|name| scratch.path().join(name));
    copy(&largest.join(SMALL), &inputs[0].join("0").join(SMALL))?;
    copy(&largest, &inputs[1].join("0"))?;
    (0..COPIES).try_for_each(|number| copy(&largest, &inputs[2].join(number.to_string())))?;

    println!("| Command | Small | 1x | {COPIES}x | Time grows | CPU time grows | Memory grows |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for words in COMMANDS {
        let [small, once, many] = inputs.each_ref().map(|input| {
            let output = tempfile::tempdir_in(&scratch)?;
            let mut command = Command::new(&program);
            for word in words.split(' ') {
                match word.strip_prefix("OUT") {
                    Some(file) => command.arg(output.path().join(file.trim_start_matches('/'))),
                    None => command.arg(if word == "EFFECT" { EFFECT } else { word }),
                };
            }
            let cost = measure(command.arg(input))?;
            let has_written = output.path().read_dir()?.next().is_some();
            ensure!(has_written == words.contains("OUT"), "{command:?} wrote nothing");
            Ok(cost)
        });
        let (small, once, many) = (small?, once?, many?);
        let cells =
            [&small, &once, &many].map(|cost| format!("{:.2} s, {:.0} MB", cost.seconds, cost.megabytes));
        println!(
            "| `{}` | {} | {:.1}x | {:.1}x | {:.1}x |",
            words.split(' ').next().unwrap_or_default(),
            cells.join(" | "),
            many.seconds / once.seconds,
            many.cpu_seconds / once.cpu_seconds,
            many.megabytes / once.megabytes
        );
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry.with_context(|| format!("cannot read `{}`", from.display()))?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?
        } else {
            _ = fs::copy(entry.path(), target)?
        }
    }
    Ok(())
}

/// Runs a command to its end. The status may be 1, since real files have errors.
fn measure(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let id = child.with_context(|| format!("cannot run {:?}", command.get_program()))?.id() as libc::pid_t;
    // SAFETY: `rusage` holds only integers, for which zero is a value.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live values of the right type, and nothing else waits for this child.
    let waited = unsafe { libc::wait4(id, &mut status, 0, &mut usage) };
    ensure!(waited == id && libc::WIFEXITED(status) && libc::WEXITSTATUS(status) <= 1, "{command:?} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_vendor = "apple") { 1.0 } else { 1024.0 };
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        megabytes: usage.ru_maxrss as f64 * unit / 1e6,
    })
}
