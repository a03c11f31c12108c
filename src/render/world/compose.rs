//! Puts a picture's layers together, from the bottom up.

use super::{
    Map, OptionError, Options, View,
    annotation::{self, Annotation},
    backdrop::Backdrop,
    banks,
    contours::Contours,
    engraving,
    falls::Falls,
    graticule::Grid,
    gullies::Gullies,
    hexes::HexGrid,
    lattice::Lattice,
    pictograms, planet_grid,
    relief::Relief,
    rivers::Rivers,
    roads::Roads,
    shores,
    theme::{self, Theme},
    tints::Tints,
    towns::Towns,
    viewport::Viewport,
};
use crate::{
    grid::{Point, Raster, parallel},
    hydro::{Cover, LakeKind},
    render::{
        drawing::{Ink, Layer, Line, Mark, path_of, polyline},
        text::Fonts,
    },
    world::{MapStyle, World},
};

/// The width of the line around a salt pan or no-data, in pens.
const THIN: f32 = 0.7;
/// The dash and the gap of a salt pan's shore, in pens.
const PAN_DASHES: [f32; 2] = [2.0, 3.0];
/// The name of the layer that holds the rivers.
pub const RIVERS: &str = "rivers";
/// And of the one that holds the legend.
pub const LEGEND: &str = "legend";
/// The names of the layers of signs, which stand for what is too small to draw.
pub const SIGNS: [&str; 3] = ["falls", "crossings", "towns"];

/// What is drawn over the base map, before it has names.
pub struct Features<'w> {
    pub rivers: Rivers,
    pub falls: Falls,
    pub towns: Towns<'w>,
    pub roads: Roads<'w>,
    pub contours: Option<Contours>,
    pub hexes: Option<HexGrid>,
    pub grid: Option<Grid>,
}

pub fn compose<'w>(world: &'w World, options: &Options) -> Result<Map<'w>, OptionError> {
    let viewport = Viewport::new(world, options)?;
    let hexes = options.hex_km.map(|km| HexGrid::new(viewport, km)).transpose()?;
    let cover = banks::cover(world, viewport);
    let (mut map, contours) = ground(world, options, viewport, &cover)?;
    let backdrop = &map.backdrop;
    let (theme, pen, is_map) = (&backdrop.theme, viewport.pen_px, options.view == View::Map);

    let rivers = match options.view {
        View::Terrain | View::Flow | View::Wetness | View::Carving => Rivers::default(),
        _ => {
            let spacing = theme.river_spacing.max(hexes.map_or(0.0, HexGrid::river_spacing));
            Rivers::new(world, &cover, backdrop, spacing)
        }
    };
    // A waterfall is too small a thing for a map of the world.
    let falls = if is_map && viewport.has_one_scale {
        Falls::new(world, viewport, &rivers)
    } else {
        Falls::default()
    };
    let (mut towns, mut roads) = (Towns::none(), Roads::default());
    if is_map && options.map.towns {
        towns = Towns::new(backdrop, hexes.is_some());
        roads = Roads::new(backdrop, &towns, rivers.least_m3s);
    }
    let grid = options.map.grid.then(|| Grid::new(backdrop));
    let features = Features { rivers, falls, towns, roads, contours, hexes, grid };
    let Annotation { labels, legend, pictograms, hex_numbers } =
        annotation::annotate(backdrop, options, &features);

    let Features { rivers, falls, towns, roads, grid, .. } = features;
    let (grid_lines, border) = grid.map(|grid| (grid.lines, grid.border)).unzip();
    let [fall_signs, crossing_signs, town_signs] = SIGNS;
    let over_water = [
        Layer::new("pictograms", pictograms::marks(&pictograms, backdrop)),
        Layer::new("roads", roads.marks(backdrop)),
        Layer::new(fall_signs, falls.marks(theme, pen)),
        Layer::new(crossing_signs, roads.crossing_marks(backdrop)),
        Layer::new("no-data", no_data(backdrop)),
        Layer::new("grid", grid_lines.filter(|_| hexes.is_none())),
        Layer::new("hexes", hexes.map(|hexes| hexes.lines(theme))),
        Layer::new("hex-numbers", hex_numbers),
        Layer::new(town_signs, towns.marks(backdrop)),
        Layer::new("outside", outside(backdrop)),
        Layer::new("labels", labels),
        Layer::new(LEGEND, legend),
        Layer::new("border", border.into_iter().flatten()),
    ];
    let named = options.map.shows_names(&world.config);
    map.hexes = hexes.map_or(Vec::new(), |hexes| hexes.table(world, &rivers, &roads, named));
    map.wide_rivers = rivers.between_banks(pen);
    map.on_land.insert(map.on_land.len() - 1, Layer::new(RIVERS, [rivers.mark(theme)]));
    map.on_top.extend(over_water);
    Ok(map)
}

/// The land and the open water, with nothing over them.
pub fn base<'w>(world: &'w World, options: &Options) -> Result<Map<'w>, OptionError> {
    let viewport = Viewport::new(world, options)?;
    let (mut map, _) = ground(world, options, viewport, &banks::cover(world, viewport))?;
    let pictograms = annotation::unlabelled_pictograms(&map.backdrop);
    map.on_top.push(Layer::new("pictograms", pictograms::marks(&pictograms, &map.backdrop)));
    map.on_top.push(Layer::new("no-data", no_data(&map.backdrop)));
    Ok(map)
}

/// The washes, the contours and the shores. The shores are the last layer on land.
fn ground<'w>(
    world: &'w World,
    options: &Options,
    viewport: Viewport,
    cover: &Raster<Cover>,
) -> Result<(Map<'w>, Option<Contours>), OptionError> {
    let fonts = Fonts::new(&options.map.font)?;
    annotation::check_world_text(&fonts, options, world)?;
    let style = if options.view == View::Map { options.map.style } else { MapStyle::Atlas };
    let (backdrop, shores) = parallel::join(
        || backdrop(world, viewport, options.view, style, fonts),
        || shores::outlines(&world.water, cover, viewport, Cover::is_open_water),
    );
    let (theme, pen) = (&backdrop.theme, viewport.pen_px);
    let contours = (style == MapStyle::Topographic).then(|| Contours::new(&backdrop));
    let shore_ink = Ink::solid(theme.water_ink);
    let on_land = vec![
        Layer::new("contours", contours.as_ref().map(|contours| contours.mark(pen))),
        Layer::new("salt-pans", salt_pans(&backdrop).filter(|_| options.view == View::Map)),
        // The water covers the inner half of this line.
        Layer::new("shores", [Mark::outlines(&shores, 2.0 * theme.shore * pen, shore_ink)]),
    ];
    let water = path_of(&shores);
    let rippled = water.as_ref().filter(|_| backdrop.is_parchment());
    let ripples = rippled.into_iter().flat_map(|it| engraving::waterlines(it, viewport, theme));
    let on_top = vec![Layer::new("ripples", ripples)];
    let map = Map { backdrop, on_land, water, wide_rivers: Vec::new(), on_top, hexes: Vec::new() };
    Ok((map, contours))
}

fn backdrop(
    world: &World,
    viewport: Viewport,
    view: View,
    style: MapStyle,
    fonts: Fonts,
) -> Backdrop<'_> {
    let theme = match view {
        View::Map | View::Terrain => Theme::of(style, world.frame.size().wraps()),
        View::Flow => theme::NIGHT,
        _ => theme::PLAIN,
    };
    let relief = Relief::new(world, Lattice::of(viewport));
    let tints = Tints::new(world, view, &theme, &relief);
    // Real land gets no invented texture, and neither does a zoom or a view of data.
    let is_invented = !world.config.is_imported() && !world.config.is_zoomed();
    let has_texture = view == View::Map && style == MapStyle::Atlas && is_invented;
    let gullies = if has_texture { Gullies::new(viewport) } else { Gullies::default() };
    Backdrop { world, viewport, style, theme, fonts, relief, tints, gullies }
}

/// A pan has a dotted shore, as water that is seldom there has on any map.
fn salt_pans(Backdrop { world, viewport, theme, .. }: &Backdrop) -> impl Iterator<Item = Mark> {
    let (mut rings, pen) = (Vec::new(), viewport.pen_px);
    if world.lakes.iter().any(|lake| lake.kind == LakeKind::SaltPan) {
        rings = shores::outlines(&world.water, &world.water.cover, *viewport, |cover| {
            cover == Cover::SaltPan
        });
    }
    let dashes =
        rings.iter().flat_map(|ring| polyline::dashes(ring, PAN_DASHES.map(|it| it * pen)));
    let lines = Vec::from_iter(dashes.map(|dash| Line::uniform(&dash, THIN * pen)));
    let shore =
        (!lines.is_empty()).then_some(Mark::Lines { lines, ink: Ink::solid(theme.water_ink) });
    Mark::shape(&rings, Ink::new(theme.salt_pan, 0.75)).into_iter().chain(shore)
}

/// Blank paper over no-data.
fn no_data(Backdrop { world, viewport, theme, .. }: &Backdrop) -> Vec<Mark> {
    if !world.water.cover.values().contains(&Cover::Outside) {
        return Vec::new();
    }
    let rings = shores::outlines(&world.water, &world.water.cover, *viewport, |cover| {
        cover == Cover::Outside
    });
    let edge = Mark::outlines(&rings, THIN * viewport.pen_px, Ink::new(theme.ink, 0.6));
    Mark::shape(&rings, Ink::solid(theme.paper)).into_iter().chain([edge]).collect()
}

/// Blank paper around a map that does not fill the picture.
fn outside(backdrop @ Backdrop { viewport, theme, .. }: &Backdrop) -> Vec<Mark> {
    let ([from, to], corner) = (viewport.map_bounds(), viewport.corner());
    let map = match viewport.projector {
        Some(projector) => projector.outline(),
        None if from.length() + (corner - to).length() > 0.5 => polyline::rectangle(from, to),
        None => return Vec::new(),
    };
    let paper =
        Mark::shape(&[polyline::rectangle(Point::default(), corner), map], Ink::solid(theme.paper));
    paper
        .into_iter()
        .chain(viewport.projector.map(|it| planet_grid::outline(backdrop, it)))
        .collect()
}
