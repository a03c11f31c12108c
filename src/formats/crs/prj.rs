//! The text of a `.prj` file: WKT, a PROJ string, an EPSG code, or ArcInfo's older keys.

use proj4rs::Proj;

use super::{
    Vertical, arc_info, is_degree, linear_unit_m,
    proj_string::{self, NAMED_DATUMS, NamedDatum},
    registry,
    wkt::{self, Node},
};
use crate::formats::geotiff::keys::{self, Keys};

/// What WKT calls each of [`NAMED_DATUMS`], in capitals and digits alone.
const DATUM_NAMES: [&[&str]; 3] = [
    &["WGS1984", "WGS84", "WORLDGEODETICSYSTEM1984", "WORLDGEODETICSYSTEM1984ENSEMBLE"],
    &["NORTHAMERICAN1983", "NORTHAMERICANDATUM1983"],
    &["NORTHAMERICAN1927", "NORTHAMERICANDATUM1927"],
];

/// The horizontal system as GeoKeys and the vertical one, unless the text is neither.
pub fn parse(text: &str) -> Option<(Keys, Vertical)> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    let lower = text.to_ascii_lowercase();
    if text.is_empty() {
        Some(Default::default())
    } else if let Some(codes) = lower.trim_start_matches("+init=").strip_prefix("epsg:") {
        from_codes(codes)
    } else if text.starts_with('+') {
        from_proj_string(text)
    } else if let Some(definition) = Node::parse(text) {
        Some((keys_of_wkt(definition.horizontal()?), Vertical::of_wkt(&definition)))
    } else {
        arc_info::parse(text)
    }
}

/// A code, or a horizontal and a vertical one as in `26918+6360`.
fn from_codes(codes: &str) -> Option<(Keys, Vertical)> {
    let definitions = codes.split('+').map(|code| registry::system(code.parse().ok()?));
    let definitions = definitions.collect::<Option<Vec<_>>>()?;
    Some((keys_of_wkt(definitions[0].horizontal()?), Vertical::of_wkt(definitions.last()?)))
}

/// The keys from which GDAL reads the same horizontal system back.
pub(super) fn keys_of_wkt(system: &Node) -> Keys {
    let code = system.epsg().filter(|&code| registry::proj_string(code).is_some());
    if system.is(wkt::GEOGRAPHIC) {
        return match code.or_else(|| code_of_named_datum(system)) {
            Some(code) => Keys::geographic(code),
            None => geographic_keys(system),
        };
    }
    let unit_m = system.unit();
    let plane = unit_m.map_or(Keys::projected(keys::USER_DEFINED), Keys::plane);
    // Some programs change the unit of a registered system, and leave its code.
    let has_own_unit = |registered: &Keys| {
        unit_m.zip(linear_unit_m(registered)).is_none_or(|(a, b)| (a / b - 1.0).abs() < 1e-9)
    };
    match code.map(Keys::projected).filter(has_own_unit) {
        Some(registered) => registered,
        None if system.is(wkt::LOCAL) => plane,
        None => plane.with_wkt(&system.to_string()),
    }
}

/// ESRI's WKT has no codes, but GeoJSON needs to know WGS 84 when it sees it.
fn code_of_named_datum(system: &Node) -> Option<u16> {
    let name = system.find(wkt::DATUM)?.text(0).trim_start_matches("D_").to_ascii_uppercase();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let index = DATUM_NAMES.iter().position(|names| names.contains(&name.as_str()))?;
    let is_plain = system.unit().is_none_or(is_degree)
        && system.find(wkt::MERIDIAN).is_none_or(|meridian| meridian.number(1) == Some(0.0));
    is_plain.then_some(NAMED_DATUMS[index].code)
}

/// Spells out a system of longitude and latitude. GDAL finds the datum by its cited name.
fn geographic_keys(system: &Node) -> Keys {
    let name = |keywords| system.find(keywords).map_or("unknown", |node| node.text(0));
    let names = [wkt::GEOGRAPHIC, wkt::DATUM, wkt::ELLIPSOID, wkt::MERIDIAN].map(name);
    let [own, datum, ellipsoid, meridian] = names;
    let citation =
        format!("GCS Name = {own}|Datum = {datum}|Ellipsoid = {ellipsoid}|Primem = {meridian}|");
    let mut keys = Keys::geographic(keys::USER_DEFINED)
        .with_text(keys::GEOGRAPHIC_CITATION, &citation)
        .with(keys::DATUM, keys::USER_DEFINED)
        .with_wkt(&system.to_string());
    if system.unit().is_none_or(is_degree) {
        keys = keys.with(keys::ANGULAR_UNIT, keys::DEGREE);
    }
    if let Some([major, inverse_flattening]) = system.ellipsoid() {
        keys = keys
            .with(keys::ELLIPSOID, keys::USER_DEFINED)
            .with_numbers(keys::SEMI_MAJOR_M, &[major]);
        keys = match inverse_flattening {
            0.0 => keys.with_numbers(keys::SEMI_MINOR_M, &[major]),
            inverse => keys.with_numbers(keys::INVERSE_FLATTENING, &[inverse]),
        };
    }
    if let Some(figure) = system.to_proj_string().and_then(|text| proj_string::parse(&text)) {
        keys = keys.with_numbers(keys::PRIME_MERIDIAN, &[figure.from_greenwich().to_degrees()]);
    }
    match system.find(&["TOWGS84"]) {
        Some(shift) => {
            let shift: Vec<_> = (0..).map_while(|index| shift.number(index)).collect();
            keys.with_numbers(keys::TO_WGS_84, &shift)
        }
        None => keys,
    }
}

/// A PROJ string's parameters.
struct Parameters<'a>(Vec<&'a str>);

impl Parameters<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find_map(|word| word.strip_prefix('+')?.strip_prefix(name)?.strip_prefix('='))
    }
}

/// Gives a PROJ string its EPSG code if it is one of the commonest, and otherwise wraps it in WKT.
fn from_proj_string(text: &str) -> Option<(Keys, Vertical)> {
    let figure = proj_string::parse_without_projection(text)?;
    let is_vertical = |word: &&str| word.starts_with("+vunits=") || word.starts_with("+vto_meter=");
    let (vertical, horizontal): (Vec<_>, _) = text.split_whitespace().partition(is_vertical);
    let vertical =
        if vertical.is_empty() { Vertical::Unstated } else { Vertical::Up(figure.vto_meter()) };
    let parameters = Parameters(horizontal);
    let is_geographic =
        ["longlat", "latlong", "lonlat", "latlon"].contains(&parameters.get("proj")?);
    let datum = NAMED_DATUMS.iter().find(|datum| parameters.get("datum") == Some(datum.name));
    let keys = match datum.filter(|_| figure.from_greenwich() == 0.0) {
        Some(datum) if is_geographic => Keys::geographic(datum.code),
        Some(datum)
            if figure.to_meter() == 1.0
                && let Some(code) = utm_code(&parameters, datum) =>
        {
            Keys::projected(code)
        }
        _ => keys_of_wkt(
            Node::parse(&wrap_in_wkt(&parameters, &figure, is_geographic))?.horizontal()?,
        ),
    };
    Some((keys, vertical))
}

fn utm_code(parameters: &Parameters, datum: &NamedDatum) -> Option<u16> {
    let zone = parameters.get("zone").filter(|_| parameters.get("proj") == Some("utm"))?;
    datum.utm_code(zone.parse().ok()?, parameters.0.contains(&"+south"))
}

/// Writes WKT that keeps a projection as its PROJ string, in the extension that GDAL uses for it.
fn wrap_in_wkt(parameters: &Parameters, figure: &Proj, is_geographic: bool) -> String {
    let (major, minor) = figure.ellipse_parameters();
    let inverse_flattening = if major == minor { 0.0 } else { major / (major - minor) };
    let shift = parameters.get("towgs84").map_or(String::new(), |to| format!(",TOWGS84[{to}]"));
    let (meridian, degree) = (figure.from_greenwich().to_degrees(), 1_f64.to_radians());
    let meridian_name = if meridian == 0.0 { "Greenwich" } else { "unknown" };
    let geographic = format!(
        "GEOGCS[\"unknown\",DATUM[\"unknown\",SPHEROID[\"unknown\",{major},{inverse_flattening}]\
         {shift}],PRIMEM[\"{meridian_name}\",{meridian}],UNIT[\"degree\",{degree}]]"
    );
    if is_geographic {
        return geographic;
    }
    let (unit_m, text) = (figure.to_meter(), parameters.0.join(" ").replace('"', ""));
    format!(
        "PROJCS[\"unknown\",{geographic},PROJECTION[\"custom_proj4\"],UNIT[\"unknown\",{unit_m}],\
         EXTENSION[\"PROJ4\",\"{text}\"]]"
    )
}
