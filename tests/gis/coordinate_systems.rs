//! Units, projections and datums, from GeoKeys and from `.prj` files.

use std::fs::{self, File};

use serde_json::Value;
use thalweg::{
    formats::{geotiff, heightmap::Heightmap, world_folder},
    grid::{Crs, Frame, GeoKeys, Placement},
};
use tiff::{encoder::colortype::Gray32Float, tags::Tag};

use crate::{common::Sandbox, samples::*};

const SURVEY_FOOT_M: f64 = 1200.0 / 3937.0;
/// A degree on a sphere of the Earth's mean radius.
const DEGREE_M: f64 = 111_195.0;

pub const LONG_ISLAND_METRES_UP: &str = r#"PROJCS["Long_Island",GEOGCS["GCS_North_American_1983",
    DATUM["D_North_American_1983",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],
    UNIT["Degree",0.0174532925199433]],PROJECTION["Lambert_Conformal_Conic"],
    PARAMETER["False_Easting",984250.0],PARAMETER["Central_Meridian",-74.0],
    PARAMETER["Standard_Parallel_1",41.0333],PARAMETER["Standard_Parallel_2",40.6667],
    PARAMETER["Latitude_Of_Origin",40.1667],UNIT["Foot_US",0.304800609601219]],
    VERTCS["NAVD_1988",VDATUM["NAVD_1988"],PARAMETER["Direction",1.0],UNIT["Meter",1.0]]"#;
const WGS_84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],
    PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]"#;
const TOKYO: &str = r#"GEOGCS["GCS_Tokyo",DATUM["D_Tokyo",SPHEROID["Bessel_1841",6377397.155,299.1528128]],
    PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]"#;
const ARC_INFO_UTM: &str =
    "Projection UTM\nZone 18\nDatum NAD83\nZunits METERS\nUnits METERS\nParameters\n";

/// Two rows of two cells around `middle`, whose highest value is 1000.
fn geotiff(middle: [f64; 2], step: f64, keys: &[[u16; 2]]) -> Vec<u8> {
    let corner = [middle[0] - step, middle[1] + step];
    tiff::<Gray32Float>(2, &[1.0, 2.0, 3.0, 1000.0], |tags| place(tags, corner, step, keys))
}

fn grid(middle: [f64; 2], step: f64) -> String {
    let [west, south] = middle.map(|coordinate| coordinate - step);
    format!("ncols 2 nrows 2 xllcorner {west} yllcorner {south} cellsize {step}\n1 2\n3 1000\n")
}

fn with_prj(middle: [f64; 2], step: f64, prj: &str) -> Result<Heightmap, String> {
    read_with_keys(&[("a.asc", grid(middle, step).as_bytes()), ("a.prj", prj.as_bytes())], "")
}

#[track_caller]
fn assert_scale(map: &Heightmap, cell_m: [f64; 2], peak_m: f64) {
    let found =
        [map.frame.cell_size_m()[0], map.frame.cell_size_m()[1], map.elevation_m[(1, 1)].into()];
    let is_close = |(found, expected): (&f64, f64)| (found / expected - 1.0).abs() < 1e-4;
    assert!(found.iter().zip([cell_m[0], cell_m[1], peak_m]).all(is_close), "{found:?}");
}

/// The value of a GeoKey that the layers of this map carry.
fn layer_key(map: &Heightmap, key: u16) -> Option<u16> {
    let (Crs::Geographic(keys) | Crs::Projected { keys, .. }) = &map.frame.placement().crs else {
        return None;
    };
    keys.directory.chunks(4).skip(1).find(|entry| entry[0] == key).map(|entry| entry[3])
}

#[test]
fn the_registry_gives_the_unit_of_a_system_that_is_only_a_code() {
    for (code, middle, unit_m) in [
        (2263, [98e4, 2e5], SURVEY_FOOT_M),
        (32039, [2e6, 5e5], SURVEY_FOOT_M),
        (2222, [7e5, 5e5], 0.3048),
        (2314, [28e4, 21e4], 0.3047972654),
        (3167, [2e4, 2e4], 20.116756),
        (26591, [15e5, 5e6], 1.0),
    ] {
        let map = read("a.tif", geotiff(middle, 10.0, &[[1024, 1], [3072, code], [4099, 9001]]));
        assert_scale(&map, [10.0 * unit_m; 2], 1000.0);
        assert!(map.assumed.is_empty(), "{code}: {:?}", map.assumed);
    }
}

#[test]
fn the_registry_gives_the_unit_and_the_direction_of_the_heights() {
    for (key, code, unit_m) in [
        (4096, 8052, SURVEY_FOOT_M),
        (4096, 5702, SURVEY_FOOT_M),
        (4096, 5754, 0.3048007491),
        (4096, 5703, 1.0),
        (4096, 5103, 1.0),
        (4096, 4979, 1.0),
        (4096, 5715, -1.0),
        (4099, 1033, 0.01),
    ] {
        let map = read("a.tif", geotiff([5e5, 5e6], 3.0, &[[1024, 1], [3072, 26918], [key, code]]));
        assert_scale(&map, [3.0; 2], 1000.0 * unit_m);
    }
}

#[test]
fn a_prj_may_give_the_heights_another_unit_than_the_cells() {
    let feet_up = format!(
        r#"PROJCS["UTM",{WGS_84},PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000],
        PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1]],VERTCS["h",VDATUM["h"],UNIT["Foot_US",0.3048006096]]"#
    );
    let wkt_2 = r#"COMPOUNDCRS["both",PROJCRS["UTM",BASEGEOGCRS["NAD83",DATUM["NAD83",
        ELLIPSOID["GRS 1980",6378137,298.257222101,LENGTHUNIT["metre",1]]]],
        CONVERSION["18N",METHOD["Transverse Mercator"],PARAMETER["False easting",500000,LENGTHUNIT["metre",1]]],
        CS[Cartesian,2],AXIS["(E)",east,LENGTHUNIT["metre",1]],AXIS["(N)",north,LENGTHUNIT["metre",1]]],
        VERTCRS["h",VDATUM["h"],CS[vertical,1],AXIS["(H)",up,LENGTHUNIT["US survey foot",0.3048006096]]]]"#;
    let arc_info = ARC_INFO_UTM.replace("Zunits METERS", "Zunits FEET");
    for prj in [
        &feet_up,
        wkt_2,
        &arc_info,
        "+proj=utm +zone=18 +datum=NAD83 +vunits=us-ft",
        "EPSG:26918+6360",
    ] {
        let map = with_prj([5e5, 49e5], 30.0, prj).unwrap();
        assert_scale(&map, [30.0; 2], 1000.0 * SURVEY_FOOT_M);
        assert!(map.assumed.is_empty(), "{:?}", map.assumed);
    }
    let map = with_prj([98e4, 2e5], 10.0, LONG_ISLAND_METRES_UP).unwrap();
    assert_scale(&map, [10.0 * SURVEY_FOOT_M; 2], 1000.0);
}

#[test]
fn a_projection_is_corrected_to_its_true_scale_however_it_is_named() {
    // The northing of 60° N on Web Mercator's sphere, where its metres are half a metre.
    let at_sixty = [1e6, 8_399_738.0];
    let esri = format!(
        r#"PROJCS["Web",{WGS_84},PROJECTION["Mercator_Auxiliary_Sphere"],UNIT["Meter",1]]"#
    );
    for prj in [&esri, "EPSG:3857", "+proj=merc +a=6378137 +b=6378137 +nadgrids=@null"] {
        assert_scale(&with_prj(at_sixty, 60.0, prj).unwrap(), [30.0; 2], 1000.0);
    }
    let deprecated = geotiff(at_sixty, 60.0, &[[1024, 1], [3072, 3785]]);
    assert_scale(&read("a.tif", deprecated), [30.0; 2], 1000.0);
    let cited = tiff::<Gray32Float>(2, &[1.0, 2.0, 3.0, 1000.0], |tags| {
        let text = format!("ESRI PE String = {esri}|");
        place(tags, [0.0, at_sixty[1] + 60.0], 60.0, &[]);
        let keys =
            [1, 1, 0, 3, 1024, 0, 1, 32767, 3073, 34737, text.len() as u16, 0, 3076, 0, 1, 9001];
        tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
        tags.write_tag(Tag::GeoAsciiParamsTag, text.as_str()).unwrap();
    });
    assert_scale(&read("a.tif", cited), [30.0; 2], 1000.0);

    let equirectangular = with_prj([0.0, 60.0 * DEGREE_M], 60.0, "+proj=eqc +R=6371000").unwrap();
    assert_scale(&equirectangular, [30.0, 60.0], 1000.0);
    let registered = read("a.tif", geotiff([1e6, 67e5], 60.0, &[[1024, 1], [3072, 4087]]));
    assert_eq!(registered.frame.cell_size_m().map(f64::round), [30.0, 60.0]);
}

#[test]
fn degrees_on_the_moon_are_shorter() {
    let file = tiff::<Gray32Float>(2, &[1.0, 2.0, 3.0, 1000.0], |tags| {
        place(tags, [10.0, 60.001], 0.001, &[]);
        let keys = [1, 1, 0, 3, 1024, 0, 1, 2, 2048, 0, 1, 32767, 2057, 34736, 1, 0_u16];
        tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
        tags.write_tag(Tag::GeoDoubleParamsTag, &[1_737_400.0, 0.0][..]).unwrap();
    });
    let cell_m = (1_737_400.0_f64 * 0.001).to_radians();
    for map in
        [read("a.tif", file), with_prj([10.0, 60.0], 0.001, "+proj=longlat +R=1737400").unwrap()]
    {
        assert_scale(&map, [cell_m / 2.0, cell_m], 1000.0);
        assert!(map.frame.row_cell_size_m(0)[0] < map.frame.row_cell_size_m(1)[0]);
    }
}

#[test]
fn the_layers_keep_the_system_of_a_prj() {
    let wkt_2015 = r#"GEODCRS["WGS 84",DATUM["World Geodetic System 1984",ELLIPSOID["WGS 84",6378137,298.257223563]],
        CS[ellipsoidal,2],AXIS["lat",north],AXIS["lon",east],ANGLEUNIT["degree",0.0174532925199433]]"#;
    for (prj, code) in
        [(WGS_84, 4326), (wkt_2015, 4326), ("+proj=longlat +datum=NAD27", 4267), (TOKYO, 32767)]
    {
        assert_eq!(layer_key(&with_prj([139.0, 35.0], 0.001, prj).unwrap(), 2048), Some(code));
    }
    for (prj, code) in [(ARC_INFO_UTM, 26918), ("+proj=utm +zone=18 +south +datum=WGS84", 32718)] {
        assert_eq!(layer_key(&with_prj([5e5, 49e5], 30.0, prj).unwrap(), 3072), Some(code));
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.asc", grid([139.0, 35.0], 0.001));
    sandbox.write("a.prj", TOKYO);
    sandbox.run("generate --heightmap a.asc -o w");
    assert!(sandbox.read("w/rivers.geojson").contains("D_Tokyo"));
    let layer = fs::read(sandbox.path("w/layers/ground.tif")).unwrap();
    assert!(String::from_utf8_lossy(&layer).contains("|Datum = D_Tokyo|"));
}

#[test]
fn a_system_that_is_not_understood_is_reported_and_a_key_gets_past_it() {
    for (keys, cause, fix) in [
        (&[[1024, 1], [3072, 1999]][..], "EPSG:1999, whose unit is unknown", "cell_size_m = 10"),
        (&[[1024, 1], [3072, 32767]], "unit is unknown", "cell_size_m = 10"),
        (&[[1024, 1], [3072, 32619], [3076, 9999]], "unit is unknown", "cell_size_m = 10"),
        (&[[1024, 1], [3072, 32619], [4096, 1999]], "heightmap.unit_m", "unit_m = 1"),
    ] {
        let file = geotiff([5e5, 5e6], 10.0, keys);
        assert_refused("a.tif", &file, cause);
        let map = read_with_keys(&[("a.tif", &file)], fix).unwrap();
        assert_scale(&map, [10.0; 2], 1000.0);
        assert_eq!(map.frame.placement().west, 5e5 - 10.0);
    }
    assert_refused("a.tif", geotiff([2.0, 50.0], 0.001, &[[1024, 2], [2048, 4807]]), "not degrees");
    for prj in
        ["a note", "PROJCS[\"cut short\",GEOGCS[", "EPSG:1", "+units=furlong", &"A[".repeat(99_999)]
    {
        assert!(
            with_prj([5e5, 5e6], 10.0, prj).unwrap_err().contains("a.prj: is not a coordinate")
        );
    }
    let unknown_method = with_prj([5e5, 5e6], 10.0, "+proj=bonne +lat_1=45 +units=km").unwrap();
    assert_scale(&unknown_method, [10_000.0; 2], 1000.0);
    assert!(unknown_method.assumed[0].contains("projection's scale"));
    let unknown_datum = read("a.tif", geotiff([2.0, 50.0], 0.001, &[[1024, 2]]));
    assert!(unknown_datum.assumed[0].contains("datum is unknown"));
}

#[test]
fn a_stored_world_keeps_the_cells_that_it_was_made_with() {
    // Format 1 took the 10 feet of EPSG:2263 for 10 m, and its layers have only that code.
    let sandbox = Sandbox::new();
    let heights = hills("40x30").map(|height| height * 90.0 + 1.0);
    sandbox.write(
        "a.tif",
        tiff::<Gray32Float>(40, heights.values(), |tags| place(tags, [5e5, 5e6], 10.0, UTM)),
    );
    sandbox.run("generate --heightmap a.tif -o w");
    let made = world_folder::read(&sandbox.path("w")).unwrap();
    let keys = GeoKeys {
        directory: vec![1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 2263],
        ..GeoKeys::default()
    };
    let crs = Crs::Projected { keys, metres_per_unit: 1.0 };
    let frame =
        Frame::new(heights.size(), Placement { crs, west: 98e4, north: 2e5, step: [10.0; 2] });
    let mut layer = File::create(sandbox.path("w/layers/ground.tif")).unwrap();
    geotiff::write_f32(&mut layer, &made.water.ground_m, &frame).unwrap();

    let stored = world_folder::read(&sandbox.path("w")).unwrap();
    assert_eq!((stored.frame.cell_size_m(), stored.frame.placement().west), ([10.0; 2], 98e4));
    assert_eq!(stored.lakes, made.lakes);
}

/// The lines and rings of a GeoJSON geometry's coordinates.
fn paths(coordinates: &Value) -> Vec<Vec<[f64; 2]>> {
    match serde_json::from_value(coordinates.clone()) {
        Ok(path) => vec![path],
        Err(_) => coordinates.as_array().unwrap().iter().flat_map(paths).collect(),
    }
}

#[test]
fn vectors_stay_within_180_degrees_and_are_cut_at_the_antimeridian() {
    let sandbox = Sandbox::new();
    // A valley that falls east through a pit in columns 18 to 22, and another valley beside it.
    let height = |x: i32, y: i32| {
        500 - x + 4 * (y % 15 - 7).abs() - 60 * i32::from((x - 20).abs() < 3 && (y - 7).abs() < 3)
    };
    let heights: Vec<_> = (0..40 * 30).map(|cell| height(cell % 40, cell / 40) as f32).collect();
    let measure = |west: f64| {
        let file = tiff::<Gray32Float>(40, &heights, |tags| {
            place(tags, [west, -16.0], 0.01, &[[2048, 4326]])
        });
        sandbox.write(&format!("a{west}.tif"), file);
        sandbox
            .run(&format!("generate --heightmap a{west}.tif --set carve.method=none -o w{west}"));
        ["rivers", "lakes"].map(|name| {
            let file: Value =
                serde_json::from_str(&sandbox.read(&format!("w{west}/{name}.geojson"))).unwrap();
            let features = file["features"].as_array().unwrap();
            let paths: Vec<_> = features
                .iter()
                .flat_map(|feature| paths(&feature["geometry"]["coordinates"]))
                .collect();
            assert!(paths.iter().flatten().all(|[longitude, _]| longitude.abs() <= 180.0));
            let steps = paths.iter().flat_map(|path| path.windows(2));
            let length_or_area = steps.map(|step| match (name, step[0], step[1]) {
                ("rivers", [x, y], [next_x, next_y]) => (next_x - x).hypot(next_y - y),
                (_, [x, y], [next_x, next_y]) => (x - next_x) * (y + next_y) / 2.0,
            });
            (length_or_area.sum::<f64>(), paths.len() - features.len())
        })
    };
    let whole = measure(10.0);
    for (west, crosses) in [(179.8, true), (179.793, true), (-180.207, true), (200.0, false)] {
        for ((amount, cuts), (whole_amount, _)) in measure(west).into_iter().zip(whole) {
            assert!(
                (amount / whole_amount - 1.0).abs() < 1e-3,
                "{west}: {amount} for {whole_amount}"
            );
            assert_eq!(cuts > 0, crosses, "{west}");
        }
    }
}
