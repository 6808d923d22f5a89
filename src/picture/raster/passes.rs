//! The passes of one picture, in order, and the targets that they draw into.

use std::cell::{Cell, OnceCell};

use anyhow::Result;
use nalgebra::{Matrix4, Vector2, Vector3};

use super::handover::FrameBuffers;
use super::quality::QualitySettings;
use super::shaders::Shaders;
use super::solids::Solids;
use super::uniforms::tank_rectangle;
use crate::picture::gl::{
    Blend, Buffer, Depth, Draw, Format, Gl, Slot, Target, Texture, Uniforms, Vertices,
};
use crate::picture::world::layout::WATER_NODES;
use crate::picture::world::{Legend, World};

pub struct Targets {
    settings: QualitySettings,
    size: [u32; 2],
    pub is_linear: bool,
    shadows: Target,
    photons: Target,
    caustics: Target,
    solids: Target,
    solid_backs: Target,
    splats: Target,
    /// It is made when open water is first drawn.
    open_water: OnceCell<Target>,
    smoothed: [Target; 2],
    foam: Target,
    composed: Target,
    pub finished: Target,
    /// Clearing a target costs as much as a pass, so these record when a clear can be skipped.
    solids_are_empty: Cell<bool>,
    smoothed_within: Cell<Option<[i32; 4]>>,
}

impl Targets {
    pub fn new(
        gl: &Gl,
        settings: QualitySettings,
        size: [u32; 2],
        is_linear: bool,
    ) -> Result<Self> {
        let samples = settings.samples(size, gl.largest_texture());
        let screen = |formats: &[Format]| Target::new(gl, samples, formats);
        let colors = if is_linear { Format::Halves } else { Format::Bytes };
        Ok(Self {
            settings,
            size,
            is_linear,
            open_water: OnceCell::new(),
            shadows: Target::new(gl, [settings.shadow_map; 2], &[Format::Shadow])?,
            photons: Target::new(gl, [settings.photon_map; 2], &[Format::Halves; 2])?,
            caustics: Target::new(gl, [settings.photon_map; 2], &[Format::Halves])?,
            solids: screen(&[Format::Halves, Format::Depth])?,
            solid_backs: screen(&[Format::Depth])?,
            splats: screen(&[Format::Depth])?,
            smoothed: [screen(&[Format::Float])?, screen(&[Format::Float])?],
            foam: screen(&[Format::Mipmapped])?,
            composed: screen(&[colors, Format::Depth])?,
            finished: Target::new(gl, samples.min(size), &[colors])?,
            solids_are_empty: false.into(),
            smoothed_within: None.into(),
        })
    }

    pub fn suits(&self, settings: &QualitySettings, size: [u32; 2], is_linear: bool) -> bool {
        self.settings == *settings && self.size == size && self.is_linear == is_linear
    }

    pub fn samples(&self) -> [u32; 2] {
        self.composed.size
    }

    /// The stored depths of liquid and solids, at a position from (0, 0), top left, to (1, 1).
    pub fn depths_at(&self, position: Vector2<f64>) -> (f32, f32) {
        let [width, height] = self.samples().map(f64::from);
        let sample = [position.x * width, (1.0 - position.y) * height].map(|at| at as i32);
        (self.splats.read_depth(sample), self.solids.read_depth(sample))
    }
}

pub struct Passes<'a> {
    pub gl: &'a Gl,
    pub shaders: &'a Shaders,
    pub targets: &'a Targets,
    pub solids: &'a Solids,
    pub world: &'a World,
    pub buffers: FrameBuffers,
    pub uniforms: &'a Uniforms,
}

impl Passes<'_> {
    pub fn run(&self) -> Result<()> {
        let targets = self.targets;
        for (slot, texture) in [
            (Slot::ShadowMap, &targets.shadows.textures[0]),
            (Slot::PhotonLight, &targets.photons.textures[0]),
            (Slot::PhotonPath, &targets.photons.textures[1]),
            (Slot::CausticMap, &targets.caustics.textures[0]),
            (Slot::SolidColor, &targets.solids.textures[0]),
            (Slot::SolidDepth, &targets.solids.textures[1]),
            (Slot::SolidBack, &targets.solid_backs.textures[0]),
            (Slot::LiquidDepth, &targets.splats.textures[0]),
            (Slot::FoamCover, &targets.foam.textures[0]),
            (Slot::Picture, &targets.composed.textures[0]),
        ] {
            slot.bind(self.gl, texture);
        }
        self.light()?;
        self.solids()?;
        targets.splats.clear(1.0, 1.0);
        match &self.world.legend {
            Some(legend) => self.false_colors(legend)?,
            None => self.surface()?,
        }
        self.open_water()?;
        self.foam()?;
        self.compose()
    }

    fn is_mixture(&self) -> bool {
        self.world.frame.optics_cells.is_some()
    }

    fn splats(&self) -> Draw {
        let vertices = Vertices::quads(self.world.frame.splats).read_from(self.buffers.splats, 3);
        Draw { vertices, depth: Depth::Nearest, ..Draw::default() }
    }

    /// Makes the solids' shadow map, and the liquid's caustics.
    fn light(&self) -> Result<()> {
        let Self { targets, shaders, .. } = self;
        if self.solids.are_any() {
            targets.shadows.clear(1.0, 1.0);
            self.solids.draw_shadows(self.world)?;
        }
        let side = targets.settings.photon_map;
        let parameters = [side as f32; 4];
        targets.photons.bind();
        let photons = if self.is_mixture() { &shaders.mixed_photons } else { &shaders.photons };
        photons.draw(Draw { parameters, ..Draw::default() })?;
        targets.caustics.clear(0.0, 1.0);
        let vertices = Vertices::points((side * side) as usize);
        shaders.caustics.draw(Draw {
            vertices,
            parameters,
            blend: Blend::Add,
            ..Draw::default()
        })?;
        self.solids.draw_glass_shadows(self.world)
    }

    fn solids(&self) -> Result<()> {
        if !self.targets.solids_are_empty.replace(!self.solids.are_any()) {
            self.targets.solids.clear(0.0, 1.0);
        }
        self.targets.solids.bind();
        if self.solids.are_any() {
            self.solids.draw_colors(self.gl, self.world)?;
            self.targets.solid_backs.clear(0.0, 0.0);
            self.solids.draw_backs(self.world)?;
        }
        Ok(())
    }

    /// Draws a flood map, or else the particles as spheres.
    fn false_colors(&self, legend: &Legend) -> Result<()> {
        let colors = Texture::row(self.gl, &legend.colors)?;
        Slot::ColorMap.bind(self.gl, &colors);
        self.targets.solids_are_empty.set(false);
        self.targets.solids.bind();
        let Some(map) = &self.world.frame.map else {
            return self.shaders.spheres.draw(self.splats());
        };
        let tiles = Buffer::new(self.gl, bytemuck::cast_slice(&map.tiles))?;
        let [low, high] = legend.range.map(|end| end as f32);
        [0.0, 1.0, 2.0].into_iter().try_for_each(|axis| {
            self.shaders.map.draw(Draw {
                vertices: Vertices::quads(map.tiles.len()).read_from(tiles.name(), 2),
                depth: Depth::Nearest,
                parameters: [axis, low, high, 0.0],
                ..Draw::default()
            })
        })
    }

    /// Splats the liquid's depth, and smooths it.
    fn surface(&self) -> Result<()> {
        let Self { targets, shaders, .. } = self;
        shaders.depth.draw(self.splats())?;
        let (rectangle, widest) =
            (tank_rectangle(self.uniforms), 0.02 * self.uniforms.resolution[1]);
        if targets.smoothed_within.replace(Some(rectangle)) != Some(rectangle) {
            targets.smoothed.iter().for_each(|target| target.clear(1.0, 1.0));
        }
        for &radius in targets.settings.filter_radii {
            for (target, [x, y]) in targets.smoothed.iter().zip([[1.0, 0.0], [0.0, 1.0]]) {
                target.bind();
                target.scissor(rectangle);
                shaders.smooth.draw(Draw {
                    parameters: [x, y, radius, widest * radius],
                    ..Draw::default()
                })?;
                Slot::LiquidDepth.bind(self.gl, &target.textures[0]);
            }
        }
        Ok(())
    }

    fn open_water(&self) -> Result<()> {
        let Self { gl, targets, .. } = self;
        if self.world.scenery.water.is_none() {
            return Ok(());
        }
        let target = match targets.open_water.get() {
            Some(target) => target,
            None => {
                let target = Target::new(gl, targets.samples(), &[Format::Depth])?;
                targets.open_water.get_or_init(|| target)
            }
        };
        target.clear(1.0, 1.0);
        let stride = if targets.settings.fine_detail { 1 } else { 2 };
        self.shaders.open_water.draw(Draw {
            vertices: Vertices::triangles(6 * ((WATER_NODES - 1) / stride).pow(2)),
            depth: Depth::Nearest,
            parameters: [stride as f32; 4],
            ..Draw::default()
        })?;
        Slot::OpenWaterDepth.bind(gl, &target.textures[0]);
        Ok(())
    }

    fn foam(&self) -> Result<()> {
        if self.world.frame.diffuse_slots > 0 {
            self.targets.foam.clear(0.0, 1.0);
            let command = self.gl.draws_indirectly().then_some(self.buffers.diffuse_command);
            let vertices = Vertices::points(self.world.frame.diffuse_slots)
                .read_from(self.buffers.diffuse, 1)
                .counted_by(command);
            self.shaders.foam.draw(Draw { vertices, blend: Blend::Add, ..Draw::default() })?;
            self.targets.foam.textures[0].make_mipmaps();
        }
        Ok(())
    }

    fn compose(&self) -> Result<()> {
        let Self { targets, shaders, .. } = self;
        const KINDS: [f32; 4] = [0.25, 0.5, 0.75, 0.0];
        targets.composed.clear(0.0, 1.0);
        shaders.classify.draw(Draw {
            parameters: KINDS,
            depth: Depth::Nearest,
            ..Draw::default()
        })?;
        let [least, .., most] = self.uniforms.liquids.indices.0;
        let liquid = match (self.is_mixture(), most > least || self.world.frame.has_coats) {
            (false, _) => &shaders.liquid,
            (true, false) => &shaders.mixed_liquid,
            (true, true) => &shaders.layered_liquid,
        };
        for (program, kind) in [&shaders.background, &shaders.opaque, liquid].into_iter().zip(KINDS)
        {
            let model = Matrix4::new_translation(&(kind * Vector3::z()));
            program.draw(Draw { model, depth: Depth::Equal, ..Draw::default() })?;
        }
        let half_width = (self.uniforms.resolution[1] / 1400.0).max(0.35);
        self.solids.draw_glass(self.world, half_width)?;

        targets.finished.bind();
        let [width, height] = targets.finished.size.map(|side| side as f32);
        shaders.resolve.draw(Draw { parameters: [width, height, 0.0, 0.0], ..Draw::default() })
    }
}
