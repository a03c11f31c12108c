use roxmltree::{Document, Node};
use thalweg::{
    formats::svg,
    grid::Point,
    render::{
        text::{Face, Fonts},
        world::{Map, Options, PictureSize, View},
    },
    world::{Gazetteer, MapStyle, Place, PlaceKind, World},
};
use tiny_skia::{FillRule, Mask, Path, Transform};

use crate::{CONTINENT, bare, cone, generated};

pub fn svg_of(world: &World, options: &Options) -> String {
    let mut bytes = Vec::new();
    svg::write(&mut bytes, &Map::new(world, options).unwrap()).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn within<'a>(document: &'a Document, layer: &str, tag: &str) -> Vec<Node<'a, 'a>> {
    let layer = document.descendants().find(|node| node.attribute("id") == Some(layer));
    layer.iter().flat_map(Node::descendants).filter(|node| node.has_tag_name(tag)).collect()
}

pub fn words<'a>(text: Node<'a, 'a>) -> &'a str {
    text.descendants().find(Node::is_text).and_then(|node| node.text()).unwrap()
}

fn number(node: Node, attribute: &str) -> f32 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

/// The points of a path's first ring.
pub fn points(path: Node) -> Vec<Point> {
    let steps = path.attribute("d").unwrap().split('z').next().unwrap()[1..].split('l');
    let steps = steps.map(|step| step.split_once(' ').unwrap());
    let sums = steps.scan(Point::default(), |at, (x, y)| {
        *at = *at + Point::new(x.parse().unwrap(), y.parse().unwrap());
        Some(*at)
    });
    sums.collect()
}

/// The letters of a text element, set again from what the file says.
fn letters(text: Node) -> Path {
    let face = match (text.attribute("font-style"), text.attribute("font-weight")) {
        (Some("italic"), _) => Face::Italic,
        (_, Some("600")) => Face::Bold,
        _ => Face::Regular,
    };
    let fonts = Fonts::default();
    let mut font = fonts.font(face, number(text, "font-size"));
    font.tracking_px = number(text, "letter-spacing");
    if text.has_attribute("x") {
        let start = Point::new(number(text, "x"), number(text, "y"));
        return font.set(words(text), |along| start + Point::new(along, 0.0)).outline.unwrap();
    }
    let baseline = points(text.prev_sibling().unwrap());
    let along = |mut left: f32| {
        let mut pairs = baseline.windows(2).map(|pair| (pair, (pair[1] - pair[0]).length()));
        let (pair, step) = pairs
            .find(|&(_, step)| {
                left <= step || {
                    left -= step;
                    false
                }
            })
            .unwrap();
        pair[0].towards(pair[1], left / step)
    };
    font.set(words(text), along).outline.unwrap()
}

#[test]
fn labels_touch_neither_one_another_nor_the_legend_nor_the_edge() {
    for (seed, style) in [(1, MapStyle::Atlas), (2, MapStyle::Topographic), (5, MapStyle::Atlas)] {
        let mut options = Options { size: PictureSize::Exact(1000, 750), ..Options::default() };
        options.map.style = style;
        let text = svg_of(&generated(seed), &options);
        let document = Document::parse(&text).unwrap();
        let labels = within(&document, "labels", "text");
        assert!(labels.len() >= 15, "only {} labels", labels.len());
        let [from, _, to, _] = points(within(&document, "legend", "path")[0])[..] else {
            panic!("no panel")
        };

        let mut inked = vec![false; 1000 * 750];
        for label in labels {
            let (outline, mut mask) = (letters(label), Mask::new(1000, 750).unwrap());
            let bounds = outline.bounds();
            assert!(
                bounds.left() > 0.0
                    && bounds.top() > 0.0
                    && bounds.right() < 1000.0
                    && bounds.bottom() < 750.0
            );
            mask.fill_path(&outline, FillRule::Winding, true, Transform::identity());
            for (index, _) in mask.data().iter().enumerate().filter(|&(_, &ink)| ink > 0) {
                let (x, y) = ((index % 1000) as f32, (index / 1000) as f32);
                let on_legend = (from.x..to.x).contains(&x) && (from.y..to.y).contains(&y);
                assert!(!inked[index] && !on_legend, "{} is overwritten at {x}, {y}", words(label));
                inked[index] = true;
            }
        }
    }
}

#[test]
fn hostile_names_stay_text() {
    let hostile = "</text><script>&\"']]>\u{1}é";
    let mut world = CONTINENT.clone();
    let renamed =
        world.names.places().iter().map(|it| Place { name: hostile.into(), ..it.clone() });
    world.names = Gazetteer::new(renamed.collect());
    let mut options = Options::default();
    options.map.title = hostile.into();
    let text = svg_of(&world, &options);
    let document = Document::parse(&text).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    for layer in ["labels", "legend"] {
        let texts = within(&document, layer, "text");
        assert!(texts.into_iter().any(|it| words(it) == hostile.replace('\u{1}', " ")), "{layer}");
    }
}

#[test]
fn imported_land_has_its_heights_but_no_invented_names() {
    let texts = |labels| {
        let mut options = Options::default();
        options.map.labels = labels;
        let text = svg_of(&cone(), &options);
        let document = Document::parse(&text).unwrap();
        within(&document, "labels", "text")
            .into_iter()
            .map(|it| words(it).to_owned())
            .collect::<Vec<_>>()
    };
    // The highest cell's centre is half a diagonal from the apex.
    assert_eq!(texts(None), ["965"]);
    let names = cone().names;
    let peak = names.places().iter().find(|place| place.kind == PlaceKind::Peak).unwrap();
    assert!(texts(Some(true)).contains(&peak.name));
    assert!(texts(Some(false)).is_empty());
}

#[test]
fn the_scale_bar_is_as_long_as_it_says() {
    let text =
        svg_of(&cone(), &Options { size: PictureSize::LongerSide(640), ..Options::default() });
    let document = Document::parse(&text).unwrap();
    assert_eq!(words(*within(&document, "legend", "text").last().unwrap()), "1 km");
    let frame = points(*within(&document, "legend", "path").last().unwrap());
    assert!((frame[1].x - frame[0].x - 100.0).abs() <= 1.0, "a pixel is 10 m");
}

#[test]
fn the_contours_of_a_cone_are_circles_at_round_heights() {
    let mut options = bare(View::Map, 640);
    (options.map.style, options.map.legend) = (MapStyle::Topographic, true);
    options.pen_px = Some(1.3);
    let text = svg_of(&cone(), &options);
    let document = Document::parse(&text).unwrap();
    assert!(within(&document, "legend", "text").into_iter().any(|it| words(it) == "Every 20 m"));
    let mut heights_m = Vec::new();
    for contour in within(&document, "contours", "path") {
        let height_m = |at: Point| 1000.0 - 5.0 * (at - Point::new(320.0, 320.0)).length();
        let along: Vec<_> = points(contour).into_iter().map(height_m).collect();
        let round_m = (along[0] / 20.0).round() * 20.0;
        // Smoothing blunts the apex.
        if round_m < 850.0 {
            assert!(along.iter().all(|m| (m - round_m).abs() < 4.0), "near {round_m} m");
            heights_m.push(round_m as u32);
        }
    }
    assert_eq!(heights_m, (20..850).step_by(20).collect::<Vec<_>>());
}
