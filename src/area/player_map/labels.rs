//! The symbols and names of towns, and the names of lakes.

use std::collections::BTreeSet;

use super::{
    BLANK, FRESH_WATER, Glyph, Page, TOWN, VIEWER,
    squares::{Spot, Squares},
};
use crate::area::{Area, At, Tint, landmarks};

/// A name's position costs this many worse ones for each character of a line that it hides.
const LINE_COST: usize = 4;
/// A town's name goes into the key if it would hide more of the lines than this.
const MOST_HIDDEN: usize = 2;
const LARGE_LAKE_SQUARES: usize = 16;
/// Stand for the towns whose names have no room, in turn.
const MARKS: &str = "123456789ABDEFGJKLMNPQSTUVWXYZ";

/// A character's column and row.
type Place = (usize, usize);

pub struct Labels {
    pub has_towns: bool,
    /// The towns that have a mark on the map instead of their name.
    pub key: Vec<(Glyph, String)>,
}

struct Lettering<'a> {
    page: &'a mut Page,
    /// The symbols and the names so far.
    taken: BTreeSet<Place>,
}

/// Every town in view gets its name, on the map or in the key. A lake gets its own if there is room.
pub fn write(area: &Area, squares: &Squares, viewer: Option<At>, page: &mut Page) -> Labels {
    let place = |at| squares.spot(at).map(|(column, row)| (2 * column, row));
    let towns = landmarks::towns(area).filter_map(|it| Some((place(it.at)?, &*it.name)));
    let (towns, viewer) = (Vec::from_iter(towns), viewer.and_then(place));
    let mut lettering = Lettering { page, taken: BTreeSet::new() };
    towns.iter().for_each(|&(place, _)| lettering.put(place, TOWN));
    viewer.inspect(|&place| lettering.put(place, VIEWER));

    let places_of = |shown: &[Spot]| Vec::from_iter(shown.iter().map(|&(x, y)| (2 * x, y)));
    // No name may hide a small lake. A large one has room for its own, near its middle.
    for (_, shown) in squares.lakes.iter().filter(|(_, shown)| shown.len() < LARGE_LAKE_SQUARES) {
        lettering
            .taken
            .extend(places_of(shown).into_iter().flat_map(|(x, y)| [(x, y), (x + 1, y)]));
    }

    let (mut marks, mut key) = (MARKS.chars(), Vec::new());
    for &(place, name) in &towns {
        if !lettering.name(&[place], name, Tint::Bold, MOST_HIDDEN) {
            let is_plain = lettering.page.rows[place.1][place.0] == TOWN;
            let mark = is_plain.then(|| marks.next()).flatten();
            mark.inspect(|&mark| lettering.put(place, (mark, TOWN.1)));
            let glyph = lettering.page.rows[place.1][place.0];
            key.push((glyph, name.replace(char::is_control, " ")));
        }
    }
    let mut named = BTreeSet::new();
    for (lake, shown) in &squares.lakes {
        let Some(name) = landmarks::water_name(area, *lake) else { continue };
        if named.insert(name) {
            lettering.name(&middle_first(places_of(shown)), name, Tint::Cyan, 0);
        }
    }
    Labels { has_towns: !towns.is_empty(), key }
}

fn middle_first(mut places: Vec<Place>) -> Vec<Place> {
    let mean =
        |axis: fn(&Place) -> usize| places.iter().map(axis).sum::<usize>() / places.len().max(1);
    let (x, y) = (mean(|place| place.0), mean(|place| place.1));
    places.sort_by_key(|place| place.0.abs_diff(x) + 2 * place.1.abs_diff(y));
    places
}

impl Lettering<'_> {
    fn put(&mut self, place @ (column, row): Place, glyph: Glyph) {
        self.page.rows[row][column] = glyph;
        self.taken.insert(place);
    }

    /// Writes a name by the first of some places that has room, where it hides the least.
    fn name(&mut self, places: &[Place], name: &str, tint: Tint, most_hidden: usize) -> bool {
        let length = name.chars().count();
        // Wide characters would push the rest of their row aside.
        if textwrap::core::display_width(name) != length || name.contains(char::is_control) {
            return false;
        }
        let Some((column, row)) =
            places.iter().find_map(|&place| self.start(place, length, most_hidden))
        else {
            return false;
        };
        for edge in column.checked_sub(1).into_iter().chain([column + length]) {
            let is_free = !self.taken.contains(&(edge, row));
            if let Some(glyph) = self.page.rows[row].get_mut(edge).filter(|it| !is_line(it.0)) {
                *glyph = if is_free { BLANK } else { *glyph };
            }
            self.taken.insert((edge, row));
        }
        (column..).zip(name.chars()).for_each(|(column, it)| self.put((column, row), (it, tint)));
        true
    }

    /// Where a name of this length starts: to the right of a place, to its left, above or below.
    fn start(&self, (column, row): Place, length: usize, most_hidden: usize) -> Option<Place> {
        let (column, row, span) = (column as isize, row as isize, length as isize);
        let beside = [(column + 2, row), (column - 1 - span, row)];
        let shifts = [-span / 2, 0, 1 - span, 2, -1 - span];
        let over =
            shifts.into_iter().flat_map(|by| [row - 1, row + 1].map(|row| (column + by, row)));
        let cost = |(rank, (column, row)): (usize, (isize, isize))| {
            let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
            let covered = self.page.rows.get(row)?.get(column..column + length)?;
            let mut with_gaps = column.saturating_sub(1)..=column + length;
            let hidden = covered.iter().filter(|glyph| is_line(glyph.0)).count();
            let flooded = covered.iter().filter(|&&glyph| glyph == FRESH_WATER).count();
            (hidden <= most_hidden && !with_gaps.any(|column| self.taken.contains(&(column, row))))
                .then_some((LINE_COST * hidden + flooded + rank / 2, (column, row)))
        };
        let starts = beside.into_iter().chain(over).enumerate().filter_map(cost);
        starts.min_by_key(|&(cost, _)| cost).map(|(_, start)| start)
    }
}

fn is_line(glyph: char) -> bool {
    matches!(glyph, '─'..='╿')
}
