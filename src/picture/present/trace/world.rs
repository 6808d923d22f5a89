//! All that a ray can meet, on the device: the surface, the bodies, the sky and the sun's maps.

use anyhow::Result;

use super::layout::{Droplet, Lens, Print, Setting};
use super::lighting::{Maps, Sunlight, WorldArguments};
use super::sky::Sky;
use super::{scenery, setting};
use crate::compute::Queue;
use crate::launch::{Float2, Float4, Kernels, kernels};
use crate::picture::present::contents::Contents;
use crate::picture::present::surface::{Bodies, Liquid, Surface};
use crate::picture::render::{Drawable, Frame, TraceSettings, View};

kernels! {
    WORLD in "trace/camera.cl", "trace/spray.cl";
    Outputs probe_pixels {
        world: (WorldArguments), lens: Lens, count: u32, pixels: [Float2], found: [Float4],
    }
    Outputs mark_spray {
        world: (WorldArguments), slots: u32, alive: [u32], diffuse_positions: [Float4], marks: [u32],
    }
    Outputs make_spray {
        world: (WorldArguments), maps: (Maps), print: Print, slots: u32, offsets: [u32],
        diffuse_positions: [Float4], diffuse_velocities: [Float4], gl_droplets: [Droplet],
        gl_command: [u32],
    }
}

pub struct World {
    pub bodies: Bodies,
    pub sunlight: Sunlight,
    sky: Sky,
    surface: Surface,
    drawables: Vec<Drawable>,
    setting: Setting,
}

impl World {
    /// Keeps what still fits of the old one. The bodies are placed, and the liquid is not yet built.
    pub fn fit(
        old: Option<Self>,
        queue: &Queue,
        frame: &Frame,
        view: &View,
        settings: &TraceSettings,
    ) -> Result<Self> {
        let (bodies, sky, surface, sunlight) = match old {
            Some(old) => (old.bodies, old.sky, Some(old.surface), Some(old.sunlight)),
            None => (Bodies::new(queue)?, Sky::new(queue.context())?, None, None),
        };
        let (size, side) = (frame.scene.world.tank.size, settings.photon_map);
        let mut world = Self {
            bodies,
            sunlight: (sunlight.filter(|old| old.side == side))
                .map_or_else(|| Sunlight::new(queue, side), Ok)?,
            sky,
            surface: Surface::fit(surface, queue, size, frame.spacing, settings.most_voxels)?,
            drawables: Vec::new(),
            setting: Setting::default(),
        };
        world.place(queue, frame, view).map(|()| world)
    }

    /// Puts the bodies where they are in this frame, with the view's marks.
    pub fn place(&mut self, queue: &Queue, frame: &Frame, view: &View) -> Result<()> {
        self.drawables = Drawable::all(frame, view);
        self.drawables.extend(scenery::of(&frame.scene));
        self.bodies.update(queue, &self.drawables, view.selected)
    }

    /// Builds the liquid as it is at the frame's time.
    pub fn build(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        frame: &Frame,
        contents: &Contents,
    ) -> Result<()> {
        let (scene, snapshot, diffuse) =
            (&*frame.scene, &contents.snapshot, contents.diffuse.as_ref());
        self.sky.update(queue, kernels, &scene.presentation.look)?;
        let liquid =
            Liquid { scene, snapshot, diffuse, shift: (frame.time - snapshot.time) as f32 };
        self.surface.build(queue, kernels, &liquid, &self.bodies)?;
        self.setting = setting::of(frame, &self.surface, &contents.volume, &self.sky);
        Ok(())
    }

    /// Follows the sun through it. Rounds after the first are averaged, and so can be sharper.
    pub fn light(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        frame: &Frame,
        contents: &Contents,
        round: u32,
    ) -> Result<()> {
        let side = self.sunlight.side;
        setting::aim_sun(&mut self.setting, frame, &self.drawables, &self.sky, side, round);
        let blur = if round == 0 { 1.3 } else { 0.7 };
        self.sunlight.trace(queue, kernels, self.arguments(contents), blur)
    }

    pub fn arguments<'a>(&'a self, contents: &'a Contents) -> WorldArguments<'a> {
        WorldArguments {
            setting: self.setting,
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
