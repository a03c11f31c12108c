//! Zooms of a planet.
//!
//! The land around the window is first projected to a flat world with square cells as tall as the
//! planet's. That has the planet's own rivers, lakes and names, moved to their new positions, and is
//! zoomed like any other.

mod projection;
mod shores;
mod waters;

use super::{Window, ZoomError, inherit};
use crate::{
    climate::Climate,
    grid::{Frame, Point, Raster, Region},
    wording::significant,
    world::{Config, Gazetteer, Place, PlaceKind, World},
};
use projection::Projection;

/// A window is at most this many radii wide and high, so that it is little more than a hemisphere.
const WIDEST_RADII: f64 = 2.2;
/// The flat world reaches at least this many of its cells past the window, and its side is a multiple of
/// the second number. Small windows that share a projection then share all of it.
const MARGIN_CELLS: f64 = 24.0;
const SIDE_CELLS: usize = 128;
/// The middle of the projection is that of the window, rounded to this.
const CENTRE_DEG: f64 = 2.0;

/// The flat world around a window.
pub(super) struct Flattened<'a> {
    pub world: World,
    projection: Projection<'a>,
}

impl<'a> Flattened<'a> {
    /// `span` is the window's longer side, in heights of the planet's cells.
    pub fn around(planet: &'a World, centre: [f64; 2], span: f64) -> Self {
        let frame = &planet.frame;
        let degrees =
            projection::degrees(frame, centre).map(|it| (it / CENTRE_DEG).round() * CENTRE_DEG);
        let margin = MARGIN_CELLS + CENTRE_DEG / frame.placement().step[1];
        let side = ((span + 2.0 * margin) as usize).next_multiple_of(SIDE_CELLS);
        let projection = Projection::new(frame, degrees, side);
        Self { world: flatten(planet, &projection), projection }
    }

    /// The flat world around a window on a planet, and the same window on that.
    pub fn of(planet: &'a World, window: Window) -> Result<(Self, Window), ZoomError> {
        let (size, factor) = (window.size(), window.factor);
        let flat = Self::around(planet, window.centre(), size.longer_side() as f64 / factor as f64);
        let window = Window::around(
            &flat.world.frame,
            flat.projection.forward(window.centre()),
            size,
            factor,
        )?;
        Ok((flat, window))
    }

    /// Where a position in its cells lies in the planet's.
    pub fn on_planet(&self, position: [f64; 2]) -> [f64; 2] {
        self.projection.inverse(position)
    }
}

/// Fails if a window of so many heights of the planet's cells is too large to be flat.
pub(super) fn check_span(planet: &Frame, cells: f64) -> Result<(), ZoomError> {
    let (span_m, most_m) = (cells * planet.cell_size_m()[1], WIDEST_RADII * planet.radius_m());
    let [span_km, most_km] = [span_m, most_m].map(|m| significant(m / 1000.0, 3));
    if span_m > most_m { Err(ZoomError::NotFlat { span_km, most_km }) } else { Ok(()) }
}

/// The middle of a region on the ground, and the width and height of the flat map around it that
/// holds the region, in heights of the planet's cells.
pub(super) fn footprint(planet: &Frame, region: Region) -> ([f64; 2], [usize; 2]) {
    /// The points along each side that are measured.
    const POINTS: usize = 33;
    /// So much of a cell at a corner may be cut off, to save a whole row or column.
    const SPARE_CELLS: f64 = 0.5;
    let middle = [
        f64::from(region.x) + region.width as f64 / 2.0,
        f64::from(region.y) + region.height as f64 / 2.0,
    ];
    let points = (0..POINTS * POINTS).map(|at| {
        let [across, down] =
            [at % POINTS, at / POINTS].map(|it| it as f64 / (POINTS - 1) as f64 - 0.5);
        [middle[0] + across * region.width as f64, middle[1] + down * region.height as f64]
    });
    let measure = |centre: [f64; 2]| {
        let projection = Projection::new(planet, projection::degrees(planet, centre), 2);
        let flat =
            points.clone().map(|point| projection.forward(point).map(|at| 2.0 * (at - 1.0).abs()));
        let sides =
            flat.fold([1.0, 1.0], |most: [f64; 2], it| [most[0].max(it[0]), most[1].max(it[1])]);
        (centre, sides.map(|side| (side - SPARE_CELLS).ceil() as usize))
    };
    // A region that goes far around a pole is best seen from above that.
    let pole = [
        middle[0],
        if 2.0 * middle[1] < planet.size().height() as f64 {
            0.0
        } else {
            planet.size().height() as f64
        },
    ];
    [middle, pole]
        .map(measure)
        .into_iter()
        .min_by_key(|(_, sides)| sides[0] * sides[1])
        .unwrap_or_default()
}

/// Makes what a zoom inherits from a planet the config of a flat world.
pub(super) fn make_flat(config: &mut Config, planet: &World, window: Window) {
    (config.world.planet, config.world.radius_km) = (None, None);
    config.carve = planet.config.chosen().carve;
    let [longitude, latitude] = projection::degrees(&planet.frame, window.centre());
    let centre_deg = [(longitude + 180.0).rem_euclid(360.0) - 180.0, latitude]
        .map(|it| (it * 1e6).round() / 1e6);
    config.zoom.iter_mut().for_each(|zoom| zoom.centre_deg = Some(centre_deg));
}

fn flatten(planet: &World, projection: &Projection) -> World {
    let (frame, sources) = (projection.frame(), projection.sources());
    let nearest = sources.map(|at| planet.frame.size().cell_at(at).index() as u32);
    let carried = |layer: &Raster<f32>| sources.map(|at| inherit::sample(layer, at));
    let (water, lakes, rivers) = waters::flatten(planet, projection, &sources);
    let Climate { temperature_c, summer_c, rain_mm, evaporation_mm } = &planet.climate;
    let [temperature_c, summer_c, rain_mm, evaporation_mm] =
        [temperature_c, summer_c, rain_mm, evaporation_mm].map(carried);
    let mut config = planet.config.clone();
    (config.world.planet, config.rivers.meanders) = (Some(false), Some(false));

    let mut people = planet.people.clone();
    people.towns.iter_mut().for_each(|town| town.at = projection.point(town.at));
    people.roads.retain(|road| road.line.iter().all(|&at| projection.shows(at)));
    for road in &mut people.roads {
        let crossings = road.crossings.iter_mut().map(|crossing| &mut crossing.at);
        road.line.iter_mut().chain(crossings).for_each(|at| *at = projection.point(*at));
    }
    World {
        config,
        elevation_m: carried(&planet.elevation_m),
        geology: planet.geology.as_ref().map(|geology| geology.map(carried)),
        climate: Climate { temperature_c, summer_c, rain_mm, evaporation_mm },
        water,
        current: None,
        lakes,
        rivers,
        biome: nearest.map(|index| planet.biome.values()[index as usize]),
        names: names(planet, projection),
        people,
        frame,
    }
}

/// The planet's names. Those beyond the flat world lie on its edge, but for all seas except the nearest.
fn names(planet: &World, projection: &Projection) -> Gazetteer {
    let (size, flat) = (planet.frame.size(), projection.size());
    let position = |place: &Place| projection.point(size.centre(place.cell));
    let away = |place: &Place| (position(place) - flat.at_share(Point::new(0.5, 0.5))).length();
    let seas = planet.names.places().iter().filter(|place| place.kind == PlaceKind::Sea);
    let nearest_sea = seas.min_by(|a, b| away(a).total_cmp(&away(b)));
    let is_kept = |&place: &&Place| {
        (place.kind != PlaceKind::Sea
            || flat.contains(position(place))
            || Some(place) == nearest_sea)
            && place.spine.iter().all(|&at| projection.shows(at))
    };
    let moved = |place: &Place| Place {
        cell: flat.cell_at(position(place)),
        spine: place.spine.iter().map(|&at| projection.point(at)).collect(),
        ..place.clone()
    };
    Gazetteer::new(planet.names.places().iter().filter(is_kept).map(moved).collect())
}
