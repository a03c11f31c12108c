//! The error of every export.

use crate::formats::FileError;

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The format cannot hold this.
    #[error("{0}")]
    Unfit(String),
    /// The format cannot hold this with that option as it is, for the reason given.
    #[error("{1}")]
    BadOption(ExportOption, String),
    /// A file could not be written.
    #[error(transparent)]
    File(#[from] FileError),
}

/// An option of a [`WorldFormat`](super::WorldFormat) or an [`AreaFormat`](super::AreaFormat).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportOption {
    /// `side`.
    Size,
    /// `tiles`.
    Tiles,
    /// `scale`.
    Scale,
    /// `first_vnum`.
    FirstVnum,
}

impl ExportOption {
    pub(crate) fn refused(self, cause: String) -> ExportError {
        ExportError::BadOption(self, cause)
    }
}
