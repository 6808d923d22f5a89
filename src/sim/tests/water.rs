//! Plain water in a plain tank.

use std::f64::consts::{PI, TAU};

use super::*;

pub const DAM_BREAK: &str = "spacing = 0.04
    tank.size = [1.6, 1.0, 0.32]
    fluid = [{ box = { min = [0, 0, 0], max = [0.48, 0.6, 0.32] } }]";

fn a_cubic_metre_holds_a_thousand_particles_at_rest_density(method: Method) {
    let particles = start(method, "spacing = 0.1\ntank.size = [1, 1, 1]\nfluid = [{ box = { min = [0, 0, 0], max = [1, 1, 1] } }]").now();
    assert_eq!(particles.len(), 1000);
    assert!(particles.iter().all(|particle| (particle.density - 1000.0).abs() < 0.1));
}

fn a_weightless_block_in_a_corner_stays_still(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.05
        gravity = [0, 0, 0]
        tank.size = [1, 1, 1]
        fluid = [{ box = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] } }]",
    );
    let before = simulation.now();
    for (before, after) in before.iter().zip(simulation.run_to(2.0)) {
        assert!((after.place() - before.place()).norm() < 1e-4 && after.motion().norm() < 1e-4);
    }
}

fn still_water_keeps_its_depth_calms_and_has_hydrostatic_pressure(method: Method) {
    const DEPTH: f64 = 0.6;
    let mut simulation = start(
        method,
        "spacing = 0.03
        tank.size = [0.42, 0.9, 0.42]
        fluid = [{ box = { min = [0, 0, 0], max = [0.42, 0.6, 0.42] } }]",
    );
    simulation.run_to(2.0);
    let last_second: Vec<_> =
        (1..=50).flat_map(|frame| simulation.run_to(2.0 + f64::from(frame) / 50.0)).collect();
    let end = simulation.now();
    assert_near("depth", 2.0 * mean_of(&end, Particle::place).y, DEPTH, 0.025);
    assert_near("gauge", simulation.scalar(Measure::Height { x: 0.21, z: 0.21 }), DEPTH, 0.025);
    assert!(rms_speed(&end) < 0.08, "still water moves at {} m/s", rms_speed(&end));

    // Layers of two particles, down from where the pressure is more than a particle's own weight.
    for layer in 0..9 {
        let within =
            || last_second.iter().filter(|particle| (particle.place().y / 0.06) as usize == layer);
        let head = DEPTH - mean(within().map(|particle| particle.place().y));
        assert_near(
            "pressure",
            mean(within().map(|particle| particle.pressure.into())),
            1000.0 * G * head,
            0.05,
        );
    }
    let position = Vec3::new(0.21, 0.1, 0.21);
    assert_near(
        "pressure probe",
        simulation.scalar(Measure::Pressure { position }),
        1000.0 * G * 0.5,
        0.05,
    );
}

#[test]
fn so_does_weakly_compressible_water() {
    still_water_keeps_its_depth_calms_and_has_hydrostatic_pressure(Method::Wcsph);
}

fn the_pressure_in_deep_water_is_steady(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.01\ntank.size = [0.06, 0.8, 0.06]\nfluid = [{ box = { min = [0, 0, 0], max = [0.06, 0.6, 0.06] } }]",
    );
    simulation.run_to(0.6);
    let readings = simulation.watch(0.8, |simulation| {
        simulation.scalar(Measure::Pressure { position: Vec3::new(0.03, 0.1, 0.03) })
    });
    let usual = mean(readings.iter().map(|(_, pressure)| *pressure));
    assert!(
        readings.iter().all(|(_, pressure)| (pressure / usual - 1.0).abs() < 0.1),
        "{readings:?}"
    );
}

#[test]
fn a_dam_break_loses_no_particle_and_gains_no_energy() {
    for method in [Method::Flip, Method::Dfsph, Method::Wcsph] {
        let mut simulation = start(method, DAM_BREAK);
        let (count, first) = (simulation.count(), simulation.energy().unwrap());
        assert_near(
            "potential energy",
            first.potential,
            1000.0 * 0.48 * 0.6 * 0.32 * G * 0.3,
            1e-4,
        );
        let energies = simulation.watch(2.0, |simulation| simulation.energy().unwrap());
        let most = energies.iter().map(|(_, it)| it.kinetic + it.potential).fold(0.0, f64::max);
        // FLIP's step loses none by itself, so its error has either sign.
        let error = if method == Method::Flip { 0.002 } else { 0.0 };
        assert!(
            most <= (1.0 + error) * first.potential,
            "{method:?} has {most} J of {}",
            first.potential
        );
        assert!(energies.iter().any(|(_, energy)| energy.kinetic > 0.4 * first.potential));

        let particles = simulation.now();
        assert!(particles.iter().map(|particle| particle.id as usize).eq(0..count));
        assert!(
            particles.iter().all(
                |p| p.place() > Vec3::zeros() && p.place() < simulation.scene().world.tank.size
            )
        );
    }
}

fn compression_stays_within_the_tolerance(method: Method) {
    for tolerance in [0.001, 0.0003] {
        let mut simulation = start(
            method,
            &format!("solver = {{ tolerance = {tolerance}, time_step = 0.002 }}\n{DAM_BREAK}"),
        );
        simulation.run_to(1.0);
        let stats = simulation.stats();
        assert_eq!(stats.steps, 500);
        assert!(stats.compression / 500.0 <= tolerance, "{stats:?}");
    }
}

fn water_sloshes_with_the_period_of_theory(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.025\ntank.size = [1.0, 0.6, 0.1]\nfluid = [{ box = { min = [0, 0, 0], max = [1.0, 0.3, 0.1] } }]",
    );
    simulation.change(|scene| scene.world.gravity.x = 0.08 * G);
    simulation.run_to(0.65);
    simulation.change(|scene| scene.world.gravity.x = 0.0);
    let offsets =
        simulation.watch(4.0, |simulation| mean_of(&simulation.now(), Particle::place).x - 0.5);
    let times = crossings(&offsets);
    let period = 2.0 * (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64;
    assert_near("period", period, TAU / (G * PI * (PI * 0.3).tanh()).sqrt(), 0.03);
}

fn runs_are_equal_to_the_bit_whatever_is_read_on_the_way(method: Method) {
    let (mut plain, mut watched) = (start(method, DAM_BREAK), start(method, DAM_BREAK));
    let mut snapshot = Snapshot::new(watched.stepper.launcher.queue.context()).unwrap();
    for frame in 1..37 {
        let time = f64::from(frame) / 37.0;
        watched.run_to(time);
        watched.snapshot(time, &mut snapshot).unwrap();
        watched.energy().unwrap();
        watched.mark().unwrap();
    }
    assert_eq!(plain.run_to(1.0), watched.run_to(1.0));
    assert_eq!(plain.save().unwrap(), watched.save().unwrap());
}

fn a_frame_between_steps_is_interpolated_alike_on_host_and_device(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.1\ntank.size = [1, 3, 1]\nfluid = [{ box = { min = [0.2, 2, 0.2], max = [0.8, 2.6, 0.8] } }]",
    );
    let particles = simulation.run_to(0.301);
    assert!(simulation.time() > 0.302);
    assert_near("speed of fall", -mean_of(&particles, Particle::motion).y, G * 0.301, 1e-4);

    let mut snapshot = Snapshot::new(simulation.stepper.launcher.queue.context()).unwrap();
    simulation.snapshot(0.301, &mut snapshot).unwrap();
    let read = |buffer| {
        simulation.stepper.launcher.queue.read::<[f32; 4]>(buffer, 0, snapshot.count).unwrap()
    };
    let (positions, velocities) = (read(&snapshot.positions), read(&snapshot.velocities));
    for (index, quantity) in read(&snapshot.quantities).iter().enumerate() {
        let particle = particles[quantity[3].to_bits() as usize];
        assert!((positions[index][1] - particle.position[1]).abs() < 1e-5);
        assert!((velocities[index][1] - particle.velocity[1]).abs() < 1e-5);
    }
    assert_eq!(
        velocities.iter().filter(|motion| motion[3] < 0.1).count(),
        4 * 4 * 4,
        "the inner particles are hidden"
    );
}

#[test]
fn a_spacing_for_few_particles_keeps_the_volume() {
    let scene = scene(
        "tank.size = [1, 1, 0.5]\nfluid = [{ box = { min = [0, 0, 0], max = [1, 0.4, 0.5] } }]",
    );
    for wanted in [1000, 3000, 4000, 10_000, 50_000] {
        let spacing = spacing_for(&scene, wanted);
        let count =
            sources::fill::particles(&scene, methods::of(scene.solver.method).scheme(), spacing)
                .len() as f64;
        assert_near("count", count, wanted as f64, 0.15);
        assert_near("volume", count * spacing.powi(3), 0.2, 0.06);
    }
}

fn a_count_that_does_not_fit_is_refused_with_one_that_does(method: Method) {
    let (context, mut scene) = (context(), scene_for(method, DAM_BREAK));
    scene.solver.spacing = Some(spacing_for(&scene, 50_000_000_000));
    let message = Simulation::new(&context, &scene).err().unwrap().to_string();
    let advice =
        message.split("--particles ").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();

    let fits = |count| {
        let (spacing, tuning) = (spacing_for(&scene, count), Tuning::of(context.device()));
        let plan =
            plan::Plan::new(methods::of(method), tuning, &scene, &[0].into(), &Code::default());
        let particles = sources::Census::of(&scene).capacity(spacing);
        plan.fit(context.device(), &scene.world, spacing, particles).is_some()
    };
    assert!(fits(advice) && !fits(advice + advice / 10), "{message}");
}

with_both_solvers! {
    still_water_keeps_its_depth_calms_and_has_hydrostatic_pressure
    a_cubic_metre_holds_a_thousand_particles_at_rest_density
    a_weightless_block_in_a_corner_stays_still
    the_pressure_in_deep_water_is_steady
    compression_stays_within_the_tolerance
    water_sloshes_with_the_period_of_theory
    runs_are_equal_to_the_bit_whatever_is_read_on_the_way
    a_frame_between_steps_is_interpolated_alike_on_host_and_device
    a_count_that_does_not_fit_is_refused_with_one_that_does
}
