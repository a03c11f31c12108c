//! Ranges and regions: the tracts of land whose names sweep across a map.

use super::{
    Geography,
    features::{Feature, Forms},
};
use crate::{
    climate::Biome,
    grid::{Cell, Point, Raster, clearance, paths::Paths},
    hydro::Cover,
    world::{PlaceKind, chart::Chart},
};

/// The spots on the chart's longer side. The lengths and areas below are in spots.
const CHART_SIDE: usize = 144;
/// The rounds of blur that join ridges into a range, and that give the level of the land around it.
const RANGE_ROUNDS: usize = 3;
const SURROUNDINGS_ROUNDS: usize = 70;
/// A range rises above its surroundings by this much on a map of 400 km or more, and by this power
/// of the side on a smaller one.
const RANGE_RISE_M: f32 = 170.0;
const RANGE_MAP_M: f64 = 400_000.0;
const RISE_POWER: f32 = 0.4;
/// A range with no higher summit is called hills.
const HIGHEST_HILLS_M: f32 = 1200.0;
/// A spine is at least this long, and a longer one than these is cut at its weakest point.
const SHORTEST_SPINE: usize = 11;
const LONGEST_RANGE: usize = 56;
const LONGEST_REGION: usize = 36;
/// The ends of a spine are cut back to where it has this share of its greatest strength.
const END_SHARE: f32 = 0.3;
/// The rounds of smoothing that make a spine gentle enough for lettering.
const SPINE_ROUNDS: usize = 40;
/// Two spines of one tract are this far apart.
const SPINE_GAP: f32 = 9.0;
/// A region is at least twice this wide somewhere.
const REGION_CLEARANCE: f32 = 3.5;
/// The areas of an island that is named. A larger one has regions of its own.
const ISLAND_AREAS: std::ops::RangeInclusive<usize> = 6..=450;
/// On a planet, land of this area is a continent. Greenland has two thirds of it.
const CONTINENT_M2: f64 = 3.2e12;

const CONTINENT: Forms = &["{}"];
const ISLAND: Forms = &["Isle of {}", "{} Island"];
const LANDSCAPES: [(&[Biome], Forms); 7] = [
    (&[Biome::Desert, Biome::SaltFlat], &["{} Desert"]),
    (&[Biome::Forest, Biome::Rainforest, Biome::Taiga], &["{} Forest"]),
    (&[Biome::Grassland, Biome::Savanna], &["{} Plain"]),
    (&[Biome::Shrubland], &["{} Steppe"]),
    (&[Biome::Marsh], &["{} Marshes"]),
    (&[Biome::Tundra], &["{} Barrens"]),
    (&[Biome::Snow], &["{} Icefield"]),
];

/// The ranges and the regions, the largest of each first. There are none without biomes.
pub(super) fn find(geography: &Geography) -> [Vec<Feature>; 2] {
    let Some(biome) = geography.biome else { return Default::default() };
    let (water, chart) = (geography.water, Chart::with_longer_side(geography.frame, CHART_SIDE));
    let land =
        chart.mean(&|cell| f32::from(!matches!(water.cover[cell], Cover::Sea | Cover::Outside)));
    let rise = rise(geography, &chart, &land);
    let mut survey = Survey { geography, paths: Paths::new(chart.size.count()), chart };

    let mut ranges = Vec::new();
    for (spine, weight) in survey.spines(rise.clone(), 0.0, LONGEST_RANGE) {
        let cells = spine.iter().map(|&point| geography.frame.size().cell_at(point));
        let top_m = cells.map(|cell| water.surface_m[cell]).fold(f32::MIN, f32::max);
        let forms: Forms = match top_m {
            ..HIGHEST_HILLS_M => &["{} Hills"],
            _ => &["{} Mountains", "{} Mountains", "{} Range"],
        };
        ranges.push(survey.feature(PlaceKind::Range, spine, weight, forms));
    }

    let (mut regions, mut mainland) = (Vec::new(), land.clone());
    let is_land = land.map(|share| share - 0.5);
    for spots in survey.parts(&is_land) {
        let Chart { frame, size, .. } = &survey.chart;
        let area_m2: f64 = spots.iter().map(|&spot| frame.cell_area_m2(spot)).sum();
        let forms = if size.wraps() && area_m2 >= CONTINENT_M2 {
            CONTINENT
        } else if spots.len() <= *ISLAND_AREAS.end() {
            spots.iter().for_each(|&spot| mainland[spot] = 0.0);
            if !ISLAND_AREAS.contains(&spots.len()) || spots.iter().any(|&it| size.is_edge(it)) {
                continue;
            }
            ISLAND
        } else {
            continue;
        };
        let path = survey.longest_path(spots[0], &is_land);
        if path.len() > 1 {
            regions.push(survey.feature(
                PlaceKind::Region,
                survey.smooth(&path),
                spots.len() as f32,
                forms,
            ));
        }
    }
    for (biomes, forms) in LANDSCAPES {
        let share = survey.chart.mean(&|cell| f32::from(biomes.contains(&biome[cell]))).blurred(2);
        // The edge counts as a border, so that a name has room on the map.
        let room = clearance(&Raster::from_fn(share.size(), |x, y| {
            let is_lowland = mainland[(x, y)] > 0.5 && rise[(x, y)] <= 0.0;
            is_lowland && share[(x, y)] > 0.5 && !share.size().is_edge_at(x, y)
        }));
        for (spine, weight) in
            survey.spines(room.map(|it| it - 1.0), REGION_CLEARANCE - 1.0, LONGEST_REGION)
        {
            regions.push(survey.feature(PlaceKind::Region, spine, weight, forms));
        }
    }
    [ranges, regions].map(|mut tracts| {
        tracts.sort_by(|a, b| b.precedence.total_cmp(&a.precedence));
        tracts
    })
}

/// Whether two names of regions could be for one landscape, which a forest and a desert cannot.
pub(crate) fn are_alike(names: [&str; 2]) -> bool {
    let fits = |name: &str, form: &&str| {
        form.split_once("{}")
            .is_some_and(|(start, end)| name.starts_with(start) && name.ends_with(end))
    };
    let sorts = || LANDSCAPES.iter().map(|it| it.1).chain([ISLAND]);
    let [a, b] = names.map(|name| sorts().position(|forms| forms.iter().any(|it| fits(name, it))));
    a.zip(b).is_none_or(|(a, b)| a == b)
}

/// How far each spot rises above its surroundings, less what a range needs, in units of that.
fn rise(geography: &Geography, chart: &Chart, land: &Raster<f32>) -> Raster<f32> {
    let height_m = chart.mean(&|cell| geography.water.surface_m[cell]);
    let known = height_m.map(|m| f32::from(!m.is_nan()));
    let height_m = height_m.map(|m| if m.is_nan() { 0.0 } else { m });
    let [near_m, around_m] = [RANGE_ROUNDS, SURROUNDINGS_ROUNDS].map(|rounds| {
        let [sum_m, weight] = [&height_m, &known].map(|layer| layer.clone().blurred(rounds));
        sum_m.zip_map(&weight, |sum_m, weight| sum_m / weight.max(1e-6))
    });
    let [width_m, height_m] = geography.frame.extent_m();
    let side = (width_m.max(height_m) / RANGE_MAP_M).min(1.0) as f32;
    let least_m = RANGE_RISE_M * libm::powf(side, RISE_POWER);
    Raster::from_fn(chart.size, |x, y| match land[(x, y)] > 0.5 {
        true => (near_m[(x, y)] - around_m[(x, y)]) / least_m - 1.0,
        false => -1.0,
    })
}

/// Finds the spines of the parts of a chart where a strength is above 0.
struct Survey<'a> {
    geography: &'a Geography<'a>,
    chart: Chart,
    paths: Paths,
}

impl Survey<'_> {
    fn feature(&self, kind: PlaceKind, spine: Vec<Point>, weight: f32, forms: Forms) -> Feature {
        let cell = self.geography.frame.size().cell_at(spine[spine.len() / 2]);
        let mut feature = Feature::new(self.geography, kind, cell, forms);
        (feature.place.spine, feature.precedence) = (spine, weight);
        feature
    }

    /// The spots that can be reached from one, the nearest first. With `keeps_to_middle`, a step is
    /// cheaper where the strength is greater.
    fn spread(&mut self, from: Cell, strength: &Raster<f32>, keeps_to_middle: bool) -> Vec<Cell> {
        self.paths.spread(&[from], None, &|spot, step| {
            for (way, next) in strength.size().neighbours(spot).filter(|it| strength[it.1] > 0.0) {
                let length = if way.is_diagonal() { std::f32::consts::SQRT_2 } else { 1.0 };
                let ease = if keeps_to_middle { 1.0 + strength[next] } else { 1.0 };
                step(next, length / (ease * ease));
            }
        })
    }

    /// The spots of each connected part.
    fn parts(&mut self, strength: &Raster<f32>) -> Vec<Vec<Cell>> {
        let mut is_left = strength.map(|strength| strength > 0.0);
        let mut parts = Vec::new();
        for first in strength.size().cells() {
            if is_left[first] {
                let part = self.spread(first, strength, false);
                part.iter().for_each(|&spot| is_left[spot] = false);
                parts.push(part);
            }
        }
        parts
    }

    /// The way along the middle between the two ends of the part that holds a spot.
    fn longest_path(&mut self, spot: Cell, strength: &Raster<f32>) -> Vec<Cell> {
        let mut farthest = |from| self.spread(from, strength, false).pop().unwrap_or(from);
        let start = farthest(spot);
        let end = farthest(start);
        self.spread(start, strength, true);
        self.paths.back_from(end).collect()
    }

    /// The spines of up to `longest` spots that reach a strength of `least`, each with the sum of its strength. What is left
    /// of a part beside its spine may have more.
    fn spines(
        &mut self,
        mut strength: Raster<f32>,
        least: f32,
        longest: usize,
    ) -> Vec<(Vec<Point>, f32)> {
        let (size, whole) = (strength.size(), strength.clone());
        let mut spines = Vec::new();
        loop {
            let mut pieces = Vec::new();
            for part in self.parts(&strength) {
                match self.longest_path(part[0], &strength) {
                    path if path.len() >= SHORTEST_SPINE => pieces.push(path),
                    _ => part.iter().for_each(|&spot| strength[spot] = 0.0),
                }
            }
            if pieces.is_empty() {
                return spines;
            }
            while let Some(mut path) = pieces.pop() {
                if path.len() > longest {
                    let middle = path.len() / 3..2 * path.len() / 3;
                    let cut = middle.min_by_key(|&index| whole[path[index]].to_bits());
                    pieces.extend([path.split_off(cut.unwrap_or(1)), path]);
                    continue;
                }
                for &spot in &path {
                    let gap = if least > 0.0 { SPINE_GAP + whole[spot] } else { SPINE_GAP };
                    size.square_around(size.centre(spot), gap).for_each(|it| strength[it] = 0.0);
                }
                let most = path.iter().map(|&spot| whole[spot]).fold(0.0, f32::max);
                let is_strong = |spot: &Cell| whole[*spot] >= END_SHARE * most;
                path.truncate(path.iter().rposition(is_strong).unwrap_or(0));
                path.drain(..path.iter().position(is_strong).unwrap_or(0));
                if most >= least && 2 * path.len() >= SHORTEST_SPINE {
                    spines.push((self.smooth(&path), path.iter().map(|&spot| whole[spot]).sum()));
                }
            }
        }
    }

    /// A gentle line of the world along a path of spots.
    fn smooth(&self, path: &[Cell]) -> Vec<Point> {
        let mut line: Vec<_> = path.iter().map(|&spot| self.chart.centre(spot)).collect();
        let size = self.geography.frame.size();
        size.smooth(&mut line, SPINE_ROUNDS);
        line.into_iter().map(Point::snapped).collect()
    }
}
