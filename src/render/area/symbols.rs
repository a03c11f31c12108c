//! Currents, roads, bridges and shores.

use std::collections::BTreeMap;

use super::{Chart, palette};
use crate::{
    area::{Heading, Kind, Location, Terrain, Upstream, Way},
    grid::Point,
    render::{
        colour::Rgb,
        drawing::{Ink, Line, Mark, polyline::left_normal},
    },
};

/// Below this size an arrow is only a smudge.
const LEAST_ARROW_PX: f32 = 8.0;

/// Lines in the order of painting, gathered by ink so that there are few marks.
#[derive(Default)]
pub struct Strokes(BTreeMap<(Level, [u8; 3]), (Rgb, Vec<Line>)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Shore,
    River,
    Road,
    Deck,
    Arrow,
}

/// Draws the symbols of one square.
pub struct SymbolPainter<'a> {
    pub strokes: &'a mut Strokes,
    pub centre: Point,
    pub side_px: f32,
}

pub fn marks(chart: &Chart) -> Vec<Mark> {
    let mut strokes = Strokes::default();
    for (id, location) in chart.area.iter() {
        let (centre, side_px) = (chart.centre(location.at), chart.side_px);
        let mut painter = SymbolPainter { strokes: &mut strokes, centre, side_px };
        painter.location(location);
        if let Some(water) = location.kind.water().filter(|water| water.current.is_some()) {
            let is_still = |to| matches!(chart.area[to].terrain, Terrain::Lake | Terrain::Sea);
            let outlets = chart
                .area
                .exits(id)
                .filter(|it| is_still(it.to) && Some(it.heading) != water.current);
            outlets.for_each(|exit| painter.channel(exit.heading, water.strength));
        }
    }
    strokes.into_marks()
}

impl Strokes {
    pub fn into_marks(self) -> Vec<Mark> {
        let mark = |(colour, lines)| Mark::Lines { lines, ink: Ink::solid(colour) };
        self.0.into_values().map(mark).collect()
    }
}

/// A step on the picture, in squares.
fn step(heading: Heading) -> Point {
    let (x, y, _) = heading.offset();
    Point::new(x as f32, -y as f32)
}

impl SymbolPainter<'_> {
    fn location(&mut self, location: &Location) {
        if let Some((water, current)) = location.kind.water().zip(location.current()) {
            match (location.at.z, current) {
                (0, Heading::Down) => self.shaft(),
                (0, _) => self.current(current, water.strength, water.upstream),
                (_, Heading::Up) => self.shaft(),
                _ => self.cave(current),
            }
        }
        for (heading, way) in location.exits.iter().filter(|_| location.at.z == 0) {
            match (location.kind, way) {
                (_, Way::Walk) => {}
                (Kind::Bridge { ford: true, .. }, Way::Road | Way::Bridge) => self.ford(heading),
                (Kind::Bridge { reachable, .. }, Way::Road | Way::Bridge) => {
                    self.deck(heading, reachable)
                }
                (_, Way::Road) => self.road(heading),
                (Kind::Coast(coast), Way::Swim) => {
                    palette::shore(coast).inspect(|&colour| self.shore(heading, colour));
                }
                _ => {}
            }
        }
    }

    /// A line through points that are given in squares from the centre.
    fn line(&mut self, level: Level, colour: Rgb, width: f32, points: &[Point]) {
        let points: Vec<_> =
            points.iter().map(|&point| self.centre + point * self.side_px).collect();
        let (_, lines) =
            self.strokes.0.entry((level, colour.bytes())).or_insert((colour, Vec::new()));
        lines.push(Line::uniform(&points, (width * self.side_px).max(1.0)));
    }

    /// Far enough to meet the next square's channel, but not to cover it.
    fn channel(&mut self, heading: Heading, strength: u8) {
        let colour = palette::CURRENTS[usize::from(strength.min(3))];
        self.line(Level::River, colour, 0.72, &[Point::default(), step(heading) * 0.72]);
    }

    pub fn current(&mut self, heading: Heading, strength: u8, upstream: Upstream) {
        self.channel(heading, strength);
        let way = step(heading) * (1.0 / step(heading).length().max(1.0));
        let across = left_normal(way);
        let head = |tip: f32| {
            let barb = way * (tip - 0.2);
            [barb + across * 0.18, way * tip, barb - across * 0.18]
        };
        if upstream == Upstream::Block {
            self.line(Level::Deck, palette::DANGER, 0.9, &[Point::default(); 2]);
        }
        if self.side_px >= LEAST_ARROW_PX {
            self.line(Level::Arrow, palette::WHITE, 0.08, &head(0.28));
            if upstream == Upstream::Hard {
                self.line(Level::Arrow, palette::WHITE, 0.08, &head(0.0));
            } else {
                self.line(Level::Arrow, palette::WHITE, 0.08, &[way * -0.26, way * 0.28]);
            }
        }
    }

    pub fn shaft(&mut self) {
        self.line(Level::Road, palette::CAVE, 0.75, &[Point::default(); 2]);
    }

    pub fn cave(&mut self, heading: Heading) {
        for share in [0.0, 0.5] {
            self.line(Level::Road, palette::CAVE, 0.28, &[step(heading) * share; 2]);
        }
    }

    pub fn road(&mut self, heading: Heading) {
        self.line(Level::Road, palette::ROAD, 0.17, &[Point::default(), step(heading) * 0.5]);
    }

    /// Two parapets, which leave the arrow in view.
    pub fn deck(&mut self, heading: Heading, is_reachable: bool) {
        let colour = if is_reachable { palette::INK } else { palette::DANGER };
        for side in [-0.36, 0.36] {
            let start = left_normal(step(heading)) * side;
            self.line(Level::Deck, colour, 0.15, &[start, start + step(heading) * 0.65]);
        }
    }

    /// Two rows of stones, where a bridge has its parapets.
    pub fn ford(&mut self, heading: Heading) {
        for side in [-0.36, 0.36] {
            let stone = left_normal(step(heading)) * side + step(heading) * 0.25;
            self.line(Level::Deck, palette::ROAD, 0.26, &[stone; 2]);
        }
    }

    pub fn shore(&mut self, heading: Heading, colour: Rgb) {
        let (edge, along) = (step(heading) * 0.4, left_normal(step(heading)) * 0.4);
        self.line(Level::Shore, colour, 0.2, &[edge - along, edge + along]);
    }
}
