//! A mesh sequence: numbered files, one for each frame.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rapier3d::math::Vector;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::TriMesh;
use rayon::prelude::*;

use super::animation::{Animation, Frame};
use super::polygons::Triangulated;
use super::vertices::widen;

pub const MAX_FILES: usize = 10_000;
/// The limit for all the frames together.
pub const MAX_TRIANGLES: usize = 20_000_000;
/// A sequence is a loop if the way from its last mesh to its first is at most this many times its longest other.
const LOOP_STRIDE: f64 = 1.25;

/// Whether a path has `#` in the place of a frame's number.
pub fn is_pattern(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().contains('#')) && !path.exists()
}

/// The files that match a pattern, in the order of their numbers.
pub fn files(pattern: &Path) -> Result<Vec<PathBuf>> {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let (before, after) = name.rsplit_once('#').unwrap_or_default();
    let number = |name: &str| {
        let digits = name.strip_prefix(before.trim_end_matches('#'))?.strip_suffix(after)?;
        digits.parse::<u64>().ok()
    };
    let folder = Path::new(".").join(pattern.parent().unwrap_or(pattern));
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).context("can't list its folder")? {
        let name = entry?.file_name();
        files.extend(name.to_str().and_then(number).map(|it| (it, pattern.with_file_name(&name))));
        ensure!(files.len() <= MAX_FILES, "it has more than the limit of {MAX_FILES} files");
    }
    files.sort();
    ensure!(files.len() >= 2, "fewer than two files have a number in the place of its `#`");
    let step = files.array_windows().map(|[a, b]| b.0 - a.0).min().unwrap_or(1);
    for [(last, one), (next, other)] in files.array_windows() {
        if last == next {
            bail!("{} and {} have the same number", one.display(), other.display());
        }
        ensure!(step == 0 || next - last == step, "its frame {} is missing", last + step);
    }
    Ok(files.into_iter().map(|(_, path)| path).collect())
}

/// The animation through these meshes, whose vertices have one origin.
pub fn animation(meshes: &[Triangulated]) -> Result<Animation> {
    let frame = |index: usize| {
        let (own, next) = (&meshes[index], &meshes[(index + 1) % meshes.len()]);
        let ends =
            if own.topology == next.topology { next.vertices.clone() } else { nearest(own, next)? };
        Ok(Frame {
            paths: own.vertices.iter().zip(ends).map(|(&start, end)| [start, end]).collect(),
            triangles: (own.topology != meshes[0].topology).then(|| own.triangles.clone()),
        })
    };
    let mut frames: Vec<Frame> =
        (0..meshes.len()).into_par_iter().map(frame).collect::<Result<_>>()?;
    let stride = |frame: &Frame| {
        frame
            .paths
            .iter()
            .map(|&[start, end]| (widen(end) - widen(start)).norm())
            .fold(0.0, f64::max)
    };
    let strides = Vec::from_iter(frames.iter().map(stride));
    let (back, others) = strides.split_last().context("it has no frames")?;
    let is_loop =
        meshes.len() > 2 && *back <= LOOP_STRIDE * others.iter().copied().fold(0.0, f64::max);
    // The last mesh may be the first again, and would then be held for a frame.
    if !is_loop || *back == 0.0 {
        frames.pop();
    }
    Ok(Animation::Sequence { frames, is_loop })
}

/// The nearest point of the next surface to each vertex. That gives its motion along the normal, which is what
/// displaces liquid.
fn nearest(own: &Triangulated, next: &Triangulated) -> Result<Vec<[f32; 3]>> {
    let points = next.vertices.iter().copied().map(Vector::from).collect();
    let surface =
        TriMesh::new(points, next.triangles.clone()).ok().context("a frame has no faces")?;
    Ok(own
        .vertices
        .iter()
        .map(|&at| surface.project_local_point(at.into(), false).point.into())
        .collect())
}
