//! A bounding volume hierarchy over triangles, for nearest-point and winding-number queries.

use rapier3d::glamx::Vec4;

use super::nearest::{Lanes, nearest_on};
use super::triangle::{Triangle, Vector};

const LEAF_TRIANGLES: usize = 4;
/// A branch with fewer triangles is built on one thread.
const MIN_PARALLEL_TRIANGLES: usize = 4096;
/// A branch that is this many of its radii away is approximated by one small face.
const FAR: f32 = 2.0;

pub struct Tree {
    low: Vector,
    high: Vector,
    /// The area-weighted centroid of the faces.
    centroid: Vector,
    area: f32,
    /// The area-weighted sum of the faces' normals.
    normal: Vector,
    far_squared: f32,
    children: Children,
}

enum Children {
    Triangles(Vec<Triangle>),
    Halves(Box<[Tree; 2]>),
}

impl Tree {
    pub fn new(triangles: &mut [Triangle]) -> Self {
        let (mut low, mut high) = (Vector::INFINITY, Vector::NEG_INFINITY);
        let (mut weighted, mut area, mut normal) = (Vector::ZERO, 0.0, Vector::ZERO);
        let children = if triangles.len() <= LEAF_TRIANGLES {
            for &[a, b, c] in &*triangles {
                let face = (b - a).cross(c - a) / 2.0;
                (low, high) = (low.min(a.min(b).min(c)), high.max(a.max(b).max(c)));
                weighted += (a + b + c) / 3.0 * face.length();
                (area, normal) = (area + face.length(), normal + face);
            }
            Children::Triangles(triangles.to_vec())
        } else {
            let halves = match split(triangles) {
                [one, other] if one.len() < MIN_PARALLEL_TRIANGLES => [one, other].map(Self::new),
                [one, other] => rayon::join(|| Self::new(one), || Self::new(other)).into(),
            };
            for half in &halves {
                (low, high) = (low.min(half.low), high.max(half.high));
                weighted += half.centroid * half.area;
                (area, normal) = (area + half.area, normal + half.normal);
            }
            Children::Halves(halves.into())
        };
        let centroid = if area > 0.0 { weighted / area } else { low };
        let far_squared = FAR * FAR * (high - centroid).max(centroid - low).length_squared();
        Self { low, high, centroid, area, normal, far_squared, children }
    }

    /// For each point, finds the nearest point of the surface within its `reach`. Nearby points
    /// visit the same boxes, so four take little longer than one.
    pub fn nearest(&self, points: [Vector; 4], reach: [f32; 4]) -> [Option<Vector>; 4] {
        let mut search = Search {
            points: Lanes::of(points),
            squares: Vec4::from(reach) * Vec4::from(reach),
            found: [None; 4],
        };
        search.visit(self);
        std::array::from_fn(|lane| Some(nearest_on(search.found[lane]?, points[lane])))
    }

    /// Whether any triangle that `counts` is within `reach`.
    pub fn has_within(
        &self,
        point: Vector,
        reach: f32,
        counts: &impl Fn(&Triangle) -> bool,
    ) -> bool {
        let is_near = |other: Vector| other.distance_squared(point) < reach * reach;
        is_near(point.max(self.low).min(self.high))
            && match &self.children {
                Children::Halves(halves) => {
                    halves.iter().any(|half| half.has_within(point, reach, counts))
                }
                Children::Triangles(triangles) => {
                    triangles.iter().any(|it| counts(it) && is_near(nearest_on(it, point)))
                }
            }
    }

    /// The signed solid angle that the surface subtends. It is 4π inside a closed surface and 0
    /// outside, and varies smoothly across a hole (Barill et al. 2018).
    pub fn solid_angle(&self, point: Vector) -> f32 {
        let towards = self.centroid - point;
        let squared = towards.length_squared();
        if squared > self.far_squared {
            return towards.dot(self.normal) / (squared * squared.sqrt());
        }
        match &self.children {
            Children::Halves(halves) => halves[0].solid_angle(point) + halves[1].solid_angle(point),
            Children::Triangles(triangles) => {
                triangles.iter().map(|triangle| solid_angle(triangle, point)).sum()
            }
        }
    }
}

/// The state of [`Tree::nearest`], with a lane for each point.
struct Search<'a> {
    points: Lanes,
    /// The smallest squared distances found so far.
    squares: Vec4,
    found: [Option<&'a Triangle>; 4],
}

impl<'a> Search<'a> {
    fn visit(&mut self, tree: &'a Tree) {
        match &tree.children {
            Children::Triangles(triangles) => {
                for triangle @ &[a, b, c] in triangles {
                    if !self
                        .points
                        .to_box(a.min(b).min(c), a.max(b).max(c))
                        .cmplt(self.squares)
                        .any()
                    {
                        continue;
                    }
                    let squares = self.points.to_triangle(triangle);
                    let nearer = squares.cmplt(self.squares).bitmask();
                    self.squares = squares.min(self.squares);
                    for (lane, found) in self.found.iter_mut().enumerate() {
                        *found = if nearer >> lane & 1 == 1 { Some(triangle) } else { *found };
                    }
                }
            }
            Children::Halves(halves) => {
                let gaps = [
                    self.points.to_box(halves[0].low, halves[0].high),
                    self.points.to_box(halves[1].low, halves[1].high),
                ];
                let nearer = usize::from((gaps[1] - gaps[0]).element_sum() < 0.0);
                for half in [nearer, 1 - nearer] {
                    if gaps[half].cmplt(self.squares).any() {
                        self.visit(&halves[half]);
                    }
                }
            }
        }
    }
}

/// Splits at the median, along the axis on which the triangles' centroids are spread widest.
fn split(triangles: &mut [Triangle]) -> [&mut [Triangle]; 2] {
    let centroid = |&[a, b, c]: &Triangle| a + b + c;
    let nothing = (Vector::INFINITY, Vector::NEG_INFINITY);
    let (low, high) =
        triangles.iter().map(centroid).fold(nothing, |(low, high), at| (low.min(at), high.max(at)));
    let (axis, half) = ((high - low).max_position(), triangles.len() / 2);
    triangles.select_nth_unstable_by(half, |a, b| centroid(a)[axis].total_cmp(&centroid(b)[axis]));
    triangles.split_at_mut(half).into()
}

/// The solid angle of one triangle (Van Oosterom and Strackee 1983).
fn solid_angle(&[a, b, c]: &Triangle, point: Vector) -> f32 {
    let (a, b, c) = (a - point, b - point, c - point);
    let (to_a, to_b, to_c) = (a.length(), b.length(), c.length());
    let denominator = to_a * to_b * to_c + a.dot(b) * to_c + b.dot(c) * to_a + c.dot(a) * to_b;
    let numerator = a.dot(b.cross(c));
    // Most angles are small, and two terms of the series are much faster than `atan2`.
    if denominator > 8.0 * numerator.abs() {
        let tangent = numerator / denominator;
        return 2.0 * tangent * (1.0 - tangent * tangent / 3.0);
    }
    2.0 * numerator.atan2(denominator)
}
