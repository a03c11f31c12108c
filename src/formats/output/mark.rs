//! The mark by which a picture or a trace proves that it is as thalweg wrote it.
//!
//! The mark is the checksum of all the bytes before it. It stands just before the bytes that end
//! the file, in a place that the format's readers pass over.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
};

use flate2::Crc;

use super::manifest::{Checksum, Hasher};

/// The formats that carry a mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// In a `tEXt` chunk.
    Png,
    /// In a comment segment.
    Jpeg,
    /// In a comment.
    Svg,
    /// As the field `sha256` of the last line.
    Trace,
}

impl Mark {
    /// The bytes with which every file of the format ends.
    fn ending(self) -> &'static [u8] {
        match self {
            Self::Png => b"\0\0\0\0IEND\xae\x42\x60\x82",
            Self::Jpeg => b"\xff\xd9",
            Self::Svg => b"</svg>\n",
            Self::Trace => b"}\n",
        }
    }

    /// The mark, then the format's ending.
    fn tail(self, checksum: &str) -> Vec<u8> {
        let comment = format!("thalweg sha256 {checksum}");
        let mark = match self {
            Self::Png => {
                let (chunk, mut crc) = (format!("tEXtComment\0{comment}"), Crc::new());
                crc.update(chunk.as_bytes());
                let length = (chunk.len() - "tEXt".len()) as u32;
                [&length.to_be_bytes(), chunk.as_bytes(), &crc.sum().to_be_bytes()].concat()
            }
            Self::Jpeg => {
                let length = (size_of::<u16>() + comment.len()) as u16;
                [b"\xff\xfe", &length.to_be_bytes(), comment.as_bytes()].concat()
            }
            Self::Svg => format!("<!-- {comment} -->\n").into(),
            Self::Trace => format!(r#","sha256":"{checksum}""#).into(),
        };
        [&mark, self.ending()].concat()
    }

    /// Passes on what `write` writes, and puts the mark in.
    pub fn write(
        self,
        out: impl Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let ending = self.ending();
        let mut body = Body { out, hasher: Hasher::default(), held: Vec::new(), ending };
        let mut buffered = BufWriter::new(&mut body);
        write(&mut buffered)?;
        buffered.flush()?;
        drop(buffered);
        let Body { mut out, hasher, held, .. } = body;
        // A trace of no frames has no line to mark.
        out.write_all(&if held == ending { self.tail(&hasher.finish().to_string()) } else { held })
    }

    /// Whether a file carries a mark, and has not changed since it was made.
    pub fn proves(path: &Path) -> bool {
        let all = [Self::Png, Self::Jpeg, Self::Svg, Self::Trace];
        all.iter().any(|mark| mark.is_intact(path).unwrap_or(false))
    }

    fn is_intact(self, path: &Path) -> io::Result<bool> {
        let mut tail = self.tail(&"0".repeat(Checksum::DIGITS));
        let mut file = File::open(path)?;
        let body_length = file.seek(SeekFrom::End(-(tail.len() as i64)))?;
        file.read_exact(&mut tail)?;
        file.rewind()?;
        Ok(tail.ends_with(self.ending())
            && tail == self.tail(&Checksum::of(file.take(body_length))?.to_string()))
    }
}

/// Hashes and passes on all but the last bytes, which may turn out to be the ending.
struct Body<W> {
    out: W,
    hasher: Hasher,
    held: Vec<u8>,
    ending: &'static [u8],
}

impl<W: Write> Write for Body<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.extend(bytes);
        let ready = self.held.len().saturating_sub(self.ending.len());
        self.hasher.write_all(&self.held[..ready])?;
        self.out.write_all(&self.held[..ready])?;
        self.held.drain(..ready);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
