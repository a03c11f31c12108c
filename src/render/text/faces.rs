//! Opening fonts, and ranking their faces for each style of lettering.

use std::sync::{Arc, LazyLock};

use skrifa::{
    font::{self, Format, attribute::Style},
    raw::types::NameId,
};

use crate::world::FontFile;

/// The slant that stands in for italics in a variable font, in degrees. CSS uses the same.
const OBLIQUE_DEG: f32 = -14.0;

/// A style of lettering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// Upright.
    Regular,
    /// Sloping, which maps keep for water.
    Italic,
    /// Upright and heavier.
    Bold,
}

/// Why a file cannot be used as a font.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FontFault {
    /// It is some other kind of file, or is cut short.
    #[error("is not a whole TrueType or OpenType font: give a .ttf, .otf or .ttc file")]
    NotAFont,
    /// It is compressed for browsers.
    #[error("is a compressed web font: give the .ttf or .otf file of the same font")]
    WebFont,
    /// The collection has no family of the given name. These are the ones that it has.
    #[error("has no family of that name: after the # write one of {}", .0.join(", "))]
    NoSuchFamily(Vec<String>),
}

impl Face {
    /// Every face.
    pub const ALL: [Self; 3] = [Self::Regular, Self::Italic, Self::Bold];

    /// The built-in OpenType file: Libertinus Serif (SIL Open Font License; see `LICENSE-FONT`).
    pub fn built_in_file(self) -> &'static [u8] {
        match self {
            Self::Regular => include_bytes!(concat!(env!("OUT_DIR"), "/LibertinusSerif-Regular")),
            Self::Italic => include_bytes!(concat!(env!("OUT_DIR"), "/LibertinusSerif-Italic")),
            Self::Bold => include_bytes!(concat!(env!("OUT_DIR"), "/LibertinusSerif-Semibold")),
        }
    }

    /// The weight, on the scale of OpenType and CSS.
    pub fn weight(self) -> f32 {
        if self == Self::Bold { 600.0 } else { 400.0 }
    }

    /// The fonts to try in turn for this face: the user's families in their order, each with its
    /// closest face first, and then the built-in ones. No font is left out, so every face can
    /// draw the same characters.
    pub(super) fn fallback_order(self, own: &[font::Font]) -> Vec<font::Font> {
        static BUILT_IN: LazyLock<[font::Font; 3]> = LazyLock::new(|| {
            Face::ALL.map(|face| font::Font::new(face.built_in_file(), 0).expect("it is sound"))
        });
        let families: Vec<_> = own.iter().map(family_name).collect();
        let mut own = own.to_vec();
        own.sort_by_cached_key(|font| {
            let family = family_name(font);
            (families.iter().position(|other| *other == family), self.mismatch(font))
        });
        let others = Self::ALL.into_iter().filter(|&face| face != self);
        let built_in = [self].into_iter().chain(others).map(|it| BUILT_IN[it as usize].clone());
        own.iter().map(|font| self.instance(font)).chain(built_in).collect()
    }

    /// How badly a font suits this face. As in CSS, width matters most, then slant, then weight.
    fn mismatch(self, font: &font::Font) -> (bool, bool, u32) {
        let attributes = font.default_attributes();
        (
            attributes.width.ratio() != 1.0,
            (attributes.style != Style::Normal) != (self == Self::Italic),
            (attributes.weight.value() - self.weight()).abs() as u32,
        )
    }

    /// Sets those axes of weight and slant that a variable font has.
    fn instance(self, font: &font::Font) -> font::Font {
        let mut axes = vec![("wght", self.weight())];
        if self == Self::Italic {
            axes.extend([("ital", 1.0), ("slnt", OBLIQUE_DEG)]);
        }
        font.instance_builder().variations(axes).build()
    }
}

/// Checks that a file holds a font that can be drawn.
pub fn check_font(file: &FontFile) -> Result<(), FontFault> {
    open(file).map(drop)
}

/// The file's one font, or those of the chosen family in a collection.
pub(super) fn open(file: &FontFile) -> Result<Vec<font::Font>, FontFault> {
    if file.bytes.starts_with(b"wOF") {
        return Err(FontFault::WebFont);
    }
    let format = Format::new(&file.bytes).filter(Format::is_sfnt).ok_or(FontFault::NotAFont)?;
    let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = file.bytes.clone();
    let font = |index| font::Font::new(bytes.clone(), index).filter(is_drawable);
    let mut fonts: Vec<_> = (0..format.num_fonts()).map_while(font).collect();
    let mut families: Vec<_> = fonts.iter().map(family_name).collect();
    let first = families.first().ok_or(FontFault::NotAFont)?;
    let wanted = file.family.as_ref().unwrap_or(first).trim().to_lowercase();
    fonts.retain(|font| family_name(font).to_lowercase() == wanted);
    if fonts.is_empty() {
        families.sort();
        families.dedup();
        return Err(FontFault::NoSuchFamily(families));
    }
    Ok(fonts)
}

fn is_drawable(font: &font::Font) -> bool {
    let has_shapes = font.outline_glyphs().source().is_some() || is_colour(font);
    has_shapes && font.units_per_em() > 0 && font.charmap().has_unicode()
}

/// Whether a font has glyphs in colour, as fonts of emoji do.
pub(super) fn is_colour(font: &font::Font) -> bool {
    let bitmaps = font.bitmap_strikes_with(skrifa::GlyphSourceOrder::COLOR_BITMAPS);
    !font.color_glyphs().is_empty() || !bitmaps.is_empty()
}

fn family_name(font: &font::Font) -> String {
    let name = |id| Some(font.names().get(id)?.english_or_first()?.name().to_string());
    name(NameId::TYPOGRAPHIC_FAMILY_NAME).or_else(|| name(NameId::FAMILY_NAME)).unwrap_or_default()
}
