//! The heading of a column of probe readings.

/// One column of readings: a probe, or one component of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// The probe's name, with a suffix such as `_x` if it has several components.
    pub name: String,
    /// An SI unit, such as `m/s`.
    pub unit: &'static str,
}
