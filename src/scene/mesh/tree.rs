//! A tree of boxes over triangles, which finds the nearest point on them and their winding number.

use rapier3d::math::Vector;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;

const LEAF_TRIANGLES: usize = 4;
/// A branch that is this many of its radii away counts as one small face.
const FAR: f32 = 2.0;

pub struct Tree {
    low: Vector,
    high: Vector,
    /// The mean of its faces' middles, weighted by area.
    middle: Vector,
    area: f32,
    /// The sum of its faces' normals, weighted by area.
    normal: Vector,
    far_squared: f32,
    inside: Inside,
}

enum Inside {
    Triangles(Vec<Triangle>),
    Halves(Box<[Tree; 2]>),
}

impl Tree {
    pub fn new(triangles: &mut [Triangle]) -> Self {
        let (mut low, mut high) = (Vector::INFINITY, Vector::NEG_INFINITY);
        let (mut weighted, mut area, mut normal) = (Vector::ZERO, 0.0, Vector::ZERO);
        let inside = if triangles.len() <= LEAF_TRIANGLES {
            for &Triangle { a, b, c } in &*triangles {
                let face = (b - a).cross(c - a) / 2.0;
                (low, high) = (low.min(a.min(b).min(c)), high.max(a.max(b).max(c)));
                weighted += (a + b + c) / 3.0 * face.length();
                (area, normal) = (area + face.length(), normal + face);
            }
            Inside::Triangles(triangles.to_vec())
        } else {
            let halves = split(triangles).map(Self::new);
            for half in &halves {
                (low, high) = (low.min(half.low), high.max(half.high));
                weighted += half.middle * half.area;
                (area, normal) = (area + half.area, normal + half.normal);
            }
            Inside::Halves(halves.into())
        };
        let middle = if area > 0.0 { weighted / area } else { low };
        let far_squared = FAR * FAR * (high - middle).max(middle - low).length_squared();
        Self { low, high, middle, area, normal, far_squared, inside }
    }

    /// The nearest point of the surface, if there is one within `reach`.
    pub fn nearest(&self, point: Vector, reach: f32) -> Option<Vector> {
        let mut best = (reach * reach, None);
        self.improve(point, &mut best);
        best.1
    }

    fn improve(&self, point: Vector, best: &mut (f32, Option<Vector>)) {
        match &self.inside {
            Inside::Triangles(triangles) => {
                for triangle in triangles {
                    let found = triangle.project_local_point(point, true).point;
                    if found.distance_squared(point) < best.0 {
                        *best = (found.distance_squared(point), Some(found));
                    }
                }
            }
            Inside::Halves(halves) => {
                let gap = |half: &Self| point.max(half.low).min(half.high).distance_squared(point);
                let gaps = [gap(&halves[0]), gap(&halves[1])];
                let nearer = usize::from(gaps[1] < gaps[0]);
                for half in [nearer, 1 - nearer] {
                    if gaps[half] < best.0 {
                        halves[half].improve(point, best);
                    }
                }
            }
        }
    }

    /// The signed solid angle that the surface fills: 4π inside a closed one, 0 outside, and
    /// smoothly between across a hole (Barill et al. 2018).
    pub fn solid_angle(&self, point: Vector) -> f32 {
        let towards = self.middle - point;
        let squared = towards.length_squared();
        if squared > self.far_squared {
            return towards.dot(self.normal) / (squared * squared.sqrt());
        }
        match &self.inside {
            Inside::Halves(halves) => halves[0].solid_angle(point) + halves[1].solid_angle(point),
            Inside::Triangles(triangles) => {
                triangles.iter().map(|triangle| solid_angle(triangle, point)).sum()
            }
        }
    }
}

/// The same surface, given in cells, with long thin triangles cut into short ones. CAD programs
/// make many, and no box fits them well.
pub fn without_slivers(triangles: &[Triangle]) -> Vec<Triangle> {
    const THIN: f32 = 2.0;
    const SHORT: f32 = 16.0;
    const MOST_CUTS: f32 = 1e6;
    let longest_first = |&Triangle { a, b, c }: &Triangle| {
        let turns = [[a, b, c], [b, c, a], [c, a, b]].map(|turn| (turn[0].distance(turn[1]), turn));
        turns.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
    };
    let all_lengths: f32 =
        triangles.iter().filter_map(longest_first).map(|(length, _)| length).sum();
    let short = SHORT.max(all_lengths / MOST_CUTS);

    let mut pieces = Vec::with_capacity(triangles.len());
    for (length, [a, b, c]) in triangles.iter().filter_map(longest_first) {
        if length < 2.0 * short || (b - a).cross(c - a).length() > THIN * length {
            pieces.push(Triangle::new(a, b, c));
            continue;
        }
        // Its height parts it into two needles, each of which is cut across.
        let foot = a + (c - a).project_onto(b - a);
        for (tip, left, right) in [(a, foot, c), (b, c, foot)] {
            let strips = (tip.distance(foot) / short).ceil().max(1.0);
            let cut = |strip: f32| [left, right].map(|end| tip.lerp(end, strip / strips));
            for strip in (0..strips as u32).map(|strip| strip as f32) {
                let ([near_left, near_right], [far_left, far_right]) =
                    (cut(strip), cut(strip + 1.0));
                pieces.push(Triangle::new(near_left, far_left, far_right));
                pieces
                    .extend((strip > 0.0).then(|| Triangle::new(near_left, far_right, near_right)));
            }
        }
    }
    pieces
}

/// At the median, along the axis on which the triangles' middles are spread furthest.
fn split(triangles: &mut [Triangle]) -> [&mut [Triangle]; 2] {
    let middle = |triangle: &Triangle| triangle.a + triangle.b + triangle.c;
    let nothing = (Vector::INFINITY, Vector::NEG_INFINITY);
    let (low, high) =
        triangles.iter().map(middle).fold(nothing, |(low, high), at| (low.min(at), high.max(at)));
    let (axis, half) = ((high - low).max_position(), triangles.len() / 2);
    triangles.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
    triangles.split_at_mut(half).into()
}

/// Van Oosterom and Strackee 1983.
fn solid_angle(triangle: &Triangle, point: Vector) -> f32 {
    let (a, b, c) = (triangle.a - point, triangle.b - point, triangle.c - point);
    let (to_a, to_b, to_c) = (a.length(), b.length(), c.length());
    let below = to_a * to_b * to_c + a.dot(b) * to_c + b.dot(c) * to_a + c.dot(a) * to_b;
    2.0 * a.dot(b.cross(c)).atan2(below)
}
