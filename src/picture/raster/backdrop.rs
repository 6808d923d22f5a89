//! The maps of the sky, the ground and the floor. They are painted again only when they change.

use std::path::Path;

use anyhow::Result;

use super::quality::QualitySettings;
use crate::launch::Float4;
use crate::picture::gl::{Buffer, Draw, Format, Gl, Slot, Target, Texture, Uniforms, programs};
use crate::picture::world::layout::{SKY_WIDTH, STAGE};
use crate::picture::world::{Sky, World};
use crate::scene::{Vec3, linear};

programs! {
    sky: "gl/screen" "raster/sky";
    irradiance: "gl/screen" "raster/irradiance";
    ground_map: "gl/screen" "raster/ground_map";
}

/// With its surroundings and its width.
type SkyKey = (Sky, i32, u32);
/// The environment, the sun, the tank's size, the floor's corners, and the call that paints the map.
type GroundKey = (i32, Vec3, Vec3, [[f32; 3]; 2], [[f32; 4]; 2]);

pub struct Backdrop {
    shaders: Shaders,
    /// With its ambient cube.
    sky: Option<(SkyKey, Texture, [Float4; 6])>,
    ground: Option<(GroundKey, Target)>,
}

impl Backdrop {
    pub fn new(gl: &Gl, folder: Option<&Path>) -> Result<Self> {
        Ok(Self { shaders: Shaders::new(gl, folder)?, sky: None, ground: None })
    }

    /// Binds the maps, and fills `block` with the uniforms and the sky's ambient light.
    pub fn bind(
        &mut self,
        gl: &Gl,
        world: &World,
        settings: &QualitySettings,
        uniforms: Uniforms,
        block: &Buffer,
    ) -> Result<()> {
        let key = (world.light.sky.clone(), world.scenery.surroundings, settings.sky_width);
        let sky = match self.sky.take().filter(|(known, ..)| *known == key) {
            Some(sky) => sky,
            None => {
                block.set_as_frame_block(bytemuck::bytes_of(&uniforms));
                let map = self.paint_sky(gl, &key.0, settings.sky_width)?;
                let cube = self.ambient_cube(gl, &map)?;
                (key, map, cube)
            }
        };
        let (_, map, ambient_cube) = self.sky.insert(sky);
        Slot::SkyMap.bind(gl, map);
        block.set_as_frame_block(bytemuck::bytes_of(&Uniforms {
            ambient_cube: *ambient_cube,
            ..uniforms
        }));

        let floor = world.scenery.floor.as_ref();
        let is_seen = world.scenery.surroundings == STAGE
            || (floor.is_some() && world.scenery.land.is_none());
        let rows = if is_seen { settings.ground_rows } else { 32 };
        let parameters = [rows as f32, floor.map_or(0, |floor| floor.texture()) as f32, 0.0, 0.0];
        let finish = floor.map_or([0.0; 4], |floor| {
            let [red, green, blue] = floor.color.map(linear);
            [red, green, blue, floor.finish.roughness as f32]
        });
        let Sky { environment, sun, .. } = world.light.sky;
        let key = (
            environment,
            sun,
            world.tank.size,
            [uniforms.floor_min, uniforms.floor_max],
            [parameters, finish],
        );
        let ground = match self.ground.take().filter(|(known, _)| *known == key) {
            Some(ground) => ground,
            None => {
                let map = Target::new(gl, [2 * rows, rows], &[Format::Pattern])?;
                map.bind();
                self.shaders.ground_map.draw(Draw { parameters, finish, ..Draw::default() })?;
                map.textures[0].make_mipmaps();
                (key, map)
            }
        };
        Slot::GroundMap.bind(gl, &self.ground.insert(ground).1.textures[0]);
        Ok(())
    }

    fn paint_sky(&self, gl: &Gl, sky: &Sky, width: u32) -> Result<Texture> {
        let map = match sky.texels() {
            Some(texels) => Texture::of_floats(
                gl,
                Format::Panorama,
                [SKY_WIDTH as u32, SKY_WIDTH as u32 / 2],
                &texels,
            )?,
            None => {
                let mut target = Target::new(gl, [width, width / 2], &[Format::Panorama])?;
                target.bind();
                self.shaders.sky.draw(Draw {
                    parameters: [width as f32, sky.strength as f32, 0.0, 0.0],
                    ..Draw::default()
                })?;
                target.textures.remove(0)
            }
        };
        map.make_mipmaps();
        Ok(map)
    }

    fn ambient_cube(&self, gl: &Gl, sky: &Texture) -> Result<[Float4; 6]> {
        let faces = Target::new(gl, [6, 1], &[Format::Floats])?;
        Slot::SkyMap.bind(gl, sky);
        faces.bind();
        self.shaders.irradiance.draw(Draw::default())?;
        let light = faces.read_colors::<f32>();
        Ok(std::array::from_fn(|face| Float4(light.as_chunks().0[face])))
    }
}
