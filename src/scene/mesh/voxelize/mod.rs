//! From triangles to a distance field. Lengths here are in cells.
//!
//! Near the surface distances are exact, and from there they are spread over the grid. The sign
//! comes from the winding number, which forgives holes and parts that overlap.

mod enclose;
mod remesh;
mod tree;
mod triangle;
mod winding;

use std::sync::Mutex;
use std::thread;

use self::enclose::enclose;
use self::remesh::{Simplified, cut_slivers};
use self::tree::Tree;
use self::triangle::{Triangle, Vector};
use self::winding::Winding;
use super::field::DistanceField;
use super::vertices::{bounds, widen};

const CELLS_ON_LONGEST_SIDE: f64 = 112.0;
/// Not whole, so that the flat faces of tidy models don't pass through nodes.
const MARGIN: f64 = 4.383;
/// How far from the surface distances are exact.
const BAND: f32 = 1.8;
const NOWHERE: Vector = Vector::splat(1e6);

#[derive(Clone, Copy)]
struct Node {
    /// The nearest point of any triangle, if it is within the band.
    nearest: Vector,
    distance: f32,
    inside: bool,
}

pub fn field_of(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> DistanceField {
    let (low, high) = bounds(vertices);
    let cell = ((high - low).max() / CELLS_ON_LONGEST_SIDE).max(f64::MIN_POSITIVE);
    let origin = low.add_scalar(-MARGIN * cell);
    let size = (high - low).map(|side| (side / cell + 2.0 * MARGIN).ceil() as usize + 1).into();
    let in_cells = |index: u32| {
        let position = (widen(vertices[index as usize]) - origin) / cell;
        Vector::from_array(position.cast::<f32>().into())
    };
    let triangles: Vec<Triangle> =
        triangles.iter().map(|&[a, b, c]| [in_cells(a), in_cells(b), in_cells(c)]).collect();

    let nodes = classify_nodes(&triangles, size);
    let mut values = spread(&nodes, size);
    enclose(&triangles, size, &mut values);
    values.iter_mut().for_each(|value| *value *= cell as f32);
    DistanceField { origin, cell, size, values }
}

fn position_of(index: usize, [row, rows, _]: [usize; 3]) -> Vector {
    Vector::new((index % row) as f32, (index / row % rows) as f32, (index / (row * rows)) as f32)
}

/// Every node's side, and its nearest point if it is within the band.
fn classify_nodes(triangles: &[Triangle], size: [usize; 3]) -> Vec<Node> {
    let Simplified { triangles, rims } = Simplified::new(triangles);
    let [surface, rims] = [&triangles, &rims].map(|parts| Tree::new(&mut cut_slivers(parts)));
    let winding = Winding::new(&triangles, &surface, &rims, size);

    let far = Node { nearest: NOWHERE, distance: BAND, inside: false };
    let mut nodes = vec![far; size.iter().product()];
    let rows = Mutex::new(nodes.chunks_mut(size[0]).enumerate());
    let next_row = || rows.lock().ok()?.next();
    let work = || {
        while let Some((index, row)) = next_row() {
            let (y, z) = (index % size[1], index / size[1]);
            for (x, inside) in winding.sides(y, z).into_iter().enumerate() {
                let position = Vector::new(x as f32, y as f32, z as f32);
                row[x] = match surface.nearest(position, BAND) {
                    Some(nearest) => Node { nearest, distance: nearest.distance(position), inside },
                    None => Node { inside, ..far },
                };
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    nodes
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
                let lid = position_of(index, size) + axis / 2.0;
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
        let spread = nearest.distance(position_of(index, size));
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
            let (start, position) = (mirrored(line), position_of(mirrored(line), size));
            let mut offer = |x: usize, from: usize| {
                let (here, offered) = (position + Vector::X * x as f32, nearest[from]);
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
