//! Exits for a MUD with no diagonals.
//!
//! A Diku exit may lead to any room. So a diagonal that matters is turned to one of its two sides:
//! northeast becomes north or east, with the opposite way back. It takes the place of the ordinary
//! exits there. Every step of a current or a road matters, and so does any link without which the
//! water, the dry land or the whole area would fall apart. Other diagonals are dropped.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;

use crate::area::{Area, At, Exit, Heading, Keyword, LocationId, Way};

/// How many ordinary exits are worth one that a description names, and whose sentence would be lost.
const NAMED_EXIT_COST: usize = 4;

/// An exit of the area, in whichever direction the MUD has it.
#[derive(Clone, Copy)]
pub struct Door {
    pub exit: Exit,
    /// Whether it matters too much to make way for another.
    is_fixed: bool,
}

/// A pair of exits, seen from one end.
type Link = (LocationId, Exit);

/// How far a link may be turned.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// To a side, with the opposite way back.
    Straight,
    /// Out by one side, and in by the other.
    Bent,
    /// To any level direction.
    Any,
}

pub struct Doors<'a> {
    area: &'a Area,
    by_location: Vec<[Option<Door>; 10]>,
}

impl<'a> Doors<'a> {
    /// Fails with a location that cannot be joined to the rest.
    pub fn new(area: &'a Area, keep_diagonals: bool) -> Result<Self, At> {
        let mut doors = Self { area, by_location: vec![[None; 10]; area.locations().len()] };
        for link @ (_, exit) in links(area) {
            if keep_diagonals || !exit.heading.is_diagonal() {
                doors.open(link, [exit.heading, exit.heading.opposite()], is_line(area, link));
            }
        }
        doors.turn_lines();
        let is_wet = |id| area[id].kind.is_wet();
        let is_water =
            |(from, exit): Link| exit.way == Way::Swim && is_wet(from) && is_wet(exit.to);
        for most in [Turn::Straight, Turn::Bent, Turn::Any] {
            // A turned link may cut what an earlier one joined. It stays, so this ends.
            while doors.rejoin(is_water, most.min(Turn::Bent))
                | doors.rejoin(|(_, exit)| exit.way != Way::Swim, most.min(Turn::Bent))
                | doors.rejoin(|_| true, most)
            {}
        }
        let joined = doors.components(|_| true);
        match area.iter().find(|(id, _)| !joined.equiv(0, id.index())) {
            None => Ok(doors),
            Some((_, location)) => Err(location.at),
        }
    }

    pub fn get(&self, id: LocationId, heading: Heading) -> Option<Door> {
        self.by_location[id.index()][heading as usize]
    }

    /// The direction that the MUD has for the exit which the area has in direction `original`.
    pub fn heading_of(&self, id: LocationId, original: Heading) -> Option<Heading> {
        let carries =
            |&at: &Heading| self.get(id, at).is_some_and(|it| it.exit.heading == original);
        Heading::ALL.iter().copied().find(carries)
    }

    /// The numbers of links that were turned, and that were dropped.
    pub fn changes(&self) -> [usize; 2] {
        let (mut turned, mut dropped) = (0, 0);
        for (from, exit) in links(self.area) {
            match self.heading_of(from, exit.heading) {
                Some(heading) => turned += usize::from(heading != exit.heading),
                None => dropped += 1,
            }
        }
        [turned, dropped]
    }

    fn is_open(&self, (from, exit): Link) -> bool {
        self.by_location[from.index()].iter().flatten().any(|door| door.exit.to == exit.to)
    }

    fn open(&mut self, (from, exit): Link, [out, back]: [Heading; 2], is_fixed: bool) {
        let (_, way_back) = reversed((from, exit));
        for (id, heading, exit) in [(from, out, exit), (exit.to, back, way_back)] {
            // Only a fixed link is ever turned, so a displaced one lies straight.
            if let Some(displaced) = self.get(id, heading) {
                self.by_location[displaced.exit.to.index()][heading.opposite() as usize] = None;
            }
            self.by_location[id.index()][heading as usize] = Some(Door { exit, is_fixed });
        }
    }

    /// Bridges and junctions come first, since they have the fewest directions to spare.
    fn turn_lines(&mut self) {
        let area = self.area;
        let lines_at = |id| area.exits(id).filter(|&exit| is_line(area, (id, exit))).count();
        let mut lines = Vec::from_iter(links(area).filter(|&link| is_line(area, link)));
        lines.sort_by_cached_key(|&(from, exit)| Reverse(lines_at(from).max(lines_at(exit.to))));
        for most in [Turn::Straight, Turn::Bent] {
            for &link in &lines {
                if !self.is_open(link) {
                    self.turn(link, most);
                }
            }
        }
        for (from, exit) in lines {
            if !self.is_open((from, exit)) && !self.bypass((from, exit)) {
                self.bypass(reversed((from, exit)));
            }
        }
    }

    /// A bridge over a confluence has five lines, and only four directions. The one that is left
    /// over goes on past it, to a room that one of the others leads to.
    fn bypass(&mut self, (from, exit): Link) -> bool {
        let is_alike = |door: &Door| (door.exit.way == Way::Swim) == (exit.way == Way::Swim);
        let beyond = self.by_location[exit.to.index()].into_iter().flatten();
        let mut beyond = Vec::from_iter(beyond.filter(|door| door.is_fixed && is_alike(door)));
        beyond.sort_by_key(|door| {
            let ((x, y, _), (east, north, _)) = (door.exit.heading.offset(), exit.heading.offset());
            Reverse(x * east + y * north)
        });
        beyond.iter().any(|door| self.turn((from, Exit { to: door.exit.to, ..exit }), Turn::Bent))
    }

    fn components(&self, within: impl Fn(Link) -> bool) -> UnionFind<usize> {
        let mut joined = UnionFind::new(self.by_location.len());
        for ((from, _), doors) in self.area.iter().zip(&self.by_location) {
            for door in doors.iter().flatten().filter(|door| within((from, door.exit))) {
                joined.union(from.index(), door.exit.to.index());
            }
        }
        joined
    }

    /// Opens the links that join the parts of one network, and tells whether there were any.
    fn rejoin(&mut self, within: impl Fn(Link) -> bool, most: Turn) -> bool {
        let (mut joined, mut has_changed) = (self.components(&within), false);
        for link @ (from, exit) in links(self.area).filter(|&link| within(link)) {
            if !joined.equiv(from.index(), exit.to.index()) && self.turn(link, most) {
                has_changed |= joined.union(from.index(), exit.to.index());
            }
        }
        has_changed
    }

    /// Opens a link for good where it displaces the least, unless fixed ones leave no room.
    fn turn(&mut self, link @ (from, exit): Link, most: Turn) -> bool {
        let (here, there) = (self.area[from].at, self.area[exit.to].at);
        let step = At::new((there.x - here.x).signum(), (there.y - here.y).signum(), 0);
        let Some(heading) = At::new(0, 0, 0).towards(step) else { return false };
        let sides = heading.sides().unwrap_or([heading; 2]);
        let level = || Heading::COMPASS.iter().copied().filter(|heading| !heading.is_diagonal());
        let option = |[out, arriving]: [Heading; 2]| {
            let turn = match sides.contains(&out) && sides.contains(&arriving) {
                true if out == arriving => Turn::Straight,
                true => Turn::Bent,
                false => Turn::Any,
            };
            let back = arriving.opposite();
            let cost = self.cost_to_free(from, out)? + self.cost_to_free(exit.to, back)?;
            (turn <= most).then_some((turn, out != arriving, cost, [out, back]))
        };
        let pairs = level().flat_map(|out| level().map(move |arriving| [out, arriving]));
        let best = pairs.filter_map(option).min();
        best.inspect(|&(.., headings)| self.open(link, headings, true)).is_some()
    }

    fn cost_to_free(&self, id: LocationId, heading: Heading) -> Option<usize> {
        let Some(door) = self.get(id, heading) else { return Some(0) };
        let names = |id, heading: Heading| {
            let mut words = self.area[id].description.split(|c: char| !c.is_alphabetic());
            words.any(|word| word == heading.word())
        };
        let is_named = names(id, heading) || names(door.exit.to, heading.opposite());
        (!door.is_fixed).then_some(if is_named { NAMED_EXIT_COST } else { 1 })
    }
}

/// Whether a link is a step of a road, a bridge's deck or a current.
fn is_line(area: &Area, (from, exit): Link) -> bool {
    matches!(exit.way, Way::Road | Way::Bridge)
        || area[from].current() == Some(exit.heading)
        || area[exit.to].current() == Some(exit.heading.opposite())
}

fn reversed((from, exit): Link) -> Link {
    (exit.to, Exit { heading: exit.heading.opposite(), to: from, ..exit })
}

/// Each pair of exits once.
fn links(area: &Area) -> impl Iterator<Item = Link> {
    area.iter().flat_map(|(id, _)| {
        area.exits(id).filter(move |exit| id < exit.to).map(move |exit| (id, exit))
    })
}
