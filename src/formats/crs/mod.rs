//! What a coordinate system means on the ground.
//!
//! A system is held as GeoKeys, since those are what the layers carry. `prj` makes them from the
//! text of a `.prj` file, `proj_string` turns them into the words of PROJ, and `scale` and
//! `vertical` work out how long a unit is across the map and upward.

mod arc_info;
pub mod prj;
mod proj_string;
mod registry;
mod scale;
mod vertical;
mod wkt;

use super::geotiff::keys::{self, Keys};
pub use scale::GroundScale;
pub use vertical::Vertical;
use wkt::Node;

/// The name by which GDAL and PROJ know the system: an EPSG URN, WKT or a PROJ string.
pub fn name(keys: &Keys) -> Option<String> {
    let urn = keys.horizontal_code().map(|code| format!("urn:ogc:def:crs:EPSG::{code}"));
    urn.or_else(|| keys.wkt().map(str::to_owned)).or_else(|| proj_string::of(keys))
}

/// The length of the unit of a projection or a plane, at face value.
pub fn linear_unit_m(keys: &Keys) -> Option<f64> {
    let of_proj_string = || {
        let text = registry::proj_string(keys.epsg(keys::PROJECTED_CRS)?)?;
        Some(proj_string::parse_without_projection(&text)?.to_meter())
    };
    let unit_m = match keys.code(keys::LINEAR_UNIT) {
        _ if keys.is_geographic() => None,
        Some(keys::USER_DEFINED) => keys.number(keys::LINEAR_UNIT_M),
        Some(code) if code != 0 => registry::unit_m(code),
        _ => match definition(keys) {
            Some(system) => system.unit().filter(|_| !system.is(wkt::GEOGRAPHIC)),
            None => of_proj_string(),
        },
    };
    unit_m.filter(|unit_m| unit_m.is_normal() && *unit_m > 0.0)
}

/// Splits the keys of a GeoTIFF into those that our layers keep, whose heights are always in
/// metres, and what they say of the file's heights.
pub fn split(keys: Keys) -> (Keys, Vertical) {
    let cited = keys.wkt().and_then(Node::parse);
    let vertical = Vertical::of_keys(&keys).or(cited.as_ref().map(Vertical::of_wkt));
    let horizontal = match cited.as_ref().and_then(Node::horizontal) {
        Some(system) if keys.names_a_system() => keys.with_wkt(&system.to_string()),
        Some(system) => prj::keys_of_wkt(system),
        None => keys,
    };
    (horizontal, vertical.unwrap_or_default())
}

/// The horizontal system's WKT, from the registry or from the keys' citation.
fn definition(keys: &Keys) -> Option<Node> {
    let registered = keys.horizontal_code().and_then(registry::system);
    registered.or_else(|| Node::parse(keys.wkt()?))?.horizontal().cloned()
}

/// Whether an angular unit is the degree, which some files give to only a few digits.
fn is_degree(radians: f64) -> bool {
    (radians.to_degrees() - 1.0).abs() < 1e-3
}
