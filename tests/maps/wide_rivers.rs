//! Wide rivers between their banks, and the signs for falls.

use roxmltree::Document;
use thalweg::{
    grid::Point,
    render::world::{Options, View, draw},
};

use crate::{
    CONTINENT, bare,
    canal::*,
    svg::{points, svg_of, within, words},
};

#[test]
fn a_wide_river_is_water_from_bank_to_bank_with_no_line_on_it() {
    let options = bare(View::Map, 4 * SIZE[0] as u32);
    let picture = draw(&CANAL, &options).unwrap();
    for x in [40, 200, 400, 900] {
        let column = (0..picture.height()).map(|y| picture[(x, y)].0);
        let water: Vec<_> =
            column.filter(|&[red, green, blue]| blue > green && red > 120).collect();
        assert!((water.len() as f32 - 8.0 * HALF_WIDTH).abs() <= 3.0, "{} at {x}", water.len());
        assert!(water[water.len() / 2][0] < water[4][0], "the deep line is darker");
    }
    let text = svg_of(&CANAL, &options);
    assert_eq!(within(&Document::parse(&text).unwrap(), "rivers", "path"), []);
}

#[test]
fn from_afar_it_is_a_line_again() {
    let text = svg_of(&CANAL, &bare(View::Map, 32));
    let document = Document::parse(&text).unwrap();
    assert_eq!(within(&document, "rivers", "path").len(), 1);
    assert_eq!(within(&document, "shores", "path"), []);
}

#[test]
fn a_waterfall_is_a_stroke_from_bank_to_bank_and_is_in_the_legend() {
    let mut options = bare(View::Map, 8 * SIZE[0] as u32);
    options.map.legend = true;
    let text = svg_of(&CANAL, &options);
    let document = Document::parse(&text).unwrap();
    let [_halo, stroke] = within(&document, "falls", "path")[..] else { panic!("not one sign") };
    let [from, to] = points(stroke)[..] else { panic!("not a stroke") };
    let lip = Point::new(LIP as f32 + 1.0, ROW as f32 + 0.5) * 8.0;
    assert!((from.towards(to, 0.5) - lip).length() < 6.0 && (from.x - to.x).abs() < 1.0);
    assert!((0.0..16.0).contains(&((from.y - to.y).abs() - 16.0 * HALF_WIDTH)));
    let legend: Vec<_> = within(&document, "legend", "text").into_iter().map(words).collect();
    assert!(legend.contains(&"Waterfall") && !legend.contains(&"Rapids"));
}

#[test]
fn a_continent_has_few_signs_however_many_falls() {
    let falls: usize = CONTINENT.rivers.reaches().map(|(_, reach)| reach.drops.len()).sum();
    let text = svg_of(&CONTINENT, &Options::of(&CONTINENT, View::Map));
    let strokes = within(&Document::parse(&text).unwrap(), "falls", "path").len();
    // Rapids have three strokes, each with a halo.
    assert!(falls > 20 && strokes <= 6 * 16, "{strokes} strokes for {falls} falls");
}
