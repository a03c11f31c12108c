//! The figures of a world, as `report.json` holds them.

mod assumptions;

use serde::{Deserialize, Serialize};

pub use assumptions::ShadeScale;

use super::{CrossingKind, Site, TownSize, World, config::ZoomSettings};
use crate::wording::significant;
use crate::{
    grid::parallel,
    hydro::{Cover, DropKind, LakeId, LakeKind, Mouth, RiverId, laws::Balance},
};

/// How many rivers, lakes and towns are listed.
const LISTED: usize = 10;

/// The figures of a world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The version of the world folder.
    pub format: u32,
    /// Where the world lies on its parent, if it is a zoom.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<ZoomSettings>,
    /// Whether it is a planet, whose first and last columns are neighbours.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wraps: bool,
    /// The columns.
    pub width: usize,
    /// The rows.
    pub height: usize,
    /// A cell's width and height in the middle of the map.
    pub cell_size_m: [f64; 2],
    /// The level of the sea.
    pub sea_level_m: f64,
    /// The share of the map that is not sea.
    pub land_share: f64,
    /// The area that is not sea.
    pub land_km2: f64,
    /// The share of that under lakes.
    pub lake_share: f64,
    /// The lowest ground, the sea's bed included.
    pub lowest_m: f64,
    /// The highest ground.
    pub highest_m: f64,
    /// The highest Strahler order of a river.
    pub highest_order: u8,
    /// The length of the longest river.
    pub longest_river_km: f64,
    /// The length of all roads.
    #[serde(default)]
    pub road_km: f64,
    /// How many there are of each thing.
    pub counts: Counts,
    /// Where the water goes.
    pub balance: WaterBalance,
    /// The longest rivers.
    pub longest_rivers: Vec<RiverFigures>,
    /// The largest lakes and salt pans.
    pub largest_lakes: Vec<LakeFigures>,
    /// The largest towns.
    #[serde(default)]
    pub largest_towns: Vec<TownFigures>,
    /// The pinned names whose places are gone.
    #[serde(default)]
    pub lost_names: Vec<String>,
    /// What was assumed about a heightmap.
    pub assumed: Vec<String>,
    /// The files of the world folder.
    pub files: Vec<String>,
}

/// How many there are of each thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[expect(missing_docs, reason = "each name says what is counted")]
pub struct Counts {
    pub rivers: usize,
    pub reaches: usize,
    pub rapids: usize,
    pub waterfalls: usize,
    /// Fresh and salt together.
    pub lakes: usize,
    pub salt_lakes: usize,
    pub salt_pans: usize,
    /// Settlements of every size.
    pub towns: usize,
    pub cities: usize,
    pub fords: usize,
    pub bridges: usize,
    pub ferries: usize,
    pub carved_cells: usize,
    pub silted_cells: usize,
    pub no_data_cells: usize,
    /// Cells of no-data inside a heightmap, which were interpolated.
    pub holes_filled: usize,
}

/// Where the water comes from and goes. The first two figures add up to the other three.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaterBalance {
    /// What land and gaining lakes add.
    pub runoff_m3s: f64,
    /// What enters from outside the map, or from springs.
    #[serde(default)]
    pub inflow_m3s: f64,
    /// What losing lakes and salt pans take.
    pub evaporation_m3s: f64,
    /// What reaches the sea.
    pub to_sea_m3s: f64,
    /// What leaves over the rim.
    pub to_rim_m3s: f64,
}

/// One river.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RiverFigures {
    /// Its name.
    pub name: String,
    /// From source to mouth.
    pub length_km: f64,
    /// At its mouth.
    pub discharge_m3s: f64,
    /// At its mouth.
    pub order: u8,
    /// What it ends in: `junction`, `lake`, `sea`, `edge` or `fades`.
    pub mouth: String,
}

/// One lake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LakeFigures {
    /// Its name.
    pub name: String,
    /// `fresh`, `salt` or `salt pan`.
    pub kind: String,
    /// Of its surface.
    pub area_km2: f64,
    /// Of its surface.
    pub level_m: f64,
    /// At its deepest.
    pub depth_m: f64,
}

/// One town.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TownFigures {
    /// Its name.
    pub name: String,
    /// How large it is.
    pub size: TownSize,
    /// Why it stands where it does.
    pub site: Site,
}

/// Six digits are all that a layer holds.
fn rounded(value: impl Into<f64>) -> f64 {
    significant(value.into(), 6)
}

impl Report {
    /// The version of the world folder that this release writes.
    pub(crate) const FORMAT: u32 = 2;

    /// Measures a world. What only the reader and the writer of files know is left empty.
    pub fn of(world: &World) -> Self {
        let size = world.frame.size();
        let mut counts = count_features(world);
        let [land_m2, sea_m2, lake_m2] = survey_cells(world, &mut counts);
        let (lowest_m, highest_m) = world.water.ground_m.range().unwrap_or_default();
        let balance = Balance::of(&world.frame, &world.water);
        let rivers = world.rivers.rivers();
        Self {
            format: Self::FORMAT,
            parent: world.config.zoom,
            wraps: size.wraps(),
            width: size.width(),
            height: size.height(),
            cell_size_m: world.frame.cell_size_m(),
            sea_level_m: world.config.world.sea_level_m,
            land_share: rounded(land_m2 / (land_m2 + sea_m2).max(f64::MIN_POSITIVE)),
            land_km2: rounded(land_m2 / 1e6),
            lake_share: rounded(lake_m2 / land_m2.max(f64::MIN_POSITIVE)),
            lowest_m: rounded(lowest_m),
            highest_m: rounded(highest_m),
            highest_order: world.rivers.reaches().map(|(_, reach)| reach.order).max().unwrap_or(0),
            longest_river_km: rounded(rivers.first().map_or(0.0, |river| river.length_km)),
            road_km: rounded(
                world.people.roads.iter().fold(0.0, |m, it| m + it.length_m(&world.frame)) / 1000.0,
            ),
            counts,
            balance: WaterBalance {
                runoff_m3s: rounded(balance.gained_m3s),
                inflow_m3s: rounded(balance.inflow_m3s),
                evaporation_m3s: rounded(balance.evaporated_m3s),
                to_sea_m3s: rounded(balance.to_sea_m3s),
                to_rim_m3s: rounded(balance.to_rim_m3s),
            },
            longest_rivers: (0..rivers.len().min(LISTED))
                .map(|id| river_figures(world, RiverId(id)))
                .collect(),
            largest_lakes: (0..world.lakes.len().min(LISTED))
                .map(|id| lake_figures(world, LakeId(id)))
                .collect(),
            largest_towns: (world.people.towns.iter().take(LISTED))
                .map(|it| TownFigures { name: it.name.clone(), size: it.size, site: it.site })
                .collect(),
            lost_names: world.names.lost().to_vec(),
            assumed: Vec::new(),
            files: Vec::new(),
        }
    }
}

fn count_features(world: &World) -> Counts {
    let drops = |kind| {
        world
            .rivers
            .reaches()
            .flat_map(|(_, reach)| &reach.drops)
            .filter(|drop| drop.kind == kind)
            .count()
    };
    let lakes = |kind| world.lakes.iter().filter(|lake| lake.kind == kind).count();
    let (towns, roads) = (&world.people.towns, &world.people.roads);
    let crossings =
        |kind| roads.iter().flat_map(|it| &it.crossings).filter(|it| it.kind == kind).count();
    Counts {
        rivers: world.rivers.rivers().len(),
        reaches: world.rivers.reaches().len(),
        rapids: drops(DropKind::Rapids),
        waterfalls: drops(DropKind::Waterfall),
        lakes: world.lakes.len() - lakes(LakeKind::SaltPan),
        salt_lakes: lakes(LakeKind::Salt),
        salt_pans: lakes(LakeKind::SaltPan),
        towns: towns.len(),
        cities: towns.iter().filter(|town| town.size == TownSize::City).count(),
        fords: crossings(CrossingKind::Ford),
        bridges: crossings(CrossingKind::Bridge),
        ferries: crossings(CrossingKind::Ferry),
        ..Counts::default()
    }
}

/// Counts the cells, and returns the areas of land, sea and lake.
fn survey_cells(world: &World, counts: &mut Counts) -> [f64; 3] {
    let (size, water) = (world.frame.size(), &world.water);
    let row = |y| {
        let covered = |cover| water.cover.row(y).iter().filter(|&&found| found == cover).count();
        let heights = || water.ground_m.row(y).iter().zip(world.elevation_m.row(y));
        let is_carved = |&x: &usize| {
            water.ground_m[(x, y)] < world.elevation_m[(x, y)]
                && !world.is_surveyed_water(size.cell(x, y))
        };
        let (carved, silted) =
            ((0..size.width()).filter(is_carved), heights().filter(|(now, was)| now > was));
        [
            covered(Cover::Sea),
            covered(Cover::Lake),
            covered(Cover::Outside),
            carved.count(),
            silted.count(),
        ]
    };
    let rows: Vec<_> = parallel::map(0..size.height(), row);
    let mut areas_m2 = [0.0; 3];
    for (y, [sea, lake, outside, carved, silted]) in rows.into_iter().enumerate() {
        for (area_m2, cells) in areas_m2.iter_mut().zip([size.width() - sea - outside, sea, lake]) {
            *area_m2 += cells as f64 * world.frame.row_cell_area_m2(y);
        }
        counts.no_data_cells += outside;
        counts.carved_cells += carved;
        counts.silted_cells += silted;
    }
    areas_m2
}

fn river_figures(world: &World, id: RiverId) -> RiverFigures {
    let river = &world.rivers[id];
    let last = &world.rivers[river.reaches[river.reaches.len() - 1]];
    let mouth = match last.mouth {
        Mouth::Junction(_) => "junction",
        Mouth::Lake(_) => "lake",
        Mouth::Sea => "sea",
        Mouth::Rim => "edge",
        Mouth::Fades => "fades",
    };
    RiverFigures {
        name: world.names.river(id).unwrap_or_default().into(),
        length_km: rounded(river.length_km),
        discharge_m3s: rounded(last.discharge_m3s),
        order: last.order,
        mouth: mouth.into(),
    }
}

fn lake_figures(world: &World, id: LakeId) -> LakeFigures {
    let lake = &world.lakes[id.0];
    let kind = match lake.kind {
        LakeKind::Fresh { .. } => "fresh",
        LakeKind::Salt => "salt",
        LakeKind::SaltPan => "salt pan",
    };
    LakeFigures {
        name: world.names.lake(id).unwrap_or_default().into(),
        kind: kind.into(),
        area_km2: rounded(lake.area_km2),
        level_m: rounded(lake.level_m),
        depth_m: rounded(lake.depth_m),
    }
}
