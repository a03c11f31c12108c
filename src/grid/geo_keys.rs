//! The GeoTIFF keys of a map's coordinate system, and those of the systems that thalweg makes itself
//! (OGC GeoTIFF 1.1).

const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const DATUM: u16 = 2050;
const ANGULAR_UNIT: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const SEMI_AXES_M: [u16; 2] = [2057, 2058];
const PROJECTED_CRS: u16 = 3072;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const FALSE_ORIGIN: [u16; 2] = [3082, 3083];
const CENTRE_DEG: [u16; 2] = [3088, 3089];
const DOUBLES_TAG: u16 = 34736;

const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const WGS_84: u16 = 4326;
const DEGREE: u16 = 9102;
const METRE: u16 = 9001;
const LAMBERT_AZIMUTHAL_EQUAL_AREA: u16 = 10;
const USER_DEFINED: u16 = 32767;

/// The GeoTIFF keys of an imported map, kept whole so that any projection survives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    /// The GeoKeyDirectory tag. Empty if the source named no coordinate system.
    pub directory: Vec<u16>,
    /// The GeoDoubleParams tag.
    pub doubles: Vec<f64>,
    /// The GeoAsciiParams tag.
    pub text: String,
}

// Keys must be added in the order of their numbers.
impl GeoKeys {
    pub(super) fn wgs_84() -> Self {
        Self::of_model(MODEL_GEOGRAPHIC).with(GEOGRAPHIC_CRS, WGS_84)
    }

    /// Longitude and latitude on a sphere.
    pub(super) fn sphere(radius_m: f64) -> Self {
        Self::of_model(MODEL_GEOGRAPHIC).on_sphere(radius_m)
    }

    /// Metres in Lambert's azimuthal equal-area projection of a sphere, around a longitude and latitude.
    pub(crate) fn equal_area(radius_m: f64, centre_deg: [f64; 2]) -> Self {
        Self::of_model(MODEL_PROJECTED)
            .on_sphere(radius_m)
            .with(PROJECTED_CRS, USER_DEFINED)
            .with(PROJECTION, USER_DEFINED)
            .with(METHOD, LAMBERT_AZIMUTHAL_EQUAL_AREA)
            .with(LINEAR_UNIT, METRE)
            .with_numbers(FALSE_ORIGIN, [0.0; 2])
            .with_numbers(CENTRE_DEG, centre_deg)
    }

    fn of_model(model: u16) -> Self {
        let empty = Self { directory: vec![1, 1, 0, 0], ..Self::default() };
        empty.with(MODEL, model).with(RASTER_TYPE, PIXEL_IS_AREA)
    }

    fn on_sphere(self, radius_m: f64) -> Self {
        self.with(GEOGRAPHIC_CRS, USER_DEFINED)
            .with(DATUM, USER_DEFINED)
            .with(ANGULAR_UNIT, DEGREE)
            .with(ELLIPSOID, USER_DEFINED)
            .with_numbers(SEMI_AXES_M, [radius_m; 2])
    }

    fn with(self, key: u16, code: u16) -> Self {
        self.with_entry([key, 0, 1, code])
    }

    fn with_numbers(mut self, keys: [u16; 2], numbers: [f64; 2]) -> Self {
        for (key, number) in keys.into_iter().zip(numbers) {
            let place = self.doubles.len() as u16;
            self.doubles.push(number);
            self = self.with_entry([key, DOUBLES_TAG, 1, place]);
        }
        self
    }

    fn with_entry(mut self, entry: [u16; 4]) -> Self {
        self.directory.extend(entry);
        self.directory[3] += 1;
        self
    }
}
