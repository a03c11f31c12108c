//! What lies in each hex.

use std::collections::BTreeMap;

use super::{Hex, HexGrid, HexSide};
use crate::{
    climate::Biome,
    grid::{Point, parallel},
    hydro::{Cover, LakeId},
    render::{
        drawing::polyline,
        world::{rivers::Rivers, roads::Roads},
    },
    world::{PlaceKind, Site, World},
};

/// A hex is sampled at this many points from its centre to a corner.
const SAMPLES_TO_CORNER: i32 = 7;
/// A hex of this size is hills or mountains if its land spans this much height. For other sizes the
/// heights go with the square root of the size, as relief does.
const REFERENCE_KM: f32 = 10.0;
const HILLS_RELIEF_M: f32 = 250.0;
const MOUNTAINS_RELIEF_M: f32 = 900.0;
/// That stops at this size, beyond which a larger hex has hardly more relief.
const LARGEST_RELIEF_KM: f32 = 40.0;
/// A line is followed in steps of this share of a hex, so that it moves only between neighbours.
const STEP_SHARE: f32 = 0.02;

/// One row of the table of hexes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HexRecord {
    /// As it is printed on the map: the column, and then the row.
    pub number: String,
    /// Its column and row, each from 1.
    pub column_and_row: [i32; 2],
    /// The column and row of the cell at its centre.
    pub cell: (usize, usize),
    /// `sea`, `lake`, `river` or `outside` if that covers most of it, and otherwise `mountains`,
    /// `hills` or the name of its biome.
    pub terrain: &'static str,
    /// The commonest biome of its land, if it has land.
    pub biome: Option<Biome>,
    /// The share of it that is land.
    pub land_share: f32,
    /// The lowest, the mean and the highest height of its land.
    pub heights_m: Option<[f32; 3]>,
    /// The sides that the rivers on the map cross, clockwise.
    pub river_sides: Vec<HexSide>,
    /// The names of those rivers.
    pub rivers: Vec<String>,
    /// The sides that the roads on the map cross, clockwise.
    pub road_sides: Vec<HexSide>,
    /// The names of those roads.
    pub roads: Vec<String>,
    /// Its settlements, peaks and lakes, as in `Alder (town)`.
    pub places: Vec<String>,
}

type Records = BTreeMap<Hex, HexRecord>;

impl HexGrid {
    /// A record of each numbered hex. Without `named` it has only the author's own names.
    pub fn table(
        self,
        world: &World,
        rivers: &Rivers,
        roads: &Roads,
        named: bool,
    ) -> Vec<HexRecord> {
        let hexes = Vec::from_iter(self.numbered());
        let mut records =
            Records::from_iter(parallel::map(&hexes, |&hex| (hex, self.survey(world, hex))));
        for run in &rivers.runs {
            let name = world.names.river(run.river).filter(|_| named);
            let points = Vec::from_iter(run.line.points().iter().map(|point| point.at));
            self.follow(&mut records, &points, name, |it| (&mut it.river_sides, &mut it.rivers));
        }
        for (road, points) in roads.stretches() {
            let name = named.then_some(road.name.as_str());
            self.follow(&mut records, points, name, |it| (&mut it.road_sides, &mut it.roads));
        }
        self.add_places(&mut records, world, named);
        records.into_values().collect()
    }

    /// The record of a hex's ground, from an even sample of it.
    fn survey(self, world: &World, hex: Hex) -> HexRecord {
        let (centre, step_px) = (self.centre(hex), self.radius_px() / SAMPLES_TO_CORNER as f32);
        let ([from, to], steps) =
            (self.viewport.map_bounds(), -SAMPLES_TO_CORNER..=SAMPLES_TO_CORNER);
        let points =
            steps.clone().flat_map(|y| steps.clone().map(move |x| Point::new(x as f32, y as f32)));
        let within = points.map(|at| centre + at * step_px).filter(|&px| {
            self.hex_at(px) == hex
                && (from.x..to.x).contains(&px.x)
                && (from.y..to.y).contains(&px.y)
        });
        let cells = Vec::from_iter(within.map(|px| self.viewport.cell_at(px)));
        let land =
            Vec::from_iter(cells.iter().copied().filter(|&it| world.water.cover[it].is_land()));

        let heights = || land.iter().map(|&cell| world.water.surface_m[cell]);
        let heights_m = (!land.is_empty()).then(|| {
            let mean_m = heights().sum::<f32>() / land.len() as f32;
            [heights().fold(f32::MAX, f32::min), mean_m, heights().fold(f32::MIN, f32::max)]
        });
        let of_biome = |biome| land.iter().filter(|&&cell| world.biome[cell] == biome).count();
        let biome = heights_m.and(Biome::ALL.into_iter().max_by_key(|&biome| of_biome(biome)));
        let land_share = land.len() as f32 / cells.len() as f32;
        let size_factor = ((self.across_km as f32).min(LARGEST_RELIEF_KM) / REFERENCE_KM).sqrt();
        let terrain = match heights_m.zip(biome).filter(|_| land_share >= 0.5) {
            Some(([low_m, _, high_m], biome)) => match (high_m - low_m) / size_factor {
                MOUNTAINS_RELIEF_M.. => "mountains",
                HILLS_RELIEF_M.. => "hills",
                _ => biome.name(),
            },
            None => {
                let count =
                    |cover| cells.iter().filter(|&&it| world.water.cover[it] == cover).count();
                let waters = [
                    (Cover::Outside, "outside"),
                    (Cover::RiverSide, "river"),
                    (Cover::Lake, "lake"),
                    (Cover::Sea, "sea"),
                ];
                waters.into_iter().max_by_key(|&(cover, _)| count(cover)).map_or("", |it| it.1)
            }
        };
        HexRecord {
            number: self.number(hex),
            column_and_row: [hex.0 + 1, hex.1 + 1],
            cell: world.frame.size().xy(self.viewport.cell_at(centre)),
            terrain,
            biome,
            land_share,
            heights_m,
            ..HexRecord::default()
        }
    }

    /// Notes a line's name in each hex that it passes through, and each side that it crosses.
    fn follow(
        self,
        records: &mut Records,
        line: &[Point],
        name: Option<&str>,
        fields: fn(&mut HexRecord) -> (&mut Vec<HexSide>, &mut Vec<String>),
    ) {
        let points = polyline::resample(line.iter().copied(), STEP_SHARE * self.across_px);
        let mut hexes = Vec::from_iter(points.iter().chain(line.last()).map(|&px| self.hex_at(px)));
        hexes.dedup();
        for (index, &hex) in hexes.iter().enumerate() {
            let Some((sides, names)) = records.get_mut(&hex).map(fields) else { continue };
            let beside = &hexes[index.saturating_sub(1)..(index + 2).min(hexes.len())];
            sides.extend(
                HexSide::ALL.into_iter().filter(|&side| beside.contains(&hex.beyond(side))),
            );
            sides.sort();
            sides.dedup();
            names.extend(name.filter(|name| !names.iter().any(|it| it == name)).map(String::from));
        }
    }

    fn add_places(self, records: &mut Records, world: &World, named: bool) {
        let size = world.frame.size();
        let mut add = |at: Point, name: &str, kind: &str| {
            if let Some(record) = records.get_mut(&self.hex_at(self.viewport.to_px(at))) {
                let entry = format!("{name} ({kind})");
                record.places.extend((!record.places.contains(&entry)).then_some(entry));
            }
        };
        for town in world.people.towns.iter().filter(|town| named || town.site == Site::Placed) {
            add(town.at, &town.name, town.size.name());
        }
        for peak in world.names.places().iter().filter(|it| named && it.kind == PlaceKind::Peak) {
            add(size.centre(peak.cell), &peak.name, "peak");
        }
        for (index, lake) in world.lakes.iter().enumerate().filter(|_| named) {
            let Some(name) = world.names.lake(LakeId(index)) else { continue };
            lake.cells.iter().for_each(|&cell| add(size.centre(cell), name, "lake"));
        }
    }
}
