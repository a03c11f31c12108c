//! A playtest's findings, over the picture of its area.

use super::{
    Picture,
    area::{Chart, PAPER},
    colour::{Ramp, Rgb, ramp},
    drawing::{Ink, Lettering, Line, Mark, page},
    text::{Face, Fonts},
};
use crate::{
    area::LocationId,
    game::playtest::{Findings, Tally},
    grid::Point,
};

const HEAT: Ramp = ramp![0xfff3a8, 0xfdae4b, 0xe8452c, 0x8a0a2e];
const ITEMS: Ink = Ink::new(Rgb::hex(0x08706e), 0.9);
const BLACK: Ink = Ink::solid(Rgb::hex(0x1c1a18));
/// Fades the area, so that the findings stand out.
const FADE: Ink = Ink::new(PAPER, 0.55);
const KEY_HEIGHT_PX: u32 = 96;
const KEY_SWATCH_PX: f32 = 18.0;

/// Findings are drawn at least this large, so that they show on a huge area.
const LEAST_SIDE_PX: f32 = 3.0;
/// The top of the scale is rounded up to a multiple of this much life.
const SCALE_STEP: f32 = 10.0;
/// A cross is at least this share of a square, so that a single death shows.
const LEAST_CROSS_SHARE: f32 = 0.3;

/// The area, with each crossing coloured by the life that it costs, a cross where swimmers died
/// and a disc where items ended. Findings underground are drawn over the surface.
pub fn draw(chart: &Chart, findings: &Findings, trials: u32) -> Picture {
    let area = chart.area();
    let side_px = chart.side_px().max(LEAST_SIDE_PX);
    let centre = |id: LocationId| chart.centre(area[id].at);
    let surface = area.locations().iter().filter(|location| location.at.z == 0);
    let corners = surface.map(|it| [chart.centre(it.at); 2]).reduce(|[from, to], [at, _]| {
        [Point::new(from.x.min(at.x), from.y.min(at.y)), Point::new(to.x.max(at.x), to.y.max(at.y))]
    });
    let half = Point::new(0.5, 0.5) * chart.side_px();
    let fade = corners.and_then(|[from, to]| Mark::rectangle(from - half, to + half, FADE));
    let mut marks = Vec::from_iter(fade);

    let life_lost = |total: u64| total as f32 / trials as f32;
    let worst = findings.crossings.iter().map(|crossing| crossing.life_lost).max().unwrap_or(0);
    let scale_top = (life_lost(worst) / SCALE_STEP).ceil().max(1.0) * SCALE_STEP;
    for crossing in findings.crossings.iter().rev() {
        let heat = life_lost(crossing.life_lost) / scale_top;
        marks.extend(square(centre(crossing.location), side_px, heat));
    }
    // A symbol's area follows its count.
    let symbols = |count: fn(&Tally) -> u64| {
        let counted = findings.tallies.iter().map(move |(&id, tally)| (id, count(tally)));
        let most = counted.clone().map(|(_, count)| count).max().unwrap_or(0);
        let size_px = move |count| side_px * (count as f32 / most as f32).sqrt();
        let counted = counted.filter(|&(_, count)| count > 0);
        (counted.map(move |(id, count)| (centre(id), size_px(count))), most)
    };
    let ((landings, most_items), (deaths, most_deaths)) =
        (symbols(|it| it.items), symbols(|it| it.deaths));
    marks.push(discs(landings));
    marks.push(crosses(deaths.map(|(at, size_px)| (at, size_px.max(LEAST_CROSS_SHARE * side_px)))));
    let above = chart.picture_with(marks);
    let key = key(scale_top, most_deaths, most_items, chart.fonts);
    let below = page(above.width(), KEY_HEIGHT_PX, PAPER, key);
    let (width, height) = (above.width(), above.height() + KEY_HEIGHT_PX);
    Picture::from_raw(width, height, [&*above, &*below].concat()).expect("the widths agree")
}

fn square(centre: Point, side_px: f32, heat: f32) -> Option<Mark> {
    let half = Point::new(0.5, 0.5) * side_px;
    Mark::rectangle(centre - half, centre + half, Ink::new(HEAT.at(heat), 0.9))
}

fn discs(symbols: impl Iterator<Item = (Point, f32)>) -> Mark {
    let disc = |(at, size_px)| Line::uniform(&[at, at + Point::new(0.01, 0.0)], size_px);
    Mark::Lines { lines: symbols.map(disc).collect(), ink: ITEMS }
}

fn crosses(symbols: impl Iterator<Item = (Point, f32)>) -> Mark {
    let cross = |(at, size_px): (Point, f32)| {
        let arms = [Point::new(0.35, 0.35), Point::new(0.35, -0.35)].map(|arm| arm * size_px);
        arms.map(|arm| Line::uniform(&[at - arm, at + arm], 0.6 + 0.12 * size_px))
    };
    Mark::Lines { lines: symbols.flat_map(cross).collect(), ink: BLACK }
}

fn key(scale_top: f32, most_deaths: u64, most_items: u64, fonts: &Fonts) -> Vec<Mark> {
    let swatch =
        |row: f32, column: f32| Point::new(53.0 + column * KEY_SWATCH_PX, 12.0 + 26.0 * row);
    let label = |text: String, row| {
        let start = swatch(row, 4.0) + Point::new(0.0, 5.0);
        Lettering::horizontal(&text, fonts.font(Face::Regular, 15.0), start, BLACK)
    };
    let steps = [0.0, 1.0, 2.0, 3.0];
    let mut marks =
        Vec::from_iter(steps.map(|step| square(swatch(0.0, step), KEY_SWATCH_PX, step / 3.0)));
    let sizes = |row| {
        steps.into_iter().map(move |step| (swatch(row, step), KEY_SWATCH_PX * (step + 1.0) / 4.0))
    };
    marks.extend([
        Some(crosses(sizes(1.0))),
        Some(discs(sizes(2.0))),
        label(format!("mean life lost at a crossing: 0 to {scale_top}"), 0.0),
        label(format!("swimmers who died there: up to {most_deaths}"), 1.0),
        label(format!("items that ended there: up to {most_items}"), 2.0),
    ]);
    marks.into_iter().flatten().collect()
}
