//! `area.json`: the source of an area, one location a line, which designers may edit.

mod read;
mod records;
mod write;

pub(super) use read::LIMIT_MIB;
pub use read::{AreaFile, parse, read};
pub(super) use write::contents_as_json;
pub use write::write;

/// The file's name in an area folder.
pub const FILE_NAME: &str = "area.json";

/// The version that this release reads and writes.
const FORMAT: u32 = 1;
