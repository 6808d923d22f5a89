//! The world on the device, for rays to intersect: the surface, the bodies, the sky and the sun's maps.

use anyhow::Result;

use super::bands::Bands;
use super::layout::LaunchParams;
use super::params;
use super::quality::TraceSettings;
use super::sky::SkyMap;
use super::sunlight::{Sunlight, WorldArguments};
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Kernels};
use crate::picture::prepare::{Contents, reserve};
use crate::picture::surface::{Bodies, Particles, Surface};
use crate::picture::world::layout::LampLight;
use crate::picture::world::{Scenery, World};

pub struct DeviceWorld {
    pub bodies: Bodies,
    pub sunlight: Sunlight,
    pub surface: Surface,
    sky: SkyMap,
    open_water: Buffer<Float4>,
    lamps: Buffer<LampLight>,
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
        let context = queue.context();
        let (bodies, sky, open_water, lamps, surface, sunlight) = match old {
            Some(old) => (
                old.bodies,
                old.sky,
                old.open_water,
                old.lamps,
                Some(old.surface),
                Some(old.sunlight),
            ),
            None => (
                Bodies::new(queue)?,
                SkyMap::new(context)?,
                Buffer::new(context, 0)?,
                Buffer::new(context, 0)?,
                None,
                None,
            ),
        };
        let (size, spacing, side) = (world.tank.size, world.frame.spacing, settings.photon_map);
        let mut fitted = Self {
            bodies,
            sunlight: (sunlight.filter(|old| old.side == side))
                .map_or_else(|| Sunlight::new(queue, side), Ok)?,
            sky,
            open_water,
            lamps,
            surface: Surface::fit(surface, queue, size, spacing, settings.most_voxels)?,
            params: LaunchParams::default(),
        };
        fitted.place_bodies(queue, world).map(|()| fitted)
    }

    /// Uploads the world's drawables, and its scenery.
    pub fn place_bodies(&mut self, queue: &Queue, world: &World) -> Result<()> {
        let Scenery { floor, basin, land, .. } = &*world.scenery;
        let scenery = floor.iter().chain(basin).chain(land.iter().map(|[_, fine]| fine));
        let drawables = Vec::from_iter(world.drawables.iter().chain(scenery).cloned());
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
        self.sky.update(queue, kernels, world)?;
        if let Some(water) = &world.scenery.water {
            reserve(queue.context(), &mut self.open_water, water.nodes.len())?;
            queue.write(&self.open_water, 0, &water.nodes)?;
        }
        reserve(queue.context(), &mut self.lamps, world.light.lamps.len())?;
        queue.write(&self.lamps, 0, &world.light.lamps)?;
        let shift = (world.frame.time - snapshot.time) as f32;
        self.surface.build(
            queue,
            kernels,
            &Particles { scene, snapshot, diffuse, shift },
            &self.bodies,
        )?;
        self.params = params::of(world, &self.surface, &contents.volume);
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
        params::aim_sun(&mut self.params, world, self.sunlight.side, round);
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
            optics: &contents.volume.mixture.optics,
            indices: &contents.volume.mixture.indices,
            coats: &contents.volume.coats,
            wetness: &contents.volume.wetness,
            open_water: &self.open_water,
            lamps: &self.lamps,
            sky: &self.sky.texels,
        }
    }
}
