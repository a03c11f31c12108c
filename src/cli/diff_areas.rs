//! The area side of `thalweg diff`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{
    Console, Outcome,
    check_area::is_area,
    edit_area::recipe_fonts,
    open_area::{folder_of, read_area},
};
use crate::{
    area::{
        Area,
        editing::{self, Change},
    },
    formats::{area_folder, picture_file},
    render::{area::Chart, text::Fonts},
};

/// Compares two areas, or without a `second` the area as it was cut with the first.
pub fn run(
    first: &Path,
    second: Option<&Path>,
    picture: Option<&Path>,
    as_json: bool,
    console: &Console,
) -> Result<Outcome> {
    let last = second.unwrap_or(first);
    ensure!(is_area(last), "{} is an area, and {} is not", first.display(), last.display());
    let before = match second {
        Some(_) => read_area(first, console)?.area,
        None => area_folder::read_as_cut(&folder_of(first)?)?.with_context(|| {
            let (folder, file) = (first.display(), area_folder::AS_CUT);
            format!("{folder} has no {file} to show how it was cut: give a second area")
        })?,
    };
    let after = read_area(last, console)?.area;
    let changes = editing::changes(&before, &after);
    if let Some(path) = picture {
        let fonts = Fonts::new(&recipe_fonts(&folder_of(last)?, &after)?)?;
        picture_file::save(path, &Chart::new(&after, &fonts)?.picture_of_changes(&changes))?;
    }
    let printed = if as_json {
        console.print_json(&json!({ "same": changes.is_empty(), "changes": changes }))
    } else {
        console.print(describe(&changes, &after, second.is_none()))
    };
    Outcome::of_check(changes.is_empty(), printed)
}

fn describe(changes: &[Change], after: &Area, is_against_cut: bool) -> String {
    let (mut text, mut places) = (String::new(), 0);
    for group in changes.chunk_by(|one, other| one.at == other.at) {
        let name = group[0].at.and_then(|at| after.find(at)).map(|id| &*after[id].name);
        let name = name.unwrap_or_default().replace(char::is_control, " ");
        let heading = group[0].at.map_or("The area".into(), |at| format!("{at} {name}"));
        places += usize::from(group[0].at.is_some());
        text += &format!("{}\n", heading.trim_end());
        group.iter().for_each(|change| text += &format!("  {change}\n"));
    }
    let at = match places {
        0 => String::new(),
        1 => " at 1 location".into(),
        _ => format!(" at {places} locations"),
    };
    text + &match (changes.is_empty(), is_against_cut) {
        (true, true) => "The area is as it was cut.".into(),
        (true, false) => "The areas are the same.".into(),
        (false, true) => format!("The area is edited{at}."),
        (false, false) => format!("The areas differ{at}."),
    }
}
