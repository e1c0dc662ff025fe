//! Torque scripts.

use brisance::formats::torque::limits;

use crate::*;

const FINE: &str = "\ndatablock ExplosionData(fine) {};";

/// Loads some text, and then an explosion `fine`.
fn script(text: &str) -> Library {
    load([file("a.cs", format!("{text}{FINE}"))])
}

#[test]
fn the_words_of_a_script() {
    within(150, || assert_names(&script(&";".repeat(limits::TOKENS)), limits::TOKENS));
}

#[test]
fn endless_loops() {
    within(150, || {
        for text in ["while (1) {}", "for (;;) for (%i = 0; %i < 9; %i++) continue;"] {
            assert_contained(&script(text), limits::ROUNDS);
        }
        assert_contained(&script(&"do {} while (1);".repeat(200)), limits::STEPS);
        let declaring = script("while (1) datablock ExplosionData(\"X\" @ $i++) {};");
        assert_contained(&declaring, limits::ROUNDS);
        assert_eq!(declaring.entries().len(), 1);
    });
}

#[test]
fn the_count_of_objects() {
    within(150, || assert_names(&script(&"while (1) new A();".repeat(3)), limits::OBJECTS));
}

#[test]
fn text_that_grows() {
    within(100, || {
        let doubled = |times| format!("$a = x;{}", "$a = $a @ $a;".repeat(times));
        assert_contained(&script("$a = x; while (1) $a = $a @ $a;"), limits::TEXT_BYTES);
        assert_contained(&script(&doubled(100)), limits::TEXT_BYTES);
        assert_contained(&script(&(doubled(15) + "while (1) $b[$i++] = $a @ $i;")), limits::STEPS);
        assert_contained(&script(&(doubled(15) + "new A($a);")), limits::NAME_BYTES);
        for (before, after) in [("while (1) foreach$ ($", " in a) {}"), ("while (1) new A(a : ", ");")] {
            assert_contained(&script(&[before, &"a".repeat(4 << 20), after].concat()), limits::NAME_BYTES);
        }
    });
}

#[test]
fn fields_that_are_read_again_and_again() {
    within(150, || {
        let history = "datablock ParticleData(P) {}; for ($i = 0; $i < 50000; $i++) P.lifetimeMS = 9;";
        assert_contained(
            &script(&format!("{history}{}", "$a = P.lifetimeMS;".repeat(50_000))),
            limits::STEPS,
        );
    });
}

#[test]
fn nesting() {
    within(50, || {
        for opening in
            ["(", "- ", "if (1) ", "$a = ", "1 ? 1 : ", "new A() { ", "$a[", "f(", "a.b = ", "while (0) {"]
        {
            assert_contained(&script(&opening.repeat(50_000)), limits::NESTING);
        }
        assert_contained(&script(&format!("a{};", ".b".repeat(50_000))), limits::NESTING);
    });
}

#[test]
fn scripts_that_run_each_other() {
    within(20, || {
        for (length, calls, limit) in [(40, 2, limits::STEPS), (400, 1, limits::RUNNING_DEPTH)] {
            let script =
                |n: usize| file(format!("{n}.cs"), format!("exec(\"./{}.cs\");", n + 1).repeat(calls));
            assert_contained(&load((0..length).map(script).chain([file("z.cs", FINE)])), limit);
        }
    });
}

#[test]
fn chains_of_datablocks() {
    within(50, || {
        let chain = |length: usize, class: &str, fields: &str| {
            script(&format!("for ($i = 0; $i < {length}; $i++) datablock {class}(X @ $i) {{ {fields} }};"))
        };
        let starting = |count| each(count, |slot| format!("subExplosion[{slot}] = X @ $i - 1;"));
        assert_contained(&chain(12, "ExplosionData", &starting(5)), limits::OFFSPRING);
        assert_contained(&chain(200, "ExplosionData", &starting(1)), limits::GENERATIONS);
        let parents = each(500, |n| format!("datablock ParticleData(P{n} : P{}) {{}};", n + 1));
        assert_contained(&script(&parents), limits::ANCESTORS);
    });
}

#[test]
fn layers_and_emitters() {
    within(100, || {
        let particles =
            "for ($i = 0; $i < 128; $i++) { datablock ParticleData(P @ $i) {}; $all = $all SPC P @ $i; }
            datablock ParticleEmitterData(E) { particles = $all; };";
        let emitters = each(4, |slot| format!("emitter[{slot}] = E;"));
        let others = each(5, |slot| format!("subExplosion[{slot}] = Part;"));
        let explosions = format!(
            "datablock ExplosionData(Part) {{ {emitters} }};
            for ($i = 0; $i < 60; $i++) datablock ExplosionData(X @ $i : Part) {{ {others} }};"
        );
        let parts = each(5, |n| format!("datablock ExplosionData(Part{n} : Part) {{}};"));
        let uses = each(5, |n| format!("for ($i = 0; $i < 60; $i++) (X @ $i).subExplosion[{n}] = Part{n};"));
        let library = load([file("a.cs", [FINE, particles, &explosions, &parts, &uses].concat())]);
        assert_contained(&library, brisance::effect::limits::EMITTERS);
        assert_names(&library, limits::TOTAL_LAYERS);
    });
}

#[test]
fn numbers_frames_and_attributes() {
    within(10, || {
        let pair = |fields| {
            format!(
                "datablock ParticleData(P) {{ {fields} }}; datablock ParticleEmitterData(E) {{ particles = P; }};"
            )
        };
        assert_contained(&script(&pair("gravityCoefficient = 1e30;")), format!("{:e}", limits::NUMBER));

        let tiles =
            r#"textureName = a; animateTexture = 1; animTexTiling = "2 2"; animTexFrames = "0-2000000000";"#;
        let library =
            load_folder([("a.cs".into(), pair(tiles).into_bytes()), ("a.tga".into(), IMAGE.into())]);
        assert_names(&library, limits::FRAMES);

        let module = format!("<Module {}/>", each(60_000, |n| format!("a{n}='' ")));
        let library =
            load_folder([("a.cs".into(), pair("textureAsset = \"m:a\";")), ("m.module".into(), module)]);
        assert_names(&library, limits::ATTRIBUTES);
    });
}
