//! A glTF file's base colours and their textures.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index};

use super::document::{Document, read_uri};
use crate::scene::mesh::paint::{CornerPaint, Textures};
use crate::scene::mesh::side_files::SideFiles;

pub struct Materials<'a> {
    document: &'a Document<'a>,
    files: &'a mut SideFiles,
    /// For each image and its mirroring, its index among the textures, or `None` if it can't be read.
    loaded: HashMap<(usize, [bool; 2]), Option<u8>>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document<'a>, files: &'a mut SideFiles) -> Self {
        Self { document, files, loaded: HashMap::new() }
    }

    /// The paint of each of a primitive's `count` vertices, unless it has neither a material nor colours.
    pub fn paints(
        &mut self,
        primitive: &Primitive,
        count: usize,
        textures: &mut Textures,
    ) -> Result<Option<Vec<CornerPaint>>> {
        let document = self.document;
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let (material, colors) = (
            primitive.material.map(|it| document.get(it)).transpose()?,
            attribute(Semantic::Colors(0)),
        );
        if (material.is_none() && colors.is_none()) || self.files.skip_materials {
            return Ok(None);
        }
        let ([red, green, blue, _], info) = material.map_or(([1.0; 4], None), |material| {
            let base = &material.pbr_metallic_roughness;
            match material.extensions.as_ref().and_then(|it| it.pbr_specular_glossiness.as_ref()) {
                Some(older) => (older.diffuse_factor.0, older.diffuse_texture.as_ref()),
                None => (base.base_color_factor.0, base.base_color_texture.as_ref()),
            }
        });
        let mut paints =
            vec![CornerPaint { color: [red, green, blue], uv: [0.0; 2], texture: None }; count];
        if let Some(colors) = colors {
            let width = document.width(colors)?;
            ensure!(width >= 3, "a mesh's colours are of the wrong type");
            for (paint, color) in
                paints.iter_mut().zip(document.numbers(colors, width)?.chunks(width))
            {
                paint.color = [0, 1, 2].map(|channel| paint.color[channel] * color[channel] as f32);
            }
        }
        let Some(info) = info else { return Ok(Some(paints)) };
        let transform = info
            .extensions
            .as_ref()
            .and_then(|it| it.texture_transform.clone())
            .unwrap_or_default();
        let Some(uvs) =
            attribute(Semantic::TexCoords(transform.tex_coord.unwrap_or(info.tex_coord)))
        else {
            return Ok(Some(paints));
        };
        let ((texture, wraps), (sin, cos)) =
            (self.texture(info, textures)?, transform.rotation.0.sin_cos());
        for (paint, uv) in paints.iter_mut().zip(document.vectors::<2>(uvs)?) {
            let [u, v] = [0, 1].map(|axis| uv[axis] * transform.scale.0[axis]);
            let turned = [cos * u + sin * v, cos * v - sin * u];
            paint.texture = texture;
            paint.uv =
                [0, 1].map(|axis| match (wraps[axis], turned[axis] + transform.offset.0[axis]) {
                    (WrappingMode::Repeat, along) => along,
                    (WrappingMode::MirroredRepeat, along) => along / 2.0,
                    (WrappingMode::ClampToEdge, along) => along.clamp(0.0, 1.0),
                });
        }
        Ok(Some(paints))
    }

    /// A texture's index, and how it wraps along each axis. The shape is whole without it, so one that can't be
    /// read gets only a warning.
    fn texture(
        &mut self,
        info: &Info,
        textures: &mut Textures,
    ) -> Result<(Option<u8>, [WrappingMode; 2])> {
        let (document, files) = (self.document, &mut *self.files);
        let texture = document.get(info.index)?;
        let sampler =
            texture.sampler.map(|it| document.get(it)).transpose()?.cloned().unwrap_or_default();
        let wraps = [sampler.wrap_s, sampler.wrap_t]
            .map(|it| if let Valid(it) = it { it } else { WrappingMode::Repeat });
        let mirrors = wraps.map(|it| it == WrappingMode::MirroredRepeat);
        let index = *self.loaded.entry((texture.source.value(), mirrors)).or_insert_with(|| {
            (image_bytes(document, texture.source, files)
                .and_then(|bytes| textures.add(&bytes, mirrors)))
            .inspect_err(|error| {
                tracing::warn!("a mesh's texture {} is left out: {error:#}", info.index)
            })
            .ok()
        });
        Ok((index, wraps))
    }
}

fn image_bytes<'a>(
    document: &'a Document,
    image: Index<Image>,
    files: &mut SideFiles,
) -> Result<Cow<'a, [u8]>> {
    let Image { uri, buffer_view, .. } = document.get(image)?;
    match uri {
        Some(uri) => read_uri(uri, "texture", files).map(Cow::Owned),
        None => document.bytes(buffer_view.context("it has no image")?).map(Cow::Borrowed),
    }
}
