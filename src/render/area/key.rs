//! The sector grid, the names and the legend.

use std::collections::BTreeSet;

use super::{
    Chart, ORIGIN,
    palette::{self, INK, PAPER},
    symbols::{Strokes, SymbolPainter},
};
use crate::{
    area::{
        At, Coast, Heading, Keyword, Location, SECTOR_SIDE, Terrain, Upstream, landmarks::towns,
    },
    grid::Point,
    render::{
        drawing::{Ink, Lettering, Line, Mark},
        text::Face,
    },
};

const MARGIN_PX: f32 = 20.0;
const SWATCH_PX: f32 = 18.0;
const ROW_PX: f32 = 25.0;
const LEGEND_WIDTH_PX: f32 = 170.0;
/// Coordinates are written at least this far apart.
const COORDINATE_GAP_PX: f32 = 60.0;

/// The font size of coordinates and of the legend.
const LABEL_SIZE_PX: f32 = 15.0;
/// The legend starts beyond this, so that a narrow area leaves room for its title.
const LEAST_LEGEND_LEFT_PX: f32 = 300.0;

fn label(chart: &Chart, text: &str, start: Point) -> Option<Mark> {
    Lettering::horizontal(
        text,
        chart.fonts.font(Face::Regular, LABEL_SIZE_PX),
        start,
        Ink::solid(INK),
    )
}

/// The borders of the sectors, with their coordinates.
pub fn sectors(chart: &Chart) -> Vec<Mark> {
    let sector_px = SECTOR_SIDE as f32 * chart.side_px;
    let every = SECTOR_SIDE as usize * (COORDINATE_GAP_PX / sector_px).ceil() as usize;
    let (corner, half) = (chart.corner(), 0.5 * chart.side_px);
    let (mut lines, mut marks) = (Vec::new(), Vec::new());
    for x in (chart.first.x..=chart.last.x).step_by(every) {
        let left = chart.centre(At { x, ..chart.first }).x - half + 0.5;
        lines.push(Line::uniform(&[Point::new(left, ORIGIN.y), Point::new(left, corner.y)], 1.0));
        marks.extend(label(chart, &x.to_string(), Point::new(left, corner.y + 17.0)));
    }
    for y in (chart.first.y..=chart.last.y).step_by(every) {
        let bottom = chart.centre(At { y, ..chart.first }).y + half + 0.5;
        lines.push(Line::uniform(
            &[Point::new(ORIGIN.x, bottom), Point::new(corner.x, bottom)],
            1.0,
        ));
        let width_px = chart.fonts.font(Face::Regular, LABEL_SIZE_PX).width_px(&y.to_string());
        let start = Point::new(ORIGIN.x - 6.0 - width_px, bottom - 3.0);
        marks.extend(label(chart, &y.to_string(), start));
    }
    marks.push(Mark::Lines { lines, ink: Ink::new(INK, 0.25) });
    marks
}

/// The title, and a name over each settlement, on a picture of this width.
pub fn names(chart: &Chart, picture_px: f32) -> Vec<Mark> {
    let font = chart.fonts.font(Face::Bold, 17.0);
    let name = |town: &Location| {
        let width_px = font.width_px(&town.name);
        let mut start =
            chart.centre(town.at) - Point::new(0.5 * width_px, 0.7 * chart.side_px + 3.0);
        start.x = start.x.max(0.0);
        let baseline = vec![start, start + Point::new(width_px, 0.0)];
        Lettering::mark(&town.name, font, baseline, Ink::solid(INK), Some(Ink::new(PAPER, 0.85)))
    };
    let title = &chart.area.name;
    let font = chart.fonts.font(Face::Bold, 24.0).fitted(title, picture_px - ORIGIN.x - MARGIN_PX);
    let title = Lettering::horizontal(title, font, Point::new(ORIGIN.x, 32.0), Ink::solid(INK));
    towns(chart.area).filter_map(name).chain(title).collect()
}

/// The legend, to the right of the locations, and the far corner of the picture.
pub fn legend(chart: &Chart) -> (Vec<Mark>, Point) {
    let left = chart.corner().x.max(LEAST_LEGEND_LEFT_PX) + MARGIN_PX;
    let (mut marks, mut strokes, mut top) = (Vec::new(), Strokes::default(), ORIGIN.y);
    let mut row = |meaning: &str, ground: &Terrain, draw: &dyn Fn(&mut SymbolPainter)| {
        let (corner, swatch) = (Point::new(left, top), Point::new(SWATCH_PX, SWATCH_PX));
        let ink = Ink::solid(palette::terrain(ground));
        marks.extend(Mark::rectangle(corner, corner + swatch, ink));
        draw(&mut SymbolPainter {
            strokes: &mut strokes,
            centre: corner + swatch * 0.5,
            side_px: SWATCH_PX,
        });
        marks.extend(label(chart, meaning, corner + Point::new(2.0 * SWATCH_PX + 4.0, 14.0)));
        top += ROW_PX;
    };
    let (east, river, land) = (Heading::East, &Terrain::River, &Terrain::Plains);
    for strength in 1..=3 {
        row(&format!("strength {strength}"), river, &|painter| {
            painter.current(east, strength, Upstream::Free)
        });
    }
    row("hard upstream", river, &|painter| painter.current(east, 2, Upstream::Hard));
    row("block: waterfall", river, &|painter| painter.current(east, 3, Upstream::Block));
    row("sink or spring", river, &|painter| painter.shaft());
    row("cave stream", land, &|painter| painter.cave(east));
    let both = [east, Heading::West];
    row("road", land, &|painter| both.iter().for_each(|&way| painter.road(way)));
    row("ford", river, &|painter| both.iter().for_each(|&way| painter.ford(way)));
    row("bridge", river, &|painter| both.iter().for_each(|&way| painter.deck(way, true)));
    row("high bridge", river, &|painter| both.iter().for_each(|&way| painter.deck(way, false)));
    for (coast, colour) in Coast::ALL.iter().filter_map(|&it| Some((it, palette::shore(it)?))) {
        row(coast.word(), land, &|painter| painter.shore(east, colour));
    }
    let surface = chart.area.locations().iter().filter(|location| location.at.z == 0);
    let terrains: BTreeSet<_> = surface.map(|location| &location.terrain).collect();
    for terrain in
        terrains.into_iter().filter(|it| !matches!(it, Terrain::River | Terrain::Other(_)))
    {
        row(terrain.word(), terrain, &|_| {});
    }
    marks.extend(strokes.into_marks());
    (marks, Point::new(left + LEGEND_WIDTH_PX, top.max(chart.corner().y + 12.0) + MARGIN_PX))
}
