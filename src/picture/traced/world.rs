//! The world on the device, for rays to intersect: the surface, the bodies, the sky and the sun's maps.

use anyhow::Result;

use super::bands::Bands;
use super::layout::{Droplet, LaunchParams, Lens, ToneMapping};
use super::quality::TraceSettings;
use super::sky::Sky;
use super::sunlight::{Maps, Sunlight, WorldArguments};
use super::{params, scenery};
use crate::compute::Queue;
use crate::launch::{Float2, Float4, Kernels, kernels};
use crate::picture::prepare::Contents;
use crate::picture::surface::{Bodies, Particles, Surface};
use crate::picture::world::World;

kernels! {
    WORLD in "picture/traced/camera.cl", "picture/traced/spray.cl";
    Outputs probe_pixels {
        world: (WorldArguments), lens: Lens, count: u32, pixels: [Float2], found: [Float4],
    }
    Outputs mark_spray {
        world: (WorldArguments), slots: u32, alive: [u32], diffuse_positions: [Float4], marks: [u32],
    }
    Outputs make_spray {
        world: (WorldArguments), maps: (Maps), mapping: ToneMapping, slots: u32, offsets: [u32],
        diffuse_positions: [Float4], diffuse_velocities: [Float4], gl_droplets: [Droplet],
        gl_command: [u32],
    }
}

pub struct DeviceWorld {
    pub bodies: Bodies,
    pub sunlight: Sunlight,
    sky: Sky,
    surface: Surface,
    params: LaunchParams,
}

impl DeviceWorld {
    /// Reuses the old one's buffers where they fit. The bodies are placed, and the liquid is not yet built.
    pub fn fit(
        old: Option<Self>,
        queue: &Queue,
        world: &World,
        settings: &TraceSettings,
    ) -> Result<Self> {
        let (bodies, sky, surface, sunlight) = match old {
            Some(old) => (old.bodies, old.sky, Some(old.surface), Some(old.sunlight)),
            None => (Bodies::new(queue)?, Sky::new(queue.context())?, None, None),
        };
        let (size, spacing, side) = (world.tank.size, world.frame.spacing, settings.photon_map);
        let mut fitted = Self {
            bodies,
            sunlight: (sunlight.filter(|old| old.side == side))
                .map_or_else(|| Sunlight::new(queue, side), Ok)?,
            sky,
            surface: Surface::fit(surface, queue, size, spacing, settings.most_voxels)?,
            params: LaunchParams::default(),
        };
        fitted.place_bodies(queue, world).map(|()| fitted)
    }

    /// Uploads the world's drawables, and the tank's floor and walls.
    pub fn place_bodies(&mut self, queue: &Queue, world: &World) -> Result<()> {
        let drawables = [world.drawables.clone(), scenery::of(&world.frame.scene)].concat();
        self.bodies.update(queue, &drawables, world.view.selected)
    }

    /// Builds the sky, and the liquid as it is at the world's time.
    pub fn build(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        world: &World,
        contents: &Contents,
    ) -> Result<()> {
        let (scene, snapshot, diffuse) =
            (&*world.frame.scene, &contents.snapshot, contents.diffuse.as_ref());
        self.sky.update(queue, kernels, &world.light)?;
        let shift = (world.frame.time - snapshot.time) as f32;
        self.surface.build(
            queue,
            kernels,
            &Particles { scene, snapshot, diffuse, shift },
            &self.bodies,
        )?;
        self.params = params::of(world, &self.surface, &contents.volume, &self.sky);
        Ok(())
    }

    /// Traces the sun's photons. Rounds after the first are averaged, and so need less blur.
    pub fn light(
        &mut self,
        bands: &mut Bands,
        queue: &Queue,
        kernels: &Kernels,
        world: &World,
        contents: &Contents,
        round: u32,
    ) -> Result<()> {
        params::aim_sun(&mut self.params, world, &self.sky, self.sunlight.side, round);
        let blur = if round == 0 { 1.3 } else { 0.7 };
        self.sunlight.trace(bands, queue, kernels, self.arguments(contents), blur)
    }

    pub fn arguments<'a>(&'a self, contents: &'a Contents) -> WorldArguments<'a> {
        WorldArguments {
            params: self.params,
            bodies: self.bodies.arguments(),
            voxels: &self.surface.voxels,
            clearances: &self.surface.clearances[1],
            agitation: &self.surface.agitation,
            solid: &self.surface.solid,
            flow: &contents.volume.flow,
            colors: &contents.volume.colors,
            wetness: &contents.volume.wetness,
            sky: &self.sky.texels,
        }
    }
}
