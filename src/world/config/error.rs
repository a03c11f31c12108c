//! The error for a config that cannot be used.

/// A key whose value cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {cause}")]
pub struct ConfigError {
    /// The key, as `section.key` or `place.river[0].path`.
    pub key: String,
    /// What is wrong, and what would do.
    pub cause: String,
}

impl ConfigError {
    /// An error in `key`.
    pub(crate) fn new(key: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { key: key.into(), cause: cause.into() }
    }
}
