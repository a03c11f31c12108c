//! Finds the places worth a name, and names them all in one invented language.
//!
//! `features` lists the places, `markers` gives each a key from where it lies, and `language` turns
//! the key into a word. `given` then puts the author's names in place of these.

mod features;
mod fingerprint;
pub(crate) mod given;
mod language;
mod markers;
mod matching;
mod peaks;
mod phonologies;
mod pins;
mod seas;
mod tracts;

use std::collections::{BTreeMap, BTreeSet};

use super::{Config, Gazetteer, Place, PlaceKind, Town, World, config::NameSettings, people};
use crate::{
    climate::Biome,
    grid::{Cell, Frame, Raster},
    hydro::{Lake, RiverNetwork, Water},
    seed::Seed,
};
use features::{Feature, STREAM};
pub use fingerprint::Fingerprint;
use language::Language;
use markers::{Key, Markers};
pub(crate) use peaks::is_prominent;
pub use pins::pins;

/// The radius of a place's territory, as a share of the map's longer side. A larger one bears more
/// movement, but overlaps more of its neighbours'.
const PEAK_RADIUS: f32 = 0.04;
const LAKE_RADIUS: f32 = 0.045;
const TRACT_RADIUS: f32 = 0.12;
/// That of a town, as a share of the least distance between towns.
const TOWN_RADIUS: f32 = 0.65;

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
    let mut config = Config::default();
    config.world.seed = seed.0;
    let geography = Geography::of_water(frame, water, lakes, rivers);
    Gazetteer::new(Namer::new(&config).by_markers(&geography, &Fingerprint::default()))
}

/// All that a world has to name.
#[derive(Clone, Copy)]
pub(crate) struct Geography<'a> {
    pub frame: &'a Frame,
    pub water: &'a Water,
    pub lakes: &'a [Lake],
    pub rivers: &'a RiverNetwork,
    /// Without it there are no ranges or regions.
    pub biome: Option<&'a Raster<Biome>>,
    pub towns: &'a [Town],
    /// The least distance between towns, in cells.
    pub town_spacing: f32,
}

impl<'a> Geography<'a> {
    pub fn new(country: &people::Country<'a>, towns: &'a [Town]) -> Self {
        let World { frame, water, lakes, rivers, biome, .. } = country.world;
        let town_spacing = country.spacing_cells();
        Self { frame, water, lakes, rivers, biome: Some(biome), towns, town_spacing }
    }

    pub fn of_water(
        frame: &'a Frame,
        water: &'a Water,
        lakes: &'a [Lake],
        rivers: &'a RiverNetwork,
    ) -> Self {
        Self { frame, water, lakes, rivers, biome: None, towns: &[], town_spacing: 1.0 }
    }
}

/// Gives out the names of one world.
pub(crate) struct Namer<'a> {
    config: &'a Config,
    seed: Seed,
    language: Language,
}

impl<'a> Namer<'a> {
    pub fn new(config: &'a Config) -> Self {
        let NameSettings { language, variant, .. } = config.names;
        let seed = Seed(config.world.seed).derive("names");
        let seed = variant.map_or(seed, |variant| seed.nth(variant.into()));
        Self { config, seed, language: Language::new(seed, language) }
    }

    /// Keeps the words of a name from being given.
    pub fn reserve(&mut self, name: &str) {
        name.split(' ').for_each(|word| self.language.reserve(word));
    }

    /// Names each place after its marker.
    pub fn by_markers(&mut self, geography: &Geography, fingerprint: &Fingerprint) -> Vec<Place> {
        // The presets make quite different land of one seed.
        let shape = self.config.terrain.shape.filter(|_| fingerprint.is_empty());
        let seed = self.seed.derive(&serde_json::to_string(&shape).unwrap_or_default());
        let size = geography.frame.size();
        self.name_all(geography, &|features| {
            let kind = features[0].place.kind;
            let markers = Markers { seed: seed.derive(kind.name()), size, fingerprint };
            let side = size.longer_side() as f32;
            let keys = match kind {
                PlaceKind::River(_) => markers.of_rivers(geography.water, geography.rivers),
                PlaceKind::Lake(_) => claim(markers, features, LAKE_RADIUS * side),
                PlaceKind::Peak => claim(markers, features, PEAK_RADIUS * side),
                PlaceKind::Town(_) => {
                    claim(markers, features, TOWN_RADIUS * geography.town_spacing)
                }
                _ => claim(markers, features, TRACT_RADIUS * side),
            };
            // Places of one cell would draw the same words in turn, in quadratic time.
            let mut earlier = BTreeMap::<Cell, u64>::new();
            let mut of_cell = |cell: Cell| {
                let count = earlier.entry(cell).and_modify(|count| *count += 1).or_default();
                let seed = markers.seed.derive("cell").nth(cell.index() as u64 + (*count << 32));
                Key { seed, is_minor: true }
            };
            let keys = keys.into_iter().zip(features);
            keys.map(|(key, it)| key.unwrap_or_else(|| of_cell(it.place.cell))).collect()
        })
    }

    /// Names each place after its cell. `key` mixes the cell into the seed of its kind of place.
    pub fn by_cells(
        &mut self,
        geography: &Geography,
        key: &dyn Fn(Seed, Cell) -> Seed,
    ) -> Vec<Place> {
        let seed = self.seed;
        self.name_all(geography, &|features| {
            features
                .iter()
                .map(|it| key(seed.derive(it.place.kind.name()), it.place.cell).into())
                .collect()
        })
    }

    /// `keys` gives the keys of one or more features of a kind.
    fn name_all(
        &mut self,
        geography: &Geography,
        keys: &dyn Fn(&[Feature]) -> Vec<Key>,
    ) -> Vec<Place> {
        let mut kinds: Vec<_> = features::find(geography).into();
        kinds.retain(|features| !features.is_empty());
        let keys: Vec<_> = kinds.iter().map(|features| keys(features)).collect();
        // "Range" could be a word of the language too.
        let forms: BTreeSet<_> = kinds.iter().flatten().flat_map(|feature| feature.forms).collect();
        forms.into_iter().for_each(|form| self.reserve(form));
        // Where two keys give one word, the more notable place has it, and the other tries again.
        for rank in 0..kinds.iter().map(Vec::len).max().unwrap_or(0) {
            for (features, keys) in kinds.iter_mut().zip(&keys).filter(|it| rank < it.1.len()) {
                let Feature { place, forms, .. } = &mut features[rank];
                let Key { seed, is_minor } = keys[rank];
                let form = forms[(seed.derive("form").0 % forms.len() as u64) as usize];
                let form = form.replace(STREAM, self.language.word_for_stream());
                place.name =
                    form.replace("{}", &self.language.new_word_of_length(seed, is_minor.into()));
            }
        }
        kinds.into_iter().flatten().map(|feature| feature.place).collect()
    }

    /// A generated name, with a new proper word if its own is among `others`.
    fn respelled(&mut self, name: &str, others: &BTreeSet<String>) -> String {
        let mut respell = |word: &str| match others.contains(&word.to_lowercase()) {
            true => self.language.new_word(self.seed.derive(word)),
            false => word.to_owned(),
        };
        name.split(' ').map(&mut respell).collect::<Vec<_>>().join(" ")
    }
}

/// The key of each feature, which claim their markers in order of precedence.
fn claim(markers: Markers, features: &[Feature], radius: f32) -> Vec<Option<Key>> {
    let mut order: Vec<_> = (0..features.len()).collect();
    order.sort_by(|&a, &b| features[b].precedence.total_cmp(&features[a].precedence));
    let anchors: Vec<_> = order.iter().map(|&index| features[index].anchor).collect();
    let mut keys = vec![None; features.len()];
    order.into_iter().zip(markers.of_points(&anchors, radius)).for_each(|(it, key)| keys[it] = key);
    keys
}

/// Whether a generated name is that of an ocean or a sea, and not of a gulf, a bay or a strait.
pub(crate) fn is_open_sea(name: &str) -> bool {
    name.ends_with(" Sea") || name.ends_with(" Ocean")
}

/// Endless words in a world's language, none of which it has used, for places that are added later.
pub(crate) fn unused_words(world: &World, seed: Seed) -> impl Iterator<Item = String> {
    let mut language = Namer::new(&world.config).language;
    let used: BTreeSet<&str> =
        world.names.places().iter().flat_map(|place| place.name.split(' ')).collect();
    (0..).map(move |n| language.new_word(seed.nth(n))).filter(move |word| !used.contains(&**word))
}

/// Whether a name ends in a word such as "Creek", and so takes no article.
pub(crate) fn is_stream(name: &str) -> bool {
    let last_word = name.rsplit_once(' ').map(|(_, word)| word);
    phonologies::PHONOLOGIES.iter().any(|phonology| Some(phonology.stream) == last_word)
}
