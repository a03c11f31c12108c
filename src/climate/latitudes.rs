//! Where a map lies between the equator and the poles.

use crate::grid::{Crs, Frame, Point, filter::linear};

/// The latitude of a map that does not give its own: temperate, with snow only on mountains.
pub(crate) const DEFAULT_LATITUDE_DEG: f64 = 42.0;
/// On the Earth it is 4,500 km from desert to tundra, and few invented continents are so large. So
/// between these lengths an invented map comes to span more degrees than it would there.
const STRETCHED_KM: [f64; 2] = [500.0, 3000.0];
/// The span of a square map at the greater of those lengths.
const CONTINENT_SPAN_DEG: f64 = 60.0;
/// A larger one grows toward the equator from here.
const NORTHERN_EDGE_DEG: f64 = 80.0;

/// The latitudes of a map's rows, negative in the south.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Latitudes {
    /// That of the map's middle.
    pub middle_deg: f64,
    /// The fall from its northern edge to its southern.
    pub span_deg: f64,
    rows: f64,
}

impl Latitudes {
    /// Those of a frame, with the middle and the span that are chosen. A planet has its own.
    pub(super) fn new(frame: &Frame, middle_deg: Option<f64>, span_deg: Option<f64>) -> Self {
        let (rows, [width_m, height_m]) = (frame.size().height() as f64, frame.extent_m());
        let on_earth_deg = height_m / Frame::METRES_PER_DEGREE;
        let own = match frame.placement().crs {
            Crs::Geographic(_) => [
                frame.coordinates(Point::new(0.0, rows as f32 / 2.0))[1],
                frame.placement().step[1] * rows,
            ],
            Crs::Projected { .. } => {
                [frame.projected_latitude_deg().unwrap_or(DEFAULT_LATITUDE_DEG), on_earth_deg]
            }
            Crs::Fictional => {
                let ([from_km, to_km], length_m) = (STRETCHED_KM, width_m.max(height_m));
                let stretch = ((length_m / 1000.0 - from_km) / (to_km - from_km)).clamp(0.0, 1.0);
                let continent_deg = CONTINENT_SPAN_DEG * (height_m / length_m).sqrt().sqrt();
                let span_deg = on_earth_deg + stretch * (continent_deg - on_earth_deg).max(0.0);
                [(NORTHERN_EDGE_DEG - span_deg / 2.0).clamp(0.0, DEFAULT_LATITUDE_DEG), span_deg]
            }
        };
        let [own_middle_deg, own_span_deg] = own.map(|deg| (deg * 100.0).round() / 100.0 + 0.0);
        let chosen = |deg: Option<f64>| deg.filter(|_| !frame.size().wraps());
        Self {
            middle_deg: chosen(middle_deg).unwrap_or(own_middle_deg),
            span_deg: chosen(span_deg).unwrap_or(own_span_deg.min(180.0)),
            rows,
        }
    }

    /// The latitude at so many rows from the northern edge.
    pub fn at(self, rows_down: f64) -> f64 {
        (self.middle_deg + self.span_deg * (0.5 - rows_down / self.rows)).clamp(-90.0, 90.0)
    }

    /// The latitude of each row of a grid that covers the same map with so many.
    pub(super) fn of_rows(self, rows: usize) -> Vec<f32> {
        (0..rows).map(|y| self.at((y as f64 + 0.5) / rows as f64 * self.rows) as f32).collect()
    }
}

/// The value of a table at a latitude. Its items are evenly spaced from the equator to either pole.
#[inline]
pub(super) fn by_latitude(table: &[f32], latitude_deg: f32) -> f32 {
    linear(table, latitude_deg.abs() / 90.0 * (table.len() - 1) as f32, |&value| value)
}
