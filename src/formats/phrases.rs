//! A designer's phrase file: TOML, with any of the keys of [`Phrasebook::ENGLISH`].

use std::{collections::BTreeSet, path::Path};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    FileError,
    text::{SETTINGS_LIMIT_MIB, fault_at, read_text},
};
use crate::area::builder::Phrasebook;

/// The English phrases, with those of a file in place of theirs.
pub fn read(path: &Path) -> Result<Phrasebook, FileError> {
    let text = read_text(path, SETTINGS_LIMIT_MIB)?;
    let refuse = |offset, cause: &dyn std::fmt::Display| fault_at(path, &text, offset, cause);
    let sections = DeTable::parse(&text)
        .map_err(|error| refuse(error.span().map_or(0, |span| span.start), &error.message()))?;
    let mut book = Phrasebook::default();
    let mut given = BTreeSet::new();
    for (section, keys) in sections.get_ref() {
        let keys = keys.get_ref().as_table().ok_or_else(|| {
            refuse(section.span().start, &format!("{section} needs a heading, such as [ground]"))
        })?;
        for (key, value) in keys {
            let phrases = strings(value).ok_or_else(|| {
                let cause = format!("{section}.{key}: write a list of phrases, each in quotes");
                refuse(key.span().start, &cause)
            })?;
            if !given.insert(format!("{section}.{key}").to_lowercase()) {
                let cause =
                    format!("{section}.{key} is given twice, as letter case does not count");
                return Err(refuse(key.span().start, &cause));
            }
            book.replace(section.get_ref(), key.get_ref(), &phrases)
                .map_err(|error| refuse(key.span().start, &error))?;
        }
    }
    Ok(book)
}

/// A list of strings, or one alone.
fn strings<'a>(value: &'a Spanned<DeValue>) -> Option<Vec<&'a str>> {
    match value.get_ref() {
        DeValue::Array(list) => list.iter().map(|item| item.get_ref().as_str()).collect(),
        single => Some(vec![single.as_str()?]),
    }
}
