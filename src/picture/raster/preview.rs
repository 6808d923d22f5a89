//! A picture of a scene at rest, for while its kernels build. It needs no OpenCL and no particles:
//! each fluid is drawn as its shape, and the solids as the raster renderer draws them.

use anyhow::Result;
use nalgebra::Isometry3;

use super::backdrop::Backdrop;
use super::quality::QualitySettings;
use super::solids::Solids;
use super::uniforms;
use crate::picture::gl::{
    Blend, Buffer, Depth, Draw, Format, Gl, Slot, Target, Texture, Vertices, programs,
};
use crate::picture::world::{Frame, View, World, WorldCache, optics, triangulate};
use crate::scene::{Fluid, Geometry, Region, Scene, Solid, Vec3};

programs! {
    fluid: "raster/mesh" "raster/preview_fluid";
    shadow: "raster/preview_shadow" "raster/mesh";
    compose: "gl/screen" "raster/light" "raster/backdrop" "raster/preview";
}

pub struct Preview {
    gl: Gl,
    shaders: Shaders,
    backdrop: Backdrop,
    solids: Solids,
    cache: WorldCache,
    /// The last image, and what it shows.
    drawn: Option<(Target, Scene, View)>,
}

impl Preview {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            shaders: Shaders::new(gl, None)?,
            backdrop: Backdrop::new(gl, None)?,
            solids: Solids::new(gl, None)?,
            cache: WorldCache::default(),
            drawn: None,
        })
    }

    /// Fills the window. It draws only if the scene or the view has changed.
    pub fn show(&mut self, scene: &Scene, view: View) -> Result<()> {
        let (image, ..) = match self.drawn.take().filter(|old| (&old.1, old.2) == (scene, view)) {
            Some(drawn) => self.drawn.insert(drawn),
            None => {
                let image = self.draw(scene, view)?;
                self.drawn.insert((image, scene.clone(), view))
            }
        };
        image.blit(None, view.size, view.lift);
        Ok(())
    }

    pub(in crate::picture) fn draw(&mut self, scene: &Scene, view: View) -> Result<Target> {
        let Self { gl, shaders, backdrop, solids, cache, .. } = self;
        // A panorama takes too long to read.
        let mut scene = scene.clone();
        scene.presentation.look.panorama = None;
        let world = World { legend: None, ..World::new(Frame::at_rest(&scene), view, cache) };
        let settings = &QualitySettings::for_preview();
        let (size, block) =
            (settings.samples(view.size, gl.largest_texture()), Buffer::new(gl, &[])?);
        solids.update(gl, &world, settings)?;
        backdrop.bind(
            gl,
            &world,
            settings,
            uniforms::of(&world, solids, settings, size, false),
            &block,
        )?;

        // The solids' shaders read the sunlight's path and the liquid's volume, which are empty here.
        let (nothing, volume) = (
            Target::new(gl, [1; 2], &[Format::Halves])?,
            Texture::volume(gl, Format::Bytes, [1; 3])?,
        );
        nothing.clear(0.0, 1.0);
        volume.unpack(Buffer::new(gl, &[0; 4])?.name());
        let shadows = Target::new(gl, [2 * settings.shadow_map; 2], &[Format::Shadow])?;
        let photons = Target::new(gl, [2 * settings.photon_map; 2], &[Format::Halves; 2])?;
        let opaque = Target::new(gl, size, &[Format::Halves, Format::Depth])?;
        let thickness = Target::new(gl, size, &[Format::Halves])?;
        let surface = Target::new(gl, size, &[Format::Halves, Format::Depth])?;
        let image = Target::new(gl, size, &[Format::Bytes])?;
        for (slot, texture) in [
            (Slot::Volume, &volume),
            (Slot::ShadowMap, &shadows.textures[0]),
            (Slot::PhotonLight, &photons.textures[0]),
            (Slot::PhotonPath, &nothing.textures[0]),
            (Slot::CausticMap, &photons.textures[1]),
            (Slot::SolidColor, &opaque.textures[0]),
            (Slot::SolidDepth, &opaque.textures[1]),
            (Slot::LiquidDepth, &surface.textures[1]),
            (Slot::Picture, &surface.textures[0]),
            (Slot::Thickness, &thickness.textures[0]),
        ] {
            slot.bind(gl, texture);
        }

        shadows.clear(1.0, 1.0);
        solids.draw_shadows(&world)?;
        photons.clear(0.0, 1.0);
        opaque.clear(0.0, 1.0);
        solids.draw_colors(gl, &world)?;

        thickness.clear(0.0, 1.0);
        surface.clear(0.0, 1.0);
        let scene = &world.frame.scene;
        for fluid in &scene.world.fluids {
            let Some((geometry, pose)) = shape_of(scene, fluid) else { continue };
            let (points, triangles) = triangulate(&geometry);
            let corner = |index: &u32| points[*index as usize].into_iter().chain([1.0; 5]);
            let corners = Vec::from_iter(triangles.as_flattened().iter().flat_map(corner));
            let buffer = Buffer::new(gl, bytemuck::cast_slice(&corners))?;
            let finish =
                optics(&scene.world.materials[fluid.material], scene, world.frame.spacing).0;
            let call = |is_surface: f32| Draw {
                vertices: Vertices::triangles(3 * triangles.len()).read_from(buffer.name(), 2),
                parameters: [is_surface; 4],
                finish,
                model: pose.to_matrix().cast(),
                ..Draw::default()
            };
            photons.bind();
            shaders.shadow.draw(call(0.0))?;
            thickness.bind();
            shaders.fluid.draw(Draw { blend: Blend::Add, ..call(0.0) })?;
            surface.bind();
            shaders.fluid.draw(Draw { depth: Depth::Nearest, ..call(1.0) })?;
        }

        image.bind();
        shaders.compose.draw(Draw::default())?;
        solids.draw_glass(&world, 0.5)?;
        Ok(image)
    }
}

/// `None` for air, and for a flood that fixed solids may hold back, since only filling shows where that goes.
fn shape_of(scene: &Scene, fluid: &Fluid) -> Option<(Geometry, Isometry3<f64>)> {
    match &fluid.region {
        _ if scene.world.materials[fluid.material].is_air => None,
        Region::Shape(shape) => Some((shape.geometry.clone(), shape.pose)),
        Region::Fill(fill) => scene.world.solids.iter().all(Solid::is_body).then(|| {
            let size = scene.world.tank.size;
            let half_size = Vec3::new(size.x, fill.level, size.z) / 2.0;
            (Geometry::Box { half_size }, half_size.into())
        }),
    }
}
