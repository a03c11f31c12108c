//! An area's picture, with a frame around each location that has changed.

use std::collections::BTreeMap;

use super::{Chart, palette};
use crate::{
    area::{
        At,
        editing::{Change, Field},
    },
    grid::Point,
    render::{
        Picture,
        colour::Rgb,
        drawing::{Ink, Mark, polyline},
    },
};

/// A frame is at least this large, so that it shows on a huge area.
const LEAST_SIDE_PX: f32 = 7.0;
const FRAME_PX: f32 = 2.0;
/// Of a change in the ground, the water or the exits.
const GROUND: Rgb = Rgb::hex(0xd4148c);

impl Chart<'_> {
    /// The picture, with a pink frame where the ground, the water or the exits differ, and a black
    /// one where only text, items or creatures do. Other levels are marked on the surface.
    pub fn picture_of_changes(&self, changes: &[Change]) -> Picture {
        let mut places: BTreeMap<At, bool> = BTreeMap::new();
        for Change { at, field, .. } in changes {
            let is_text =
                matches!(field, Field::Name | Field::Description | Field::Item | Field::Creature);
            at.inspect(|&at| *places.entry(At { z: 0, ..at }).or_default() |= !is_text);
        }
        let is_in_view = |at: &At| {
            (self.first.x..=self.last.x).contains(&at.x)
                && (self.first.y..=self.last.y).contains(&at.y)
        };
        let half = Point::new(0.5, 0.5) * (self.side_px - FRAME_PX).max(LEAST_SIDE_PX);
        let frames = [(false, palette::INK), (true, GROUND)].map(|(is_ground, colour)| {
            let alike = places.iter().filter(|&(at, &it)| it == is_ground && is_in_view(at));
            let centres = alike.map(|(&at, _)| self.centre(at));
            let rings = Vec::from_iter(centres.map(|it| polyline::rectangle(it - half, it + half)));
            Mark::outlines(&rings, FRAME_PX, Ink::solid(colour))
        });
        self.picture_with(frames.into())
    }
}
