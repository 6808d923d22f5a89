//! Packs a fluid's domain with particles, one for each cubic spacing of its volume.
//!
//! In the interior, the particles stay on the lattice. The cubes that the boundary cuts add up
//! their volume fractions, and get a particle for each whole cube. These particles and their
//! neighbours then repel each other until they lie evenly, half a spacing from the boundary (after
//! Colagrossi et al. 2012). For a solver with a grid, they are then fitted to its cells. Lengths are
//! in spacings.

use rayon::prelude::*;

use super::lattice::Lattice;
use super::quadrature::Quadrature;
use super::room::FluidDomain;
use crate::scene::Vec3;
use crate::sim::geometry::gradient;

/// A cube that is this near to full or empty is rounded, so that a lattice that fits stays intact.
const FRACTION_TOLERANCE: f64 = 0.05;
/// No particle starts nearer to a wall or another fluid than this.
const CLEARANCE: f64 = 0.3;
/// No particle starts in a narrower crevice, where SPH could never bring it to its rest density.
const MIN_CREVICE_WIDTH: f64 = 0.96;
/// No particle starts nearer to another than this.
pub const MIN_SEPARATION: f64 = 0.6;
/// How many layers of the lattice around a cut cube are relaxed.
const RELAXED_LAYERS: i64 = 2;
/// The range of the particles' repulsion, and how far one moves for a unit of it.
const REPULSION_RANGE: f64 = 1.3;
/// While they are fitted to a grid, they repel each other only within this distance.
const FITTED_SEPARATION: f64 = 0.8;
const MOBILITY: f64 = 0.3;
const MAX_MOVE: f64 = 0.15;
/// Each round samples the boundary again, and treats it as a plane during that round's sweeps.
const ROUNDS: usize = 5;
const FITTING_ROUNDS: usize = 2;
const SWEEPS: usize = 8;

/// A normal and an offset.
type Plane = (Vec3, f64);

pub struct Packing<'a> {
    pub lattice: Lattice,
    pub domain: FluidDomain<'a>,
    /// The width of the solver's cells, if it has any.
    pub cell: Option<f64>,
}

/// The part of a cube that is in the domain.
struct CubePart {
    index: usize,
    share: f64,
    centroid: Vec3,
    /// Where its particle would go, or `None` if there is no space for one.
    place: Option<Vec3>,
    /// The side of a nearby wall that it is on, 0 or 1, so that neither side gets the other's
    /// liquid.
    side: usize,
}

impl Packing<'_> {
    /// The particles' positions, in the lattice's order.
    pub fn points(&self) -> Vec<Vec3> {
        let parts: Vec<_> =
            (0..self.lattice.len()).into_par_iter().filter_map(|index| self.part(index)).collect();
        let (whole, mut cut): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| part.share == 1.0);
        let mut placed =
            Vec::from_iter(whole.iter().filter_map(|part| Some((part.index, part.place?))));

        // In Morton order, a cube's leftover volume goes to a cube nearby.
        cut.par_sort_by_cached_key(|part| morton(self.lattice.node(part.index)));
        let mut owed_by_side = [0.0; 2];
        for CubePart { index, share, place, side, .. } in &cut {
            let owed = &mut owed_by_side[*side];
            *owed = f64::min(*owed + share, 1.5);
            if let Some(place) = place.filter(|_| *owed >= 0.5) {
                placed.push((*index, place));
                *owed -= 1.0;
            }
        }
        placed.par_sort_unstable_by_key(|(index, _)| *index);
        let (indices, mut points): (Vec<_>, Vec<_>) = placed.into_iter().unzip();

        let mut movable: Vec<_> =
            cut.par_iter().flat_map_iter(|part| self.near(&indices, part.index)).collect();
        movable.par_sort_unstable();
        movable.dedup();
        let neighbours = self.neighbours(&indices, &movable, &points);
        self.relax(&movable, &neighbours, &mut points);
        if let Some(cell) = self.cell.filter(|_| !cut.is_empty()) {
            let (pitch, ends) = (self.lattice.pitch, [0, self.lattice.len() - 1]);
            let bounds = ends.map(|index| self.lattice.point(index) / pitch);
            let mut quadrature = Quadrature::new(cell, bounds, self.domain.tank / pitch);
            let moved = movable.iter().filter_map(|&own| {
                whole.binary_search_by_key(&indices[own as usize], |part| part.index).ok()
            });
            for part in moved.map(|at| &whole[at]).chain(&cut) {
                quadrature.add_volume(part.centroid, part.share);
            }
            self.fit(&quadrature, &movable, &neighbours, &mut points);
        }

        // In the tip of a wedge, two particles may have no space to move apart, so one is dropped.
        let is_crowded = |&own: &u32| {
            let is_too_near = |other: u32| {
                (points[other as usize] - points[own as usize]).norm() < MIN_SEPARATION
            };
            self.near(&indices, indices[own as usize])
                .any(|other| other < own && is_too_near(other))
        };
        let crowded: Vec<_> = movable.into_par_iter().filter(is_crowded).collect();
        let kept = (0..).zip(points).filter(|(own, _)| crowded.binary_search(own).is_err());
        kept.map(|(_, point)| point).collect()
    }

    fn depth(&self, point: Vec3) -> f64 {
        self.domain.depth(point * self.lattice.pitch) / self.lattice.pitch
    }

    fn depth_within(&self, point: Vec3) -> f64 {
        self.domain.depth_within(point * self.lattice.pitch) / self.lattice.pitch
    }

    fn clearance(&self, point: Vec3) -> f64 {
        self.domain.clearance(point * self.lattice.pitch) / self.lattice.pitch
    }

    fn part(&self, index: usize) -> Option<CubePart> {
        let middle = self.lattice.point(index) / self.lattice.pitch;
        let (depth, whole) = (
            self.depth(middle),
            CubePart { index, share: 1.0, centroid: middle, place: Some(middle), side: 0 },
        );
        if depth > 0.5 - FRACTION_TOLERANCE {
            return Some(whole);
        }
        // A cube whose middle is behind a thin wall can still have a side in a fill.
        if depth < FRACTION_TOLERANCE - 0.5 && !self.domain.borders(middle * self.lattice.pitch) {
            return None;
        }
        let octants = [0, 1, 2, 3, 4, 5, 6, 7].map(|k| {
            let point = middle + Vec3::from_fn(|axis, _| f64::from(k >> axis & 1) / 2.0 - 0.25);
            (self.depth(point), point)
        });
        let shares = octants.map(|(depth, _)| (0.5 + 2.0 * depth).clamp(0.0, 1.0) / 8.0);
        let share: f64 = shares.iter().sum();
        if share > 1.0 - FRACTION_TOLERANCE && depth > CLEARANCE {
            return Some(whole);
        }
        let deepest = octants.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (depth, start) = if depth > 0.05 { (depth, middle) } else { deepest };
        (share > FRACTION_TOLERANCE).then(|| {
            // If a wall is nearer than the domain, it may lie between this point and the domain.
            let is_own =
                |place: &Vec3| self.clearance(start) > 0.01 - depth || self.depth(*place) > 0.0;
            let place = self.push_off_walls(start).filter(is_own);
            let side = self.side_of_wall(place.unwrap_or(start));
            let moment: Vec3 = octants.iter().zip(shares).map(|((_, at), share)| at * share).sum();
            CubePart { index, share: share.min(0.999), centroid: moment / share, side, place }
        })
    }

    fn side_of_wall(&self, point: Vec3) -> usize {
        let distance = |at: Vec3| self.domain.walls.distance(at * self.lattice.pitch);
        // Walls are seldom parallel to this direction, so it tells their two sides apart.
        let oblique = Vec3::new(0.83, 0.47, 0.3);
        let is_near = distance(point) < self.lattice.pitch;
        usize::from(is_near && gradient(distance, point, 0.02).dot(&oblique) < 0.0)
    }

    /// Moves a point clear of the walls. Returns `None` in a crevice that is too narrow.
    fn push_off_walls(&self, mut point: Vec3) -> Option<Vec3> {
        for _ in 0..5 {
            let clearance = self.clearance(point);
            if clearance > MIN_CREVICE_WIDTH / 2.0 {
                return Some(point);
            }
            if clearance >= CLEARANCE {
                let away = gradient(|at| self.clearance(at), point, 0.25);
                let is_wide =
                    |way: f64| self.clearance(point + way * away) > MIN_CREVICE_WIDTH / 2.0;
                return [0.15, 0.3, 0.6].into_iter().any(is_wide).then_some(point);
            }
            point +=
                (CLEARANCE + 0.05 - clearance) * gradient(|at| self.clearance(at), point, 0.02);
        }
        None
    }

    /// The particles of the cubes around one cube, as positions in the sorted `indices`.
    fn near(&self, indices: &[usize], index: usize) -> impl Iterator<Item = u32> {
        let ([x, y, z], steps) = (self.lattice.node(index), -RELAXED_LAYERS..=RELAXED_LAYERS);
        let ends = [
            (x - RELAXED_LAYERS).max(0),
            (x + RELAXED_LAYERS).min(self.lattice.counts[0] as i64 - 1),
        ];
        let rows = steps.clone().flat_map(move |dz| steps.clone().map(move |dy| [y + dy, z + dz]));
        let spans = rows.filter_map(move |[y, z]| {
            let [first, last] = ends.map(|x| self.lattice.index([x, y, z]));
            let (first, last) = (first?, last?);
            let start = indices.partition_point(|index| *index < first);
            Some(
                start as u32
                    ..(start + indices[start..].iter().take_while(|at| **at <= last).count())
                        as u32,
            )
        });
        spans.flatten()
    }

    /// For each movable particle, those that it may come to touch.
    fn neighbours(&self, indices: &[usize], movable: &[u32], points: &[Vec3]) -> Vec<Vec<u32>> {
        let neighbours = |&own: &u32| {
            let is_close = |&other: &u32| {
                other != own
                    && (points[other as usize] - points[own as usize]).norm()
                        < REPULSION_RANGE + 0.6
            };
            Vec::from_iter(self.near(indices, indices[own as usize]).filter(is_close))
        };
        movable.par_iter().map(neighbours).collect()
    }

    fn relax(&self, movable: &[u32], neighbours: &[Vec<u32>], points: &mut [Vec3]) {
        for _ in 0..ROUNDS {
            self.round(movable, points, |points, planes| {
                let moved = |(&own, others, &(normal, offset)): (&u32, &Vec<u32>, &Plane)| {
                    let here = points[own as usize];
                    // The boundary pushes as the particle's mirror image would.
                    let mirrored = normal
                        * (1.0 - 2.0 * (here.dot(&normal) + offset) / REPULSION_RANGE).max(0.0);
                    let push = repulsion(here, others, points, REPULSION_RANGE) + mirrored;
                    here + (MOBILITY * push).cap_magnitude(MAX_MOVE)
                };
                (movable, neighbours, planes).into_par_iter().map(moved).collect()
            });
        }
    }

    fn fit(
        &self,
        quadrature: &Quadrature,
        movable: &[u32],
        neighbours: &[Vec<u32>],
        points: &mut [Vec3],
    ) {
        for _ in 0..FITTING_ROUNDS {
            self.round(movable, points, |points, planes| {
                let places = Vec::from_iter(movable.iter().map(|&own| points[own as usize]));
                let moved =
                    |(step, &here, others, &(normal, offset)): (Vec3, &Vec3, &Vec<u32>, &Plane)| {
                        let there =
                            here + step + 0.5 * repulsion(here, others, points, FITTED_SEPARATION);
                        there + normal * (CLEARANCE + 0.02 - there.dot(&normal) - offset).max(0.0)
                    };
                let steps = quadrature.corrections(&places);
                (steps, &places, neighbours, planes).into_par_iter().map(moved).collect()
            });
        }
    }

    /// Repeats a `sweep`, which gets all the points and the movable ones' boundaries, and returns
    /// the movable ones' new places. A move that passes a wall is taken back.
    fn round(
        &self,
        movable: &[u32],
        points: &mut [Vec3],
        sweep: impl Fn(&[Vec3], &[Plane]) -> Vec<Vec3>,
    ) {
        let before = Vec::from_iter(movable.iter().map(|&own| points[own as usize]));
        let planes: Vec<_> = before.par_iter().map(|&point| self.boundary_near(point)).collect();
        for _ in 0..SWEEPS {
            let moved = sweep(points, &planes);
            movable.iter().zip(moved).for_each(|(&own, moved)| points[own as usize] = moved);
        }
        let checked = (movable, &before).into_par_iter().map(|(&own, &before)| {
            let pitch = self.lattice.pitch;
            let stays = |to: &Vec3| {
                self.domain.walls.has_line_of_sight(before * pitch, to * pitch, 0.05 * pitch)
            };
            self.push_off_walls(points[own as usize]).filter(stays).unwrap_or(before)
        });
        let checked: Vec<_> = checked.collect();
        movable.iter().zip(checked).for_each(|(&own, point)| points[own as usize] = point);
    }

    /// The nearest boundary. The wide finite differences blend the two sides of a corner.
    fn boundary_near(&self, point: Vec3) -> Plane {
        let depth = self.depth_within(point);
        let normal = if depth < 1.2 {
            gradient(|at| self.depth_within(at), point, 0.25)
        } else {
            Vec3::zeros()
        };
        (normal, depth - point.dot(&normal))
    }
}

/// The push on a point from the others that are within `range`.
fn repulsion(here: Vec3, others: &[u32], points: &[Vec3], range: f64) -> Vec3 {
    let push = |&other: &u32| {
        let away = here - points[other as usize];
        away * (1.0 / away.norm().max(1e-6) - 1.0 / range).max(0.0)
    };
    others.iter().map(push).sum()
}

fn morton(node: [i64; 3]) -> u64 {
    (0..63).map(|bit| (node[bit % 3] as u64 >> (bit / 3) & 1) << bit).sum()
}
