//! Finds what an area file says that has no effect. None of it breaks a law.

use std::collections::BTreeMap;

use super::{Area, Keyword, Location, Sector, Terrain, Upstream};
use crate::wording::did_you_mean;

/// A sentence for each kind of setting that is ignored, naming its first case. `listed` is the
/// file's own list of sectors.
pub fn ignored_settings(area: &Area, listed: &[Sector]) -> Vec<String> {
    let locations = || area.locations().iter();
    let mut own_terrains = BTreeMap::new();
    for location in locations().filter(|it| matches!(it.terrain, Terrain::Other(_))) {
        own_terrains.entry(location.terrain.word()).or_insert(location.at);
    }
    let misspelt = own_terrains.into_iter().filter_map(|(word, at)| {
        let meant = did_you_mean(word, Terrain::words())?;
        Some(format!(
            "{at} has the terrain {word:?}, which maps do not know: did you mean {meant:?}?"
        ))
    });
    let kinds = [
        first_of(locations().filter_map(upstream_without_current)),
        first_of(misspelt),
        first_of(edited_sectors(area, listed).into_iter()),
    ];
    kinds.into_iter().flatten().collect()
}

fn first_of(mut cases: impl Iterator<Item = String>) -> Option<String> {
    let first = cases.next()?;
    Some(match cases.count() {
        0 => first,
        more => format!("{first} ({more} more like it)"),
    })
}

fn upstream_without_current(location: &Location) -> Option<String> {
    let water = location.kind.water()?;
    (water.current.is_none() && water.upstream != Upstream::Free).then(|| {
        let (at, word) = (location.at, water.upstream.word());
        format!("{at} has \"upstream\": {word:?}, which has no effect without a current")
    })
}

/// The laws cover a sector's rivers, and nothing reads the rest of its line.
fn edited_sectors(area: &Area, listed: &[Sector]) -> Vec<String> {
    if listed.is_empty() {
        return Vec::new();
    }
    let derived: BTreeMap<_, _> = area.sectors().into_iter().map(|it| (it.at, it)).collect();
    let edit = |listed: &Sector| {
        let derived = derived.get(&listed.at)?;
        let differences = [
            ("terrain", listed.terrain != derived.terrain),
            ("road", listed.road != derived.road),
            ("glyph", listed.glyph != derived.glyph && listed.river.is_empty()),
        ];
        let (field, _) = differences.into_iter().find(|&(_, differs)| differs)?;
        Some(format!(
            "the {field:?} of sector [{}, {}] is ignored, because sectors are derived from the \
             locations: edit those, and delete the \"sectors\" list",
            listed.at.x, listed.at.y
        ))
    };
    listed.iter().filter_map(edit).collect()
}
