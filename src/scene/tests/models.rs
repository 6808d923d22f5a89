//! Meshes for tests, as the text of OBJ files.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

/// Rings of the same number of points, each joined to the next.
fn lofted(rings: &[Vec<[f64; 3]>]) -> String {
    let (mut text, around) = (String::new(), rings[0].len());
    rings.iter().flatten().for_each(|[x, y, z]| writeln!(text, "v {x} {y} {z}").unwrap());
    for at in 0..around * (rings.len() - 1) {
        let next = at - at % around + (at + 1) % around;
        writeln!(text, "f {} {} {}", at + 1, at + around + 1, next + 1).unwrap();
        writeln!(text, "f {} {} {}", next + 1, at + around + 1, next + around + 1).unwrap();
    }
    text
}

/// Radii and heights, turned about y.
fn turned(outline: &[(f64, f64)], sides: u32, place: impl Fn([f64; 3]) -> [f64; 3]) -> String {
    let ring = |&(radius, y): &(f64, f64)| {
        let angles = (0..sides).map(|side| TAU * f64::from(side) / f64::from(sides));
        angles.map(|angle| place([radius * angle.cos(), y, radius * angle.sin()])).collect()
    };
    lofted(&Vec::from_iter(outline.iter().map(ring)))
}

/// An open box of this outer size, standing on the origin.
pub fn tray([length, height, width]: [f64; 3], wall: f64) -> String {
    let ring = |inset: f64, share: f64, y: f64| {
        let (x, z) = (share * (length / 2.0 - inset), share * (width / 2.0 - inset));
        vec![[-x, y, -z], [x, y, -z], [x, y, z], [-x, y, z]]
    };
    let outside = [ring(0.0, 0.0, 0.0), ring(0.0, 1.0, 0.0), ring(0.0, 1.0, height)];
    lofted(
        &[outside, [ring(wall, 1.0, height), ring(wall, 1.0, wall), ring(wall, 0.0, wall)]]
            .concat(),
    )
}

/// The origin is in the middle of its floor, on the inside.
pub fn glass(radius: f64, height: f64, wall: f64) -> String {
    let outer = radius + wall;
    let outline = [
        (0.0, -wall),
        (outer, -wall),
        (outer, height),
        (radius, height),
        (radius, 0.0),
        (0.0, 0.0),
    ];
    turned(&outline, 64, |at| at)
}

/// 1 m long and wide, along z.
pub fn drum([east, north, up]: [f64; 3]) -> String {
    turned(&[(0.0, -0.5), (0.5, -0.5), (0.5, 0.5), (0.0, 0.5)], 64, |[x, y, z]| {
        [east + x, north + z, up + y]
    })
}

/// The lowest `rings` of a sphere that has `all`.
pub fn part_of_ball(radius: f64, rings: u32, all: u32) -> String {
    let angles = (0..=rings).map(|ring| PI * f64::from(ring) / f64::from(all));
    let outline =
        angles.map(|angle| (radius * (1e9 * angle.sin()).round() / 1e9, -radius * angle.cos()));
    turned(&Vec::from_iter(outline), all, |at| at)
}

/// The lower half of a sphere, as one surface.
pub fn bowl(radius: f64) -> String {
    part_of_ball(radius, 16, 32)
}

/// Of radius 1, with about twice the square of `rings` in triangles.
pub fn ball(rings: u32) -> String {
    part_of_ball(1.0, rings, rings)
}
