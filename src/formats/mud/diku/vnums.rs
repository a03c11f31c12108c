//! Room numbers that neither the stock world nor another area in the same folder uses.

use std::{fs, io, ops::RangeInclusive, path::Path};

use super::Dialect;
use crate::formats::{
    FileError, InFile,
    export::error::{ExportError, ExportOption},
};

/// By custom, tbaMUD's zone N starts at room N × 100.
pub const ROOMS_PER_ZONE: usize = 100;
/// A later area starts at a multiple of this, which leaves the one before it room to grow.
const AREA_ALIGNMENT: usize = 1000;

pub type Vnums = RangeInclusive<usize>;

/// An area that the folder already holds.
pub struct Existing {
    /// The name of its `.zon` or `.are` file.
    pub file: String,
    vnums: Vnums,
    /// Whether it is an earlier export of the area that is being written.
    pub is_same: bool,
}

impl Dialect {
    /// The largest range that the stock world leaves free, and the highest number of all.
    const fn vnums(self) -> (Vnums, usize) {
        match self {
            Self::Tba { .. } => (34_700..=55_499, 65_534),
            Self::Rom => (11_000..=32_767, 32_767),
        }
    }
}

/// The numbers for `count` rooms. An area that is exported again keeps its numbers.
pub fn choose(
    dialect: Dialect,
    count: usize,
    asked: Option<usize>,
    existing: &[Existing],
) -> Result<Vnums, ExportError> {
    let (same, others): (Vec<_>, Vec<_>) = existing.iter().partition(|area| area.is_same);
    let in_the_way = |first: usize| {
        let overlaps = |it: &Vnums| first <= *it.end() && *it.start() < first.saturating_add(count);
        others.iter().find(|other| overlaps(&other.vnums))
    };
    let (free, highest) = dialect.vnums();
    let (first, limit) = match asked.or(same.first().map(|area| *area.vnums.start())) {
        Some(first) => (first, highest),
        None => {
            let mut first = *free.start();
            while let Some(other) = in_the_way(first) {
                first = (other.vnums.end() + 1).next_multiple_of(AREA_ALIGNMENT);
            }
            (first, *free.end())
        }
    };
    let last = first.saturating_add(count) - 1;
    Err(ExportOption::FirstVnum.refused(if first == 0 {
        "the first room number must be above 0".into()
    } else if dialect != Dialect::Rom && !first.is_multiple_of(ROOMS_PER_ZONE) {
        format!("the first room number, {first}, must end in 00, as a tbaMUD zone starts")
    } else if let Some(Existing { file, vnums, .. }) = in_the_way(first) {
        format!(
            "the rooms {first} to {last} would overlap those of {file}, {} to {}: remove that \
             area, or start at another number",
            vnums.start(),
            vnums.end()
        )
    } else if last > limit {
        let lower = match highest.saturating_sub(count) / ROOMS_PER_ZONE * ROOMS_PER_ZONE {
            0 => String::new(),
            fits => {
                format!(", or start at {fits} or lower in a MUD with those rooms free")
            }
        };
        format!(
            "{count} rooms do not fit the numbers from {first} to {limit}: cut a smaller area{lower}"
        )
    } else {
        return Ok(first..=last);
    }))
}

/// The areas in a folder. `is_same` is given the text of each one's files.
pub fn existing(
    dialect: Dialect,
    root: &Path,
    is_same: impl Fn(&str) -> bool,
) -> Result<Vec<Existing>, FileError> {
    let read =
        |path: &Path| fs::read(path).map(|it| String::from_utf8_lossy(&it).replace('\r', ""));
    let (folder, extension) = match dialect {
        Dialect::Tba { .. } => (root.join("zon"), "zon"),
        Dialect::Rom => (root.to_owned(), "are"),
    };
    let entries = match fs::read_dir(&folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.in_file(&folder)?,
    };
    let mut areas = Vec::new();
    for entry in entries {
        let path = entry.in_file(&folder)?.path();
        if path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)) {
            let mut text = read(&path).in_file(&path)?;
            let (vnums, file) = (stated_vnums(&text), path.file_name().unwrap_or_default());
            if dialect != Dialect::Rom {
                text +=
                    &read(&root.join("wld").join(file).with_extension("wld")).unwrap_or_default();
            }
            let (file, is_same) = (file.to_string_lossy().into_owned(), is_same(&text));
            areas.extend(vnums.map(|vnums| Existing { file, vnums, is_same }));
        }
    }
    areas.sort_by_key(|area| *area.vnums.start());
    Ok(areas)
}

/// The first line that starts with two numbers. ROM's online editor puts `VNUMs` before them.
fn stated_vnums(text: &str) -> Option<Vnums> {
    text.lines().filter(|line| !line.ends_with('~')).find_map(|line| {
        let mut numbers =
            line.trim_start_matches("VNUMs").split_whitespace().map(str::parse::<u32>);
        Some(numbers.next()?.ok()? as usize..=numbers.next()?.ok()? as usize)
    })
}
