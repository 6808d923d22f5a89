//! The keys with which a user resolves an ambiguous table.

use anyhow::{Result, bail};

use crate::files::input::excerpt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// The name of the column of times.
    pub time: Option<String>,
    /// `time_unit` and `unit` override the units in the headings.
    pub time_unit: Option<String>,
    pub unit: Option<String>,
    pub date_order: Option<DateOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl Hints {
    pub const KEYS: [&str; 4] = ["time", "time_unit", "unit", "date_order"];

    /// The error completes a sentence about the key.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match (key, value.trim()) {
            ("time", name) => self.time = Some(name.into()),
            ("time_unit", unit) => self.time_unit = Some(unit.into()),
            ("unit", unit) => self.unit = Some(unit.into()),
            ("date_order", "dmy") => self.date_order = Some(DateOrder::DayFirst),
            ("date_order", "mdy") => self.date_order = Some(DateOrder::MonthFirst),
            ("date_order", other) => bail!("must be \"dmy\" or \"mdy\", not `{}`", excerpt(other)),
            _ => bail!("is none of {}", Self::KEYS.join(", ")),
        }
        Ok(())
    }

    /// The value of each of the [`KEYS`](Self::KEYS).
    pub fn values(&self) -> [Option<&str>; 4] {
        let order = self.date_order.map(|it| if it == DateOrder::DayFirst { "dmy" } else { "mdy" });
        [self.time.as_deref(), self.time_unit.as_deref(), self.unit.as_deref(), order]
    }
}
