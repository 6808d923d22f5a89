//! How much of an earlier run's results a run may replace.

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum MayReplace {
    Nothing,
    /// The run may replace what a killed run wrote after the checkpoint that is being resumed.
    UnsavedEnd,
    /// The user gave `--overwrite`.
    Anything,
}
