//! Makes a photograph or a scan of a drawing look as if it were drawn in a program.

use petgraph::unionfind::UnionFind;

use super::spread;
use crate::grid::{Joined, Patch, Point, Raster, Size, patches};

/// The light on the paper is measured in so many blocks along the longer side, each from at most so
/// many pixels a side.
const BLOCKS: usize = 48;
const SAMPLES: usize = 12;
/// Light changes by less than this share from block to block. Paint changes more.
const GREATEST_STEP: f32 = 0.07;
/// The saturation of paper that is yellowed or under a lamp, and of any other.
const GREATEST_SATURATION: [f32; 2] = [0.36, 0.17];
/// Paper is at least this bright, and covers this share of the picture. Its shadows have at least
/// this share of its greatest brightness.
const LEAST_BRIGHTNESS: f32 = 64.0;
const LEAST_AREA_SHARE: f32 = 0.12;
const DEEPEST_SHADOW: f32 = 0.4;
/// Paper that is this bright in every colour needs no help, though soft brushes tint this share of it.
const WHITE: f32 = 248.0;
const BRUSHED_SHARE: f32 = 0.12;

/// A pixel is blank if no colour is fainter than this.
const BLANK: u8 = 200;
/// A sheet on a table covers at least the first share of the picture, and a ruled frame the second.
const LEAST_SHEET_SHARE: [f32; 2] = [0.35, 0.72];
/// Its sides are straight to within this share of the picture's longer side, at this share of the
/// points that are tried.
const SHEET_MARGIN: f32 = 0.015;
const STRAIGHT_SHARE: f32 = 0.85;
const SIDE_POINTS: usize = 40;
/// The drawing on it spans at least this share of it.
const LEAST_DRAWING_SHARE: f32 = 0.4;

/// Divides the picture by the light on its paper, if it shows any that is not white. Returns whether
/// it did.
pub fn whiten(pixels: &mut Raster<[u8; 3]>) -> bool {
    let size = pixels.size();
    let blocks = size.with_longer_side(BLOCKS.min(size.longer_side() / 4));
    let light = Raster::from_fn(blocks, |x, y| lighter_half(pixels, blocks, x, y));
    let Some(mut paper) = find_paper(&light) else { return false };
    let area = paper.values().iter().flatten().count();
    let is_tinted = |colour: &&[f32; 3]| colour.iter().any(|&it| it < WHITE);
    if (paper.values().iter().flatten().filter(is_tinted).count() as f32)
        < BRUSHED_SHARE * area as f32
    {
        return false;
    }
    spread(&mut paper);
    let channel = |n: usize| paper.map(|it| it.map_or(255.0, |colour| colour[n])).resampled(size);
    let light = [0, 1, 2].map(channel);
    pixels.update(|x, y, pixel| {
        *pixel = [0, 1, 2].map(|n| (255.0 * f32::from(pixel[n]) / light[n][(x, y)].max(1.0)) as u8);
    });
    true
}

fn brightness(colour: [f32; 3]) -> f32 {
    colour.iter().sum::<f32>() / 3.0
}

/// The mean of the lighter pixels of a block, which leaves out the ink.
fn lighter_half(pixels: &Raster<[u8; 3]>, blocks: Size, x: usize, y: usize) -> [f32; 3] {
    let size = pixels.size();
    let sample = |n: usize| {
        let x = (x * SAMPLES + n % SAMPLES) * size.width() / (blocks.width() * SAMPLES);
        let y = (y * SAMPLES + n / SAMPLES) * size.height() / (blocks.height() * SAMPLES);
        pixels[(x, y)].map(f32::from)
    };
    let samples = || (0..SAMPLES * SAMPLES).map(sample);
    let mean = samples().map(brightness).sum::<f32>() / (SAMPLES * SAMPLES) as f32;
    let lighter: Vec<_> = samples().filter(|&it| brightness(it) >= mean - 0.5).collect();
    [0, 1, 2].map(|n| lighter.iter().map(|it| it[n]).sum::<f32>() / lighter.len() as f32)
}

/// The light on the blocks of the paper: the largest and brightest pale region in which it changes
/// only slowly.
fn find_paper(light: &Raster<[f32; 3]>) -> Option<Raster<Option<[f32; 3]>>> {
    let size = light.size();
    let is_pale = |cell: &_| {
        let colour @ [red, green, blue]: [f32; 3] = light[*cell];
        let saturation = 1.0 - red.min(green).min(blue) / red.max(green).max(blue);
        let is_warm = red >= green && green >= blue;
        brightness(colour) > LEAST_BRIGHTNESS
            && saturation < GREATEST_SATURATION[usize::from(!is_warm)]
    };
    let mut regions = UnionFind::<usize>::new(size.count());
    for cell in size.cells().filter(is_pale) {
        for other in size.neighbours(cell).map(|(_, other)| other).filter(is_pale) {
            if (0..3).all(|n| (light[cell][n] / light[other][n] - 1.0).abs() < GREATEST_STEP) {
                regions.union(cell.index(), other.index());
            }
        }
    }
    let (labels, mut scores) = (regions.into_labeling(), vec![0.0; size.count()]);
    for cell in size.cells().filter(is_pale) {
        scores[labels[cell.index()]] += brightness(light[cell]).powi(2);
    }
    let best = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]))?;
    let paper = Raster::from_fn(size, |x, y| {
        let cell = size.cell(x, y);
        (labels[cell.index()] == best && is_pale(&cell)).then_some(light[cell])
    });
    let (darkest, brightest) = paper.map(|it| it.map_or(f32::NAN, brightness)).range()?;
    let area = paper.values().iter().flatten().count() as f32;
    (area >= LEAST_AREA_SHARE * size.count() as f32 && darkest >= DEEPEST_SHADOW * brightest)
        .then_some(paper)
}

/// Whitens the table around a sheet of paper, or a ruled frame and all that is outside it.
pub fn clear_surround(pixels: &mut Raster<[u8; 3]>) {
    let is_blank = pixels.map(|pixel| pixel.iter().all(|&it| it >= BLANK));
    let sheets =
        patches(&is_blank, Joined::BySides).into_iter().map(|it| Sheet::around(&it, pixels.size()));
    let sheets = sheets.filter(|sheet| sheet.is_one(&is_blank));
    if let Some(sheet) = sheets.min_by(|a, b| a.area().total_cmp(&b.area())) {
        pixels.update(|x, y, pixel| {
            if !sheet.holds(Point::new(x as f32 + 0.5, y as f32 + 0.5)) {
                *pixel = [255; 3];
            }
        });
    }
}

/// A quadrilateral, in pixels.
struct Sheet {
    /// Clockwise from the north-west.
    corners: [Point; 4],
    margin: f32,
}

impl Sheet {
    fn around(patch: &Patch, size: Size) -> Self {
        let corner = |(x, y): (f32, f32)| {
            let out = |at: &Point| at.dot(Point::new(x, y));
            let ends = patch.ends().map(|cell| size.centre(cell));
            ends.max_by(|a, b| out(a).total_cmp(&out(b))).unwrap_or_default()
        };
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner);
        Self { corners, margin: SHEET_MARGIN * size.longer_side() as f32 }
    }

    fn area(&self) -> f32 {
        let [a, b, c, d] = self.corners;
        0.5 * (c - a).cross(d - b)
    }

    /// Each side's ends, and the way into the sheet.
    fn sides(&self) -> [(Point, Point, Point); 4] {
        [0, 1, 2, 3].map(|n| {
            let (from, to) = (self.corners[n], self.corners[(n + 1) % 4]);
            (from, to, (to - from).unit().perpendicular())
        })
    }

    /// Whether a point is inside it by more than the margin.
    fn holds(&self, point: Point) -> bool {
        self.sides().iter().all(|&(from, _, inward)| (point - from).dot(inward) > self.margin)
    }

    /// Whether it is a sheet with straight sides and a drawing, and not just the whole picture.
    fn is_one(&self, is_blank: &Raster<bool>) -> bool {
        let size = is_blank.size();
        let share = self.area() / size.count() as f32;
        if share < LEAST_SHEET_SHARE[0] {
            return false;
        }
        let is_mark = |at: Point| size.contains(at) && !is_blank[size.cell_at(at)];
        let mostly = |(from, to, inward): (Point, Point, Point),
                      test: &dyn Fn(Point, Point) -> bool| {
            let points =
                (0..SIDE_POINTS).map(|n| from.towards(to, (n as f32 + 0.5) / SIDE_POINTS as f32));
            points.filter(|&at| test(at, inward)).count() as f32
                >= STRAIGHT_SHARE * SIDE_POINTS as f32
        };
        let margin = self.margin as i32 + 1;
        let sides_that = |test: &dyn Fn(Point, Point) -> bool| {
            self.sides().into_iter().filter(|&side| mostly(side, test)).count()
        };
        let clear = sides_that(&|at, inward| !is_mark(at + inward * self.margin));
        let ruled =
            sides_that(&|at, inward| (-margin..=margin).any(|n| is_mark(at + inward * n as f32)));
        let on_table = sides_that(&|at, inward| is_mark(at - inward * self.margin));
        let is_sheet = on_table >= 2 || ruled == 4 && share >= LEAST_SHEET_SHARE[1];
        clear == 4 && is_sheet && {
            let marks = size.cells().filter(|&cell| !is_blank[cell]).map(|cell| size.centre(cell));
            let [least, most] = Point::bounds(marks.filter(|&at| self.holds(at)));
            (most.x - least.x).max(most.y - least.y) > LEAST_DRAWING_SHARE * self.area().sqrt()
        }
    }
}
