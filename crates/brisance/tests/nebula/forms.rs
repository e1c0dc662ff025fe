//! The four forms of a file, and what is said about mistakes in them.

use brisance::convert::Conversion;
use brisance::stats::Survey;

use crate::*;

#[test]
fn all_forms_load_equal() {
    for generation in ["gen1", "gen2"] {
        for form in ["binary", "lua", "python"] {
            let library = scene(&format!("{generation}-{form}"));
            assert_eq!(effect(&library), effect(&scene(&format!("{generation}-tcl"))), "{generation} {form}");
            assert_eq!(codes(&library), [""; 0]);
        }
    }
}

#[test]
fn a_file_is_one_scene_whatever_it_is_called() {
    for form in ["tcl", "binary", "lua", "python"] {
        let file = Source::memory("smoke.dat", bytes(&format!("export/gfxlib/gen2-{form}.n2")));
        let library = Library::loader().source(file).load().unwrap();
        let [entry] = library.entries() else { panic!("{:?}", library.entries()) };
        assert_eq!((&*entry.name, entry.dialect, entry.kind), ("smoke", "nebula", "scene"));
    }
}

#[test]
fn late_commands_are_accepted_and_animators_skipped() {
    let library = scene("gen2-late-binary");
    assert_eq!((effect(&library).layers.len(), codes(&library)), (1, vec!["ignored"]));
    assert!(library.diagnostics()[0].message.contains("nfloatanimator"));
}

#[test]
fn files_play_however_they_were_saved() {
    for form in ["tcl", "lua", "python"] {
        let clean = String::from_utf8(bytes(&format!("export/gfxlib/gen2-{form}.n2"))).unwrap();
        let wide: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let stray = [&clean.as_bytes()[..3], b"\xe4\xff", &clean.as_bytes()[3..]].concat();
        let plain = [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n") + "\x1a",
            clean.replace('\n', "\r"),
            clean.trim().into(),
        ];
        for saved in plain.map(String::into_bytes).into_iter().chain([wide, stray]) {
            let library = project(saved, &[], TICK);
            assert_eq!((effect(&library), codes(&library)), (effect(&scene("gen2-tcl")), vec![]));
        }
    }
}

#[test]
fn tcl_has_many_spellings() {
    let expected = changed(2, ".setloop true; .setgravity -2; .setmesh meshes:triangle.n3d2");
    for commands in [
        "setloop yes; setgravity -2.0e0; setmesh {meshes:triangle.n3d2}",
        "sel ..\n e.setloop 1\n /e.setgravity \\\n -2\n e/../e.setmesh \"Meshes:.\\\\Triangle.N3D2\"",
        "sel ..; new nparticleshapenode2 e; sel e; .setloop ON ;# a note\n.setgravity {-2}; .setmesh export:meshes/triangle.n3d2",
        ".setloop true; .setgravity -2; .setmesh meshes:triangle.n3d2; .setlocalbox 1.#QNAN0 0 0 0 0 0; .setvector MatDiffuse 1 0 0 1",
    ] {
        let library = changed(2, commands);
        assert_eq!((effect(&library), codes(&library)), (effect(&expected), vec![]), "{commands}");
    }
}

#[test]
fn a_faulty_command_is_skipped_with_a_warning() {
    for (command, code, words) in [
        (".setgravity $pull", "unsupported", "`$` variable"),
        (".setgravity [expr {1 + [exec touch x]}]", "unsupported", "`[...]`"),
        ("if {1} {\n .setgravity 3\n}", "unsupported", "`if`"),
        (".setgravty 3", "unknown-command", "did you mean `setgravity`?"),
        (".setspreadangle 3", "unknown-command", "belongs to `nparticleshapenode`"),
        (".setgravity 1 2", "bad-arguments", "takes 1 argument, not 2"),
        (".setgravity inf", "bad-arguments", "`inf` is not a finite number"),
        (".settiletexture 2.0", "bad-arguments", "not a whole number"),
        (".setloop maybe", "bad-arguments", "true or false"),
        ("sel ../f; .setgravity 3", "unknown-node", "no node `../f`"),
        ("new nparticleshapnode2 f", "unknown-class", "did you mean `nparticleshapenode2`?"),
        ("new ntransformnode", "bad-arguments", "a class and a name"),
    ] {
        let library = changed(2, command);
        assert_eq!((effect(&library), codes(&library)), (effect(&changed(2, "")), vec![code]), "{command}");
        let warning = library.diagnostics().remove(0);
        assert!(warning.to_string().contains(words) && !warning.is_error(), "{warning}");
        assert_eq!(warning.location.line(), text(2, "").lines().count());
    }
}

#[test]
fn lua_and_python_are_never_run() {
    for (form, statement) in [
        ("lua", "os.execute('touch x')"),
        ("lua", "for i = 1, 9 do"),
        ("python", "import os"),
        ("python", "print(2 * 3)"),
    ] {
        let library = project(
            [bytes(&format!("export/gfxlib/gen1-{form}.n2")), format!("\n{statement}\n").into()].concat(),
            &[],
            TICK,
        );
        assert_eq!((effect(&library), codes(&library)), (effect(&scene("gen1-tcl")), vec!["unsupported"]));
    }
    assert_eq!(codes(&project("# $parser:nrubyserver$ $class:ntransformnode$", &[], TICK)), ["unsupported"]);
}

fn bad(name: &str) -> Library {
    project(bytes(&format!("bad/{name}.n2")), &[], TICK)
}

#[test]
fn what_the_engine_refuses_loads_with_a_warning() {
    for (name, code) in [
        ("no-header", "missing-header"),
        ("eight-arguments", "bad-arguments"),
        ("unknown-command", "unknown-command"),
    ] {
        let library = bad(name);
        assert_eq!(codes(&library), [code]);
        assert!(!library.diagnostics()[0].is_error());
        // The unknown command stands where the size should be.
        let expected =
            changed(1, if name == "unknown-command" { ".setparticlescale 0 0 0 0 0 0 0 0 0" } else { "" });
        assert_eq!(effect(&library), effect(&expected), "{name}");
    }
}

#[test]
fn errors_name_their_cause() {
    for (library, words) in [
        (bad("group-out-of-range"), "`meshes/point.n3d2` has 1 group"),
        (bad("truncated"), "`gfxlib/test.n2` ends within this record, after 648 bytes"),
        (bad("truncated"), "at byte 6"),
        (changed(1, ".setmesh \"meshes:point"), "this `\"` is never closed"),
    ] {
        let [error] = &library.diagnostics()[..] else { panic!("{:?}", library.diagnostics()) };
        assert!(error.is_error() && error.message.contains(words), "{error}");
        assert!(library.get("test").is_err());
    }
}

#[test]
fn converted_scenes_play_the_same() {
    let bench = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bench/nebula");
    let (library, folder) =
        (Library::loader().sources([case("export"), bench]).load().unwrap(), tempfile::tempdir().unwrap());
    Conversion::new(&library, library.entries()).write(folder.path().join("out")).unwrap();
    let (converted, survey) = (
        Library::load(folder.path().join("out")).unwrap(),
        Survey { times: vec![0.5, 1.5], ..Survey::default() },
    );
    assert!(library.entries().len() > 11);
    for entry in library.entries() {
        let [before, after] =
            [&library, &converted].map(|library| survey.measure(library.compiled(&entry.name).unwrap()));
        assert!(before == after, "{}", entry.name);
    }
}

#[test]
fn what_an_emitter_does_not_use_is_left_out() {
    let plain = format!(
        ".setparticleairresistance {0}; .setparticlerotationvelocity {0}; .setparticleweight {0}; .setparticlevelocityfactor {1}",
        level(0.0),
        level(1.0)
    );
    let written = brisance::formats::native::write([("test", effect(&changed(1, &plain)))]);
    for word in [
        "wind",
        "travel",
        "rotation",
        "gravity",
        "surface",
        "phase",
        "vars",
        "direction",
        "offset",
        "warm_up",
    ] {
        assert!(!written.contains(word), "`{word}` in {written}");
    }
}
