//! Puts a picture's layers together, from the bottom up.

use super::{
    Map, OptionError, Options, View,
    backdrop::Backdrop,
    banks,
    contours::Contours,
    engraving,
    falls::Falls,
    graticule::Graticule,
    gullies::Gullies,
    key::Key,
    labels::{CollisionGrid, Labeller},
    lattice::Lattice,
    options::LONGEST_TITLE,
    panels,
    relief::Relief,
    rivers::Rivers,
    shores,
    theme::{self, Theme},
    tints::Tints,
    viewport::Viewport,
};
use crate::{
    grid::{Point, parallel},
    hydro::{Cover, LakeKind},
    render::{
        drawing::{Ink, Layer, Line, Mark, path_of, polyline},
        text::{Fonts, TextError},
    },
    world::{Config, MapStyle, World},
};

/// The width of the line around a salt pan or no-data, in pens.
const THIN: f32 = 0.7;
/// The name of the layer that holds the rivers.
pub const RIVERS: &str = "rivers";
/// And of the one that holds the signs for their falls.
pub const FALLS: &str = "falls";

/// A dash and its gap take this many points, which are a pen apart.
const DASH_PERIOD: usize = 5;
/// The dash joins this many of them.
const DASH_POINTS: usize = 3;

pub fn compose<'w>(world: &'w World, options: &Options) -> Result<Map<'w>, OptionError> {
    let viewport = Viewport::new(&world.frame, options)?;
    let fonts = Fonts::new(&options.map.font)?;
    let names = world.names.places().iter().map(|place| place.name.as_str());
    check_text(&fonts, options, &world.config, names)?;
    let style = if options.view == View::Map { options.map.style } else { MapStyle::Atlas };
    let cover = banks::cover(world, viewport);
    let (backdrop, shores) = parallel::join(
        || backdrop(world, viewport, options.view, style, fonts),
        || shores::outlines(&world.water, &cover, viewport, Cover::is_open_water),
    );
    let (theme, pen) = (&backdrop.theme, viewport.pen_px);
    let rivers = match options.view {
        View::Terrain | View::Flow | View::Wetness | View::Carving => Rivers::default(),
        _ => Rivers::new(world, &cover, viewport, backdrop.relief.land_share),
    };
    let falls = if options.view == View::Map {
        Falls::new(world, viewport, &rivers)
    } else {
        Falls::default()
    };
    let contours = (style == MapStyle::Topographic).then(|| Contours::new(&backdrop));
    let graticule = options.map.grid.then(|| Graticule::new(&world.frame, viewport));
    let [labels, legend] =
        annotate(&backdrop, options, (&rivers, &falls), contours.as_ref(), graticule.as_ref());

    let shore_ink = Ink::solid(theme.water_ink);
    let on_land = vec![
        Layer::new("hachures", backdrop.is_parchment.then(|| engraving::hachures(&backdrop))),
        Layer::new("woods", backdrop.is_parchment.then(|| engraving::woods(&backdrop))),
        Layer::new("contours", contours.map(|contours| contours.mark(pen))),
        Layer::new("salt-pans", salt_pans(&backdrop).filter(|_| options.view == View::Map)),
        Layer::new(RIVERS, [rivers.mark(theme)]),
        // The water covers the inner half of this line.
        Layer::new("shores", [Mark::outlines(&shores, 2.0 * theme.shore * pen, shore_ink)]),
    ];
    let water = path_of(&shores);
    let waterlines = water
        .as_ref()
        .filter(|_| backdrop.is_parchment)
        .map(|it| engraving::waterlines(it, viewport, theme));
    let on_top = vec![
        Layer::new("ripples", waterlines.into_iter().flatten()),
        Layer::new(FALLS, falls.marks(theme, pen)),
        Layer::new("outside", outside(&backdrop)),
        Layer::new("grid", graticule.as_ref().map(|it| it.lines(theme))),
        labels,
        legend,
        Layer::new("border", graticule.iter().flat_map(|it| it.border(theme))),
    ];
    Ok(Map { wide_rivers: rivers.between_banks(pen), backdrop, on_land, water, on_top })
}

/// Fails if the map of a world with this config could not be lettered, so that it need not be made.
pub fn check_lettering(config: &Config) -> Result<(), OptionError> {
    if config.map.title.chars().count() > LONGEST_TITLE {
        return Err(OptionError::LongTitle);
    }
    let placed = &config.place;
    let names = (placed.range.iter().map(|range| &range.name))
        .chain(placed.lake.iter().map(|lake| &lake.name))
        .chain(placed.river.iter().map(|river| &river.name))
        .flatten()
        .chain(config.rename.values());
    let options = Options { map: config.map.clone(), ..Options::default() };
    Ok(check_text(&Fonts::new(&config.map.font)?, &options, config, names.map(String::as_str))?)
}

/// Checks all that the picture could show, so that a refusal does not depend on its size or crop.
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

/// The labels and the legend, which must keep clear of one another.
fn annotate(
    backdrop: &Backdrop,
    Options { view, map: settings, .. }: &Options,
    (rivers, falls): (&Rivers, &Falls),
    contours: Option<&Contours>,
    graticule: Option<&Graticule>,
) -> [Layer; 2] {
    let Backdrop { world, viewport, .. } = backdrop;
    let named = settings.shows_names(&world.config);
    let mut collisions = CollisionGrid::new(world, *viewport, rivers.lines());
    let mut legend = Vec::new();
    if settings.legend {
        let key = Key::of(backdrop, settings.style, named, falls, contours);
        legend = panels::legend(
            Key { title: shortened(&settings.title), ..key },
            backdrop,
            &mut collisions,
        );
        if backdrop.is_parchment {
            legend.extend(panels::compass_rose(backdrop, &mut collisions));
        }
    }
    falls.reserve(&mut collisions, viewport.pen_px);
    let mut labeller = Labeller::new(backdrop, collisions);
    labeller.grid_lines(graticule.map_or(Vec::new(), Graticule::names));
    if *view == View::Map && settings.labels != Some(false) {
        if named {
            labeller.seas();
            labeller.lakes();
        }
        labeller.peaks(named);
        if named {
            labeller.rivers(&rivers.runs);
        }
        labeller.contours(contours.map_or(&[], |contours| &contours.lines));
    }
    [Layer::new("labels", labeller.finish()), Layer::new("legend", legend)]
}

fn backdrop(
    world: &World,
    viewport: Viewport,
    view: View,
    style: MapStyle,
    fonts: Fonts,
) -> Backdrop<'_> {
    let theme = match view {
        View::Map | View::Terrain => Theme::of(style),
        View::Flow => theme::NIGHT,
        _ => theme::PLAIN,
    };
    let relief = Relief::new(world, Lattice::of(viewport));
    let tints = Tints::new(world, view, &theme, &relief);
    // Real land gets no invented texture, and neither does a zoom or a view of data.
    let is_invented = !world.config.is_imported() && !world.config.is_zoomed();
    let has_texture = view == View::Map && style == MapStyle::Atlas && is_invented;
    let gullies = if has_texture { Gullies::new(viewport) } else { Gullies::default() };
    let is_parchment = style == MapStyle::Parchment;
    Backdrop { world, viewport, theme, fonts, relief, tints, gullies, is_parchment }
}

/// A pan has a dotted shore, as water that is seldom there has on any map.
fn salt_pans(Backdrop { world, viewport, theme, .. }: &Backdrop) -> impl Iterator<Item = Mark> {
    let mut rings = Vec::new();
    if world.lakes.iter().any(|lake| lake.kind == LakeKind::SaltPan) {
        rings = shores::outlines(&world.water, &world.water.cover, *viewport, |cover| {
            cover == Cover::SaltPan
        });
    }
    let mut dashes = Vec::new();
    for ring in &rings {
        let points = polyline::resample(ring.iter().chain(ring.first()).copied(), viewport.pen_px);
        dashes.extend(
            points
                .chunks_exact(DASH_PERIOD)
                .map(|it| Line::uniform(&it[..DASH_POINTS], THIN * viewport.pen_px)),
        );
    }
    let shore = (!dashes.is_empty())
        .then_some(Mark::Lines { lines: dashes, ink: Ink::solid(theme.water_ink) });
    Mark::shape(&rings, Ink::new(theme.salt_pan, 0.75)).into_iter().chain(shore)
}

/// Blank paper over no-data, and around a grid that does not fill the picture.
fn outside(Backdrop { world, viewport, theme, .. }: &Backdrop) -> Vec<Mark> {
    let (paper, mut marks) = (Ink::solid(theme.paper), Vec::new());
    if world.water.cover.values().contains(&Cover::Outside) {
        let rings = shores::outlines(&world.water, &world.water.cover, *viewport, |cover| {
            cover == Cover::Outside
        });
        marks.extend(Mark::shape(&rings, paper));
        marks.push(Mark::outlines(&rings, THIN * viewport.pen_px, Ink::new(theme.ink, 0.6)));
    }
    let ([from, to], corner) = (viewport.map_bounds(), viewport.corner());
    if from.length() + (corner - to).length() > 0.5 {
        let rings = [polyline::rectangle(Point::default(), corner), polyline::rectangle(from, to)];
        marks.extend(Mark::shape(&rings, paper));
    }
    marks
}
