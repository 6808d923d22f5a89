//! Seas, outlets that hold a level under waves, and the long steps of wide scenes.

use std::f64::consts::TAU;

use super::*;
use crate::output::Checkpoint;
use crate::sim::ledger::Cause;

/// A track of one period, which repeats.
fn track(key: &str, period: f64, value: impl Fn(f64) -> f64) -> String {
    let times = (0..=64).map(|point| f64::from(point) / 64.0 * period);
    let points = Vec::from_iter(times.map(|time| [time, value(time)]));
    format!("track = [{{ key = '{key}', points = {points:?}, repeat = true }}]")
}

/// The mean level over a stretch of a flume two spacings wide. One gauge alone is good to about half a spacing.
fn mean_level(simulation: &Simulation, [from, to]: [f64; 2]) -> f64 {
    let places = (0..=12).map(|gauge| from + (to - from) * f64::from(gauge) / 12.0);
    mean(places.map(|x| simulation.scalar(Measure::Level { x, z: simulation.spacing() })))
}

/// The amplitude of the part of a series that has this period.
fn amplitude(series: &[(f64, f64)], period: f64) -> f64 {
    let still = mean(series.iter().map(|it| it.1));
    let part = |wave: fn(f64) -> f64| {
        mean(series.iter().map(|(time, level)| (level - still) * wave(TAU * time / period)))
    };
    2.0 * part(f64::sin).hypot(part(f64::cos))
}

#[test]
fn a_tide_covers_and_bares_a_beach_three_times() {
    let tide = |time: f64| 0.185 + 0.065 * (TAU * time / 40.0).cos();
    let mut simulation = flip(&format!(
        "spacing = 0.01
        tank.size = [2, 0.5, 0.02]
        solid = [{{ box = {{ center = [0.97217, -0.04805, 0.01], size = [3, 0.4, 0.2], rotation = [0, 0, -8] }} }}]
        fluid = [{{ fill = {{ from = [1.8, 0.2, 0.01], level = 0.25 }} }}]
        sea = [{{ side = '+x', level = 0.25 }}]
        {}",
        track("sea.0.level", 40.0, tide)
    ));
    let mut worst: f64 = 0.0;
    for half_seconds in 1..=240 {
        simulation.advance(0.5 * f64::from(half_seconds) - simulation.time()).unwrap();
        worst =
            worst.max((mean_level(&simulation, [1.4, 1.9]) - tide(simulation.step_end())).abs());
    }
    assert!(worst < 0.02 * 0.13, "{worst} m");
}

#[test]
fn a_measured_wave_comes_in_with_its_height_and_leaves_by_the_far_side() {
    for (depth, period, length) in [(0.2, 3.0, 6.0), (0.4, 1.1, 4.0)] {
        let mut simulation = flip(&format!(
            "spacing = 0.02
            tank.size = [{length}, 0.6, 0.04]
            fluid = [{{ box = {{ min = [0, 0, 0], max = [{length}, {depth}, 0.04] }} }}]
            sea = [{{ side = '-x', level = {depth} }}, {{ side = '+x', level = {depth} }}]
            {}",
            track("sea.0.level", period, |time| depth * (1.0 + 0.1 * (TAU * time / period).sin()))
        ));
        simulation.run_to(10.0);
        // A reflection would make the height vary along these gauges, which span half a wavelength.
        let wavelength = TAU / crate::scene::wavenumber(TAU / period, depth, G);
        let places = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|gauge| 1.0 + gauge * wavelength / 12.0);
        let levels = simulation.watch(10.0 + 3.0 * period, |it| {
            places.map(|x| it.scalar(Measure::Level { x, z: 0.02 }))
        });
        let heights = (0..places.len()).map(|gauge| {
            amplitude(&Vec::from_iter(levels.iter().map(|(time, all)| (*time, all[gauge]))), period)
        });
        let (least, most) = heights.fold((f64::MAX, 0.0), |(a, b), it| (it.min(a), it.max(b)));
        let reflected = (most - least) / (most + least);
        assert_near(&format!("at {period} s"), least.midpoint(most), 0.1 * depth, 0.1);
        assert!(reflected < 0.2, "{reflected} at {period} s");
    }
}

#[test]
fn a_sea_floods_a_dry_tank_at_ritters_rate_on_any_side_and_at_any_scale() {
    for (side, index, scale) in [("-x", 0, 1.0), ("+x", 1, 0.3), ("-z", 4, 200.0), ("+z", 5, 7.0)] {
        // The far walls cut their cells.
        let size =
            scale * if index < 4 { Vec3::new(1.23, 0.6, 0.19) } else { Vec3::new(0.19, 0.6, 1.23) };
        let (depth, time) = (0.3 * scale, f64::sqrt(scale));
        let mut simulation = flip(&format!(
            "spacing = {}
            tank.size = {:?}
            sea = [{{ side = '{side}', level = {depth} }}]",
            0.025 * scale,
            size.as_slice()
        ));
        simulation.keep_ledger(true);
        simulation.run_to(0.5 * time);
        let ritter = 8.0 / 27.0 * depth * (G * depth).sqrt() * 0.19 * scale;
        let ledger = simulation.take_ledger().unwrap();
        let entered = ledger.lines[&(Party::Side(index), Cause::Flow)].volume;
        assert_near(side, entered / simulation.step_end(), ritter, 0.05);
        assert_near("the ledger", simulation.volume(), entered, 0.01);

        simulation.keep_ledger(false);
        simulation.run_to(12.0 * time);
        assert_near(side, simulation.volume() / (size.x * size.z), depth, 0.03);
        assert_eq!(simulation.stats().inaccuracy, None);
    }
}

#[test]
fn a_held_outlet_keeps_its_mean_level_under_waves() {
    let mut simulation = flip(
        "spacing = 0.02
        tank.size = [4, 1, 0.04]
        fluid = [{ box = { min = [0, 0, 0], max = [4, 0.6, 0.04] } }]
        waves = { height = 0.12, period = 1, absorb = 0 }
        outlet = [{ side = '+x', level = 0.6 }]",
    );
    simulation.run_to(15.0);
    let levels = simulation.watch(20.0, |it| it.scalar(Measure::Level { x: 2.0, z: 0.02 }));
    assert_near("level", mean(levels.iter().map(|it| it.1)), 0.6, 0.01);
    assert_near("amplitude", amplitude(&levels, 1.0), 0.06, 0.2);
}

#[test]
fn an_outlet_gives_back_what_has_left_by_it_and_no_more() {
    let mut simulation = flip(
        "spacing = 0.02
        tank.size = [1, 0.5, 0.08]
        fluid = [{ box = { min = [0, 0, 0], max = [1, 0.24, 0.08] } }]
        outlet = [{ side = '-x', level = 0.3 }]
        track = [{ key = 'outlet.0.level', points = [[1, 0.3], [5, 0.12], [7, 0.12], [11, 0.36]] }]",
    );
    let first = simulation.count() as f64;
    simulation.run_to(1.5);
    assert_eq!(simulation.count() as f64, first);
    simulation.run_to(7.0);
    assert_near("at low water", simulation.count() as f64, first / 2.0, 0.1);
    simulation.run_to(14.0);
    assert_near("at the end", simulation.count() as f64, first, 0.03);
}

#[test]
fn a_sea_brings_its_own_liquid_lets_a_float_out_and_resumes_to_the_bit() {
    let text = "spacing = 0.03
        tank.size = [0.9, 0.48, 0.3]
        materials.brine.density = 1025
        fluid = [{ box = { min = [0, 0, 0], max = [0.9, 0.24, 0.3] } }]
        solid = [{ box = { center = [0.6, 0.24, 0.15], size = [0.2, 0.1, 0.15] }, density = 500 }]
        sea = [{ side = '-x', level = 0.3, material = 'brine', dye = '#ff0000' }, { side = '+x', level = 0.22 }]";
    let mut simulation = flip(text);
    let count = simulation.count();
    simulation.run_to(1.0);
    let mut resumed = Checkpoint::of(&simulation).unwrap().resume(&context()).unwrap();
    let particles = simulation.run_to(4.0);
    assert_eq!(particles, resumed.run_to(4.0));
    let brine = simulation.scene().world.seas[0].material;
    let came =
        Vec::from_iter(particles.iter().filter(|it| it.id as usize >= count && it.place().x < 0.2));
    assert_eq!(simulation.scene().world.materials[brine].density, 1025.0);
    assert!(came.len() > 300 && came.iter().all(|it| it.material == brine));
    // It floats on, upright, at the level of the sea that it has left by.
    let pose = simulation.solid(0).pose;
    assert!(pose.translation.x > 1.0 && (pose.translation.y - 0.22).abs() < 0.01, "{pose}");
    assert!((pose.rotation * Vec3::y()).y > 0.98, "{pose}");

    let refusal = Simulation::new(&context(), &scene_for(Method::Dfsph, text)).unwrap_err();
    assert!(refusal.to_string().contains("`sea.0` needs FLIP"), "{refusal}");
}

#[test]
fn a_wide_scene_takes_long_steps_except_where_something_drives_it_faster() {
    let lake = "spacing = 2.5
        tank.size = [100, 40, 5]
        fluid = [{ box = { min = [0, 0, 0], max = [100, 20, 5] } }]";
    let steps = |more: &str| {
        let mut simulation = flip(&format!("{lake}\n{more}"));
        simulation.run_to(10.0);
        let steps = simulation.watch(30.0, |it| it.stats().time_step);
        (simulation, steps)
    };
    let (mut still, free) = steps("");
    assert!(free.iter().all(|(_, step)| (step - 0.5 * (5.0 / G).sqrt()).abs() < 1e-6), "{free:?}");
    assert!(rms_speed(&still.now()) < 0.001 * (20.0 * G).sqrt());

    let (_, shaken) = steps("tank.shake = { amplitude = [0.01, 0, 0], frequency = 0.5 }");
    assert!(shaken.iter().all(|(_, step)| (step - 2.0 / 32.0).abs() < 1e-6), "{shaken:?}");

    // A push of 0.4 s would fall between the middles of two long steps, or count for a whole one.
    let mut drop = flip(
        "spacing = 2.5
        gravity = [0, 0, 0]
        tank.size = [100, 40, 40]
        fluid = [{ sphere = { center = [20, 20, 20], radius = 10 } }]
        track = [{ key = 'gravity.x', points = [[20, 0], [20.2, 5], [20.4, 0]] }]",
    );
    assert_near("the push", mean_of(&drop.run_to(30.0), Particle::motion).x, 1.0, 0.03);
    assert!(drop.stats().time_step > 0.3);
}
