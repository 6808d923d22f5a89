//! Finds the narrow gaps between stationary solids, and between them and the tank.

use nalgebra::Point3;

use super::geometry::{Surface, Walls, gradient};
use super::scheme::Scheme;
use super::solids::Unresolved;
use crate::scene::{Geometry, Scene, Vec3, grid_points};

/// The number of sample points along each side of a solid's bounding box, and on a mesh.
const POINTS_ALONG: usize = 10;
const MESH_POINTS: usize = 600;
/// Walls that are nearer than this many spacings count as touching.
const TOUCHING: f64 = 0.05;
/// Two walls at a wider angle than this, in radians, form a corner and not a gap.
const MAX_ANGLE: f64 = 0.2;

/// For each solid that leaves a gap narrower than `widest`, returns its index and the middle and
/// width of its narrowest gap. A gap between two solids is given once.
pub fn narrowest_gaps(
    scene: &Scene,
    scheme: Scheme,
    spacing: f64,
    widest: f64,
) -> Vec<(usize, (Vec3, f64))> {
    // The liquid flows through a solid that is too small for the grid.
    let is_wall = |&index: &usize| {
        scene.stays_put(index)
            && Unresolved::of(scheme, &scene.world.solids[index], spacing).is_none()
    };
    let walls = Walls::among(scene, (0..scene.world.solids.len()).filter(is_wall), spacing);
    let finder = GapFinder { scene, walls, touching: TOUCHING * spacing };
    let mut found: Vec<(usize, (Vec3, f64))> = Vec::new();
    for (index, solid) in scene.world.solids.iter().enumerate() {
        if !is_wall(&index) || solid.shape.is_terrain() {
            continue;
        }
        let surface = Surface::of_solid(scene, index, spacing);
        let gaps = points_on(&surface, scene.world.tank.size, spacing).into_iter();
        let gaps = gaps.filter_map(|(point, normal)| finder.gap_in_front_of(point, normal, widest));
        let is_new = |&(middle, width): &(Vec3, f64)| {
            found.iter().all(|(other, (_, known))| {
                let borders = || Surface::of_solid(scene, *other, spacing).distance(middle) < width;
                (known - width).abs() > finder.touching || !borders()
            })
        };
        let narrowest = narrowest_of(gaps.collect(), finder.touching).filter(is_new);
        found.extend(narrowest.map(|gap| (index, gap)));
    }
    found
}

/// Picks the most central of the gaps that are within `slack` of the narrowest.
fn narrowest_of(mut gaps: Vec<(Vec3, f64)>, slack: f64) -> Option<(Vec3, f64)> {
    let least = gaps.iter().map(|(_, width)| *width).fold(f64::MAX, f64::min);
    gaps.retain(|(_, width)| *width < least + slack);
    let middle = gaps.iter().map(|(place, _)| place).sum::<Vec3>() / gaps.len() as f64;
    let places = gaps.into_iter().map(|(place, _)| place);
    Some((places.min_by(|a, b| (a - middle).norm().total_cmp(&(b - middle).norm()))?, least))
}

/// Samples points on a surface, each with its outward normal.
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
        // Each point is projected onto the nearest side, so a plate's narrow sides are sampled too.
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

struct GapFinder<'a> {
    scene: &'a Scene,
    walls: Walls,
    touching: f64,
}

impl GapFinder<'_> {
    /// The distance to the nearest solid or closed side of the tank.
    fn clearance(&self, point: Vec3) -> f64 {
        let tank = &self.scene.world.tank;
        let to_side = |side: usize| match side % 2 {
            0 => point[side / 2],
            _ => tank.size[side / 2] - point[side / 2],
        };
        (0..6)
            .filter(|&side| tank.has_wall(side))
            .map(to_side)
            .fold(self.walls.distance(point), f64::min)
    }

    /// Sphere-traces a ray. Returns the distance to its hit, or `None` if there is none within
    /// `most`.
    fn free_length(&self, from: Vec3, along: Vec3, most: f64) -> Option<f64> {
        let mut travelled = 0.0;
        while travelled < most {
            let clearance = self.clearance(from + travelled * along);
            if clearance < 0.1 * self.touching {
                return Some(travelled + clearance);
            }
            travelled += clearance.max(0.5 * self.touching);
        }
        None
    }

    /// The middle and the width of the gap in front of a point on a wall.
    fn gap_in_front_of(&self, point: Vec3, normal: Vec3, widest: f64) -> Option<(Vec3, f64)> {
        let start = point + self.touching * normal;
        let is_in_tank = start.min() > 0.0 && (start - self.scene.world.tank.size).max() < 0.0;
        if !is_in_tank || self.clearance(start) < 0.9 * self.touching {
            return None;
        }
        let width = self.touching + self.free_length(start, normal, widest)?;
        let far = point + (width - 0.2 * self.touching) * normal;
        let lean = gradient(|at| self.clearance(at), far, 0.1 * self.touching) + normal;
        let middle = point + width / 2.0 * normal;
        // Walls that are almost parallel may still meet, far along the gap.
        let near_tip = middle - 0.8 * width * lean / lean.norm_squared().max(1e-9);
        let is_wedge = lean.norm() > 1e-3 && self.clearance(near_tip).abs() < 0.25 * width;
        let is_gap = lean.norm() < MAX_ANGLE && !is_wedge;
        (is_gap && self.is_passage(middle, normal, width)).then_some((middle, width))
    }

    /// Whether a line along the walls leads out of the gap at both ends. That rules out a dead end,
    /// and the wedge beside a contact.
    fn is_passage(&self, middle: Vec3, normal: Vec3, width: f64) -> bool {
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
