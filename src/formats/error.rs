//! The error of every reader and writer.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

/// Something wrong with a file: which file, then the place, the cause and the fix.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file at fault.
    pub path: PathBuf,
    /// What is wrong, in words for the user.
    pub cause: String,
    kind: FileErrorKind,
}

/// The sorts of [`FileError`] that a caller may want to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// Writing would replace what may be the user's work. With `force` it goes ahead.
    InTheWay,
    /// Any other.
    Other,
}

impl FileError {
    /// An error in the file at `path`.
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string(), kind: FileErrorKind::Other }
    }

    /// The same, for a refusal that `force` overrules.
    pub(crate) fn in_the_way(path: &Path, cause: impl Display) -> Self {
        Self { kind: FileErrorKind::InTheWay, ..Self::new(path, cause) }
    }

    /// What sort of error it is.
    pub fn kind(&self) -> FileErrorKind {
        self.kind
    }
}

/// Something wrong in a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}{}: {cause}", column.map_or(String::new(), |it| format!(", column {it}")))]
pub struct LineError {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, where it is known.
    pub column: Option<usize>,
    /// What is wrong, in words for the user.
    pub cause: String,
}

/// Names the file that a failure concerns.
pub trait InFile<T> {
    /// Turns the error into a [`FileError`] for `path`.
    fn in_file(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError::new(path, cause))
    }
}
