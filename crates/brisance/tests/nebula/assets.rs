//! Assigns, and the meshes and textures that they lead to.

use brisance::formats::nebula::{Assigns, Nebula};

use crate::*;

/// A mesh of one point, whose place tells which file was found.
fn point_at(x: u8) -> Vec<u8> {
    String::from_utf8(bytes("export/meshes/point.n3d2")).unwrap().replace("v 0 ", &format!("v {x} ")).into()
}

/// The index of the mesh that a scene finds.
fn found(written: &str, overrides: &[(&str, &str)]) -> Option<usize> {
    const MESHES: [&str; 6] = [
        "meshes/a.n3d2",
        "game/export_win32/meshes/a.n3d2",
        "game/export_win32/gfxlib/fx/a.n3d2",
        "game/data/a.n3d2",
        "mod/export/meshes/a.n3d2",
        "loose/b.n3d2",
    ];
    let mut assigns = Assigns::default();
    overrides.iter().for_each(|(name, folder)| assigns.set(name, folder));
    let scene =
        Source::memory("game/export_win32/gfxlib/fx/test.n2", text(1, &format!(".setmesh {written}")));
    let meshes = (0..).zip(MESHES).map(|(x, path)| Source::memory(path, point_at(x)));
    let library =
        Library::loader().tick(TICK).reader(Nebula { assigns }).source(scene).sources(meshes).load().unwrap();
    (!codes(&library).contains(&"missing-mesh")).then(|| Run::of(&library).at(0.375)[0].position[0] as usize)
}

#[test]
fn assigns_start_from_the_nearest_gfxlib() {
    assert_eq!(found("meshes:a.n3d2", &[]), Some(1));
    assert_eq!(found("gfxlib:fx/A.N3D2", &[]), Some(2));
    assert_eq!(found("a.n3d2", &[]), Some(2));
    assert_eq!(found("proj:data/a.n3d2", &[]), Some(3));
    assert_eq!(found("meshes:elsewhere/b.n3d2", &[]), Some(5));
    assert_eq!(found("meshes:c.n3d2", &[]), None);
}

#[test]
fn any_assign_can_be_overridden() {
    assert_eq!(found("meshes:a.n3d2", &[("meshes", "home:data")]), Some(3));
    assert_eq!(found("meshes:a.n3d2", &[("Export:", "mod/export")]), Some(4));
    assert_eq!(found("meshes:a.n3d2", &[("proj", "mod")]), Some(4));
    assert_eq!(found("own:a.n3d2", &[("own", "meshes")]), Some(0));
    assert_eq!(found("meshes:a.n3d2", &[("meshes", "loose")]), None);
    assert_eq!(found("meshes:a.n3d2", &[("meshes", "meshes:round")]), None);
}

#[test]
fn an_override_may_name_an_asset_folder_but_nothing_outside() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("point.n3d2"), point_at(9)).unwrap();
    let mut assigns = Assigns::default();
    assigns.set("meshes", folder.path().to_str().unwrap());
    let loader = || {
        Library::loader()
            .tick(TICK)
            .reader(Nebula { assigns: assigns.clone() })
            .source(case("export/gfxlib/gen1-tcl.n2"))
    };
    assert_eq!(codes(&loader().load().unwrap()), ["missing-mesh"]);
    let library = loader().assets(folder.path()).load().unwrap();
    assert_eq!(Run::new(library.get("gen1-tcl").unwrap(), Spawn::at([0.0; 3])).at(0.375)[0].position[0], 9.0);
}

#[test]
fn a_lone_file_finds_its_root() {
    let library = Library::load(case("export/gfxlib/gen1-binary.n2")).unwrap();
    assert_eq!((codes(&library), library.found_roots()), (vec![], &[case("export")][..]));
}

#[test]
fn without_its_mesh_an_emitter_is_a_point_facing_up() {
    for library in
        [changed(1, ".setmesh meshes:gone.n3d2"), project(text(1, "").replace(".setmesh", "#"), &[], TICK)]
    {
        assert_eq!((effect(&library), codes(&library)), (effect(&scene("gen1-tcl")), vec!["missing-mesh"]));
    }
}

#[test]
fn a_missing_texture_has_a_whole_stand_in() {
    let library = changed(
        2,
        ".settexture DiffMap0 textures:fire.dds; .settiletexture 4; .settexture BumpMap0 gone.dds",
    );
    let sprite = effect(&library).layers[0].sprite.clone().unwrap();
    assert_eq!((codes(&library), sprite.sheet), (vec!["missing-texture"], None));
    assert_eq!(sprite.passes[0].textures[0].images, ["builtin:fire"]);
}

const TWO_GROUPS: &str = "type n3d2\nnumgroups 2\nnumvertices 4\nvertexwidth 8\nnumtris 3\nnumedges 1\nvertexcomps uv0 normal coord
    g 0 1 0 1 0 1\ng 1 3 1 2 0 1
    v 9 9 9 0 1 0 0 0\nv 0 0 0 1 0 0 0 0\nv 1 0 0 0 2 0 0 0\nv 0 1 0 0 0 1 0 0
    t 0 0 0\nt 1 2 3\nt 1 1 1\ne 0 1 0 1\n";

fn launches(mesh: &str) -> (Library, Vec<Particle>) {
    let commands =
        format!(".setmesh meshes:m.n3d2; .setgroupindex 1; .setemissionfrequency {}", level(24_000.0));
    let library = project(text(1, &commands), &[("meshes/m.n3d2", mesh.as_bytes())], TICK);
    let particles = Run::of(&library).at(0.25);
    (library, particles)
}

#[test]
fn shared_vertices_weigh_more_and_normals_keep_their_length() {
    let (_, particles) = launches(TWO_GROUPS);
    let share = |position, velocity| {
        particles
            .iter()
            .filter(|particle| (particle.position, particle.velocity) == (position, velocity))
            .count() as f32
            / 500.0
    };
    let shares = [
        share([0.0; 3], [2.0, 0.0, 0.0]),
        share([1.0, 0.0, 0.0], [0.0, 4.0, 0.0]),
        share([0.0, 1.0, 0.0], [0.0, 0.0, 2.0]),
    ];
    assert_within(&shares, &[4.0, 1.0, 1.0], 0.15);
}

#[test]
fn a_mesh_without_normals_uses_its_triangles() {
    let (library, particles) = launches(&TWO_GROUPS.replace("normal ", "").replace("t 1 1 1", "t 2 3 1"));
    assert_eq!(codes(&library), ["missing-normals"]);
    assert!(particles.iter().all(|particle| particle.velocity == [0.0, 0.0, 2.0]));
}
