//! A sample of each dialect's real effects has the same particles on a GPU as on the CPU, and looks the same.
//!
//! `BRISANCE_SHARED=DIR cargo test -p brisance-wgpu --test gpu_corpus` reads `DIR/corpus/DIALECT/PROJECT`.

#[path = "gpu/checked.rs"]
#[expect(dead_code, reason = "the `gpu` tests use the rest")]
mod checked;
#[path = "gpu/compare.rs"]
#[expect(dead_code, reason = "the `gpu` tests use the rest")]
mod compare;
#[path = "gpu/shots.rs"]
mod shots;
#[path = "gpu/simulation/twins.rs"]
#[expect(dead_code, reason = "the `gpu` tests use the rest")]
mod twins;

use std::path::PathBuf;

use brisance::{Backend, Library};

/// Takes so many effects from each project, evenly spread, of which at least `least` in all must show.
fn agree(dialect: &str, each: usize, least: usize) {
    let shared =
        std::env::var_os("BRISANCE_SHARED").expect("BRISANCE_SHARED names the folder that holds `corpus`");
    let corpus = PathBuf::from(shared).join("corpus").join(dialect);
    let entries =
        corpus.read_dir().unwrap_or_else(|error| panic!("cannot read `{}`: {error}", corpus.display()));
    let mut projects: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    projects.sort();

    let gpu = checked::gpu();
    let (mut rig, mut shown) = (shots::Rig::new(&gpu), Vec::new());
    let (mut twins, mut simulated) = (twins::Twins::new(&gpu, Backend::Gpu), 0);
    for project in projects {
        let library = Library::loader().source(project).load_anyway();
        let sample = library.entries().iter().step_by(library.entries().len().div_ceil(each).max(1));
        let playable = sample.filter(|entry| library.is_playable(entry));
        for entry in playable.clone() {
            let verdict = twins.audition(library.get(&entry.name).unwrap());
            println!("{}: {verdict:?}", entry.name);
            assert!(verdict.holds(), "{}: {verdict:?}", entry.name);
            simulated += usize::from(verdict.from_gpu > 0);
        }
        shown.extend(playable.filter_map(|entry| shots::faults(&mut rig, &library, &entry.name, false)));
    }
    assert!(simulated >= least, "only {simulated} effects ran on the GPU");
    assert!(shown.len() >= least, "only {} effects show", shown.len());
    assert!(shown.iter().all(Vec::is_empty), "{}", shown.concat().join("\n"));
}

#[test]
fn nebula() {
    agree("nebula", 3, 3);
}

#[test]
fn ogre() {
    agree("ogre", 1, 15);
}

#[test]
fn oolite() {
    agree("oolite", 3, 3);
}

#[test]
fn torque() {
    agree("torque", 2, 10);
}
