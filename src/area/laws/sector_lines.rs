//! The law that the world map's rivers are the real ones.

use std::collections::BTreeMap;

use super::{Verdict, breach};
use crate::area::{Area, At, Heading, SECTOR_SIDE, Sector, SectorAt};

pub fn check(area: &Area, stated: Option<&[Sector]>, verdict: &mut Verdict) {
    for (id, location) in area.iter().filter(|(_, location)| location.current().is_some()) {
        for exit in area.exits(id).filter(|&exit| area.is_false_arm(id, exit)) {
            let heading = exit.heading;
            if location.at.border_crossed(heading).is_some_and(Heading::is_diagonal) {
                breach!(
                    verdict,
                    location.at,
                    "swims {heading} through a sector's corner, which draws false river arms",
                    "go round the corner in two straight steps",
                );
            } else {
                breach!(
                    verdict,
                    location.at,
                    "swims {heading} over a sector's border but along no current, which draws a \
                     false river arm",
                    "remove that exit on both sides",
                );
            }
        }
    }
    if let Some(stated) = stated {
        compare(area, stated, verdict);
    }
}

fn compare(area: &Area, stated: &[Sector], verdict: &mut Verdict) {
    let flowing = area.flowing_sectors();
    let mut stated: BTreeMap<_, _> = stated.iter().map(|sector| (sector.at, sector)).collect();
    let mut stale = |SectorAt { x, y }, problem: String| {
        breach!(
            verdict,
            At::new(x * SECTOR_SIDE, y * SECTOR_SIDE, 0),
            "is in sector [{x}, {y}], which {problem}",
            "correct its line, or delete the \"sectors\" list, which is optional",
        );
    };
    for Sector { at, river, glyph, .. } in &area.sectors() {
        let shows_river = flowing.contains(at) && !river.is_empty();
        match stated.remove(at) {
            None => stale(*at, "is not listed".into()),
            Some(listed) if listed.river != *river => {
                stale(*at, format!("has the river arms \"{river}\", not \"{}\"", listed.river));
            }
            Some(listed) if shows_river && listed.glyph != river.river_glyph(listed.road) => {
                stale(*at, format!("has the glyph {glyph:?}, not {:?}", listed.glyph));
            }
            Some(_) => {}
        }
    }
    stated.into_keys().for_each(|at| stale(at, "is listed, but holds no location".into()));
}
