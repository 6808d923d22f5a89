//! A checkpoint's bytes: `MILLRACE`, a version, the [`Sections`] of the [`Contents`] and the [`State`],
//! and a CRC-32 of all that.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use anyhow::{Context, Result, ensure};

use super::contents::Contents;
use super::version_1;
use crate::files::input;
use crate::sim::{Sections, State};

pub const MAGIC: [u8; 8] = *b"MILLRACE";
const VERSION: u32 = 2;
/// Room for the solver's own limit on particles.
const MAX_BYTES: u64 = 50_000 * input::MEGABYTE;

pub fn write(out: &mut dyn Write, contents: &Contents, state: &State) -> io::Result<()> {
    let mut summed = BufWriter::new(Summed { out, sum: crc32fast::Hasher::new() });
    summed.write_all(&MAGIC)?;
    summed.write_all(&VERSION.to_le_bytes())?;
    let mut sections = state.to_sections();
    contents.put(&mut sections);
    ciborium::into_writer(&sections, &mut summed).map_err(|error| match error {
        ciborium::ser::Error::Io(error) => error,
        other => io::Error::other(other),
    })?;
    let Summed { out, sum } = summed.into_inner().map_err(|failed| failed.into_error())?;
    out.write_all(&sum.finalize().to_le_bytes())
}

/// Nothing is believed, and nothing allocated, until the checksum holds.
pub fn read(file: impl Read + Seek) -> Result<(Contents, State)> {
    const HEAD: u64 = (MAGIC.len() + size_of::<u32>()) as u64;
    const TAIL: u64 = size_of::<u32>() as u64;
    let mut file = BufReader::new(file);
    let length = file.seek(io::SeekFrom::End(0))?;
    ensure!(length >= HEAD + TAIL, "it is empty or cut");
    ensure!(length <= MAX_BYTES, "it is larger than the limit of 50 GB");
    file.rewind()?;
    ensure!(take(&mut file)? == MAGIC, "it is not a Millrace checkpoint");
    let version = u32::from_le_bytes(take(&mut file)?);
    ensure!(
        (1..=VERSION).contains(&version),
        "it is of version {version}, and this Millrace reads up to {VERSION}"
    );

    file.rewind()?;
    let mut summed = Summed { out: io::sink(), sum: crc32fast::Hasher::new() };
    io::copy(&mut file.by_ref().take(length - TAIL), &mut summed)?;
    let intact = summed.sum.finalize() == u32::from_le_bytes(take(&mut file)?);
    ensure!(intact, "it is cut or damaged: its checksum doesn't match");

    file.seek(io::SeekFrom::Start(HEAD))?;
    let mut body = file.take(length - HEAD - TAIL);
    const UNTRUE: &str = "it is damaged: it doesn't hold what it states";
    let held = if version == 1 {
        version_1::read(&mut body).context(UNTRUE)?
    } else {
        let sections: Sections = ciborium::from_reader(&mut body).context(UNTRUE)?;
        (Contents::get(&sections)?, State::from_sections(&sections)?)
    };
    ensure!(body.limit() == 0, "it is damaged: it holds more than it states");
    Ok(held)
}

fn take<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

struct Summed<W> {
    out: W,
    sum: crc32fast::Hasher,
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.sum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
