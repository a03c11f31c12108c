use thalweg::{
    formats::heightmap::{self, Scale},
    grid::Crs,
};

use crate::{common::Sandbox, samples::*};

const HEIGHTS: [f32; 6] = [1.5, 2.0, 3.0, 4.0, 5.0, f32::NAN];

#[test]
fn every_spelling_gives_the_same_grid() {
    let clean = read("a.asc", GRID);
    let placement = clean.frame.placement();
    assert_eq!((placement.west, placement.north, placement.step), (5e5, 4_000_020.0, [10.0; 2]));
    let texts = [
        GRID.to_owned(),
        GRID.to_uppercase(),
        GRID.replace('\n', "\r\n"),
        GRID.replace('\n', "\r"),
        GRID.replace('\n', " \n\n"),
        GRID.replace(' ', "\t"),
        GRID.replace("1.5", "1,5"),
        GRID.replace("1.5", "+15E-1"),
        GRID.replace("2 3\n4", "2\n3 4"),
        GRID.replace("-9999", "nan"),
        GRID.replace("NODATA_value -9999\n", ""),
        GRID.replace("cellsize 10", "dy 10\ndx 10"),
        GRID.replace("xllcorner 500000", "xllcenter 500005"),
        GRID.replace("yllcorner 4000000", "yllcenter 4000005"),
        format!("\u{feff}{}", GRID.trim_end()),
    ];
    let utf_16 = format!("\u{feff}{GRID}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf_16]) {
        let map = read("a.txt", bytes);
        assert_heights(&map, &HEIGHTS);
        assert_eq!(map.frame, clean.frame);
    }
}

const GRASS: &str = "north: 4000020\nsouth: 4000000\neast: 500030\nwest: 500000\nrows: 2\ncols: 3\n1.5 2 3\n4 5 *\n";

#[test]
fn every_spelling_of_a_grass_grid_gives_the_same_grid() {
    for text in [
        GRASS.to_owned(),
        GRASS.to_uppercase().replace('\n', "\r\n"),
        GRASS.replace(": ", ":"),
        GRASS.replace(": ", " : "),
        GRASS.replace("*", "-1").replace("cols: 3", "cols: 3\nnull: -1\ntype: float"),
        GRASS.replace("*", "N").replace("cols: 3", "cols: 3\nnull: N"),
        GRASS.replace("1.5 2 3\n4 5", "multiplier: 0.5\n3 4 6\n8 10"),
    ] {
        let map = read("a.txt", text);
        assert_heights(&map, &HEIGHTS);
        assert_eq!(map.frame, read("a.asc", GRID).frame);
    }
    assert_refused("a.asc", GRASS.replace("east: 5", "east: 4"), "east above west");
    assert_refused("a.asc", GRASS.replace("south: 4000000\n", ""), "no south");
}

#[test]
fn a_grass_grid_may_be_bounded_in_degrees_and_minutes() {
    let header = "north: 0:30N\nsouth: 1:30S\neast: 178W\nwest: 179E\nrows: 2\ncols: 3\n";
    let map = read("a.asc", format!("{header}* 2 3\n4 5 6\n"));
    let placement = map.frame.placement();
    assert_eq!((placement.west, placement.north, placement.step), (179.0, 0.5, [1.0; 2]));
    assert!(matches!(placement.crs, Crs::Geographic(_)) && map.elevation_m[(0, 0)].is_nan());
}

#[test]
fn faults_are_named_with_their_line() {
    for (from, to, cause) in [
        ("5 -9999\n", "5\n", "ends after 5 values"),
        ("5 -9999\n", "5 6 7\n", "line 8: \"7\" is one value more"),
        ("4 5", "4 five", "line 8: \"five\" is not a number"),
        ("1.5 2 3", "1,2,3", "line 7"),
        ("1.5", "1,500", "line 7: \"1,500\" may have thousands"),
        ("cellsize", "celsize", "line 5: \"celsize\""),
        ("cellsize 10", "cellsize 0", "cell size of 0"),
        ("cellsize 10", "cellsize 1e300", "impossible cell size"),
        ("xllcorner 500000", "xllcorner nan", "impossible corner"),
        ("nrows 2\n", "", "no nrows"),
        ("nrows 2", "nrows 2 nrows 2", "twice"),
        ("ncols 3\nnrows 2", "ncols 2\nnrows 3", "swap ncols and nrows"),
        ("1.5 2 3\n4 5", "1.5 2\n3 4\n5", "swap ncols and nrows"),
        ("ncols 3", "ncols 30000", "too short"),
        ("ncols 3", "ncols 1e12", "outside the limits"),
        ("4 5", "inf 5", "column 0, row 1"),
        ("4 5", "4 123456", "column 1, row 1"),
        ("1.5 2 3\n4 5", "-9999 -9999 -9999 -9999 -9999", "only no-data"),
    ] {
        assert_refused("a.asc", GRID.replace(from, to), cause);
    }
}

#[test]
fn degrees_are_recognised_but_small_metres_are_not_mistaken_for_them() {
    let cell_m = |x, y, cell| {
        let header = format!("ncols 2 nrows 2 xllcorner {x} yllcorner {y} cellsize {cell}\n");
        read("a.asc", header + "2000 2001 2000 2001").frame.cell_size_m()
    };
    assert_eq!(cell_m(-105.55, 40.09, 0.000833333333).map(f64::round), [71.0, 93.0]);
    assert_eq!(cell_m(0.0, 0.0, 1.0), [1.0; 2]);
    assert_eq!(cell_m(12.0, 30.0, 0.5), [0.5; 2]);
    assert_eq!(cell_m(559705.0, 4380220.0, 0.005), [0.005; 2]);
}

#[test]
fn a_prj_gives_the_unit_and_is_listed() {
    let prj = br#"PROJCS["x",GEOGCS["y",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]]"#;
    let map = read_with(&[("a.asc", GRID.as_bytes()), ("a.prj", prj)], Scale::default()).unwrap();
    assert_eq!(map.frame.cell_size_m(), [3.048; 2]);
    assert_heights(&map, &HEIGHTS.map(|feet| feet * 0.3048));
    assert!(map.files[1].ends_with("a.prj") && map.assumed.concat().contains("feet"));
}

#[test]
fn the_users_scale_overrules_the_file() {
    let with = |scale| read_with(&[("a.asc", GRID.as_bytes())], scale).unwrap();
    let map = with(Scale { cell_size_m: Some([3.0; 2]), min_m: Some(0.0), max_m: Some(7.0) });
    assert_heights(&map, &[0.0, 1.0, 3.0, 5.0, 7.0, f32::NAN]);
    assert_eq!((map.frame.cell_size_m(), map.frame.placement().west), ([3.0; 2], 5e5));
    let map = with(Scale { cell_size_m: Some([3.0, 4.0]), ..Scale::default() });
    assert_eq!(
        (map.frame.cell_size_m(), &map.frame.placement().crs),
        ([3.0, 4.0], &Crs::Fictional)
    );
}

#[test]
fn a_deep_trench_is_not_taken_for_no_data() {
    let map = read("a.asc", "ncols 2 nrows 2 cellsize 900\n-9999 -9800 -9000 -8000");
    assert_heights(&map, &[-9999.0, -9800.0, -9000.0, -8000.0]);
}

#[test]
fn the_size_is_judged_before_any_value_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asc", GRID.replace("4 5", "broken"));
    let refuse = |size| Err(format!("no room for {size}"));
    let error = heightmap::read(&sandbox.path("a.asc"), &Scale::default(), &refuse).unwrap_err();
    assert_eq!(error.cause, "no room for 3x2");
}
