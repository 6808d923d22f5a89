//! Fills the shared buffers that the passes draw from: one acquire, the kernels, and one release.

use std::sync::PoisonError;

use anyhow::Result;

use crate::compute::{Buffer, Queue};
use crate::interop::{Flow, Interop, SharedBuffer};
use crate::launch::{Float2, Float4, Kernels, kernels};
use crate::picture::prepare::layout::{
    COMMAND_WORDS, DENSITY, Grid, MATERIAL, PRESSURE, SPEED, Splat, VORTICITY,
};
use crate::picture::prepare::{Contents, Neighbours, Volume, fit};
use crate::picture::renderer::Job;
use crate::picture::world::{Frame, agitated_speed, nozzle_speed};
use crate::scene::Style;
use crate::sim::Snapshot;

kernels! {
    HANDOVER in "picture/raster/handover.cl";
    Outputs shape_liquid {
        count: u32, grid: Grid, nozzle_speed: f32, visible: [u32], positions: [[f32; 4]],
        velocities: [[f32; 4]], neighbours: (Neighbours), gl_splats: [Splat],
    }
    Outputs shape_spheres {
        count: u32, quantity: u32, range: Float2, visible: [u32], positions: [[f32; 4]],
        velocities: [[f32; 4]], quantities: [[f32; 4]], gl_splats: [Splat],
    }
    Outputs pack_texels {
        count: u32, is_mixture: u32, agitated_speed: f32, flow: [Float4], indices: [f32], wetness: [f32],
        gl_texels: [u32],
    }
    Outputs place_diffuse {
        slots: u32, alive: [u32], diffuse_positions: [Float4], gl_diffuse: [Float4],
        gl_command: [u32],
    }
}

/// GL's names for the buffers of a [`Handover`].
#[derive(Clone, Copy)]
pub struct FrameBuffers {
    pub splats: glow::Buffer,
    pub texels: glow::Buffer,
    pub optics: glow::Buffer,
    pub coats: glow::Buffer,
    pub diffuse: glow::Buffer,
    pub diffuse_command: glow::Buffer,
}

pub struct Handover {
    splats: SharedBuffer<'static, Splat>,
    texels: SharedBuffer<'static, u32>,
    optics: SharedBuffer<'static, Float2>,
    coats: SharedBuffer<'static, Float2>,
    diffuse: SharedBuffer<'static, Float4>,
    command: SharedBuffer<'static, u32>,
}

impl Handover {
    pub fn new(interop: &Interop) -> Result<Self> {
        Ok(Self {
            splats: interop.buffer(0, Flow::ToGl)?,
            texels: interop.buffer(0, Flow::ToGl)?,
            optics: interop.buffer(0, Flow::ToGl)?,
            coats: interop.buffer(0, Flow::ToGl)?,
            diffuse: interop.buffer(0, Flow::ToGl)?,
            command: interop.buffer(COMMAND_WORDS, Flow::ToGl)?,
        })
    }

    /// Makes a picture's splats, texels and diffuse particles in the GL buffers. The host waits only
    /// if the driver needs it to.
    pub fn fill(&mut self, Job { interop, world, contents, kernels, .. }: Job) -> Result<()> {
        let (Volume { flow, mixture, coats, wetness, .. }, slots) =
            (&contents.volume, world.frame.diffuse_slots);
        fit(&mut self.splats, world.frame.splats)?;
        fit(&mut self.texels, flow.len())?;
        fit(&mut self.diffuse, slots)?;
        let mixed_cells = mixture.cells.map(|cells| cells.0[3] as usize);
        fit(&mut self.optics, mixed_cells.unwrap_or(0))?;

        let coated_cells = world.frame.has_coats.then_some(flow.len());
        fit(&mut self.coats, coated_cells.unwrap_or(0))?;
        let copied = [(&mixture.optics, mixed_cells), (coats, coated_cells)];

        let queue = interop.queue();
        let kernels = kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let acquired = interop.acquire((
            &mut self.splats,
            &mut self.texels,
            &mut self.diffuse,
            &mut self.command,
            // There are coats only where there are optics.
            Vec::from_iter(
                [&mut self.optics, &mut self.coats]
                    .into_iter()
                    .zip(copied)
                    .filter_map(|(to, (_, count))| count.map(|_| to)),
            ),
        ))?;
        let (gl_splats, gl_texels, gl_diffuse, gl_command, gl_copies) = acquired.objects();
        shape(queue, &kernels, &world.frame, contents, gl_splats)?;
        let launch = pack_texels {
            count: flow.len() as u32,
            is_mixture: mixed_cells.is_some().into(),
            agitated_speed: agitated_speed(&world.frame.scene),
            flow,
            indices: &mixture.indices,
            wetness,
            gl_texels,
        };
        kernels.run(queue, flow.len(), launch)?;
        for (to, (from, count)) in gl_copies.into_iter().zip(copied) {
            queue.copy(from, to, count.unwrap_or(0))?;
        }
        if let Some(diffuse) = &contents.diffuse {
            let launch = place_diffuse {
                slots: slots as u32,
                alive: &diffuse.alive,
                diffuse_positions: &diffuse.positions,
                gl_diffuse,
                gl_command,
            };
            kernels.run(queue, slots, launch)?;
        }
        Ok(acquired.release()?)
    }

    pub fn buffers(&self) -> FrameBuffers {
        FrameBuffers {
            splats: glow::NativeBuffer(self.splats.gl_name()),
            texels: glow::NativeBuffer(self.texels.gl_name()),
            optics: glow::NativeBuffer(self.optics.gl_name()),
            coats: glow::NativeBuffer(self.coats.gl_name()),
            diffuse: glow::NativeBuffer(self.diffuse.gl_name()),
            diffuse_command: glow::NativeBuffer(self.command.gl_name()),
        }
    }
}

/// Gives each visible particle the shape that it is drawn with.
pub fn shape(
    queue: &Queue,
    kernels: &Kernels,
    frame: &Frame,
    contents: &Contents,
    gl_splats: &Buffer<Splat>,
) -> Result<()> {
    let Contents { snapshot, volume, visible, .. } = contents;
    let Snapshot { positions, velocities, quantities, .. } = snapshot;
    let &Volume { grid, ref buckets, .. } = volume;
    let (count, visible) = (frame.splats as u32, &visible.indices);
    let quantity = match frame.scene.presentation.look.style {
        Style::Surface => {
            let neighbours = buckets.arguments();
            let launch = shape_liquid {
                count,
                grid,
                nozzle_speed: nozzle_speed(&frame.scene),
                visible,
                positions,
                velocities,
                neighbours,
                gl_splats,
            };
            return Ok(kernels.run(queue, frame.splats, launch)?);
        }
        Style::Speed => SPEED,
        Style::Pressure => PRESSURE,
        Style::Density => DENSITY,
        Style::Vorticity | Style::Temperature | Style::Salinity => VORTICITY,
        Style::Material => MATERIAL,
        Style::DepthMap | Style::LevelMap | Style::SpeedMap | Style::ArrivalMap => return Ok(()),
    };
    let launch = shape_spheres {
        count,
        quantity,
        range: Float2(frame.color_range.map(|end| end as f32)),
        visible,
        positions,
        velocities,
        quantities,
        gl_splats,
    };
    Ok(kernels.run(queue, frame.splats, launch)?)
}
