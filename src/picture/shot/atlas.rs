//! Bakes the colours and textures of a mesh's file into one image, with a square for each triangle.

use image::RgbImage;
use nalgebra::{Vector2, Vector3};

use crate::scene::{CornerPaint, Paint, encoded};

/// The texels that the squares may have together, unless all are at their smallest.
const MOST_TEXELS: f32 = 12e6;
/// The sides of a square, with a margin of one texel around its triangle.
const SIDES: [f32; 2] = [4.0, 2048.0];

/// The image, and each corner's place in it from its bottom left.
pub fn bake(paint: &Paint) -> (RgbImage, Vec<[f32; 2]>) {
    let wanted = |corners: &[CornerPaint; 3]| {
        let [a, b, c] = corners.map(|it| Vector2::from(it.uv));
        let longest = (b - a).norm().max((c - a).norm()) * paint.side as f32;
        if corners[0].texture.is_some() { longest.min(SIDES[1]) } else { 0.0 }
    };
    let area: f32 = paint.corners.iter().map(|it| wanted(it).powi(2)).sum();
    let scale = (MOST_TEXELS / area).sqrt().min(1.0);
    let sides =
        Vec::from_iter(paint.corners.iter().map(|it| (scale * wanted(it) + SIDES[0]) as u32));
    let (places, [width, height]) = pack(&sides);

    let (mut image, mut uvs) = (RgbImage::new(width, height), Vec::new());
    for ((corners, side), [left, top]) in paint.corners.iter().zip(sides).zip(places) {
        let leg = side as f32 - 2.0;
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let [u, v] = [x, y].map(|it| ((it as f32 - 0.5) / leg).max(0.0));
            let weights = Vector3::new((1.0 - u - v).max(0.0), u, v) / (u + v).max(1.0);
            let blend =
                |part: &dyn Fn(CornerPaint) -> f32| weights.dot(&Vector3::from(corners.map(part)));
            let color = [0, 1, 2].map(|channel| blend(&|it| it.color[channel]));
            let here = CornerPaint {
                color,
                uv: [0, 1].map(|axis| blend(&|it| it.uv[axis])),
                ..corners[0]
            };
            image.put_pixel(
                left + x,
                top + y,
                paint.color_at(here).map(|it| (255.0 * encoded(it)).round() as u8).into(),
            );
        }
        let uv = |[x, y]: [f32; 2]| {
            [(left as f32 + 1.0 + x) / width as f32, 1.0 - (top as f32 + 1.0 + y) / height as f32]
        };
        uvs.extend([[0.0, 0.0], [leg, 0.0], [0.0, leg]].map(uv));
    }
    (image, uvs)
}

/// Puts squares in rows, the largest first. Returns their top left corners, and the size that holds them all.
fn pack(sides: &[u32]) -> (Vec<[u32; 2]>, [u32; 2]) {
    let mut order = Vec::from_iter(0..sides.len());
    order.sort_by_key(|&index| std::cmp::Reverse(sides[index]));
    let width = (sides.iter().map(|&side| u64::from(side).pow(2)).sum::<u64>().isqrt() + 1) as u32;
    let (mut places, mut next, mut height) = (vec![[0; 2]; sides.len()], [0, 0], 0);
    for index in order {
        if next[0] + sides[index] > width {
            next = [0, height];
        }
        (places[index], height) = (next, height.max(next[1] + sides[index]));
        next[0] += sides[index];
    }
    (places, [width, height])
}
