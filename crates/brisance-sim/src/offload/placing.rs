//! Which layers run on the GPU.

use std::sync::{Arc, OnceLock};

use crate::compile::ROOT;
use crate::compile::program::{Programs, Prop};
use crate::limits::{GPU_FROM, GPU_INSTRUCTIONS};

/// Where a layer is simulated, in a world that has a GPU simulator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Backend {
    /// On the CPU while it is small, and on the GPU once it has more than [`GPU_FROM`] particles.
    #[default]
    Auto,
    /// Always on the CPU.
    Cpu,
    /// On the GPU, unless something [keeps](LayerPlacement::kept_on_cpu) it on the CPU.
    Gpu,
}

/// Where one of an effect's layers is now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerPlacement {
    /// The layer's name.
    pub name: Arc<str>,
    /// Whether its particles are on the GPU.
    pub on_gpu: bool,
    /// Why it cannot go there, if it cannot.
    pub kept_on_cpu: Option<&'static str>,
}

/// An effect's choices of back end, and what follows from them.
#[derive(Clone, Debug)]
pub struct Placing {
    pub backend: Backend,
    /// For each pool, a choice that outranks the effect's.
    layers: Vec<Option<Backend>>,
    /// Worked out only in a world with a GPU.
    rules: OnceLock<Rules>,
}

#[derive(Clone, Debug)]
struct Rules {
    /// For each pool, those that must be on the GPU if it is.
    followers: Vec<Vec<usize>>,
    kept: Vec<Option<&'static str>>,
    /// Whether newborns can bear in long chains. The GPU would pay for every possible link in every tick.
    chains: bool,
}

impl Placing {
    pub fn new(programs: &Programs, backend: Backend) -> Self {
        Self { backend, layers: vec![None; programs.pools.len()], rules: OnceLock::new() }
    }

    /// The same choices for other kernels, wherever a layer's name stays.
    pub(crate) fn carried_over(&self, old: &Programs, new: &Programs) -> Self {
        let choice = |name: &Arc<str>| self.layers[old.pools.iter().position(|pool| pool.name == *name)?];
        Self {
            layers: new.pools.iter().map(|pool| choice(&pool.name)).collect(),
            ..Self::new(new, self.backend)
        }
    }

    pub(super) fn choose(&mut self, pool: usize, backend: Backend) {
        (self.layers[pool], self.rules) = (Some(backend), OnceLock::new());
    }

    pub(super) fn backend(&self, pool: usize) -> Backend {
        self.layers[pool].unwrap_or(self.backend)
    }

    fn rules(&self, programs: &Programs) -> &Rules {
        self.rules.get_or_init(|| Rules::new(programs, |pool| self.backend(pool) == Backend::Cpu))
    }

    pub(super) fn kept(&self, programs: &Programs, pool: usize) -> Option<&'static str> {
        self.rules(programs).kept[pool]
    }

    /// Whether a pool of so many particles should move to a GPU whose buffers hold `most_words`.
    pub(super) fn wants_gpu(&self, programs: &Programs, pool: usize, load: u64, most_words: u64) -> bool {
        let fits = || 2 * load * programs.pools[pool].columns as u64 <= most_words;
        let wanted = match self.backend(pool) {
            Backend::Auto => load > GPU_FROM as u64 && fits() && !self.rules(programs).chains,
            backend => backend == Backend::Gpu,
        };
        wanted && self.kept(programs, pool).is_none()
    }

    /// Marks a pool and all that follow it, and lists those that were not marked yet.
    pub(super) fn take_along(&self, programs: &Programs, pool: usize, marked: &mut [bool]) -> Vec<usize> {
        let (mut taken, mut next) = (Vec::new(), vec![pool]);
        while let Some(pool) = next.pop() {
            if !std::mem::replace(&mut marked[pool], true) {
                taken.push(pool);
                next.extend(&self.rules(programs).followers[pool]);
            }
        }
        taken
    }
}

impl Rules {
    fn new(programs: &Programs, is_forced: impl Fn(usize) -> bool) -> Self {
        let pools = 0..programs.pools.len();
        let mut followers = vec![Vec::new(); pools.len()];
        programs.emitters.iter().for_each(|emitter| followers[emitter.source].push(emitter.pool));
        let on_budget =
            |budget| pools.clone().filter(|&pool| programs.pools[pool].budget == Some(budget)).collect();
        let in_group =
            |sprites: &[usize]| sprites.iter().map(|&sprite| programs.sprites[sprite].pool).collect();
        let budgets = (0..programs.budgets.len()).map(on_budget);
        for ring in budgets.chain(programs.groups.iter().map(|group| in_group(&group.sprites))) {
            let ring: Vec<usize> = ring;
            ring.iter()
                .zip(ring.iter().cycle().skip(1))
                .for_each(|(&pool, &next)| followers[pool].push(next));
        }
        let own_reason =
            |pool| is_forced(pool).then_some("the host chose the CPU").or(own_reason(programs, pool));
        let mut kept: Vec<_> = pools.clone().map(own_reason).collect();
        while let Some(pool) = pools
            .clone()
            .find(|&pool| kept[pool].is_none() && followers[pool].iter().any(|&next| kept[next].is_some()))
        {
            kept[pool] = Some("a layer that it feeds, or shares a budget or a group with, is on the CPU");
        }
        Self { followers, kept, chains: has_long_chains(programs) }
    }
}

fn own_reason(programs: &Programs, pool: usize) -> Option<&'static str> {
    let own = &programs.pools[pool];
    let prop = programs.props.iter().find(|prop| prop.pool == pool).map(|prop| match prop.prop {
        Prop::Mesh { .. } => "it shows meshes",
        Prop::Light => "it has lights",
        Prop::Shake => "it shakes the camera",
        Prop::Sound { .. } => "it makes sounds",
    });
    let births = programs.emitters.iter().filter(|emitter| emitter.pool == pool);
    let views = programs.sprites.iter().filter(|sprite| sprite.pool == pool).map(|sprite| &sprite.view[1]);
    let mut kernels =
        births.map(|emitter| &emitter.birth.program).chain(views).chain([&own.general_update.program]);
    let changes_pipeline = programs.groups.iter().any(|group| {
        let sprites = || group.sprites.iter().map(|&sprite| &programs.sprites[sprite]);
        let first = &programs.sprites[group.sprites[0]].material;
        sprites().any(|sprite| sprite.pool == pool)
            && !sprites().all(|sprite| sprite.material == *first)
            && !sprites().all(|sprite| sprite.material.mixes_on_gpu())
    });
    let reasons = [
        (pool == ROOT, "it is the instance"),
        (own.cast.is_some(), "it casts rays"),
        (changes_pipeline, "its group mixes materials that one pipeline cannot draw"),
        (
            kernels.any(|program| program.kernel.instruction_count() > GPU_INSTRUCTIONS),
            "its formulas are too long for a shader",
        ),
    ];
    prop.or(reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason)))
}

fn has_long_chains(programs: &Programs) -> bool {
    const LONG: usize = 8;
    let mut bearing: Vec<_> = (0..programs.emitters.len()).collect();
    for _ in 0..LONG {
        let requests = bearing.iter().flat_map(|&emitter| &programs.emitters[emitter].birth.requests);
        bearing = requests.map(|request| request.emitter).collect();
        bearing.sort_unstable();
        bearing.dedup();
    }
    !bearing.is_empty()
}
