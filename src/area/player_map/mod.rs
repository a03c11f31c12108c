//! A map for players: towns, lakes, roads and river lines as text, at any scale.
//!
//! The [world map](super::text_map) has one character for a sector, as Hexagon draws it. This one
//! has a square of two characters for any number of locations, and names what it shows.

mod labels;
mod lines;
mod squares;

use std::{collections::BTreeMap, num::NonZeroU32};

use super::{Area, At, Heading, Terrain, Tint, Tinted};
use squares::{Cover, Square, Squares};

/// The columns of a map whose scale is not given, with its frame.
pub const USUAL_COLUMNS: u32 = 78;
/// The most squares on each side of a map's centre.
const MOST_REACH: [i32; 2] = [1000, 1000];
/// The squares on each side of a viewer, across and up, which fit a terminal.
const TERMINAL_REACH: [i32; 2] = [18, 10];
/// A viewer's map is no coarser than this, unless they ask for it.
const VIEWER_SCALE: u32 = 3;
/// The columns that the frame takes.
const FRAME_COLUMNS: u32 = 2;
/// The legend is wrapped to the map, but no narrower than this.
const LEAST_LEGEND_COLUMNS: usize = 40;

const TOWN: Glyph = ('■', Tint::Red);
const BLANK: Glyph = (' ', Tint::Plain);
const FRESH_WATER: Glyph = ('≈', Tint::Blue);
const VIEWER: Glyph = ('@', Tint::Bold);

type Glyph = (char, Tint);

/// The whole area, with `scale` locations along each square's side.
pub fn whole(area: &Area, scale: NonZeroU32) -> Tinted {
    draw(area, Squares::new(area, scale, area.start, MOST_REACH), None)
}

/// The finest scale at which the whole area is at most so many columns wide.
pub fn scale_to_fit(area: &Area, columns: u32) -> NonZeroU32 {
    let [from, to] = area.bounds();
    let across = (columns.saturating_sub(FRAME_COLUMNS) / 2).max(1);
    let side = |from: i32, to: i32| from.abs_diff(to) + 1;
    let tall = side(from.y, to.y).div_ceil(MOST_REACH[1] as u32);
    NonZeroU32::new(side(from.x, to.x).div_ceil(across).max(tall)).unwrap_or(NonZeroU32::MIN)
}

/// The part of the area around a viewer that fits a terminal, with `@` on their square.
pub fn around(area: &Area, viewer: At, scale: Option<NonZeroU32>) -> Tinted {
    let coarsest = NonZeroU32::new(VIEWER_SCALE).expect("it is not 0");
    let scale = scale.unwrap_or_else(|| scale_to_fit(area, USUAL_COLUMNS).min(coarsest));
    draw(area, Squares::new(area, scale, viewer, TERMINAL_REACH), Some(viewer))
}

/// The same map in ASCII, for a client that has no box-drawing characters. Names stay as they are.
pub fn in_ascii(map: &Tinted) -> Tinted {
    let ascii = |glyph: char| match glyph {
        '═' => '=',
        '║' => 'I',
        '╫' | '╪' => 'H',
        '╒'..='╬' | '°' => '=',
        '─' | '╴' | '╶' => '-',
        '│' | '╵' | '╷' => '|',
        '─'..='╿' => '+',
        '■' => '#',
        '≈' => 'o',
        'π' => 'R',
        '≡' => '%',
        '▲' => '^',
        '∩' => 'n',
        '♣' => 'f',
        '↑' => 't',
        '♠' => 'j',
        'Ω' => 'C',
        other => other,
    };
    let mut plain = Tinted::default();
    for (tint, text) in map.stretches() {
        plain.push(tint, String::from_iter(text.chars().map(ascii)));
    }
    plain
}

/// The characters of a map, by row from the north and by column.
struct Page {
    rows: Vec<Vec<Glyph>>,
}

fn draw(area: &Area, mut squares: Squares, viewer: Option<At>) -> Tinted {
    lines::add_rivers(area, &mut squares);
    squares.absorb_lanes();
    lines::add_roads(area, &mut squares);
    let mut legend = BTreeMap::new();
    let mut draw_square = |row: usize, (column, square): (usize, &Square)| {
        let (mut glyphs, meaning) = glyphs(square);
        let meaning = meaning.filter(|_| !square.has_town);
        legend.extend(meaning.map(|(meaning, glyph)| (meaning.to_owned(), (glyph, glyphs[0].1))));
        // Every other square of plain country is left blank, so that lines and names stand out.
        let is_plain = matches!(square.cover, Cover::Land(it) if *it != Terrain::Ruins && it.glyph() == glyphs[0]);
        if is_plain && (column + row) % 2 == 1 {
            glyphs[0] = BLANK;
        }
        glyphs
    };
    let rows = squares.rows().enumerate().map(|(row, squares)| {
        Vec::from_iter(squares.iter().enumerate().flat_map(|it| draw_square(row, it)))
    });
    let mut page = Page { rows: rows.collect() };
    let labels = labels::write(area, &squares, viewer, &mut page);
    legend.extend(labels.has_towns.then(|| ("town".into(), TOWN)));
    legend.extend(viewer.map(|_| ("you".into(), VIEWER)));

    let mut map = framed(&page);
    let columns = page.rows.first().map_or(0, Vec::len).max(LEAST_LEGEND_COLUMNS);
    let entries = legend.into_iter().map(|(meaning, glyph)| (glyph, meaning));
    write_key(&mut map, entries.collect(), columns);
    write_key(&mut map, labels.key, columns);
    let scale = squares.scale;
    map.push(Tint::Dim, format!("\nNorth is up. Two characters are {scale} by {scale} locations."));
    map
}

/// A square's two characters, and its entry in the legend.
fn glyphs<'a>(square: &Square<'a>) -> ([Glyph; 2], Option<(&'a str, char)>) {
    let Square { cover, river, road, has_deck, .. } = *square;
    let fill = match cover {
        Cover::Water(Terrain::Sea) => ('~', Tint::Cyan),
        Cover::Water(_) => FRESH_WATER,
        _ => BLANK,
    };
    let is_open_water = matches!(cover, Cover::Water(_));
    let has_river = !river.is_empty() && !is_open_water;
    let has_road = !road.is_empty() && (has_deck || !is_open_water);
    let east = match () {
        _ if has_road && road.has(Heading::East) && (has_deck || !river.has(Heading::East)) => {
            ('─', Tint::Yellow)
        }
        _ if has_river && river.has(Heading::East) => ('═', Tint::Blue),
        _ => fill,
    };
    let (glyph, meaning) = match cover {
        _ if has_river && has_deck => {
            let runs_up = river.has(Heading::North) || river.has(Heading::South);
            ((if runs_up { '╫' } else { '╪' }, Tint::Yellow), Some(("crossing", '╫')))
        }
        _ if has_river => {
            ((river.river_glyph(Default::default()), Tint::Blue), Some(("river", '═')))
        }
        _ if has_road => ((road.road_glyph(), Tint::Yellow), Some(("road", '─'))),
        Cover::Water(Terrain::Sea) => (fill, Some(("sea", fill.0))),
        Cover::Water(_) => (fill, Some(("lake or wide river", fill.0))),
        Cover::Land(terrain @ Terrain::Other(_)) => (terrain.glyph(), Some(("other", '?'))),
        Cover::Land(terrain) => (terrain.glyph(), Some((terrain.word(), terrain.glyph().0))),
        Cover::Channel | Cover::Nothing => (fill, None),
    };
    ([glyph, east], meaning)
}

fn framed(page: &Page) -> Tinted {
    let rule = "─".repeat(page.rows.first().map_or(0, Vec::len));
    let mut map = Tinted::new(Tint::Dim, format!("╭{rule}╮\n"));
    for row in &page.rows {
        map.push(Tint::Dim, "│");
        row.iter().for_each(|&(glyph, tint)| _ = map.push(tint, glyph.encode_utf8(&mut [0; 4])));
        map.push(Tint::Dim, "│\n");
    }
    map.push(Tint::Dim, format!("╰{rule}╯"));
    map
}

/// Adds glyphs with their meanings, in lines of at most so many columns.
fn write_key(map: &mut Tinted, entries: Vec<(Glyph, String)>, columns: usize) {
    let mut used = columns;
    for ((glyph, tint), meaning) in entries {
        let entry = meaning.chars().count() + "x    ".len();
        let starts_line = used + entry > columns;
        used = if starts_line { entry } else { used + entry };
        map.push(Tint::Plain, if starts_line { "\n" } else { "   " }).push(tint, glyph.to_string());
        map.push(Tint::Plain, format!(" {meaning}"));
    }
}
