//! The `.prj` that ArcInfo wrote before WKT: a key and a value a line, and then the projection's
//! parameters in a fixed order.

use super::{Vertical, proj_string::NAMED_DATUMS};
use crate::formats::geotiff::keys::{self, Keys, SURVEY_FOOT_M};

/// Each projection's name, its method in GeoTIFF, and the GeoKeys of its parameters. All end with
/// the false easting and northing.
const PROJECTIONS: [(&str, u16, &[u16]); 6] = [
    ("ALBERS", 11, &[3078, 3079, 3080, 3081, 3082, 3083]),
    ("LAMBERT", 8, &[3078, 3079, 3084, 3085, 3086, 3087]),
    ("LAMBERT_AZIMUTHAL", 10, &[3088, 3089, 3082, 3083]),
    ("MERCATOR", 7, &[3080, 3078, 3082, 3083]),
    ("POLAR", 15, &[3095, 3081, 3082, 3083]),
    ("TRANSVERSE", 1, &[3092, 3080, 3081, 3082, 3083]),
];

/// The EPSG codes of the geographic systems on the datums that PROJ strings cannot name.
const OTHER_DATUMS: [(&str, u16); 4] =
    [("WGS72", 4322), ("EUR", 4230), ("ED50", 4230), ("GDA94", 4283)];

/// The EPSG codes of the ellipsoids.
const ELLIPSOIDS: [(&str, u16); 9] = [
    ("AIRY", 7001),
    ("BESSEL", 7004),
    ("CLARKE1866", 7008),
    ("GRS80", 7019),
    ("GRS1980", 7019),
    ("INT1909", 7022),
    ("INTERNATIONAL1909", 7022),
    ("KRASOVSKY", 7024),
    ("WGS84", 7030),
];

/// Reads the system. Of one that is not in the tables above, only the unit is kept.
pub fn parse(text: &str) -> Option<(Keys, Vertical)> {
    let text = text.to_ascii_uppercase();
    let (head, parameters) = text.split_once("PARAMETERS").unwrap_or((&text, ""));
    let value = |key: &str| head.split_whitespace().skip_while(|&word| word != key).nth(1);
    let code_of =
        |key, table: &[(&str, u16)]| Some(table.iter().find(|row| value(key) == Some(row.0))?.1);
    let projection = value("PROJECTION")?;
    let vertical = value("ZUNITS").and_then(unit_m).map_or(Vertical::Unstated, Vertical::Up);

    let named = NAMED_DATUMS.iter().find(|datum| value("DATUM") == Some(datum.name));
    let system = named.map(|datum| datum.code).or(code_of("DATUM", &OTHER_DATUMS));
    let with_datum = |keys: Keys| match (system, code_of("SPHEROID", &ELLIPSOIDS)) {
        (Some(code), _) => Some(keys.with(keys::GEOGRAPHIC_CRS, code)),
        (None, Some(code)) => {
            Some(keys.with(keys::GEOGRAPHIC_CRS, keys::USER_DEFINED).with(keys::ELLIPSOID, code))
        }
        (None, None) => None,
    };
    if projection == "GEOGRAPHIC" {
        let unknown = Keys::geographic(keys::USER_DEFINED);
        let keys = with_datum(unknown.clone()).unwrap_or(unknown);
        return value("UNITS").is_none_or(|unit| unit == "DD").then_some((keys, vertical));
    }

    let unit_m = value("UNITS").map_or(Some(1.0), unit_m)?;
    let unknown = Keys::plane(unit_m).with(keys::PROJECTED_CRS, keys::USER_DEFINED);
    let projected = unknown.clone().with(keys::MODEL, keys::MODEL_PROJECTED);
    let known = match value("ZONE").and_then(|zone| zone.parse::<i16>().ok()) {
        Some(zone @ -60..=60) if projection == "UTM" => {
            // A southern zone has a negative number, or is shifted by its false northing.
            let is_south = zone < 0 || value("YSHIFT").and_then(parameter) == Some(1e7);
            let zone = zone.unsigned_abs();
            let code =
                named.filter(|_| unit_m == 1.0).and_then(|datum| datum.utm_code(zone, is_south));
            let conversion = zone + if is_south { 16100 } else { 16000 };
            code.map(Keys::projected)
                .or_else(|| with_datum(projected.with(keys::PROJECTION, conversion)))
        }
        _ => with_parameters(projected, projection, parameters, unit_m).and_then(with_datum),
    };
    Some((known.unwrap_or(unknown), vertical))
}

/// A unit is named, or given as how many of it make a metre.
fn unit_m(unit: &str) -> Option<f64> {
    match unit {
        "METERS" => Some(1.0),
        "FEET" => Some(SURVEY_FOOT_M),
        _ => unit.parse::<f64>().ok().filter(|&count| count > 0.0).map(f64::recip),
    }
}

fn with_parameters(keys: Keys, projection: &str, lines: &str, unit_m: f64) -> Option<Keys> {
    let &(_, method, names) = PROJECTIONS.iter().find(|known| known.0 == projection)?;
    let lines = lines.split(['\n', '\r']).filter_map(|line| line.split("/*").next());
    let values = lines.filter(|line| !line.trim().is_empty()).map(parameter);
    let mut values = values.collect::<Option<Vec<_>>>()?;
    // Like GDAL, ignore the radius that may come first, and take the planet's figure from the datum.
    if projection == "LAMBERT_AZIMUTHAL" && values.len() > names.len() {
        values.remove(0);
    }
    // ArcInfo gives the false origin in metres, and GeoTIFF in the projection's unit.
    values.iter_mut().rev().take(2).for_each(|metres| *metres /= unit_m);
    let keys = keys.with(keys::PROJECTION, keys::USER_DEFINED).with(keys::METHOD, method);
    let with_value = |keys: Keys, (&name, &value)| keys.with_numbers(name, &[value]);
    (values.len() == names.len()).then(|| names.iter().zip(&values).fold(keys, with_value))
}

/// A number, or an angle in degrees, minutes and seconds.
fn parameter(line: &str) -> Option<f64> {
    let parts = line.split_whitespace().map(|part| part.parse::<f64>().ok());
    match parts.collect::<Option<Vec<_>>>()?[..] {
        [number] => Some(number),
        [degrees, minutes, seconds] => {
            Some((degrees.abs() + minutes / 60.0 + seconds / 3600.0).copysign(degrees))
        }
        _ => None,
    }
}
