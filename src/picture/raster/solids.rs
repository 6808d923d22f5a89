//! Draws the solids and the scenery: their shadows, their colours, their far sides, and the glass.

use std::path::Path;

use anyhow::Result;

use super::models::Models;
use super::quality::QualitySettings;
use crate::picture::gl::{Blend, Depth, Draw, Gl, Slot, Vertices, programs};
use crate::picture::world::layout::{PLAIN, TERRAIN_SOIL};
use crate::picture::world::{Drawable, Role, World, corners};
use crate::scene::{Vec3, Walls};

programs! {
    shadow: "raster/shadow" "raster/mesh";
    glass_shadow: "raster/glass_shadow" "raster/mesh";
    plain: "raster/light" "raster/mesh" "raster/solid";
    textured: "raster/textured" "raster/light" "raster/mesh" "raster/solid";
    painted: "raster/painted" "raster/textured" "raster/light" "raster/mesh" "raster/solid";
    terrain: "raster/terrain" "raster/light" "raster/mesh" "raster/solid";
    back: "raster/mesh" "raster/back";
    glass: "raster/light" "raster/mesh" "raster/glass";
    edges: "raster/edges";
}

/// Its methods draw into the bound target.
pub struct Solids {
    shaders: Shaders,
    models: Models,
    /// The world's drawables, and then its scenery but for the floor, which is in the backdrop.
    all: Vec<Drawable>,
}

impl Solids {
    pub fn new(gl: &Gl, folder: Option<&Path>) -> Result<Self> {
        Ok(Self { shaders: Shaders::new(gl, folder)?, models: Models::new(gl)?, all: Vec::new() })
    }

    pub fn update(&mut self, gl: &Gl, world: &World, settings: &QualitySettings) -> Result<()> {
        let land =
            world.scenery.land.iter().map(|both| &both[usize::from(settings.has_fine_land())]);
        self.all =
            world.drawables.iter().chain(&world.scenery.basin).chain(land).cloned().collect();
        self.models.update(gl, &self.all, settings.most_triangles)
    }

    /// Those that cast shadows. The land is too wide for the shadow map.
    pub fn casters(&self) -> impl Iterator<Item = &Drawable> {
        self.all.iter().filter(|it| !it.is_glass && it.role != Role::Land)
    }

    /// The box around those that aren't glass. The ground has no far side, and so no bounds.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        const FAR: f64 = 1e9;
        let corners = |it: &Drawable| match it.is_terrain() || it.role == Role::Land {
            true => corners(Vec3::repeat(-FAR), Vec3::repeat(FAR)),
            false => it.corners(),
        };
        let points = self.all.iter().filter(|it| !it.is_glass).flat_map(corners);
        points.fold((Vec3::repeat(FAR), Vec3::repeat(-FAR)), |(low, high), point| {
            (low.inf(&point), high.sup(&point))
        })
    }

    pub fn are_any(&self) -> bool {
        self.casters().next().is_some()
    }

    pub fn draw_shadows(&self, world: &World) -> Result<()> {
        for drawable in self.casters() {
            self.shaders
                .shadow
                .draw(Draw { depth: Depth::Nearest, ..self.models.draw(drawable, &world.view) })?;
        }
        Ok(())
    }

    pub fn draw_glass_shadows(&self, world: &World) -> Result<()> {
        for drawable in self
            .all
            .iter()
            .filter(|it| it.is_glass && it.role == Role::Solid && it.hollow.is_none())
        {
            self.shaders
                .glass_shadow
                .draw(Draw { blend: Blend::Add, ..self.models.draw(drawable, &world.view) })?;
        }
        Ok(())
    }

    pub fn draw_colors(&self, gl: &Gl, world: &World) -> Result<()> {
        for drawable in self.all.iter().filter(|it| !it.is_glass) {
            let textures = drawable.paint().and_then(|paint| self.models.textures_of(paint));
            textures.into_iter().for_each(|textures| Slot::Paint.bind(gl, textures));
            let program = match drawable.texture() {
                _ if textures.is_some() => &self.shaders.painted,
                _ if drawable.role == Role::Land && drawable.texture() != TERRAIN_SOIL => {
                    &self.shaders.textured
                }
                PLAIN => &self.shaders.plain,
                TERRAIN_SOIL => &self.shaders.terrain,
                _ => &self.shaders.textured,
            };
            // The far slopes of hills would cost as much to shade as the near ones.
            let is_one_sided = world.scenery.land.is_some()
                && (drawable.is_terrain() || drawable.role == Role::Land);
            program.draw(Draw {
                depth: Depth::Nearest,
                is_one_sided,
                ..self.models.draw(drawable, &world.view)
            })?;
        }
        Ok(())
    }

    /// The ground has none.
    pub fn draw_backs(&self, world: &World) -> Result<()> {
        for drawable in self.casters().filter(|it| !it.is_terrain()) {
            self.shaders
                .back
                .draw(Draw { depth: Depth::Farthest, ..self.models.draw(drawable, &world.view) })?;
        }
        Ok(())
    }

    /// Blends the glass and the tank's edges over a picture. `half_width` is that of an edge, in pixels.
    pub fn draw_glass(&self, world: &World, half_width: f32) -> Result<()> {
        for drawable in self.all.iter().filter(|it| it.is_glass) {
            let (is_marker, draw) =
                (drawable.role == Role::Marker, self.models.draw(drawable, &world.view));
            let finish = |tints: bool| {
                [
                    drawable.glass() as f32,
                    drawable.hollow.is_some().into(),
                    tints.into(),
                    is_marker.into(),
                ]
            };
            if !is_marker {
                self.shaders.glass.draw(Draw {
                    blend: Blend::Multiply,
                    finish: finish(true),
                    ..draw
                })?;
            }
            self.shaders.glass.draw(Draw { blend: Blend::Over, finish: finish(false), ..draw })?;
        }
        if world.scenery.walls == Walls::Glass {
            let parameters = [half_width, world.tank.open_sides as f32, 0.0, 0.0];
            let vertices = Vertices::triangles(12 * 6);
            self.shaders.edges.draw(Draw {
                vertices,
                parameters,
                blend: Blend::Over,
                ..Draw::default()
            })?;
        }
        Ok(())
    }
}
