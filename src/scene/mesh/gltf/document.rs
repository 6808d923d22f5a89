//! A glTF file's JSON and buffers, and the numbers that its accessors point to.

use std::borrow::Cow;
use std::cell::Cell;

use anyhow::{Context, Result, anyhow, bail, ensure};
use data_url::DataUrl;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use crate::files::input::{self, excerpt};
use crate::scene::mesh::side_files::SideFiles;

/// The limit on the numbers that are read from accessors. A small file can ask for the same ones many times.
const MAX_NUMBERS: u64 = 150_000_000;

/// A file may require the extensions that begin like these. They are read, or change only its finish or lights.
const ALLOWED: [&str; 4] =
    ["KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_", "KHR_lights_punctual"];
/// Without these a file's shape or motion would be wrong, even if it doesn't require them.
const ESSENTIAL: [&str; 2] = ["EXT_mesh_gpu_instancing", "KHR_animation_pointer"];

/// It is read first, since an extension or another version can change the form of the rest.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Header {
    asset: serde_json::Value,
    extensions_used: Vec<String>,
    extensions_required: Vec<String>,
}

pub struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    numbers_read: Cell<u64>,
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8], files: &mut SideFiles) -> Result<Self> {
        let (json, mut binary) = split(bytes)?;
        const DAMAGED: &str = "it is not glTF, or it is cut or damaged";
        serde_json::from_str::<Header>(&json).context(DAMAGED)?.check()?;
        let root = Root::from_str(&json).context(DAMAGED)?;
        let buffers = root.buffers.iter().map(|buffer| match &buffer.uri {
            Some(uri) => read_uri(uri, "buffer", files).map(Cow::Owned),
            None => Ok(binary.take().unwrap_or_default()),
        });
        Ok(Self { buffers: buffers.collect::<Result<_>>()?, root, numbers_read: Cell::new(0) })
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default().to_lowercase();
        self.root
            .get(index)
            .with_context(|| format!("it refers to {kind} {index}, which it doesn't have"))
    }

    pub fn bytes(&self, view: Index<View>) -> Result<&[u8]> {
        let View { buffer, byte_offset, byte_length, .. } = self.get(view)?;
        (self.buffers.get(buffer.value()))
            .and_then(|it| {
                it.get(byte_offset.unwrap_or_default().0 as usize..)?.get(..byte_length.0 as usize)
            })
            .context("a buffer is cut")
    }

    pub fn vectors<const N: usize>(&self, accessor: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let numbers = self.numbers(accessor, N)?;
        Ok(numbers.as_chunks().0.iter().map(|it| it.map(|number| number as f32)).collect())
    }

    pub fn zeros<const N: usize>(&self, count: usize) -> Result<Vec<[f32; N]>> {
        self.count_numbers((N * count) as u64).map(|()| vec![[0.0; N]; count])
    }

    /// The numbers in each of an accessor's elements.
    pub fn width(&self, accessor: Index<Accessor>) -> Result<usize> {
        let Valid(kind) = self.get(accessor)?.type_ else { bail!("an accessor has no known type") };
        Ok(kind.multiplicity())
    }

    /// An accessor's numbers, of any type. It must have `width` in each element.
    pub fn numbers(&self, index: Index<Accessor>, width: usize) -> Result<Vec<f64>> {
        let accessor = self.get(index)?;
        let (Valid(GenericComponentType(kind)), true) =
            (accessor.component_type, self.width(index)? == width)
        else {
            bail!("accessor {index} is of the wrong type")
        };
        self.count_numbers(accessor.count.0.saturating_mul(width as u64))?;
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.read(
                view,
                accessor.byte_offset.unwrap_or_default().0,
                accessor.count.0,
                width,
                kind,
            )?,
            None => vec![0.0; accessor.count.0 as usize * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values, count) = (&sparse.indices, &sparse.values, sparse.count.0);
            let (Valid(IndexComponentType(index_kind)), true) =
                (indices.component_type, count <= accessor.count.0)
            else {
                bail!("accessor {index} is damaged")
            };
            let places =
                self.read(indices.buffer_view, indices.byte_offset.0, count, 1, index_kind)?;
            let values = self.read(values.buffer_view, values.byte_offset.0, count, width, kind)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                let element = numbers.chunks_mut(width).nth(place as usize);
                element
                    .with_context(|| format!("accessor {index} is damaged"))?
                    .copy_from_slice(value);
            }
        }
        ensure!(
            numbers.iter().all(|it| it.is_finite()),
            "accessor {index} holds what is not a number"
        );
        if accessor.normalized && kind != ComponentType::F32 {
            let is_signed = matches!(kind, ComponentType::I8 | ComponentType::I16);
            let full = 2f64.powi(8 * kind.size() as i32 - i32::from(is_signed)) - 1.0;
            numbers.iter_mut().for_each(|it| *it = (*it / full).max(-1.0));
        }
        Ok(numbers)
    }

    fn count_numbers(&self, count: u64) -> Result<()> {
        self.numbers_read.update(|it| it.saturating_add(count));
        ensure!(
            self.numbers_read.get() <= MAX_NUMBERS,
            "it holds more than the limit of {MAX_NUMBERS} numbers"
        );
        Ok(())
    }

    fn read(
        &self,
        view: Index<View>,
        offset: u64,
        count: u64,
        width: usize,
        kind: ComponentType,
    ) -> Result<Vec<f64>> {
        let (size, bytes) =
            (kind.size(), self.bytes(view)?.get(offset as usize..).unwrap_or_default());
        let stride = self.get(view)?.byte_stride.map_or(0, |it| it.0).max(width * size);
        let elements =
            bytes.chunks(stride).map_while(|it| it.get(..width * size)).take(count as usize);
        let number = |bytes: &[u8]| match kind {
            ComponentType::I8 => f64::from(bytes[0] as i8),
            ComponentType::U8 => f64::from(bytes[0]),
            ComponentType::I16 => f64::from(i16::from_le_bytes([bytes[0], bytes[1]])),
            ComponentType::U16 => f64::from(u16::from_le_bytes([bytes[0], bytes[1]])),
            ComponentType::U32 => {
                f64::from(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
            }
            ComponentType::F32 => {
                f64::from(f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
            }
        };
        let numbers = Vec::from_iter(elements.flat_map(|it| it.chunks(size)).map(number));
        ensure!(numbers.len() == count as usize * width, "a buffer is cut");
        Ok(numbers)
    }
}

impl Header {
    fn check(&self) -> Result<()> {
        let version =
            self.asset["version"].as_str().context("it is not glTF: it states no version")?;
        ensure!(
            version.starts_with("2."),
            "it is glTF {}, and Millrace reads 2.0",
            excerpt(version)
        );
        let is_unknown = |name: &&String| !ALLOWED.iter().any(|it| name.starts_with(it));
        let is_essential = |name: &&String| ESSENTIAL.contains(&name.as_str());
        match self
            .extensions_required
            .iter()
            .find(is_unknown)
            .or(self.extensions_used.iter().find(is_essential))
        {
            Some(name) => bail!(
                "it needs the extension {}, which Millrace doesn't read. Export it again without that",
                excerpt(name)
            ),
            None => Ok(()),
        }
    }
}

/// The JSON, and a GLB's own buffer.
fn split(bytes: &[u8]) -> Result<(String, Option<Cow<'_, [u8]>>)> {
    const HEADER: usize = 12;
    if !bytes.starts_with(b"glTF") {
        return Ok((input::decode(bytes).context("it is neither GLB nor glTF")?, None));
    }
    // The crate subtracts the header from the stated length without a check.
    let stated =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it) as usize);
    ensure!(stated.is_some_and(|it| (HEADER..=bytes.len()).contains(&it)), "it is cut");
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| anyhow!("it is damaged: {error}"))?;
    // Some exporters pad the JSON with zeros.
    Ok((String::from_utf8_lossy(&glb.json).trim_end_matches('\0').into(), glb.bin))
}

/// The bytes in a `data:` URI, or those of a file beside the glTF.
pub fn read_uri(uri: &str, what: &str, files: &mut SideFiles) -> Result<Vec<u8>> {
    if let Ok(url) = DataUrl::process(uri) {
        return Ok(url
            .decode_to_vec()
            .ok()
            .with_context(|| format!("a {what} in it is damaged"))?
            .0);
    }
    files.read(&percent_decode_str(uri).decode_utf8_lossy(), what).map_err(|error| {
        match uri.contains("://") {
            true => anyhow!("{error}, and Millrace fetches nothing from a network"),
            false => error,
        }
    })
}
