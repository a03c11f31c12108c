//! Reading a whole text file.

use std::{fmt::Display, fs::File, io::Read, path::Path};

use super::{FileError, InFile};

/// The largest config or scene file, in MiB.
pub const SETTINGS_LIMIT_MIB: u64 = 16;

/// The text of a UTF-8 file, or of a UTF-16 file with a byte order mark.
pub fn read_text(path: &Path, limit_mib: u64) -> Result<String, FileError> {
    let limit = limit_mib << 20;
    let too_large = || FileError::new(path, format!("is over the limit of {limit_mib} MiB"));
    let file = File::open(path).in_file(path)?;
    let length = file.metadata().in_file(path)?.len();
    if length > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    // A pipe has no length to check beforehand.
    if file.take(limit + 1).read_to_end(&mut bytes).in_file(path)? as u64 > limit {
        return Err(too_large());
    }
    let bytes = match String::from_utf8(bytes) {
        Ok(mut text) => {
            text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
            return Ok(text);
        }
        Err(error) => error.into_bytes(),
    };
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let offset = text.find('\u{fffd}').unwrap_or(0);
        return Err(fault_at(path, &text, offset, "the text is not UTF-8: save the file as UTF-8"));
    }
    Ok(text.into_owned())
}

/// An error on the line of a file's text that holds the byte at `offset`.
pub fn fault_at(path: &Path, text: &str, offset: usize, cause: impl Display) -> FileError {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    FileError::new(path, format!("line {line}: {cause}"))
}
