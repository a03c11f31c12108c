//! The outline of a glyph.

use skrifa::{DrawMemory, GlyphId, ScalerFont, font::glyph::outline::PathElement};
use tiny_skia::{PathBuilder, Transform};

use crate::grid::Point;

pub struct Outline(pub Vec<PathElement>);

impl Outline {
    /// There is none if the font's data is damaged.
    pub fn load(scaler: &ScalerFont, id: GlyphId) -> Option<Self> {
        let mut elements = Vec::new();
        scaler.outline(id)?.draw(DrawMemory::Scratch, &mut elements).ok()?;
        Some(Self(elements))
    }

    /// Adds it to a path, moving each point by `place` and then by `bend`.
    pub fn append(
        &self,
        out: &mut PathBuilder,
        place: Transform,
        bend: impl Fn(f32, f32) -> Point,
    ) {
        let moved = |at: (f32, f32)| {
            let mut at = at.into();
            place.map_point(&mut at);
            bend(at.x, at.y)
        };
        for &element in &self.0 {
            match element {
                PathElement::MoveTo { x, y } => out.move_to(moved((x, y)).x, moved((x, y)).y),
                PathElement::LineTo { x, y } => out.line_to(moved((x, y)).x, moved((x, y)).y),
                PathElement::QuadTo { cx0, cy0, x, y } => {
                    let [control, to] = [(cx0, cy0), (x, y)].map(moved);
                    out.quad_to(control.x, control.y, to.x, to.y);
                }
                PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                    let [first, second, to] = [(cx0, cy0), (cx1, cy1), (x, y)].map(moved);
                    out.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
                }
                PathElement::Close => out.close(),
            }
        }
    }
}
