//! The scene as the solver has it at a time: with its tracks' values, its animated solids in place, its
//! extremes clamped, its free outlets open, and the waves' paddle as its last solid.

use super::waves::{self, Paddle};
use crate::scene::clamp::{clamp, clamp_tank};
use crate::scene::{List, Owner, Scene, Tank, TrackedValues, Value, Vec3, World};

pub fn stage(written: &Scene, time: f64, paddle: Paddle) -> Scene {
    let mut staged = written.clone();
    restage(&mut staged, written, time, paddle);
    staged
}

/// Moves a staged scene to another time. It touches only what can differ, so a step copies no scene.
pub fn restage(staged: &mut Scene, written: &Scene, time: f64, paddle: Paddle) {
    unstage(&mut staged.world, written);
    TrackedValues::at(written, time).apply(staged);
    clamp(staged);
    let World { tank, inlets, outlets, seas, waves, solids, .. } = &mut staged.world;
    for solid in solids.iter_mut() {
        if let Some(motion) = solid.playing().and_then(|it| it.rigid_motion(time)) {
            solid.shape.pose *= motion;
        }
    }
    for outlet in outlets {
        tank.open[outlet.side.index()] = outlet.level.is_none();
    }
    for side in inlets.iter().map(|it| it.side).chain(seas.iter().map(|it| it.side)) {
        tank.open[side.index()] = false;
    }
    if waves.is_some() {
        let mut solid = waves::solid(tank.size);
        solid.shape.pose.translation.x += paddle.position;
        solids.push(solid);
    }
}

/// Takes back what staging again would not simply overwrite.
fn unstage(staged: &mut World, Scene { world, tracks, .. }: &Scene) {
    staged.solids.truncate(world.solids.len());
    // Clamping.
    staged.tank = world.tank.clone();
    staged
        .solids
        .iter_mut()
        .zip(&world.solids)
        .for_each(|(it, written)| it.oscillate = written.oscillate);
    staged
        .materials
        .iter_mut()
        .zip(&world.materials)
        .for_each(|(it, written)| it.density = written.density);
    for (solid, written) in staged.solids.iter_mut().zip(&world.solids) {
        solid.shape.pose = written.shape.pose;
    }
    // A mesh is turned from its present pose, and a direction of no length leaves the present one.
    for track in tracks {
        let Owner::Entry(list, index) = track.target.owner else { continue };
        fn copy<T: Clone>(to: &mut [T], from: &[T], index: usize) {
            to.get_mut(index)
                .into_iter()
                .zip(from.get(index))
                .for_each(|(to, from)| to.clone_from(from));
        }
        match list {
            List::Shape => copy(&mut staged.solids, &world.solids, index),
            List::Drain => copy(&mut staged.drains, &world.drains, index),
            List::Emitter => copy(&mut staged.emitters, &world.emitters, index),
            List::Force => copy(&mut staged.forces, &world.forces, index),
            List::Probe => copy(&mut staged.probes, &world.probes, index),
            _ => {}
        }
    }
}

/// The tank and gravity alone, for the tank's motion.
pub fn tank_at(written: &Scene, time: f64) -> (Tank, Vec3) {
    let (values, mut tank) = (TrackedValues::at(written, time), written.world.tank.clone());
    values.apply_to(&Owner::Tank, &mut tank);
    clamp_tank(&mut tank);
    match values.get(&Owner::Top, "gravity") {
        Some(Value::Vector(gravity)) => (tank, gravity),
        _ => (tank, written.world.gravity),
    }
}

/// Whether the staged scene depends on the time.
pub fn changes(written: &Scene) -> bool {
    let World { waves, solids, .. } = &written.world;
    !written.tracks.is_empty() || waves.is_some() || solids.iter().any(|it| it.playing().is_some())
}
