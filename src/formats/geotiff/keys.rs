//! The GeoKeys that name a coordinate system (OGC GeoTIFF 1.1).

use std::collections::BTreeMap;

use crate::grid::{Crs, GeoKeys};

pub const MODEL: u16 = 1024;
pub const RASTER_TYPE: u16 = 1025;
pub const CITATION: u16 = 1026;
pub const GEOGRAPHIC_CRS: u16 = 2048;
pub const GEOGRAPHIC_CITATION: u16 = 2049;
pub const DATUM: u16 = 2050;
pub const ANGULAR_UNIT: u16 = 2054;
pub const ANGULAR_UNIT_RADIANS: u16 = 2055;
pub const ELLIPSOID: u16 = 2056;
pub const SEMI_MAJOR_M: u16 = 2057;
pub const SEMI_MINOR_M: u16 = 2058;
pub const INVERSE_FLATTENING: u16 = 2059;
pub const PRIME_MERIDIAN: u16 = 2061;
pub const TO_WGS_84: u16 = 2062;
pub const PROJECTED_CRS: u16 = 3072;
pub const PROJECTED_CITATION: u16 = 3073;
pub const PROJECTION: u16 = 3074;
pub const METHOD: u16 = 3075;
pub const LINEAR_UNIT: u16 = 3076;
pub const LINEAR_UNIT_M: u16 = 3077;
pub const VERTICAL_CRS: u16 = 4096;
pub const VERTICAL_UNIT: u16 = 4099;

pub const MODEL_PROJECTED: u16 = 1;
pub const MODEL_GEOGRAPHIC: u16 = 2;
pub const PIXEL_IS_AREA: u16 = 1;
pub const PIXEL_IS_POINT: u16 = 2;
pub const USER_DEFINED: u16 = 32767;
pub const METRE: u16 = 9001;
pub const DEGREE: u16 = 9102;
pub const WGS_84: u16 = 4326;
pub const WEB_MERCATOR: u16 = 3857;

pub const FOOT_M: f64 = 0.3048;
pub const SURVEY_FOOT_M: f64 = 1200.0 / 3937.0;
/// The radius of Web Mercator's sphere.
pub const MERCATOR_RADIUS_M: f64 = 6_378_137.0;
/// How GDAL and ArcGIS put a whole WKT definition into a citation.
const WKT_PREFIX: &str = "ESRI PE String = ";

const DOUBLES_TAG: u16 = 34736;
const TEXT_TAG: u16 = 34737;
/// Tells an invented place from a real one in the Gulf of Guinea.
const FICTIONAL: &str = "An invented place, in WGS 84 / Pseudo-Mercator";

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Code(u16),
    Numbers(Vec<f64>),
    Text(String),
}

/// GeoKeys by their number, free of the three tags that store them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys(BTreeMap<u16, Value>);

impl Keys {
    /// Unpacks the tags. A key that points outside them is left out.
    pub fn unpack(packed: &GeoKeys) -> Self {
        let (entries, _) = packed.directory.as_chunks();
        let count = entries.first().map_or(0, |header: &[u16; 4]| header[3].into());
        let value = |&[key, tag, count, at]: &[u16; 4]| {
            let range = usize::from(at)..usize::from(at) + usize::from(count);
            let value = match tag {
                0 => Value::Code(at),
                DOUBLES_TAG => Value::Numbers(packed.doubles.get(range)?.to_vec()),
                TEXT_TAG => {
                    let text = packed.text.get(range.start..range.end.min(packed.text.len()))?;
                    Value::Text(text.strip_suffix('|').unwrap_or(text).to_owned())
                }
                _ => return None,
            };
            Some((key, value))
        };
        // The standard defines fewer keys than this, and a damaged file may claim thousands.
        Self(entries.iter().skip(1).take(count.min(128)).filter_map(value).collect())
    }

    /// Packs the keys for a layer, whose pixels are areas and whose values are not the source's.
    pub fn pack(mut self) -> GeoKeys {
        self.0.retain(|&key, _| key < VERTICAL_CRS && key != RASTER_TYPE);
        if ![MODEL, GEOGRAPHIC_CRS, PROJECTED_CRS, LINEAR_UNIT].iter().any(|k| self.has(*k)) {
            return GeoKeys::default();
        }
        let mut packed = GeoKeys { directory: vec![1, 1, 0, 0], ..GeoKeys::default() };
        for (key, value) in self.with(RASTER_TYPE, PIXEL_IS_AREA).0 {
            let (doubles, text) = (packed.doubles.len(), packed.text.len());
            let (tag, count, at) = match &value {
                Value::Code(code) => (0, 1, usize::from(*code)),
                Value::Numbers(numbers) => (DOUBLES_TAG, numbers.len(), doubles),
                Value::Text(words) => (TEXT_TAG, words.len() + 1, text),
            };
            if tag != 0 && at + count > usize::from(u16::MAX) {
                continue;
            }
            match value {
                Value::Code(_) => {}
                Value::Numbers(numbers) => packed.doubles.extend(numbers),
                Value::Text(words) => packed.text += &(words + "|"),
            }
            packed.directory.extend([key, tag, count as u16, at as u16]);
            packed.directory[3] += 1;
        }
        packed
    }

    /// The system of longitude and latitude that has this code.
    pub fn geographic(code: u16) -> Self {
        Self::default().with(MODEL, MODEL_GEOGRAPHIC).with(GEOGRAPHIC_CRS, code)
    }

    /// The projected system that has this code.
    pub fn projected(code: u16) -> Self {
        Self::default().with(MODEL, MODEL_PROJECTED).with(PROJECTED_CRS, code)
    }

    /// A plane of which only the unit is known.
    pub fn plane(metres_per_unit: f64) -> Self {
        let mut keys = Self::default().with(MODEL, USER_DEFINED).with(LINEAR_UNIT, METRE);
        if metres_per_unit != 1.0 {
            keys.0.insert(LINEAR_UNIT, Value::Code(USER_DEFINED));
            keys.0.insert(LINEAR_UNIT_M, Value::Numbers(vec![metres_per_unit]));
        }
        keys
    }

    pub fn with(mut self, key: u16, code: u16) -> Self {
        self.0.insert(key, Value::Code(code));
        self
    }

    pub fn with_text(mut self, key: u16, text: &str) -> Self {
        self.0.insert(key, Value::Text(ascii(text.as_bytes())));
        self
    }

    pub fn with_numbers(mut self, key: u16, numbers: &[f64]) -> Self {
        self.0.insert(key, Value::Numbers(numbers.to_vec()));
        self
    }

    /// Adds the whole definition as a citation.
    pub fn with_wkt(self, wkt: &str) -> Self {
        self.with_text(PROJECTED_CITATION, &[WKT_PREFIX, wkt].concat())
    }

    pub fn has(&self, key: u16) -> bool {
        self.0.contains_key(&key)
    }

    pub fn code(&self, key: u16) -> Option<u16> {
        if let Value::Code(code) = self.0.get(&key)? { Some(*code) } else { None }
    }

    /// A code of the EPSG registry, rather than "undefined" or "user-defined".
    pub fn epsg(&self, key: u16) -> Option<u16> {
        self.code(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub fn numbers(&self, key: u16) -> &[f64] {
        if let Some(Value::Numbers(numbers)) = self.0.get(&key) { numbers } else { &[] }
    }

    pub fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key).first().copied()
    }

    pub fn text(&self, key: u16) -> &str {
        if let Some(Value::Text(text)) = self.0.get(&key) { text } else { "" }
    }

    /// The whole definition, if a citation holds it.
    pub fn wkt(&self) -> Option<&str> {
        let citations = [PROJECTED_CITATION, CITATION, GEOGRAPHIC_CITATION];
        citations.into_iter().find_map(|key| self.text(key).strip_prefix(WKT_PREFIX))
    }

    /// The EPSG code of the system that the coordinates are in.
    pub fn horizontal_code(&self) -> Option<u16> {
        self.epsg(if self.is_geographic() { GEOGRAPHIC_CRS } else { PROJECTED_CRS })
    }

    pub fn is_geographic(&self) -> bool {
        match self.code(MODEL) {
            Some(MODEL_GEOGRAPHIC) => true,
            Some(MODEL_PROJECTED) => false,
            _ => self.has(GEOGRAPHIC_CRS) && !self.has(PROJECTED_CRS) && !self.has(LINEAR_UNIT),
        }
    }

    /// Whether the coordinates are a projection of a planet, and not just a plane.
    pub fn is_projected(&self) -> bool {
        let has_projection = self.has(PROJECTED_CRS) || self.has(METHOD) || self.wkt().is_some();
        !self.is_geographic() && (self.code(MODEL) == Some(MODEL_PROJECTED) || has_projection)
    }

    /// Whether the keys tell degrees from lengths.
    pub fn names_a_system(&self) -> bool {
        self.is_geographic()
            || self.code(MODEL) == Some(MODEL_PROJECTED)
            || self.has(PROJECTED_CRS)
            || self.has(LINEAR_UNIT)
    }

    /// Whether these are the keys of an invented place.
    pub fn is_fictional(&self) -> bool {
        self.text(CITATION) == FICTIONAL && self.code(PROJECTED_CRS) == Some(WEB_MERCATOR)
    }

    /// The system of a frame, given how long a projection's unit is on the ground there.
    pub fn into_crs(self, metres_per_unit: f64) -> Crs {
        if self.is_fictional() {
            Crs::Fictional
        } else if self.is_geographic() {
            Crs::Geographic(self.with(MODEL, MODEL_GEOGRAPHIC).pack())
        } else {
            Crs::Projected { keys: self.pack(), metres_per_unit }
        }
    }
}

/// The keys that a layer in this system carries.
pub fn of(crs: &Crs) -> GeoKeys {
    match crs {
        Crs::Geographic(keys) | Crs::Projected { keys, .. } => keys.clone(),
        Crs::Fictional => Keys::projected(WEB_MERCATOR).with_text(CITATION, FICTIONAL).pack(),
    }
}

/// Text as a TIFF tag may hold it, with every byte still in its place.
pub fn ascii(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if (1..128).contains(&byte) { byte.into() } else { '?' }).collect()
}
