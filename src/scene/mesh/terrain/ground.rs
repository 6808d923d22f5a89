//! Extrudes a sheet downwards into a closed block, so that it is drawn and collides as solid
//! ground.

use std::collections::HashMap;

use crate::scene::mesh::holes::{Hole, components};
use crate::scene::mesh::triangle::Vector;

/// Each part's largest rim gets walls down to `bottom`, and a base. Its other holes are capped.
pub fn close(holes: &[Hole], bottom: f32, vertices: &mut Vec<[f32; 3]>, faces: &mut Vec<[u32; 3]>) {
    let corners = Vec::from_iter(vertices.iter().copied().map(Vector::from));
    let parts = components(vertices.len(), faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c]]));
    let part_of = |hole: &Hole| parts[hole.rim[0][0] as usize];
    let mut holes = Vec::from_iter(holes);
    holes.sort_by_cached_key(|hole| (part_of(hole), !hole.area(&corners).y.abs().to_bits()));
    let mut add = |point: Vector| {
        vertices.push(point.into());
        vertices.len() as u32 - 1
    };
    for part in holes.chunk_by(|a, b| part_of(a) == part_of(b)) {
        let (Hole { rim }, mut feet) = (part[0], HashMap::new());
        let base = add(part[0].middle(&corners).with_y(bottom));
        for &[a, b] in rim {
            let [foot_a, foot_b] = [a, b].map(|top| {
                *feet.entry(top).or_insert_with(|| add(corners[top as usize].with_y(bottom)))
            });
            faces.extend([[a, b, foot_b], [a, foot_b, foot_a], [foot_a, foot_b, base]]);
        }
        for gap in &part[1..] {
            let middle = add(gap.middle(&corners));
            faces.extend(gap.rim.iter().map(|&[a, b]| [a, b, middle]));
        }
    }
}
