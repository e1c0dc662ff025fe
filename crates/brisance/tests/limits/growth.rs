//! Many copies of a project, whose names all clash, cost no more each than a few.

use brisance::formats::limits::NAMESAKES;

use crate::caps::peak_of;
use crate::*;

/// Each has one effect.
const PROJECTS: [&[(&str, &str)]; 3] = [
    &[
        ("a.material", "material M { technique { pass { texture_unit { texture a.png } } } }"),
        ("a.particle", "particle_system A { material M }"),
    ],
    &[
        ("a.cs", "datablock ParticleEmitterData(E) { particles = P; };"),
        ("b.cs", "datablock ParticleData(P) { textureName = \"./A\"; };"),
    ],
    &[("explosions.plist", "{ e = { count = 3; }; }")],
];

/// Each copy is a folder or an archive. Its effect must use its own texture, if it has one.
fn load_copies(project: &[(&str, &str)], count: usize, is_archived: bool) {
    let files: Vec<_> =
        project.iter().map(|(name, text)| (*name, text.as_bytes())).chain([("a.png", IMAGE)]).collect();
    let archive = zip(files.iter().copied());
    let copy = |n: usize| match is_archived {
        true => vec![(format!("{n}.zip"), archive.clone())],
        false => files.iter().map(|(name, bytes)| (format!("{n}/{name}"), bytes.to_vec())).collect(),
    };
    let library = load_folder((0..count).flat_map(copy));
    assert_eq!(library.entries().len(), count);
    for entry in library.entries() {
        let (folder, _) = entry.definition.file().split_once('/').unwrap();
        entry.effect.clone().unwrap().visit_textures(|name| {
            assert!(*name == format!("{folder}/a.png") || name == "builtin:cloud", "{name} in {folder}");
        });
    }
}

#[test]
fn memory_grows_no_faster_than_the_files() {
    for project in PROJECTS {
        // Tables grow by doubling, so that only powers of two compare exactly.
        let [few, many] =
            [2, 32].map(|crowds| peak_of(move || load_copies(project, crowds * NAMESAKES, false)));
        assert!(many <= 17 * few, "{few} and {many} bytes");
    }
}

#[test]
fn thousands_of_archives_each_find_their_own_files() {
    within(100, || PROJECTS[..2].iter().for_each(|project| load_copies(project, 3000, true)));
}
