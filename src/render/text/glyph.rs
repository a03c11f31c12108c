//! The shape of one glyph, in its font's units with y growing upward.

use skrifa::{
    GlyphId, GlyphSourceOrder, ScalerFont,
    font::{Font, glyph::bitmap::Pixels},
    raw::TableProvider,
};
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use super::{colr, outline::Outline};

/// What a font draws for a glyph.
pub enum Glyph {
    /// A shape to fill with the text's ink. That of a space is empty.
    Outline(Outline),
    /// A picture with colours of its own, as for an emoji.
    Image(Image),
}

/// Pixels, and the transform that puts them in their place.
#[derive(Clone, Debug)]
pub struct Image {
    pub pixels: Pixmap,
    pub place: Transform,
}

impl Glyph {
    /// There is none for the font's "missing character" box, for damaged data, or for a glyph that
    /// exists only as SVG.
    pub fn load(font: &Font, id: GlyphId) -> Option<Self> {
        if id == GlyphId::NOTDEF {
            return None;
        }
        let scaler = ScalerFont::unhinted(font.clone(), None);
        let image = bitmap(font, id).or_else(|| colr::paint(&scaler, id));
        if let Some((pixels, place)) = image {
            return Some(Self::Image(Image { pixels, place }));
        }
        if scaler.outline_source().is_none() {
            // A font of bitmaps has none for its space.
            return (font.charmap().map_unicode(' ') == Some(id))
                .then(|| Self::Outline(Outline(Vec::new())));
        }
        let is_only_svg = || font.tables().svg().is_ok_and(|svg| svg.glyph_data(id).is_some());
        let outline = Outline::load(&scaler, id)?;
        (!outline.0.is_empty() || !is_only_svg()).then_some(Self::Outline(outline))
    }
}

impl Image {
    /// Halves the pixels until they are near the size at which they are drawn. Sampling them
    /// directly would skip most of them, and look ragged.
    pub fn reduced(&self) -> Self {
        let mut image = self.clone();
        let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        while image.place.get_scale().0 < 0.5 && image.pixels.width() > 1 {
            let [width, height] = [image.pixels.width(), image.pixels.height()];
            let mut half = Pixmap::new(width.div_ceil(2), height.div_ceil(2)).expect("not empty");
            let halving = Transform::from_scale(0.5, 0.5);
            half.draw_pixmap(0, 0, image.pixels.as_ref(), &paint, halving, None);
            image = Self { pixels: half, place: image.place.pre_scale(2.0, 2.0) };
        }
        image
    }
}

/// The largest of a glyph's colour bitmaps.
fn bitmap(font: &Font, id: GlyphId) -> Option<(Pixmap, Transform)> {
    let bitmap =
        font.bitmap_strikes_with(GlyphSourceOrder::COLOR_BITMAPS).select_bitmap(id, None)?;
    let Pixels::Png(png) = bitmap.pixels() else { return None };
    let (pixels, extents) = (Pixmap::decode_png(png).ok()?, bitmap.extents());
    let scale = f32::from(font.units_per_em()) / f32::from(bitmap.ppem());
    let place = Transform::from_row(scale, 0.0, 0.0, -scale, extents.x_bearing, extents.y_bearing);
    Some((pixels, place))
}
