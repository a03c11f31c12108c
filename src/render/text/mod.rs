//! Text in any script, as shapes to paint.

mod colr;
mod faces;
mod glyph;
mod outline;
mod shaping;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use rustc_hash::FxHashMap;
use tiny_skia::{Path, PathBuilder, Transform};
use unicode_segmentation::UnicodeSegmentation;

use crate::{grid::Point, world::FontFile};
pub(crate) use faces::check_font;
pub use faces::{Face, FontFault};
use glyph::Glyph;
pub(crate) use glyph::Image;
use shaping::{Cluster, ShapedLine};

/// Why text cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    /// Neither the built-in font nor any given one has a character.
    #[error(
        "no font has the character `{character}` (U+{:04X}) in `{text}`: set map.font to a font file that has it",
        u32::from(*character)
    )]
    MissingCharacter {
        /// The first character that is missing.
        character: char,
        /// The name or title that holds it.
        text: String,
    },
    /// A given font cannot be used.
    #[error("{}: {}", .0.display(), .1)]
    Font(PathBuf, FontFault),
}

/// The fonts of one picture: the user's, and then the built-in one.
pub struct Fonts {
    /// The fallback order of each [`Face`].
    by_face: [Vec<skrifa::Font>; 3],
    has_own: bool,
    /// A label is measured for every place that it might take, so each line is shaped only once.
    /// The key's flag tells whether the line is tracked.
    shaped: Mutex<FxHashMap<(Face, bool, String), Arc<ShapedLine>>>,
}

impl Default for Fonts {
    fn default() -> Self {
        Self::new(&[]).expect("there is no file to be at fault")
    }
}

impl Fonts {
    /// Opens these files. Text is set in the first that has its letters.
    pub fn new(files: &[FontFile]) -> Result<Self, TextError> {
        let mut own = Vec::new();
        for file in files {
            own.extend(faces::open(file).map_err(|it| TextError::Font(file.path.clone(), it))?);
        }
        let by_face = Face::ALL.map(|face| face.fallback_order(&own));
        Ok(Self { by_face, has_own: !own.is_empty(), shaped: Mutex::default() })
    }

    /// A face at a size, with no extra space between letters.
    pub fn font(&self, face: Face, size_px: f32) -> Font<'_> {
        Font { fonts: self, face, size_px, tracking_px: 0.0 }
    }

    /// Fails if the text has a character that no font can draw.
    pub fn check(&self, text: &str) -> Result<(), TextError> {
        // The built-in font has all of ASCII, and a world has thousands of names.
        if text.is_ascii() {
            return Ok(());
        }
        match self.shaped(Face::Regular, false, text).missing.iter().min() {
            Some(&(_, character)) => {
                Err(TextError::MissingCharacter { character, text: one_line(text) })
            }
            None => Ok(()),
        }
    }

    fn shaped(&self, face: Face, is_tracked: bool, text: &str) -> Arc<ShapedLine> {
        let shape =
            || shaping::shape_line(&one_line(text), &self.by_face[face as usize], is_tracked);
        let mut lines = self.shaped.lock().expect("shaping does not panic");
        lines.entry((face, is_tracked, text.into())).or_insert_with(|| shape().into()).clone()
    }
}

/// Line ends, tabs and other control characters become spaces.
fn one_line(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}'), " ")
}

/// A face at a size.
#[derive(Clone, Copy)]
pub struct Font<'a> {
    fonts: &'a Fonts,
    /// Its style.
    pub face: Face,
    /// The em. Capitals are about two thirds of it.
    pub size_px: f32,
    /// Extra space between letters, which joined scripts do not get.
    pub tracking_px: f32,
}

/// A line of text in its place, in pixels.
#[derive(Clone, Debug)]
pub struct Shapes {
    /// The letters, to fill by the winding rule.
    pub outline: Option<Path>,
    pub(crate) images: Vec<Image>,
    /// Whether it runs from left to right in the built-in face alone, so that another program
    /// can set it in the same way.
    pub(crate) is_plain: bool,
}

impl Font<'_> {
    /// The same font with this much extra space between letters, in ems.
    pub fn tracked(self, ems: f32) -> Self {
        Self { tracking_px: ems * self.size_px, ..self }
    }

    /// The same font, made smaller if `text` would be longer than `width_px`.
    pub fn fitted(self, text: &str, width_px: f32) -> Self {
        let share = (width_px / self.width_px(text)).min(1.0);
        Self { size_px: share * self.size_px, tracking_px: share * self.tracking_px, ..self }
    }

    /// The length of a line of text.
    pub fn width_px(self, text: &str) -> f32 {
        let line = self.shaped(text);
        let advances: f32 = line.clusters.iter().map(|cluster| cluster.advance).sum();
        advances * self.size_px + line.clusters.len().saturating_sub(1) as f32 * self.tracking_px
    }

    /// Breaks text into lines no longer than `width_px`: at spaces, or else between letters.
    pub fn wrap(self, text: &str, width_px: f32) -> Vec<&str> {
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() {
            let ends = rest.grapheme_indices(true).map(|(start, it)| start + it.len());
            let fits =
                |&(nth, end): &(usize, usize)| nth == 0 || self.width_px(&rest[..end]) <= width_px;
            let most = ends.enumerate().take_while(fits).last().map_or(rest.len(), |(_, end)| end);
            let is_break = most == rest.len() || rest[most..].starts_with(' ');
            let end = if is_break { most } else { rest[..most].rfind(' ').unwrap_or(most) };
            lines.push(rest[..end].trim_end());
            rest = rest[end..].trim_start();
        }
        lines
    }

    /// Sets text on a curve: `baseline` gives the point at each distance from the left end.
    pub fn set(self, text: &str, baseline: impl Fn(f32) -> Point) -> Shapes {
        let line = self.shaped(text);
        let (mut outline, mut images, mut start_px) = (PathBuilder::new(), Vec::new(), 0.0);
        for Cluster { glyphs, advance, is_joined } in &line.clusters {
            let width_px = advance * self.size_px;
            let upright = self.axes(&baseline, start_px, width_px);
            // Joined letters bend with the baseline. Turning each would open gaps between them.
            let bent = |x: f32, y: f32| {
                let along_px = start_px + x * self.size_px;
                let Transform { kx, sy, .. } =
                    self.axes(&baseline, along_px - self.size_px, 2.0 * self.size_px);
                baseline(along_px) + Point::new(kx, sy) * y
            };
            for (glyph, place) in glyphs {
                match glyph {
                    Glyph::Outline(path) if *is_joined => path.append(&mut outline, *place, bent),
                    Glyph::Outline(path) => {
                        path.append(&mut outline, upright.pre_concat(*place), Point::new);
                    }
                    Glyph::Image(image) => {
                        let axes =
                            self.axes(&baseline, start_px + place.tx * self.size_px, self.size_px);
                        let place = axes
                            .pre_concat(Transform { tx: 0.0, ..*place })
                            .pre_concat(image.place);
                        images.push(Image { place, ..image.clone() });
                    }
                }
            }
            start_px += width_px + self.tracking_px;
        }
        let is_plain = line.is_simple && !self.fonts.has_own;
        Shapes { outline: outline.finish(), images, is_plain }
    }

    /// The transform from ems to pixels for something that stands on this part of the baseline.
    fn axes(self, baseline: impl Fn(f32) -> Point, start_px: f32, width_px: f32) -> Transform {
        let (start, end) = (baseline(start_px), baseline(start_px + width_px.max(0.1)));
        let right = (end - start) * (self.size_px / (end - start).length().max(1e-6));
        Transform::from_row(right.x, right.y, right.y, -right.x, start.x, start.y)
    }

    fn shaped(self, text: &str) -> Arc<ShapedLine> {
        self.fonts.shaped(self.face, self.tracking_px != 0.0, text)
    }
}
