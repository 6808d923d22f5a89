//! The land around a scene's terrain. It starts from the heights along the terrain's edge, lets
//! its valleys wind on, and grows into hills that are as rough as the terrain is.

use std::sync::Arc;

use nalgebra::{Isometry3, Point3};

use super::drawables::{Drawable, Role};
use super::open_water::RIVER_REACH;
use super::outskirts::{Beyond, Outskirts, Place, ease, interpolate};
use crate::scene::{Finish, Geometry, Mesh, Model, Sizing, Solid, Texture, Vec3};

/// How far it reaches, in the terrain's diagonals.
pub const LAND_REACH: f64 = 60.0;
/// The heights along each side.
const SAMPLES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub struct Setting {
    /// The sides that water may cross.
    pub has_river: [bool; 4],
    /// Whether it is the bed of the sea, which falls away into the deep.
    pub is_sea_bed: bool,
}

pub struct Land {
    relief: Relief,
    /// The terrain's, so that their textures join.
    pose: Isometry3<f64>,
    /// With few triangles, for software GL, and with many.
    geometries: [Geometry; 2],
}

impl Land {
    /// `None` if the terrain's outline is not an upright rectangle.
    pub fn around(mesh: &Mesh, pose: &Isometry3<f64>, setting: Setting) -> Option<Self> {
        let placed = |&vertex: &[f32; 3]| (pose * Point3::from(vertex).cast()).coords;
        let points = Vec::from_iter(mesh.vertices.iter().map(placed));
        let places = || points.iter().map(|point| point.xz());
        let bounds = Outskirts {
            low: places().reduce(|a, b| a.inf(&b))?,
            high: places().reduce(|a, b| a.sup(&b))?,
        };
        let [a, b, c, d] = [0, 1, 2, 3].map(|side| section(&points, &mesh.triangles, bounds, side));
        let relief = Relief::new(bounds, [a?, b?, c?, d?], setting);
        let [coarse, fine] = [32, 128].map(|per_side| relief.triangulate(per_side, pose));
        Some(Self { geometries: [coarse?, fine?], pose: *pose, relief })
    }

    pub fn bounds(&self) -> Outskirts {
        self.relief.bounds
    }

    /// In the colour of the terrain.
    pub fn drawable(&self, terrain: &Solid, is_fine: bool) -> Drawable {
        let texture = if terrain.finish.texture == Texture::Auto {
            Texture::Ground
        } else {
            terrain.finish.texture
        };
        let plain = Drawable::plain(
            self.geometries[usize::from(is_fine)].clone(),
            self.pose,
            terrain.color,
        );
        Drawable { role: Role::Land, finish: Finish { texture, ..terrain.finish }, ..plain }
    }

    /// Whether it lies between two points.
    pub fn hides(&self, eye: Vec3, target: Vec3) -> bool {
        (0..32).map(|step| eye.lerp(&target, f64::from(step) / 32.0)).any(|point| {
            let gaps = self.relief.bounds.locate(point.xz()).gaps;
            gaps != Place::zeros() && point.y < self.relief.height(point.xz(), 0.0)
        })
    }
}

/// The top of a mesh along a line just inside one side. `None` if it has gaps there.
fn section(
    points: &[Vec3],
    triangles: &[[u32; 3]],
    bounds: Outskirts,
    side: usize,
) -> Option<Vec<f64>> {
    let (axis, inner) = (
        side / 2,
        Outskirts {
            low: bounds.low + 1e-4 * bounds.size(),
            high: bounds.high - 1e-4 * bounds.size(),
        },
    );
    let line = if side.is_multiple_of(2) { inner.low[axis] } else { inner.high[axis] };
    let mut heights = vec![f64::NAN; SAMPLES];
    for triangle in triangles {
        let mut cuts = [0, 1, 2].into_iter().filter_map(|edge| {
            let [from, to] = [edge, (edge + 1) % 3].map(|corner| points[triangle[corner] as usize]);
            let [before, after] = [from, to].map(|point| point.xz()[axis] - line);
            let cut = ((before < 0.0) != (after < 0.0))
                .then(|| from.lerp(&to, before / (before - after)))?;
            let along = (cut.xz() - inner.low).component_div(&inner.size())[1 - axis];
            Some((along * (SAMPLES - 1) as f64, cut.y))
        });
        let Some(((start, first), (end, last))) = cuts.next().zip(cuts.next()) else { continue };
        let covered = heights.iter_mut().enumerate().take((start.max(end) + 1.0) as usize);
        for (at, height) in covered.skip(start.min(end).ceil() as usize) {
            *height = height.max(first + (last - first) * (at as f64 - start) / (end - start));
        }
    }
    heights.iter().all(|height| height.is_finite()).then_some(heights)
}

/// The land's height as a function of the place.
struct Relief {
    bounds: Outskirts,
    edges: [Vec<f64>; 4],
    /// The heights once round the edge, and their running sums.
    sums: Vec<f64>,
    /// Along each side, from 0 in a river's bed to 1 where hills may grow.
    hilliness: [Vec<f64>; 4],
    /// The mean slope along the edge.
    roughness: f64,
    is_sea_bed: bool,
}

impl Relief {
    fn new(bounds: Outskirts, edges: [Vec<f64>; 4], setting: Setting) -> Self {
        let Setting { has_river, is_sea_bed } = setting;
        let [left, right, back, front] = &edges;
        let round = || left.iter().chain(front).chain(right.iter().rev()).chain(back.iter().rev());
        let running = round().scan(0.0, |sum, height| {
            *sum += height;
            Some(*sum)
        });
        let sums = [0.0].into_iter().chain(running).collect();
        let lowest = |side: &[f64]| side.iter().copied().fold(f64::MAX, f64::min);
        let range = round().copied().fold(f64::MIN, f64::max) - lowest(&edges.concat());
        let hilliness = std::array::from_fn(|side| {
            let (bed, count) = (lowest(&edges[side]), SAMPLES as f64 - 1.0);
            let at = |(index, height): (usize, &f64)| {
                // The corners are left hilly, so that the sides agree there.
                let in_bed = ease(0.4, 0.12, (height - bed) / (range + 1e-9))
                    * ease(0.5, 0.45, (index as f64 / count - 0.5).abs());
                1.0 - in_bed * if has_river[side] { 1.0 } else { 0.5 }
            };
            edges[side].iter().enumerate().map(at).collect()
        });
        let coarse = Vec::from_iter(round().step_by(SAMPLES / 32));
        let climb: f64 = coarse.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum();
        let roughness = (climb / (2.0 * bounds.size().sum())).clamp(0.02, 0.6);
        Self { bounds, edges, sums, hilliness, roughness, is_sea_bed }
    }

    /// The mean height of the edge within a distance of a point on it.
    fn blurred(&self, Beyond { side, along, .. }: Beyond, radius: f64) -> f64 {
        let middle = [along, 3.0 - along, 4.0 - along, 1.0 + along][side] / 4.0;
        let reach = (radius / (2.0 * self.bounds.size().sum())).clamp(1e-3, 0.5);
        let sum = |at: f64| {
            at.floor() * self.sums[4 * SAMPLES] + interpolate(&self.sums, at - at.floor())
        };
        (sum(middle + reach) - sum(middle - reach)) / (2.0 * reach * (4 * SAMPLES) as f64)
    }

    /// It leaves out hills that triangles of the side `step` couldn't show.
    fn height(&self, place: Place, step: f64) -> f64 {
        let (beyond, diagonal) = (self.bounds.locate_winding(place), self.bounds.size().norm());
        let distance = beyond.gaps.norm();
        let closing = ease(0.4, 0.9, distance / (RIVER_REACH * diagonal));
        let hilliness = interpolate(&self.hilliness[beyond.side], beyond.along).max(closing);
        let [edge, blurred] = [
            interpolate(&self.edges[beyond.side], beyond.along),
            self.blurred(beyond, 0.7 * distance),
        ];
        // A bank never sinks below its edge while a river may run beside it, or the water would hang in the air.
        let kept = 1.0 - hilliness * ease(0.0, 0.25 * diagonal, distance);
        let base = if blurred > edge {
            edge + (blurred - edge) * hilliness
        } else {
            blurred + (edge - blurred) * kept
        };

        let hills = (0..10).map(|octave| {
            let length = diagonal / 24.0 * 1.9_f64.powi(octave);
            let noise =
                value_noise(nalgebra::Rotation2::new(f64::from(octave)) * place / length, octave);
            let (slope, shape) = if length < diagonal {
                (self.roughness, noise.abs())
            } else {
                (self.roughness.min(0.3), noise - 0.15)
            };
            0.45 * slope
                * length
                * shape
                * ease(0.0, 1.5 * length, distance)
                * ease(step, 2.0 * step + 1e-9, length)
        });
        let fall =
            if self.is_sea_bed { distance * ease(0.0, 1.5 * diagonal, distance) } else { 0.0 };
        base + hilliness * hills.sum::<f64>() - fall
    }

    /// Rings of `per_side` squares to a side, each wider than the last.
    fn triangulate(&self, per_side: usize, pose: &Isometry3<f64>) -> Option<Geometry> {
        let Outskirts { low, high } = self.bounds;
        let (count, size) = (4 * per_side, self.bounds.size());
        let step_at = |distance: f64| (size.mean() + 4.0 * distance) / per_side as f64;
        // The first ring lies under the terrain, so that no crack shows between them. A
        // steeper dip would show as a line.
        let mut rings = vec![-step_at(0.0), 0.0];
        while let Some(&last) = rings.last().filter(|&&last| last < LAND_REACH * size.norm()) {
            rings.push(last + step_at(last) * (1.0 + last / size.norm()).min(3.0));
        }
        let vertex = |distance: f64, index: usize| {
            let corners =
                [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(Place::from);
            let share = corners[index / per_side]
                .lerp(&corners[index / per_side + 1], (index % per_side) as f64 / per_side as f64);
            let place = low.add_scalar(-distance)
                + share.component_mul(&(high - low).add_scalar(2.0 * distance));
            let height = self.height(place, step_at(distance)) + 0.15 * distance.min(0.0);
            pose.inverse_transform_point(&Point3::new(place.x, height, place.y)).cast().into()
        };
        let vertices =
            rings.iter().flat_map(|&distance| (0..count).map(move |index| vertex(distance, index)));
        let square = |first: usize| {
            let next = first - first % count + (first + 1) % count;
            [[first, next + count, next], [first, first + count, next + count]]
                .map(|it| it.map(|at| at as u32))
        };
        let triangles = (0..(rings.len() - 1) * count).flat_map(square).collect();
        let model = Model::new("land", Vec3::zeros(), vertices.collect(), triangles).ok()?;
        Some(Geometry::Mesh(Mesh::new(Arc::new(model), Sizing::default())))
    }
}

/// From −1 to 1, with a new value at every whole place.
fn value_noise(place: Place, seed: i32) -> f64 {
    let corner = |x: f64, z: f64| {
        let cell = [(place.x + x).floor() as i32, (place.y + z).floor() as i32, seed];
        xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&cell)) as i64 as f64 / i64::MAX as f64
    };
    let share = place.map(|it| ease(0.0, 1.0, it - it.floor()));
    let row = |z| corner(0.0, z) + share.x * (corner(1.0, z) - corner(0.0, z));
    row(0.0) + share.y * (row(1.0) - row(0.0))
}
