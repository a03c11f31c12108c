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
            scale::figure,
        },
    },
};

/// There is at most one river name, and one contour height, to a square of this many pens a side.
const RIVER_SPACING: f32 = 150.0;
const CONTOUR_SPACING: f32 = 75.0;

impl Labeller<'_> {
    /// Names the rivers that weigh most in the picture, each once.
    pub fn rivers(&mut self, runs: &[Run]) {
        let (viewport, pen) = (self.viewport, self.viewport.pen_px);
        let ink_of = |run: &Run| -> f32 {
            let pairs = run.line.nibs().windows(2).filter(|pair| viewport.shows(pair[0].at, 0.0));
            pairs.map(|pair| (pair[1].at - pair[0].at).length() * pair[0].width_px).sum()
        };
        let mut runs: Vec<_> = runs.iter().map(|run| (ink_of(run), run)).collect();
        runs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut named = Vec::new();
        for (_, run) in runs.into_iter().take_while(|&(ink, _)| ink > 55.0 * pen * pen) {
            let Some(name) = self.world.names.river(run.river) else { continue };
            if named.len() == self.quota(RIVER_SPACING) || named.contains(&run.river) {
                continue;
            }
            let widest_px = run.line.nibs().iter().map(|nib| nib.width_px).fold(0.0, f32::max);
            let size = (10.3 + 1.5 * widest_px / pen).min(14.5);
            let font = self.font(Face::Italic, size).tracked(0.05);
            let stretches = run.line.nibs().split(|nib| !viewport.shows(nib.at, 0.0));
            let longest = stretches.max_by_key(|stretch| stretch.len()).unwrap_or_default();
            let guide = Guide::new(longest.iter().map(|nib| nib.at), font);
            let sides = [Side::Above, Side::Below];
            if self.along(&guide, name, font, &sides, 0.5 * widest_px + pen, self.theme.water_names)
            {
                named.push(run.river);
            }
        }
    }

    /// Writes heights on the heavier contours, spread over the map.
    pub fn contours(&mut self, contours: &[Contour]) {
        let (font, spacing_px) =
            (self.font(Face::Italic, 9.5), CONTOUR_SPACING * self.viewport.pen_px);
        let mut written: Vec<Point> = Vec::new();
        for contour in contours.iter().filter(|contour| contour.is_index) {
            let points = polyline::evenly(contour.points.iter().copied(), spacing_px / 40.0);
            for stretch in points.chunks_exact(60) {
                let middle = stretch[stretch.len() / 2];
                if !self.viewport.shows(middle, 0.0)
                    || written.iter().any(|&other| (other - middle).length() < spacing_px)
                {
                    continue;
                }
                let guide = Guide::new(stretch.iter().copied(), font);
                if self.along(
                    &guide,
                    &figure(contour.height_m),
                    font,
                    &[Side::On],
                    0.0,
                    Contours::FIGURES,
                ) {
                    written.push(middle);
                }
            }
        }
    }

    fn along(
        &mut self,
        guide: &Guide,
        text: &str,
        font: Font,
        sides: &[Side],
        clear_px: f32,
        colour: Rgb,
    ) -> bool {
        let length_px = font.width_px(text);
        if guide.length_px() < 1.2 * length_px {
            return false;
        }
        let choices = guide
            .candidates(font, length_px, sides, clear_px)
            .into_iter()
            .map(|it| (vec![Row { text: text.to_owned(), font, baseline: it.baseline }], it.cost));
        self.write_best(choices, colour, |overlap| {
            (overlap.water < 0.05).then_some(16.0 * overlap.rivers + 10.0 * overlap.water)
        })
    }
}
