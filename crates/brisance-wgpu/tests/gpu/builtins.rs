//! Every built-in effect looks as it does in software, from the CPU's frames and simulated on the GPU.

use brisance::render::{Request, Show, When};
use brisance::{Backend, Image, Library, Settings, Spawn};

use crate::compare::Tolerance;
use crate::{gpu, shots};

/// Half of them, so that two threads can share the work.
fn agree(ground: bool) {
    let (gpu, library) = (gpu(), Library::builtin());
    let mut rig = shots::Rig::new(&gpu);
    let half = library.entries().iter().skip(ground.into()).step_by(2);
    let faults: Vec<_> = half
        .flat_map(|entry| shots::faults(&mut rig, &library, &entry.name, ground).expect("it shows"))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_other_builtin_agrees_in_the_air() {
    agree(false);
}

#[test]
fn the_rest_agree_on_the_ground() {
    agree(true);
}

#[test]
fn a_show_plays_the_same_shot_on_a_gpu() {
    let (gpu, library) = (gpu(), Library::builtin());
    let mut show = Show::new(&library, Settings { backend: Backend::Gpu, ..Settings::default() });
    show.add("grenade", Spawn::at([0.0; 3])).unwrap();
    let when = When::Animation { start: Some(0.0), duration: Some(1.5), fps: 2.0 };
    let shot = show.plan(&Request { size: [128, 96], when, ground: true, ..Request::default() }).unwrap();
    let play = |show: &mut Show| {
        let mut pictures = Vec::new();
        let mut keep = |image: &Image| {
            pictures.push(image.clone());
            Ok::<_, brisance::render::Error>(())
        };
        show.play(&shot, &mut keep).unwrap();
        show.play_light(&shot, |light| keep(light.image)).unwrap();
        pictures
    };
    let expected = play(&mut show);
    show.use_gpu(&gpu.device, &gpu.queue);
    let found = play(&mut show);
    assert!(found.len() == 6 && found != expected);
    for (index, (found, expected)) in found.iter().zip(&expected).enumerate() {
        Tolerance::EFFECTS.assert(&format!("show {index}"), found, expected);
    }
}
