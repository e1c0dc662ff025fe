//! What an update reports.

use super::World;
use crate::InstanceId;

/// Something that happened in the last update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The instance has stopped emitting and its last particle has died. Killed ones do not report.
    Finished(InstanceId),
}

/// An instance that finished in the last update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finished {
    /// Unless it is [kept](crate::Spawn::keep), it is dead.
    pub instance: InstanceId,
    /// The host's [number](crate::Spawn::tag) for it.
    pub tag: u64,
}

#[derive(Debug, Default)]
pub struct Events {
    /// What the next update will report. A seek or a reload adds to it too, so that nothing is missed.
    pub pending: Vec<Finished>,
    finished: Vec<Finished>,
    events: Vec<Event>,
}

impl Events {
    pub fn publish(&mut self) {
        self.clear();
        self.events.extend(self.pending.iter().map(|finished| Event::Finished(finished.instance)));
        self.finished.append(&mut self.pending);
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.finished.clear();
    }
}

impl World {
    /// What happened in the last update, or in a seek or a reload before it.
    pub fn events(&self) -> &[Event] {
        &self.events.events
    }

    /// Each instance that has an [`Event::Finished`], with its tag.
    pub fn finished(&self) -> &[Finished] {
        &self.events.finished
    }
}
