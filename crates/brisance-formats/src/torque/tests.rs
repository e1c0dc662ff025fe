//! The language cases, whose model-labelled values are those before the network rounds them.

use std::sync::{Arc, Mutex};

use super::data::{self, Class};
use super::script::value::{integer, print, real, reals};
use super::*;
use crate::{Diagnostic, Options, load};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/torque-cases");

/// Reads scripts as the real reader does, and answers with one field of one datablock.
struct Probe {
    datablock: String,
    field: String,
    answer: Arc<Mutex<String>>,
}

impl Dialect for Probe {
    fn name(&self) -> &'static str {
        "torque"
    }

    fn recognize(&self, sample: &Sample) -> Confidence {
        recognize::confidence(sample)
    }

    fn read(&self, files: &[File], context: &mut Context) {
        let mut machine = Machine::new(files, Profiles::new(None), context);
        machine.run_set();
        *self.answer.lock().unwrap() = self.ask(&mut machine, &files[0]);
    }
}

impl Probe {
    fn ask(&self, machine: &mut Machine, file: &File) -> String {
        if self.field == "names" {
            let effects = machine.objects.all.iter().filter(|object| object.class.is_some());
            return effects.map(|object| &*object.name).collect::<Vec<_>>().join(" ");
        }
        let id = machine.objects.nearest(&self.datablock, file, |_| true).unwrap();
        let block = Store::new(true).get(id, machine);
        let (name, index) = self.field.split_once('[').unwrap_or((&self.field, "0"));
        let name = block.class.field(name).unwrap().name;
        if ["particles", "emitter", "particleEmitter", "subExplosion"].contains(&name) {
            let links = block.links(name).filter(|(slot, _)| *slot == integer(index) as usize);
            return links.map(|(_, id)| &*machine.objects.all[id].name).collect::<Vec<_>>().join(" ");
        }
        if (block.class, name) == (Class::Particle, "textureName") {
            let path = block.text(name, 0).unwrap();
            return paths::places(&path.text, paths::Wanted::Texture, &path.file)[0]
                .replace("/./", "/")
                .trim_start_matches('/')
                .into();
        }
        data::read_field(machine, id, name, index, file).0.to_string()
    }
}

fn options() -> Options {
    let mut options = Options::default();
    options.root = Some(CASES.into());
    options
}

fn diagnostics(script: &str) -> Vec<Diagnostic> {
    load(&[format!("{CASES}/{script}").into()], &options()).diagnostics
}

#[test]
fn every_case_has_its_expected_value_and_its_warning() {
    let table = std::fs::read_to_string(format!("{CASES}/expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(rows.len(), 55);
    for row in rows {
        let [script, datablock, field, expected, note] = row[..] else { panic!("{row:?}") };
        let answer = Arc::default();
        let probe = Probe { datablock: datablock.into(), field: field.into(), answer: Arc::clone(&answer) };
        load(&[format!("{CASES}/{script}").into()], &options().with_reader(probe));
        assert_eq!(*answer.lock().unwrap(), expected, "{row:?}");

        let Some((severity, note)) = note.split_once(':').or((note == "warn").then_some((note, ""))) else {
            continue;
        };
        let words = [
            ("unknown field", note.rsplit(' ').next().unwrap()),
            ("out of range", "`sizes[4]` is dropped"),
            ("unset", "`$NeverSet` is not set"),
            ("another class", "`Spark` is already"),
            ("forward", "`LateJet` is used before"),
            ("wrong class", "`Ember` is a ParticleData"),
            ("absent.cs", "absent.cs` was not found"),
            ("not found", "`Nowhere` was not found"),
            ("", &format!("`{field}` of `{datablock}`")),
        ];
        let (_, words) = words.into_iter().find(|(sign, _)| note.contains(sign)).unwrap();
        let says_so =
            |found: &Diagnostic| found.severity.name().starts_with(severity) && found.message.contains(words);
        assert!(diagnostics(script).iter().any(says_so), "{row:?}: {:#?}", diagnostics(script));
    }
}

#[test]
fn computed_numbers_print_as_c_does() {
    let numbers = [0.5, 1.0 / 3.0, 100000.0, 1e6, 1234567.0, 0.0001, 0.00001, -0.0, 999999.5, f64::INFINITY];
    let printed =
        ["0.5", "0.333333", "100000", "1e+06", "1.23457e+06", "0.0001", "1e-05", "0", "1e+06", "inf"];
    assert_eq!(numbers.map(print), printed);
}

#[test]
fn text_is_read_as_far_as_it_is_a_number() {
    assert_eq!(
        ["12.9", "1e+06", " -3x", "x", "99999999999"].map(integer),
        [12.0, 1.0, -3.0, 0.0, 2147483647.0]
    );
    assert_eq!(
        ["1.5 m", "-.5", "2e", "2e-1f", "nan", "inf", "+"].map(real),
        [1.5, -0.5, 2.0, 0.2, 0.0, 0.0, 0.0]
    );
    assert_eq!(reals("1 2\t3").collect::<Vec<_>>(), [1.0, 2.0, 3.0]);
    assert_eq!(reals("1, 2, 3").collect::<Vec<_>>(), [1.0]);
}
