//! A web page that explores a world: its markup, styles and scripts in `page/`, and what they show.

mod blocks;

use super::{
    texture,
    world::{BaseMap, OptionError, PictureSize, View, base_map},
};
use crate::world::World;
pub use blocks::Blocks;

/// The pixels on the longer side of a view of a small world, which about fill a window.
const LEAST_VIEW_PIXELS: usize = 768;

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/style.css");
/// In the order in which they build on each other. They share one scope.
const SCRIPTS: [&str; 12] = [
    include_str!("page/world.js"),
    include_str!("page/features.js"),
    include_str!("page/words.js"),
    include_str!("page/stage.js"),
    include_str!("page/lines.js"),
    include_str!("page/labels.js"),
    include_str!("page/overlay.js"),
    include_str!("page/profile.js"),
    include_str!("page/panel.js"),
    include_str!("page/legend.js"),
    include_str!("page/search.js"),
    include_str!("page/main.js"),
];

/// The page before and after the place where the world's data goes.
pub fn page() -> [String; 2] {
    let page = PAGE.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", &SCRIPTS.join("\n"));
    let halves = page.split_once("/*WORLD*/").expect("the page has a place for the data");
    <[&str; 2]>::from(halves).map(String::from)
}

/// Each view of the whole world by name, for a page with `side` blocks on its longer side. The page
/// draws the rivers, roads, names and legends itself.
pub fn views(world: &World, side: usize) -> Result<Vec<(String, BaseMap)>, OptionError> {
    let view = |view: View| {
        // Only the map has shores and shading finer than a cell.
        let size = match view {
            View::Map => texture::sharp_size(side),
            _ => PictureSize::LongerSide(side.max(LEAST_VIEW_PIXELS) as u32),
        };
        Ok((format!("{view:?}").to_lowercase(), base_map(world, view, size)?))
    };
    View::ALL.into_iter().map(view).collect()
}
