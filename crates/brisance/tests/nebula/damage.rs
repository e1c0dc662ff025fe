//! Files that are cut short or corrupt.

use crate::*;

fn errors(library: &Library) -> Vec<String> {
    library.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).map(ToString::to_string).collect()
}

fn with_mesh(name: &str, content: &[u8]) -> Library {
    project(text(2, &format!(".setmesh meshes:{name}")), &[(&format!("meshes/{name}"), content)], TICK)
}

#[test]
fn every_prefix_of_a_mesh_is_an_error_that_names_it() {
    for name in ["point.nvx2", "point-packed.nvx2", "triangle.n3d2"] {
        let whole = bytes(&format!("export/meshes/{name}"));
        let needed = if name.ends_with("n3d2") { whole.trim_ascii_end().len() } else { whole.len() };
        for length in 0..needed {
            let errors = errors(&with_mesh(name, &whole[..length]));
            assert!(
                matches!(&errors[..], [only] if only.contains(&format!("`meshes/{name}`"))),
                "{length}: {errors:?}"
            );
        }
        assert_eq!(codes(&with_mesh(name, &whole[..needed])), [""; 0]);
    }
}

#[test]
fn every_prefix_of_a_binary_scene_is_reported() {
    let whole = bytes("export/gfxlib/gen2-binary.n2");
    let mut between_records = 0;
    for length in 0..whole.len() {
        let library = project(&whole[..length], &[], TICK);
        match &errors(&library)[..] {
            [only] => assert!(only.contains("`gfxlib/test.n2` ends within"), "{only}"),
            [] => {
                between_records += 1;
                assert!(
                    codes(&library).iter().any(|code| ["truncated", "no-emitter"].contains(code)),
                    "{length}"
                );
            }
            several => panic!("{several:?}"),
        }
    }
    assert!(between_records < 30);
}

#[test]
fn every_prefix_of_a_text_scene_loads_or_is_a_syntax_error() {
    for form in ["tcl", "lua", "python"] {
        let whole = bytes(&format!("export/gfxlib/gen1-{form}.n2"));
        for length in 1..whole.len() {
            let library = project(&whole[..length], &[], TICK);
            let mut errors = library.reader_diagnostics().iter().filter(|found| found.is_error());
            assert!(errors.all(|error| error.message.contains("never closed")), "{length} of {form}");
        }
    }
}

/// Whatever loads must also compile and run.
#[track_caller]
fn assert_sound(library: &Library) {
    assert!(!codes(library).contains(&"invalid-effect"), "{:?}", errors(library));
    if let Ok(effect) = library.get("test") {
        let mut world =
            World::with_settings(brisance::Settings { max_particles: 2000, ..Default::default() });
        let added = world.add(effect).unwrap();
        world.spawn(added, Spawn::at([0.0; 3]));
        world.update(0.5);
    }
}

#[test]
fn corrupt_bytes_do_no_harm() {
    for (name, is_mesh) in
        [("gfxlib/gen1-binary.n2", false), ("meshes/point.nvx2", true), ("meshes/point-packed.nvx2", true)]
    {
        let whole = bytes(&format!("export/{name}"));
        for (index, byte) in (0..whole.len())
            .flat_map(|index| [(index, 0x7f), (index, 0xff)])
            .step_by(if is_mesh { 1 } else { 5 })
        {
            let mut corrupt = whole.clone();
            corrupt[index] = byte;
            assert_sound(&if is_mesh { with_mesh("m.nvx2", &corrupt) } else { project(corrupt, &[], TICK) });
        }
    }
}

#[test]
fn extreme_numbers_do_no_harm() {
    let shared = "emissionduration:1 activitydistance:1 position:3 scale:3 euler:3 quat:4 emissionfrequency:9 particlelifetime:9
        particlestartvelocity:9 particlerotationvelocity:9 particlealpha:9 particlergb:14 particleairresistance:9
        particlevelocityfactor:9";
    let own = [
        "particlescale:9 particleweight:9 particlesidevelocity1:9 spreadangle:1 birthdelay:1 startrotation:1 globalscale:1",
        "particlesize:9 particlemass:9 particlespreadmin:9 particlespreadmax:9 timemanipulator:9 gravity:1 startdelay:1
         startrotationmin:1 particlevelocityrandomize:1 particlesizerandomize:1 precalctime:1 particlestretch:1",
    ];
    for (generation, own) in (1..).zip(own) {
        for pattern in [&["3e38"][..], &["-3e38", "3e38"], &["1e-44", "0"], &["0"], &["-1"]] {
            let command = |entry: &str| {
                let (name, count) = entry.split_once(':').unwrap();
                let mut words: Vec<_> =
                    pattern.iter().copied().cycle().take(count.parse().unwrap()).collect();
                words.iter_mut().filter(|_| count == "9").skip(8).for_each(|modulation| *modulation = "1");
                format!(".setmesh meshes:triangle.n3d2; .set{name} {}\n", words.join(" "))
            };
            let commands: Vec<_> =
                shared.split_whitespace().chain(own.split_whitespace()).map(command).collect();
            commands
                .iter()
                .chain([&commands.concat()])
                .for_each(|commands| assert_sound(&changed(generation, commands)));
        }
    }
    let library =
        changed(2, ".settiletexture 2000000000; .setparticlestretch 1; .setstretchdetail 2000000000");
    assert_eq!(codes(&library), ["limit", "limit"]);
    assert_sound(&library);
}
