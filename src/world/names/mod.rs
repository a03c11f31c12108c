//! Finds the places worth a name, and names them all in one invented language.

mod language;
mod peaks;
mod phonologies;
mod seas;

use std::collections::BTreeSet;

use super::{Gazetteer, Place, PlaceKind, World};
use crate::{
    grid::{Cell, Frame, parallel},
    hydro::{Cover, Lake, LakeId, LakeKind, RiverId, RiverNetwork, Water},
    seed::Seed,
};
use language::Language;
use seas::SeaKind;

/// A lower summit is called a hill.
const HIGHEST_HILL_M: f32 = 700.0;

/// Names every river and lake, the most prominent peaks, and the seas, gulfs, bays and straits.
///
/// No two names share their proper word, and all are ASCII. A river's name is bare, as in an
/// atlas, and a stream's has a word such as "Brook" after it.
pub fn name_places(
    seed: Seed,
    frame: &Frame,
    water: &Water,
    lakes: &[Lake],
    rivers: &RiverNetwork,
) -> Gazetteer {
    let word_seed = |seed: Seed, index: usize, _| seed.nth(index as u64);
    Naming { taken: &[], word_seed: &word_seed }.name_places(seed, frame, water, lakes, rivers)
}

/// How the words for new names are chosen.
pub(crate) struct Naming<'a> {
    /// Places whose words no new name may have.
    pub taken: &'a [Place],
    /// The seed of a word, from the seed of its kind of place, the place's rank, and its cell.
    pub word_seed: &'a dyn Fn(Seed, usize, Cell) -> Seed,
}

impl Naming<'_> {
    /// See [`name_places`].
    pub fn name_places(
        &self,
        seed: Seed,
        frame: &Frame,
        water: &Water,
        lakes: &[Lake],
        rivers: &RiverNetwork,
    ) -> Gazetteer {
        let (seed, word_seed) = (seed.derive("names"), self.word_seed);
        let mut language = Language::new(seed);
        self.taken
            .iter()
            .flat_map(|place| place.name.split(' '))
            .for_each(|it| language.reserve(it));
        let mut places = Vec::new();
        let (summits, seas) = parallel::join(|| peaks::find(water), || seas::find(frame, water));

        // The few places that every map shows choose first, and get the shortest words.
        for (index, (kind, cell)) in seas.into_iter().enumerate() {
            let word = language.new_word(word_seed(seed.derive("sea"), index, cell));
            let name = match kind {
                SeaKind::Sea => format!("{word} Sea"),
                SeaKind::Gulf => format!("Gulf of {word}"),
                SeaKind::Bay => format!("{word} Bay"),
                SeaKind::Strait => format!("{word} Sound"),
            };
            places.push(Place::new(PlaceKind::Sea, name, cell));
        }
        for (index, cell) in summits.into_iter().enumerate() {
            let word = language.new_word(word_seed(seed.derive("peak"), index, cell));
            let name = match index % 3 {
                _ if water.surface_m[cell] < HIGHEST_HILL_M => format!("{word} Hill"),
                2 => format!("{word} Peak"),
                _ => format!("Mount {word}"),
            };
            places.push(Place::new(PlaceKind::Peak, name, cell));
        }

        // Rivers and lakes take turns, so that the many small ones of either come last.
        let (river_seed, lake_seed) = (seed.derive("river"), seed.derive("lake"));
        for index in 0..rivers.rivers().len().max(lakes.len()) {
            let last_reach = rivers.rivers().get(index).and_then(|river| river.reaches.last());
            if let Some(&cell) = last_reach.and_then(|&reach| rivers[reach].cells.last()) {
                let word = language.new_word(word_seed(river_seed, index, cell));
                let name = match water.cover[cell] {
                    Cover::River => word,
                    _ => format!("{word} {}", language.word_for_stream()),
                };
                places.push(Place::new(PlaceKind::River(RiverId(index)), name, cell));
            }
            if let Some(lake) = lakes.get(index) {
                let word = language.new_word(word_seed(lake_seed, index, lake.cells[0]));
                let name = match lake.kind {
                    LakeKind::Fresh { .. } => format!("Lake {word}"),
                    LakeKind::Salt => format!("{word} Salt Lake"),
                    LakeKind::SaltPan => format!("{word} Pan"),
                };
                places.push(Place::new(PlaceKind::Lake(LakeId(index)), name, lake.cells[0]));
            }
        }
        Gazetteer::new(places)
    }
}

/// Whether a generated name is that of an open sea, and not of a gulf, a bay or a strait.
pub(crate) fn is_open_sea(name: &str) -> bool {
    name.ends_with(" Sea")
}

/// Endless words in a world's language, none of which it has used, for places that are added later.
pub(crate) fn unused_words(world: &World, seed: Seed) -> impl Iterator<Item = String> {
    let mut language = Language::new(Seed(world.config.world.seed).derive("names"));
    let used: BTreeSet<&str> =
        world.names.places().iter().flat_map(|place| place.name.split(' ')).collect();
    (0..).map(move |n| language.new_word(seed.nth(n))).filter(move |word| !used.contains(&**word))
}

/// Whether a name ends in a word such as "Creek", and so takes no article.
pub(crate) fn is_stream(name: &str) -> bool {
    let last_word = name.rsplit_once(' ').map(|(_, word)| word);
    phonologies::PHONOLOGIES.iter().any(|phonology| Some(phonology.stream) == last_word)
}
