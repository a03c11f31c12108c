//! Which towns to draw at a scale, and their signs.

use super::{backdrop::Backdrop, pictograms::buildings, theme::Theme};
use crate::{
    grid::Point,
    render::drawing::{Ink, Mark, polyline},
    world::{Site, Town, TownSize},
};

const SIZES: [TownSize; 4] = [TownSize::Hamlet, TownSize::Village, TownSize::Town, TownSize::City];
/// Settlements of a size are drawn if they and the larger ones lie this many pens apart on average.
const LEAST_MEAN_SPACING: f32 = 90.0;
/// The least gap between two signs, in pens. The smaller settlement is left out.
const LEAST_GAP: f32 = 5.0;
/// A sign stays this many pens within a projection's outline, which would cut it.
const OUTLINE_GAP: f32 = 10.0;

/// A settlement in the picture.
#[derive(Clone, Copy)]
pub struct TownSign<'w> {
    pub town: &'w Town,
    pub at: Point,
    /// How far its sign reaches.
    pub radius_px: f32,
}

/// The settlements that show in a picture.
pub struct Towns<'w> {
    /// The largest come first.
    pub signs: Vec<TownSign<'w>>,
    /// The smallest size that is drawn. It is decided for the whole world, so that crops agree.
    pub least: TownSize,
}

impl<'w> Towns<'w> {
    pub fn none() -> Self {
        Self { signs: Vec::new(), least: TownSize::City }
    }

    /// Thins the settlements out, unless all are wanted. The author's own are never left out.
    pub fn new(backdrop: &Backdrop<'w>, wants_all: bool) -> Self {
        let Backdrop { world, viewport, relief, .. } = backdrop;
        let (towns, pen) = (&world.people.towns, viewport.pen_px);
        let spacing_px = LEAST_MEAN_SPACING * pen;
        let most = viewport.area_px2(relief.land_share) / (spacing_px * spacing_px);
        let has_room = |&size: &TownSize| {
            wants_all || towns.iter().filter(|town| town.size >= size).count() as f32 <= most
        };
        let least = SIZES.into_iter().find(has_room).unwrap_or(TownSize::City);

        let placed = towns.iter().filter(|town| town.site == Site::Placed);
        let generated = towns.iter().filter(|town| town.site != Site::Placed && town.size >= least);
        let inset_px = if viewport.projector.is_some() { OUTLINE_GAP * pen } else { 0.0 };
        let mut signs: Vec<TownSign> = Vec::new();
        for town in placed.chain(generated) {
            let (at, radius_px) = (viewport.to_px(town.at), radius(town.size, backdrop) * pen);
            let touches = |other: &TownSign| {
                (other.at - at).length() < other.radius_px + radius_px + LEAST_GAP * pen
            };
            if viewport.shows(at, -inset_px)
                && (town.site == Site::Placed || !signs.iter().any(touches))
            {
                signs.push(TownSign { town, at, radius_px });
            }
        }
        signs.sort_by_key(|sign| std::cmp::Reverse(sign.town.size));
        Self { signs, least }
    }

    /// The sizes that are in the picture, the largest first.
    pub fn sizes(&self) -> impl Iterator<Item = TownSize> {
        SIZES.into_iter().rev().filter(|&size| self.signs.iter().any(|sign| sign.town.size == size))
    }

    pub fn marks(&self, backdrop: &Backdrop) -> Vec<Mark> {
        let pen = backdrop.viewport.pen_px;
        self.signs.iter().rev().flat_map(|it| sign(it.town.size, it.at, pen, backdrop)).collect()
    }
}

/// In pens.
fn radius(size: TownSize, backdrop: &Backdrop) -> f32 {
    let radii = if backdrop.is_parchment() { [2.0, 4.0, 6.5, 9.0] } else { [1.5, 2.2, 3.2, 4.6] };
    radii[size as usize]
}

/// Buildings on parchment, and elsewhere the circles of an atlas.
pub fn sign(size: TownSize, at: Point, pen_px: f32, backdrop: &Backdrop) -> Vec<Mark> {
    let Theme { ink, paper, road_ink, halo, .. } = backdrop.theme;
    if backdrop.is_parchment() && size > TownSize::Hamlet {
        return buildings::draw(size, at, pen_px, &backdrop.theme);
    }
    let rim = radius(size, backdrop);
    let discs: &[_] = match size {
        TownSize::Hamlet => &[(rim, ink)],
        TownSize::Village => &[(rim, ink), (rim - 0.75, paper)],
        TownSize::Town => &[(rim, ink), (rim - 0.8, paper), (1.2, ink)],
        TownSize::City => &[(rim, ink), (rim - 0.9, paper), (rim - 1.9, road_ink)],
    };
    let inks = discs.iter().map(|&(pens, colour)| (pens, Ink::solid(colour)));
    let disc = |(pens, ink): (f32, Ink)| Mark::shape(&[polyline::circle(at, pens * pen_px)], ink);
    [(rim + 0.7, halo)].into_iter().chain(inks).filter_map(disc).collect()
}
