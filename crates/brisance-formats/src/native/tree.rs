//! TOML values that know their place in a file.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A value whose spans are bytes of its file.
pub(super) type Tree<'a> = Spanned<DeValue<'a>>;

/// A value with every span moved.
pub(super) fn relocated<'a>(value: Tree<'a>, place: &dyn Fn(Range<usize>) -> Range<usize>) -> Tree<'a> {
    let span = place(value.span());
    let moved = match value.into_inner() {
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| {
                (Spanned::new(place(key.span()), key.into_inner()), relocated(value, place))
            });
            DeValue::Table(entries.collect())
        }
        DeValue::Array(items) => {
            DeValue::Array(items.into_iter().map(|item| relocated(item, place)).collect())
        }
        plain => plain,
    };
    Spanned::new(span, moved)
}

/// Moves the entries that `wanted` picks into a table of their own. Both keep their order.
pub(super) fn split_off<'a>(tree: &mut Tree<'a>, wanted: impl Fn(&str, &Tree) -> bool) -> Tree<'a> {
    let mut taken = DeTable::new();
    if let DeValue::Table(table) = tree.get_mut() {
        for (key, value) in std::mem::take(table) {
            if wanted(key.get_ref(), &value) { &mut taken } else { &mut *table }.insert(key, value);
        }
    }
    Spanned::new(tree.span(), DeValue::Table(taken))
}

/// A table's key, or an array's element by its number.
pub(super) fn child<'t, 'a>(tree: &'t mut Tree<'a>, key: &str) -> Option<&'t mut Tree<'a>> {
    match tree.get_mut() {
        DeValue::Table(table) => table.get_mut(key),
        DeValue::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        _ => None,
    }
}

/// Visits the values at a path, in which `*` stands for every key or element.
pub(super) fn each_at<'a>(tree: &mut Tree<'a>, path: &[&str], visit: &mut dyn FnMut(&mut Tree<'a>)) {
    match (path, tree.get_mut()) {
        ([], _) => visit(tree),
        (["*", rest @ ..], DeValue::Table(table)) => {
            table.iter_mut().for_each(|(_, value)| each_at(value, rest, visit))
        }
        (["*", rest @ ..], DeValue::Array(items)) => {
            items.iter_mut().for_each(|item| each_at(item, rest, visit))
        }
        ([key, rest @ ..], _) => child(tree, key).into_iter().for_each(|value| each_at(value, rest, visit)),
    }
}
