//! Paints the layered colour glyphs of OpenType's `COLR` table, which most fonts of emoji use.

use skrifa::{
    GlyphId, ScalerFont,
    font::glyph::color::{Brush, ColorStop, CompositeMode, Extend, PaintSink},
    raw::types::{self, BoundingBox, Matrix},
};
use tiny_skia::{
    BlendMode, Color, FillRule, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder,
    Pixmap, PixmapPaint, Point, RadialGradient, Rect, Shader, SpreadMode, SweepGradient, Transform,
};

use super::outline::Outline;

/// The pixels on the longer side of a painted glyph: enough for the title of a poster.
const SIDE_PX: f32 = 256.0;

/// The glyph's pixels and their place in font units, if the font has it in layers.
pub fn paint(scaler: &ScalerFont, id: GlyphId) -> Option<(Pixmap, Transform)> {
    let glyph = scaler.font().color_glyphs().get(id)?;
    let extents = glyph.extents().ok()?;
    let [width, height] = [extents.width, extents.height].map(f32::abs);
    let unit = width.max(height) / SIDE_PX;
    let place = Transform::from_row(unit, 0.0, 0.0, -unit, extents.x_bearing, extents.y_bearing);
    let canvas = Pixmap::new((width / unit).ceil() as u32, (height / unit).ceil() as u32)?;
    let transforms = vec![place.invert()?];
    let mut painter = Painter { scaler, transforms, clips: Vec::new(), canvas, below: Vec::new() };
    glyph.paint(&mut painter).ok()?;
    Some((painter.canvas, place))
}

struct Painter<'a> {
    scaler: &'a ScalerFont,
    transforms: Vec<Transform>,
    clips: Vec<Mask>,
    canvas: Pixmap,
    /// The layers that the canvas will be composited onto.
    below: Vec<Pixmap>,
}

impl Painter<'_> {
    fn transform(&self) -> Transform {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn push_clip(&mut self, path: Option<Path>) {
        let mut mask = Mask::new(self.canvas.width(), self.canvas.height()).expect("not empty");
        match (path, self.clips.last()) {
            (Some(path), Some(outer)) => {
                mask = outer.clone();
                mask.intersect_path(&path, FillRule::Winding, true, self.transform());
            }
            (Some(path), None) => mask.fill_path(&path, FillRule::Winding, true, self.transform()),
            (None, _) => {}
        }
        self.clips.push(mask);
    }

    /// An index outside the palette asks for the colour of the text, which on a map is dark.
    fn colour(&self, index: u16, alpha: f32) -> Color {
        let palette = self.scaler.font().palettes().get(0);
        let entry = palette.and_then(|palette| palette.colors().get(usize::from(index)));
        let mut colour =
            entry.map_or(Color::BLACK, |it| Color::from_rgba8(it.red, it.green, it.blue, it.alpha));
        colour.apply_opacity(alpha);
        colour
    }

    fn shader(&self, brush: Brush) -> Option<Shader<'static>> {
        let point = |at: types::Point<f32>| Point::from_xy(at.x, at.y);
        let stop =
            |it: &ColorStop| GradientStop::new(it.offset, self.colour(it.palette_index, it.alpha));
        let stops = |stops: &[ColorStop]| stops.iter().map(stop).collect();
        let spread = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        let place = self.transform();
        match brush {
            Brush::Solid { palette_index, alpha } => {
                Some(Shader::SolidColor(self.colour(palette_index, alpha)))
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                LinearGradient::new(point(p0), point(p1), stops(color_stops), spread(extend), place)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let (stops, [r0, r1]) = (stops(color_stops), [r0, r1].map(|it| it.max(0.0)));
                RadialGradient::new(point(c0), r0, point(c1), r1, stops, spread(extend), place)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                // The angles are clockwise as seen, and here y grows upward.
                let place = place.pre_translate(c0.x, c0.y).pre_scale(1.0, -1.0);
                let (stops, mode) = (stops(color_stops), spread(extend));
                SweepGradient::new(Point::zero(), start_angle, end_angle, stops, mode, place)
            }
        }
    }
}

impl PaintSink for Painter<'_> {
    fn push_transform(&mut self, Matrix { xx, yx, xy, yy, dx, dy }: Matrix<f32>) {
        self.transforms
            .push(self.transform().pre_concat(Transform::from_row(xx, yx, xy, yy, dx, dy)));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, id: GlyphId) {
        let mut path = PathBuilder::new();
        if let Some(outline) = Outline::load(self.scaler, id) {
            outline.append(&mut path, Transform::identity(), crate::grid::Point::new);
        }
        self.push_clip(path.finish());
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        self.push_clip(Rect::from_ltrb(x_min, y_min, x_max, y_max).map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        if let Some((shader, all)) =
            self.shader(brush).zip(Rect::from_xywh(0.0, 0.0, SIDE_PX, SIDE_PX))
        {
            let paint = Paint { shader, ..Paint::default() };
            self.canvas.fill_rect(all, &paint, Transform::identity(), self.clips.last());
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.below.push(self.canvas.clone());
        self.canvas.fill(Color::TRANSPARENT);
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        let Some(below) = self.below.pop() else { return };
        let layer = std::mem::replace(&mut self.canvas, below);
        let paint = PixmapPaint { blend_mode: blend_mode(mode), ..PixmapPaint::default() };
        self.canvas.draw_pixmap(0, 0, layer.as_ref(), &paint, Transform::identity(), None);
    }
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    use BlendMode::*;
    // In the order of the table's codes.
    #[rustfmt::skip]
    const MODES: [BlendMode; 28] = [
        Clear, Source, Destination, SourceOver, DestinationOver, SourceIn, DestinationIn, SourceOut,
        DestinationOut, SourceAtop, DestinationAtop, Xor, Plus, Screen, Overlay, Darken, Lighten,
        ColorDodge, ColorBurn, HardLight, SoftLight, Difference, Exclusion, Multiply, Hue,
        Saturation, Color, Luminosity,
    ];
    MODES.get(mode as usize).copied().unwrap_or(SourceOver)
}
