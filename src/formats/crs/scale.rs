//! How long a unit of a map's coordinates is on the ground.

use proj4rs::{Proj, adaptors::transform_xyz};

use super::{definition, is_degree, linear_unit_m, proj_string};
use crate::{
    formats::geotiff::keys::{self, Keys},
    grid::Frame,
};

/// A scale within this share of true counts as true. Survey grids such as UTM are designed to be
/// used at face value, and the Earth's ellipsoids differ from its mean sphere by less.
const TRUE_WITHIN: f64 = 0.01;
/// A map whose scale strays from that at its middle by more than this share gets a note.
const EVEN_WITHIN: f64 = 0.1;
/// Half the baseline over which a projection's scale is measured.
const BASELINE_M: f64 = 100.0;
/// The EPSG codes of the degree, with "undefined" and "user-defined", which writers use for it.
const DEGREE_CODES: [u16; 4] = [9102, 9122, 0, keys::USER_DEFINED];

/// The scale of a map at its middle.
#[derive(Clone, Debug)]
pub struct GroundScale {
    /// The metres in one unit along each axis. A degree of longitude is given at the equator.
    pub metres_per_unit: [f64; 2],
    /// The latitude there, if the map has a known projection.
    pub latitude_deg: Option<f64>,
    /// A sentence for the user, if the scale is in doubt.
    pub note: Option<String>,
}

impl GroundScale {
    /// Measures the map that has this middle and extent, or says what is unknown about its system.
    pub fn measure(keys: &Keys, middle: [f64; 2], extent: [f64; 2]) -> Result<Self, String> {
        if keys.is_geographic() {
            return Self::of_degrees(keys);
        }
        if !keys.names_a_system() {
            return Ok(Self { metres_per_unit: [1.0; 2], latitude_deg: None, note: None });
        }
        let unit_m = linear_unit_m(keys).ok_or_else(|| match keys.horizontal_code() {
            Some(code) => format!("has the coordinate system EPSG:{code}, whose unit is unknown"),
            None => "has a coordinate system whose unit is unknown".to_owned(),
        })?;
        if !keys.is_projected() || keys.is_fictional() {
            return Ok(Self { metres_per_unit: [unit_m; 2], latitude_deg: None, note: None });
        }
        let projection = proj_string::of(keys).and_then(|text| Projection::new(&text));
        let measure = |east: f64, north: f64| {
            let point = [middle[0] + east * extent[0], middle[1] + north * extent[1]];
            projection.as_ref()?.distortion(point.map(|units| units * unit_m))
        };
        let Some(at_middle) = measure(0.0, 0.0) else {
            let note = format!(
                "Could not work out the projection's scale here, so took each unit for {unit_m} m \
                 on the ground: set heightmap.cell_size_m if it is not."
            );
            return Ok(Self { metres_per_unit: [unit_m; 2], latitude_deg: None, note: Some(note) });
        };
        let edges = [(-0.5, 0.0), (0.5, 0.0), (0.0, -0.5), (0.0, 0.5)];
        let edges = edges.into_iter().filter_map(|(east, north)| measure(east, north));
        let is_uneven = edges.chain([at_middle]).any(|edge| edge.differs_from(at_middle));
        let note = is_uneven.then(|| {
            "The projection stretches or shears this map unevenly, and all cells were given the \
             size of those in the middle: reproject it with gdalwarp for true areas and slopes."
                .to_owned()
        });
        let metres_per_unit = at_middle.scale.map(|scale| unit_m * tidy(scale));
        // Like the scale, this is rounded to hide the platform's last bits.
        let latitude_deg = Some((at_middle.latitude_deg * 10.0).round() / 10.0);
        Ok(Self { metres_per_unit, latitude_deg, note })
    }

    fn of_degrees(keys: &Keys) -> Result<Self, String> {
        let is_in_degrees = match keys.code(keys::ANGULAR_UNIT) {
            Some(code) if !DEGREE_CODES.contains(&code) => false,
            Some(code) if code != keys::USER_DEFINED && code != 0 => true,
            _ => {
                let unit = keys.number(keys::ANGULAR_UNIT_RADIANS);
                unit.or_else(|| definition(keys)?.unit()).is_none_or(is_degree)
            }
        };
        if !is_in_degrees {
            return Err("has angles that are not degrees".into());
        }
        let figure = proj_string::of(keys).and_then(|text| proj_string::parse(&text));
        let Some((major, minor)) = figure.map(|figure| figure.ellipse_parameters()) else {
            let note = "The file is in degrees, but its datum is unknown. Took the planet for the \
                        Earth: set heightmap.cell_size_m if it is not.";
            return Ok(Self {
                metres_per_unit: [Frame::METRES_PER_DEGREE; 2],
                latitude_deg: None,
                note: Some(note.into()),
            });
        };
        let degree_m = ((2.0 * major + minor) / 3.0).to_radians();
        let is_earth = (degree_m / Frame::METRES_PER_DEGREE - 1.0).abs() < TRUE_WITHIN;
        let degree_m = if is_earth { Frame::METRES_PER_DEGREE } else { degree_m };
        Ok(Self { metres_per_unit: [degree_m; 2], latitude_deg: None, note: None })
    }
}

/// Rounds a measured scale. The projections use the platform's own sines and logarithms, whose
/// last bits must not reach a world.
fn tidy(scale: f64) -> f64 {
    if (scale - 1.0).abs() < TRUE_WITHIN { 1.0 } else { (scale * 1e5).round() / 1e5 }
}

/// What a projection does to a small square of the map.
#[derive(Clone, Copy)]
struct Distortion {
    /// The metres on the ground for one on the map, along each of its axes.
    scale: [f64; 2],
    /// The sine of the angle on the ground between the axes, which is 1 without shear.
    squareness: f64,
    /// The geocentric latitude, which is within 0.2° of the geodetic.
    latitude_deg: f64,
}

impl Distortion {
    fn differs_from(self, other: Self) -> bool {
        let ratios = [0, 1].map(|axis| self.scale[axis] / other.scale[axis]);
        ratios.iter().chain([&self.squareness]).any(|ratio| (ratio - 1.0).abs() > EVEN_WITHIN)
    }
}

/// The way from a map back to points in space on its planet.
struct Projection {
    map: Proj,
    space: Proj,
}

impl Projection {
    fn new(text: &str) -> Option<Self> {
        let map = proj_string::parse(text).filter(|map| !map.is_latlong())?;
        let (major, minor) = map.ellipse_parameters();
        // Web Mercator is drawn as if the Earth were a sphere, and on that its cells are square.
        let minor = if map.projname() == "webmerc" { major } else { minor };
        // Having no datum, this takes the points as they are.
        let space = Proj::from_proj_string(&format!("+proj=geocent +a={major} +b={minor}")).ok()?;
        Some(Self { map, space })
    }

    /// Measures the distortion at a point whose coordinates are in metres.
    fn distortion(&self, [x, y]: [f64; 2]) -> Option<Distortion> {
        let in_space = |x: f64, y: f64| {
            let unit_m = self.map.to_meter();
            transform_xyz(&self.map, &self.space, x / unit_m, y / unit_m, 0.0)
                .ok()
                .map(<[f64; 3]>::from)
        };
        let chord = |east: f64, north: f64| {
            let (from, to) = (in_space(x - east, y - north)?, in_space(x + east, y + north)?);
            Some([0, 1, 2].map(|axis| (to[axis] - from[axis]) / (2.0 * BASELINE_M)))
        };
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let axes = [chord(BASELINE_M, 0.0)?, chord(0.0, BASELINE_M)?];
        let scale = axes.map(|axis| dot(axis, axis).sqrt());
        let cosine = dot(axes[0], axes[1]) / (scale[0] * scale[1]);
        // No map is drawn a hundred times too large or too small: the point lies off the planet.
        let is_sound = scale.iter().all(|scale| (0.01..100.0).contains(scale));
        let point = in_space(x, y)?;
        let latitude_deg = libm::asin(point[2] / dot(point, point).sqrt()).to_degrees();
        is_sound.then(|| Distortion {
            scale,
            squareness: (1.0 - cosine * cosine).sqrt(),
            latitude_deg,
        })
    }
}
