//! Laying a block over its base.

use super::Block;

/// Gives `block` what `base` has, before its own. Returns how many comparisons that took.
pub fn inherit(block: &mut Block, base: &Block) -> usize {
    block.attributes.splice(0..0, base.attributes.iter().cloned());
    for (name, value) in &base.variables {
        block.variables.entry(name.clone()).or_insert_with(|| value.clone());
    }

    // What follows each of the block's own children, and, in the first slot, what precedes them all.
    let mut inherited: Vec<Vec<Block>> = vec![Vec::new(); block.children.len() + 1];
    let mut paired = vec![false; block.children.len()];
    let (mut slot, mut work) = (0, block.children.len() * base.children.len());
    for old in &base.children {
        let partner =
            (0..paired.len()).find(|&index| !paired[index] && overrides(&block.children[index], old));
        let Some(index) = partner else {
            inherited[slot].push(old.clone());
            continue;
        };
        let own = &mut block.children[index];
        slot = index + 1;
        if is_pattern(own) {
            let mut copy = Block { names: old.names.clone(), ..own.clone() };
            work += size(&copy) + inherit(&mut copy, old);
            inherited[slot].push(copy);
        } else {
            paired[index] = true;
            work += inherit(own, old);
        }
        if work > crate::ogre::limits::EXPANSION {
            return work;
        }
    }

    let mut inherited = inherited.into_iter();
    let own = std::mem::replace(&mut block.children, inherited.next().unwrap_or_default());
    for (child, following) in own.into_iter().zip(inherited) {
        block.children.extend((!is_pattern(&child)).then_some(child).into_iter().chain(following));
    }
    work
}

/// How many blocks, words and variables a block is made of. A long word counts as several.
pub fn size(block: &Block) -> usize {
    let attributes =
        block.attributes.iter().flat_map(|attribute| attribute.values.iter().chain([&attribute.name]));
    let words = attributes.chain([&block.class]).chain(&block.names).chain(&block.bases);
    let own: usize = words
        .map(|word| 1 + word.text.len() / 32)
        .chain(block.variables.keys().map(|name| 1 + name.len() / 32))
        .sum();
    own + block.children.iter().map(size).sum::<usize>()
}

/// Emitters and affectors count as unnamed, and so pair up in order whatever their types.
fn given_name(block: &Block) -> Option<&str> {
    block.name().filter(|_| !block.is_part()).map(|name| &*name.text)
}

fn is_pattern(block: &Block) -> bool {
    given_name(block).is_some_and(|name| name.contains('*'))
}

fn overrides(own: &Block, old: &Block) -> bool {
    own.class.text == old.class.text
        && match (given_name(own), given_name(old)) {
            (Some(pattern), name) => matches(pattern, name.unwrap_or_default()),
            (None, name) => name.is_none(),
        }
}

/// Whether a name fits a pattern in which `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    inner
        .and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
