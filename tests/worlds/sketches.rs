//! Outlines, masks and paintings: how they are read, and that the land keeps their coast.

use image::{Rgb, RgbImage};
use thalweg::{
    formats::sketch::{self, Reading},
    grid::{Point, Raster, Size},
    hydro::Cover,
    seed::Seed,
    terrain::{Paint, Sketch, SketchKind, TerrainSettings},
    world::{Source, World},
};

use crate::{common::Sandbox, preset};

const SIDE: usize = 400;
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
/// The middle and the radius of each island, and of the lake, as shares of the picture.
const ISLANDS: [(Point, f32); 5] = [
    (Point::new(0.9, 0.1), 0.05),
    (Point::new(0.08, 0.9), 0.025),
    (Point::new(0.1, 0.1), 0.012),
    (Point::new(0.93, 0.86), 0.008),
    (Point::new(0.5, 0.04), 0.006),
];
const LAKE: (Point, f32) = (Point::new(0.68, 0.52), 0.04);
const MOUNTAIN: Point = Point::new(0.35, 0.45);

/// About how far inland a point is, on a lobed continent with islands and a lake.
fn inland(at: Point) -> f32 {
    let off = at - Point::new(0.5, 0.5);
    let continent = 0.36 + 0.04 * (5.0 * off.y.atan2(off.x)).sin() - off.length();
    let within = |(middle, radius): (Point, f32)| radius - (at - middle).length();
    ISLANDS.map(within).into_iter().fold(continent.min(-within(LAKE)), f32::max)
}

pub fn truth() -> Sketch {
    let size = Size::new(SIDE, SIDE).unwrap();
    Raster::from_fn(
        size,
        |x, y| if inland(size.share(x, y)) > 0.0 { Paint::Lowland } else { Paint::Sea },
    )
}

fn draw(colour: impl Fn(Point) -> [u8; 3]) -> RgbImage {
    let share = |pixel: u32| (pixel as f32 + 0.5) / SIDE as f32;
    RgbImage::from_fn(SIDE as u32, SIDE as u32, |x, y| Rgb(colour(Point::new(share(x), share(y)))))
}

pub fn mask(land: [u8; 3], sea: [u8; 3]) -> RgbImage {
    draw(|at| if inland(at) > 0.0 { land } else { sea })
}

/// Its lines have gaps of this width, where they cross the middle row.
fn outline(ink: [u8; 3], paper: [u8; 3], gap: f32) -> RgbImage {
    draw(|at| if inland(at).abs() < 0.003 && (at.y - 0.5).abs() > gap / 2.0 { ink } else { paper })
}

/// With a snowcap on a mountain.
fn painting(sea: [u8; 3]) -> RgbImage {
    let [_, lowland, _, mountains] = Paint::PALETTE.map(|(_, colour)| colour);
    draw(|at| match (at - MOUNTAIN).length() {
        _ if inland(at) <= 0.0 => sea,
        ..0.04 => WHITE,
        ..0.08 => mountains,
        _ => lowland,
    })
}

/// Under a yellow lamp to one side, with grain.
fn photographed(mut picture: RgbImage) -> RgbImage {
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let light = 0.9 - 0.35 * (x + y) as f32 / (2 * SIDE) as f32;
        let grain = 6.0 * Seed(x.into()).nth(y.into()).signed();
        pixel.0 =
            [0, 1, 2].map(|n| (f32::from(pixel[n]) * light * [1.0, 0.95, 0.82][n] + grain) as u8);
    }
    picture
}

/// With another colour wherever the distance from the middle, along an axis, passes a test.
fn bordered(mut picture: RgbImage, colour: [u8; 3], is_border: impl Fn(u32) -> bool) -> RgbImage {
    let out = |pixel: u32| pixel.abs_diff(SIDE as u32 / 2);
    let border = picture.enumerate_pixels_mut().filter(|(x, y, _)| is_border(out(*x).max(out(*y))));
    border.for_each(|(.., pixel)| pixel.0 = colour);
    picture
}

fn read(picture: &RgbImage, name: &str, settings: &str) -> Result<Reading, String> {
    let (sandbox, settings) =
        (Sandbox::new(), toml::from_str::<TerrainSettings>(settings).unwrap());
    picture.save(sandbox.path(name)).unwrap();
    sketch::read_with(&sandbox.path(name), &settings).map_err(|error| error.cause)
}

/// The area that is land by both tests, over the area that is by either.
fn overlap(size: Size, one: impl Fn(usize, usize) -> bool, other: impl Fn(Point) -> bool) -> f32 {
    let pairs = || {
        size.cells().map(|cell| size.xy(cell)).map(|(x, y)| (one(x, y), other(size.share(x, y))))
    };
    pairs().filter(|(a, b)| a & b).count() as f32 / pairs().filter(|(a, b)| a | b).count() as f32
}

fn at<T: Copy>(raster: &Raster<T>, share: Point) -> T {
    raster[raster.size().cell_at(raster.size().at_share(share))]
}

#[test]
fn every_kind_of_drawing_gives_the_same_land() {
    use SketchKind::{DarkLand, LightLand, Outline, Painting};
    let (blue, pencil) = (Paint::PALETTE[0].1, [120; 3]);
    for (name, picture, kind) in [
        ("black.png", mask(BLACK, WHITE), DarkLand),
        ("black.jpg", mask(BLACK, WHITE), DarkLand),
        ("white.png", mask(WHITE, BLACK), LightLand),
        ("inked.jpg", photographed(mask([30; 3], WHITE)), DarkLand),
        ("ink.png", outline(BLACK, WHITE, 0.0), Outline),
        ("gaps.png", outline(BLACK, WHITE, 0.025), Outline),
        ("chalk.png", outline(WHITE, BLACK, 0.01), Outline),
        ("sepia.jpg", outline([110, 60, 30], [240, 225, 190], 0.01), Outline),
        ("pencil.jpg", photographed(outline(pencil, WHITE, 0.01)), Outline),
        (
            "framed.png",
            bordered(outline(BLACK, WHITE, 0.0), BLACK, |out| (196..198).contains(&out)),
            Outline,
        ),
        (
            "table.jpg",
            photographed(bordered(outline(BLACK, WHITE, 0.0), [90, 60, 40], |out| out > 194)),
            Outline,
        ),
        ("snow.png", painting(blue), Painting),
        ("snow.jpg", painting(WHITE), Painting),
    ] {
        let Reading { sketch, kind: found, account } = read(&picture, name, "").unwrap();
        let overlap =
            overlap(sketch.size(), |x, y| sketch[(x, y)] != Paint::Sea, |at| inland(at) > 0.0);
        assert!(found == kind && overlap > 0.985, "{name}: {found:?}, {overlap}");
        assert!(account.contains("in 6 pieces, with 1 lake."), "{name}: {account}");
        let expected = if kind == Painting { Paint::Mountains } else { Paint::Lowland };
        assert_eq!((at(&sketch, MOUNTAIN), at(&sketch, LAKE.0)), (expected, Paint::Sea), "{name}");
    }
}

#[test]
fn an_outline_keeps_a_narrow_strait_and_may_run_off_the_edge() {
    // A ring of land around a lagoon, whose mouth is narrower than a gap may be.
    let ring = |at: Point| {
        let off = at - Point::new(0.5, 0.5);
        (0.1 - (off.length() - 0.25).abs()).min(if off.x > 0.0 { off.y.abs() - 0.008 } else { 1.0 })
    };
    let lines = |inland: &dyn Fn(Point) -> f32| {
        draw(|at| if inland(at).abs() < 0.003 { BLACK } else { WHITE })
    };
    let Reading { sketch, account, .. } = read(&lines(&ring), "ring.png", "").unwrap();
    assert!(account.contains("in 1 piece, with 0 lakes"), "{account}");
    assert_eq!(at(&sketch, Point::new(0.5, 0.5)), Paint::Sea);

    let coast = lines(&|at| 0.4 + 0.05 * (9.0 * at.y).sin() - at.x);
    for (settings, west) in [("", Paint::Lowland), ("sketch_sea = [0.1, 0.5]", Paint::Sea)] {
        let sketch = read(&coast, "coast.png", settings).unwrap().sketch;
        assert!(
            at(&sketch, Point::new(0.1, 0.5)) == west && at(&sketch, Point::new(0.9, 0.5)) != west
        );
    }
}

#[test]
fn a_painted_sea_may_hold_only_tiny_islands() {
    let [sea, .., mountains] = Paint::PALETTE.map(|(_, colour)| colour);
    let picture = draw(|at| if (at - MOUNTAIN).length() < 0.006 { mountains } else { sea });
    assert_eq!(at(&read(&picture, "rock.png", "").unwrap().sketch, MOUNTAIN), Paint::Mountains);
}

#[test]
fn a_key_overrules_how_a_drawing_is_read() {
    let reading = read(&mask(BLACK, WHITE), "black.png", "sketch_kind = 'light-land'").unwrap();
    assert_eq!(
        (at(&reading.sketch, MOUNTAIN), at(&reading.sketch, LAKE.0)),
        (Paint::Sea, Paint::Lowland)
    );
}

#[test]
fn a_drawing_that_cannot_be_understood_is_refused() {
    let noise = |at: Point| Seed(at.x.to_bits().into()).nth(at.y.to_bits().into()).0.to_le_bytes();
    for (name, picture, expected) in [
        ("blank.png", draw(|_| WHITE), "shows no land"),
        ("blank.jpg", photographed(draw(|_| WHITE)), "shows no land"),
        ("open.png", outline(BLACK, WHITE, 0.2), "encloses no land: close its gaps"),
        ("heights.png", draw(|at| [(700.0 * inland(at)) as u8; 3]), "too many shades"),
        ("noise.png", draw(|at| [0, 1, 2].map(|n| noise(at)[n])), "too speckled"),
    ] {
        let message = read(&picture, name, "").map(|it| it.account).unwrap_err();
        assert!(message.contains(expected), "{name}: {message}");
    }

    let sandbox = Sandbox::new();
    mask(BLACK, WHITE).save(sandbox.path("cut.jpg")).unwrap();
    let bytes = std::fs::read(sandbox.path("cut.jpg")).unwrap();
    sandbox.write("cut.jpg", &bytes[..bytes.len() / 2]);
    assert!(sandbox.refusal("generate --sketch cut.jpg -o w").contains("cut.jpg: is damaged"));
}

#[test]
fn the_land_keeps_a_drawn_coast_with_every_island_and_lake() {
    for (seed, size, width_km) in [(1, 200, 400), (2, 256, 3000), (3, 300, 60), (4, 520, 3000)] {
        let settings = [("seed", seed), ("size", size), ("width_km", width_km)]
            .map(|(key, value)| format!("world.{key}={value}"));
        let settings = settings.each_ref().map(String::as_str);
        // In a dry climate the lake's basin would rightly hold a salt pan.
        let config = preset("continent", &[&settings[..], &["climate.rain_mm=2500"]].concat());
        let world = World::build(config, Source::Sketch(truth()), &mut |_| {}).unwrap();
        let (cover, size) = (&world.water.cover, world.frame.size());
        let is_drawn = |at: Point| inland(at) > 0.0 || (at - LAKE.0).length() < 2.0 * LAKE.1;
        let overlap = overlap(size, |x, y| cover[(x, y)] != Cover::Sea, is_drawn);
        println!("seed {seed}: {overlap}");
        assert!(overlap >= 0.98, "seed {seed}: {overlap}");
        for (middle, _) in ISLANDS {
            assert!(!at(cover, middle).is_open_water(), "seed {seed}: {middle:?}");
        }
        assert_eq!(at(cover, LAKE.0), Cover::Lake, "seed {seed}");
        // The drawing shows no relief, so the seed gives it ranges.
        let top_m = world.elevation_m.range().unwrap().1;
        assert!(
            (f64::from(top_m) / world.config.terrain.peak_m.unwrap() - 1.0).abs() < 0.05,
            "seed {seed}"
        );
    }
}
