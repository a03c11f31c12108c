//! What the legend of each view says.

use super::{
    backdrop::Backdrop,
    compose::Features,
    contours::Contours,
    lattice::Lattice,
    pictograms::{self, Pictogram},
    scale::{Scale, format_number},
    tints::{self, Land},
};
use crate::{
    climate::Biome,
    grid::Cell,
    hydro::{Cover, DropKind, LakeKind},
    render::{colour::Rgb, drawing::Ink},
    wording::{capitalised, significant},
    world::{CrossingKind, MapStyle, RoadClass, TownSize},
};

const MOST_BASINS: usize = 6;
/// The finished map explains this many biomes: those that colour it most.
const MOST_WASHES: usize = 6;
/// The strip under a projection has room for more.
const MOST_STRIP_WASHES: usize = 10;
/// A fainter wash than this only tinges the colour of height, and could not be told from a patch.
const DISTINCT_WASH: f32 = 0.6;

/// A biome with no more than this share of the land in view is too rare to explain.
const LEAST_BIOME_SHARE: f32 = 0.01;
/// So is a pictogram that is drawn fewer times than this.
const FEWEST_PICTOGRAMS: usize = 5;
/// The cells in view are sampled at about this many to a side, which bounds the work.
const SAMPLE_SIDE: usize = 250;

/// A bar of graded colour, under a caption.
pub struct Bar {
    pub caption: &'static str,
    pub scale: Scale,
    /// Words for its two ends, in place of numbers.
    pub ends: Option<[&'static str; 2]>,
}

#[derive(Clone, Copy)]
pub enum Symbol {
    Patch(Rgb),
    /// A patch with a shoreline.
    Water(Rgb),
    River,
    Fall(DropKind),
    Line(Ink),
    Town(TownSize),
    Road(RoadClass),
    Crossing(CrossingKind),
    Pictogram(pictograms::Kind),
    Hex,
}

/// The contents of a legend, above its scale bar.
#[derive(Default)]
pub struct Key {
    pub title: String,
    pub bars: Vec<Bar>,
    pub symbols: Vec<(Symbol, String)>,
}

impl Key {
    /// The key to everything on a map.
    pub fn of(
        backdrop: &Backdrop,
        named: bool,
        features: &Features,
        pictograms: &[Pictogram],
    ) -> Self {
        let Features { rivers, falls, towns, roads, contours, hexes, .. } = features;
        let mut key = Self::of_colours(backdrop, named);
        let mut symbols = Vec::new();
        let mut add = |symbol: Symbol, text: &str| symbols.push((symbol, capitalised(text)));
        towns.sizes().for_each(|size| add(Symbol::Town(size), size.name()));
        roads.classes().for_each(|class| add(Symbol::Road(class), class.name()));
        for kind in [CrossingKind::Bridge, CrossingKind::Ford, CrossingKind::Ferry] {
            roads.has(kind).then(|| add(Symbol::Crossing(kind), kind.name()));
        }
        if matches!(backdrop.tints.land, Land::Natural(..)) && !rivers.runs.is_empty() {
            add(Symbol::River, "river");
        }
        for (kind, text) in [(DropKind::Waterfall, "waterfall"), (DropKind::Rapids, "rapids")] {
            falls.has(kind).then(|| add(Symbol::Fall(kind), text));
        }
        key.symbols.splice(0..0, symbols);

        for (kind, text) in pictograms::Kind::IN_LEGEND {
            if pictograms.iter().filter(|it| it.is_a(kind)).count() >= FEWEST_PICTOGRAMS {
                key.symbols.push((Symbol::Pictogram(kind), text.into()));
            }
        }
        if let Some(contours) = contours {
            let caption = format!("Every {} m", format_number(contours.interval_m));
            key.symbols.push((Symbol::Line(Contours::INK), caption));
        }
        if let Some(hexes) = hexes {
            key.symbols
                .push((Symbol::Hex, format!("{} km", format_number(hexes.across_km as f32))));
        }
        key
    }

    pub fn is_empty(&self) -> bool {
        self.title.trim().is_empty() && self.bars.is_empty() && self.symbols.is_empty()
    }

    /// The key to the colours of the land and the water.
    pub fn of_colours(backdrop: &Backdrop, named: bool) -> Self {
        let &Backdrop { world, style, ref tints, ref relief, .. } = backdrop;
        let shows_sea = visible_cells(backdrop).any(|cell| world.water.cover[cell] == Cover::Sea);
        let bar = |caption, &scale: &Scale| Bar { caption, scale, ends: None };
        let heights_and_depths = |heights| {
            let depths = (shows_sea && relief.deep_m > 0.0).then(|| bar("Depth, m", &tints.depths));
            [bar("Height, m", heights)].into_iter().chain(depths).collect()
        };
        let mut key = Self::default();
        match &tints.land {
            Land::Natural(heights, _) => {
                if style == MapStyle::Atlas {
                    key.bars = heights_and_depths(heights);
                }
                key.symbols = water_symbols(backdrop);
                if style != MapStyle::Parchment {
                    key.symbols.extend(wash_symbols(backdrop, heights.colour_at(0.2)));
                }
            }
            Land::Height(heights) => key.bars = heights_and_depths(heights),
            Land::Flow(scale) => key.bars.push(bar("Discharge, m³/s", scale)),
            Land::Wetness(scale) => {
                key.bars.push(Bar { ends: Some(["dry", "wet"]), ..bar("Wetness", scale) })
            }
            Land::Rain(scale) => key.bars.push(bar("Rain and snow, mm a year", scale)),
            Land::Temperature(scale) => key.bars.push(bar("Mean temperature, °C", scale)),
            Land::Carving { cut, silt, flooded } => {
                key.bars =
                    vec![bar("Cut, m", cut), bar("Silted, m", silt), bar("Flooded, m", flooded)];
            }
            Land::Basins(basins) => {
                for (rank, basin) in basins.largest.iter().enumerate().take(MOST_BASINS) {
                    let name = basin.name(world).filter(|_| named).map(|name| format!("{name}, "));
                    let area_km2 = significant(basin.area_km2, 3) as f32;
                    let text =
                        format!("{}{} km²", name.unwrap_or_default(), format_number(area_km2));
                    key.symbols.push((Symbol::Patch(basins.colour(rank)), text));
                }
            }
            Land::Biomes => {
                let symbol = |(biome, _)| {
                    (Symbol::Patch(tints::biome_colour(biome)), capitalised(biome.name()))
                };
                key.symbols = biome_shares(backdrop).into_iter().map(symbol).collect();
            }
        }
        key
    }
}

fn water_symbols(Backdrop { world, theme, .. }: &Backdrop) -> Vec<(Symbol, String)> {
    let has = |wanted: fn(LakeKind) -> bool| world.lakes.iter().any(|lake| wanted(lake.kind));
    let fresh = tints::lake_colour(theme, tints::LEGEND_LAKE_DEPTH_M);
    let symbols = [
        (has(|kind| matches!(kind, LakeKind::Fresh { .. })), Symbol::Water(fresh), "Lake"),
        (has(|kind| kind == LakeKind::Salt), Symbol::Water(theme.salt_lake), "Salt lake"),
        (has(|kind| kind == LakeKind::SaltPan), Symbol::Patch(theme.salt_pan), "Salt pan"),
    ];
    symbols
        .into_iter()
        .filter(|&(is_present, ..)| is_present)
        .map(|(_, symbol, text)| (symbol, text.into()))
        .collect()
}

/// The biomes that colour the map most, as they look over `ground`.
fn wash_symbols(
    backdrop @ Backdrop { theme, .. }: &Backdrop,
    ground: Rgb,
) -> Vec<(Symbol, String)> {
    let mut biomes = biome_shares(backdrop);
    biomes.retain(|&(biome, share)| share > LEAST_BIOME_SHARE && biome != Biome::SaltFlat);
    let weight = |&(biome, share): &(Biome, f32)| share * (theme.biome)(biome).opacity;
    biomes.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let mut shown: Vec<(Ink, Biome)> = Vec::new();
    for (biome, _) in biomes {
        let wash = (theme.biome)(biome);
        match shown.iter_mut().find(|(other, _)| *other == wash) {
            // Only woods share a wash.
            Some((_, name)) => *name = Biome::Forest,
            None if wash.opacity >= DISTINCT_WASH => shown.push((wash, biome)),
            None => {}
        }
    }
    shown.truncate(if backdrop.viewport.projector.is_some() {
        MOST_STRIP_WASHES
    } else {
        MOST_WASHES
    });
    shown.sort_by_key(|&(_, biome)| biome);
    let patch = |wash: Ink| Symbol::Patch(ground.towards(wash.colour, wash.opacity));
    let name = |biome: Biome| if biome == Biome::Snow { "ice, snow" } else { biome.name() };
    shown.into_iter().map(|(wash, biome)| (patch(wash), capitalised(name(biome)))).collect()
}

/// An even sample of the cells in the picture.
fn visible_cells(&Backdrop { viewport, .. }: &Backdrop) -> impl Iterator<Item = Cell> {
    let lattice = Lattice::of(viewport);
    let samples = lattice.under(viewport).spread(SAMPLE_SIDE);
    let is_in_view = move |&sample: &(i32, i32)| {
        viewport.projector.is_none()
            || viewport.shows(viewport.project(lattice.centre(sample)), 1.0)
    };
    samples.filter(is_in_view).map(move |sample| lattice.cell(sample))
}

/// The biomes of the land in the picture, each with its share of it.
fn biome_shares(backdrop: &Backdrop) -> Vec<(Biome, f32)> {
    let mut counts = [0_u32; 256];
    visible_cells(backdrop).for_each(|cell| counts[backdrop.world.biome[cell] as usize] += 1);
    let present =
        Biome::ALL.into_iter().filter(|&it| it != Biome::Water && counts[it as usize] > 0);
    let land: u32 = present.clone().map(|biome| counts[biome as usize]).sum();
    present.map(|biome| (biome, counts[biome as usize] as f32 / land as f32)).collect()
}
