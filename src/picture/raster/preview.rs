//! A picture of a scene at rest, for while its kernels build. It needs no OpenCL and no particles:
//! each fluid is drawn as its shape, and the solids as the raster renderer draws them.

use anyhow::Result;
use nalgebra::Isometry3;

use super::models::Models;
use super::quality::QualitySettings;
use super::{glass, uniforms};
use crate::picture::gl::{
    Blend, Buffer, Depth, Draw, Format, Gl, Slot, Target, Texture, Uniforms, Vertices, programs,
};
use crate::picture::world::{Drawable, Frame, Tier, View, World, tint, triangulate};
use crate::scene::{Fluid, Geometry, Quality, Region, Scene, Solid, Vec3};

programs! {
    sky: "gl/screen" "raster/sky";
    shadow: "raster/shadow" "raster/mesh";
    solid: "raster/light" "raster/mesh" "raster/solid";
    ground: "raster/light" "raster/mesh" "raster/ground" "raster/solid";
    fluid: "raster/mesh" "raster/preview_fluid";
    compose: "gl/screen" "raster/tone_map" "raster/light" "raster/backdrop" "raster/preview";
    glass: "raster/tone_map" "raster/light" "raster/mesh" "raster/glass";
    edges: "raster/edges";
}

pub struct Preview {
    gl: Gl,
    shaders: Shaders,
    settings: QualitySettings,
    models: Models,
    sky: Target,
    /// The last image, and what it shows.
    drawn: Option<(Target, Scene, View)>,
}

impl Preview {
    pub fn new(gl: &Gl) -> Result<Self> {
        let preview = Self {
            gl: gl.clone(),
            shaders: Shaders::build(gl, None)?,
            settings: QualitySettings::of(Quality::Auto, Tier::Low).at_most(1280.0 * 720.0),
            models: Models::new(gl)?,
            sky: Target::new(gl, [128; 2], &[Format::Halves])?,
            drawn: None,
        };
        let blank = Buffer::new(gl, &[])?;
        blank.set_as_frame_block(&[0; size_of::<Uniforms>()]);
        preview.sky.bind();
        let parameters = [preview.sky.size[0] as f32; 4];
        preview.shaders.sky.draw(Draw { parameters, ..Draw::default() });
        Ok(preview)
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
        image.blit(None, view.size);
        Ok(())
    }

    pub(in crate::picture) fn draw(&mut self, scene: &Scene, view: View) -> Result<Target> {
        let world = World { legend: None, ..World::new(Frame::at_rest(scene), view) };
        let Self { gl, shaders, settings, models, sky, .. } = self;
        let size = settings.samples(view.size, gl.largest_texture());
        let block = Buffer::new(gl, &[])?;
        block.set_as_frame_block(bytemuck::bytes_of(&uniforms::of(&world, settings, size)));
        models.update(gl, &world.drawables, settings.most_triangles)?;

        // The solids' shaders read the liquid's light and volume, which are empty here.
        let (nothing, volume) =
            (Target::new(gl, [1; 2], &[Format::Halves])?, Texture::volume(gl, [1; 3])?);
        nothing.clear(0.0, 1.0);
        volume.unpack(Buffer::new(gl, &[0; 4])?.name());
        let shadows = Target::new(gl, [2 * settings.shadow_map; 2], &[Format::Shadow])?;
        let solids = Target::new(gl, size, &[Format::Halves, Format::Depth])?;
        let thickness = Target::new(gl, size, &[Format::Halves])?;
        let surface = Target::new(gl, size, &[Format::Halves, Format::Depth])?;
        let image = Target::new(gl, size, &[Format::Bytes])?;
        for (slot, texture) in [
            (Slot::Volume, &volume),
            (Slot::SkyMap, &sky.textures[0]),
            (Slot::ShadowMap, &shadows.textures[0]),
            (Slot::PhotonLight, &nothing.textures[0]),
            (Slot::PhotonPath, &nothing.textures[0]),
            (Slot::CausticMap, &nothing.textures[0]),
            (Slot::SolidColor, &solids.textures[0]),
            (Slot::SolidDepth, &solids.textures[1]),
            (Slot::LiquidDepth, &surface.textures[1]),
            (Slot::Picture, &surface.textures[0]),
            (Slot::Thickness, &thickness.textures[0]),
        ] {
            slot.bind(gl, texture);
        }

        let opaque = Vec::from_iter(world.drawables.iter().filter(|it| !it.is_glass));
        let call = |it: &Drawable| Draw { depth: Depth::Nearest, ..models.draw(it, &view) };
        shadows.clear(1.0, 1.0);
        opaque.iter().for_each(|it| shaders.shadow.draw(call(it)));
        solids.clear(0.0, 1.0);
        for it in &opaque {
            if it.is_ground() { &shaders.ground } else { &shaders.solid }.draw(call(it));
        }

        thickness.clear(0.0, 1.0);
        surface.clear(0.0, 1.0);
        let scene = &world.frame.scene;
        for fluid in &scene.world.fluids {
            let Some((geometry, pose)) = shape_of(scene, fluid) else { continue };
            let (points, triangles) = triangulate(&geometry);
            let corner = |index: &u32| points[*index as usize].into_iter().chain([1.0; 5]);
            let corners = Vec::from_iter(triangles.as_flattened().iter().flat_map(corner));
            let buffer = Buffer::new(gl, bytemuck::cast_slice(&corners))?;
            let [red, green, blue, _] = tint(&scene.world.materials[fluid.material]);
            let call = |is_surface: f32| Draw {
                vertices: Vertices::triangles(3 * triangles.len()).read_from(buffer.name(), 2),
                parameters: [red, green, blue, is_surface],
                model: pose.to_matrix().cast(),
                ..Draw::default()
            };
            thickness.bind();
            shaders.fluid.draw(Draw { blend: Blend::Add, ..call(0.0) });
            surface.bind();
            shaders.fluid.draw(Draw { depth: Depth::Nearest, ..call(1.0) });
        }

        image.bind();
        shaders.compose.draw(Draw::default());
        glass::draw(&shaders.glass, &shaders.edges, models, &world, 0.5);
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
