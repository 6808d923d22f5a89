//! Wavefront OBJ: vertices, faces and their colours.
//!
//! `tobj` refuses files that exporters write: an empty `usemtl`, a comment after a vertex.

use anyhow::{Context, Result};

use super::mtl::Library;
use super::paint::CornerPaint;
use super::polygons::{Polygons, read_number, read_vertex};
use super::side_files::SideFiles;
use crate::files::input::excerpt;
use crate::scene::srgb::linear;

pub fn read(text: &str, files: &mut SideFiles) -> Result<Polygons> {
    let (mut reader, mut statement) = (Reader::default(), String::new());
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        // A name may have a `#` in it, as 3ds Max's `Material #25` has.
        let has_name = ["usemtl", "mtllib"].iter().any(|key| line.trim_start().starts_with(key));
        let line = if has_name { line } else { line.split('#').next().unwrap_or_default() };
        if let Some(start) = line.trim_end().strip_suffix('\\') {
            statement = statement + start + " ";
            continue;
        }
        statement += line;
        reader.read(statement.trim(), files).with_context(|| format!("line {number}"))?;
        statement.clear();
    }
    Ok(reader.polygons)
}

#[derive(Default)]
struct Reader {
    polygons: Polygons,
    library: Library,
    /// The present material's paint, and the scale and offset of its texture.
    material: Option<(CornerPaint, [[f32; 2]; 2])>,
    uvs: Vec<[f32; 2]>,
    /// The linear colours of the vertices, up to the last that has one.
    colors: Vec<Option<[f32; 3]>>,
}

impl Reader {
    fn read(&mut self, statement: &str, files: &mut SideFiles) -> Result<()> {
        let (key, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let mut words = rest.split_whitespace();
        match key {
            "v" => {
                let index = self.polygons.add_vertex(read_vertex(&mut words)?)?;
                if words.clone().count() >= 3 {
                    self.colors.resize(index as usize, None);
                    self.colors.push(read_vertex(&mut words).ok().map(vertex_color));
                }
            }
            "vt" => {
                self.uvs.push([(); 2].map(|()| {
                    words.next().and_then(|it| read_number(it).ok()).unwrap_or(0.0) as f32
                }))
            }
            "f" => self.read_face(words)?,
            "mtllib" if !files.skip_materials => self.library.read(rest.trim(), files),
            "usemtl" => {
                self.material = self.library.paint(rest.trim(), files, &mut self.polygons.textures)
            }
            _ => {}
        }
        Ok(())
    }

    /// Each word is `vertex/texture/normal`.
    fn read_face<'a>(&mut self, words: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        let vertex = |word: &str| {
            (read_index(word, 0, self.polygons.vertex_count()))
                .with_context(|| format!("`{}` is not the number of a vertex", excerpt(word)))
        };
        let corners: Vec<u32> = words.clone().map(vertex).collect::<Result<_>>()?;
        self.polygons.add_face(&corners)?;
        if self.material.is_some() || !self.colors.is_empty() {
            let paints = Vec::from_iter(words.zip(corners).map(|(word, at)| self.paint(word, at)));
            self.polygons.paint_last_face(&paints);
        }
        Ok(())
    }

    /// A texture comes before a vertex's colour, and that before the material's.
    fn paint(&self, word: &str, vertex: u32) -> CornerPaint {
        let (paint, [scale, offset]) = self.material.unwrap_or_default();
        if paint.texture.is_some() {
            let uv = read_index(word, 1, self.uvs.len()).and_then(|at| self.uvs.get(at as usize));
            let [u, v] =
                [0, 1].map(|axis| uv.map_or(0.0, |uv| uv[axis] * scale[axis] + offset[axis]));
            return CornerPaint { uv: [u, 1.0 - v], ..paint };
        }
        let own = self.colors.get(vertex as usize).copied().flatten();
        CornerPaint { color: own.unwrap_or(paint.color), ..paint }
    }
}

/// One of the numbers between a word's slashes. It counts from 1 or, if negative, back from the latest.
fn read_index(word: &str, part: usize, count: usize) -> Option<u32> {
    let number = i64::from(word.split('/').nth(part)?.parse::<i32>().ok()?);
    (if number < 0 { count as i64 + number } else { number - 1 }).try_into().ok()
}

/// From sRGB, which most programs write from 0 to 1, and some up to 255.
fn vertex_color(color: [f64; 3]) -> [f32; 3] {
    let full = if color.iter().any(|&it| it > 1.5) { 255.0 } else { 1.0 };
    color.map(|it| linear((it / full) as f32))
}
