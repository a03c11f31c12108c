//! Writing names on the map. Each takes the best room that is left, or is left out.

mod collision;
mod curves;
mod lines;
mod places;

use super::{backdrop::Backdrop, theme::Theme, viewport::Viewport};
use crate::{
    grid::Point,
    render::{
        colour::Rgb,
        drawing::{Ink, Lettering, Mark},
        text::{Face, Font, Fonts},
    },
    world::World,
};
pub use collision::CollisionGrid;
use collision::Overlap;

/// The font size of a grid line's coordinate, in pens.
const GRID_LABEL_SIZE: f32 = 10.0;
/// The cost for each unit of [`Overlap::border_proximity`], which draws labels away from the border.
const BORDER_COST: f32 = 2.0;
/// A label with more than this share on water has a plain background, and needs no halo.
const HALO_FREE_WATER: f32 = 0.9;

/// Writes labels in the order in which it is asked, so the most needed should come first.
pub struct Labeller<'a> {
    world: &'a World,
    viewport: Viewport,
    theme: &'a Theme,
    fonts: &'a Fonts,
    collisions: CollisionGrid,
    marks: Vec<Mark>,
}

/// A line of a label, in the place that it might take.
struct Row<'a> {
    text: String,
    font: Font<'a>,
    baseline: Vec<Point>,
}

impl<'a> Labeller<'a> {
    pub fn new(
        Backdrop { world, viewport, theme, fonts, .. }: &'a Backdrop,
        collisions: CollisionGrid,
    ) -> Self {
        Self { world, viewport: *viewport, theme, fonts, collisions, marks: Vec::new() }
    }

    pub fn finish(self) -> Vec<Mark> {
        self.marks
    }

    /// Names grid lines where they meet the top or the left of the map.
    pub fn grid_lines(&mut self, names: Vec<(Point, String)>) {
        let (font, pen) = (self.font(Face::Regular, GRID_LABEL_SIZE), self.viewport.pen_px);
        for (at, text) in names {
            let on_top = at.y <= self.viewport.map_bounds()[0].y;
            let offset = if on_top { Point::new(3.0, 13.0) } else { Point::new(11.0, -6.0) };
            let centre = at + offset * pen + Point::new(font.width_px(&text) / 2.0, 0.0);
            let rows = block(&[(&text, font)], centre, 0.5);
            self.write_best([(rows, 0.0)], self.theme.ink, |_| Some(0.0));
        }
    }

    fn font(&self, face: Face, pens: f32) -> Font<'a> {
        self.fonts.font(face, pens * self.viewport.pen_px)
    }

    /// How many labels the picture has room for, at one to each square of this many pens a side.
    fn quota(&self, side_pens: f32) -> usize {
        let Point { x, y } = self.viewport.corner() * (1.0 / (side_pens * self.viewport.pen_px));
        (x * y).ceil() as usize
    }

    /// Writes the choice that has room and costs least, and tells whether there was one. `cost_of`
    /// adds the cost of what lies beneath a row, or refuses it.
    fn write_best<'f>(
        &mut self,
        choices: impl IntoIterator<Item = (Vec<Row<'f>>, f32)>,
        colour: Rgb,
        cost_of: impl Fn(Overlap) -> Option<f32>,
    ) -> bool {
        let mut choices: Vec<_> = choices.into_iter().collect();
        choices.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let mut best: Option<(Vec<Row>, f32, bool)> = None;
        for (rows, cost) in choices {
            if best.as_ref().is_some_and(|&(_, least, _)| least <= cost) {
                break;
            }
            let scored = rows.iter().try_fold((cost, true), |(cost, on_water), row| {
                let overlap = self.collisions.overlap(&row.baseline, row.font)?;
                let cost = cost + cost_of(overlap)? + BORDER_COST * overlap.border_proximity;
                Some((cost, on_water && overlap.water > HALO_FREE_WATER))
            });
            if let Some((cost, on_water)) = scored
                && best.as_ref().is_none_or(|&(_, least, _)| cost < least)
            {
                best = Some((rows, cost, on_water));
            }
        }
        let Some((rows, _, on_water)) = best else { return false };
        let halo = (!on_water).then_some(self.theme.halo);
        for Row { text, font, baseline } in rows {
            self.collisions.reserve(&baseline, font);
            self.marks.extend(Lettering::mark(&text, font, baseline, Ink::solid(colour), halo));
        }
        true
    }
}

/// Level rows of text around the height of `at`, each with the share `anchor` of its length to
/// the left of it.
fn block<'a>(lines: &[(&str, Font<'a>)], at: Point, anchor: f32) -> Vec<Row<'a>> {
    let mut y = at.y - lines.iter().map(|(_, font)| font.size_px).sum::<f32>() / 2.0;
    let row = |&(text, font): &(&str, Font<'a>)| {
        let length_px = font.width_px(text);
        let centre = Point::new(at.x + (0.5 - anchor) * length_px, y + font.size_px / 2.0);
        y += font.size_px;
        Row { text: text.to_owned(), font, baseline: curves::arch(centre, font, length_px, 0.0) }
    };
    lines.iter().map(row).collect()
}
