//! Scripts that would never end, or never fit.

use super::*;

const AFTER: &str = "\ndatablock ExplosionData(After) {};";

/// The script stops at a limit on its first line, and what follows still loads.
#[track_caller]
fn assert_stopped(script: &str, words: &str) {
    let library = usual(None).load(&format!("{script}{AFTER}"));
    let stop = library.reader_diagnostics().iter().find(|found| found.code == "limit" && found.is_error());
    assert!(stop.is_some_and(|stop| stop.message.contains(words) && stop.location.line() == 1), "{stop:?}");
    assert!(library.compiled("After").is_ok());
}

#[test]
fn endless_loops_end() {
    assert_stopped("while (1) {}", "more rounds");
    assert_stopped("for (;;) for (%i = 0; %i < 9; %i++) continue;", "more rounds");
    assert_stopped(&"do {} while (1);".repeat(200), "more rounds");
    let declaring = "while (1) datablock ExplosionData(\"X\" @ $i++) {};";
    assert_stopped(declaring, "more rounds");
    assert_eq!(names(&usual(None).load(&format!("{declaring}{AFTER}"))), ["After"]);
}

#[test]
fn text_cannot_grow_without_bound() {
    assert_stopped("$a = x; while (1) $a = $a @ $a;", "more bytes");
    assert_stopped(&format!("$a = x;{}", "$a = $a @ $a;".repeat(100)), "more bytes");
    assert_stopped(
        &format!("$a = x;{} while (1) $b[$i++] = $a @ $i;", "$a = $a @ $a;".repeat(15)),
        "more steps",
    );
}

#[test]
fn deep_nesting_is_refused() {
    for opening in
        ["(", "- ", "if (1) ", "$a = ", "1 ? 1 : ", "new A() { ", "$a[", "f(", "a.b = ", "while (0) {"]
    {
        assert_stopped(&opening.repeat(50_000), "nested deeper");
    }
    assert_stopped(&format!("a{};", ".b".repeat(50_000)), "nested deeper");
    let long =
        format!("$a = 1{}; if (0) {{}}{}{AFTER}", " + 1".repeat(50_000), " else if (0) {}".repeat(50_000));
    assert!(codes(&usual(None).load(&long)).is_empty());
}

#[test]
fn exec_cycles_and_cascades_end() {
    let library =
        load_files(&[("a.cs", "exec(\"./b.cs\");"), ("b.cs", &format!("{AFTER}\nexec(\"./a.cs\");"))]);
    let [cycle] = &library.diagnostics()[..] else { panic!() };
    assert_eq!(
        (cycle.code, cycle.location.to_string(), names(&library)),
        ("cycle", "b.cs:3:1".into(), vec!["After"])
    );

    for (length, calls) in [(40, 2), (400, 1)] {
        let script =
            |number: usize| (format!("{number}.cs"), format!("exec(\"./{}.cs\");", number + 1).repeat(calls));
        let sources = (0..length).map(script).map(|(name, text)| Source::memory(name, text));
        assert!(codes(&Library::loader().sources(sources).load_anyway()).contains(&"limit"));
    }
}

#[test]
fn reference_cycles_are_cut() {
    for script in [
        "datablock ExplosionData(X) { particleEmitter = E; }; X.subExplosion[0] = X;",
        "datablock DebrisData(D) { explodeOnMaxBounce = true; };
         datablock ExplosionData(X) { particleEmitter = E; debris = D; }; D.explosion = X;",
        "datablock ExplosionData(X : Y) { particleEmitter = E; }; datablock ExplosionData(Y : X) {};",
    ] {
        let library = usual(None).load(&(pair("", "") + script));
        assert!(codes(&library).contains(&"cycle"), "{script}");
        let mut scene = Scene::new(&library, "X", Spawn::default());
        assert_eq!((scene.at(500).len(), scene.at(5000).len()), (10, 0));
        assert!(!scene.world.is_alive(scene.instance));
    }
}

#[test]
fn fan_out_and_long_chains_are_refused() {
    let chain = |length: usize, slots: usize| {
        let slots: String = (0..slots).map(|slot| format!("subExplosion[{slot}] = X @ $i - 1;")).collect();
        format!("for ($i = 0; $i < {length}; $i++) datablock ExplosionData(X @ $i) {{ {slots} }};")
    };
    assert_stopped(&chain(12, 5), "more explosions and debris");
    assert_stopped(&chain(200, 1), "chain of explosions");
    let parents = (0..500).map(|number| format!("datablock ParticleData(P{number} : P{}) {{}};", number + 1));
    assert_stopped(&parents.collect::<String>(), "chain of parents");
}

#[test]
fn every_prefix_of_a_script_loads() {
    let script = language::GAME;
    for end in (0..=script.len()).filter(|&end| script.is_char_boundary(end)) {
        let library = usual(None).load(&script[..end]);
        assert!(library.entries().iter().all(|entry| entry.effect.is_some()));
    }
}

#[test]
fn any_value_in_any_field_gives_an_effect_that_plays() {
    let script = include_str!("../../../../bench/explosion.cs");
    let lines: Vec<_> =
        script.lines().filter(|line| line.starts_with("datablock") || line.contains(" = ")).collect();
    let values = ["0", "-1", "1e30", "-1e30", "\"\"", "1e-30", "1 / 0", "\"-1 -1 -1 -1\""];
    for (round, (profile, is_exact)) in
        Profile::ALL.iter().flat_map(|&p| [(p, false), (p, true)]).cycle().take(48).enumerate()
    {
        // Later assignments get past the engine's checks.
        let (mut assignments, mut block) = (String::new(), "");
        for (number, line) in lines.iter().enumerate() {
            let draw = (number * 7919 + round * 104_729) % 97;
            match line.trim().split_once(" = ") {
                None => block = line.split(['(', ')', ' ']).nth(2).unwrap(),
                Some((field, _)) if draw < 24 => {
                    assignments += &format!("{block}.{field} = {};", values[draw % 8])
                }
                Some(_) => {}
            }
        }
        let library =
            if is_exact { exact(profile) } else { usual(profile) }.load(&format!("{script}{assignments}"));
        assert!(!codes(&library).contains(&"invalid-effect"), "{:#?}", library.diagnostics());
    }
}
