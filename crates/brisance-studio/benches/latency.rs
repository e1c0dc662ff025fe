//! How soon an edit or a seek is in the picture: `cargo bench -p brisance-studio [-- SOURCE...]`.
//!
//! Each time runs from the edit or the seek until the frame has been simulated and handed to the GPU. With
//! `--wait` it runs until the GPU has drawn it and it has been read back. A seek starts from a new world, with no
//! snapshot to help it. Edits are made at the last moment with particles, in every built-in effect and every
//! effect of each SOURCE. The exit status is 1 if any takes 50 ms.

use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use brisance::raster::Scene;
use brisance::{Camera, Library};
use brisance_studio::Workspace;
use brisance_studio::document::Splice;
use brisance_studio::player::Player;
use brisance_studio::syntax::{Kind, Language, dragged, tokens};
use brisance_wgpu::{Gpu, Stage};

const TARGET: Duration = Duration::from_millis(50);
/// Each time is the median of so many.
const REPEATS: usize = 3;

struct Bench {
    workspace: Workspace,
    player: Player,
    stage: Stage,
    waits: bool,
}

impl Bench {
    /// Does what the window does between an edit and its picture.
    fn time(&mut self, change: impl FnOnce(&mut Self)) -> Result<Duration, Box<dyn Error>> {
        let started = Instant::now();
        change(self);
        self.workspace.refresh();
        self.player.follow(self.workspace.focus().and_then(|focus| focus.playable.as_ref()));
        self.player.update(0.0);
        while !self.player.is_there() {
            self.player.update(0.0);
        }
        let playable = self.player.playable().cloned().ok_or("nothing plays")?;
        let size = if self.waits { [1280, 720] } else { [16, 9] };
        let camera = Camera { viewport: size, ..Camera::look_at([0.0, 5.0, 25.0], [0.0, 3.0, 0.0]) };
        let scene =
            Scene { color_space: playable.effect.color_space, hdr: playable.effect.hdr, ..Scene::default() };
        self.stage.draw(
            self.player.world().ok_or("nothing plays")?.frame(&camera),
            &scene,
            &*playable.library,
        )?;
        let handed_over = started.elapsed();
        self.stage.read()?;
        Ok(if self.waits { started.elapsed() } else { handed_over })
    }

    fn median(&mut self, change: impl Fn(&mut Self)) -> Result<Duration, Box<dyn Error>> {
        let mut times = (0..REPEATS).map(|_| self.time(&change)).collect::<Result<Vec<_>, _>>()?;
        times.sort();
        Ok(times[REPEATS / 2])
    }

    /// Drags the last number of the effect's definition, or else adds a space.
    fn edit(&mut self) {
        let file = self.workspace.focus().map(|focus| focus.target.file.clone()).unwrap_or_default();
        let Some((document, focus)) = self.workspace.edit(&file) else { return };
        let within = focus.entry().map_or(0..0, |entry| document.range_of(&entry.definition));
        let mut tokens = tokens(document.text(), Language::of(focus.dialect, document.text())).into_iter();
        let number = tokens.rfind(|token| token.kind == Kind::Number && within.contains(&token.range.start));
        document.edit(&match number {
            Some(number) => {
                Splice::new(number.range.clone(), dragged(&document.text()[number.range], 10.0, false))
            }
            None => Splice::new(within.end..within.end, " "),
        });
        // Even an edit that changes nothing is played again.
        self.player.follow(None);
    }

    /// Returns whether all times of a set meet the target.
    fn set(&mut self, set: usize) -> Result<bool, Box<dyn Error>> {
        let (mut seeks, mut edits) = (Vec::new(), Vec::new());
        for listed in self.workspace.sets()[set].listed.clone().into_iter().filter(|listed| !listed.is_broken)
        {
            self.workspace.select(set, listed.target.clone());
            self.player.reset();
            self.player.is_playing = false;
            if self.workspace.focus().is_none_or(|focus| focus.playable.is_none()) {
                continue;
            }
            self.time(|_| ())?;
            while self.player.is_busy() {
                self.player.update(0.0);
            }
            let end = self.player.course().end.map_or(self.player.end(), |end| end - 0.05);
            let seek = |bench: &mut Self| {
                bench.player.follow(None);
                bench.player.seek(end);
            };
            seeks.push((self.median(seek)?, listed.target.name.clone()));
            edits.push((self.median(Self::edit)?, listed.target.name));
            self.workspace
                .documents_mut()
                .filter(|(_, document)| document.is_modified())
                .for_each(|(_, document)| document.revert());
        }
        println!("{}: {} effects", self.workspace.sets()[set].title, edits.len());
        Ok(report("seek", seeks) & report("edit", edits))
    }
}

fn report(what: &str, mut times: Vec<(Duration, String)>) -> bool {
    times.sort();
    let (Some((median, _)), Some((worst, name))) = (times.get(times.len() / 2), times.last()) else {
        return true;
    };
    let late = times.iter().filter(|(time, _)| *time >= TARGET).count();
    println!("  {what}: median {median:.1?}, worst {worst:.1?} ({name}), {late} over {TARGET:?}");
    late == 0
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (options, sources): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let gpu = Gpu::open()?;
    println!("on {}", gpu.adapter.get_info().name);
    let (workspace, stage) = (Workspace::new(Library::loader()), Stage::new(&gpu.device, &gpu.queue));
    let mut bench =
        Bench { workspace, player: Player::default(), stage, waits: options.contains(&"--wait".into()) };
    let mut is_quick = bench.set(0)?;
    for source in sources {
        bench.workspace.open([source])?;
        is_quick &= bench.set(1)?;
        bench.workspace.close(1);
    }
    Ok(if is_quick { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
