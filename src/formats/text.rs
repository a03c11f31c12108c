//! Reading a whole file.

use std::{fmt::Display, fs::File, io::Read, path::Path};

use super::{FileError, InFile};

/// The largest config or scene file, in MiB.
pub const SETTINGS_LIMIT_MIB: u64 = 16;

/// The bytes of a file that is within a limit.
pub fn read_bytes(path: &Path, limit_mib: u64) -> Result<Vec<u8>, FileError> {
    let (file, limit) = (File::open(path).in_file(path)?, limit_mib << 20);
    let length = file.metadata().in_file(path)?.len();
    let mut bytes = Vec::with_capacity(length.min(limit) as usize);
    // A pipe has no length to check beforehand.
    if length > limit || file.take(limit + 1).read_to_end(&mut bytes).in_file(path)? as u64 > limit
    {
        return Err(FileError::new(path, format!("is over the limit of {limit_mib} MiB")));
    }
    Ok(bytes)
}

/// The text of a UTF-8 file, or of a UTF-16 file with a byte order mark.
pub fn read_text(path: &Path, limit_mib: u64) -> Result<String, FileError> {
    let bytes = read_bytes(path, limit_mib)?;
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
