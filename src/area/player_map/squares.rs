//! The squares of a map, and what covers each.

use std::{collections::BTreeMap, num::NonZeroU32, ops::Index};

use crate::area::{Area, Arms, At, Location, LocationId, Terrain, landmarks};

/// A square's column and row, from the north-west.
pub type Spot = (usize, usize);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cover<'a> {
    #[default]
    Nothing,
    Land(&'a Terrain),
    /// A river that fills the square, but is drawn as a line.
    Channel,
    /// A lake, the sea, or a river that is too wide for a line.
    Water(&'a Terrain),
}

#[derive(Clone, Copy, Default)]
pub struct Square<'a> {
    pub cover: Cover<'a>,
    pub river: Arms,
    pub road: Arms,
    /// Whether it has a part of a river that is at least two locations wide.
    pub has_wide_river: bool,
    pub has_deck: bool,
    pub has_town: bool,
}

pub struct Squares<'a> {
    pub scale: i64,
    /// The north-west corner of the first square.
    corner: (i64, i64),
    pub columns: usize,
    squares: Vec<Square<'a>>,
    /// Each lake in view, the largest first: one of its locations, and the squares that show it.
    pub lakes: Vec<(LocationId, Vec<Spot>)>,
}

impl<'a> Squares<'a> {
    /// The squares of the area within `reach` of the one at `centre`.
    pub fn new(area: &'a Area, scale: NonZeroU32, centre: At, reach: [i32; 2]) -> Self {
        let ([from, to], scale) = (area.bounds(), i64::from(scale.get()));
        // The first and the last square on an axis. A view slides, so as to show all that it can.
        let span = |side: i32, centre: i32, reach: i32| {
            let (last, reach) = (i64::from(side) / scale, i64::from(reach));
            let first = (i64::from(centre) / scale - reach).min(last - 2 * reach).max(0);
            (first, (first + 2 * reach).min(last))
        };
        let (left, right) = span(to.x - from.x, centre.x - from.x, reach[0]);
        let (top, bottom) = span(to.y - from.y, to.y - centre.y, reach[1]);
        let corner = (i64::from(from.x) + left * scale, i64::from(to.y) - top * scale);
        let (columns, rows) = ((right - left + 1) as usize, (bottom - top + 1) as usize);
        let squares = vec![Square::default(); columns * rows];
        let mut squares = Self { scale, corner, columns, squares, lakes: Vec::new() };
        squares.cover(area);
        squares.fill_open_sea();
        squares.add_lakes(area);
        for town in Vec::from_iter(landmarks::towns(area).filter_map(|it| squares.spot(it.at))) {
            squares.at_mut(town).has_town = true;
        }
        squares
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Square<'a>]> {
        self.squares.chunks(self.columns)
    }

    /// The column and row that hold some coordinates, even if they are out of view.
    pub fn position(&self, at: At) -> (i64, i64) {
        let (east, south) = (i64::from(at.x) - self.corner.0, self.corner.1 - i64::from(at.y));
        (east.div_euclid(self.scale), south.div_euclid(self.scale))
    }

    pub fn in_view(&self, (column, row): (i64, i64)) -> Option<Spot> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.columns && row < self.squares.len() / self.columns).then_some((column, row))
    }

    pub fn spot(&self, at: At) -> Option<Spot> {
        self.in_view(self.position(at))
    }

    pub fn at_mut(&mut self, (column, row): Spot) -> &mut Square<'a> {
        &mut self.squares[row * self.columns + column]
    }

    /// Gives each square its commonest open water or land. A river that is not two squares
    /// wide is left to the lines.
    fn cover(&mut self, area: &'a Area) {
        let mut counts: BTreeMap<Spot, BTreeMap<(bool, &Terrain), usize>> = BTreeMap::new();
        for (id, location) in area.iter().filter(|(_, location)| location.at.z == 0) {
            let Some(spot) = self.spot(location.at) else { continue };
            let is_wet = location.kind.is_wet();
            let is_line = is_wet && location.terrain == Terrain::River && !area.is_broad_water(id);
            self.at_mut(spot).has_wide_river |=
                is_wet && location.terrain == Terrain::River && !is_line;
            self.at_mut(spot).has_deck |= is_wet && location.kind.has_footing();
            self.at_mut(spot).cover = Cover::Channel;
            // A town has a symbol at its centre, and its streets are shown as their fields.
            let terrain = match &location.terrain {
                Terrain::City => &Terrain::Farm,
                _ if is_line => continue,
                terrain => terrain,
            };
            *counts.entry(spot).or_default().entry((is_wet, terrain)).or_default() += 1;
        }
        let mut rivers = Vec::new();
        for (spot, counts) in counts {
            let total =
                |wet| counts.iter().filter(|it| it.0.0 == wet).map(|it| it.1).sum::<usize>();
            let is_wet = total(true) > total(false);
            let alike = counts.iter().rev().filter(|((wet, _), _)| *wet == is_wet);
            let Some((&(_, terrain), _)) = alike.max_by_key(|(_, count)| **count) else { continue };
            self.at_mut(spot).cover = match counts.contains_key(&(false, &Terrain::Ruins)) {
                _ if is_wet => Cover::Water(terrain),
                true => Cover::Land(&Terrain::Ruins),
                false => Cover::Land(terrain),
            };
            rivers.extend((self[spot].cover == Cover::Water(&Terrain::River)).then_some(spot));
        }
        rivers.retain(|&spot| !self.is_in_broad_water(spot));
        rivers.into_iter().for_each(|spot| self.at_mut(spot).cover = Cover::Channel);
    }

    /// Whether a square is one of four of open water that make a larger square.
    fn is_in_broad_water(&self, (column, row): Spot) -> bool {
        let is_water = |across: i64, down: i64| {
            let spot = self.in_view((column as i64 + across, row as i64 + down));
            spot.is_some_and(|spot| matches!(self[spot].cover, Cover::Water(_)))
        };
        let corners = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
        corners.into_iter().any(|(x, y)| is_water(x, y) && is_water(x, 0) && is_water(0, y))
    }

    /// Widens open water over the lines along its edge, which are currents of the same river.
    pub fn absorb_lanes(&mut self) {
        let river = Cover::Water(&Terrain::River);
        let is_lane = |&spot: &Spot| {
            let is_by_river = self.beside(spot).any(|it| self[it].cover == river);
            self[spot].has_wide_river && !self[spot].river.is_empty() && is_by_river
        };
        for spot in Vec::from_iter(self.spots().filter(is_lane)) {
            self.at_mut(spot).cover = river;
        }
    }

    fn spots(&self) -> impl Iterator<Item = Spot> {
        (0..self.squares.len()).map(|index| (index % self.columns, index / self.columns))
    }

    /// The squares in view that share a side with one.
    fn beside(&self, (column, row): Spot) -> impl Iterator<Item = Spot> {
        let steps = [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter();
        steps.filter_map(move |(x, y)| self.in_view((column as i64 + x, row as i64 + y)))
    }

    /// An area has the sea only near its shores, but the sea goes on.
    fn fill_open_sea(&mut self) {
        let sea = Cover::Water(&Terrain::Sea);
        let mut pending = Vec::from_iter(self.spots().filter(|&spot| self[spot].cover == sea));
        while let Some(spot) = pending.pop() {
            let known = pending.len();
            pending.extend(self.beside(spot).filter(|&it| self[it].cover == Cover::Nothing));
            pending[known..].iter().for_each(|&next| self.at_mut(next).cover = sea);
        }
    }

    /// Finds the lakes, and gives one that covers no square the square that has most of it.
    fn add_lakes(&mut self, area: &'a Area) {
        let is_lake = |it: &Location| it.kind.is_wet() && it.terrain == Terrain::Lake;
        let mut is_seen = vec![false; area.locations().len()];
        for (id, _) in area.iter().filter(|(_, it)| is_lake(it) && it.at.z == 0) {
            if is_seen[id.index()] {
                continue;
            }
            let mut shares: BTreeMap<Spot, usize> = BTreeMap::new();
            for part in landmarks::patch(area, id, usize::MAX, &is_lake) {
                is_seen[part.index()] = true;
                self.spot(area[part].at).inspect(|&spot| *shares.entry(spot).or_default() += 1);
            }
            let Some((&fullest, _)) = shares.iter().max_by_key(|(_, share)| **share) else {
                continue;
            };
            self.at_mut(fullest).cover = Cover::Water(&Terrain::Lake);
            let shown =
                shares.into_keys().filter(|&it| self[it].cover == Cover::Water(&Terrain::Lake));
            let shown = shown.collect();
            self.lakes.push((id, shown));
        }
        self.lakes.sort_by_key(|(_, shown)| std::cmp::Reverse(shown.len()));
    }
}

impl<'a> Index<Spot> for Squares<'a> {
    type Output = Square<'a>;

    fn index(&self, (column, row): Spot) -> &Square<'a> {
        &self.squares[row * self.columns + column]
    }
}
