//! The exchange of momentum between the particles and the bodies that are too small for the grid.
//!
//! Reads the particles and the grid's samples around each such body. Writes the reaction to the
//! particles' velocities, and returns the bodies' impulses. `solids/unresolved.rs` has the force
//! law.

use crate::sim::error::Result;
use rayon::prelude::*;

use super::layout::SURROUNDING_SUMS;
use super::particles::Samples;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, kernels};
use crate::scene::{MAX_SOLIDS, Vec3};
use crate::sim::layout::{Substance, Sum, World};
use crate::sim::particles::Particles;
use crate::sim::solids::{BoxIndex, Immersed, Impulse, Surroundings};
use crate::sim::solver::Step;
use crate::sim::units::{UNIT_DENSITY, Units};

kernels! {
    UNRESOLVED in "flip/unresolved.cl";
    Forces gather_surroundings {
        world: World, samples: (Samples), count: u32, materials: [Float4], substances: [Substance], has_heat: u32,
        heat: [Float4], position: [Float4], velocity: [Float4], bodies: u32, places: [Float4], index: [f32],
        sums: [Sum], grid_values: [Float4],
    }
    Forces recoil {
        world: World, count: u32, materials: [Float4], position: [Float4], velocity: [Float4],
        bodies: u32, places: [Float4], index: [f32], answers: [Float4], ledger: [Sum],
    }
}

/// Fewer take less time than waking a thread does.
const BODIES_FOR_A_THREAD: usize = 32;

pub struct Coupling {
    places: Buffer<Float4>,
    /// The index of the boxes that the bodies reach.
    index: Buffer<f32>,
    sums: Buffer<Sum>,
    /// Two vectors for each body. They hold the grid's values there, and later the host's results.
    pairs: Buffer<Float4>,
}

impl Coupling {
    pub fn new(queue: &Queue) -> Result<Self> {
        let (context, most) = (queue.context(), MAX_SOLIDS);
        Ok(Self {
            places: Buffer::new(context, most)?,
            index: Buffer::new(context, BoxIndex::room_for(most))?,
            sums: Buffer::new(context, most * SURROUNDING_SUMS)?,
            pairs: Buffer::new(context, most * 2)?,
        })
    }

    /// Applies the reaction to the particles' new `velocity`, and returns the impulses on the
    /// bodies.
    pub fn exchange(
        &self,
        Step { launcher, environment, world, kick, .. }: Step,
        samples: Samples,
        particles: &Particles,
        velocity: &Buffer<Float4>,
    ) -> Result<Vec<Impulse>> {
        let found = environment.solids.unresolved(
            &environment.scene.world,
            &environment.tank_motion(),
            kick,
        );
        if found.is_empty() {
            return Ok(Vec::new());
        }
        let (Self { places, index, sums, pairs }, queue, units) =
            (self, &launcher.queue, environment.units);
        let (count, bodies, items) =
            (particles.count as u32, found.len() as u32, particles.count.max(found.len()));
        let (materials, position) = (&environment.materials.table, &*particles.fields.position);
        let around = found
            .iter()
            .map(|it| Float4::new(it.centre / units.length, it.law.reach / units.length));
        let around = Vec::from_iter(around);
        let corners = |it: &Float4| [-it.w(), it.w()].map(|by| it.xyz().add_scalar(by.into()));
        let boxes = Vec::from_iter(around.iter().map(corners).enumerate());
        let built = BoxIndex::new(&environment.scene.world, units).build(&boxes);
        queue.write(places, 0, &around)?;
        queue.write(index, 0, bytemuck::cast_slice(&built))?;
        queue.clear(sums)?;
        let launch = gather_surroundings {
            world,
            samples,
            count,
            materials,
            substances: &environment.materials.substances,
            has_heat: environment.features.heat.into(),
            heat: &particles.fields.heat,
            position,
            velocity,
            bodies,
            places,
            index,
            sums,
            grid_values: pairs,
        };
        launcher.run(items, launch)?;
        let gathered = queue.read(sums, 0, found.len() * SURROUNDING_SUMS)?;
        let grid_values = queue.read(pairs, 0, found.len() * 2)?;

        let up = -world.gravity.xyz().try_normalize(1e-9).unwrap_or_default();
        let answer = |(index, body): (usize, &Immersed)| {
            let (sums, grid) = (&gathered.as_chunks().0[index], &grid_values.as_chunks().0[index]);
            let (mut impulse, mut answer) = (None, [Vec3::zeros(); 2]);
            if let Some((liquid, mass)) = surroundings(sums, grid, up, units) {
                let exchange = body.exchange(&liquid, kick);
                let reaction = -exchange.resistance / mass;
                answer = [reaction / units.length, exchange.buoyancy / units.force()];
                impulse = Some(body.impulse(&exchange, kick));
            }
            (impulse, answer.map(|it| Float4::new(it, body.solid as f64)))
        };
        let (impulses, answers): (Vec<_>, Vec<_>) =
            found.par_iter().enumerate().with_min_len(BODIES_FOR_A_THREAD).map(answer).unzip();
        let (impulses, answers) = (impulses.into_iter().flatten().collect(), answers.concat());
        queue.write(pairs, 0, &answers)?;
        let ledger = &environment.ledger.sums;
        let launch = recoil {
            world,
            count,
            materials,
            position,
            velocity,
            bodies,
            places,
            index,
            answers: pairs,
            ledger,
        };
        Ok(launcher.run(items, launch).map(|()| impulses)?)
    }
}

/// Returns the liquid around a body and the weighted sum of its particles' masses, or `None` if
/// there is almost no liquid.
fn surroundings(
    sums: &[Sum; SURROUNDING_SUMS],
    [change, pressure]: &[Float4; 2],
    up: Vec3,
    units: Units,
) -> Option<(Surroundings, f64)> {
    let [x, y, z, mass, squared, volume, viscosity, strength] = sums.map(Sum::value);
    if mass < 1e-3 {
        return None;
    }
    // The fill gives depths of only up to a cell. Below that, the depth comes from extrapolating
    // the pressure to zero.
    let by_pressure = f64::from(pressure.w()) / (mass / volume * change.xyz().norm()).max(1e-9);
    let by_fill = f64::from(change.w());
    let liquid = Surroundings {
        velocity: Vec3::new(x, y, z) / mass * units.length,
        change: change.xyz() * units.length,
        density: UNIT_DENSITY * mass / volume,
        viscosity: viscosity / volume * units.pressure(),
        strength: strength / volume * units.pressure(),
        inverse_mass: squared / (mass * mass * units.mass()),
        depth: units.length * if by_pressure > 0.0 { by_fill.max(by_pressure) } else { by_fill },
        up,
    };
    Some((liquid, mass * units.mass()))
}
