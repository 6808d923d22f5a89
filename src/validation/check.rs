//! One row of the table: a quantity, what it should be, and what it was.

pub struct Check {
    pub quantity: String,
    pub unit: &'static str,
    pub expected: f64,
    pub measured: f64,
    pub tolerance: Tolerance,
}

#[derive(Clone, Copy)]
pub enum Tolerance {
    /// Of the expected value.
    Share(f64),
    /// In the quantity's unit.
    Amount(f64),
    /// Worth knowing, but there is no target for it.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    Fail,
    NotJudged,
}

impl Check {
    pub fn new(
        quantity: impl Into<String>,
        unit: &'static str,
        expected: f64,
        measured: f64,
        tolerance: Tolerance,
    ) -> Self {
        Self { quantity: quantity.into(), unit, expected, measured, tolerance }
    }

    /// What could not be measured is NaN, and fails.
    pub fn verdict(&self) -> Verdict {
        let allowed = match self.tolerance {
            Tolerance::Share(share) => share * self.expected.abs(),
            Tolerance::Amount(amount) => amount,
            Tolerance::None => return Verdict::NotJudged,
        };
        if (self.measured - self.expected).abs() <= allowed { Verdict::Pass } else { Verdict::Fail }
    }

    pub fn heading() -> String {
        columns(["quantity", "expected", "measured", "tolerance", "verdict"])
    }

    pub fn row(&self) -> String {
        let with_unit = |number: String| format!("{number} {}", self.unit);
        let (expected, measured) = (self.expected, self.measured);
        let digits = match self.unit {
            "%" => 1,
            _ => {
                (3.0 - expected.abs().max(measured.abs()).log10().floor()).clamp(0.0, 4.0) as usize
            }
        };
        let tolerance = match self.tolerance {
            Tolerance::Share(share) => format!("{} %", (100.0 * share) as f32),
            Tolerance::Amount(amount) => with_unit(amount.to_string()),
            Tolerance::None => "-".into(),
        };
        let verdict = match self.verdict() {
            Verdict::Pass => "pass",
            Verdict::Fail => "FAIL",
            Verdict::NotJudged => "-",
        };
        columns([
            &self.quantity,
            &with_unit(if expected == 0.0 { "0".into() } else { format!("{expected:.digits$}") }),
            &if measured.is_nan() {
                "none".into()
            } else {
                with_unit(format!("{measured:.digits$}"))
            },
            &tolerance,
            verdict,
        ])
    }
}

fn columns([quantity, expected, measured, tolerance, verdict]: [&str; 5]) -> String {
    format!("  {quantity:34}  {expected:>10}  {measured:>10}  {tolerance:>9}  {verdict}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_within_the_tolerance_passes() {
        let verdict = |measured, tolerance| Check::new("", "m", 2.0, measured, tolerance).verdict();
        for tolerance in [Tolerance::Share(0.05), Tolerance::Amount(0.1)] {
            for measured in [1.91, 2.09] {
                assert_eq!(verdict(measured, tolerance), Verdict::Pass);
            }
            for measured in [1.89, 2.11, f64::NAN, f64::INFINITY] {
                assert_eq!(verdict(measured, tolerance), Verdict::Fail);
            }
        }
        assert_eq!(verdict(9.0, Tolerance::None), Verdict::NotJudged);
    }
}
