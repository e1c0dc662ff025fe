//! `brisance gallery`

use std::collections::HashSet;
use std::fs::{self, File};

use crate::{Project, TWO_EFFECTS};

const SMALL: &str = "--size 32x24";
const PINNED: &str = "--size 8x8 --camera 0,0,5 --look-at 0,0,0 --duration 0.2 --fps 10";

impl Project {
    fn page(&self, folder: &str) -> String {
        fs::read_to_string(self.path(&format!("{folder}/index.html"))).unwrap()
    }
}

/// Each stretch of a page that lies between two marks.
fn between<'a>(page: &'a str, before: &str, after: &str) -> Vec<&'a str> {
    page.split(before).skip(1).map(|rest| rest.split_once(after).unwrap().0).collect()
}

fn card<'a>(page: &'a str, name: &str) -> &'a str {
    let heading = format!("<h2>{name}</h2>");
    between(page, "<article", "</article>").into_iter().find(|card| card.contains(&heading)).unwrap()
}

#[test]
fn every_effect_has_its_name_and_a_preview_that_moves() {
    let project = Project::with(&[("game/a.fx.toml", TWO_EFFECTS)]);
    let source = project.path("game");
    let run = project.command(&format!("gallery {SMALL} --threads 1 -o one")).arg(&source).output().unwrap();
    assert!(run.status.success() && String::from_utf8(run.stdout).unwrap().trim().ends_with("index.html"));
    let page = project.page("one");
    assert_eq!(between(&page, "<h2>", "</h2>"), ["dots", "spray"]);
    assert_eq!(between(&page, "<title>", "</title>"), ["game"]);
    assert!(card(&page, "spray").contains(">a.fx.toml:15<"));
    assert!(!page.contains("://") && !page.contains(source.to_str().unwrap()));

    let gif = between(card(&page, "spray"), "src=\"", "\"")[0];
    let decoder =
        gif::DecodeOptions::new().read_info(File::open(project.path("one").join(gif)).unwrap()).unwrap();
    assert_eq!([decoder.width(), decoder.height()], [32, 24]);
    assert!(decoder.into_iter().map(|frame| frame.unwrap().buffer).collect::<HashSet<_>>().len() > 20);
    let still = project.still(&format!("one/{}", between(card(&page, "spray"), "srcset=\"", "\"")[0]));
    assert!(still.iter().any(|pixel| *pixel != still[0]));

    project.run(&format!("gallery game {SMALL} --threads 3 -o three"), 0);
    for file in ["index.html", gif] {
        let [one, three] = ["one", "three"].map(|folder| fs::read(project.path(folder).join(file)).unwrap());
        assert!(one == three, "{file}");
    }
}

#[test]
fn names_stay_text_in_the_page_and_in_file_names() {
    let long = "x".repeat(3000);
    let names = [
        "</h2><script>alert(1)</script>",
        "\\\" onload='a'",
        "../../up",
        "/top",
        "a?b#c%41",
        "NUL",
        "nul",
        "..",
        "é &amp;",
        &long,
    ];
    let effect =
        |name| format!("[\"{name}\".layers.a]\nspawn.burst = 1\nsprite.texture = '<img src=x>.png'\n");
    let project =
        Project::with(&[("in/a&b.fx.toml", &format!("format = 1\n{}", names.map(effect).concat()))]);
    project.run(&format!("gallery in {PINNED} --title </title><i> -o deep/out"), 0);
    let page = project.page("deep/out");

    let unescaped = |text: &str| {
        assert!(!text.contains(['<', '>', '"']), "{text}");
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\\\""), ("&#x27;", "'"), ("&amp;", "&")];
        entities.into_iter().fold(text.to_owned(), |text, (entity, sign)| text.replace(entity, sign))
    };
    let headings: Vec<_> =
        between(&page, "<h2>", "</h2>").into_iter().take(names.len()).map(unescaped).collect();
    assert_eq!(headings, names);
    assert_eq!(unescaped(between(&page, "<title>", "</title>\n")[0]), "</title><i>");
    assert!(page.matches("<script").count() == 1 && !page.contains("<img src=x") && !page.contains("a&b"));

    let files = between(&page, "<img src=\"previews/", "\"");
    assert_eq!(files.iter().map(|file| file.to_lowercase()).collect::<HashSet<_>>().len(), names.len());
    for file in files {
        assert!(file.len() < 120 && file.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)), "{file}");
        assert!(project.path("deep/out/previews").join(file).is_file());
    }
    let count = |folder: &str| fs::read_dir(project.path(folder)).unwrap().count();
    assert_eq!(["", "deep", "deep/out", "deep/out/previews"].map(count), [2, 1, 2, 2 * names.len()]);
}

#[test]
fn namesakes_have_their_full_names_and_previews_of_their_own() {
    let project = Project::with(&[("in/a.fx.toml", TWO_EFFECTS), ("in/b.fx.toml", TWO_EFFECTS)]);
    project.run(&format!("gallery in {PINNED} -e a.fx.toml:dots -e b.fx.toml:dots -o out"), 0);
    let page = project.page("out");
    assert_eq!(between(&page, "<bdi>", ","), ["a.fx.toml:dots", "b.fx.toml:dots"]);
    assert_eq!(between(&page, "<img src=\"", "\""), ["previews/dots.gif", "previews/dots-2.gif"]);
}

#[test]
fn a_bad_effect_is_shown_beside_the_others() {
    let project = Project::with(&[
        ("in/a.fx.toml", TWO_EFFECTS),
        ("in/b.fx.toml", "format = 1\n[bad.layers.a]\nspawn.brust = 1\n[quiet.layers.a]\nspawn.burst = 1"),
        ("in/c.fx.toml", "format = 1\n[[[ nonsense"),
    ]);
    project.run(&format!("gallery in {PINNED} -o out"), 1);
    let page = project.page("out");
    let bad = card(&page, "bad");
    assert!(
        bad.contains("data-state=\"error\"")
            && bad.contains("did you mean `burst`?")
            && !bad.contains("<img")
    );
    assert!(card(&page, "dots").contains("data-state=\"clean\"") && card(&page, "dots").contains("<img"));
    assert!(
        card(&page, "quiet").contains("Nothing to see") && !card(&page, "dots").contains("Nothing to see")
    );
    assert!(between(&page, "<section", "</section>")[0].contains("[[[ nonsense"));

    project.run(&format!("gallery in {PINNED} --title New -o out"), 1).says("give `--replace`");
    assert_eq!(project.page("out"), page);
    project.run(&format!("gallery in {PINNED} --title New --replace -o out"), 1);
    assert!(project.page("out").contains("<h1>New</h1>"));
}

#[test]
fn a_heavy_effect_costs_a_bounded_amount() {
    let heavy = "format = 1\n[heavy.layers.a]\nspawn.burst = 50000\nsize = 100\nsprite = {}";
    let project = Project::with(&[("a.fx.toml", heavy)]);
    project.run(&format!("gallery a.fx.toml {PINNED} -o out"), 0);
    assert!(card(&project.page("out"), "heavy").contains("Too heavy to show in full"));
}

#[test]
fn faults_that_all_effects_share_do_not_multiply() {
    let size = |count: usize| {
        let faults: String = (0..count).map(|index| format!("  wrong_{index} 1\n")).collect();
        let heirs: String =
            (0..count).map(|index| format!("particle_system E{index} : Base\n{{\n}}\n")).collect();
        let project =
            Project::with(&[("a.particle", &format!("particle_system Base\n{{\n{faults}}}\n{heirs}"))]);
        project.run(&format!("gallery a.particle {PINNED} -o out"), 0);
        let page = project.page("out");
        assert!(page.contains(&format!("wrong_{}", count - 1)) && card(&page, "E0").contains("and more"));
        page.len()
    };
    assert!(size(60) < 3 * size(20));
}

#[test]
fn a_failure_leaves_the_gallery_as_it_was() {
    let project = Project::with(&[
        ("a.fx.toml", TWO_EFFECTS),
        ("out/index.html", "old"),
        ("out/previews/dots.gif", "old"),
    ]);
    project.run("gallery a.fx.toml --size 4000x4000 -o out", 2).says("limit of 67108864 pixels in a preview");
    project.run("gallery a.fx.toml --fps 60 -o out", 2).says("at most 50");
    fs::create_dir(project.path("out/previews/spray.png")).unwrap();
    project.run(&format!("gallery a.fx.toml {PINNED} -o out"), 1).says("spray.png");
    assert_eq!(project.page("out"), "old");
    assert_eq!(fs::read(project.path("out/previews/dots.gif")).unwrap(), b"old");
    assert_eq!(
        ["out", "out/previews"].map(|folder| fs::read_dir(project.path(folder)).unwrap().count()),
        [2, 2]
    );
}
