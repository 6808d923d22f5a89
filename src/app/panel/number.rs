//! A number field that accepts the forms that people type, and reports those that it can't read.

use std::cell::Cell;

use egui::{Context, DragValue, Id, Response, Ui};

pub const VALUE_WIDTH: f32 = 84.0;

pub struct NumberField<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    pub limits: (f64, f64),
    /// The change in value for each point that the pointer is dragged.
    pub speed: f64,
    pub is_whole: bool,
}

impl NumberField<'_> {
    pub fn show(&self, ui: &mut Ui, number: &mut f64) -> Response {
        let text = |number: f64| if self.is_whole { format!("{number:.0}") } else { short(number) };
        let (shown, error, (low, high)) = (text(*number), Cell::new(None), self.limits);
        let parser = |typed: &str| match parse(typed, self.unit) {
            // The text is rounded, so confirming it unchanged must not change the value.
            _ if typed == shown => None,
            Ok(number) if (low..=high).contains(&number) => Some(number),
            Ok(number) => {
                let limits = format!("{} to {} {}", text(low), text(high), self.unit);
                error.set(Some(format!("the value must be from {}", limits.trim_end())));
                Some(number.clamp(low, high))
            }
            Err(cause) => {
                error.set(Some(cause));
                None
            }
        };
        let field = DragValue::new(number)
            .range(low..=high)
            .clamp_existing_to_range(false)
            .speed(self.speed)
            .max_decimals(if self.is_whole { 0 } else { 12 })
            .update_while_editing(false)
            .custom_formatter(|number, _| text(number))
            .custom_parser(parser)
            .suffix(if self.unit.is_empty() { String::new() } else { format!(" {}", self.unit) });
        let response = ui.add_sized([VALUE_WIDTH, ui.spacing().interact_size.y], field);
        if response.clicked() {
            tracing::debug!("a number is asked for");
        }
        if let Some(cause) = error.take() {
            ui.data_mut(|data| data.insert_temp(error_id(), format!("{}: {cause}", self.name)));
        }
        response.accessible_name(self.name)
    }
}

fn error_id() -> Id {
    Id::unique("what was wrong with a number")
}

/// The error from a number that has been typed since the last call, if any.
pub fn take_input_error(context: &Context) -> Option<String> {
    context.data_mut(|data| data.remove_temp(error_id()))
}

/// Parses a number. It may have a decimal comma, grouped digits, `k` or `M`, and the field's unit.
fn parse(typed: &str, unit: &str) -> Result<f64, String> {
    let typed = typed.trim();
    let bare = typed.strip_suffix(unit).unwrap_or(typed);
    let digits = bare.replace(|c: char| c.is_whitespace() || c == '_', "").replace('−', "-");
    let (digits, factor) = match (digits.strip_suffix(['k', 'K']), digits.strip_suffix('M')) {
        (Some(thousands), _) => (thousands, 1e3),
        (_, Some(millions)) => (millions, 1e6),
        _ => (&*digits, 1.0),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let groups = Vec::from_iter(whole.trim_start_matches(['-', '+']).split(','));
    let is_grouped = groups.len() > 1
        && (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if is_grouped && groups.len() == 2 && fraction.is_empty() {
        let [decimal, grouped] = [".", ""].map(|comma| typed.replace(',', comma));
        return Err(format!("“{typed}” could be {decimal} or {grouped}. Type one of those"));
    }
    let number = digits.replace(',', if is_grouped { "" } else { "." }).parse::<f64>();
    (number.ok().map(|number| number * factor).filter(|number| number.is_finite())).ok_or_else(
        || {
            let unit = if unit.is_empty() { String::new() } else { format!(" of {unit}") };
            format!("“{typed}” is not a number{unit}")
        },
    )
}

/// Three significant digits, without trailing zeros.
pub fn short(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e6).contains(&size) => format!("{number:.1e}"),
        size => {
            let decimals = (2.0 - size.log10().floor()).max(0.0) as usize;
            let text = format!("{number:.decimals$}");
            if decimals > 0 {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                text
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for (typed, number) in [
            ("8k", 8e3),
            ("1,5M", 1.5e6),
            ("-1,62", -1.62),
            ("−1.62 m", -1.62),
            ("0,125", 0.125),
            ("2m", 2.0),
            ("1,000,000", 1e6),
            ("1,000.5", 1000.5),
            ("10\u{a0}000", 1e4),
            ("1e-3", 1e-3),
        ] {
            assert_eq!(parse(typed, "m"), Ok(number), "{typed}");
        }
        for typed in ["nan", "inf", "1e999", "", "5 mm", "1,2,3", "1.000,5", "k"] {
            assert!(parse(typed, "m").unwrap_err().contains("not a number of m"), "{typed}");
        }
        assert!(parse("1,500", "").unwrap_err().contains("1.500 or 1500"));
    }
}
