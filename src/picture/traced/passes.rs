//! What each pixel's ray meets first: for the pointer, and for the passes of an EXR file.

use anyhow::Result;
use nalgebra::{Point3, Vector2};

use super::bands::{Band, Bands};
use super::layout::{FirstSurface, GROUND_OBJECT, LIQUID_OBJECT, Lens, MASK_SAMPLES, NO_OBJECT};
use super::params;
use super::sunlight::WorldArguments;
use super::tracer::TraceJob;
use super::world::DeviceWorld;
use crate::compute::Buffer;
use crate::launch::{Float2, Float4, Int4, kernels};
use crate::picture::masks::Subject;
use crate::picture::passes::Seen;
use crate::picture::world::Pick;
use crate::scene::Vec3;

kernels! {
    PASSES in "picture/traced/passes.cl";
    Outputs probe_pixels {
        world: (WorldArguments), lens: Lens, count: u32, pixels: [Float2], found: [Float4],
    }
    Outputs trace_passes { world: (WorldArguments), lens: Lens, band: Int4, surfaces: [FirstSurface] }
}

/// What the ray through a pixel meets, in the tank's frame.
pub struct PixelHit {
    /// The point, and the normal there.
    pub liquid: Option<(Vec3, Vec3)>,
    /// The point, and the body's index.
    pub solid: Option<(Vec3, usize)>,
}

/// Traces one ray through each pixel. Pixels are counted from the top left.
pub fn probe(
    device_world: &DeviceWorld,
    job: TraceJob,
    pixels: &[Vector2<f64>],
) -> Result<Vec<PixelHit>> {
    let (queue, view) = (job.interop.queue(), &job.world.view);
    let flip =
        |pixel: &Vector2<f64>| Float2([pixel.x as f32, view.size[1] as f32 - pixel.y as f32]);
    let (count, found) = (pixels.len(), Buffer::new(queue.context(), 3 * pixels.len())?);
    let launch = probe_pixels {
        world: device_world.arguments(job.contents),
        lens: params::lens(&job.world.camera, view.size),
        count: count as u32,
        pixels: &queue.upload(&Vec::from_iter(pixels.iter().map(flip)))?,
        found: &found,
    };
    job.kernels.run(queue, count, launch)?;
    let hit = |[liquid, normal, solid]: &[Float4; 3]| PixelHit {
        liquid: (liquid.w() >= 0.0).then(|| (liquid.xyz(), normal.xyz())),
        solid: (solid.w() >= 0.0).then(|| (solid.xyz(), solid.w() as usize)),
    };
    Ok(queue.read(&found, 0, 3 * count)?.as_chunks().0.iter().map(hit).collect())
}

pub fn pick(
    device_world: &DeviceWorld,
    job: TraceJob,
    pixel: Vector2<f64>,
) -> Result<Option<Pick>> {
    let Some(PixelHit { liquid, solid }) = probe(device_world, job, &[pixel])?.pop() else {
        return Ok(None);
    };
    let part = solid.and_then(|(_, body)| *device_world.bodies.parts.get(body)?);
    let in_world = |point: Vec3| (job.world.tank.pose * Point3::from(point)).coords;
    let liquid = liquid.map(|(point, _)| in_world(point));
    Ok(Pick::of(liquid, solid.map(|(point, _)| in_world(point)), part))
}

/// What every pixel shows, row by row from the top.
pub fn survey(device_world: &DeviceWorld, job: TraceJob) -> Result<Vec<Seen>> {
    let (queue, size) = (job.interop.queue(), job.world.view.size);
    let [width, height] = size.map(|side| side as usize);
    let surfaces = &Buffer::new(queue.context(), width * height)?;
    let (world, lens) =
        (device_world.arguments(job.contents), params::lens(&job.world.camera, size));
    Bands::new(queue).trace(
        queue,
        [width, height],
        MASK_SAMPLES as u32,
        |Band { rows: band, items }| {
            job.kernels.run(queue, items, trace_passes { world, lens, band, surfaces })
        },
    )?;
    let subject = |object: u16| match object {
        NO_OBJECT => Subject::Sky,
        GROUND_OBJECT => Subject::Scenery,
        LIQUID_OBJECT => Subject::Liquid,
        body => {
            device_world.bodies.parts[usize::from(body)].map_or(Subject::Scenery, Subject::from)
        }
    };
    let seen = |it: &FirstSurface| {
        let objects: [u16; MASK_SAMPLES] = bytemuck::cast([it.objects, it.more_objects]);
        let [position, normal, velocity] = [it.position, it.normal, it.velocity].map(Float4::xyz);
        Seen {
            subject: subject(objects[0]),
            position,
            normal,
            velocity,
            coverage: objects.map(subject),
        }
    };
    Ok(queue.read(surfaces, 0, width * height)?.chunks(width).rev().flatten().map(seen).collect())
}
