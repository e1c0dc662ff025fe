//! Nebula2 scenes.

use brisance::formats::nebula::limits;

use crate::*;

const HEADER: &str = "# $parser:ntclserver$ $class:ntransformnode$\n";
const EMITTER: &str = "new nparticleshapenode2 e; sel e; .setmesh m\n";

/// Some copies of a scene, with a mesh `m` and a native effect `fine`.
fn scenes(count: usize, body: &str, mesh: Vec<u8>) -> Library {
    let scenes = (0..count).map(|n| (format!("{n}.n2"), format!("{HEADER}{body}").into()));
    load_folder(scenes.chain([("m".into(), mesh), ("z.fx.toml".into(), FINE.into())]))
}

fn scene(body: &str) -> Library {
    scenes(1, body, mesh(1))
}

/// A binary mesh of one vertex, which some triangles use.
fn mesh(triangles: usize) -> Vec<u8> {
    let count = triangles as u32;
    let words = [1, 1, 3, count, 0, 1, 0, 1, 0, count, 0, 0, 0, 0, 0].map(u32::to_le_bytes);
    [b"2XVN", words.as_flattened(), &vec![0; triangles * 6]].concat()
}

#[test]
fn the_nodes_of_a_scene() {
    within(50, || {
        let emitters = each(limits::EMITTERS + 1, |n| format!("new nparticleshapenode e{n}\n"));
        assert_contained(&scene(&emitters), limits::EMITTERS);
        assert_contained(
            &scene(&format!("new ntransformnode {}", "a/".repeat(limits::NODES))),
            limits::NODES,
        );
    });
}

#[test]
fn commands() {
    within(10, || {
        assert_eq!(
            scene(&format!(".setposx {}", "[{".repeat(100_000))).reader_diagnostics()[0].code,
            "syntax"
        );
        assert_contained(&scene(&format!("{EMITTER}.setposx {}", "1 ".repeat(500_000))), limits::ARGUMENTS);
        assert_contained(&scene(&format!("{EMITTER}.setprecalctime 1e9")), limits::WARM_UP_STEPS);
    });
}

#[test]
fn assigns_that_lead_to_assigns() {
    within(10, || {
        let finds_through = |count: usize| {
            let mut reader = brisance::formats::nebula::Nebula::default();
            (1..count).for_each(|n| reader.assigns.set(&format!("a{n}"), &format!("a{}:", n + 1)));
            reader.assigns.set(&format!("a{count}"), "meshes");
            let files = [("a.n2", format!("{HEADER}{EMITTER}.setmesh a1:m").into()), ("meshes/m", mesh(1))];
            let files: HashMap<_, _> = files.map(|(name, bytes)| (name.to_owned(), bytes)).into();
            let library =
                Library::loader().reader(reader).source(Source::host(Arc::new(files), "")).load_anyway();
            library.reader_diagnostics().iter().all(|found| found.code != "missing-mesh")
        };
        assert_eq!([limits::ASSIGN_DEPTH, limits::ASSIGN_DEPTH + 1].map(finds_through), [true, false]);
    });
}

#[test]
fn meshes() {
    within(100, || {
        let padded =
            |bytes: u64| mesh(1).into_iter().chain(std::iter::repeat(0)).take(bytes as usize).collect();
        assert_contained(&scenes(1, EMITTER, padded(limits::MESH_BYTES + 1)), mib(limits::MESH_BYTES));
        assert_contained(&scenes(20, EMITTER, padded(limits::MESH_BYTES)), mib(limits::TOTAL_BYTES));
        let most = brisance::effect::limits::SURFACE_TRIANGLES;
        assert_contained(&scenes(1, EMITTER, mesh(most + 1)), most);
        assert_contained(&scenes(30, EMITTER, mesh(most)), limits::TOTAL_TRIANGLES);
    });
}
