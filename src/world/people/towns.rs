//! Chooses among the sites. A site is settled unless a better one near it is, so a change to the land
//! moves only the towns around it.

use super::{
    Site, Town, TownSize,
    country::{self, Country},
    sites,
};
use crate::{
    grid::{Cell, Point},
    hydro::Cover,
    terrain::PlacedTown,
    world::{ConfigError, author, chart::Chart},
};

/// Nobody settles at a site with less appeal.
const LEAST_APPEAL: f32 = 0.2;
/// A site with less appeal than this keeps further from its neighbours, up to so many spacings.
const CROWDED_APPEAL: f32 = 0.7;
const WIDEST_SPACINGS: f32 = 1.8;
/// A settlement rises to the second rank and to the third if it has this appeal, and none of that
/// rank is within so many spacings.
const RANKS: [(f32, f64); 2] = [(0.9, 1.9), (1.9, 4.2)];
/// The sizes of the three ranks, from this spacing up.
const SIZES: [(f64, [TownSize; 3]); 3] = [
    (8000.0, [TownSize::Village, TownSize::Town, TownSize::City]),
    (2500.0, [TownSize::Hamlet, TownSize::Village, TownSize::Town]),
    (0.0, [TownSize::Hamlet, TownSize::Hamlet, TownSize::Village]),
];
/// A town is built within this many spacings of its site.
const BUILDING_SPACINGS: f32 = 0.2;
/// Nobody builds a town where the year's mean is colder. Yakutsk has about -8 °C.
const COLDEST_C: f32 = -9.0;

/// The towns that the config places, in its order.
pub(crate) fn placed(country: &Country) -> Result<Vec<Town>, ConfigError> {
    let (world, size) = (country.world, country.world.frame.size());
    let mut towns: Vec<Town> = Vec::new();
    for (index, PlacedTown { at, name, size: given }) in world.config.place.town.iter().enumerate()
    {
        let point = author::on_grid(size, at);
        let is_free = |cell| towns.iter().all(|town| size.cell_at(town.at) != cell);
        let Some(cell) = country.dry_cell_near(point, author::near(size), &is_free) else {
            let what = match world.water.cover[size.cell_at(point)] {
                Cover::Sea => "lies in the sea",
                Cover::Outside => "lies where the heightmap has no data",
                Cover::Land | Cover::Stream => "has no free ground",
                _ => "lies in inland water",
            };
            let hint = country.dry_cell_near(point, size.longer_side() as f32, &is_free);
            let hint = hint.map(|cell| author::position(size, size.centre(cell)));
            let hint = hint.map(|at| format!("; the nearest dry land is at {at:?}"));
            let cause = format!("{what}{}", hint.unwrap_or_default());
            return Err(ConfigError::new(format!("place.town[{index}]"), cause));
        };
        towns.push(Town {
            name: name.clone().unwrap_or_default(),
            at: size.centre(cell),
            size: given.unwrap_or(TownSize::Town),
            site: Site::Placed,
        });
    }
    Ok(towns)
}

/// The given towns and, if the config asks for them, new ones up to the size `largest`, which have no
/// names yet. The largest come first.
pub(crate) fn settle(country: &Country, given: Vec<Town>, largest: TownSize) -> Vec<Town> {
    let mut settled = Settled::new(country);
    given.into_iter().for_each(|town| settled.add(town));
    let (world, size) = (country.world, country.world.frame.size());
    let sites = if world.config.generates_towns() { sites::find(country) } else { Vec::new() };
    let sizes = SIZES.iter().find(|it| country.spacing_m >= it.0).unwrap_or(&SIZES[2]).1;
    let is_habitable = |cell: Cell| {
        country::fertility(world.biome[cell]) > 0.0
            && world.climate.temperature_c[cell] > COLDEST_C
            && world.water.cover[cell] == Cover::Land
            && !size.is_edge(cell)
    };
    let radius = (BUILDING_SPACINGS * country.spacing_cells()).max(1.5);
    for site in sites.iter().take_while(|site| site.appeal >= LEAST_APPEAL) {
        let spacings = (CROWDED_APPEAL / site.appeal).sqrt().clamp(1.0, WIDEST_SPACINGS);
        if settled.has_near(site.at, spacings.into(), TownSize::Hamlet) {
            continue;
        }
        let Some(cell) = country.dry_cell_near(site.at, radius, &is_habitable) else { continue };
        let has_rank = |&rank: &usize| {
            let (appeal, spacings) = RANKS[rank - 1];
            site.appeal >= appeal && !settled.has_near(site.at, spacings, sizes[rank].min(largest))
        };
        let rank = [2, 1].into_iter().find(has_rank).unwrap_or(0);
        let (at, size) = (size.centre(cell), sizes[rank].min(largest));
        settled.add(Town { name: String::new(), at, size, site: site.site });
    }
    settled.towns.sort_by_key(|town| std::cmp::Reverse(town.size));
    settled.towns
}

/// Towns, filed by where they are.
struct Settled<'a> {
    country: &'a Country<'a>,
    towns: Vec<Town>,
    chart: Chart,
    by_spot: Vec<Vec<usize>>,
}

impl<'a> Settled<'a> {
    fn new(country: &'a Country<'a>) -> Self {
        let chart = Chart::new(&country.world.frame, country.spacing_m);
        Self { country, towns: Vec::new(), by_spot: vec![Vec::new(); chart.size.count()], chart }
    }

    fn add(&mut self, town: Town) {
        self.by_spot[self.chart.spot_at(town.at).index()].push(self.towns.len());
        self.towns.push(town);
    }

    /// Whether a town of at least this size is within so many spacings.
    fn has_near(&self, point: Point, spacings: f64, least: TownSize) -> bool {
        let (chart, radius_m) = (&self.chart, spacings * self.country.spacing_m);
        let row = chart.size.xy(chart.spot_at(point)).1;
        let [width_m, height_m] = chart.frame.row_cell_size_m(row);
        // Toward a pole the next row is narrower still.
        let spots = (radius_m / width_m.min(height_m)) as f32 + 1.0;
        let near = chart.size.square_around(chart.locate(point), spots);
        near.flat_map(|spot| &self.by_spot[spot.index()]).any(|&index| {
            let town = &self.towns[index];
            town.size >= least && self.country.world.frame.distance_m(point, town.at) < radius_m
        })
    }
}
