//! STL, as text or binary.
//!
//! `stl_io` silently drops every solid after the first, and refuses one that has no name.

use anyhow::{Context, Result, bail, ensure};

use super::polygons::{Polygons, read_vertex};
use crate::files::input;

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;

pub fn read(bytes: &[u8]) -> Result<Polygons> {
    // Binary files may start with "solid" too, so the length decides.
    let stated = bytes.first_chunk::<HEADER_BYTES>().map(|&[.., a, b, c, d]| {
        let count = u32::from_le_bytes([a, b, c, d]) as usize;
        (count, (bytes.len() - HEADER_BYTES) / TRIANGLE_BYTES)
    });
    if let Some((count, held)) = stated
        && count == held
    {
        return read_binary(&bytes[HEADER_BYTES..]);
    }
    let starts_as_text = |text: &str| {
        text.trim_start().get(..5).is_some_and(|word| word.eq_ignore_ascii_case("solid"))
    };
    match (input::decode(bytes), stated) {
        (Ok(text), _) if starts_as_text(&text) => read_text(&text),
        (Err(_), Some((count, held))) => {
            bail!("it is cut or damaged: it states {count} triangles, and holds {held}")
        }
        _ => bail!("it is not STL, or it is cut: text STL starts with `solid`"),
    }
}

fn read_binary(body: &[u8]) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    for (number, triangle) in (1..).zip(body.chunks_exact(TRIANGLE_BYTES)) {
        let numbers = triangle.as_chunks().0;
        // The first three numbers are the normal.
        let mut corner = |first: usize| {
            let vertex = [0, 1, 2].map(|axis| f32::from_le_bytes(numbers[first + axis]).into());
            polygons.add_vertex(vertex).with_context(|| format!("triangle {number}"))
        };
        let corners = [corner(3)?, corner(6)?, corner(9)?];
        polygons.add_face(&corners)?;
    }
    Ok(polygons)
}

fn read_text(text: &str) -> Result<Polygons> {
    let (mut polygons, mut corners, mut ended) = (Polygons::default(), Vec::new(), false);
    let mut read_line = |line: &str| {
        let line = line.to_ascii_lowercase();
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            ended = word == "endsolid";
            match word {
                // A name follows, which can be any word.
                "solid" | "endsolid" => break,
                "vertex" => corners.push(polygons.add_vertex(read_vertex(&mut words)?)?),
                "endloop" => polygons.add_face(&std::mem::take(&mut corners))?,
                _ => {}
            }
        }
        anyhow::Ok(())
    };
    for (number, line) in (1..).zip(text.lines()) {
        read_line(line).with_context(|| format!("line {number}"))?;
    }
    ensure!(ended, "it is cut: it doesn't end with `endsolid`");
    Ok(polygons)
}
