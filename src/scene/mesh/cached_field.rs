//! Keeps distance fields in the cache folder, so that a mesh is converted only once.

use std::sync::LazyLock;
use std::time::SystemTime;

use bytemuck::{cast_slice, pod_collect_to_vec};

use super::field::DistanceField;
use super::voxelize::{Resolution, field_of};
use crate::files::cache::{Cache, Key};

/// Stands for the voxeliser's source: another build of the program may make another field.
static BUILD: LazyLock<Option<(u64, SystemTime)>> = LazyLock::new(|| {
    let program = std::env::current_exe().ok()?.metadata().ok()?;
    Some((program.len(), program.modified().ok()?))
});

/// As [`field_of`].
pub fn get(
    vertices: &[[f32; 3]],
    faces: [&[[u32; 3]]; 2],
    resolution: Resolution,
) -> DistanceField {
    let Some((cache, build)) = Cache::shared().zip(*BUILD) else {
        return field_of(vertices, faces, resolution);
    };
    let (origin, cell, size) = (resolution.origin(), resolution.cell, resolution.size());
    let grid = ([origin.x, origin.y, origin.z, cell].map(f64::to_bits), size);
    let triangles = faces.map(cast_slice::<_, u8>);
    let key = Key::of(("field", build, cast_slice::<_, u8>(vertices), triangles, grid));
    if let Some(bytes) = cache.get(key) {
        tracing::debug!("a distance field is read from the cache");
        return DistanceField { origin, cell, size, values: pod_collect_to_vec(&bytes) };
    }
    let field = field_of(vertices, faces, resolution);
    cache.put(key, cast_slice(&field.values));
    field
}
