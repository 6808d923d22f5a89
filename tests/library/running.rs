//! Advancing, changing and reading.

use millrace::compute::{Buffer, Queue};
use millrace::scene::{self, Inlet, Measure, Method};
use millrace::sim::{Error, Simulation};

use crate::{DEPTH, context, raft_in_a_pool, start};

/// The mean over five seconds, in which the raft bobs.
fn draught(simulation: &mut Simulation) -> f64 {
    let mut read = |_| {
        simulation.advance(0.02).unwrap();
        let probes = simulation.probes().unwrap();
        probes.get("level").unwrap() - (probes.get("raft_y").unwrap() - 0.075)
    };
    (0..250).map(&mut read).sum::<f64>() / 250.0
}

#[test]
fn a_raft_floats_at_archimedes_draught_before_and_after_its_density_is_changed() {
    let mut simulation = start(&raft_in_a_pool());
    simulation.advance(2.0).unwrap();
    let light = draught(&mut simulation);
    simulation.edit(|scene| scene.world.solids[0].density = Some(750.0)).unwrap();
    simulation.advance(2.0).unwrap();
    let heavy = draught(&mut simulation);
    // Within a third of a spacing.
    assert!((light - 0.075).abs() < 0.008 && (heavy - 0.1125).abs() < 0.008, "{light}, {heavy}");
}

#[test]
fn it_gives_the_same_bits_however_it_is_advanced_and_read() {
    let [mut whole, mut in_parts] = [(); 2].map(|()| start(&raft_in_a_pool()));
    whole.advance(0.25).unwrap();
    for _ in 0..32 {
        in_parts.advance(0.25 / 32.0).unwrap();
        in_parts.particles().unwrap();
        in_parts.probes().unwrap();
    }
    assert_eq!((whole.time(), in_parts.time()), (0.25, 0.25));
    assert!(whole.step_end() > 0.25 && whole.step_end() == in_parts.step_end());
    assert!(whole.particles().unwrap() == in_parts.particles().unwrap());
    assert_eq!(whole.poses(), in_parts.poses());
    assert_ne!(whole.poses(), whole.poses_at(whole.step_end()));
}

#[test]
fn a_refused_change_or_call_has_its_own_error_and_changes_nothing() {
    let [mut simulation, mut untouched] = [(); 2].map(|()| start(&raft_in_a_pool()));
    simulation.advance(0.05).unwrap();

    let error = simulation.edit(|scene| scene.world.gravity.y = f64::NAN).unwrap_err();
    assert!(matches!(error, Error::Scene(scene::Error::Invalid { key, .. }) if key == "gravity"));
    let error = simulation.edit(|scene| scene.world.tank.size.y = 0.5 * DEPTH).unwrap_err();
    assert!(matches!(error, Error::TankTooSmall { percent, .. } if percent < 60.0), "{error}");
    let error = simulation.edit(|scene| {
        scene.solver.method = Method::Dfsph;
        scene.world.inlets.push(Inlet::default());
    });
    assert!(matches!(error, Err(Error::Unsupported { .. })));
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(simulation.advance(seconds), Err(Error::BadCall(_))));
    }
    assert!(matches!(simulation.measure(&Measure::Motion { solid: 1 }), Err(Error::Scene(_))));
    assert!(matches!(simulation.measure(&Measure::Level { x: 5.0, z: 0.3 }), Err(Error::Scene(_))));
    for is_kept in [false, true] {
        // The last step kept no ledger either way.
        simulation.keep_ledger(is_kept);
        assert!(matches!(
            simulation.measure(&Measure::Force { solid: None }),
            Err(Error::BadCall(_))
        ));
    }
    let error = simulation.edit(|scene| scene.solver.spacing = Some(0.05));
    assert!(matches!(error, Err(Error::BadCall(_))));

    simulation.advance(0.05).unwrap();
    untouched.advance(0.1).unwrap();
    assert_eq!(simulation.scene(), &raft_in_a_pool());
    assert!(simulation.measure(&Measure::Force { solid: None }).unwrap().values()[1] < -1000.0);
    assert!(simulation.particles().unwrap() == untouched.particles().unwrap());
}

#[test]
fn a_scene_that_cant_start_has_its_own_error() {
    let with_spacing = |spacing| {
        let mut scene = raft_in_a_pool();
        scene.solver.spacing = Some(spacing);
        Simulation::new(&context(), &scene).unwrap_err()
    };
    assert!(matches!(with_spacing(0.0), Error::Scene(_)));
    assert!(matches!(with_spacing(1e-5), Error::TooLarge(_)));
    assert!(matches!(with_spacing(2.0), Error::NoFluid { .. }));
}

#[test]
fn the_vertices_are_the_particles() {
    let mut simulation = start(&raft_in_a_pool());
    simulation.advance(0.2).unwrap();
    let (own, count) = (simulation.context(), simulation.count());
    let (queue, buffer) = (Queue::new(own).unwrap(), Buffer::new(own, count).unwrap());
    assert_eq!(simulation.write_vertices(&queue, &buffer).unwrap(), count);

    let (vertices, particles) = (queue.read(&buffer, 0, count).unwrap(), simulation.particles());
    let particles = particles.unwrap();
    assert!(count > 5000 && particles.len() == count);
    for particle in particles.iter().step_by(37) {
        let ([x, y, z], [u, v, w]) = (particle.position, particle.velocity);
        let expected = [x, y, z, (u * u + v * v + w * w).sqrt()];
        let is_it = |it: &[f32; 4]| it.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(vertices.iter().any(is_it), "{particle:?} has no vertex");
    }

    let short = Buffer::new(own, count - 1).unwrap();
    assert!(matches!(simulation.write_vertices(&queue, &short), Err(Error::BadCall(_))));
    let other = context();
    let foreign = Buffer::new(&other, count).unwrap();
    assert!(simulation.write_vertices(&Queue::new(&other).unwrap(), &foreign).is_err());
    assert!(simulation.write_vertices(&queue, &foreign).is_err());
}
