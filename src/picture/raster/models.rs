//! The vertex buffers of the drawables' shapes, and the calls that draw them.

use std::sync::Arc;

use anyhow::Result;

use crate::picture::gl::{Buffer, Draw, Gl, Texture, Vertices};
use crate::picture::world::{Corner, Drawable, Role, View, cube, cylinder, shade, sphere};
use crate::scene::{CornerPaint, Finish, Geometry, Mesh, Paint, Vec3, linear};

struct Model {
    buffer: Buffer,
    corners: usize,
    /// The vectors of each corner: a position, a normal and, if it is painted, a colour and a place in a texture.
    vectors: u32,
}

impl Model {
    fn new<const N: usize>(gl: &Gl, corners: &[[[f32; 4]; N]]) -> Result<Self> {
        let buffer = Buffer::new(gl, bytemuck::cast_slice(corners.as_flattened()))?;
        Ok(Self { buffer, corners: corners.len(), vectors: N as u32 })
    }

    fn of_mesh(gl: &Gl, mesh: &Mesh, triangles: &[[u32; 3]], is_land: bool) -> Result<Self> {
        let corners = shade(mesh, triangles, is_land);
        let Some(paint) = mesh.paint() else { return Self::new(gl, &corners) };
        let paints = match triangles == mesh.triangles {
            true => paint.corners.as_flattened().into(),
            // A simplified face can span the seams of a texture, so each vertex gets one colour.
            false => {
                let colors = paint.vertex_colors(&mesh.triangles, mesh.vertices.len());
                let plain = |&at: &u32| CornerPaint {
                    color: colors[at as usize],
                    ..CornerPaint::default()
                };
                Vec::from_iter(triangles.as_flattened().iter().map(plain))
            }
        };
        let painted = |(
            [position, normal],
            CornerPaint { color: [r, g, b], uv: [u, v], texture },
        ): (Corner, _)| {
            [position, normal, [r, g, b, 1.0], [u, v, texture.map_or(-1.0, f32::from), 0.0]]
        };
        Self::new(gl, &Vec::from_iter(corners.into_iter().zip(paints).map(painted)))
    }
}

/// The vertex buffers of every shape in use.
pub struct Models {
    cube: Model,
    sphere: Model,
    cylinder: Model,
    meshes: Vec<(Arc<Mesh>, Model)>,
    textures: Vec<(Arc<Paint>, Texture)>,
    /// The most triangles of a mesh, and whether land hides the sides of terrain.
    detail: (usize, bool),
}

impl Models {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            cube: Model::new(gl, &cube())?,
            sphere: Model::new(gl, &sphere())?,
            cylinder: Model::new(gl, &cylinder())?,
            meshes: Vec::new(),
            textures: Vec::new(),
            detail: (0, false),
        })
    }

    /// Uploads the meshes that are new, and forgets those that are gone.
    pub fn update(&mut self, gl: &Gl, drawables: &[Drawable], most_triangles: usize) -> Result<()> {
        let mut old = std::mem::take(&mut self.meshes);
        let has_land = drawables.iter().any(|drawable| drawable.role == Role::Land);
        if std::mem::replace(&mut self.detail, (most_triangles, has_land)) != self.detail {
            old.clear();
        }
        for drawable in drawables {
            if let Geometry::Mesh(mesh) = &drawable.geometry
                && !self.meshes.iter().any(|(known, _)| Arc::ptr_eq(known, mesh))
            {
                self.meshes.push(
                    match old.iter().position(|(known, _)| Arc::ptr_eq(known, mesh)) {
                        Some(index) => old.swap_remove(index),
                        None => {
                            let is_land = drawable.role == Role::Land;
                            let mut triangles =
                                mesh.simplified(if is_land { usize::MAX } else { most_triangles });
                            if has_land && mesh.is_terrain() {
                                // The sides would darken the top's rim. Their lower corners come after the model's own.
                                triangles.retain(|it| {
                                    it.iter().all(|&at| (at as usize) < mesh.model.vertices.len())
                                });
                            }
                            (mesh.clone(), Model::of_mesh(gl, mesh, &triangles, is_land)?)
                        }
                    },
                );
            }
        }
        let paints = || drawables.iter().filter_map(Drawable::paint);
        self.textures.retain(|(known, _)| paints().any(|paint| Arc::ptr_eq(known, paint)));
        for paint in paints() {
            if self.textures_of(paint).is_none() {
                self.textures
                    .push((paint.clone(), Texture::layers(gl, paint.side, &paint.texels)?));
            }
        }
        Ok(())
    }

    /// Those of a paint that [`Self::update`] has seen.
    pub fn textures_of(&self, paint: &Arc<Paint>) -> Option<&Texture> {
        self.textures
            .iter()
            .find(|(known, _)| Arc::ptr_eq(known, paint))
            .map(|(_, textures)| textures)
    }

    /// The call that draws a drawable that [`Self::update`] has seen.
    pub fn draw(&self, drawable: &Drawable, view: &View) -> Draw {
        let (model, scale) = match &drawable.geometry {
            Geometry::Box { half_size } => (&self.cube, *half_size),
            Geometry::Sphere { radius } => (&self.sphere, Vec3::repeat(*radius)),
            Geometry::Cylinder { radius, half_height } => {
                (&self.cylinder, Vec3::new(*radius, *half_height, *radius))
            }
            Geometry::Mesh(mesh) => {
                let known = self.meshes.iter().find(|(known, _)| Arc::ptr_eq(known, mesh));
                (&known.expect("the mesh was uploaded").1, Vec3::repeat(1.0))
            }
        };
        let [red, green, blue] = drawable.color.map(linear);
        let Finish { roughness, metal, holdout, .. } = drawable.finish;
        let selected = drawable.part.is_some() && drawable.part == view.selected;
        Draw {
            finish: [roughness as f32, metal as f32, drawable.texture() as f32, holdout.into()],
            vertices: Vertices::triangles(model.corners)
                .read_from(model.buffer.name(), model.vectors),
            parameters: [red, green, blue, f32::from(selected)],
            model: drawable.pose.to_matrix().prepend_nonuniform_scaling(&scale).cast(),
            ..Draw::default()
        }
    }
}
