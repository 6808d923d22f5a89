//! How much of an earlier run's results a run may replace.

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum MayReplace {
    Nothing,
    /// What a killed run wrote after its last checkpoint, which is the one being resumed.
    UnsavedEnd,
    /// `--overwrite`.
    Anything,
}
