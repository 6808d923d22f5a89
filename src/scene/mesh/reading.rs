//! Reads a model from a file of any of the formats, or from a sequence of files.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use nalgebra::Matrix4;

use super::animation::Animation;
use super::model::{Model, RASTERS};
use super::polygons::{Polygons, Triangulated};
use super::rig::Rig;
use super::side_files::SideFiles;
use super::terrain::{Heights, esri, geotiff, png, xyz};
use super::{gltf, obj, ply, sequence, stl};
use crate::files::input;
use crate::scene::{Cutout, Picks};

/// The name, format and contents of each built-in mesh.
const BUILT_IN: [(&str, &str, &[u8]); 10] = [
    ("boat", "obj", include_bytes!("../../../assets/meshes/boat.obj")),
    ("bottle", "obj", include_bytes!("../../../assets/meshes/bottle.obj")),
    ("duck", "obj", include_bytes!("../../../assets/meshes/duck.obj")),
    ("glass", "obj", include_bytes!("../../../assets/meshes/glass.obj")),
    ("hourglass", "obj", include_bytes!("../../../assets/meshes/hourglass.obj")),
    ("ring", "obj", include_bytes!("../../../assets/meshes/ring.obj")),
    ("spoked-wheel", "obj", include_bytes!("../../../assets/meshes/spoked-wheel.obj")),
    ("wheel", "obj", include_bytes!("../../../assets/meshes/wheel.obj")),
    ("stream.png", "png", include_bytes!("../../../assets/terrain/stream.png")),
    ("valley.png", "png", include_bytes!("../../../assets/terrain/valley.png")),
];

/// What can follow `builtin:`.
pub fn built_in_meshes() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, ..)| *name)
}

/// `name` is a path from `folder`, or `builtin:NAME`.
pub fn open_model(name: &str, folder: &Path, cutout: &Cutout) -> Result<Model> {
    if let Some(wanted) = name.strip_prefix("builtin:") {
        let Some((_, format, bytes)) = BUILT_IN.iter().find(|(name, ..)| *name == wanted) else {
            bail!("the built-in meshes are {}", BUILT_IN.map(|(name, ..)| name).join(", "));
        };
        return read(name, format, bytes, cutout, &mut SideFiles::default());
    }
    let path = input::find(name, folder);
    let (what, mut files) =
        (if Model::is_grid(&path) { "terrain" } else { "mesh" }, SideFiles::beside(&path));
    let model = if sequence::is_pattern(&path) {
        read_sequence(name, &path, cutout, &mut files)
    } else {
        let bytes = files.read_path(&path, what)?;
        read(name, &input::extension(&path), &bytes, cutout, &mut files)
    };
    let mut model = model.with_context(|| format!("can't read the {what} {}", path.display()))?;
    files.paths.sort();
    files.paths.dedup();
    (model.path, model.inputs) = (Some(std::path::absolute(path)?), files.paths);
    Ok(model)
}

#[cfg(test)]
pub fn read_model(name: &str, extension: &str, bytes: &[u8]) -> Result<Model> {
    read(name, extension, bytes, &Cutout::default(), &mut SideFiles::default())
}

fn read(
    name: &str,
    extension: &str,
    bytes: &[u8],
    cutout: &Cutout,
    files: &mut SideFiles,
) -> Result<Model> {
    ensure!(!bytes.is_empty(), "it is empty");
    let &Cutout { crop, is_walled, ref picks } = cutout;
    ensure!(
        (crop.is_none() && !is_walled) || RASTERS.contains(&extension),
        "only a GeoTIFF, an .asc or an .xyz file can be cropped or walled"
    );
    ensure!(
        *picks == Picks::default() || ["glb", "gltf"].contains(&extension),
        "only a glTF file has a `node`, an `animation` or a `camera`"
    );
    let of_raster = |heights: Heights| {
        Model::of_heights(name, if is_walled { heights.walled() } else { heights })
    };
    let (polygons, rig) = match extension {
        "asc" => return of_raster(esri::read(&input::decode(bytes)?, crop)?),
        "xyz" => return of_raster(xyz::read(&input::decode(bytes)?, crop)?),
        "tif" | "tiff" => return of_raster(geotiff::read(name, bytes, crop)?),
        "png" => return Model::of_heights(name, png::read(bytes)?),
        _ => read_polygons(extension, bytes, picks, files)?,
    };
    // What a node carries turns about that node, however far it is from the file's origin.
    let pivot = rig.as_ref().and_then(|rig| {
        let carrier = rig.rigid_carrier(Matrix4::identity())?;
        Some(rig.pose(0.0).matrices[carrier].column(3).xyz())
    });
    let origin = pivot.unwrap_or_else(|| polygons.origin());
    let mut mesh = polygons.into_triangles(origin)?;
    let sources = std::mem::take(&mut mesh.sources);
    let rig = rig.filter(|rig| !rig.channels.is_empty() || rig.camera.is_some());
    let mut model = Model::of_triangles(name, origin, mesh)?;
    (model.picks, model.animation) =
        (picks.clone(), rig.map(|rig| Arc::new(Animation::Rig { rig, sources })));
    Ok(model)
}

fn read_polygons(
    extension: &str,
    bytes: &[u8],
    picks: &Picks,
    files: &mut SideFiles,
) -> Result<(Polygons, Option<Rig>)> {
    Ok(match extension {
        "obj" => (obj::read(&input::decode(bytes)?, files)?, None),
        "stl" => (stl::read(bytes)?, None),
        "ply" => (ply::read(bytes)?, None),
        "glb" | "gltf" => {
            gltf::read(bytes, picks, files).map(|(polygons, rig)| (polygons, Some(rig)))?
        }
        _ => bail!(
            "its name must end in .glb, .gltf, .obj, .stl or .ply, or for terrain in .tif, .asc, .xyz or .png"
        ),
    })
}

fn read_sequence(
    name: &str,
    pattern: &Path,
    cutout: &Cutout,
    files: &mut SideFiles,
) -> Result<Model> {
    ensure!(
        *cutout == Cutout::default(),
        "a sequence is read whole, and nothing can be picked from it"
    );
    let (mut meshes, mut origin, mut triangles) = (Vec::<Triangulated>::new(), None, 0);
    for path in sequence::files(pattern)? {
        let bytes = files.read_path(&path, "mesh")?;
        let mut read = || {
            let (polygons, _) =
                read_polygons(&input::extension(&path), &bytes, &cutout.picks, files)?;
            let origin = *origin.get_or_insert_with(|| polygons.origin());
            let mesh = polygons.into_triangles(origin)?;
            ensure!(!mesh.triangles.is_empty(), "it has no faces");
            Ok(mesh)
        };
        let mesh = read().with_context(|| format!("in {}", path.display()))?;
        triangles += mesh.triangles.len();
        ensure!(
            triangles <= sequence::MAX_TRIANGLES,
            "its frames together have more than the limit of {} triangles",
            sequence::MAX_TRIANGLES
        );
        meshes.push(mesh);
        // The colours are the first frame's.
        files.skip_materials = true;
    }
    let animation = sequence::animation(&meshes)?;
    let mut model = Model::of_triangles(name, origin.unwrap_or_default(), meshes.swap_remove(0))?;
    model.animation = Some(animation.into());
    Ok(model)
}
