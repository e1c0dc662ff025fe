//! Pictures, animations and sprite sheets of the selected effect, made on another thread.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use brisance::render::bake::{Alpha, Arrangement, Bake, Layout};
use brisance::render::{Background, Film, Output, Request, Show, Viewpoint, When};
use brisance::{Settings, Spawn};

use crate::job::{Job, Wake};
use crate::workspace::Playable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Picture,
    Animation,
    Sheet,
}

/// What the user chooses. It is kept from one export to the next.
#[derive(Clone, Debug)]
pub struct Choices {
    pub kind: Kind,
    pub size: [u32; 2],
    pub cell: [u32; 2],
    /// Whether the camera is the viewport's, rather than one that is chosen to show the effect well.
    pub as_in_viewport: bool,
    pub transparent: bool,
    pub fps: f64,
    pub frames: u32,
    pub looping: bool,
    pub packed: bool,
    pub premultiplied: bool,
    pub supersample: u32,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            kind: Kind::Picture,
            size: [1280, 720],
            cell: [256, 256],
            as_in_viewport: true,
            transparent: false,
            fps: 25.0,
            frames: 64,
            looping: false,
            packed: false,
            premultiplied: false,
            supersample: 1,
        }
    }
}

/// What the window shows at the moment of an export.
pub struct View {
    pub playable: Arc<Playable>,
    pub spawn: Spawn,
    pub viewpoint: Viewpoint,
    pub time: f64,
    pub duration: f64,
    pub background: [f32; 3],
    pub ground: bool,
    pub shake: bool,
    pub film: Film,
}

/// What an export's thread and the window share.
#[derive(Default)]
struct Progress {
    frames_done: AtomicU32,
    frames: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    fn count_frame(&self) -> ControlFlow<()> {
        self.frames_done.fetch_add(1, Ordering::Relaxed);
        if self.is_cancelled.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// How an export ended. Only one that is written has changed any file.
pub enum Outcome {
    Written,
    Cancelled,
    Failed(String),
}

/// An export that is under way. Dropping it cancels it.
pub struct Export {
    pub name: String,
    progress: Arc<Progress>,
    job: Option<Job<Outcome>>,
}

impl Export {
    pub fn start(choices: Choices, view: View, path: PathBuf, wake: &Wake) -> Self {
        let (progress, name) =
            (Arc::<Progress>::default(), path.file_name().unwrap_or_default().display().to_string());
        let theirs = progress.clone();
        let work = move || match write(&choices, view, path, &theirs) {
            Ok(()) => Outcome::Written,
            Err(_) if theirs.is_cancelled.load(Ordering::Relaxed) => Outcome::Cancelled,
            Err(error) => Outcome::Failed(error.to_string()),
        };
        Self { name, progress, job: Some(Job::start(wake, work)) }
    }

    pub fn share_done(&self) -> f32 {
        let Progress { frames_done, frames, .. } = &*self.progress;
        frames_done.load(Ordering::Relaxed) as f32 / frames.load(Ordering::Relaxed).max(1) as f32
    }

    /// Has it end after the frame that it is drawing.
    pub fn cancel(&self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn finish(&mut self) -> Option<Outcome> {
        Job::finish(&mut self.job)
            .or_else(|| self.job.is_none().then(|| Outcome::Failed("the export broke off".into())))
    }
}

impl Drop for Export {
    /// It waits, or a program that quits would leave the export's temporary files behind.
    fn drop(&mut self) {
        self.cancel();
        self.job.take().into_iter().for_each(Job::join);
    }
}

fn write(choices: &Choices, view: View, path: PathBuf, progress: &Progress) -> Result<(), Box<dyn Error>> {
    // One core is left to the window.
    let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
    let mut show = Show::new(&view.playable.library, Settings { threads, ..Settings::default() });
    show.add(&view.playable.name, view.spawn)?;
    let viewpoint = choices.as_in_viewport.then_some(view.viewpoint);
    let mut request = Request {
        size: choices.size,
        when: When::Still { at: Some(view.time) },
        camera: viewpoint.map(|viewpoint| viewpoint.position),
        look_at: viewpoint.map(|viewpoint| viewpoint.look_at),
        background: if choices.transparent {
            Background::Transparent
        } else {
            Background::Color(view.background)
        },
        ground: view.ground && !choices.transparent,
        shake: view.shake,
        film: view.film,
        ..Request::default()
    };
    if choices.kind == Kind::Sheet {
        let alpha = if choices.premultiplied { Alpha::Premultiplied } else { Alpha::Straight };
        let Choices { frames, looping, supersample, .. } = *choices;
        let bake = Bake { frames: Some(frames), looping, supersample, alpha, ..Bake::default() };
        let plan = show.plan_bake(&Request { size: choices.cell, ..request }, &bake)?;
        progress.frames.store(plan.frames(), Ordering::Relaxed);
        let cells = show.bake(&plan, 0..plan.frames(), || progress.count_frame())?;
        let arrangement = if choices.packed { Arrangement::Packed } else { Layout::default().arrangement };
        return Ok(cells.arrange(&Layout { arrangement, ..Layout::default() })?.save(path)?);
    }
    if choices.kind == Kind::Animation {
        request.when = When::Animation { start: Some(0.0), duration: Some(view.duration), fps: choices.fps };
    }
    let output = Output::new(path)?;
    output.check(&request)?;
    let shot = show.plan(&request)?;
    progress.frames.store(shot.times.count(), Ordering::Relaxed);
    Ok(show.save_unless_cancelled(&shot, &output, |_| progress.count_frame())?)
}
