//! ESRI and GRASS ASCII grids: a header of keys and values, then the heights, north first.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read},
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Contents, Input, Transform, Unit, plain};
use crate::grid::{Raster, Size};

const ESRI_KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
const GRASS_KEYS: [&str; 9] =
    ["north", "south", "east", "west", "rows", "cols", "null", "type", "multiplier"];
/// GRASS's word for no-data, unless the header gives another.
const GRASS_NULL: &[u8] = b"*";
const LONGEST_WORD: usize = 400;
/// A value and the space after it take two bytes.
const MOST_CELLS_A_BYTE: f64 = 0.5;

/// Whether a file with this extension and these first bytes is meant as a grid.
pub fn is_one(extension: &str, start: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0.to_lowercase();
    let first_word = text.trim_start().split([' ', '\t', ':']).next().unwrap_or_default();
    // Other programs give `.asc` to lists of points, and `ncols` stands in other formats' headers.
    let is_key = ESRI_KEYS.contains(&first_word) || GRASS_KEYS.contains(&first_word);
    is_key || extension == "asc" && text.contains("cols")
}

pub fn read(input: Input) -> Result<Contents, String> {
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(input.open()?);
    let mut words = Words::new(text)?;
    let header = Header::read(&mut words)?;
    let [width, height] = header.sides()?;
    let transform = header.transform([width, height])?;
    let size = input.admit_size(width, height, MOST_CELLS_A_BYTE)?;
    let values = read_values(&mut words, size, &header)?;
    let unit = Unit::Heights { scale: header.get("multiplier").unwrap_or(1.0), offset: 0.0 };
    let mut contents = Contents { transform: Some(transform), ..Contents::unplaced(values, unit) };
    contents.is_in_degrees = header.is_in_degrees;
    Ok(contents)
}

fn read_values(
    words: &mut Words<impl Read>,
    size: Size,
    header: &Header,
) -> Result<Raster<f32>, String> {
    let no_data = header.get("nodata_value").or(header.get("null")).map(|value| value as f32);
    let mut values = Vec::with_capacity(size.count());
    let (first_line, mut first_row) = (words.line, 0);
    let mut last_line = first_line;
    let mut line_count = 1;
    let mut commas = Commas::default();
    while !words.word.is_empty() {
        if values.len() == size.count() {
            return Err(words.fault(&format!("is one value more than the header's {size} cells")));
        }
        let value = if header.is_null(words) { f32::NAN } else { words.number()? as f32 };
        commas.see(words);
        values.push(if Some(value) == no_data { f32::NAN } else { value });
        first_row += usize::from(words.line == first_line);
        line_count += usize::from(words.line != std::mem::replace(&mut last_line, words.line));
        words.advance()?;
    }
    if values.len() < size.count() {
        let (found, needed) = (values.len(), size.count());
        return Err(format!("ends after {found} values, but its {size} cells need {needed}"));
    }
    if let Commas::Doubtful(fault) = commas {
        return Err(fault);
    }
    // Rows may wrap anywhere, but this shape means a slip that would shear the land.
    if size.width() != size.height() && (first_row, line_count) == (size.height(), size.width()) {
        let [columns, rows] = header.side_keys();
        return Err(format!(
            "has {line_count} rows of {first_row} values: swap {columns} and {rows}, or put each row \
             on one line"
        ));
    }
    Ok(Raster::from_vec(size, values))
}

/// What the commas among the values so far can be.
#[derive(Default)]
enum Commas {
    #[default]
    Absent,
    /// All could be grouping thousands. This tells the user of the first.
    Doubtful(String),
    Decimal,
}

impl Commas {
    fn see(&mut self, words: &Words<impl Read>) {
        let digits = words.word.strip_prefix(b"-").unwrap_or(&words.word);
        let Some(comma) = digits.iter().position(|&byte| byte == b',') else { return };
        if !(1..=3).contains(&comma) || digits.len() != comma + 4 || digits[0] == b'0' {
            *self = Self::Decimal;
        } else if matches!(self, Self::Absent) {
            let doubt = "may have thousands or decimals: save the file with neither as a comma";
            *self = Self::Doubtful(words.fault(doubt));
        }
    }
}

#[derive(Default)]
struct Header {
    numbers: BTreeMap<&'static str, f64>,
    is_grass: bool,
    /// GRASS's word for no-data, if that is not a number.
    null: Option<Vec<u8>>,
    /// Whether GRASS's bounds are written as longitudes and latitudes.
    is_in_degrees: bool,
}

impl Header {
    fn read(words: &mut Words<impl Read>) -> Result<Self, String> {
        let mut header = Self::default();
        let is_value =
            |header: &Self, words: &Words<_>| words.number().is_ok() || header.is_null(words);
        while !words.word.is_empty() && (header.numbers.is_empty() || !is_value(&header, words)) {
            // GRASS puts a colon after each key, with or without spaces around it.
            let end = words.word.iter().position(|&byte| byte == b':').unwrap_or(words.word.len());
            let name = String::from_utf8_lossy(&words.word[..end]).to_lowercase();
            let name = name.replace("centre", "center");
            let name = if name == "nodata" { "nodata_value" } else { &name };
            header.is_grass |= header.numbers.is_empty() && GRASS_KEYS.contains(&name);
            let keys: &[_] = if header.is_grass { &GRASS_KEYS } else { &ESRI_KEYS };
            let Some(&key) = keys.iter().find(|&&key| key == name) else {
                let keys = keys.join(", ");
                return Err(words.fault(&format!("is not a height or a header key ({keys})")));
            };
            if header.numbers.contains_key(key) {
                return Err(words.fault("is given twice"));
            }
            words.skip(end)?;
            if words.word.starts_with(b":") {
                words.skip(1)?;
            }
            let value = header.read_value(key, words)?;
            header.numbers.insert(key, value);
            words.advance()?;
        }
        Ok(header)
    }

    /// The number after a key, or NaN where a word may stand there.
    fn read_value(&mut self, key: &str, words: &Words<impl Read>) -> Result<f64, String> {
        words.number().or_else(|fault| match key {
            "type" => Ok(f64::NAN),
            "null" => {
                self.null = Some(words.word.clone());
                Ok(f64::NAN)
            }
            "north" | "south" | "east" | "west" => {
                self.is_in_degrees = true;
                degrees(&String::from_utf8_lossy(&words.word)).ok_or(fault)
            }
            _ => Err(fault),
        })
    }

    fn is_null(&self, words: &Words<impl Read>) -> bool {
        self.is_grass && words.word == self.null.as_deref().unwrap_or(GRASS_NULL)
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.numbers.get(key).copied()
    }

    fn need(&self, key: &str) -> Result<f64, String> {
        self.get(key).ok_or_else(|| format!("has no {key} in its header"))
    }

    fn side_keys(&self) -> [&'static str; 2] {
        if self.is_grass { ["cols", "rows"] } else { ["ncols", "nrows"] }
    }

    fn sides(&self) -> Result<[usize; 2], String> {
        let [width, height] = self.side_keys().map(|key| match self.need(key)? {
            side if side >= 0.0 && side.fract() == 0.0 => Ok(side as usize),
            side => Err(format!("{key} is {side}, which is not a number of cells")),
        });
        Ok([width?, height?])
    }

    fn transform(&self, [columns, rows]: [usize; 2]) -> Result<Transform, String> {
        if self.is_grass {
            let (west, north) = (self.need("west")?, self.need("north")?);
            let (across, down) = (self.need("east")? - west, north - self.need("south")?);
            // A region that crosses the antimeridian ends at a western longitude.
            let across = if self.is_in_degrees && across <= 0.0 { across + 360.0 } else { across };
            if !(across > 0.0 && down > 0.0) {
                return Err("must have east above west and north above south in its header".into());
            }
            let step = [across / columns as f64, -down / rows as f64];
            return Ok(Transform { corner: [west, north], step });
        }
        let side = |key| match self.get(key).or(self.get("cellsize")) {
            Some(side) if side > 0.0 => Ok(side),
            Some(side) => Err(format!("has a cell size of {side}, which must be above 0")),
            None => Err("has neither cellsize nor dx and dy in its header".to_owned()),
        };
        let (width, height) = (side("dx")?, side("dy")?);
        let start = |corner, centre, side: f64| {
            self.get(corner).or(self.get(centre).map(|centre| centre - side / 2.0)).unwrap_or(0.0)
        };
        let west = start("xllcorner", "xllcenter", width);
        let north = start("yllcorner", "yllcenter", height) + height * rows as f64;
        Ok(Transform { corner: [west, north], step: [width, -height] })
    }
}

/// An angle as GRASS writes it, such as `45:30:15N` or `7W`.
fn degrees(text: &str) -> Option<f64> {
    let sign = if text.ends_with(['S', 'W', 's', 'w']) { -1.0 } else { 1.0 };
    let parts = text.strip_suffix(['N', 'S', 'E', 'W', 'n', 's', 'e', 'w'])?.split(':');
    let parts =
        parts.zip([1.0, 60.0, 3600.0]).map(|(part, per)| Some(part.parse::<f64>().ok()? / per));
    Some(sign * parts.sum::<Option<f64>>()?)
}

/// The words of a file that may be far larger than the grid in it, one at a time.
struct Words<R> {
    text: BufReader<R>,
    /// Empty at the end of the file.
    word: Vec<u8>,
    line: usize,
    previous: u8,
}

impl<R: Read> Words<R> {
    fn new(text: R) -> Result<Self, String> {
        let text = BufReader::with_capacity(1 << 16, text);
        let mut words = Self { text, word: Vec::new(), line: 1, previous: 0 };
        words.advance()?;
        Ok(words)
    }

    fn advance(&mut self) -> Result<(), String> {
        self.word.clear();
        loop {
            let bytes = self.text.fill_buf().map_err(plain)?;
            let mut used = 0;
            for &byte in bytes {
                // 0x1a ends files from DOS.
                if !matches!(byte, b' ' | b'\t'..=b'\r' | b';' | 0x1a) {
                    self.word.push(byte);
                } else if !self.word.is_empty() {
                    break;
                }
                self.line += usize::from(byte == b'\r' || byte == b'\n' && self.previous != b'\r');
                self.previous = byte;
                used += 1;
            }
            let is_whole = used < bytes.len() || bytes.is_empty();
            self.text.consume(used);
            if self.word.len() > LONGEST_WORD {
                return Err(self.not_a_number());
            }
            if is_whole {
                return Ok(());
            }
        }
    }

    /// Drops the first bytes of the word, and goes on to the next if none are left.
    fn skip(&mut self, bytes: usize) -> Result<(), String> {
        self.word.drain(..bytes);
        if self.word.is_empty() { self.advance() } else { Ok(()) }
    }

    fn number(&self) -> Result<f64, String> {
        let word = std::str::from_utf8(&self.word).unwrap_or_default();
        // ArcGIS writes the decimal comma of its locale.
        word.parse()
            .or_else(|_| word.replacen(',', ".", 1).parse())
            .map_err(|_| self.not_a_number())
    }

    fn not_a_number(&self) -> String {
        self.fault("is not a number: values are separated by spaces")
    }

    fn fault(&self, what: &str) -> String {
        let word: String = String::from_utf8_lossy(&self.word).chars().take(24).collect();
        format!("line {}: {word:?} {what}", self.line)
    }
}
