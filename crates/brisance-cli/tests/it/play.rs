use serde_json::{Value, json};

use crate::{Project, TWO_EFFECTS, textured};

fn two_effects() -> Project {
    Project::with(&[("two.fx.toml", TWO_EFFECTS)])
}

#[track_caller]
fn assert_near(found: &Value, expected: &[f64]) {
    let found: Vec<f64> = serde_json::from_value(found.clone()).unwrap();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5),
        "{found:?}"
    );
}

#[test]
fn stats_gives_the_figures_of_each_moment_in_the_order_asked() {
    let run = two_effects().run("stats two.fx.toml -e dots --at 9,1 --runs 3 --param width=3 --json", 0);
    let at = &run.json()["effects"]["dots"]["at"];
    assert_eq!((&at[0]["count"], &at[0]["live_runs"], at[0].get("mean")), (&json!(0.0), &json!(0), None));
    assert_eq!(
        (&at[1]["count"], &at[1]["count_se"], &at[1]["live_runs"]),
        (&json!(10.0), &json!(0.0), &json!(3))
    );
    assert_near(
        &at[1]["mean"],
        &[4.5, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.5, 0.0, 1.0, 3.0, 4.0, std::f64::consts::PI],
    );
    assert_near(&at[1]["sd"], &[&[8.25f64.sqrt()][..], &[0.0; 12]].concat());
    assert_near(&at[1]["bounds"]["min"], &[-1.5, -2.0, 0.0]);
    assert_near(&at[1]["bounds"]["max"], &[10.5, 2.0, 0.0]);
}

#[test]
fn runs_take_rising_seeds() {
    let project = two_effects();
    let moment = |options: &str| {
        let run = project.run(&format!("stats two.fx.toml -e spray --at 1 --json {options}"), 0);
        ["mean", "mean_se"].map(|key| run.json()["effects"]["spray"]["at"][0][key][0].as_f64().unwrap())
    };
    let ([first, _], [second, _]) = (moment("--seed 7"), moment("--seed 8"));
    assert_ne!(first, second);
    assert_near(&json!(moment("--seed 7 --runs 2")), &[(first + second) / 2.0, (first - second).abs() / 2.0]);
}

#[test]
fn the_hash_does_not_depend_on_the_host() {
    let project = two_effects();
    let hashes = |options: &str| {
        let run = project.run(&format!("stats two.fx.toml -e spray --at 0.37,2,30 --json {options}"), 0);
        [0, 1, 2]
            .map(|moment| run.json()["effects"]["spray"]["at"][moment]["hash"].as_str().unwrap().to_owned())
    };
    let usual = hashes("");
    for options in ["--fps 7", "--fps 144", "--fps 0.01", "--threads 3", "--simd baseline"] {
        assert_eq!(hashes(options), usual, "{options}");
    }
    assert_ne!(hashes("--seed 2"), usual);
    assert_ne!(hashes("--tick 1/50"), usual);
}

#[test]
fn wrong_usage_says_what_to_type() {
    let project = two_effects();
    project.run("bench two.fx.toml", 2).says("  spray\n").says("brisance bench two.fx.toml -e dots");
    project.run("bench two.fx.toml -e sprey", 2).says("did you mean `spray`?");
    project.run("bench -e qqq two.fx.toml", 2).says("brisance bench two.fx.toml -e dots");
    project.run("stats two.fx.toml --at 1 --param widht=1", 2).says("did you mean `width`?");
    project.run("stats two.fx.toml --at 1 --param tint=1", 2).says("takes 3 numbers");
    for options in
        ["nan", "1e30", "1 --fps 0", "1 --runs 0", "1 --tick 0", "1 --simd mmx", "1 --param width=inf"]
    {
        project.run(&format!("stats two.fx.toml --at {options}"), 2);
    }
}

#[test]
fn namesakes_are_picked_by_file() {
    let same = textured("a", "builtin:fire");
    let project = Project::with(&[("fx/one/a.fx.toml", &same), ("fx/b.fx.toml", &same)]);
    project.run("stats fx --at 1 -e a", 2).says("one/a.fx.toml:a").says("b.fx.toml:a");
    for name in ["a.fx.toml:a", "one/a.fx.toml:a", "fx/one/a.fx.toml:a"] {
        let run = project.run(&format!("stats fx --at 1 --json -e {name}"), 0);
        assert!(run.json()["effects"]["one/a.fx.toml:a"].is_object());
    }
}

#[test]
fn a_broken_effect_neither_hides_nor_troubles_the_others() {
    let broken = TWO_EFFECTS.replace("burst", "brust");
    let project =
        Project::with(&[("fx/two.fx.toml", &broken), ("fx/lost.fx.toml", &textured("lost", "x.png"))]);
    assert_eq!(project.run("stats fx --at 1 -e spray", 0).err, "");
    assert!(!project.run("stats fx --at 1 -e dots", 1).says("brust").err.contains("x.png"));
    let all = project.run("stats fx --at 1 --json", 1).json();
    assert_eq!(all["effects"].as_object().unwrap().keys().collect::<Vec<_>>(), ["lost", "spray"]);
    project.run("stats fx typo.material --at 1 -e spray", 1).says("cannot read `typo.material`");
}

#[test]
fn bench_counts_every_instance_and_churn_keeps_a_second_of_them() {
    let project = Project::with(&[("a.fx.toml", &TWO_EFFECTS.replace("lifetime = 5", "lifetime = 50"))]);
    for (options, particles) in [("--instances 250", 2500), ("--instances 2 --churn", 1200)] {
        let result = project.run(&format!("bench a.fx.toml -e dots --json {options}"), 0).json();
        assert_eq!(result["particles"], particles);
        assert!(result["update_ms"].is_f64() && result["frame_ms"].is_f64());
    }
}
