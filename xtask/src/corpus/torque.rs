//! Games' Torque scripts, and the two examples of the enhanced emitters.

use std::path::Path;

use anyhow::{Context, Result};
use brisance::formats::torque::Torque;
use brisance::{Entry, Library, Particle, Spawn, World};

use super::{Arguments, Report, project, project_name};

pub fn check(arguments: &Arguments, report: &mut Report) -> Result<()> {
    let corpus = arguments.shared.folder.join("corpus/torque");
    let sources = std::fs::read_to_string(corpus.join("SOURCES.tsv"))?;
    let rows: Vec<Vec<_>> = sources.lines().map(|line| line.split('\t').collect()).collect();
    for folder in arguments.shared.projects("torque")? {
        let name = project_name(&folder);
        let row = rows.iter().find(|row| row[0] == name).context("a project is not in SOURCES.tsv")?;
        let cell = |column| rows[0].iter().position(|title| *title == column).map_or("", |index| row[index]);
        // Some games take their default particle from the engine's template.
        let template = corpus.join(match cell("profile") {
            "t3d4" => "TorqueGameEngines-Torque3D",
            _ => "GarageGames-Torque3D",
        });
        let borrows = ["Torque3D-GameEngine-T3D-Demos", "Torque3DResources-trapsNTriggers"].contains(&&*name);
        let loader = if borrows { Library::loader().assets(template) } else { Library::loader() };

        let library = loader.clone().source(&folder).load_anyway();
        for (column, kind) in [("explosions", "ExplosionData"), ("emitters", "ParticleEmitterData")] {
            let found =
                library.entries().iter().filter(|entry| entry.kind == kind).map(declarations).sum::<usize>();
            let fault =
                (cell(column).parse() != Ok(found)).then(|| format!("{found} instead of {}", cell(column)));
            report.add(&format!("torque: projects have all their {column}"), &name, fault);
        }
        let profile = brisance::formats::torque::Profile::from_name(cell("profile"));
        let told = loader.clone().reader(Torque { profile, exact: false }).source(&folder).load_anyway();
        let same = library
            .entries()
            .iter()
            .map(|entry| &entry.effect)
            .eq(told.entries().iter().map(|entry| &entry.effect));
        report.add("torque: profiles are detected", &name, (!same).then_some("the effects differ"));
        project::check("torque", loader, &folder, None, arguments, report)?;
    }
    examples(&corpus.join("seed-examples"), report)
}

/// How often an effect is declared. Within one file, a second declaration adds to the first.
fn declarations(entry: &Entry) -> usize {
    let is_own =
        |text: &str| text.split(['(', ':', ')']).nth(1).is_some_and(|name| name.trim() == entry.written_name);
    entry.uses.iter().filter(|used| used.file() == entry.definition.file() && is_own(used.as_str())).count()
}

/// The figures that the two example scripts must give.
fn examples(folder: &Path, report: &mut Report) -> Result<()> {
    let library =
        Library::loader().reader(Torque { profile: None, exact: true }).tick(0.008).source(folder).load()?;
    let play = |name: &str, ticks: u32| -> Result<Vec<Particle>> {
        let mut world = World::new();
        let effect = world.add_compiled(library.compiled(name)?);
        let instance = world.spawn(effect, Spawn::default());
        let mut newborns = Vec::new();
        for _ in 0..ticks {
            world.update(0.008);
            let is_new_fire = |particle: &Particle| particle.age == 0.0 && !particle.layer.ends_with("Smoke");
            newborns.extend(world.particles(instance).into_iter().filter(is_new_fire));
        }
        Ok(newborns)
    };
    let counts = [
        ("ExplosionFireEmitter", 52),
        ("Example2Cloud", 70),
        ("Example2Updraft", 113),
        ("Example2Ring", 149),
    ];
    for (name, expected) in counts {
        let born = play(name, 200)?.len();
        let fault = (born != expected).then(|| format!("{born} instead of {expected}"));
        report.add("torque: examples give their numbers of fire particles", name, fault);
    }
    let length = |vector: [f64; 3]| glam::DVec3::from(vector).length();
    let is_in_cloud = |particle: &Particle| {
        let [x, y, z] = particle.velocity.map(f64::from);
        (length(particle.position) - 2.0).abs() < 1e-4 && (2.0..=4.0).contains(&length([x, y - 8.0, z]))
    };
    let strays = play("Example2Cloud", 1)?.into_iter().filter(|particle| !is_in_cloud(particle));
    report.add(
        "torque: the cloud starts as a rising shell",
        "Example2Cloud",
        strays.map(|stray| format!("{stray:?}")),
    );
    Ok(())
}
