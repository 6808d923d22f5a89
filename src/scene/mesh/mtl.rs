//! The colours and textures in the MTL files of a Wavefront OBJ.

use std::collections::HashMap;

use anyhow::Result;

use super::paint::{CornerPaint, Textures};
use super::polygons::read_vertex;
use super::side_files::SideFiles;
use crate::files::input::{self, excerpt};

#[derive(Default)]
pub struct Library {
    materials: HashMap<String, Material>,
    /// Each file's index among the textures, or `None` if it can't be read.
    textures: HashMap<String, Option<u8>>,
}

#[derive(Default)]
struct Material {
    color: Option<[f32; 3]>,
    /// What follows `map_Kd`.
    map: Option<String>,
}

impl Library {
    /// Adds the materials of the file or files after `mtllib`. The shape is whole without them, and
    /// files are often passed on so.
    pub fn read(&mut self, names: &str, files: &mut SideFiles) {
        let mut read = |name: &str| -> Result<()> {
            let bytes = files.read(name.trim_matches('"'), "material file")?;
            self.add(&input::decode(&bytes)?);
            Ok(())
        };
        // A space is more often inside a name than between two.
        if let Err(error) = read(names)
            && names.split_whitespace().filter(|name| read(name).is_ok()).count() == 0
        {
            tracing::info!("a mesh is drawn without its colours: {error:#}");
        }
    }

    fn add(&mut self, text: &str) {
        let mut name = "";
        for (key, rest) in text.lines().filter_map(|it| it.trim().split_once(char::is_whitespace)) {
            let rest = rest.trim();
            match &*key.to_lowercase() {
                "newmtl" => name = rest,
                "kd" => {
                    let color = read_vertex(&mut rest.split_whitespace().cycle()).ok();
                    self.materials.entry(name.into()).or_default().color =
                        color.map(|color| color.map(|it| it as f32));
                }
                "map_kd" => self.materials.entry(name.into()).or_default().map = Some(rest.into()),
                _ => {}
            }
        }
    }

    /// A material's paint, and the scale and offset of its texture.
    pub fn paint(
        &mut self,
        name: &str,
        files: &mut SideFiles,
        textures: &mut Textures,
    ) -> Option<(CornerPaint, [[f32; 2]; 2])> {
        let Material { color, map } = self.materials.get(name)?;
        let (file, placement) = read_map(map.as_deref().unwrap_or_default());
        let mut load = || {
            (files.read(file, "texture").and_then(|bytes| textures.add(&bytes, [false; 2])))
                .inspect_err(|error| {
                    tracing::warn!("the texture `{}` is left out: {error:#}", excerpt(file))
                })
                .ok()
        };
        let texture =
            map.as_ref().and_then(|_| *self.textures.entry(file.into()).or_insert_with(&mut load));
        // Beside a texture, some programs write black for the colour.
        let color = texture.map(|_| [1.0; 3]).or(*color)?;
        Some((CornerPaint { color, uv: [0.0; 2], texture }, placement))
    }
}

/// Splits `-s 2 2 1 -clamp on my file.png` into the file's name, and its scale and offset.
fn read_map(mut text: &str) -> (&str, [[f32; 2]; 2]) {
    let (mut placement, mut option, mut count) = ([[1.0; 2], [0.0; 2]], "", 0);
    while let Some((word, rest)) = text.split_once(char::is_whitespace) {
        match word.parse::<f32>() {
            Ok(number) if !option.is_empty() => {
                let part = ["-s", "-o"].iter().position(|it| *it == option).filter(|_| count < 2);
                part.into_iter().for_each(|part| placement[part][count] = number);
                count += 1;
            }
            _ if word.starts_with('-') => (option, count) = (word, 0),
            _ if !option.is_empty() && count == 0 => count += 1,
            _ => break,
        }
        text = rest.trim_start();
    }
    (text.trim_matches('"'), placement)
}
