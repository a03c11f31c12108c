//! Laying out a legend: on a panel with its scale bar, or in a strip under a projection.

use super::{
    backdrop::Backdrop,
    falls::FallSign,
    key::{Bar, Key, Symbol},
    pictograms::Pictogram,
    roads::{self, CrossingSign},
    scale::{format_number, round_down},
    theme::Theme,
    towns,
    viewport::{LEGEND_MARGIN, Viewport},
};
use crate::{
    grid::Point,
    render::{
        drawing::{Ink, Lettering, Line, LinePoint, Mark, polyline},
        text::{Face, Font, Fonts},
    },
    world::RoadClass,
};

// All lengths are in pens.
const WIDTH: f32 = 156.0;
const PADDING: f32 = 10.0;
const TEXT_SIZE: f32 = 11.0;
const NUMBER_SIZE: f32 = 10.0;
pub const TITLE: f32 = 17.0;
/// A long title shrinks to this size, and then takes more lines.
const SMALLEST_TITLE: f32 = 12.0;
const FURTHER_TITLE_ROW: f32 = 15.0;
const TITLE_ROW: f32 = 24.0;
const BAR_ROW: f32 = 35.0;
const SYMBOL_ROW: f32 = 14.0;
const SYMBOL_WIDTH: f32 = 20.0;
const SCALE_ROW: f32 = 21.0;
/// A strip has this many rows of symbols, and this gap between its columns.
const STRIP_ROWS: usize = 3;
const STRIP_GAP: f32 = 16.0;
/// A strip that would need a finer pen than this could not be read, and is left out.
const FINEST_STRIP_PEN_PX: f32 = 0.55;
/// A bar is painted as this many steps of colour.
const BAR_STEPS: usize = 64;

/// A tick's number may reach this far into the padding, to stay near its tick.
const TICK_OVERHANG: f32 = 5.0;
/// A tick is left out if its number would come nearer than this to the one before.
const TICK_GAP: f32 = 6.0;
/// The map shows faintly through the panel.
const PANEL_OPACITY: f32 = 0.93;

pub struct Legend<'a> {
    key: &'a Key,
    backdrop: &'a Backdrop<'a>,
    theme: &'a Theme,
    fonts: &'a Fonts,
    viewport: Viewport,
    /// The panel's top left corner, in pixels.
    corner: Point,
    marks: Vec<Mark>,
}

impl<'a> Legend<'a> {
    pub fn new(
        key: &'a Key,
        backdrop @ Backdrop { theme, fonts, viewport, .. }: &'a Backdrop,
    ) -> Self {
        Self {
            key,
            backdrop,
            theme,
            fonts,
            viewport: *viewport,
            corner: Point::default(),
            marks: Vec::new(),
        }
    }

    /// The panel's width and height in pixels.
    pub fn size_px(&self) -> Point {
        let Key { bars, symbols, .. } = self.key;
        let height = self.title_height()
            + bars.len() as f32 * BAR_ROW
            + symbols.len().div_ceil(self.columns()) as f32 * SYMBOL_ROW
            + if self.viewport.has_one_scale { SCALE_ROW } else { 0.0 };
        let [width, height] = [WIDTH, height].map(|pens| self.whole_px(pens + 2.0 * PADDING));
        Point::new(width, height)
    }

    pub fn draw(mut self, corner: Point) -> Vec<Mark> {
        self.corner = Point::new(corner.x.round(), corner.y.round());
        let (from, to) = (self.corner, self.corner + self.size_px());
        self.marks.extend(Mark::rectangle(from, to, Ink::new(self.theme.paper, PANEL_OPACITY)));
        self.frame(from, to, Ink::new(self.theme.ink, 0.8));

        let (font, lines) = self.title_lines();
        for (row, line) in lines.into_iter().enumerate() {
            self.write(line, font, [WIDTH / 2.0, 13.0 + row as f32 * FURTHER_TITLE_ROW], 0.5);
        }
        let mut y = self.title_height();
        for bar in &self.key.bars {
            self.bar(bar, y);
            y += BAR_ROW;
        }
        for row in self.key.symbols.chunks(self.columns()) {
            for (column, (symbol, text)) in row.iter().enumerate() {
                let x = column as f32 * WIDTH / 2.0;
                self.symbol(*symbol, x, y);
                let room_px = (WIDTH - SYMBOL_WIDTH) * self.viewport.pen_px;
                let font = self.font(Face::Regular, TEXT_SIZE).fitted(text, room_px);
                self.write(text, font, [x + SYMBOL_WIDTH, y + 8.5], 0.0);
            }
            y += SYMBOL_ROW;
        }
        if self.viewport.has_one_scale {
            self.scale_bar(y);
        }
        self.marks
    }

    /// The bars and the symbols side by side, centred along the bottom of the picture.
    pub fn strip(mut self) -> Vec<Mark> {
        let (key, font) = (self.key, self.font(Face::Regular, TEXT_SIZE));
        let pen_px = self.viewport.pen_px;
        let column_width = |column: &[(Symbol, String)]| {
            let widest_px = column.iter().map(|(_, text)| font.width_px(text)).fold(0.0, f32::max);
            SYMBOL_WIDTH + widest_px / pen_px + STRIP_GAP
        };
        let symbols_width: f32 = key.symbols.chunks(STRIP_ROWS).map(column_width).sum();
        let width =
            key.bars.len() as f32 * (WIDTH + STRIP_GAP) + symbols_width - STRIP_GAP + 2.0 * PADDING;
        let (corner, margin_pen_px) = (self.viewport.corner(), self.viewport.margin_pen_px());
        self.viewport.pen_px = margin_pen_px.min(corner.x / width);
        if self.viewport.pen_px < FINEST_STRIP_PEN_PX {
            return Vec::new();
        }
        let below_map = self.viewport.map_bounds()[1].y + 2.0 * PADDING * margin_pen_px;
        let top = below_map.min(corner.y - LEGEND_MARGIN * margin_pen_px);
        self.corner =
            Point::new((0.5 * (corner.x - width * self.viewport.pen_px)).round(), top.round());
        for bar in &key.bars {
            self.bar(bar, 3.0);
            self.corner.x += self.whole_px(WIDTH + STRIP_GAP);
        }
        for column in key.symbols.chunks(STRIP_ROWS) {
            for (row, (symbol, text)) in column.iter().enumerate() {
                let y = row as f32 * SYMBOL_ROW;
                self.symbol(*symbol, 0.0, y);
                self.write(text, self.font(Face::Regular, TEXT_SIZE), [SYMBOL_WIDTH, y + 8.5], 0.0);
            }
            self.corner.x += self.whole_px(column_width(column));
        }
        self.marks
    }

    fn title_lines(&self) -> (Font<'a>, Vec<&'a str>) {
        let (title, room_px) = (self.key.title.trim(), WIDTH * self.viewport.pen_px);
        let font = self.font(Face::Bold, TITLE).fitted(title, room_px);
        let smallest = self.font(Face::Bold, SMALLEST_TITLE);
        if font.size_px < smallest.size_px {
            return (smallest, smallest.wrap(title, room_px));
        }
        (font, Vec::from_iter((!title.is_empty()).then_some(title)))
    }

    fn title_height(&self) -> f32 {
        let further_lines = self.title_lines().1.len().checked_sub(1);
        further_lines.map_or(0.0, |lines| TITLE_ROW + lines as f32 * FURTHER_TITLE_ROW)
    }

    fn columns(&self) -> usize {
        let room_px = (WIDTH / 2.0 - SYMBOL_WIDTH - 1.0) * self.viewport.pen_px;
        let font = self.font(Face::Regular, TEXT_SIZE);
        if self.key.symbols.iter().all(|(_, text)| font.width_px(text) < room_px) { 2 } else { 1 }
    }

    fn bar(&mut self, bar: &Bar, y: f32) {
        self.write(bar.caption, self.font(Face::Regular, TEXT_SIZE), [0.0, y + 8.0], 0.0);
        let end = self.at(WIDTH, y + 19.0);
        for step in 0..BAR_STEPS {
            let position = step as f32 / BAR_STEPS as f32;
            let colour = bar.scale.colour_at(position + 0.5 / BAR_STEPS as f32);
            let start = self.at(position * WIDTH, y + 12.0);
            self.marks.extend(Mark::rectangle(start, end, Ink::solid(colour)));
        }
        self.frame(self.at(0.0, y + 12.0), end, Ink::new(self.theme.ink, 0.6));

        let font = self.font(Face::Regular, NUMBER_SIZE);
        if let Some([low, high]) = bar.ends {
            self.write(low, font, [0.0, y + 29.5], 0.0);
            self.write(high, font, [WIDTH, y + 29.5], 1.0);
            return;
        }
        let mut free_from = f32::NEG_INFINITY;
        for value in bar.scale.ticks() {
            let (text, x) = (format_number(value), bar.scale.position(value).max(0.0) * WIDTH);
            let width = font.width_px(&text) / self.viewport.pen_px;
            let left = (x - width / 2.0).min(WIDTH + TICK_OVERHANG - width).max(-TICK_OVERHANG);
            if left >= free_from {
                let top = self.at(x, y + 19.0);
                let bottom = Point::new(top.x + self.whole_px(0.7), self.at(x, y + 21.5).y);
                self.marks.extend(Mark::rectangle(top, bottom, Ink::new(self.theme.ink, 0.6)));
                self.write(&text, font, [left, y + 29.5], 0.0);
                free_from = left + width + TICK_GAP;
            }
        }
    }

    fn symbol(&mut self, symbol: Symbol, x: f32, y: f32) {
        let (from, to) = (self.at(x, y + 1.0), self.at(x + 15.0, y + 10.0));
        let wave = |first_width: f32, last_width: f32| {
            let point = |step: u8| {
                let along = f32::from(step) / 12.0;
                let height = 0.5 + 0.2 * libm::sinf(along * std::f32::consts::TAU);
                let at = from + Point::new((to.x - from.x) * along, (to.y - from.y) * height);
                let width = first_width + (last_width - first_width) * along;
                LinePoint { at, width_px: width * self.viewport.pen_px }
            };
            vec![Line::new((0..=12).map(point).collect())]
        };
        let (pen_px, middle, backdrop) =
            (self.viewport.pen_px, from.towards(to, 0.5), self.backdrop);
        let across = [Point::new(from.x, middle.y), Point::new(to.x, middle.y)];
        let (fill, edge) = match symbol {
            Symbol::Town(size) => {
                let shrink = if backdrop.is_parchment() { 0.85 } else { 1.0 };
                return self.marks.extend(towns::sign(size, middle, shrink * pen_px, backdrop));
            }
            Symbol::Road(class) => {
                return self.marks.push(roads::stroke(class, &[&across], pen_px, backdrop).1);
            }
            Symbol::Crossing(kind) => {
                let river = [Point::new(middle.x, from.y), Point::new(middle.x, to.y)];
                let lines = vec![Line::uniform(&river, 1.4 * pen_px)];
                self.marks.push(Mark::Lines { lines, ink: Ink::solid(self.theme.water_ink) });
                self.marks.push(roads::stroke(RoadClass::Road, &[&across], pen_px, backdrop).1);
                let sign = CrossingSign {
                    kind,
                    at: middle,
                    along: Point::new(1.0, 0.0),
                    span_px: 1.5 * pen_px,
                };
                return self.marks.extend(sign.marks(pen_px, backdrop));
            }
            Symbol::Pictogram(kind) => {
                let pictogram = Pictogram::typical(kind, Point::new(middle.x, to.y), pen_px);
                return self.marks.extend(pictogram.marks(self.theme.paper, pen_px, backdrop));
            }
            Symbol::Hex => {
                let corner =
                    |sixths: u8| middle + Point::heading(f32::from(sixths) / 6.0) * (6.0 * pen_px);
                let hex = [(0..6).map(corner).collect()];
                return self.marks.push(Mark::outlines(
                    &hex,
                    0.7 * pen_px,
                    Ink::solid(self.theme.ink),
                ));
            }
            Symbol::River => {
                let ink = Ink::solid(self.theme.water_ink);
                return self.marks.push(Mark::Lines { lines: wave(0.4, 1.8), ink });
            }
            Symbol::Fall(kind) => {
                let lines = vec![Line::uniform(&across, 1.2 * pen_px)];
                self.marks.push(Mark::Lines { lines, ink: Ink::solid(self.theme.water_ink) });
                let sign = FallSign {
                    kind,
                    at: middle,
                    downstream: Point::new(1.0, 0.0),
                    river_px: pen_px,
                };
                return self.marks.extend(FallSign::marks(&[sign], self.theme, pen_px));
            }
            Symbol::Line(ink) => {
                return self.marks.push(Mark::Lines { lines: wave(0.9, 0.9), ink });
            }
            Symbol::Patch(colour) => (colour, Ink::new(self.theme.ink, 0.45)),
            Symbol::Water(colour) => (colour, Ink::solid(self.theme.water_ink)),
        };
        self.marks.extend(Mark::rectangle(from, to, Ink::solid(fill)));
        self.frame(from, to, edge);
    }

    fn scale_bar(&mut self, y: f32) {
        let metres_per_pen = self.viewport.metres_per_px * self.viewport.pen_px;
        let length_m = round_down(f64::from((WIDTH - 16.0) * metres_per_pen)) as f32;
        let (length, ink) = (length_m / metres_per_pen, Ink::solid(self.theme.ink));
        let left = (WIDTH - 14.0 - length) / 2.0;
        let (count, unit) =
            if length_m >= 1000.0 { (length_m / 1000.0, "km") } else { (length_m, "m") };
        let parts: u8 = if format_number(count).contains('2') { 4 } else { 5 };
        let edge = |part: u8| left + length * f32::from(part) / f32::from(parts);
        for part in (0..parts).step_by(2) {
            let (from, to) = (self.at(edge(part), y + 6.0), self.at(edge(part + 1), y + 10.0));
            self.marks.extend(Mark::rectangle(from, to, ink));
        }
        self.frame(self.at(left, y + 6.0), self.at(left + length, y + 10.0), ink);
        let font = self.font(Face::Regular, NUMBER_SIZE);
        let half_width = font.width_px(&format_number(count)) / self.viewport.pen_px / 2.0;
        self.write("0", font, [left, y + 20.5], 0.5);
        let text = format!("{} {unit}", format_number(count));
        self.write(&text, font, [left + length - half_width, y + 20.5], 0.0);
    }

    /// A thin line just inside a rectangle.
    fn frame(&mut self, from: Point, to: Point, ink: Ink) {
        let line = Point::new(1.0, 1.0) * self.whole_px(0.6);
        let rings = [polyline::rectangle(from, to), polyline::rectangle(from + line, to - line)];
        self.marks.extend(Mark::shape(&rings, ink));
    }

    /// Writes text with the share `anchor` of its length to the left of a point.
    fn write(&mut self, text: &str, font: Font, [x, y]: [f32; 2], anchor: f32) {
        let start = self.at(x, y) - Point::new(anchor * font.width_px(text), 0.0);
        self.marks.extend(Lettering::horizontal(text, font, start, Ink::solid(self.theme.ink)));
    }

    fn font(&self, face: Face, pens: f32) -> Font<'a> {
        self.fonts.font(face, pens * self.viewport.pen_px)
    }

    /// The pixel corner nearest to a place within the padding, so that edges are sharp.
    fn at(&self, x: f32, y: f32) -> Point {
        self.corner + Point::new(self.whole_px(x + PADDING), self.whole_px(y + PADDING))
    }

    fn whole_px(&self, pens: f32) -> f32 {
        (pens * self.viewport.pen_px).round().max(1.0)
    }
}
