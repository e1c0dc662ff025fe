//! Playing a show on a GPU.

use brisance_sim::Backend;
use brisance_wgpu::{GpuFrame, GpuSprites, Simulator, Stage, wgpu};

use super::show::Playback;
use super::{Error, Shot};

/// The most seconds that the world runs ahead of what it has heard from the GPU.
const LONGEST_STEP: f64 = 0.25;

pub(super) struct Projector {
    device: wgpu::Device,
    queue: wgpu::Queue,
    stage: Stage,
}

impl Projector {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone(), stage: Stage::new(device, queue) }
    }

    /// Hands over what the shot's camera sees at each of its moments, with the stage to draw it on.
    pub fn follow<E: From<Error>>(
        &mut self,
        mut playback: Playback,
        backend: Backend,
        shot: &Shot,
        mut take: impl FnMut(&mut Stage, GpuFrame) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut simulator = match Simulator::new(&self.device, &self.queue, &mut playback.world) {
            Err(brisance_wgpu::Error::Unsupported(_)) if backend != Backend::Gpu => {
                return playback.follow(shot, |frame| take(&mut self.stage, (*frame).into()));
            }
            other => other.map_err(Error::from)?,
        };
        let mut sprites = GpuSprites::default();
        shot.times.moments().try_for_each(|time| {
            loop {
                playback.advance_to(time.min(playback.time + LONGEST_STEP));
                simulator.wait(&mut playback.world).map_err(Error::from)?;
                if playback.time >= time {
                    break;
                }
            }
            let camera = playback.camera(shot);
            take(
                &mut self.stage,
                simulator.frame(&mut playback.world, &camera, &mut sprites).map_err(Error::from)?,
            )
        })
    }
}
