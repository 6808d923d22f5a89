//! The liquid as a closed triangle mesh: the surface that is traced.

mod contour;
mod open_water;

use anyhow::Result;

use self::contour::contour;
use self::open_water::Sheet;
use super::prepare::Whitewater;
use super::prepare::layout::group_size;
use super::preparer::Preparer;
use super::program::PictureKernels;
use super::shot::data::Shot;
use super::shot::{self, BAKING, Describer, Store};
use super::surface::layout::{self, Lattice};
use super::surface::{Bodies, Particles, SURFACE, Surface};
use super::world::{self, Drawable, foam_radius};
use crate::compute::{Buffer, Context, Queue};
use crate::launch::{Float4, Kernels, Launcher, Recipe, kernels};
use crate::scene::Vec3;
use crate::sim::{Simulation, Snapshot};

kernels! {
    MESHING in "picture/mesher.cl";
    Outputs cut_voxels {
        bulk: Lattice, fine: Lattice, tank: Float4, voxels: [i32], solid: [i32], distances: [f32],
    }
    Outputs sample_vertices {
        count: u32, spacing: f32, bulk: Lattice, positions: [[f32; 4]], velocities: [[f32; 4]], heads: [u32],
        links: [u32], solid: [i32], points: [Float4], contacts: [f32],
    }
}

const MOST_VOXELS: usize = 48 << 20;

/// One moment, in the tank's frame.
pub struct Meshed {
    pub shot: Shot,
    /// Each has a position, a velocity, its material's index, and 1 if it lies on a solid.
    pub vertices: Vec<[f32; 8]>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The diffuse particles' positions, velocities and radii.
    pub whitewater: Vec<[f32; 7]>,
    pub open_water: Option<Sheet>,
}

pub struct Mesher {
    launcher: Launcher,
    preparer: Preparer,
    bodies: Bodies,
    surface: Option<Surface>,
    describer: Describer,
}

pub fn recipe(context: &Context) -> Result<Recipe> {
    let mut recipe = Recipe::new(group_size(context));
    recipe.add(layout::declarations(), &[SURFACE, MESHING], None, None)?;
    recipe.add(world::layout::declarations() + &shot::declarations(), &[BAKING], None, None)?;
    Ok(recipe)
}

impl Mesher {
    /// `whitewater` is that of an earlier mesher, for resuming.
    pub fn new(simulation: &Simulation, whitewater: Option<&Whitewater>) -> Result<Self> {
        let context = simulation.context();
        let (queue, kernels) = (Queue::new(context)?, Kernels::build(context, recipe(context)?)?);
        let mut preparer = Preparer::new(context, PictureKernels::build(context, None)?)?;
        preparer.set_whitewater(whitewater)?;
        Ok(Self {
            bodies: Bodies::new(&queue)?,
            launcher: Launcher { queue, kernels },
            preparer,
            surface: None,
            describer: Describer::new(simulation.scene()),
        })
    }

    pub fn whitewater(&self) -> Result<Option<Whitewater>> {
        self.preparer.whitewater()
    }

    /// `time` lies within the simulation's last step.
    pub fn mesh(&mut self, simulation: &mut Simulation, time: f64, store: Store) -> Result<Meshed> {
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
        let [x, y, z, _] = fine.nodes.0.map(|it| it as usize);
        let (nodes, triangles) = contour(&queue.read(distances, 0, fine.count())?, [x, y, z]);

        let places = Vec::from_iter(nodes.iter().map(|&node| position_of(node, fine, size)));
        let (&Snapshot { spacing, ref positions, ref velocities, .. }, count) =
            (snapshot, places.len());
        let (points, contacts) = (&queue.upload(&places)?, &Buffer::new(queue.context(), count)?);
        let launch = sample_vertices {
            count: count as u32,
            spacing,
            bulk,
            positions,
            velocities,
            heads,
            links,
            solid,
            points,
            contacts,
        };
        kernels.run(queue, count, launch)?;
        // A vertex with no particle near it has the first liquid.
        let first =
            frame.scene.world.materials.iter().position(|it| !it.is_air).unwrap_or(0) as f32;
        let join = |((Float4([x, y, z, _]), Float4([u, v, w, material])), contact)| {
            [x, y, z, u, v, w, if material < 0.0 { first } else { material }, contact]
        };
        let sampled = places.into_iter().zip(queue.read(points, 0, count)?);
        let vertices = sampled.zip(queue.read(contacts, 0, count)?).map(join).collect();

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
        let world = self.describer.world(frame);
        let shot = self.describer.describe(&self.launcher, &world, store)?;
        Ok(Meshed { shot, vertices, triangles, whitewater, open_water: open_water::sheet(&world) })
    }
}

/// A vertex's position in the tank. One in a voxel that a wall passes through is put on the wall, so that the
/// liquid has the tank's sharp edges.
fn position_of(place: [f32; 3], fine: Lattice, tank: Vec3) -> Float4 {
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let (origin, voxel, side) = (fine.origin.0[axis], fine.origin.w(), tank[axis] as f32);
        let (first, last) = ((-origin / voxel).ceil(), ((side - origin) / voxel - 1e-3).floor());
        match place[axis] {
            at if at < first => 0.0,
            at if at > last => side,
            at => origin + voxel * at,
        }
    });
    Float4([x, y, z, 0.0])
}
