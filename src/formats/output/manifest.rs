//! Checksums, and the manifest: a folder's list of the files that thalweg wrote there.
//!
//! A manifest is `.thalweg-KIND.sha256`, in the format of `sha256sum`. Each kind of result has its
//! own, so that a world and its web page can share a folder.

use std::{
    collections::BTreeMap,
    fmt,
    fs::{self, File},
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use flate2::CrcWriter;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::stays_inside;

const READ_BUFFER_BYTES: usize = 1 << 16;

/// A SHA-256 in hexadecimal, or a CRC-32 from the list of an export by release 0.1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum(String);

impl Checksum {
    pub const DIGITS: usize = 64;
    const CRC_DIGITS: usize = 8;

    pub fn of(bytes: impl Read) -> io::Result<Self> {
        let mut hasher = Hasher::default();
        io::copy(&mut BufReader::with_capacity(READ_BUFFER_BYTES, bytes), &mut hasher)?;
        Ok(hasher.finish())
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Hasher(Sha256::new_with_prefix(bytes)).finish()
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Self::of(File::open(path)?)
    }

    /// Whether this is the checksum of the file at `path`, whose SHA-256 is `found`.
    pub fn describes(&self, path: &Path, found: &Self) -> bool {
        let crc = || {
            let mut summed = CrcWriter::new(io::sink());
            io::copy(&mut File::open(path).ok()?, &mut summed).ok()?;
            Some(Self(format!("{:08x}", summed.crc().sum())))
        };
        self == found || self.0.len() == Self::CRC_DIGITS && crc().as_ref() == Some(self)
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Takes the checksum of what is written to it.
#[derive(Default)]
pub struct Hasher(Sha256);

impl Hasher {
    pub fn finish(self) -> Checksum {
        let digits = self.0.finalize().into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
        Checksum(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect())
    }
}

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Files by their names within a folder, each with the checksum that it was written with.
pub type Manifest = BTreeMap<PathBuf, Checksum>;

/// The name of the manifest of a kind of result.
pub fn file_name(kind: &str) -> PathBuf {
    format!(".thalweg-{kind}.sha256").into()
}

/// The name of the list that release 0.1 kept for the kinds `terrain`, `tiled` and `hexagon`.
pub fn released_name(kind: &str) -> PathBuf {
    format!(".{kind}-files").into()
}

/// Reads a folder's manifest. What is missing or damaged proves nothing, which is the safe side.
pub fn read(folder: &Path, kind: &str) -> Manifest {
    let entry = |line: &str| {
        let (checksum, name) = line.split_once(' ')?;
        let name = PathBuf::from(name.strip_prefix(' ').unwrap_or(name));
        stays_inside(&name).then(|| (name, Checksum(checksum.into())))
    };
    let paths = [released_name(kind), file_name(kind)].map(|name| folder.join(name));
    let texts = paths.iter().filter(|it| it.is_file()).filter_map(|it| fs::read_to_string(it).ok());
    texts.flat_map(|text| Vec::from_iter(text.lines().filter_map(entry))).collect()
}

pub fn write(
    out: &mut impl Write,
    files: &mut dyn Iterator<Item = (&PathBuf, &Checksum)>,
) -> io::Result<()> {
    for (name, checksum) in files {
        writeln!(out, "{checksum}  {}", name.display())?;
    }
    Ok(())
}
