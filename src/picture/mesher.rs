//! The liquid as a closed triangle mesh: the surface that is traced, by surface nets (Gibson 1998).

use anyhow::Result;
use fast_surface_nets::ndshape::RuntimeShape;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};

use super::prepare::Whitewater;
use super::prepare::layout::group_size;
use super::preparer::Preparer;
use super::program::PictureKernels;
use super::surface::layout::{self, Lattice};
use super::surface::{Bodies, Particles, SURFACE, Surface};
use super::world::{Drawable, Frame, foam_radius};
use crate::compute::{Buffer, Context, Queue};
use crate::launch::{Float4, Kernels, Launcher, Recipe, kernels};
use crate::sim::{Simulation, Snapshot};

kernels! {
    MESHING in "picture/mesher.cl";
    Outputs cut_voxels {
        bulk: Lattice, fine: Lattice, tank: Float4, voxels: [i32], solid: [i32], distances: [f32],
    }
    Outputs sample_velocities {
        count: u32, spacing: f32, positions: [[f32; 4]], velocities: [[f32; 4]], heads: [u32],
        links: [u32], points: [Float4],
    }
}

const MOST_VOXELS: usize = 48 << 20;

/// One moment, in the tank's frame.
pub struct Meshed {
    pub frame: Frame,
    /// Positions and velocities.
    pub vertices: Vec<[f32; 6]>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The diffuse particles' positions, velocities and radii.
    pub whitewater: Vec<[f32; 7]>,
}

pub struct Mesher {
    launcher: Launcher,
    preparer: Preparer,
    bodies: Bodies,
    surface: Option<Surface>,
}

pub fn recipe(context: &Context) -> Result<Recipe> {
    let mut recipe = Recipe::new(group_size(context));
    recipe.add(layout::declarations(), &[SURFACE, MESHING], None, None)?;
    Ok(recipe)
}

impl Mesher {
    /// `whitewater` is that of an earlier mesher, for resuming.
    pub fn new(context: &Context, whitewater: Option<&Whitewater>) -> Result<Self> {
        let (queue, kernels) = (Queue::new(context)?, Kernels::build(context, recipe(context)?)?);
        let mut preparer = Preparer::new(context, PictureKernels::build(context, None)?)?;
        preparer.set_whitewater(whitewater)?;
        Ok(Self {
            bodies: Bodies::new(&queue)?,
            launcher: Launcher { queue, kernels },
            preparer,
            surface: None,
        })
    }

    pub fn whitewater(&self) -> Result<Option<Whitewater>> {
        self.preparer.whitewater()
    }

    /// `time` lies within the simulation's last step.
    pub fn mesh(&mut self, simulation: &mut Simulation, time: f64) -> Result<Meshed> {
        let scene = simulation.scene().at(time);
        let picture = self.preparer.picture_of(simulation, scene, time)?;
        let (Launcher { queue, kernels }, frame) = (&self.launcher, picture.frame);
        let (snapshot, size) = (&picture.contents.snapshot, frame.scene.world.tank.size);
        self.bodies.update(queue, &Drawable::all(&frame, true), None)?;
        let surface = Surface::fit(self.surface.take(), queue, size, frame.spacing, MOST_VOXELS)?;
        let surface = self.surface.insert(surface);
        let particles = Particles { scene: &frame.scene, snapshot, diffuse: None, shift: 0.0 };
        surface.build(queue, kernels, &particles, &self.bodies)?;

        let &mut Surface { bulk, fine, ref voxels, ref solid, ref heads, ref links, .. } = surface;
        let (distances, tank) = (&Buffer::new(queue.context(), fine.count())?, size.into());
        kernels.run(
            queue,
            fine.count(),
            cut_voxels { bulk, fine, tank, voxels, solid, distances },
        )?;
        let (mut net, [x, y, z, _]) =
            (SurfaceNetsBuffer::default(), fine.nodes.0.map(|it| it as u32));
        let shape = RuntimeShape::<u32, 3>::new([x, y, z]);
        let last = [x - 1, y - 1, z - 1];
        surface_nets(&queue.read(distances, 0, fine.count())?, &shape, [0; 3], last, &mut net);

        let Float4([left, bottom, back, voxel]) = fine.origin;
        let place = |&[x, y, z]: &[f32; 3]| {
            Float4([left + voxel * x, bottom + voxel * y, back + voxel * z, 0.0])
        };
        let places = Vec::from_iter(net.positions.iter().map(place));
        let (&Snapshot { spacing, ref positions, ref velocities, .. }, count) =
            (snapshot, places.len());
        let points = &queue.upload(&places)?;
        let launch = sample_velocities {
            count: count as u32,
            spacing,
            positions,
            velocities,
            heads,
            links,
            points,
        };
        kernels.run(queue, count, launch)?;
        let join = |(Float4([x, y, z, _]), Float4([u, v, w, _]))| [x, y, z, u, v, w];
        let vertices = places.into_iter().zip(queue.read(points, 0, count)?).map(join).collect();

        let mut whitewater = Vec::new();
        if let Some(diffuse) = &picture.contents.diffuse {
            let (alive, radius) =
                (queue.read(&diffuse.alive, 0, 1)?[0] as usize, foam_radius(&frame));
            let velocities = queue.read(&diffuse.velocities, 0, alive)?;
            let pairs = queue.read(&diffuse.positions, 0, alive)?.into_iter().zip(velocities);
            whitewater.extend(pairs.map(|(Float4([x, y, z, size]), Float4([u, v, w, _]))| {
                [x, y, z, u, v, w, 0.5 * size * radius as f32]
            }));
        }
        Ok(Meshed { frame, vertices, triangles: net.indices.as_chunks().0.to_vec(), whitewater })
    }
}
