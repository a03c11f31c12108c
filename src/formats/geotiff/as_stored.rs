//! Hiding two of a TIFF's tags from the decoder.
//!
//! PhotometricInterpretation says how to display the values. The decoder refuses a palette and
//! inverts "white is zero", but heights are the values as they are stored. So it is shown "black is
//! zero" instead. It is also shown no predictor where [`undo`](super::predictor::undo) is quicker.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::tags::{Predictor, SampleFormat, Tag};

pub const WHITE_IS_ZERO: u64 = 0;
pub const BLACK_IS_ZERO: u64 = 1;
pub const RGB: u64 = 2;
pub const PALETTE: u64 = 3;

/// A TIFF file in which some tags of the first image read differently.
pub struct AsStored<R> {
    file: R,
    /// The value that the file has.
    pub photometric: u64,
    pub hides_predictor: bool,
    /// The offset of each byte that is replaced, and what it reads as.
    replaced: Vec<(u64, u8)>,
}

impl<R: Read + Seek> AsStored<R> {
    pub fn new(mut file: R) -> io::Result<Self> {
        // A directory that cannot be walked is for the decoder to report.
        let tags = Tags::read(&mut file).unwrap_or_default();
        file.rewind()?;
        let (photometric, offset) =
            tags.find(Tag::PhotometricInterpretation).unwrap_or((BLACK_IS_ZERO, 0));
        let mut replaced = Vec::from_iter(
            matches!(photometric, WHITE_IS_ZERO | PALETTE).then_some((offset, BLACK_IS_ZERO as u8)),
        );
        let predictor = tags.find(Tag::Predictor).filter(|&(predictor, _)| {
            predictor == u64::from(Predictor::FloatingPoint.to_u16())
                && tags.is_one_band_of_little_endian_f32()
        });
        replaced.extend(predictor.map(|(_, offset)| (offset, Predictor::None.to_u16() as u8)));
        Ok(Self { file, photometric, hides_predictor: predictor.is_some(), replaced })
    }
}

/// The tags of the first image that hold one number.
#[derive(Default)]
struct Tags {
    is_big_endian: bool,
    /// Each with its value, and the offset of that value's lowest byte.
    entries: Vec<(u16, u64, u64)>,
}

impl Tags {
    /// Of a tag that is repeated, the decoder takes the last.
    fn find(&self, tag: Tag) -> Option<(u64, u64)> {
        self.entries.iter().rfind(|entry| entry.0 == tag.to_u16()).map(|entry| (entry.1, entry.2))
    }

    fn is_one_band_of_little_endian_f32(&self) -> bool {
        let value = |tag| self.find(tag).map(|(value, _)| value);
        !self.is_big_endian
            && value(Tag::SamplesPerPixel).unwrap_or(1) == 1
            && value(Tag::BitsPerSample) == Some(32)
            && value(Tag::SampleFormat) == Some(SampleFormat::IEEEFP.to_u16().into())
    }

    fn read(file: &mut (impl Read + Seek)) -> io::Result<Self> {
        const SHORT: u64 = 3;
        let mut header = [0; 4];
        file.read_exact(&mut header)?;
        let (is_big_endian, is_big_tiff) = (header[0] == b'M', header.contains(&43));
        let mut number_at = |offset: u64, length: u64| {
            let bytes = &mut [0; 8][..length as usize];
            file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(bytes))?;
            if !is_big_endian {
                bytes.reverse();
            }
            io::Result::Ok(bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
        };
        // An entry is a tag, a type, a count and a value. BigTIFF widens the last two.
        let (word, count_length) = if is_big_tiff { (8, 8) } else { (4, 2) };
        let directory = number_at(word, word)?;
        let mut entries = Vec::new();
        for index in 0..number_at(directory, count_length)?.min(u16::MAX.into()) {
            let entry = directory + count_length + index * (4 + 2 * word);
            let (value, length) =
                (entry + 4 + word, if number_at(entry + 2, 2)? == SHORT { 2 } else { 4 });
            if number_at(entry + 4, word)? == 1 {
                let lowest_byte = value + if is_big_endian { length - 1 } else { 0 };
                entries.push((number_at(entry, 2)? as u16, number_at(value, length)?, lowest_byte));
            }
        }
        Ok(Self { is_big_endian, entries })
    }
}

impl<R: Read + Seek> Read for AsStored<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.file.stream_position()?;
        let length = self.file.read(buffer)?;
        for &(offset, byte) in
            self.replaced.iter().filter(|it| (start..start + length as u64).contains(&it.0))
        {
            buffer[(offset - start) as usize] = byte;
        }
        Ok(length)
    }
}

impl<R: Seek> Seek for AsStored<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
