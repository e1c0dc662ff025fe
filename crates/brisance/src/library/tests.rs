use super::*;

const EFFECTS: &str = "format = 1
[sound.layers.a]
spawn.burst = 1
sprite.texture = 'smoke.png'

[broken.layers.a]
spawn.burst = 'nothing'
";

fn library() -> Library {
    let sources = [Source::memory("a.fx.toml", EFFECTS), Source::memory("smoke.png", "damaged")];
    Library::loader().sources(sources).load().unwrap()
}

#[test]
fn a_broken_effect_is_an_error_only_for_whoever_asks_for_it() {
    let library = library();
    assert!(library.get("sound").is_ok());
    assert!(library.get("broken").unwrap_err().to_string().contains("a.fx.toml:7:16: error"));
    assert_eq!(
        library.get("Sund").unwrap_err().to_string(),
        "there is no effect `Sund`; did you mean `sound`?"
    );
}

#[test]
fn a_damaged_texture_has_a_stand_in_and_a_warning() {
    let library = library();
    assert!(Arc::ptr_eq(&library.texture("smoke.png").unwrap(), &library.texture("builtin:smoke").unwrap()));
    let warnings = library.diagnostics_of([library.entry("sound").unwrap()]);
    assert_eq!(warnings.iter().map(|warning| warning.code).collect::<Vec<_>>(), ["bad-image"]);
}

#[test]
fn a_load_fails_when_errors_leave_nothing() {
    assert!(matches!(Library::load("no/such/folder"), Err(Error::Load { .. })));
    let misspelt = Library::loader().source(Source::memory("a.fx.toml", EFFECTS)).dialect("nativ").load();
    assert!(misspelt.unwrap_err().to_string().contains("did you mean `native`?"));
}

#[test]
fn the_built_in_effects_are_clean_and_called_after_their_files() {
    let library = Library::builtin();
    assert_eq!(library.diagnostics(), []);
    assert!(library.get("explosion").is_ok());
    assert!(library.entries().iter().all(|entry| builtin_source(&entry.name).is_some()));
}

#[test]
fn reading_again_takes_unsaved_bytes_and_only_the_wanted_scripts() {
    let file = |name: &str, lifetime: u8| format!("format = 1\n[{name}.layers.a]\nlifetime = {lifetime}\n");
    let sources = ["a", "b"].map(|name| Source::memory(format!("{name}.fx.toml"), file(name, 1)));
    let whole = Library::loader().sources(sources).load_anyway();
    let loader = Library::loader().unsaved("b.fx.toml", file("b", 2).as_bytes());
    let part = loader.read_again(&whole, |name| name == "b.fx.toml");
    assert_eq!((part.entries().len(), part.scripts().count()), (1, 2));
    assert_eq!(part.get("b").unwrap().layers["a"].lifetime, Some(2.0.into()));
}
