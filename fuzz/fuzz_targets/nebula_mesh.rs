//! Nebula2's n3d2 and nvx2 meshes, under each kind of emitter.

#![no_main]

const SCENE: &[u8] = b"# $parser:ntclserver$ $class:ntransformnode$
new nparticleshapenode a; a.setmesh meshes:point.n3d2
new nparticleshapenode2 b; b.setmesh meshes:point.n3d2; b.setscale 2 3 4
new nparticleshapenode2 c; c.setmesh meshes:point.n3d2; c.setgroupindex 1; c.setemitonsurface true
";

libfuzzer_sys::fuzz_target!(|input: &[u8]| brisance_fuzz::nebula::read(SCENE, input));
