//! Turns a line of text into glyphs, in their order from left to right.
//!
//! The line is split into runs of one direction (Unicode's bidirectional algorithm), one script
//! and one font, and HarfRust shapes each run.

use std::ops::Range;

use harfrust::{Buffer, BufferFlags, Direction, Feature, Script, ShapeOptions, ShaperFont, Tag};
use rustc_hash::FxHashMap;
use skrifa::font::Font;
use tiny_skia::Transform;
use unicode_bidi::ParagraphBidiInfo;
use unicode_segmentation::UnicodeSegmentation;

use super::{faces::is_colour, glyph::Glyph};

/// The scripts whose letters stand apart. Any other may join its letters, as Arabic and Devanagari
/// do, so its letters are never spaced out or turned one by one.
const SEPARATE_SCRIPTS: [Script; 11] = [
    Script::LATIN,
    Script::GREEK,
    Script::CYRILLIC,
    Script::ARMENIAN,
    Script::GEORGIAN,
    Script::HEBREW,
    Script::HAN,
    Script::HIRAGANA,
    Script::KATAKANA,
    Script::BOPOMOFO,
    Script::HANGUL,
];
/// The variation selector that asks for the character before it as an emoji.
const AS_EMOJI: char = '\u{fe0f}';

/// A line of shaped text. Lengths are in ems, and y grows upward.
#[derive(Default)]
pub struct ShapedLine {
    pub clusters: Vec<Cluster>,
    /// The characters that no font can draw, each after its place in the text.
    pub missing: Vec<(usize, char)>,
    /// Whether the line runs from left to right, all in the first font of the fallback order.
    pub is_simple: bool,
}

/// Glyphs that move as one: a letter with its marks, or a whole run of a joined script.
pub struct Cluster {
    /// Each glyph, with its place relative to the cluster's start.
    pub glyphs: Vec<(Glyph, Transform)>,
    pub advance: f32,
    pub is_joined: bool,
}

/// A stretch of the line in one script and one font.
struct Run<'a> {
    bytes: Range<usize>,
    script: Script,
    font: &'a Font,
}

/// Shapes a line. Text that will be spaced out (`is_tracked`) gets no optional ligatures.
pub fn shape_line(text: &str, fonts: &[Font], is_tracked: bool) -> ShapedLine {
    let mut line = ShapedLine { is_simple: true, ..ShapedLine::default() };
    if text.is_empty() {
        return line;
    }
    let bidi = ParagraphBidiInfo::new(text, None);
    let (levels, stretches) = bidi.visual_runs(0..text.len());
    for stretch in stretches {
        let is_rtl = levels[stretch.start].is_rtl();
        let mut runs = runs(text, stretch, fonts);
        if is_rtl {
            runs.reverse();
        }
        for run in runs {
            line.is_simple &= !is_rtl && std::ptr::eq(run.font, &fonts[0]);
            line.append(text, &run, is_rtl, is_tracked);
        }
    }
    line
}

impl ShapedLine {
    fn append(&mut self, text: &str, run: &Run, is_rtl: bool, is_tracked: bool) {
        let is_joined = !SEPARATE_SCRIPTS.contains(&run.script);
        // Emoji fonts make flags and families from ligatures.
        let has_ligatures = !is_tracked || is_joined || is_colour(run.font);
        let buffer = shape_run(text, run, is_rtl, has_ligatures);
        let em_per_unit = 1.0 / f32::from(run.font.units_per_em());
        let mut current = None;
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let start = if is_joined { run.bytes.start } else { info.cluster as usize };
            if current.replace(start) != Some(start) {
                self.clusters.push(Cluster { glyphs: Vec::new(), advance: 0.0, is_joined });
            }
            let cluster = self.clusters.last_mut().expect("one has been pushed");
            let [x, y] = [position.x_offset, position.y_offset].map(|it| it as f32 * em_per_unit);
            let place = Transform::from_scale(em_per_unit, em_per_unit)
                .post_translate(cluster.advance + x, y);
            cluster.advance += position.x_advance as f32 * em_per_unit;
            match Glyph::load(run.font, info.glyph_id.into()) {
                Some(glyph) => cluster.glyphs.push((glyph, place)),
                None => {
                    let at = run.bytes.start + info.cluster as usize;
                    self.missing
                        .extend(missing_character(&text[at..], run.font).map(|it| (at, it)));
                }
            }
        }
    }
}

/// The character to blame for a missing glyph at the start of `text`: a letter, or a mark on it.
fn missing_character(text: &str, font: &Font) -> Option<char> {
    let grapheme = text.graphemes(true).next()?;
    grapheme.chars().find(|&it| !has_character(font, it)).or(grapheme.chars().next())
}

fn shape_run(text: &str, run: &Run, is_rtl: bool, has_ligatures: bool) -> Buffer {
    let mut buffer = Buffer::new();
    buffer.push_str(&text[run.bytes.clone()]);
    // Letters still take their joined forms where the font changes inside a word.
    buffer.set_pre_context(&text[..run.bytes.start]);
    buffer.set_post_context(&text[run.bytes.end..]);
    buffer.set_script(Some(run.script));
    buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
    buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
    let off = [b"liga", b"clig"].map(|tag| Feature::new(Tag::new(tag), 0, ..));
    let options = ShapeOptions::new().features(if has_ligatures { &[] } else { &off });
    harfrust::shape(&ShaperFont::new(run.font), &mut buffer, options)
        .expect("the buffer holds text and has a direction");
    buffer
}

/// Splits a stretch of one direction by script and by font.
///
/// Spaces, digits and punctuation take the script of the letter before them. With no letter they
/// count as Latin, so that figures never come from a font of emoji.
fn runs<'a>(text: &str, stretch: Range<usize>, fonts: &'a [Font]) -> Vec<Run<'a>> {
    let part = &text[stretch.clone()];
    let mut script = part.chars().find_map(own_script).unwrap_or(Script::LATIN);
    let mut preferred = FxHashMap::default();
    let mut runs: Vec<Run> = Vec::new();
    for (offset, grapheme) in part.grapheme_indices(true) {
        script = grapheme.chars().find_map(own_script).unwrap_or(script);
        let preferred =
            preferred.entry(script.tag()).or_insert_with(|| font_of_script(text, script, fonts));
        let font = font_of_grapheme(grapheme, script, *preferred, fonts);
        let bytes = stretch.start + offset..stretch.start + offset + grapheme.len();
        match runs.last_mut() {
            Some(run) if run.script == script && std::ptr::eq(run.font, font) => {
                run.bytes.end = bytes.end;
            }
            _ => runs.push(Run { bytes, script, font }),
        }
    }
    runs
}

/// The first font that has all the line's letters of a script, so that no word changes its font.
fn font_of_script<'a>(text: &str, script: Script, fonts: &'a [Font]) -> Option<&'a Font> {
    let mut letters: Vec<_> = text.chars().filter(|&it| own_script(it) == Some(script)).collect();
    if letters.is_empty() {
        letters.push('A');
    }
    fonts.iter().find(|font| letters.iter().all(|&letter| has_character(font, letter)))
}

/// The `preferred` font if it can draw a whole grapheme, or else the first that can.
fn font_of_grapheme<'a>(
    grapheme: &str,
    script: Script,
    preferred: Option<&'a Font>,
    fonts: &'a [Font],
) -> &'a Font {
    let for_emoji = fonts.iter().filter(|font| grapheme.contains(AS_EMOJI) && is_colour(font));
    // The shaper composes accents and hides joiners, so it may need less than every character.
    let can_draw = |font: &&Font| {
        grapheme.chars().all(|it| has_character(font, it)) || {
            let run = Run { bytes: 0..grapheme.len(), script, font };
            shape_run(grapheme, &run, false, true).glyph_infos().iter().all(|it| it.glyph_id != 0)
        }
    };
    let mut in_order = for_emoji.chain(preferred).chain(fonts);
    // If none can, the one with most of its characters shows best which is missing.
    let count = |font: &&Font| grapheme.chars().filter(|&it| has_character(font, it)).count();
    in_order.find(can_draw).or_else(|| fonts.iter().max_by_key(count)).unwrap_or(&fonts[0])
}

fn has_character(font: &Font, character: char) -> bool {
    font.charmap().map_unicode(character).is_some_and(|glyph| glyph.to_u32() != 0)
}

/// A character's script, unless all scripts share it.
fn own_script(character: char) -> Option<Script> {
    let script = harfrust::unicode::script(character.into());
    (![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script)).then_some(script)
}
