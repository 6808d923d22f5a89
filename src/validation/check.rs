//! One row of the table: a quantity, what it should be, and what it was.

pub struct Check {
    pub quantity: String,
    pub unit: &'static str,
    /// It is NaN where there is no single right value.
    pub expected: f64,
    pub measured: f64,
    pub tolerance: Tolerance,
}

#[derive(Clone, Copy)]
pub enum Tolerance {
    /// A fraction of the expected value.
    Relative(f64),
    /// A difference, in the quantity's unit.
    Absolute(f64),
    /// The lowest and the highest value that pass, in the quantity's unit.
    Between(f64, f64),
    /// The quantity is reported, and has no target.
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

    /// A quantity that could not be measured is NaN, and fails.
    pub fn verdict(&self) -> Verdict {
        let error = (self.measured - self.expected).abs();
        let is_met = match self.tolerance {
            Tolerance::Relative(fraction) => error <= fraction * self.expected.abs(),
            Tolerance::Absolute(amount) => error <= amount,
            Tolerance::Between(least, most) => (least..=most).contains(&self.measured),
            Tolerance::None => return Verdict::NotJudged,
        };
        if is_met { Verdict::Pass } else { Verdict::Fail }
    }

    pub fn heading() -> String {
        columns(["quantity", "expected", "measured", "tolerance", "verdict"])
    }

    pub fn row(&self) -> String {
        let with_unit = |number: String| format!("{number} {}", self.unit).trim_end().to_owned();
        let (expected, measured) = (self.expected, self.measured);
        let digits = match self.unit {
            "%" => 2,
            _ => {
                (3.0 - expected.abs().max(measured.abs()).log10().floor()).clamp(0.0, 4.0) as usize
            }
        };
        let tolerance = match self.tolerance {
            Tolerance::Relative(fraction) => format!("{} %", (100.0 * fraction) as f32),
            Tolerance::Absolute(amount) => with_unit(amount.to_string()),
            Tolerance::Between(least, most) => with_unit(format!("{least} to {most}")),
            Tolerance::None => "-".into(),
        };
        let verdict = match self.verdict() {
            Verdict::Pass => "pass",
            Verdict::Fail => "FAIL",
            Verdict::NotJudged => "-",
        };
        columns([
            &self.quantity,
            &match expected {
                0.0 => with_unit("0".into()),
                _ if expected.is_nan() => "-".into(),
                _ => with_unit(format!("{expected:.digits$}")),
            },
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
    format!("  {quantity:36}  {expected:>12}  {measured:>12}  {tolerance:>10}  {verdict}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_within_the_tolerance_passes() {
        let verdict = |measured, tolerance| Check::new("", "m", 2.0, measured, tolerance).verdict();
        for tolerance in
            [Tolerance::Relative(0.05), Tolerance::Absolute(0.1), Tolerance::Between(1.9, 2.1)]
        {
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
