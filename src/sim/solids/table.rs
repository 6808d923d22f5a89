//! Solids and drains as the kernels see them.
//!
//! Reads their shapes and states. Writes the device's table of solids, and the meshes' signed
//! distance fields.

use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use crate::sim::error::Result;
use bytemuck::Pod;
use nalgebra::Isometry3;

use super::bodies::Body;
use super::deforming::{self, Deformer};
use super::motion::SolidState;
use super::unresolved::Unresolved;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Int4};
use crate::scene::{
    DistanceField, Geometry, MapFrame, Periods, Scene, Shape, Solid, Vec3, Window, World,
    grid_points,
};
use crate::sim::configuration::cell_counts;
use crate::sim::geometry::Surface;
use crate::sim::layout::{self, SHAPE_BOX, SHAPE_CYLINDER, SHAPE_FIELD, SHAPE_SPHERE};
use crate::sim::scheme::Scheme;
use crate::sim::units::Units;

/// The kernels get this position for a solid that is too small for the grid, so that the liquid
/// flows through it.
const FAR_AWAY: f64 = -1e6;
/// A solid that goes all the way round a periodic tank is not looked up within this many spacings of its ends.
const END_MARGIN: f64 = 1.0;

/// The device's table of solids and their distance fields, which are built once for a scene.
pub struct SolidTable {
    /// The solids and then the drains, in their initial poses.
    entries: Vec<layout::Solid>,
    /// The force law of each solid that is too small for the grid.
    pub unresolved: Vec<Option<Unresolved>>,
    /// The solids' shapes, for their windows in a periodic tank.
    shapes: Vec<Shape>,
    deformers: Vec<Deformer>,
    /// The length of `fields` without those of the deformers.
    still_values: usize,
    periods: Periods,
    units: Units,
    /// The entries, and then the deformers' grids of motions. So a solid's velocity needs no other buffer.
    pub table: Buffer<layout::Solid>,
    pub fields: Buffer<f32>,
}

impl SolidTable {
    pub fn new(queue: &Queue, scene: &Scene, scheme: Scheme, units: Units) -> Result<Self> {
        deforming::check_sizes(&scene.world, units.length)?;
        let mut stored = Vec::new();
        let mut entries = entries(scene, units, &mut stored);
        set_supplies(&mut entries, &scene.world);
        let mut roughness = Vec::new();
        for (entry, solid) in
            entries.iter_mut().zip(&scene.world.solids).filter(|(_, solid)| solid.is_rough())
        {
            let columns = manning_by_column(&scene.world, solid, scheme, units);
            entry.manning =
                if columns.is_some() { -1.0 } else { solid.manning.unwrap_or(0.0) as f32 };
            entry.manning_map = (end_of(&stored) + roughness.len()) as u32;
            roughness.extend(columns.into_iter().flatten());
        }
        let fields = Buffer::new(queue.context(), end_of(&stored) + roughness.len())?;
        if !roughness.is_empty() {
            queue.write(&fields, end_of(&stored), &roughness)?;
        }
        for (field, first) in &stored {
            queue.write(&fields, *first, &field.values)?;
        }
        let unresolved = unresolved(&scene.world, scheme, units);
        let (shapes, periods) = (shapes_of(&scene.world), scene.world.tank.periods());
        let table = queue.upload(&entries)?;
        let (deformers, still_values) = (Vec::new(), end_of(&stored) + roughness.len());
        Ok(Self {
            unresolved,
            shapes,
            deformers,
            still_values,
            periods,
            units,
            table,
            entries,
            fields,
        })
    }

    /// Gives the meshes that change their shape their poses for a step of `dt` from `time` on.
    pub fn deform(&mut self, queue: &Queue, world: &World, time: f64, dt: f64) -> Result<()> {
        const VECTORS: usize = size_of::<layout::Solid>() / size_of::<Float4>();
        let deforming = world
            .solids
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it.deforming()?)));
        let (mut value, mut entry, mut has_changed) =
            (self.still_values, self.entries.len(), false);
        let mut starts = Vec::new();
        for (slot, (index, playing)) in deforming.enumerate() {
            if slot == self.deformers.len() {
                self.deformers.push(Deformer::new(index, playing, time, self.units.length));
                has_changed = true;
            }
            let deformer = &mut self.deformers[slot];
            has_changed |= deformer.aim(playing, time, dt);
            deformer.describe(&mut self.entries[index], value, (entry - index) * VECTORS);
            self.shapes[index].geometry = Geometry::Mesh(deformer.key.mesh.clone());
            starts.push((value, entry));
            value += deformer.key.field.values.len();
            entry += deformer.key.motions.len().div_ceil(VECTORS);
        }
        if !has_changed {
            return Ok(());
        }
        grow(queue, &mut self.fields, value)?;
        grow(queue, &mut self.table, entry)?;
        for (Deformer { key, .. }, (value, entry)) in self.deformers.iter().zip(starts) {
            queue.write(&self.fields, value, &key.field.values)?;
            queue.write(&self.table, entry, &bytemuck::pod_collect_to_vec(&key.motions))?;
        }
        Ok(())
    }

    /// Takes those meshes to the step's end, and returns whether there are any.
    pub fn finish_deforming(&mut self) -> bool {
        self.deformers.iter().for_each(|it| it.finish_step(&mut self.entries[it.solid]));
        !self.deformers.is_empty()
    }

    /// Updates the sizes, poses and temperatures. No mesh may have changed.
    pub fn reshape(&mut self, queue: &Queue, world: &World) -> Result<()> {
        let solids = world.solids.iter().map(|solid| (&solid.shape, solid.shell()));
        let shapes = solids.chain(world.drains.iter().map(|drain| (drain, None)));
        for (entry, (shape, shell)) in self.entries.iter_mut().zip(shapes) {
            place(entry, shape, shell, self.units);
            set_window(entry, self.periods, shape.bounds(), self.units);
        }
        set_supplies(&mut self.entries, world);
        self.shapes = shapes_of(world);
        Ok(queue.write(&self.table, 0, &self.entries)?)
    }

    /// Decides again which solids are too small for the grid, after one's shape or mass has changed.
    pub fn find_unresolved(&mut self, world: &World, scheme: Scheme) {
        self.unresolved = unresolved(world, scheme, self.units);
    }

    /// Tells the device where the solids were when the step began, and where they are.
    pub fn upload(
        &self,
        queue: &Queue,
        bodies: &[Option<Body>],
        before: &[SolidState],
        now: &[SolidState],
    ) -> Result<()> {
        Ok(queue.write(&self.table, 0, &self.posed(bodies, before, now))?)
    }

    pub fn posed(
        &self,
        bodies: &[Option<Body>],
        before: &[SolidState],
        now: &[SolidState],
    ) -> Vec<layout::Solid> {
        let units = self.units;
        let posed = |(index, (before, now)): (usize, (&SolidState, &SolidState))| {
            let mut entry = self.entries[index];
            (entry.old_origin, entry.old_rotation) = device_pose(before.pose, units);
            (entry.origin, entry.rotation) = device_pose(now.pose, units);
            entry.centre = entry.origin;
            entry.velocity = (now.velocity / units.length).into();
            entry.spin = now.spin.into();
            entry.reaction_share = bodies[index].as_ref().map_or(1.0, Body::reaction_share) as f32;
            if let Some(body) = &bodies[index] {
                let inverse_inertia = body.inverse_inertia(now.pose.rotation) * units.energy();
                [entry.inverse_inertia_x, entry.inverse_inertia_y, entry.inverse_inertia_z] =
                    inverse_inertia.data.0.map(|column| Vec3::from(column).into());
                entry.centre =
                    (now.pose.transform_point(&body.pivot.into()).coords / units.length).into();
                (entry.is_body, entry.free_axes) = (1, body.freedom[0].into());
                entry.inverse_mass = (body.inverse_mass() * units.mass()) as f32;
                // However small a body is, about four particles push on a side of it.
                entry.side_area = (body.shape.side_area / units.length.powi(2)).max(4.0) as f32;
            }
            if self.periods.any() {
                let bounds = self.shapes[index].geometry.bounds_at(now.pose);
                set_window(&mut entry, self.periods, bounds, units);
            }
            if self.unresolved[index].is_some() {
                entry.origin = Vec3::repeat(FAR_AWAY).into();
                entry.old_origin = entry.origin;
            }
            entry
        };
        before.iter().zip(now).enumerate().map(posed).collect()
    }

    /// The speed of the fastest point of any solid that may touch the fluid, in spacings a second.
    pub fn max_speed(&self, world: &World, states: &[SolidState]) -> f64 {
        let units = self.units;
        let speed = |(entry, state): (&layout::Solid, &SolidState)| {
            let (reach, position) = (f64::from(entry.reach), state.pose.translation.vector);
            let position = position + self.periods.shift_home(position);
            let outside = (-position).sup(&(position - world.tank.size)).max() / units.length;
            if outside > reach {
                0.0
            } else {
                state.velocity.norm() / units.length + state.spin.norm() * reach
            }
        };
        let deforming = self.deformers.iter().map(Deformer::speed).fold(0.0, f64::max);
        self.entries.iter().zip(states).map(speed).fold(0.0, f64::max) + deforming
    }
}

/// Makes a buffer at least `len` long, and keeps what it holds.
fn grow<T: Pod>(queue: &Queue, buffer: &mut Buffer<T>, len: usize) -> Result<()> {
    if buffer.len() < len {
        let longer = Buffer::new(queue.context(), len + len / 4)?;
        queue.copy(buffer, &longer, buffer.len())?;
        *buffer = longer;
    }
    Ok(())
}

fn set_supplies(entries: &mut [layout::Solid], world: &World) {
    for (entry, solid) in entries.iter_mut().zip(&world.solids) {
        let held =
            [solid.temperature.map(|it| it - crate::scene::ROOM_TEMPERATURE), solid.salinity];
        let [[heat, has_heat], [salt, has_salt]] =
            held.map(|it| it.map_or([0.0; 2], |value| [value as f32, 1.0]));
        entry.supply = crate::launch::Float4([heat, salt, has_heat, has_salt]);
    }
}

fn unresolved(world: &World, scheme: Scheme, units: Units) -> Vec<Option<Unresolved>> {
    world.solids.iter().map(|solid| Unresolved::of(scheme, solid, units.length)).collect()
}

/// A terrain's raster of Manning's n, at the centre of each column of cells.
fn manning_by_column(
    world: &World,
    solid: &Solid,
    scheme: Scheme,
    units: Units,
) -> Option<Vec<f32>> {
    let (sample, frame) =
        (solid.manning_map.as_ref()?.sampler(), MapFrame::of_terrain(&solid.shape)?);
    let (counts, cell) =
        (cell_counts(world, units.length), Vec3::repeat(scheme.cell? * units.length));
    let centres = grid_points(Vec3::zeros(), cell, [counts.x as usize, 1, counts.z as usize]);
    Some(centres.map(|centre| sample(frame.to_map(centre))).collect())
}

fn device_pose(pose: Isometry3<f64>, units: Units) -> (Float4, Float4) {
    ((pose.translation.vector / units.length).into(), Float4(pose.rotation.coords.cast().into()))
}

/// Distance fields, each with the index of its first value.
type Stored = Vec<(Arc<DistanceField>, usize)>;

fn end_of(stored: &Stored) -> usize {
    stored.last().map_or(0, |(field, first)| first + field.values.len())
}

fn entries(scene: &Scene, units: Units, stored: &mut Stored) -> Vec<layout::Solid> {
    let solids =
        (0..scene.world.solids.len()).map(|index| Surface::of_solid(scene, index, units.length));
    let drains = scene.world.drains.iter().map(|drain| Surface::of_volume(drain, units.length));
    let entry = |surface: Surface| {
        let mut entry = entry(&surface, units, stored);
        set_window(&mut entry, scene.world.tank.periods(), surface.shape.bounds(), units);
        entry
    };
    solids.chain(drains).map(entry).collect()
}

/// Makes a surface's entry. A mesh's distance field is added to `stored`, unless it is there
/// already.
fn entry(
    Surface { shape, shell, field }: &Surface,
    units: Units,
    stored: &mut Stored,
) -> layout::Solid {
    let mut entry = layout::Solid::default();
    if let Some(field) = field {
        let known =
            stored.iter().find(|(known, _)| Arc::ptr_eq(known, field)).map(|(_, first)| *first);
        let first = known.unwrap_or_else(|| end_of(stored));
        stored.extend(known.is_none().then(|| (field.clone(), first)));
        let [x, y, z] = field.size.map(|count| count as i32);
        entry.field_size = Int4([x, y, z, first as i32]);
        entry.field_origin = Float4::new(field.origin / units.length, field.cell / units.length);
    }
    place(&mut entry, shape, *shell, units);
    entry
}

fn shapes_of(world: &World) -> Vec<Shape> {
    world.solids.iter().map(|solid| solid.shape.clone()).collect()
}

fn set_window(entry: &mut layout::Solid, periods: Periods, bounds: (Vec3, Vec3), units: Units) {
    let Window { middle, ends, .. } = periods.window(bounds);
    // The ends of a hollow solid are walls.
    let margin = if entry.size.w() > 0.0 { 0.0 } else { END_MARGIN };
    entry.period = units.periods(periods);
    entry.window = (middle / units.length).into();
    entry.half_window = ends.map(|end| (end / units.length - margin).min(1e30)).into();
}

/// Gives an entry a shape's size, and its pose at rest.
fn place(entry: &mut layout::Solid, shape: &Shape, shell: Option<f64>, units: Units) {
    let (low, high) = shape.geometry.bounds();
    let corner = low.abs().sup(&high.abs()).norm();
    let (kind, reach) = match &shape.geometry {
        Geometry::Box { .. } => (SHAPE_BOX, corner),
        Geometry::Sphere { radius } => (SHAPE_SPHERE, *radius),
        Geometry::Cylinder { .. } => (SHAPE_CYLINDER, corner),
        Geometry::Mesh(_) => (SHAPE_FIELD, corner),
    };
    (entry.origin, entry.rotation) = device_pose(shape.pose, units);
    entry.size =
        Float4::new((high - low) / 2.0 / units.length, shell.unwrap_or(0.0) / units.length);
    let size = (high - low) / units.length;
    entry.side_area = match kind {
        SHAPE_SPHERE | SHAPE_CYLINDER => FRAC_PI_4 * size.x * size.z,
        _ => size.product() / size.min().max(f64::MIN_POSITIVE),
    } as f32;
    (entry.shape, entry.reach) =
        (kind, (reach / units.length) as f32 + 2.0 * entry.field_origin.w());
}
