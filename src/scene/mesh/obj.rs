//! Wavefront OBJ. Only vertices and faces matter here.
//!
//! `tobj` refuses files that exporters write: an empty `usemtl`, a comment after a vertex.

use anyhow::{Context, Result};

use super::polygons::{Polygons, read_vertex};
use crate::files::input::excerpt;

pub fn read(text: &str) -> Result<Polygons> {
    let (mut polygons, mut statement) = (Polygons::default(), String::new());
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        if let Some(start) = line.strip_suffix('\\') {
            statement = statement + start + " ";
            continue;
        }
        statement += line;
        read_statement(&statement, &mut polygons).with_context(|| format!("line {number}"))?;
        statement.clear();
    }
    Ok(polygons)
}

fn read_statement(statement: &str, polygons: &mut Polygons) -> Result<()> {
    let mut words = statement.split_whitespace();
    match words.next() {
        Some("v") => polygons.add_vertex(read_vertex(&mut words)?).map(drop),
        Some("f") => {
            let count = polygons.vertex_count();
            let corners: Result<Vec<_>> = words.map(|word| read_corner(word, count)).collect();
            polygons.add_face(&corners?)
        }
        _ => Ok(()),
    }
}

/// Parses `vertex/texture/normal`. The vertex counts from 1 or, if negative, back from the latest.
fn read_corner(word: &str, vertex_count: usize) -> Result<u32> {
    let number = word.split('/').next().and_then(|number| number.parse::<i32>().ok());
    let index = number.map(i64::from).map(|n| if n < 0 { vertex_count as i64 + n } else { n - 1 });
    (index.and_then(|index| index.try_into().ok()))
        .with_context(|| format!("`{}` is not the number of a vertex", excerpt(word)))
}
