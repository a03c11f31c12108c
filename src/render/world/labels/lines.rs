//! Labels that follow a line: the names of rivers, and the heights of contours.

use super::{
    Labeller, Row,
    curves::{Guide, Side},
};
use crate::{
    grid::Point,
    render::{
        colour::Rgb,
        drawing::polyline,
        text::{Face, Font},
        world::{
            contours::{Contour, Contours},
            rivers::Run,
            scale::format_number,
        },
    },
};

/// There is at most one river name, and one contour height, to a square of this many pens a side.
const RIVER_SPACING: f32 = 170.0;
const CONTOUR_SPACING: f32 = 75.0;

/// A river is named only if its line covers more than this many square pens in view.
const LEAST_NAMED_AREA: f32 = 55.0;
/// The font size of a river's name in pens, and what each pen of the river's width adds.
const RIVER_SIZE: f32 = 10.3;
const SIZE_PER_WIDTH: f32 = 1.5;
/// The largest such size, which is no larger than a sea's capitals.
const LARGEST_RIVER_SIZE: f32 = 14.5;
/// Letters on a curve are spaced out, so that they do not touch.
const RIVER_TRACKING_EMS: f32 = 0.05;
/// A river that is this many ems wide has its name on the water.
const LEAST_WIDTH_EMS: f32 = 1.4;
/// The font size of a contour's height, in pens.
const CONTOUR_SIZE: f32 = 9.5;
/// A contour is resampled at this many points to [`CONTOUR_SPACING`].
const POINTS_PER_SPACING: f32 = 40.0;
/// Each stretch of this many points may take one height.
const STRETCH_POINTS: usize = 60;
/// A line must be this many times as long as its label.
const LEAST_LINE_LENGTH: f32 = 1.2;
/// The share of a label that may lie on open water.
const MOST_WATER: f32 = 0.05;
/// The cost for each unit of [`super::Overlap::clutter`], as a label should not hide one.
const CLUTTER_COST: f32 = 16.0;
/// The cost for each unit of the share that lies on open water.
const WATER_COST: f32 = 10.0;

impl Labeller<'_> {
    /// Names the rivers that cover most of the picture, each once.
    pub fn rivers(&mut self, runs: &[Run]) {
        let (viewport, pen) = (self.viewport, self.viewport.pen_px);
        let area_px2 = |run: &Run| -> f32 {
            let pairs = run.line.points().windows(2).filter(|pair| viewport.shows(pair[0].at, 0.0));
            pairs.map(|pair| (pair[1].at - pair[0].at).length() * pair[0].width_px).sum()
        };
        let mut runs: Vec<_> = runs.iter().map(|run| (area_px2(run), run)).collect();
        runs.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        // Pictograms need the room.
        let most = viewport.quota(RIVER_SPACING) / if self.has_pictograms { 2 } else { 1 };
        let mut named = Vec::new();
        for (_, run) in
            runs.into_iter().take_while(|&(area, _)| area > LEAST_NAMED_AREA * pen * pen)
        {
            let Some(name) = self.world.names.river(run.river) else { continue };
            if named.len() == most || named.contains(&run.river) {
                continue;
            }
            let widest_px =
                run.line.points().iter().map(|point| point.width_px).fold(0.0, f32::max);
            let size = (RIVER_SIZE + SIZE_PER_WIDTH * widest_px / pen).min(LARGEST_RIVER_SIZE);
            let font = self.font(Face::Italic, size).tracked(RIVER_TRACKING_EMS);
            let points = Vec::from_iter(run.line.points().iter().map(|point| point.at));
            let guide = Guide::new(self.longest_shown(&points).iter().copied(), font);
            let (sides, colour) = ([Side::Above, Side::Below], self.theme.water_names);
            let has_room = widest_px > LEAST_WIDTH_EMS * font.size_px;
            if has_room && self.on_water(&guide, name, font)
                || self.along(&guide, name, font, &sides, 0.5 * widest_px + pen, colour)
            {
                named.push(run.river);
            }
        }
    }

    /// Writes heights on the heavier contours, spread over the map.
    pub fn contours(&mut self, contours: &[Contour]) {
        let (font, spacing_px) =
            (self.font(Face::Italic, CONTOUR_SIZE), CONTOUR_SPACING * self.viewport.pen_px);
        let mut written: Vec<Point> = Vec::new();
        for contour in contours.iter().filter(|contour| contour.is_index) {
            let points =
                polyline::resample(contour.points.iter().copied(), spacing_px / POINTS_PER_SPACING);
            for stretch in points.chunks_exact(STRETCH_POINTS) {
                let middle = stretch[stretch.len() / 2];
                if !self.viewport.shows(middle, 0.0)
                    || written.iter().any(|&other| (other - middle).length() < spacing_px)
                {
                    continue;
                }
                let guide = Guide::new(stretch.iter().copied(), font);
                if self.along(
                    &guide,
                    &format_number(contour.height_m),
                    font,
                    &[Side::On],
                    0.0,
                    Contours::LABEL_COLOUR,
                ) {
                    written.push(middle);
                }
            }
        }
    }

    /// Writes a name between the banks of its river.
    fn on_water(&mut self, guide: &Guide, text: &str, font: Font) -> bool {
        let choices = rows(guide, text, font, &[Side::On], 0.0);
        self.write_best(choices, self.theme.water_names, |overlap| {
            (overlap.water > 1.0 - MOST_WATER).then_some(WATER_COST * (1.0 - overlap.water))
        })
    }

    pub(super) fn along(
        &mut self,
        guide: &Guide,
        text: &str,
        font: Font,
        sides: &[Side],
        clear_px: f32,
        colour: Rgb,
    ) -> bool {
        self.write_best(rows(guide, text, font, sides, clear_px), colour, |overlap| {
            (overlap.water < MOST_WATER)
                .then_some(CLUTTER_COST * overlap.clutter + WATER_COST * overlap.water)
        })
    }
}

/// The places that text could take along a line, with their costs.
fn rows<'f>(
    guide: &Guide,
    text: &str,
    font: Font<'f>,
    sides: &[Side],
    clear_px: f32,
) -> Vec<(Vec<Row<'f>>, f32)> {
    let length_px = font.width_px(text);
    if guide.length_px() < LEAST_LINE_LENGTH * length_px {
        return Vec::new();
    }
    let row = |baseline| vec![Row { text: text.to_owned(), font, baseline }];
    let candidates = guide.candidates(font, length_px, sides, clear_px).into_iter();
    candidates.map(|it| (row(it.baseline), it.cost)).collect()
}
