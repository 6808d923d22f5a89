//! The sort and the lists against brute force.

use std::collections::BTreeSet;

use super::*;
use crate::sim::solver::Step;
use crate::sim::sph::forces;
use crate::sim::sph::neighbours::Neighbours;

/// 20 × 13 × 9 spacings, which is no whole number of cells.
const TANK: &str = "spacing = 0.1
    tank.size = [2.0, 1.3, 0.9]
    fluid = [{ box = { min = [0, 0, 0], max = [2.0, 1.3, 0.9] } }]";

/// Repeatable numbers from 0 to 1 (Knuth's MMIX generator).
pub fn random(seed: u64) -> impl FnMut() -> f32 {
    let mut state = seed;
    move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 24) as f32
    }
}

/// Positions are on a fine grid, so that distances are exact and no pair is a matter of rounding.
fn scatter(count: usize, corner: [f32; 3], size: [f32; 3]) -> Vec<[f32; 3]> {
    let mut random = random(count as u64);
    let mut coordinate =
        |axis: usize| ((corner[axis] + size[axis] * random()) * 64.0).floor() / 64.0;
    (0..count).map(|_| std::array::from_fn(&mut coordinate)).collect()
}

fn check(simulation: &mut Simulation, points: &[[f32; 3]]) {
    let mut state = simulation.save().unwrap();
    let particle = |(id, &[x, y, z]): (u32, &[f32; 3])| {
        ParticleState::new(id, Float4([x, y, z, 0.0]), Float4::default())
    };
    state.particles = (0..).zip(points).map(particle).collect();
    simulation.stepper.load(&state).unwrap();
    assert_eq!(
        simulation.save().unwrap().particles,
        state.particles,
        "the sort keeps every particle"
    );

    let (launcher, count, dimensions) =
        (&simulation.stepper.launcher, points.len(), simulation.stepper.dimensions);
    let list_length = crate::sim::sph::Sph::DFSPH.list_length;
    let (queue, Tuning { lanes, interleave, .. }) = (&launcher.queue, dimensions.tuning);
    let (step, particles) = (
        Step::new(launcher, &simulation.stepper.environment, 0.01),
        &mut simulation.stepper.particles,
    );
    let mut found = Neighbours::new(queue, dimensions, list_length).unwrap();
    found.search(step, particles).unwrap();
    forces::measure(&found.pass(step, particles)).unwrap();
    let (ids, counts) = (
        queue.read(&particles.fields.id, 0, count).unwrap(),
        queue.read(&found.counts, 0, count).unwrap(),
    );
    let lists = queue.read(&found.lists, 0, found.lists.len()).unwrap();
    let densities = queue.read(&found.densities, 0, count).unwrap();
    let place = |index: usize| Vec3::from(points[ids[index] as usize].map(f64::from));
    for i in 0..count {
        let distance = |j: usize| (place(j) - place(i)).norm();
        let expected: BTreeSet<_> = (0..count).filter(|&j| j != i && distance(j) < 2.0).collect();
        assert_eq!(counts[i] as usize, expected.len());
        let batch = |slot| {
            ((i / interleave) * (list_length / lanes) + slot / lanes) * interleave + i % interleave
        };
        let listed = (0..expected.len().min(list_length))
            .map(|slot| lists[batch(slot) * lanes + slot % lanes].0 as usize);
        assert!(listed.eq(expected.iter().copied().take(list_length)), "the list of particle {i}");

        // Those that overflow the list show in the density.
        let fluid: f64 =
            expected.iter().chain([&i]).map(|&j| reference::smoothing_kernel(distance(j))).sum();
        let density = fluid + reference::wall_density(place(i), Vec3::new(20.0, 13.0, 9.0));
        assert!(
            (f64::from(densities[i].value) / density - 1.0).abs() < 1e-4,
            "the density of particle {i}"
        );
    }
}

#[test]
fn lists_equal_brute_force_in_both_layouts() {
    let (context, whole_tank) = (context(), [20.0, 13.0, 9.0]);
    for (lanes, interleave) in [(4, 32), (8, 1)] {
        let tuning = Tuning { lanes, interleave, ptx: false, ..Tuning::of(context.device()) };
        let mut simulation =
            Simulation::tuned(&context, &scene_for(Method::Dfsph, TANK), &Code::default(), tuning)
                .unwrap();
        for count in [1, 2, 131, 2339, 0] {
            check(&mut simulation, &scatter(count, [0.0; 3], whole_tank));
        }
        let clump = scatter(401, [5.0, 3.5, 3.5], [2.5; 3]);
        check(&mut simulation, &[clump, scatter(300, [0.0; 3], whole_tank)].concat());
        check(&mut simulation, &vec![[7.0, 5.0, 3.0]; 67]);
        check(&mut simulation, &[]);
        simulation.step().unwrap();
        assert_eq!(simulation.count(), 0);
    }
}

/// On NVIDIA's driver this sets its assembly language against the portable code.
#[test]
fn the_way_that_lists_are_stored_and_fetched_changes_no_bit() {
    let (context, dam) =
        (context(), scene_for(Method::Dfsph, &TANK.replace("max = [2.0", "max = [1.0")));
    let usual = Tuning::of(context.device());
    let [first, second] = [usual, Tuning { interleave: 8, ptx: false, ..usual }].map(|tuning| {
        let mut simulation = Simulation::tuned(&context, &dam, &Code::default(), tuning).unwrap();
        simulation.run_to(0.3);
        simulation.save().unwrap().particles
    });
    assert!(first.iter().any(|particle| particle.position.0[0] > 15.0));
    assert_eq!(first, second);
}
