//! The names of towns and roads.

use std::ops::RangeInclusive;

use super::{
    Labeller, block,
    curves::{Guide, Side},
};
use crate::{
    grid::Point,
    render::{
        text::Face,
        world::{roads::Roads, towns::Towns},
    },
    world::{RoadClass, Site, TownSize},
};

/// The font size of a settlement's name in pens, from a hamlet's to a city's.
const TOWN_SIZES: [f32; 4] = [9.5, 10.5, 12.0, 14.0];
/// The ways from a sign to its name, the most usual first. Each costs a little more than the last.
const WAYS: [(f32, f32); 8] = [
    (1.0, 0.0),
    (0.7, -0.7),
    (-1.0, 0.0),
    (0.7, 0.7),
    (-0.7, -0.7),
    (-0.7, 0.7),
    (0.0, -1.0),
    (0.0, 1.0),
];
const WAY_COST: f32 = 0.06;
/// The pens between a sign and its name, and the cost of each. A name steps back only if it must.
const GAPS: [(f32, f32); 2] = [(4.4, 0.0), (7.5, 1.0)];
/// The cost for each unit of [`super::Overlap::clutter`].
const CLUTTER_COST: f32 = 5.0;
/// The cost of a name that lies half on land and half on water. It may lie wholly on either.
const SHORE_COST: f32 = 2.5;

/// There is at most one road name to a square of this many pens a side.
const ROAD_SPACING: f32 = 380.0;
/// The font size of a road's name in pens, and the extra space between its letters.
const ROAD_SIZE: f32 = 9.5;
const ROAD_TRACKING_EMS: f32 = 0.06;

impl Labeller<'_> {
    /// Keeps every label off the signs of towns.
    pub fn reserve_towns(&mut self, towns: &Towns) {
        for sign in &towns.signs {
            self.collisions.reserve_disc(sign.at, sign.radius_px);
        }
    }

    /// Names the settlements of these sizes. Without `named` it names only the author's own.
    pub fn towns(&mut self, towns: &Towns, sizes: RangeInclusive<TownSize>, named: bool) {
        let pen = self.viewport.pen_px;
        for sign in towns.signs.iter().filter(|it| sizes.contains(&it.town.size)) {
            let town = sign.town;
            let face = if town.size == TownSize::City { Face::Bold } else { Face::Regular };
            let font = self.font(face, TOWN_SIZES[town.size as usize]);
            let mut choices = Vec::new();
            for (gap, gap_cost) in GAPS.into_iter().filter(|_| named || town.site == Site::Placed) {
                for (rank, (x, y)) in WAYS.into_iter().enumerate() {
                    let reach_px = sign.radius_px + gap * pen;
                    let at =
                        sign.at + Point::new(x * reach_px, y * (reach_px + 0.3 * font.size_px));
                    let rows = block(&[(&town.name, font)], at, (0.5 - x).clamp(0.0, 1.0));
                    choices.push((rows, gap_cost + WAY_COST * rank as f32));
                }
            }
            self.write_best(choices, self.theme.ink, |overlap| {
                let astride = 2.0 * overlap.water.min(1.0 - overlap.water);
                Some(CLUTTER_COST * overlap.clutter + SHORE_COST * astride)
            });
        }
    }

    /// Names the main roads, each once.
    pub fn roads(&mut self, roads: &Roads) {
        let font = self.font(Face::Regular, ROAD_SIZE).tracked(ROAD_TRACKING_EMS);
        let (colour, pen) =
            (self.theme.road_ink.towards(self.theme.ink, 0.35), self.viewport.pen_px);
        let mut named: Vec<&str> = Vec::new();
        for line in roads.lines.iter().filter(|line| line.road.class > RoadClass::Track) {
            let name = line.road.name.as_str();
            if named.len() < self.viewport.quota(ROAD_SPACING) && !named.contains(&name) {
                let guide = Guide::new(self.longest_shown(&line.points).iter().copied(), font);
                if self.along(&guide, name, font, &[Side::Above, Side::Below], 1.5 * pen, colour) {
                    named.push(name);
                }
            }
        }
    }
}
