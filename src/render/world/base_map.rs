//! A view with nothing drawn over it, and its legend as data, for a program that draws the rest.

use serde::Serialize;

use super::{
    Map, OptionError, Options, PictureSize, View, banks, compose,
    key::{Bar, Key, Symbol},
    scale::format_number,
};
use crate::{render::Picture, world::World};

/// A bar is given as this many colours.
const BAR_COLOURS: usize = 32;

/// A view of the land and the open water alone.
pub struct BaseMap {
    /// It covers exactly the grid, and has no rivers, roads, towns, names, grid lines or legend.
    pub picture: Picture,
    /// What its colours mean.
    pub legend: LegendData,
    /// A river that is at least this wide, and wider than a cell, is open water in the picture.
    pub banked_m: f32,
}

/// A legend. Colours are written as in CSS.
#[derive(Clone, Debug, Serialize)]
pub struct LegendData {
    /// The graded colours.
    pub bars: Vec<LegendBar>,
    /// The single colours.
    pub patches: Vec<LegendPatch>,
    /// The colours in which the style draws what the picture leaves out.
    pub inks: LegendInks,
}

/// A bar of graded colour.
#[derive(Clone, Debug, Serialize)]
pub struct LegendBar {
    /// The quantity and its unit.
    pub caption: &'static str,
    /// Evenly spaced from one end to the other.
    pub colours: Vec<String>,
    /// In ascending order. They may be too close for all to be written.
    pub ticks: Vec<LegendTick>,
}

/// A value on a bar.
#[derive(Clone, Debug, Serialize)]
pub struct LegendTick {
    /// Its place, from 0 to 1.
    pub at: f32,
    /// Its number or word.
    pub label: String,
}

/// A colour and its meaning.
#[derive(Clone, Debug, Serialize)]
pub struct LegendPatch {
    /// The colour.
    pub colour: String,
    /// What it stands for.
    pub label: String,
}

/// The colours of a style's lines and lettering.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LegendInks {
    /// Rivers and shores.
    pub river: String,
    /// Names of water.
    pub water_names: String,
    /// Names on land.
    pub names: String,
    /// The outline around letters.
    pub halo: String,
    /// Roads.
    pub road: String,
    /// The background of a legend.
    pub paper: String,
}

/// Draws the base map of a view, in the world's own style.
pub fn base_map(world: &World, view: View, size: PictureSize) -> Result<BaseMap, OptionError> {
    let map = world.config.map.clone().unlettered();
    let map: Map = compose::base(world, &Options { view, map, size, ..Options::default() })?;
    let Key { bars, symbols, .. } =
        Key::of_colours(&map.backdrop, world.config.map.shows_names(&world.config));
    let patch = |(symbol, label)| match symbol {
        Symbol::Patch(colour) | Symbol::Water(colour) => {
            Some(LegendPatch { colour: colour.to_string(), label })
        }
        _ => None,
    };
    let theme = &map.backdrop.theme;
    let inks = LegendInks {
        river: theme.water_ink.to_string(),
        water_names: theme.water_names.to_string(),
        names: theme.ink.to_string(),
        halo: theme.halo.colour.to_string(),
        road: theme.road_ink.to_string(),
        paper: theme.paper.to_string(),
    };
    let (bars, patches) =
        (bars.iter().map(bar).collect(), symbols.into_iter().filter_map(patch).collect());
    let banked_m = banks::least_width_m(map.backdrop.viewport);
    Ok(BaseMap { banked_m, picture: map.picture(), legend: LegendData { bars, patches, inks } })
}

fn bar(&Bar { caption, scale, ends }: &Bar) -> LegendBar {
    let colour = |step: usize| scale.colour_at(step as f32 / (BAR_COLOURS - 1) as f32).to_string();
    let tick = |value: f32| LegendTick {
        at: scale.position(value).clamp(0.0, 1.0),
        label: format_number(value),
    };
    let ticks = match ends {
        Some([low, high]) => vec![
            LegendTick { at: 0.0, label: low.into() },
            LegendTick { at: 1.0, label: high.into() },
        ],
        None => scale.ticks().into_iter().map(tick).collect(),
    };
    LegendBar { caption, colours: (0..BAR_COLOURS).map(colour).collect(), ticks }
}
