//! Inlets, outlets and waves.

use super::*;
use crate::scene::WaveKind;
use crate::sim::waves::{Paddle, Wavemaker};

const RIVER: &str = "spacing = 0.02
    tank.size = [1, 0.4, 0.12]
    inlet = [{ side = '-x', discharge = 0.006 }]";

fn mean_reading(simulation: &mut Simulation, measure: &Measure, end: f64) -> f64 {
    mean(simulation.watch(end, |it| it.scalar(measure.clone())).iter().map(|it| it.1))
}

#[test]
fn a_river_fills_a_dry_channel_to_the_held_level_and_stays_there() {
    let mut simulation =
        start(Method::Flip, &format!("{RIVER}\noutlet = [{{ side = '+x', level = 0.18 }}]"));
    simulation.run_to(1.0);
    assert_near("volume", simulation.volume(), 0.006, 0.03);
    simulation.run_to(9.0);
    let (count, through) =
        (simulation.count(), Measure::Discharge { x: Some(0.5), y: None, z: None });
    assert_near("discharge", mean_reading(&mut simulation, &through, 11.0), 0.006, 0.03);
    assert_near(
        "level",
        mean_reading(&mut simulation, &Measure::Level { x: 0.8, z: 0.06 }, 16.0),
        0.18,
        0.02,
    );
    assert_near("count", simulation.count() as f64, count as f64, 0.02);
    let velocity =
        simulation.measure(&Measure::Velocity { position: Vec3::new(0.6, 0.1, 0.06) }).unwrap();
    assert_near("velocity", velocity.values()[0], 0.006 / (0.18 * 0.12), 0.2);
    assert_eq!(simulation.stats().inaccuracy, None);
}

#[test]
fn a_float_is_carried_out_through_a_held_outlet() {
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.02
        tank.size = [1, 0.4, 0.24]
        fluid = [{ box = { min = [0, 0, 0], max = [1, 0.18, 0.24] }, velocity = [0.28, 0, 0] }]
        inlet = [{ side = '-x', discharge = 0.012 }]
        outlet = [{ side = '+x', level = 0.18 }]
        solid = [{ box = { center = [0.7, 0.18, 0.12], size = [0.16, 0.08, 0.12] }, density = 500 }]",
    );
    simulation.run_to(3.2);
    let place = simulation.stepper.environment.solids.states[0].pose.translation.vector;
    assert!(place.x > 1.04, "{place}");
    let level = mean_reading(&mut simulation, &Measure::Level { x: 0.8, z: 0.12 }, 4.7);
    assert_near("level", level, 0.18, 0.05);
}

#[test]
fn a_fine_inlet_raises_no_wave_against_itself() {
    // A wave that stands still in this stream is 29 spacings long.
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.002
        tank.size = [0.5, 0.3, 0.004]
        fluid = [{ box = { min = [0, 0, 0], max = [0.5, 0.16, 0.004] }, velocity = [0.3, 0, 0] }]
        inlet = [{ side = '-x', discharge = 0.000192 }]
        outlet = [{ side = '+x', level = 0.16 }]",
    );
    let beside = Measure::Level { x: 0.004, z: 0.002 };
    for (time, level) in simulation.watch(2.0, |it| it.scalar(beside.clone())) {
        assert_near(&format!("level at {time} s"), level, 0.16, 0.04);
    }
}

#[test]
fn one_that_runs_the_other_way_falls_freely_at_about_critical_depth() {
    let mut simulation = start(
        Method::Flip,
        "spacing = 0.015
        tank.size = [0.12, 0.3, 1]
        inlet = [{ side = '+z', discharge = 0.012 }]
        outlet = [{ side = '-z' }]",
    );
    simulation.run_to(3.0);
    let through = Measure::Discharge { x: None, y: None, z: Some(0.5) };
    assert_near("discharge", mean_reading(&mut simulation, &through, 4.0), -0.012, 0.03);
    assert_near(
        "depth",
        mean_reading(&mut simulation, &Measure::Level { x: 0.06, z: 0.5 }, 5.0),
        0.1,
        0.12,
    );
}

#[test]
fn its_room_grows_and_its_ids_start_again_before_they_run_out() {
    let mut simulation = start(Method::Flip, RIVER);
    let mut state = simulation.save().unwrap();
    state.progress.sources.next_id = u32::MAX - 1000;
    simulation.stepper.load(&state).unwrap();
    simulation.mark().unwrap();
    let (room, particles) = (simulation.capacity(), simulation.run_to(4.0));
    assert!(particles.len() > 2 * room && !simulation.stats().emitters_waiting);
    assert_near("volume", simulation.volume(), 0.024, 0.02);
    assert!(particles.iter().map(|it| it.id).eq(0..particles.len() as u32));
    simulation.mark().unwrap();
    simulation.rewind().unwrap();
    assert_eq!(simulation.count(), particles.len());
}

#[test]
fn sph_refuses_an_inlet_and_a_held_level_by_name() {
    let held = "tank.size = [1, 1, 1]\nemitter = [{ position = [0, 1, 0] }]\noutlet = [{ side = '+x', level = 0.1 }]";
    for (text, name) in [(RIVER, "`inlet.0`"), (held, "`outlet.0.level`")] {
        let refusal = Simulation::new(&context(), &scene_for(Method::Dfsph, text)).err().unwrap();
        assert_eq!(refusal.to_string(), format!("{name} needs FLIP, and solver.method is dfsph"));
    }
}

fn flume(waves: &str) -> String {
    format!(
        "spacing = 0.025
        tank.size = [5, 0.6, 0.05]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [5, 0.3, 0.05] }} }}]
        waves = {{ {waves} }}"
    )
}

#[test]
fn a_solitary_wave_has_its_height_and_an_irregular_sea_its_significant_one() {
    let levels = |waves: &str, end: f64| {
        let mut simulation = start(Method::Flip, &flume(waves));
        Vec::from_iter(
            simulation
                .watch(end, |it| it.scalar(Measure::Level { x: 1.5, z: 0.025 }))
                .iter()
                .map(|it| it.1),
        )
    };
    let hump = levels("kind = 'solitary', height = 0.06", 3.0).into_iter().fold(0.0, f64::max);
    assert_near("height", hump - 0.3, 0.06, 0.07);

    let sea = levels("kind = 'irregular', height = 0.05, period = 1.3", 45.0);
    let (sea, still) = (&sea[sea.len() / 10..], mean(sea[sea.len() / 10..].iter().copied()));
    // Thirty waves are a small sample of a sea.
    assert_near(
        "significant height",
        4.0 * mean(sea.iter().map(|level| (level - still).powi(2))).sqrt(),
        0.05,
        0.2,
    );
}

#[test]
fn the_paddle_never_jumps_and_each_seed_has_its_own_sea() {
    let mut scene = scene(&flume("height = 0.05"));
    let (mut paddle, mut seas) = (Paddle::default(), Vec::new());
    for (kind, height, period, seed) in [
        (WaveKind::Regular, 0.05, 1.2, 0.0),
        (WaveKind::Regular, 0.1, 2.0, 0.0),
        (WaveKind::Irregular, 0.05, 1.0, 0.0),
        (WaveKind::Irregular, 0.05, 1.0, 1.0),
    ] {
        scene.world.waves =
            scene.world.waves.map(|old| crate::scene::Waves { kind, height, period, seed, ..old });
        let maker = Wavemaker::of(&scene.world).unwrap();
        seas.push(maker.advance(Paddle { phase: 3.0, position: 0.0 }, 0.01));
        for _ in 0..330 {
            let next = maker.advance(paddle, 0.01);
            assert!((next.position - paddle.position).abs() < 0.005);
            paddle = next;
        }
    }
    assert_ne!(seas[2], seas[3]);
}
