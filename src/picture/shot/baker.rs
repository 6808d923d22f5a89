//! Bakes the sky and the procedural textures into images, with the functions that the renderers use.

use anyhow::Result;
use image::{Rgb, Rgb32FImage, RgbImage};
use nalgebra::Vector2;

use super::model::{Model, face_normal};
use crate::compute::Buffer;
use crate::launch::{Float4, Launcher, kernels, shared};
use crate::picture::world::layout::{SKY_WIDTH, Stage};
use crate::picture::world::{Sky, World};

shared! {
    /// The bytes of a baked texel.
    const TEXEL_BYTES: usize = 5;
    ---
    /// What covers a shape.
    struct Coating {
        /// Linear, with the roughness in w.
        color: Float4,
        /// The tank's middle in the shape's frame. With 1 in w, the shape fades with the distance from there.
        middle: Float4,
        texture: i32,
        /// The ground has the colours and textures of the environment, and the floor has dark edges.
        is_ground: i32,
        is_floor: i32,
        unused: i32,
    }
}

kernels! {
    BAKING in "picture/baker.cl";
    Outputs bake_sky { stage: Stage, sun: Float4, sky: [Float4] }
    Outputs bake_texture {
        stage: Stage, coating: Coating, width: u32, count: u32, owners: [u32], corners: [Float4], texels: [u8],
    }
}

/// Roughness and opacity vary slowly, so their image is this many times smaller.
const COARSER: u32 = 4;

/// The environment without its sun, at a strength of one.
pub fn sky(launcher: &Launcher, world: &World) -> Result<Rgb32FImage> {
    let (queue, count) = (&launcher.queue, SKY_WIDTH * SKY_WIDTH / 2);
    let texels = match (Sky { strength: 1.0, ..world.light.sky.clone() }).texels() {
        Some(panorama) => panorama,
        None => {
            let (sun, sky) = (world.light.sky.sun.into(), &Buffer::new(queue.context(), count)?);
            launcher.run(count, bake_sky { stage: world.stage(), sun, sky })?;
            queue.read(sky, 0, count)?
        }
    };
    Ok(Rgb32FImage::from_fn(SKY_WIDTH as u32, SKY_WIDTH as u32 / 2, |x, y| {
        let Float4([red, green, blue, _]) = texels[x as usize + SKY_WIDTH * y as usize];
        Rgb([red, green, blue])
    }))
}

/// The two images of [`Prop::texture`](super::data::Prop::texture), for a model that is laid out in them.
pub fn texture(
    launcher: &Launcher,
    stage: Stage,
    coating: Coating,
    model: &Model,
    [width, height]: [u32; 2],
) -> Result<[RgbImage; 2]> {
    let (queue, count) = (&launcher.queue, width * height);
    let in_texels = |&[u, v]: &[f32; 2]| Vector2::new(u * width as f32, (1.0 - v) * height as f32);
    let places = Vec::from_iter(model.uvs.iter().map(in_texels));
    let (places, normals) = (places.as_chunks::<3>().0, model.normals.as_chunks::<3>().0);
    let corners =
        model.corners().zip(places).zip(normals).flat_map(|((points, places), normals)| {
            let positions = [0, 1, 2].map(|at| Float4(points[at].push(places[at].x).into()));
            let normals = [0, 1, 2]
                .map(|at| Float4([normals[at][0], normals[at][1], normals[at][2], places[at].y]));
            positions.into_iter().chain(normals)
        });
    // Opposite sides share their texels, and the upper one is to have them.
    let mut order = Vec::from_iter(model.corners().map(|it| face_normal(it).y > 0.0).zip(0..));
    order.sort_unstable();
    let triangles = order.into_iter().map(|(_, index)| (index, places[index as usize]));

    let owners = &queue.upload(&rasterise(triangles, [width, height]))?;
    let corners = &queue.upload(&Vec::from_iter(corners))?;
    let texels = &Buffer::new(queue.context(), TEXEL_BYTES * count as usize)?;
    launcher.run(
        count as usize,
        bake_texture { stage, coating, width, count, owners, corners, texels },
    )?;
    let bytes = queue.read(texels, 0, texels.len())?;
    let texel = |x: u32, y: u32| bytes.as_chunks::<TEXEL_BYTES>().0[(x + width * y) as usize];
    let colors = RgbImage::from_fn(width, height, |x, y| {
        let [red, green, blue, ..] = texel(x, y);
        Rgb([red, green, blue])
    });
    let finish = RgbImage::from_fn(width / COARSER, height / COARSER, |x, y| {
        let [.., roughness, opacity] = texel(COARSER * x + COARSER / 2, COARSER * y + COARSER / 2);
        Rgb([roughness, opacity, 0])
    });
    Ok([colors, finish])
}

/// For each texel, the last triangle that covers it, or else one that is near it.
fn rasterise(
    triangles: impl Iterator<Item = (u32, [Vector2<f32>; 3])>,
    [width, height]: [u32; 2],
) -> Vec<u32> {
    let mut owners = vec![None; (width * height) as usize];
    for (index, [a, b, c]) in triangles {
        let (low, high) = (a.inf(&b).inf(&c).add_scalar(-2.0), a.sup(&b).sup(&c).add_scalar(3.0));
        let area = (b - a).perp(&(c - a));
        for y in low.y as u32..height.min(high.y as u32) {
            for x in low.x as u32..width.min(high.x as u32) {
                let (owner, point) = (
                    &mut owners[(x + width * y) as usize],
                    Vector2::new(x as f32 + 0.5, y as f32 + 0.5),
                );
                let is_left = |from: Vector2<f32>, to: Vector2<f32>| {
                    area * ((to.x - from.x) * (point.y - from.y)
                        - (to.y - from.y) * (point.x - from.x))
                        >= 0.0
                };
                if owner.is_none()
                    || (area != 0.0 && is_left(a, b) && is_left(b, c) && is_left(c, a))
                {
                    *owner = Some(index);
                }
            }
        }
    }
    owners.into_iter().map(Option::unwrap_or_default).collect()
}
