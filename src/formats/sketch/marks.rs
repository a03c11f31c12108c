//! Tells the marks of a drawing in one colour from its background.

use crate::grid::Raster;

/// Shades run from 0 to 255. A picture is blank if all but this share of it is nearer to the
/// background than this.
const OUTLIER_SHARE: f32 = 0.000_1;
const LEAST_CONTRAST: u8 = 28;
/// A faint mark has this share of the greatest contrast, or this much if that is less.
const FAINT_SHARE: f32 = 0.4;
const GREATEST_FAINT: u8 = 56;
/// Marks are even if this share of them is within this share of their typical contrast.
const EVEN_SHARE: f32 = 0.7;
const EVEN_SPREAD: f32 = 0.3;

/// What differs from the shade that most of the picture's edge has.
pub struct Marks {
    /// All that can be seen, which keeps a pencil line whole.
    pub faint: Raster<bool>,
    /// All that is nearer to the marks' shade than to the background, which keeps a blurred shore in
    /// its place.
    pub firm: Raster<bool>,
    /// Whether they are darker than the background.
    pub are_dark: bool,
    /// Whether they have about one shade.
    pub are_even: bool,
}

impl Marks {
    /// None if the picture is blank.
    pub fn of(pixels: &Raster<[u8; 3]>) -> Option<Self> {
        // By its faintest colour, yellow or blue ink is as dark as black.
        let (size, shades) =
            (pixels.size(), pixels.map(|[red, green, blue]| red.min(green).min(blue)));
        let edge = size.cells().filter(|&cell| size.is_edge(cell));
        let background = Histogram::of(edge.map(|cell| shades[cell])).at_share(0.5);
        let contrast = shades.map(|shade| shade.abs_diff(background));
        let mut counts = Histogram::of(contrast.values().iter().copied());
        let greatest =
            Some(counts.at_share(1.0 - OUTLIER_SHARE)).filter(|&it| it >= LEAST_CONTRAST)?;
        let faint =
            ((FAINT_SHARE * f32::from(greatest)) as u8).clamp(LEAST_CONTRAST - 1, GREATEST_FAINT);
        counts.0[..=faint.into()].fill(0);
        let typical = counts.at_share(0.5);
        let is_typical =
            |contrast: usize| (contrast as f32 / f32::from(typical) - 1.0).abs() <= EVEN_SPREAD;
        let even: usize =
            (0..counts.0.len()).filter(|&it| is_typical(it)).map(|it| counts.0[it]).sum();
        let darker =
            shades.values().iter().filter(|&&it| it < background.saturating_sub(faint)).count();
        Some(Self {
            faint: contrast.map(|contrast| contrast > faint),
            firm: contrast.map(|contrast| contrast > typical / 2),
            are_dark: 2 * darker > counts.total(),
            are_even: even as f32 >= EVEN_SHARE * counts.total() as f32,
        })
    }
}

struct Histogram([usize; 256]);

impl Histogram {
    fn of(values: impl Iterator<Item = u8>) -> Self {
        let mut counts = [0; 256];
        values.for_each(|value| counts[usize::from(value)] += 1);
        Self(counts)
    }

    fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// The least value that at least this share of all do not exceed.
    fn at_share(&self, share: f32) -> u8 {
        let (wanted, mut passed) = (f64::from(share) * self.total() as f64, 0);
        let reaches = |&value: &u8| {
            passed += self.0[usize::from(value)];
            passed as f64 >= wanted
        };
        (0..=u8::MAX).find(reaches).unwrap_or(u8::MAX)
    }
}

/// The number of pixels' sides that lie on the outline of a mask.
pub fn perimeter(mask: &Raster<bool>) -> usize {
    let differing = |a: &[bool], b: &[bool]| a.iter().zip(b).filter(|(a, b)| a != b).count();
    let in_row = |y: usize| {
        differing(mask.row(y), &mask.row(y)[1..])
            + differing(mask.row(y), mask.row(y.saturating_sub(1)))
    };
    (0..mask.size().height()).map(in_row).sum()
}

pub fn area(mask: &Raster<bool>) -> usize {
    mask.values().iter().filter(|&&is_set| is_set).count()
}
