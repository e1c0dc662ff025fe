//! Plays a show into an output's files.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use brisance_effect::{Audio, Image};

use super::{Encoder, Format, Output, Sink, exr, folder_of, gif, mp4, png, wav};
use crate::render::{Error, Shot, Show};
use crate::staging::{Staging, WriteError};

type Progress<'a> = &'a mut dyn FnMut(&Image) -> ControlFlow<()>;

pub fn save(show: &mut Show, shot: &Shot, output: &Output, progress: Progress) -> Result<(), Error> {
    shot.times.check(shot.size)?;
    output.check_holds((shot.times.count() > 1).then_some(shot.times.fps), shot.background)?;
    let mut job = Job { shot, output, staging: Staging::new(folder_of(&output.path))?, progress };
    let staged_audio = output.audio.as_ref().map(|(path, audio)| stage_audio(path, audio)).transpose()?;
    match output.format {
        Format::Sequence | Format::Exr | Format::ExrSequence => job.stills(show),
        Format::Png | Format::Apng | Format::Gif => job.pictures(show),
        Format::Mp4 => job.video(show),
    }?;
    job.staging.commit()?;
    Ok(staged_audio.map_or(Ok(()), Staging::commit)?)
}

struct Job<'a> {
    shot: &'a Shot,
    output: &'a Output,
    staging: Staging,
    progress: Progress<'a>,
}

impl Job<'_> {
    /// A file for each frame.
    fn stills(&mut self, show: &mut Show) -> Result<(), Error> {
        let (shot, output, mut number) = (self.shot, self.output, 0);
        let mut stage = |image: &Image, write: &dyn Fn(&mut Sink) -> io::Result<()>| {
            let mut sink = BufWriter::new(self.staging.create(output.file_name(number))?);
            self.check(write(&mut sink).and_then(|()| sink.flush()))?;
            number += 1;
            self.report(image)
        };
        if output.format == Format::Sequence {
            show.play(shot, |image| stage(image, &|sink| png::write_still(sink, image, shot)))
        } else {
            show.play_light(shot, |light| stage(light.image, &|sink| exr::write(sink, light)))
        }
    }

    /// One PNG or GIF for all frames.
    fn pictures(&mut self, show: &mut Show) -> Result<(), Error> {
        let (shot, format) = (self.shot, self.output.format);
        let mut sink = BufWriter::new(self.staging.create(self.output.file_name(0))?);
        let encoder = if format == Format::Gif {
            gif::encoder(&mut sink, shot, gif::survey(show, shot)?, show.settings.threads.max(1))
        } else {
            png::encoder(&mut sink, shot, format == Format::Apng || shot.times.count() > 1)
        };
        self.encode(show, encoder)?;
        self.check(sink.flush())
    }

    fn video(&mut self, show: &mut Show) -> Result<(), Error> {
        let shot = self.shot;
        let sound = (show.has_sounds() && shot.times.duration > 0.0).then(|| show.mix(shot)).transpose()?;
        let encoder = mp4::encoder(&self.staging.reserve(self.output.file_name(0))?, shot, sound.as_ref());
        self.encode(show, encoder)
    }

    fn encode(&mut self, show: &mut Show, encoder: io::Result<Box<dyn Encoder + '_>>) -> Result<(), Error> {
        let mut encoder = self.check(encoder)?;
        show.play(self.shot, |image| self.check(encoder.add(image)).and_then(|()| self.report(image)))?;
        self.check(encoder.finish())
    }

    fn report(&mut self, image: &Image) -> Result<(), Error> {
        if (self.progress)(image).is_break() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn check<T>(&self, written: io::Result<T>) -> Result<T, Error> {
        Ok(written.map_err(|error| WriteError(self.output.path.clone(), error))?)
    }
}

fn stage_audio(path: &Path, audio: &Audio) -> Result<Staging, WriteError> {
    let mut staging = Staging::new(folder_of(path))?;
    let file = staging.create(path.file_name().unwrap_or_default())?;
    wav::write(file, audio).map_err(|error| WriteError(path.into(), error))?;
    Ok(staging)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::{Request, When};
    use crate::{Library, Settings, Spawn};

    #[test]
    fn a_cancelled_save_changes_no_file() {
        let (library, folder) = (Library::builtin(), tempfile::tempdir().unwrap());
        let mut show = Show::new(&library, Settings::default());
        show.add("sparks", Spawn::at([0.0; 3])).unwrap();
        let when = When::Animation { start: None, duration: Some(0.5), fps: 10.0 };
        let shot = show.plan(&Request { size: [8, 8], when, ..Request::default() }).unwrap();
        for name in ["a.gif", "a.apng", "%d.png", "%d.exr"] {
            let (output, mut seen) = (Output::new(folder.path().join(name)).unwrap(), 0);
            let outcome = show.save_unless_cancelled(&shot, &output, |_| {
                seen += 1;
                if seen == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            assert!(matches!(outcome, Err(Error::Cancelled)) && seen == 3, "{name}");
            assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{name}");
        }
    }
}
