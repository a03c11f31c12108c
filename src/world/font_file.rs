//! A font file that the config names.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Serialize, Serializer};

/// A TrueType or OpenType file. [`formats::font::read`](crate::formats::font::read) makes one.
#[derive(Clone, PartialEq, Eq)]
pub struct FontFile {
    /// Where the file is.
    pub path: PathBuf,
    /// The family to use from a collection. The default is the family of its first font.
    pub family: Option<String>,
    /// The contents, which are empty until the file has been read. Keeping them here lets a world
    /// be drawn without touching files.
    pub bytes: Arc<Vec<u8>>,
}

impl FontFile {
    /// The unread font that `FILE` or `COLLECTION.ttc#FAMILY` names.
    pub fn named(name: &Path) -> Self {
        let is_collection = |file: &str| {
            [".ttc", ".otc"].iter().any(|ending| file.to_ascii_lowercase().ends_with(ending))
        };
        let (path, family) = match name.to_str().and_then(|name| name.rsplit_once('#')) {
            Some((file, family)) if is_collection(file) => (file.into(), Some(family.into())),
            _ => (name.into(), None),
        };
        Self { path, family, bytes: Arc::default() }
    }
}

/// Writes the name that [`FontFile::named`] reads.
impl fmt::Display for FontFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.family.iter().try_for_each(|family| write!(f, "#{family}"))
    }
}

impl fmt::Debug for FontFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "FontFile({self}, {} bytes)", self.bytes.len())
    }
}

impl Serialize for FontFile {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
