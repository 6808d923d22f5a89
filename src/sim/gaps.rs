//! Narrow ways for the liquid: between the solids that stay put, and between them and the tank.

use nalgebra::Point3;

use super::geometry::{Surface, Walls, gradient};
use crate::scene::{Geometry, Scene, Vec3, grid_points};

/// The points that are tried along each side of a solid's box, and on a mesh.
const POINTS_ALONG: usize = 10;
const MESH_POINTS: usize = 600;
/// In spacings. Walls that are nearer than this are taken to touch.
const TOUCHING: f64 = 0.05;
/// Between two walls that make a gap and no corner, in radians.
const WIDEST_ANGLE: f64 = 0.2;

/// For each solid that leaves one under `widest`: its index, and its narrowest gap's middle and width.
/// A gap between two solids is given once.
pub fn narrowest_gaps(scene: &Scene, spacing: f64, widest: f64) -> Vec<(usize, (Vec3, f64))> {
    let room =
        Room { scene, walls: Walls::that_stay_put(scene, spacing), touching: TOUCHING * spacing };
    let mut found: Vec<(usize, (Vec3, f64))> = Vec::new();
    for (index, solid) in scene.world.solids.iter().enumerate() {
        if !scene.stays_put(index) || solid.shape.is_terrain() {
            continue;
        }
        let surface = Surface::of_solid(scene, index, spacing);
        let gaps = points_on(&surface, scene.world.tank.size, spacing).into_iter();
        let gaps = gaps.filter_map(|(point, normal)| room.gap_before(point, normal, widest));
        let is_new = |&(middle, width): &(Vec3, f64)| {
            found.iter().all(|(other, (_, known))| {
                let borders = || Surface::of_solid(scene, *other, spacing).distance(middle) < width;
                (known - width).abs() > room.touching || !borders()
            })
        };
        let narrowest = narrowest_of(gaps.collect(), room.touching).filter(is_new);
        found.extend(narrowest.map(|gap| (index, gap)));
    }
    found
}

/// Of those that are as narrow as any, the one in the middle.
fn narrowest_of(mut gaps: Vec<(Vec3, f64)>, slack: f64) -> Option<(Vec3, f64)> {
    let least = gaps.iter().map(|(_, width)| *width).fold(f64::MAX, f64::min);
    gaps.retain(|(_, width)| *width < least + slack);
    let middle = gaps.iter().map(|(place, _)| place).sum::<Vec3>() / gaps.len() as f64;
    let places = gaps.into_iter().map(|(place, _)| place);
    Some((places.min_by(|a, b| (a - middle).norm().total_cmp(&(b - middle).norm()))?, least))
}

/// With the outward normal at each.
fn points_on(surface: &Surface, tank: Vec3, spacing: f64) -> Vec<(Vec3, Vec3)> {
    let near: Vec<Vec3> = if let Geometry::Mesh(mesh) = &surface.shape.geometry {
        let faces =
            mesh.triangles.iter().step_by(mesh.triangles.len().div_ceil(MESH_POINTS).max(1));
        let before = |[a, b, c]: [Vec3; 3]| {
            let out = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
            (surface.shape.pose * Point3::from((a + b + c) / 3.0 + 0.25 * spacing * out)).coords
        };
        faces.map(|face| before(mesh.corners(face))).collect()
    } else {
        // Each goes to the nearest side, so a plate's narrow ones get their share.
        let (low, high) = surface.shape.bounds();
        let (low, high) = (low.sup(&Vec3::zeros()), high.inf(&tank));
        let margin = (high - low) / (POINTS_ALONG - 2) as f64;
        grid_points(low - margin, margin, [POINTS_ALONG; 3]).collect()
    };
    let projected = near.into_iter().map(|point| {
        let normal = gradient(|at| surface.distance(at), point, 0.01 * spacing);
        (point - surface.distance(point) * normal, normal)
    });
    projected.collect()
}

struct Room<'a> {
    scene: &'a Scene,
    walls: Walls,
    touching: f64,
}

impl Room<'_> {
    /// To the nearest solid or closed side.
    fn clearance(&self, point: Vec3) -> f64 {
        let tank = &self.scene.world.tank;
        let to_side = |side: usize| match side % 2 {
            0 => point[side / 2],
            _ => tank.size[side / 2] - point[side / 2],
        };
        (0..6)
            .filter(|&side| !tank.open[side])
            .map(to_side)
            .fold(self.walls.distance(point), f64::min)
    }

    /// How far a ray gets, if that is under `most`.
    fn free_length(&self, from: Vec3, along: Vec3, most: f64) -> Option<f64> {
        let mut gone = 0.0;
        while gone < most {
            let clearance = self.clearance(from + gone * along);
            if clearance < 0.1 * self.touching {
                return Some(gone + clearance);
            }
            gone += clearance.max(0.5 * self.touching);
        }
        None
    }

    /// The middle and the width of the gap before a point of a wall.
    fn gap_before(&self, point: Vec3, normal: Vec3, widest: f64) -> Option<(Vec3, f64)> {
        let start = point + self.touching * normal;
        let is_in_tank = start.min() > 0.0 && (start - self.scene.world.tank.size).max() < 0.0;
        if !is_in_tank || self.clearance(start) < 0.9 * self.touching {
            return None;
        }
        let width = self.touching + self.free_length(start, normal, widest)?;
        let far = point + (width - 0.2 * self.touching) * normal;
        let lean = gradient(|at| self.clearance(at), far, 0.1 * self.touching) + normal;
        let middle = point + width / 2.0 * normal;
        // Walls that lean a little may yet meet, far along the gap.
        let near_tip = middle - 0.8 * width * lean / lean.norm_squared().max(1e-9);
        let is_wedge = lean.norm() > 1e-3 && self.clearance(near_tip).abs() < 0.25 * width;
        let is_gap = lean.norm() < WIDEST_ANGLE && !is_wedge;
        (is_gap && self.is_a_way_through(middle, normal, width)).then_some((middle, width))
    }

    /// Not the wedge beside a contact, nor a dead end: some line along the walls leads out on both sides.
    fn is_a_way_through(&self, middle: Vec3, normal: Vec3, width: f64) -> bool {
        let first = normal.cross(&Vec3::ith(normal.iamin(), 1.0)).normalize();
        let ways = [first, normal.cross(&first)];
        let narrows = |way: Vec3| {
            let half =
                |side: f64| self.free_length(middle + 0.25 * width * way, side * normal, width);
            half(1.0).zip(half(-1.0)).is_some_and(|(a, b)| a + b < 0.98 * width)
        };
        let is_open = |way: Vec3| self.free_length(middle, way, 2.0 * width).is_none();
        let is_wedge = ways.into_iter().any(|way| narrows(way) || narrows(-way));
        !is_wedge && ways.into_iter().any(|way| is_open(way) && is_open(-way))
    }
}
