//! Finds the tank, and moves the scene so that the tank's corner is the origin. SPlisHSPlasH has no
//! tank, only bodies that are turned inside out.

use super::materials::EmitterLimits;
use super::notes::Notes;
use super::plane::Slab;
use crate::scene::formats::toml::tidy;
use crate::scene::{Emitter, Fluid, Geometry, Region, Scene, Shape, Solid, Vec3};

/// The largest margin that an open tank leaves around a jet, in spacings.
const MAX_JET_RANGE: f64 = 250.0;

pub struct Enclosure<'a> {
    pub scene: &'a mut Scene,
    pub notes: &'a mut Notes,
    pub spacing: f64,
    pub slab: Slab,
}

impl Enclosure<'_> {
    pub fn enclose(&mut self, containers: &[usize], limits: &EmitterLimits) {
        let solids = &mut self.scene.world.solids;
        let volume = |&index: &usize| {
            let (low, high) = solids[index].shape.bounds();
            (high - low).product()
        };
        let tank = (containers.iter().copied().filter(|&index| is_upright_box(&solids[index])))
            .max_by(|a, b| volume(a).total_cmp(&volume(b)));
        for &index in containers.iter().filter(|&&index| Some(index) != tank) {
            self.scene.world.solids[index].hollow = Some(self.spacing / 2.0);
            self.notes.approximated(format!("RigidBodies[{index}] becomes a hollow solid"));
        }
        let bounds = match tank {
            Some(index) => self.scene.world.solids.remove(index).shape.bounds(),
            None => self.open_tank(),
        };
        let (low, high) = self.slab.across(bounds);
        self.scene.world.tank.size = (high - low).map(tidy);
        if !self.scene.world.emitters.is_empty() {
            self.limit_emitters(limits, (low, high));
        }
        self.move_by(-low);
        let [x, y, z] = low.map(|part| tidy(-part) + 0.0).into();
        self.notes
            .extend([format!("Moved by [{x}, {y}, {z}], so that the tank starts at the origin.")]);
    }

    fn open_tank(&mut self) -> (Vec3, Vec3) {
        let nozzles =
            self.scene.world.emitters.iter().map(|emitter| (emitter.position, emitter.position));
        let (low, high) = (self.scene.world.shapes().map(Shape::bounds).chain(nozzles))
            .reduce(|all, one| (all.0.inf(&one.0), all.1.sup(&one.1)))
            .unwrap_or_default();
        let (fastest, gravity) = (self.fastest_jet(), self.scene.world.gravity.norm());
        let throw = (fastest * fastest / gravity / self.spacing).min(MAX_JET_RANGE);
        let throw = if fastest > 0.0 { throw } else { 0.0 };
        let margin =
            ((high - low).norm() / 4.0 / self.spacing).max(throw).ceil().max(10.0) * self.spacing;
        let is_3d = self.slab.depth.is_none();
        self.scene.world.tank.open = [true, true, true, true, is_3d, is_3d];
        self.notes
            .approximated("no box holds the fluid, so it is removed at the sides of an open tank");
        (low.add_scalar(-margin), high.add_scalar(margin))
    }

    fn fastest_jet(&self) -> f64 {
        self.scene.world.emitters.iter().map(|emitter| emitter.speed).fold(0.0, f64::max)
    }

    /// The largest volume that can be in flight at once, if the jets have nothing to land on.
    fn in_flight(&self) -> Option<f64> {
        let (scene, gravity) = (&self.scene, self.scene.world.gravity.norm());
        let flow: f64 = scene.world.emitters.iter().map(|it: &Emitter| it.area() * it.speed).sum();
        let seconds = 2.0 * self.fastest_jet() / gravity
            + (2.0 * scene.world.tank.size.max() / gravity).sqrt();
        (scene.world.tank.open[2] && scene.world.solids.is_empty() && flow > 0.0)
            .then_some(flow * seconds)
    }

    fn limit_emitters(&mut self, limits: &EmitterLimits, (low, high): (Vec3, Vec3)) {
        let volume = |shape: &Shape| {
            let (low, high) = self.slab.across(shape.geometry.bounds());
            (high - low).product()
        };
        let at_first: f64 =
            self.scene.world.fluids.iter().filter_map(Fluid::shape).map(volume).sum();
        let particle = self.spacing.powi(2) * self.slab.depth.unwrap_or(self.spacing);
        let capacity = at_first
            + (limits.particles.max(1.0) * particle).min(self.in_flight().unwrap_or(f64::MAX));
        self.scene.world.tank.capacity = format!("{capacity:.5e}").parse().ok();
        self.notes.approximated("every `maxEmitterParticles` goes into the tank's one capacity");

        let Some(kept) = limits.kept_within else { return };
        let (kept_low, kept_high) = self.slab.across(kept);
        for axis in 0..3 {
            let with = |mut corner: Vec3, part| {
                corner[axis] = part;
                corner
            };
            let slabs = [(low, with(high, kept_low[axis])), (with(low, kept_high[axis]), high)];
            let in_tank = slabs.into_iter().filter(|(min, max)| max[axis] - min[axis] > 1e-6);
            self.scene.world.drains.extend(in_tank.map(|(min, max)| Shape::cuboid(min, max)));
        }
        self.notes
            .approximated("`emitterReuseParticles` becomes drains, which take every material");
    }

    fn move_by(&mut self, shift: Vec3) {
        let moved = |point: Vec3| (point + shift).map(tidy);
        let scene = &mut self.scene;
        let fluids = scene.world.fluids.iter_mut().filter_map(|fluid| match &mut fluid.region {
            Region::Shape(shape) => Some(shape),
            Region::Fill(_) => None,
        });
        let solids = scene.world.solids.iter_mut().map(|solid| &mut solid.shape);
        for shape in fluids.chain(solids).chain(&mut scene.world.drains) {
            let (middle, rotation) = (shape.pose.translation.vector, shape.pose.rotation);
            shape.pose.translation.vector = moved(middle);
            if let Geometry::Box { half_size } = shape.geometry {
                *shape = Shape::cuboid(moved(middle - half_size), moved(middle + half_size));
                shape.pose.rotation = rotation;
            }
        }
        scene
            .world
            .emitters
            .iter_mut()
            .for_each(|emitter| emitter.position = moved(emitter.position));
        if let Some(camera) = &mut scene.presentation.camera {
            (camera.position, camera.target) = (moved(camera.position), moved(camera.target));
        }
    }
}

fn is_upright_box(solid: &Solid) -> bool {
    let axes = solid.shape.pose.rotation.to_rotation_matrix().into_inner();
    let upright = axes.column_iter().all(|axis| axis.amax() > 1.0 - 1e-6);
    upright && solid.density.is_none() && matches!(solid.shape.geometry, Geometry::Box { .. })
}
