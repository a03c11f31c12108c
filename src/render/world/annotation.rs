//! The legend, the labels and the pictograms, which must all keep clear of one another.

use super::{
    OptionError, Options, View,
    backdrop::Backdrop,
    compose::Features,
    key::Key,
    labels::{CollisionGrid, Labeller},
    options::LONGEST_TITLE,
    panels,
    pictograms::{Pictogram, Pictograms},
    rivers::Rivers,
};
use crate::{
    render::{
        drawing::Mark,
        text::{Fonts, TextError},
    },
    world::{Config, PlaceKind, Site, TownSize, World},
};

pub struct Annotation {
    pub labels: Vec<Mark>,
    pub legend: Vec<Mark>,
    pub pictograms: Vec<Pictogram>,
    pub hex_numbers: Vec<Mark>,
}

pub fn annotate(backdrop: &Backdrop, options: &Options, features: &Features) -> Annotation {
    let (Backdrop { world, viewport, .. }, settings) = (backdrop, &options.map);
    let (named, pen) = (settings.shows_names(&world.config), viewport.pen_px);
    let roads = features.roads.obstacles(pen);
    let mut collisions =
        CollisionGrid::new(world, *viewport, features.rivers.lines().chain(&roads));
    let pictograms = backdrop.is_parchment().then(|| Pictograms::new(backdrop));
    // Where they would stand if there were no labels.
    let unhindered = pictograms.as_ref().map_or(Vec::new(), |it| it.place(&collisions, &[]));

    let mut legend = Vec::new();
    if settings.legend {
        let key = Key::of(backdrop, named, features, &unhindered);
        legend = panels::legend(
            Key { title: shortened(&settings.title), ..key },
            backdrop,
            &mut collisions,
        );
        if backdrop.is_parchment() && viewport.projector.is_none() {
            legend.extend(panels::compass_rose(backdrop, &mut collisions));
        }
    }
    features.falls.reserve(&mut collisions, pen);
    features.roads.reserve(&mut collisions, pen);
    unhindered.iter().for_each(|it| it.claim(&mut collisions, pen));
    features.hexes.iter().for_each(|hexes| hexes.claim(&mut collisions));

    let mut labeller = Labeller::new(backdrop, collisions);
    labeller.reserve_towns(&features.towns);
    let grid_names = features.grid.as_ref().filter(|_| features.hexes.is_none());
    let grid_names = grid_names.map_or(&[][..], |grid| &grid.names);
    let is_labelled = options.view == View::Map && settings.labels != Some(false);
    // Those of a globe lie across the map, and can be spared.
    let (first, last) =
        grid_names.split_at(if viewport.projector.is_some() { 0 } else { grid_names.len() });
    labeller.grid_lines(first);
    if is_labelled {
        write_names(&mut labeller, features, named);
    }
    labeller.grid_lines(last);
    let (labels, mut collisions, summits) = labeller.finish();
    let hex_numbers = features.hexes.map_or(Vec::new(), |it| it.numbers(backdrop, &mut collisions));
    let pictograms = pictograms.map_or(Vec::new(), |it| it.place(&collisions, &summits));
    Annotation { labels, legend, pictograms, hex_numbers }
}

/// The pictograms of a map that has nothing else on it.
pub fn unlabelled_pictograms(backdrop: &Backdrop) -> Vec<Pictogram> {
    if !backdrop.is_parchment() {
        return Vec::new();
    }
    let Backdrop { world, viewport, theme, .. } = backdrop;
    // They leave room for the rivers, which will be drawn over the map.
    let rivers = Rivers::new(world, &world.water.cover, backdrop, theme.river_spacing);
    Pictograms::new(backdrop).place(&CollisionGrid::new(world, *viewport, rivers.lines()), &[])
}

/// The most needed come first, and those that need long stretches of free ground come early.
fn write_names(labeller: &mut Labeller, features: &Features, named: bool) {
    labeller.towns(&features.towns, TownSize::City..=TownSize::City, named);
    if named {
        labeller.seas();
        labeller.sparing_peaks(|labeller| labeller.sweeping(PlaceKind::Range));
    }
    labeller.towns(&features.towns, TownSize::Town..=TownSize::Town, named);
    if named {
        labeller.sweeping(PlaceKind::Region);
        labeller.lakes();
    }
    labeller.peaks(named);
    labeller.towns(&features.towns, TownSize::Hamlet..=TownSize::Village, named);
    if named {
        labeller.rivers(&features.rivers.runs);
    }
    if named && features.towns.least <= TownSize::Village {
        labeller.roads(&features.roads);
    }
    labeller.contours(features.contours.as_ref().map_or(&[], |contours| &contours.lines));
}

/// Fails if the map of a world with this config could not be lettered, so that it need not be made.
pub fn check_lettering(config: &Config) -> Result<(), OptionError> {
    if config.map.title.chars().count() > LONGEST_TITLE {
        return Err(OptionError::LongTitle);
    }
    let pinned = config.pin.iter().map(|pin| &pin.name);
    let names = config.place.names().chain(config.rename.values()).chain(pinned);
    let options = Options { map: config.map.clone(), ..Options::default() };
    Ok(check_text(&Fonts::new(&config.map.font)?, &options, config, names.map(String::as_str))?)
}

/// Checks all that the picture could show, so that a refusal does not depend on its size or crop.
pub fn check_world_text(fonts: &Fonts, options: &Options, world: &World) -> Result<(), TextError> {
    let places = world.names.places().iter().map(|place| place.name.as_str());
    let roads = world.people.roads.iter().map(|road| road.name.as_str());
    check_text(fonts, options, &world.config, places.chain(roads))?;
    let is_labelled = options.view == View::Map && options.map.labels != Some(false);
    let mut own = world.people.towns.iter().filter(|town| is_labelled && town.site == Site::Placed);
    own.try_for_each(|town| fonts.check(&town.name))
}

fn check_text<'a>(
    fonts: &Fonts,
    Options { view, map, .. }: &'a Options,
    config: &Config,
    names: impl Iterator<Item = &'a str>,
) -> Result<(), TextError> {
    let has_names = *view == View::Map || (*view == View::Basins && map.legend);
    let names = names.filter(|_| has_names && map.shows_names(config));
    let title = map.legend.then_some(map.title.as_str());
    title.into_iter().chain(names).try_for_each(|text| fonts.check(text))
}

/// A stored world may have a longer title than can be given now.
fn shortened(title: &str) -> String {
    match title.char_indices().nth(LONGEST_TITLE) {
        Some((end, _)) => format!("{}…", &title[..end]),
        None => title.to_owned(),
    }
}
