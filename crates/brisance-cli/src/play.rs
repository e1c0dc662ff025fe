//! The options that say how effects are played.

use brisance::effect::{Value, nearest_name};
use brisance::{Entry, Settings, Simd, Spawn};

use crate::failure::{Failure, Outcome};
use crate::terminal::counted;

#[derive(clap::Args)]
pub struct Play {
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Playing")]
    pub seed: u64,

    /// Set a parameter, as in power=2 or tint=1,0.5,0; may be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter, help_heading = "Playing")]
    params: Vec<(String, Vec<f32>)>,

    /// Threads to work on [default: 1 for the simulation]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), help_heading = "Playing")]
    pub threads: Option<u16>,

    /// The instruction set: auto, baseline, sse4.2, avx2, avx512 or neon
    #[arg(long, value_name = "SET", default_value = "auto", value_parser = simd, help_heading = "Playing")]
    pub simd: Simd,
}

impl Play {
    /// The settings of a world.
    pub fn settings(&self) -> Settings {
        Settings { threads: self.threads.map_or(1, usize::from), simd: self.simd, ..Settings::default() }
    }

    /// An instance at a place, with the seed and the parameters.
    pub fn spawn_at(&self, position: [f64; 3]) -> Spawn {
        let spawn = Spawn::at(position).seed(self.seed);
        self.params.iter().fold(spawn, |spawn, (name, value)| spawn.param(name, &value[..]))
    }

    /// Fails unless each `--param` is a parameter of one of these effects, with as many components.
    pub fn check_params(&self, entries: &[&Entry]) -> Outcome {
        let known: Vec<_> =
            entries.iter().flat_map(|entry| &entry.effect).flat_map(|effect| &effect.params).collect();
        for (name, value) in &self.params {
            let defaults: Vec<&Value> =
                known.iter().filter(|known| known.0 == name).map(|known| known.1).collect();
            if defaults.is_empty() {
                let names: Vec<_> = known.iter().map(|(name, _)| name.as_str()).collect();
                let help = match nearest_name(name, names.iter().copied()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None if names.is_empty() => "there are none to set".into(),
                    None => format!("the parameters are {}", names.join(", ")),
                };
                return Err(Failure::usage(format!("there is no parameter `{name}`; {help}")));
            }
            let mut widths = defaults.iter().filter_map(|default| default.as_constant()).map(<[f32]>::len);
            if let Some(width) = widths.find(|&width| width != value.len()) {
                return Err(Failure::usage(format!(
                    "the parameter `{name}` takes {}",
                    counted(width, "number")
                )));
            }
        }
        Ok(())
    }
}

/// How many threads can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn parameter(text: &str) -> Result<(String, Vec<f32>), String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    let parsed = text.split_once('=').and_then(|(name, value)| {
        Some((
            name.trim().into(),
            value.trim_matches(['[', ']']).split(',').map(number).collect::<Option<_>>()?,
        ))
    });
    parsed.ok_or_else(|| "expected a name and finite numbers, such as power=2 or tint=1,0.5,0".into())
}

fn simd(name: &str) -> Result<Simd, String> {
    Simd::from_name(name).ok_or_else(|| {
        let available: Vec<_> = Simd::available().iter().map(|simd| simd.name()).collect();
        format!("this processor offers auto, {}", available.join(", "))
    })
}
