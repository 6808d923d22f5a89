//! `--probes`: a row of CSV for each step, written as the run goes.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::destination::Destination;
use super::earlier_table::EarlierTable;
use super::growing::GrowingFile;
use super::row::Row;
use crate::scene::Channel;
use crate::tables::own_header;

/// The number of cells that are buffered before they are written to a file.
const BATCH: usize = 6000;

pub struct ProbeTable {
    sink: Sink,
    /// The header line. It is empty once it has been written.
    header: String,
    last_written: Option<Row>,
    waiting: Vec<Row>,
}

enum Sink {
    File(GrowingFile),
    /// A pipe is held open, because its reader takes a close as the end of the data.
    Pipe(File, PathBuf),
    StandardOutput,
}

impl ProbeTable {
    pub fn create(destination: &Destination, channels: &[Channel]) -> Result<Self> {
        let sink = match destination.file() {
            Some(path) if destination.is_plain_file() => Sink::File(GrowingFile::create(path, "")?),
            Some(path) => {
                let pipe = File::options().write(true).open(path);
                let pipe = pipe.with_context(|| format!("can't write {}", path.display()))?;
                Sink::Pipe(pipe, path.into())
            }
            None => Sink::StandardOutput,
        };
        let header = own_header::write(channels) + "\n";
        Ok(Self { sink, header, last_written: None, waiting: Vec::new() })
    }

    /// Appends to an earlier table, whose last row is `last`.
    pub fn resume(earlier: &EarlierTable, last: Row) -> Result<Self> {
        let sink = Sink::File(GrowingFile::reopen(&earlier.path, earlier.length, "")?);
        Ok(Self { sink, header: String::new(), last_written: Some(last), waiting: Vec::new() })
    }

    pub fn add(&mut self, rows: &[Row]) -> Result<()> {
        self.waiting.extend_from_slice(rows);
        let cells =
            self.waiting.first().map_or(0, |row| self.waiting.len() * (1 + row.values.len()));
        if matches!(self.sink, Sink::File(_)) && cells < BATCH { Ok(()) } else { self.send() }
    }

    /// Writes the buffered rows, and flushes a file to the disk even if that write fails.
    pub fn publish(&mut self) -> Result<()> {
        let sent = self.send();
        match &mut self.sink {
            Sink::File(file) => sent.and(file.publish()),
            _ => sent,
        }
    }

    /// The last row written, followed by the rows not yet written.
    pub fn last_rows(&self) -> Vec<Row> {
        self.last_written.iter().chain(&self.waiting).cloned().collect()
    }

    fn send(&mut self) -> Result<()> {
        let text = self.header.clone() + &String::from_iter(self.waiting.iter().map(Row::to_csv));
        match &mut self.sink {
            Sink::File(file) => file.append(&text),
            Sink::Pipe(pipe, path) => (pipe.write_all(text.as_bytes()))
                .with_context(|| format!("can't write {}", path.display())),
            Sink::StandardOutput => Destination::StandardOutput.write(&text),
        }?;
        self.header.clear();
        self.last_written = self.waiting.drain(..).next_back().or(self.last_written.take());
        Ok(())
    }
}
