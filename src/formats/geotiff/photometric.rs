//! Hiding a TIFF's PhotometricInterpretation from the decoder.
//!
//! That tag says how to display the values. The decoder refuses a palette and inverts "white is
//! zero", but heights are the values as they are stored. So it is shown "black is zero" instead.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::tags::Tag;

pub const WHITE_IS_ZERO: u64 = 0;
pub const BLACK_IS_ZERO: u64 = 1;
pub const RGB: u64 = 2;
pub const PALETTE: u64 = 3;

/// A TIFF file in which the first image's tag may read as [`BLACK_IS_ZERO`].
pub struct AsStored<R> {
    file: R,
    /// The value that the file has.
    pub photometric: u64,
    /// The offset of the value's lowest byte, if it is replaced.
    replaced_at: Option<u64>,
}

impl<R: Read + Seek> AsStored<R> {
    pub fn new(mut file: R) -> io::Result<Self> {
        // A directory that cannot be walked is for the decoder to report.
        let (photometric, offset) = find_tag(&mut file).unwrap_or((BLACK_IS_ZERO, 0));
        file.rewind()?;
        let replaced_at = matches!(photometric, WHITE_IS_ZERO | PALETTE).then_some(offset);
        Ok(Self { file, photometric, replaced_at })
    }
}

/// The tag's value, and the offset of its lowest byte.
fn find_tag(file: &mut (impl Read + Seek)) -> io::Result<(u64, u64)> {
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
    for index in 0..number_at(directory, count_length)?.min(u16::MAX.into()) {
        let entry = directory + count_length + index * (4 + 2 * word);
        if number_at(entry, 2)? == u64::from(Tag::PhotometricInterpretation.to_u16()) {
            let (value, length) =
                (entry + 4 + word, if number_at(entry + 2, 2)? == SHORT { 2 } else { 4 });
            return Ok((
                number_at(value, length)?,
                value + if is_big_endian { length - 1 } else { 0 },
            ));
        }
    }
    Err(io::ErrorKind::NotFound.into())
}

impl<R: Read + Seek> Read for AsStored<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(offset) = self.replaced_at else { return self.file.read(buffer) };
        let start = self.file.stream_position()?;
        let length = self.file.read(buffer)?;
        if (start..start + length as u64).contains(&offset) {
            buffer[(offset - start) as usize] = BLACK_IS_ZERO as u8;
        }
        Ok(length)
    }
}

impl<R: Seek> Seek for AsStored<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
