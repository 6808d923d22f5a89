//! `--probes`: a row of CSV for each step, written as the run goes.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::destination::Destination;
use super::growing::GrowingFile;
use super::readings::Readings;
use crate::scene::Channel;
use crate::scene::measurements::own_header;

/// How many bytes of rows wait in memory for a file.
const BATCH: usize = 1 << 16;

pub struct ProbeTable {
    sink: Sink,
    waiting: String,
}

enum Sink {
    File(GrowingFile),
    /// Held open, since its reader takes a close for the end.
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
        Ok(Self { sink, waiting: own_header::write(channels) + "\n" })
    }

    pub fn add(&mut self, readings: &Readings) -> Result<()> {
        self.waiting += &readings.time.to_string();
        // The device measures in single precision.
        for value in readings.values.iter().map(|&value| value as f32) {
            self.waiting.push(',');
            if value.is_finite() {
                self.waiting += &value.to_string();
            }
        }
        self.waiting.push('\n');
        let can_wait = matches!(self.sink, Sink::File(_)) && self.waiting.len() < BATCH;
        if can_wait { Ok(()) } else { self.send() }
    }

    /// Puts the rows so far where they were asked for, or as many of them as there is room for.
    pub fn publish(&mut self) -> Result<()> {
        let sent = self.send();
        match &mut self.sink {
            Sink::File(file) => sent.and(file.publish()),
            _ => sent,
        }
    }

    fn send(&mut self) -> Result<()> {
        let rows = std::mem::take(&mut self.waiting);
        match &mut self.sink {
            Sink::File(file) => file.append(&rows),
            Sink::Pipe(pipe, path) => (pipe.write_all(rows.as_bytes()))
                .with_context(|| format!("can't write {}", path.display())),
            Sink::StandardOutput => Destination::StandardOutput.write(&rows),
        }
    }
}
