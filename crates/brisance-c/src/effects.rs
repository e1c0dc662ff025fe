//! The effects of a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use brisance::{CompiledEffect, Controls, EffectId};

use crate::basics::refill;
use crate::status::{Outcome, call, out_of_range};
use crate::table::with;
use crate::world::ask_world;
use crate::{Instance, Library, Status, Text, World};

/// An effect that was added to a world. 0 is none.
pub type Effect = u32;

pub(crate) fn live_effect(world: &brisance::World, effect: Effect) -> Outcome<(EffectId, &CompiledEffect)> {
    let id = EffectId::from_bits(effect);
    let dead = || Status::DeadHandle.because("the effect has been removed, or is not of this world");
    Ok((id, world.compiled(id).ok_or_else(dead)?))
}

fn tell_effect(
    world: *mut World,
    effect: Effect,
    act: impl FnOnce(&mut brisance::World, EffectId) -> Outcome,
) -> Status {
    call(|| {
        with(world, |state| {
            let (id, _) = live_effect(&state.world, effect)?;
            act(&mut state.world, id)
        })
    })
}

fn compiled(library: *mut Library, name: Text) -> Outcome<CompiledEffect> {
    with(library, |state| Ok(state.library.compiled(name.needed("name")?)?.clone()))
}

/// How an effect is faring, over all of its instances.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct EffectStats {
    /// Instances that are alive.
    pub instances: usize,
    /// Particles that are alive.
    pub particles: usize,
    /// Particles born so far.
    pub born: u64,
    /// Births refused by a capacity, a budget, the quality or the world's limit.
    pub dropped: u64,
    /// Instances that had sprites in the last frame.
    pub shown_instances: usize,
    /// Their sprites.
    pub shown_sprites: usize,
    /// The memory of its particles and instances.
    pub bytes: usize,
    /// How many layers it has.
    pub layer_count: usize,
    /// How many parameters it has.
    pub param_count: usize,
}

/// A layer of an effect.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LayerStats {
    /// It lasts as long as the world.
    pub name: *const c_char,
    /// How many of its particles are alive.
    pub particles: usize,
}

/// Some instances.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Instances {
    /// Each of them.
    pub items: *const Instance,
    /// How many.
    pub count: usize,
}

/// Compiles one of a library's effects, so that any number of instances can be started from it.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_add_effect(
    world: *mut World,
    library: *mut Library,
    name: Text,
    out: Option<&mut MaybeUninit<Effect>>,
) -> Status {
    ask_world(world, out, |state| match state.world.add_compiled(&compiled(library, name)?) {
        EffectId::NONE => Err(Status::Exhausted.because("the world has been given too many effects")),
        id => Ok(id.to_bits()),
    })
}

/// Plays another definition under an effect's running instances. If that has errors, the old one plays on.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_replace_effect(
    world: *mut World,
    effect: Effect,
    library: *mut Library,
    name: Text,
) -> Status {
    tell_effect(world, effect, |world, id| {
        compiled(library, name).map(|with| world.replace_compiled(id, &with))
    })
}

/// Replaces each of the world's effects that the library's last reload changed.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_apply_reload(world: *mut World, library: *mut Library) -> Status {
    call(|| {
        with(world, |state| {
            with(library, |library| Ok(library.reload.clone())).map(|reload| reload.apply(&mut state.world))
        })
    })
}

/// Kills an effect's instances, and frees its memory.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_remove_effect(world: *mut World, effect: Effect) -> Status {
    tell_effect(world, effect, |world, id| {
        world.remove(id);
        Ok(())
    })
}

/// Compiles now what an effect needs to obey tints or overrides. Otherwise their first use does.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_effect_prepare(
    world: *mut World,
    effect: Effect,
    tint: bool,
    overrides: bool,
) -> Status {
    tell_effect(world, effect, |world, id| {
        world.prepare(id, Controls { tint, overrides });
        Ok(())
    })
}

/// How an effect is faring.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_effect_stats(
    world: *mut World,
    effect: Effect,
    out: Option<&mut MaybeUninit<EffectStats>>,
) -> Status {
    ask_world(world, out, |state| {
        let (id, compiled) = live_effect(&state.world, effect)?;
        let brisance::EffectStats {
            instances,
            particles,
            born,
            dropped,
            shown_instances,
            shown_sprites,
            bytes,
            ..
        } = state.world.stats(id).unwrap_or_default();
        let (layer_count, param_count) = (compiled.effect().layers.len(), compiled.effect().params.len());
        Ok(EffectStats {
            instances,
            particles,
            born,
            dropped,
            shown_instances,
            shown_sprites,
            bytes,
            layer_count,
            param_count,
        })
    })
}

/// One of an effect's layers, counting from 0.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_effect_layer(
    world: *mut World,
    effect: Effect,
    index: usize,
    out: Option<&mut MaybeUninit<LayerStats>>,
) -> Status {
    ask_world(world, out, |state| {
        let (id, _) = live_effect(&state.world, effect)?;
        let (name, particles) = state.world.layer_counts(id).nth(index).ok_or_else(|| out_of_range(index))?;
        Ok(LayerStats { name: state.keeper.text(name), particles })
    })
}

/// The name of one of an effect's parameters, counting from 0. It lasts as long as the world.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_effect_param(
    world: *mut World,
    effect: Effect,
    index: usize,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> Status {
    ask_world(world, out, |state| {
        let params = &live_effect(&state.world, effect)?.1.effect().params;
        Ok(state.keeper.text(params.get_index(index).ok_or_else(|| out_of_range(index))?.0))
    })
}

/// An effect's instances, oldest first. The list lasts until this is next called for the world.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_effect_instances(
    world: *mut World,
    effect: Effect,
    out: Option<&mut MaybeUninit<Instances>>,
) -> Status {
    ask_world(world, out, |state| {
        let instances = state.world.instances(live_effect(&state.world, effect)?.0);
        let (items, count) = refill(&mut state.props.instances, instances.map(|id| id.to_bits()));
        Ok(Instances { items, count })
    })
}
