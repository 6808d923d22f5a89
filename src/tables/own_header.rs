//! Writes the header of a `--probes` table, and recognises it again. This needs its own rules,
//! because a probe's name may look like a number, a comment or a name with a unit.

use super::Channel;
use super::cell::{guarded, quoted, text_cell};
use super::heading::Heading;

pub fn write(channels: &[Channel]) -> String {
    line(channels.iter().map(|channel| channel.name.as_str()))
}

fn line<'a>(names: impl Iterator<Item = &'a str>) -> String {
    // Quotes distinguish a probe named `h_mm` from a measured h in millimetres.
    let cell = |name| match Heading::new(name).has_unit() {
        true => quoted(&guarded(name)),
        false => text_cell(name),
    };
    names.fold("time".into(), |line, name| line + "," + &cell(name))
}

/// Whether [`write`] wrote this header, and every column of it is one of these channels.
pub fn has_only_channels(header: &str, channels: &[Channel]) -> bool {
    read(&format!("{header}0"), channels).is_some_and(|it| it[1..].iter().all(|it| it.1.is_some()))
}

/// Returns each heading and its channel, if the text begins exactly as [`write`] would begin it.
pub(super) fn read(text: &str, channels: &[Channel]) -> Option<Vec<(Heading, Option<usize>)>> {
    let mut lines = text.lines();
    let (header, first_row) = (lines.next()?, lines.next()?);
    let mut reader = csv::Reader::from_reader(header.as_bytes());
    let cells = reader.headers().ok()?;
    let is_number = |cell: &str| cell.is_empty() || cell.parse::<f64>().is_ok();
    if line(cells.iter().skip(1)) != header || !first_row.split(',').all(is_number) {
        return None;
    }
    // Two channels can share a heading, such as the x of a force `load` and a probe `load_x`.
    let mut unclaimed: Vec<_> = channels.iter().map(|c| guarded(&c.name)).enumerate().collect();
    let mut headings = vec![(Heading::new("time"), None)];
    for cell in cells.iter().skip(1) {
        let found = unclaimed.iter().position(|(_, heading)| heading == cell);
        let channel = found.map(|place| unclaimed.remove(place).0);
        headings.push((Heading::new(&cell.replace(char::is_control, " ")), channel));
    }
    (unclaimed.len() < channels.len()).then_some(headings)
}
