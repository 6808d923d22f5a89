//! All of a scene's nozzles, inlets, outlets, seas and rain as they run.
//!
//! Reads the scene and the water level at each inlet and open side. Gives the solvers each source's
//! flow, and the layers of particles to emit in a step.

use std::ops::Range;

use super::basin::Basin;
use super::inlet::{InletFlow, inlet_slab};
use super::jet::{Jet, Sites, SlotAllocator};
use super::nozzles::{Blockage, Nozzle, NozzleMotion};
use super::open_side::OpenSide;
use super::rain::Rainfall;
use super::saved::{SavedSources, Source};
use super::section::Section;
use super::stall;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Launcher};
use crate::scene::{Emitter, SIDES, Scene, Side, Vec3, World};
use crate::sim::error::Result;
use crate::sim::geometry::Walls;
use crate::sim::layout::Layer;
use crate::sim::scheme::Scheme;
use crate::sim::units::Units;

pub struct Sources {
    nozzles: Vec<(Nozzle, Blockage)>,
    /// How tracks are moving each nozzle.
    motions: Vec<NozzleMotion>,
    inlets: Vec<InletFlow>,
    /// In the order of the world's held levels.
    open_sides: Vec<OpenSide>,
    basin: Basin,
    rain: Option<Rainfall>,
    pub saved: SavedSources,
    /// Whether a source had to wait in the last step, because no particle slots were free.
    pub are_waiting: bool,
    /// The sources whose stall has been reported.
    reported_stalls: Vec<Source>,
    units: Units,
}

fn fixed_walls(scene: &Scene, units: Units) -> Walls {
    Walls::of(scene, units.length, |solid| !solid.is_body())
}

impl Sources {
    pub fn new(queue: &Queue, scene: &Scene, scheme: Scheme, units: Units) -> Result<Self> {
        let walls = fixed_walls(scene, units);
        let nozzle = |emitter| {
            Ok((Nozzle::new(queue, scene, &walls, emitter, units)?, Blockage::new(queue)?))
        };
        // Only stationary solids count, so that a gate that opens later doesn't shut an end for
        // good.
        let banks = &Walls::stationary(scene, units.length);
        let (world, length) = (&scene.world, units.length);
        let inlet = |side| {
            let slab = inlet_slab(world, side, length);
            InletFlow::new(queue, side, Section::new(world, banks, side, length, slab))
        };
        let lengths = [length, scheme.cell.unwrap_or(1.0)];
        let open_sides =
            world.held_levels().map(|it| OpenSide::new(queue, world, banks, it, lengths));
        let open_sides = open_sides.collect::<Result<Vec<_>>>()?;
        Ok(Self {
            nozzles: scene.world.emitters.iter().map(nozzle).collect::<Result<_>>()?,
            motions: vec![NozzleMotion::default(); scene.world.emitters.len()],
            inlets: scene.world.inlets.iter().map(|it| inlet(it.side)).collect::<Result<_>>()?,
            basin: if open_sides.is_empty() {
                Basin::default()
            } else {
                Basin::new(world, banks, length)
            },
            open_sides,
            rain: scene.world.rain.map(|_| Rainfall::new(queue)).transpose()?,
            saved: SavedSources::default(),
            are_waiting: false,
            reported_stalls: Vec::new(),
            units,
        })
    }

    /// Warns of the inlets and open sides that solids cover.
    pub fn warn_if_covered(&self) {
        for inlet in self.inlets.iter().filter(|inlet| inlet.is_shut()) {
            let side = SIDES[inlet.side.index()];
            tracing::warn!("solids cover all of the {side} side, so nothing passes it");
        }
        for open in self.open_sides.iter().filter(|open| open.is_covered) {
            let side = SIDES[open.side.index()];
            tracing::warn!(
                "solids cover all of the {side} side at its level, so that can't be held"
            );
        }
    }

    /// Measures the water level at each inlet, before a step.
    pub fn measure(
        &mut self,
        launcher: &Launcher,
        count: usize,
        position: &Buffer<Float4>,
    ) -> Result<()> {
        self.inlets.iter_mut().try_for_each(|inlet| inlet.measure(launcher, count, position))
    }

    /// Sets the rates that take the nozzles from `now` to where their tracks put them `next`.
    pub fn head_for(&mut self, [now, next]: [&[Emitter]; 2], dt: f64) {
        let pairs = now.iter().zip(next);
        self.motions = pairs.map(|(now, next)| NozzleMotion::between(now, next, dt)).collect();
    }

    /// Sets every flow for the step from `time` on.
    pub fn regulate(&mut self, queue: &Queue, scene: &Scene, time: f64) -> Result<()> {
        let (length, mut expected) = (self.units.length, 0.0);
        for (index, ((nozzle, _), emitter)) in
            self.nozzles.iter_mut().zip(&scene.world.emitters).enumerate()
        {
            if nozzle.emitter != *emitter {
                *nozzle = Nozzle::new(
                    queue,
                    scene,
                    &fixed_walls(scene, self.units),
                    emitter,
                    self.units,
                )?;
            }
            nozzle.is_stalled = self.saved.stalled.contains(&Source::Nozzle(index));
            if !nozzle.blows_air {
                expected += nozzle.discharge * nozzle.open_time(time, 1e-3) / 1e-3;
            }
        }
        self.rain.iter_mut().for_each(|rain| rain.regulate(&scene.world, self.units));
        let gravity = scene.world.gravity.norm() / length;
        for (index, (end, inlet)) in self.inlets.iter_mut().zip(&scene.world.inlets).enumerate() {
            let is_stalled = self.saved.stalled.contains(&Source::Inlet(index));
            let discharge = if is_stalled { 0.0 } else { inlet.discharge };
            end.set_inflow(inlet, &scene.world.materials, discharge / length.powi(3), gravity);
            expected += discharge;
        }
        self.regulate_open_sides(&scene.world, expected / length.powi(3), gravity);
        Ok(())
    }

    /// `supply` is what the other sources add in a second, which the outlets and seas share.
    fn regulate_open_sides(&mut self, world: &World, supply: f64, gravity: f64) {
        let length = self.units.length;
        // Liquid that is pushed against the lid would have nowhere to go.
        let highest = world.tank.size.y / length - 1.0;
        for (open, held) in self.open_sides.iter_mut().zip(world.held_levels()) {
            open.set_level(
                held,
                &world.materials,
                (held.level / length).min(highest),
                gravity.max(1e-9),
            );
        }
        let mouths = self.open_sides.iter().map(|open| open.mouth.width * open.mouth.wave_speed);
        let admittance = mouths.sum::<f64>().max(1e-9);
        let share = supply / (world.outlets.len() + world.seas.len()).max(1) as f64;
        for open in &mut self.open_sides {
            let (side, mouth) = (open.side.index(), &mut open.mouth);
            mouth.filling_time = self.basin.area(mouth.level) / admittance;
            let river = (share / (mouth.width * mouth.depth).max(1.0)).min(mouth.wave_speed);
            let tide = self.saved.tides[side];
            let current = tide.current(mouth) - river - self.saved.trims[side];
            open.set_current(current, tide.lost);
        }
    }

    /// The highest speed of the nozzles and inlets that are open in the next `dt`, in spacings a
    /// second.
    pub fn max_speed(&self, time: f64, dt: f64) -> f64 {
        let open = self.nozzles.iter().filter(|(nozzle, _)| nozzle.open_time(time, dt) > 0.0);
        open.map(|(nozzle, _)| nozzle.speed)
            .chain(self.inlets.iter().map(|end| end.speed))
            .fold(0.0, f64::max)
    }

    /// An upper bound on the number of particles that the next `dt` can add.
    pub fn most_births(&self, dt: f64) -> f64 {
        let nozzles = self.nozzles.iter().map(|(nozzle, _)| nozzle.jet());
        let jets = nozzles.chain(self.inlets.iter().filter_map(InletFlow::jet));
        jets.map(|jet| jet.count as f64 * (f64::from(jet.nozzle.flux) * dt + 2.0)).sum::<f64>()
            + self.saved.owed.iter().map(|owed| owed.max(0.0)).sum::<f64>()
            + self.rain.as_ref().map_or(0.0, |rain| rain.rate * dt + 1.0)
            + self.open_sides.iter().map(|open| open.most_inflow() * dt).sum::<f64>()
    }

    /// The nozzles that pour liquid in the next `dt`, and whose layer fits the `free` slots.
    pub fn running(&self, time: f64, dt: f64, free: usize) -> impl Iterator<Item = Jet<'_>> {
        let pouring = self.open_nozzles(time, dt).filter(|nozzle| !nozzle.blows_air);
        pouring.map(Nozzle::jet).filter(move |jet| jet.count <= free)
    }

    /// The nozzles that blow air in the next `dt`.
    pub fn blowing(&self, time: f64, dt: f64) -> impl Iterator<Item = Jet<'_>> {
        self.open_nozzles(time, dt).filter(|nozzle| nozzle.blows_air).map(Nozzle::jet)
    }

    fn open_nozzles(&self, time: f64, dt: f64) -> impl Iterator<Item = &Nozzle> {
        let nozzles = self.nozzles.iter().map(|(nozzle, _)| nozzle);
        nozzles.filter(move |nozzle| nozzle.speed * nozzle.open_time(time, dt) > 0.0)
    }

    /// The flowing inlets whose layer fits the `free` slots.
    pub fn inlets(&self, free: usize) -> impl Iterator<Item = Jet<'_>> {
        self.inlets.iter().filter_map(InletFlow::jet).filter(move |jet| jet.count <= free)
    }

    pub fn open_sides(&self) -> &[OpenSide] {
        &self.open_sides
    }

    /// The sides that are walls to the pressure, and that particles leave through.
    pub fn exits(&self) -> impl Iterator<Item = Side> {
        self.open_sides.iter().filter(|open| open.has_outflow()).map(|open| open.side)
    }

    /// Advances by the `dt` that has just been solved, and returns the layers that are emitted in that time and fit
    /// the `free` slots.
    pub fn advance(
        &mut self,
        queue: &Queue,
        time: f64,
        dt: f64,
        free: Range<usize>,
    ) -> Result<Vec<(Source, Layer)>> {
        let SavedSources {
            next_id, nozzle_travel, next_sites, rain_owed, owed, trims, tides, ..
        } = &mut self.saved;
        next_sites.resize(nozzle_travel.len(), 0);
        let (mut allocator, mut layers) =
            (SlotAllocator { free, next_id: *next_id, are_waiting: false }, Vec::new());
        for (index, ((nozzle, blockage), saved)) in
            self.nozzles.iter_mut().zip(nozzle_travel.iter_mut().zip(next_sites)).enumerate()
        {
            for mut layer in nozzle.layers(&mut allocator, saved, time, dt) {
                self.motions[index].place(&mut layer, self.units, dt);
                blockage.offer(&layer);
                layers.push((Source::Nozzle(index), layer));
            }
        }
        for (index, inlet) in self.inlets.iter().enumerate() {
            let own = inlet.layers(&mut allocator, &mut owed[inlet.side.index()], dt);
            layers.extend(own.into_iter().map(|layer| (Source::Inlet(index), layer)));
        }
        let drops = self.rain.iter().flat_map(|rain| rain.layers(&mut allocator, rain_owed, dt));
        layers.extend(drops.map(|layer| (Source::Rain, layer)));
        for open in &mut self.open_sides {
            let side = open.side.index();
            open.read_flows(queue)?;
            let own = open.layers(queue, &mut allocator, &mut owed[side], dt)?;
            layers.extend(own.into_iter().map(|layer| (Source::Side(side), layer)));
            trims[side] += open.mouth.trim_rate(open.rise()) * dt;
            tides[side].advance(&open.mouth, dt);
            tides[side].lost -= open.discharges().sum::<f64>() * dt;
        }
        (*next_id, self.are_waiting) = (allocator.next_id, allocator.are_waiting);
        Ok(layers)
    }

    pub fn sites(&self, source: Source) -> Sites<'_> {
        match source {
            Source::Nozzle(index) => self.nozzles[index].0.sites(&self.nozzles[index].1),
            Source::Inlet(index) => self.inlets[index].sites(),
            Source::Rain => self.rain.as_ref().expect("only rain makes layers of rain").sites(),
            Source::Side(side) => {
                let open = self.open_sides.iter().find(|open| open.side.index() == side);
                open.expect("only an open side makes layers of its own").sites()
            }
        }
    }

    /// Each source, with a point just in front of its opening, in metres.
    pub fn mouths(&self) -> Vec<(Source, Vec3)> {
        let nozzles = self
            .nozzles
            .iter()
            .enumerate()
            .map(|(index, (it, _))| (Source::Nozzle(index), it.mouth()));
        let inlets =
            self.inlets.iter().enumerate().map(|(index, it)| (Source::Inlet(index), it.mouth()));
        nozzles.chain(inlets).map(|(source, mouth)| (source, mouth * self.units.length)).collect()
    }

    /// Stops and starts the sources by the pressures at their [`mouths`](Self::mouths), in Pa.
    pub fn stall(&mut self, world: &World, time: f64, pressures: &[(Source, f64)]) {
        stall::update(&mut self.saved, world, pressures);
        for source in &self.saved.stalled {
            if !self.reported_stalls.contains(source) {
                self.reported_stalls.push(*source);
                tracing::warn!(
                    "`{source}` has stopped at {time:.3} s, since the closed space that it feeds is full"
                );
            }
        }
    }

    /// Warns once about each blocked nozzle. Call it after the step's layers have been emitted.
    pub fn warn_if_blocked(&mut self, queue: &Queue) -> Result<()> {
        for (index, (_, blockage)) in self.nozzles.iter_mut().enumerate() {
            if let Some(share) = blockage.check(queue)? {
                tracing::warn!(
                    "`emitter.{index}` is blocked, and loses {:.0} % of its flow: its opening is in a \
                     solid, faces one, or is past the tank's side",
                    100.0 * share
                );
            }
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn blocked(&self) -> Vec<usize> {
        (0..self.nozzles.len())
            .filter(|&index| self.nozzles[index].1.checked_after.is_none())
            .collect()
    }
}
