//! What the land offers to settlers and to travellers, at the scale of the distance between towns.

use crate::{
    climate::Biome,
    grid::{Cell, Frame, Point, Raster, noise::ValueNoise},
    hydro::{Cover, Hydraulics, ReachId, Vertex, YEAR_S},
    seed::Seed,
    world::{World, chart::Chart},
};

/// Settlements are this far apart on a map of this side. The spacing grows by this power of the
/// side, so that a valley has a few, a kingdom a hundred, and a planet some hundreds.
const USUAL_SPACING_M: f64 = 20_000.0;
const USUAL_SIDE_M: f64 = 400_000.0;
const SPACING_POWER: f64 = 0.75;
/// By default even hamlets are this far apart.
const LEAST_SPACING_M: f64 = 1200.0;
/// A zoom adds settlements this many of its cells apart, so that its windows agree on the spacing.
const ZOOM_SPACING_CELLS: f64 = 64.0;
/// Closer settlements would leave no room for roads.
const LEAST_SPACING_CELLS: f64 = 4.0;
/// The spots of the chart in one spacing.
const SPOTS_PER_SPACING: f64 = 8.0;
/// A river's size is measured against what a square of one spacing yields with this yearly runoff.
const TEMPERATE_RUNOFF_M: f64 = 0.4;
/// The steps of [`Country::river_size`] that a river's line is stored in.
const LINE_STEPS: f32 = 32.0;
/// The grade that doubles the cost of a step of 100 m. Longer steps average the slopes away, so
/// that their grade counts by this power of their length.
const EASY_GRADE: f32 = 0.07;
const GRADE_POWER: f32 = -0.25;
/// From this many easy grades on, a road needs hairpins.
const HAIRPIN_GRADES: f32 = 2.5;
/// How many patches of harder ground there are to a spacing, and how much harder they get.
const PATCHES: [(f64, f32); 2] = [(2.5, 1.5), (7.0, 1.8)];
/// People and carts wade water up to this depth.
pub const WADING_DEPTH_M: f32 = 0.8;

/// A world as settlers and road builders see it.
pub(crate) struct Country<'a> {
    pub world: &'a World,
    /// The least distance between settlements.
    pub spacing_m: f64,
    pub chart: Chart,
    /// The share of each spot that is not open water. NaN is outside the map.
    pub land: Raster<f32>,
    /// The mean height of each spot's surface.
    pub height_m: Raster<f32>,
    /// For each cell that a river's line runs through, one more than the river's size in
    /// `LINE_STEPS`. Lines meander away from the cells of their channels.
    river_lines: Raster<u8>,
}

/// The least distance between the settlements that a world generates.
pub fn spacing_m(world: &World) -> f64 {
    let ([width_m, height_m], cell_m) = (world.frame.extent_m(), cell_side_m(&world.frame));
    let usual_m = match world.config.is_zoomed() {
        true => ZOOM_SPACING_CELLS * cell_m,
        false => {
            USUAL_SPACING_M * libm::pow((width_m * height_m).sqrt() / USUAL_SIDE_M, SPACING_POWER)
        }
    };
    let chosen_m = world.config.people.spacing_km.map(|km| km * 1000.0);
    chosen_m.unwrap_or(usual_m.max(LEAST_SPACING_M)).max(LEAST_SPACING_CELLS * cell_m)
}

/// The longer side of a cell in the middle of the map.
pub fn cell_side_m(frame: &Frame) -> f64 {
    frame.cell_size_m()[0].max(frame.cell_size_m()[1])
}

/// The grade that doubles the cost of a step between the cells of a frame.
pub fn easy_grade(frame: &Frame) -> f32 {
    EASY_GRADE * libm::powf((cell_side_m(frame) as f32 / 100.0).max(1.0), GRADE_POWER)
}

/// Every line of every river, with its reach: the courses and the arms of deltas.
pub fn river_lines(world: &World) -> impl Iterator<Item = (ReachId, &[Vertex])> {
    world.rivers.reaches().flat_map(|(id, reach)| {
        std::iter::once(&reach.course).chain(&reach.delta_arms).map(move |line| (id, &line[..]))
    })
}

/// A river's section where it has this discharge.
pub fn section(world: &World, reach: ReachId, discharge_m3s: f32) -> Hydraulics {
    Hydraulics::new(discharge_m3s, world.rivers[reach].slope)
}

impl<'a> Country<'a> {
    pub fn new(world: &'a World) -> Self {
        let (frame, water, spacing_m) = (&world.frame, &world.water, spacing_m(world));
        let chart = Chart::new(frame, (spacing_m / SPOTS_PER_SPACING).max(cell_side_m(frame)));
        let land = chart.mean(&|cell| match water.cover[cell] {
            Cover::Outside => f32::NAN,
            Cover::Lake | Cover::Sea => 0.0,
            _ => 1.0,
        });
        let height_m = chart.mean(&|cell| water.surface_m[cell]);
        let river_lines = Raster::filled(frame.size(), 0);
        let mut country = Self { world, spacing_m, chart, land, height_m, river_lines };
        for [from, to] in self::river_lines(world).flat_map(|(_, line)| line.array_windows()) {
            let steps = (1.0 + LINE_STEPS * country.river_size(from.discharge_m3s)) as u8;
            for cell in frame.size().cells_along(from.at, to.at) {
                country.river_lines[cell] = country.river_lines[cell].max(steps);
            }
        }
        country
    }

    /// How much a river matters at this scale: 0.7 if it drains a square of one spacing, and one
    /// more for each factor of e.
    pub fn river_size(&self, discharge_m3s: f32) -> f32 {
        let unit_m3s = self.spacing_m * self.spacing_m * TEMPERATE_RUNOFF_M / YEAR_S;
        libm::log1pf(discharge_m3s / unit_m3s as f32)
    }

    /// The size of the river whose line runs through a cell, if one does.
    #[inline]
    pub fn river_at(&self, cell: Cell) -> Option<f32> {
        self.river_lines[cell].checked_sub(1).map(|steps| f32::from(steps) / LINE_STEPS)
    }

    /// The spacing in cells of the world.
    pub fn spacing_cells(&self) -> f32 {
        (self.spacing_m / cell_side_m(&self.world.frame)) as f32
    }

    /// A point's easting and northing in spacings. They are the same at every size and in every
    /// window of a zoom, so chance that is drawn from them is too.
    pub fn in_spacings(&self, point: Point) -> [f64; 2] {
        self.world.frame.coordinates(point).map(|along| along / self.spacing_units())
    }

    /// The reverse of [`Self::in_spacings`].
    pub fn at_spacings(&self, position: [f64; 2]) -> Point {
        let (placement, [east, north]) =
            (self.world.frame.placement(), position.map(|along| along * self.spacing_units()));
        let (x, y) = (east - placement.west, placement.north - north);
        Point::new((x / placement.step[0]) as f32, (y / placement.step[1]) as f32)
    }

    fn spacing_units(&self) -> f64 {
        let frame = &self.world.frame;
        self.spacing_m * frame.placement().step[1] / frame.cell_size_m()[1]
    }

    /// The nearest cell within `radius` that is not under water and that `suits` accepts. One that has
    /// no stream in it comes first.
    pub fn dry_cell_near(
        &self,
        point: Point,
        radius: f32,
        suits: &dyn Fn(Cell) -> bool,
    ) -> Option<Cell> {
        /// A cell with a stream in it counts as this many cells further away.
        const STREAM_CELLS: f32 = 2.0;
        let (size, water) = (self.world.frame.size(), &self.world.water);
        let apart = |cell: Cell| size.offset(point, size.centre(cell)).length();
        let cost = |&cell: &Cell| {
            let has_stream = self.river_lines[cell] > 0 || water.cover[cell] != Cover::Land;
            (apart(cell) + if has_stream { STREAM_CELLS } else { 0.0 }).to_bits()
        };
        let is_dry = |&cell: &Cell| water.cover[cell].is_land() && !water.is_submerged(cell);
        // The usual answer is close by, and the whole square may be large.
        [radius.min(2.0 * STREAM_CELLS), radius].into_iter().find_map(|radius| {
            let dry = size.square_around(point, radius).filter(is_dry);
            dry.filter(|&cell| apart(cell) <= radius && suits(cell)).min_by_key(cost)
        })
    }

    /// How many times harder the ground of each spot is by chance. The patches come in two sizes, and
    /// make a road wander where nothing else would.
    pub fn patchiness(&self) -> Raster<f32> {
        let noise = ValueNoise(Seed(self.world.config.world.seed).derive("patches"));
        Raster::from_fn(self.chart.size, |x, y| {
            let position = self.in_spacings(self.chart.centre(self.chart.size.cell(x, y)));
            let octave = |&(per_spacing, weight): &(f64, f32)| {
                weight * noise.at(position.map(|along| along * per_spacing)).powi(2)
            };
            1.0 + PATCHES.iter().map(octave).sum::<f32>()
        })
    }
}

/// The cost of a slope, in easy grades, over that of level ground. A steep one is climbed in
/// hairpins, whose cost grows only with the height.
pub fn climbing_cost(grade: f32) -> f32 {
    if grade > HAIRPIN_GRADES {
        HAIRPIN_GRADES * (2.0 * grade - HAIRPIN_GRADES)
    } else {
        grade * grade
    }
}

/// How well a biome feeds people, from 0 to 1.
pub fn fertility(biome: Biome) -> f32 {
    match biome {
        Biome::Grassland | Biome::Forest | Biome::Oasis => 1.0,
        Biome::Savanna | Biome::Rainforest => 0.75,
        Biome::Taiga | Biome::Shrubland => 0.55,
        Biome::Marsh => 0.5,
        Biome::Tundra => 0.12,
        Biome::Desert => 0.03,
        _ => 0.0,
    }
}

/// How many times harder than on a meadow it is to travel through a biome.
pub fn hardship(biome: Biome) -> f32 {
    match biome {
        Biome::Snow => 5.0,
        Biome::Marsh => 2.5,
        Biome::Desert | Biome::SaltFlat => 2.0,
        Biome::Rock | Biome::Rainforest | Biome::Tundra => 1.4,
        _ => 1.0,
    }
}
