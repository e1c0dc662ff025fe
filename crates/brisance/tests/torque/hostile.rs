//! Scripts that are cut short, go round in circles or hold absurd values.

use super::*;

const AFTER: &str = "\ndatablock ExplosionData(After) {};";

#[test]
fn long_runs_are_not_deep() {
    let long =
        format!("$a = 1{}; if (0) {{}}{}{AFTER}", " + 1".repeat(50_000), " else if (0) {}".repeat(50_000));
    assert!(codes(&usual(None).load(&long)).is_empty());
}

#[test]
fn an_exec_cycle_ends() {
    let library =
        load_files(&[("a.cs", "exec(\"./b.cs\");"), ("b.cs", &format!("{AFTER}\nexec(\"./a.cs\");"))]);
    let [cycle] = &library.diagnostics()[..] else { panic!() };
    assert_eq!(
        (cycle.code, cycle.location.to_string(), names(&library)),
        ("cycle", "b.cs:3:1".into(), vec!["After"])
    );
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
fn every_prefix_of_an_asset_description_gives_a_texture() {
    let script = pair("textureAsset = \"fx:puff\";", "");
    let description = r#"<ImageAsset AssetName="puff" imageFile="@assetFile=puff.png"/>"#;
    for end in 0..=description.len() {
        let module = ("fx.module", r#"<ModuleDefinition ModuleId="fx"/>"#);
        let library = load_files(&[
            ("a.cs", &script),
            module,
            ("puff.asset.taml", &description[..end]),
            ("puff.png", ""),
        ]);
        assert_eq!(library.assets().file("puff.png").is_some(), end == description.len());
        assert!(library.get("E").is_ok());
    }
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
