//! Lists everything that gets a name, and chooses the words that go with its proper one.

use super::{Geography, peaks, seas, tracts};
use crate::{
    grid::{Cell, Point, parallel},
    hydro::{Lake, LakeId, LakeKind, RiverId},
    world::{Place, PlaceKind, Site, Town, TownId},
};

/// The forms that a name may take, with `{}` for its proper word. The name's key picks one.
pub(super) type Forms = &'static [&'static str];

/// Stands for the word that the language's map has for a stream.
pub(super) const STREAM: &str = "{stream}";

/// A watercourse that is shorter and has less water than this is called a stream.
const LONGEST_STREAM_KM: f64 = 25.0;
const LARGEST_STREAM_M3S: f32 = 4.0;
/// A smaller lake is called a pond.
const LARGEST_POND_KM2: f64 = 0.05;
/// A lower summit is called a hill.
const HIGHEST_HILL_M: f32 = 700.0;

/// A place that has no name yet.
pub(super) struct Feature {
    pub place: Place,
    pub forms: Forms,
    /// The middle of its territory, in cells.
    pub anchor: Point,
    /// Of two neighbours, the one with more has the first choice of a marker. It is a figure that
    /// edits and changes of size disturb little.
    pub precedence: f32,
}

impl Feature {
    pub fn new(geography: &Geography, kind: PlaceKind, cell: Cell, forms: Forms) -> Self {
        let anchor = geography.frame.size().centre(cell);
        Self { place: Place::new(kind, String::new(), cell), forms, anchor, precedence: 0.0 }
    }
}

/// The features of each kind, the most notable of each first.
pub(super) fn find(geography: &Geography) -> [Vec<Feature>; 7] {
    let ((peaks, seas), [ranges, regions]) =
        parallel::join(|| (summits(geography), seas::find(geography)), || tracts::find(geography));
    let towns = geography.towns.iter().enumerate().map(|(id, it)| town(geography, TownId(id), it));
    let rivers = (0..geography.rivers.rivers().len()).map(|id| river(geography, RiverId(id)));
    let lakes = geography.lakes.iter().enumerate().map(|(id, it)| lake(geography, LakeId(id), it));
    [seas, peaks, ranges, regions, towns.collect(), lakes.collect(), rivers.collect()]
}

fn summits(geography: &Geography) -> Vec<Feature> {
    let summit = |cell: Cell| {
        let height_m = geography.water.surface_m[cell];
        let forms: Forms = match height_m {
            ..HIGHEST_HILL_M => &["{} Hill"],
            _ => &["Mount {}", "Mount {}", "{} Peak"],
        };
        Feature { precedence: height_m, ..Feature::new(geography, PlaceKind::Peak, cell, forms) }
    };
    peaks::find(geography.water).into_iter().map(summit).collect()
}

fn town(geography: &Geography, id: TownId, town: &Town) -> Feature {
    let forms: Forms = match town.site {
        Site::Harbour => &["{}", "{}", "{}", "Port {}"],
        Site::Ford => &["{}", "{}", "{}", "{} Ford"],
        _ => &["{}"],
    };
    Feature::new(geography, PlaceKind::Town(id), geography.frame.size().cell_at(town.at), forms)
}

fn river(geography: &Geography, id: RiverId) -> Feature {
    let river = &geography.rivers[id];
    let last = &geography.rivers[river.reaches[river.reaches.len() - 1]];
    let is_stream = river.length_km < LONGEST_STREAM_KM && last.discharge_m3s < LARGEST_STREAM_M3S;
    let forms: Forms = if is_stream { &["{} {stream}"] } else { &["{}"] };
    Feature::new(geography, PlaceKind::River(id), last.cells[last.cells.len() - 1], forms)
}

fn lake(geography: &Geography, id: LakeId, lake: &Lake) -> Feature {
    let forms: Forms = match lake.kind {
        LakeKind::SaltPan => &["{} Pan"],
        LakeKind::Salt => &["{} Salt Lake"],
        _ if lake.area_km2 < LARGEST_POND_KM2 => &["{} Pond"],
        _ => &["Lake {}"],
    };
    let anchor = geography.frame.size().middle_of(&lake.cells);
    Feature { anchor, ..Feature::new(geography, PlaceKind::Lake(id), lake.cells[0], forms) }
}
