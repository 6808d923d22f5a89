//! Why a scene can't be read or used.

/// The result of reading, changing or checking a scene.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a scene can't be read or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is missing, too large or wrong. The message names the file, the cause and, in a scene
    /// file, the line.
    #[error("{0}")]
    File(String),
    /// A value is out of range, or doesn't agree with another one.
    #[error("`{key}` {cause}")]
    Invalid {
        /// The value's key, as a scene file spells it, such as `solid.0.density`.
        key: String,
        /// The rest of a sentence that begins with the key.
        cause: String,
    },
    /// The scene is sound, but a setting or a track that was added to it is not.
    #[error("{0}")]
    Setting(String),
}

impl Error {
    pub(super) fn file(error: anyhow::Error) -> Self {
        Self::File(format!("{error:#}"))
    }

    pub(super) fn invalid(key: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Invalid { key: key.into(), cause: cause.into() }
    }
}
