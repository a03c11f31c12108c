//! From GeoKeys to a PROJ string.

use proj4rs::Proj;

use super::{linear_unit_m, registry, wkt::Node};
use crate::formats::geotiff::keys::{self, Keys};

/// The datums that are common enough to be recognised without their codes.
pub const NAMED_DATUMS: [NamedDatum; 3] = [
    NamedDatum { name: "WGS84", code: keys::WGS_84, datum_code: 6326, utm_codes: 32601..=32660 },
    NamedDatum { name: "NAD83", code: 4269, datum_code: 6269, utm_codes: 26901..=26923 },
    NamedDatum { name: "NAD27", code: 4267, datum_code: 6267, utm_codes: 26701..=26722 },
];

/// A datum that a PROJ string can name, and its codes in the EPSG registry.
pub struct NamedDatum {
    pub name: &'static str,
    /// The code of its system of longitude and latitude.
    pub code: u16,
    datum_code: u16,
    /// The codes of its northern UTM zones, from zone 1.
    utm_codes: std::ops::RangeInclusive<u16>,
}

impl NamedDatum {
    /// The code of a UTM zone in metres on this datum, if the registry has one.
    pub fn utm_code(&self, zone: u16, is_south: bool) -> Option<u16> {
        let north = self.utm_codes.clone().nth(zone.checked_sub(1)?.into())?;
        if is_south { (self.code == keys::WGS_84).then_some(north + 100) } else { Some(north) }
    }
}

/// The system that the keys name by a code, cite as WKT or spell out.
pub fn of(keys: &Keys) -> Option<String> {
    let registered = keys.horizontal_code().and_then(registry::proj_string);
    let cited = || Node::parse(keys.wkt()?)?.horizontal()?.to_proj_string();
    registered.or_else(cited).or_else(|| {
        if keys.is_geographic() {
            return Some(format!("+proj=longlat {}", datum(keys)?));
        }
        let unit_m = linear_unit_m(keys)?;
        Some(format!("{} {} +to_meter={unit_m}", projection(keys, unit_m)?, datum(keys)?))
    })
}

/// Parses a PROJ string without its shift of datum, which may need files and changes no length.
pub fn parse(text: &str) -> Option<Proj> {
    let words = text.split_whitespace().filter(|word| !word.starts_with("+nadgrids="));
    // Of two parameters with one name, the first counts. This one also overrules a datum's own.
    let words: Vec<_> = ["+towgs84=0,0,0"].into_iter().chain(words).collect();
    Proj::from_proj_string(&words.join(" ")).ok()
}

/// Parses the units and the ellipsoid of a PROJ string, even if its projection is unknown.
pub fn parse_without_projection(text: &str) -> Option<Proj> {
    parse(&format!("+proj=longlat {text}"))
}

/// The method and the parameters that the keys spell out (GeoTIFF 1.1, annex C).
fn projection(keys: &Keys, unit_m: f64) -> Option<String> {
    match keys.code(keys::PROJECTION) {
        Some(code @ 16001..=16060) => return Some(format!("+proj=utm +zone={}", code - 16000)),
        Some(code @ 16101..=16160) => {
            return Some(format!("+proj=utm +zone={} +south", code - 16100));
        }
        _ => {}
    }
    // Each parameter has several keys, by what the method calls its origin.
    let first = |names: &[u16]| names.iter().find_map(|&key| keys.number(key));
    let (parallel, latitude) = (first(&[3078]), first(&[3081, 3085, 3089]));
    let (method, lat_0, lat_1, lat_ts) = match keys.code(keys::METHOD)? {
        1 => ("tmerc", latitude, None, None),
        3 => ("omerc +no_uoff", latitude, None, None),
        9815 => ("omerc", latitude, None, None),
        7 => ("merc", None, None, parallel),
        8 => ("lcc", latitude, parallel, None),
        9 => ("lcc", latitude, latitude, None),
        10 => ("laea", latitude, None, None),
        11 => ("aea", latitude, parallel, None),
        12 => ("aeqd", latitude, None, None),
        13 => ("eqdc", latitude, parallel, None),
        14 => ("stere", latitude, None, None),
        15 => ("stere", latitude.map(|at| 90_f64.copysign(at)), None, latitude),
        16 => ("sterea", latitude, None, None),
        17 => ("eqc", latitude, None, parallel),
        18 => ("cass", latitude, None, None),
        19 => ("gnom", latitude, None, None),
        20 => ("mill", None, None, None),
        21 => ("ortho", latitude, None, None),
        22 => ("poly", latitude, None, None),
        23 => ("robin", None, None, None),
        24 => ("sinu", None, None, None),
        26 => ("nzmg", latitude, None, None),
        27 => ("tmerc +axis=wsu", latitude, None, None),
        28 => ("cea", None, None, parallel),
        _ => return None,
    };
    let parameters = [
        ("lat_0", lat_0),
        ("lat_1", lat_1),
        ("lat_2", first(&[3079])),
        ("lat_ts", lat_ts),
        (
            if method.starts_with("omerc") { "lonc" } else { "lon_0" },
            first(&[3080, 3084, 3088, 3095]),
        ),
        ("alpha", first(&[3094])),
        ("gamma", first(&[3096])),
        ("k_0", first(&[3092, 3093])),
        ("x_0", first(&[3082, 3086, 3090]).map(|easting| easting * unit_m)),
        ("y_0", first(&[3083, 3087, 3091]).map(|northing| northing * unit_m)),
    ];
    let given =
        parameters.iter().filter_map(|(name, value)| Some(format!(" +{name}={}", (*value)?)));
    Some(format!("+proj={method}{}", given.collect::<String>()))
}

/// The figure of the planet, its prime meridian and its shift from WGS 84.
fn datum(keys: &Keys) -> Option<String> {
    let (system, datum) = (keys.epsg(keys::GEOGRAPHIC_CRS), keys.epsg(keys::DATUM));
    let is_named =
        |named: &&NamedDatum| system == Some(named.code) || datum == Some(named.datum_code);
    let mut text = match NAMED_DATUMS.iter().find(is_named) {
        Some(named) => format!("+datum={}", named.name),
        None => ellipsoid(keys)?,
    };
    if let Some(degrees) = keys.number(keys::PRIME_MERIDIAN).filter(|&degrees| degrees != 0.0) {
        text += &format!(" +pm={degrees}");
    }
    let shift: Vec<_> = keys.numbers(keys::TO_WGS_84).iter().map(f64::to_string).collect();
    let usual_shift = || registry::shift_to_wgs_84(system?).map(str::to_owned);
    if let Some(shift) =
        Some(shift.join(",")).filter(|shift| !shift.is_empty()).or_else(usual_shift)
    {
        text += &format!(" +towgs84={shift}");
    }
    Some(text)
}

fn ellipsoid(keys: &Keys) -> Option<String> {
    let registered = || {
        let system = keys.epsg(keys::GEOGRAPHIC_CRS).and_then(registry::system);
        let mut codes = [keys::DATUM, keys::ELLIPSOID].into_iter().filter_map(|key| keys.epsg(key));
        system.and_then(|system| system.ellipsoid()).or_else(|| codes.find_map(registry::ellipsoid))
    };
    let given = [keys::SEMI_MAJOR_M, keys::INVERSE_FLATTENING].map(|key| keys.number(key));
    let [major, inverse_flattening] = match given {
        [Some(major), inverse_flattening] => [major, inverse_flattening.unwrap_or(0.0)],
        _ => registered()?,
    };
    Some(match keys.number(keys::SEMI_MINOR_M) {
        _ if inverse_flattening != 0.0 => format!("+a={major} +rf={inverse_flattening}"),
        Some(minor) => format!("+a={major} +b={minor}"),
        None => format!("+R={major}"),
    })
}
