//! Generating a world again from its own `world.toml`, in which the author may have written.

use std::ops::Range;

use toml::{
    Table,
    de::{DeTable, DeValue},
};

use crate::world::Config;

/// Whether two texts give the same settings. Their records of what was derived may differ: a value
/// that the author has changed no longer matches its record, and so counts as chosen.
pub(super) fn says_the_same(own: &str, needed: &str) -> bool {
    let settings = |text: &str| {
        let mut table: Table = text.parse().ok()?;
        table.remove("derived");
        table.try_into::<Config>().ok()
    };
    settings(own).is_some_and(|own| Some(own) == settings(needed))
}

/// The author's text, with its comments and layout, and with the values of `needed` where they
/// differ. There is none if the two do not have the same keys.
pub(super) fn updated(own: &str, needed: &str) -> Option<String> {
    let [old, new] = [own, needed].map(|text| DeTable::parse(text).ok());
    let (old_values, new_values) = (own.parse().ok()?, needed.parse().ok()?);
    let mut changes = differences([old?.get_ref(), new?.get_ref()], [&old_values, &new_values])?;
    changes.sort_by_key(|(old, _)| old.start);
    let mut text = own.to_owned();
    changes.into_iter().rev().for_each(|(old, new)| text.replace_range(old, &needed[new]));
    (text.parse::<Table>().ok()? == new_values).then_some(text)
}

/// Where each value that differs stands in the old text and in the new.
fn differences(
    [old, new]: [&DeTable; 2],
    [old_values, new_values]: [&Table; 2],
) -> Option<Vec<(Range<usize>, Range<usize>)>> {
    let mut changes = Vec::new();
    for (key, value) in new_values.iter().filter(|&(key, it)| old_values.get(key) != Some(it)) {
        let (old, new) = (old.get(key.as_str())?, new.get(key.as_str())?);
        match (old.get_ref(), new.get_ref()) {
            (DeValue::Table(old), DeValue::Table(new)) => {
                let values = [old_values[key].as_table()?, value.as_table()?];
                changes.extend(differences([old, new], values)?);
            }
            _ => changes.push((old.span(), new.span())),
        }
    }
    Some(changes)
}
