//! From triangles to a distance field. Lengths here are in cells.
//!
//! Near the surface distances are exact, and from there they are spread over the grid. The sign
//! comes from the winding number, which forgives holes and parts that overlap.

use std::f32::consts::PI;
use std::thread;

use rapier3d::math::Vector;
use rapier3d::parry::shape::Triangle;

use super::field::{cell_around, interpolate};
use super::remesh::remesh;
use super::tree::Tree;
use super::{DistanceField, Mesh, widen};

const CELLS_ON_LONGEST_SIDE: f64 = 112.0;
/// Not whole, so that the flat faces of tidy models don't pass through nodes.
const MARGIN: f64 = 4.383;
/// How far from the surface distances are exact.
const BAND: f32 = 1.8;
/// A little over half, which a flat sheet nears on either side.
const INSIDE_ANGLE: f32 = 0.55 * 4.0 * PI;
/// The longest stretch of a row that takes its sign from its two ends.
const STRIDE: usize = 8;
const NOWHERE: Vector = Vector::splat(1e6);

#[derive(Clone, Copy)]
struct Node {
    /// The nearest point of any triangle, if it is within the band.
    nearest: Vector,
    distance: f32,
    inside: bool,
}

pub fn field_of(mesh: &Mesh) -> DistanceField {
    let (low, high) = mesh.bounds;
    let cell = ((high - low).max() / CELLS_ON_LONGEST_SIDE).max(f64::MIN_POSITIVE);
    let origin = low.add_scalar(-MARGIN * cell);
    let size = (high - low).map(|side| (side / cell + 2.0 * MARGIN).ceil() as usize + 1).into();
    let in_cells = |index: u32| {
        let place = (widen(mesh.vertices[index as usize]) - origin) / cell;
        Vector::from_array(place.cast::<f32>().into())
    };
    let triangles: Vec<Triangle> = (mesh.triangles.iter())
        .map(|&[a, b, c]| Triangle::new(in_cells(a), in_cells(b), in_cells(c)))
        .collect();

    let nodes = survey(&Tree::new(&mut remesh(&triangles)), size);
    let mut values = spread(&nodes, size);
    enclose(&triangles, size, &mut values);
    values.iter_mut().for_each(|value| *value *= cell as f32);
    DistanceField { origin, cell, size, values }
}

fn place_of(index: usize, [row, rows, _]: [usize; 3]) -> Vector {
    Vector::new((index % row) as f32, (index / row % rows) as f32, (index / (row * rows)) as f32)
}

/// Every node's side, and its nearest point if it is within the band.
fn survey(tree: &Tree, size: [usize; 3]) -> Vec<Node> {
    let far = Node { nearest: NOWHERE, distance: BAND, inside: false };
    let mut nodes = vec![far; size.iter().product()];
    let workers = thread::available_parallelism().map_or(1, usize::from);
    let mut shares: Vec<Vec<_>> = (0..workers).map(|_| Vec::new()).collect();
    for (index, row) in nodes.chunks_mut(size[0]).enumerate() {
        shares[index % workers].push((place_of(index * size[0], size), row));
    }
    thread::scope(|scope| {
        for share in shares {
            scope.spawn(|| share.into_iter().for_each(|(start, row)| survey_row(tree, start, row)));
        }
    });
    nodes
}

fn survey_row(tree: &Tree, start: Vector, row: &mut [Node]) {
    let place = |index: usize| start + Vector::X * index as f32;
    for (index, node) in row.iter_mut().enumerate() {
        if let Some(nearest) = tree.nearest(place(index), BAND) {
            (node.nearest, node.distance) = (nearest, nearest.distance(place(index)));
        }
    }
    let is_inside = |index| tree.solid_angle(place(index)).abs() > INSIDE_ANGLE;
    let mut first = 0;
    for run in row.chunk_by_mut(|a, b| !may_be_parted(a, b)) {
        // With no triangle between its nodes, a run changes sides only by passing through a hole.
        run[0].inside = is_inside(first);
        for from in (0..run.len() - 1).step_by(STRIDE) {
            let to = (from + STRIDE).min(run.len() - 1);
            let (before, after) = (run[from].inside, is_inside(first + to));
            for (index, node) in (first + from + 1..).zip(&mut run[from + 1..=to]) {
                node.inside = if before == after { after } else { is_inside(index) };
            }
        }
        first += run.len();
    }
}

/// Whether a triangle can lie between two neighbours.
fn may_be_parted(a: &Node, b: &Node) -> bool {
    a.distance + b.distance <= 1.001
}

/// Signed distances everywhere, to the outer surface: faces that are buried in the solid don't
/// count, and the lids over holes do.
fn spread(nodes: &[Node], size: [usize; 3]) -> Vec<f32> {
    let mut nearest: Vec<Vector> =
        nodes.iter().map(|node| if node.inside { NOWHERE } else { node.nearest }).collect();
    for (step, axis) in [(1, Vector::X), (size[0], Vector::Y), (size[0] * size[1], Vector::Z)] {
        for (index, (a, b)) in nodes.iter().zip(&nodes[step..]).enumerate() {
            if a.inside != b.inside && !may_be_parted(a, b) {
                let lid = place_of(index, size) + axis / 2.0;
                (nearest[index], nearest[index + step]) = (lid, lid);
            }
        }
    }
    for forwards in [true, false] {
        sweep(&mut nearest, size, forwards);
    }
    // Spread points lie about a cell apart, which overstates a short distance by less than this.
    const SLACK: f32 = 0.35;
    let signed = |(index, (node, nearest)): (usize, (&Node, Vector))| {
        let spread = nearest.distance(place_of(index, size));
        let exact = node.distance < BAND && (!node.inside || node.distance > spread - SLACK);
        let distance = if exact { node.distance.min(spread) } else { spread };
        if node.inside { -distance } else { distance }
    };
    nodes.iter().zip(nearest).enumerate().map(signed).collect()
}

/// Each node takes the best of the points that its visited neighbours hold (Danielsson 1980).
fn sweep(nearest: &mut [Vector], size: [usize; 3], forwards: bool) {
    let [length, rows, layers] = size;
    let all = rows * layers;
    for layer in 0..layers {
        // Rows go there and back, so that a point can reach the whole layer.
        for (row, rising) in
            (0..rows).map(|row| (row, true)).chain((0..rows).rev().map(|row| (row, false)))
        {
            let mirrored = |line: usize| if forwards { line } else { all - 1 - line } * length;
            let line = layer * rows + row;
            let (start, place) = (mirrored(line), place_of(mirrored(line), size));
            let mut offer = |x: usize, from: usize| {
                let (here, offered) = (place + Vector::X * x as f32, nearest[from]);
                if offered.distance_squared(here) < nearest[start + x].distance_squared(here) {
                    nearest[start + x] = offered;
                }
            };
            let beside = if rising {
                (row > 0).then(|| line - 1)
            } else {
                (row + 1 < rows).then(|| line + 1)
            };
            let below = (rising && layer > 0).then(|| line - rows);
            for other in [beside, below].into_iter().flatten().map(mirrored) {
                (0..length).for_each(|x| offer(x, other + x));
            }
            (1..length).for_each(|x| offer(x, start + x - 1));
            (0..length - 1).rev().for_each(|x| offer(x, start + x + 1));
        }
    }
}

/// Interpolation loses what is thinner than a cell: sheets, walls and spikes. This lowers
/// the nodes around them until they are within the interpolated solid.
fn enclose(triangles: &[Triangle], size: [usize; 3], values: &mut [f32]) {
    const SAMPLES_TO_A_CELL: f32 = 3.0;
    /// How far inside a sheet's middle ends up.
    const SHEET_DEPTH: f32 = 0.25;
    /// With this a cell behind it, a face belongs to a solid, which would only swell.
    const THICK: f32 = -0.1;
    /// With this a cell to both sides, it is a sheet.
    const CLEAR: f32 = 0.9;
    let value = |point: Vector| interpolate(values, size, point.to_array());
    let shares = |length: f32| {
        let steps = (length * SAMPLES_TO_A_CELL).ceil().max(1.0);
        (0..=steps as usize).map(move |step| step as f32 / steps)
    };
    let mut lowering = vec![0.0_f32; values.len()];
    for &Triangle { a, b, c } in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        // Lines of samples run across it, parallel to its shortest side.
        let mut turns = [[a, b, c], [b, c, a], [c, a, b]];
        turns.sort_by(|[_, p, q], [_, r, s]| p.distance(*q).total_cmp(&r.distance(*s)));
        let [tip, left, right] = turns[0];
        for down in shares(tip.distance(left).max(tip.distance(right))) {
            let (from, to) = (tip.lerp(left, down), tip.lerp(right, down));
            for point in shares(from.distance(to)).map(|across| from.lerp(to, across)) {
                let mut excess = value(point);
                if excess < -0.01 {
                    continue;
                }
                let lower_side = |at: Vector| value(at + normal).min(value(at - normal));
                // At an edge the solid is not straight behind, but behind the face further in.
                let further_in = point.move_towards((a + b + c) / 3.0, 1.0);
                if lower_side(further_in) < THICK && value(further_in) > THICK {
                    continue;
                }
                if lower_side(point) > CLEAR {
                    excess += SHEET_DEPTH;
                }
                for node in cell_around(size, point.to_array()).0 {
                    lowering[node] = lowering[node].max(excess);
                }
            }
        }
    }
    values.iter_mut().zip(lowering).for_each(|(value, lowering)| *value -= lowering);
}
