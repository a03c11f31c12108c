//! Writing names on the map. Each takes the best room that is left, or is left out.

mod collision;
mod curves;
mod lines;
mod people;
mod places;
mod sweeping;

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
    /// Whether peaks are drawn as pictograms, and the named ones that then need one.
    has_pictograms: bool,
    summits: Vec<Point>,
}

/// A line of a label, in the place that it might take.
struct Row<'a> {
    text: String,
    font: Font<'a>,
    baseline: Vec<Point>,
}

impl<'a> Labeller<'a> {
    pub fn new(
        backdrop @ Backdrop { world, viewport, theme, fonts, .. }: &'a Backdrop,
        collisions: CollisionGrid,
    ) -> Self {
        let (marks, has_pictograms, summits) = (Vec::new(), backdrop.is_parchment(), Vec::new());
        Self {
            world,
            viewport: *viewport,
            theme,
            fonts,
            collisions,
            marks,
            has_pictograms,
            summits,
        }
    }

    /// The labels, the room that they take, and the peaks that need a pictogram.
    pub fn finish(self) -> (Vec<Mark>, CollisionGrid, Vec<Point>) {
        (self.marks, self.collisions, self.summits)
    }

    /// Writes the coordinates of grid lines.
    pub fn grid_lines(&mut self, names: &[(Point, String)]) {
        let font = self.font(Face::Regular, GRID_LABEL_SIZE);
        for (at, text) in names {
            self.write_best([(block(&[(text, font)], *at, 0.0), 0.0)], self.theme.ink, |_| {
                Some(0.0)
            });
        }
    }

    /// The longest part of a line that is in the picture.
    fn longest_shown<'p>(&self, line: &'p [Point]) -> &'p [Point] {
        let stretches = line.split(|&point| !self.viewport.shows(point, 0.0));
        stretches.max_by_key(|stretch| stretch.len()).unwrap_or_default()
    }

    fn font(&self, face: Face, pens: f32) -> Font<'a> {
        self.fonts.font(face, pens * self.viewport.pen_px)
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
