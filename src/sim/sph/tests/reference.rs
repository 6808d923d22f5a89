//! One step against a plain f64 reference, written from the equations, in the solver's units.

use super::*;

pub fn smoothing_kernel(r: f64) -> f64 {
    let bell = |squared: f64| (1.0 - squared / 4.0).max(0.0).powi(2) * (-0.9 * squared).exp();
    bell(r * r) / (bell(0.0) + 6.0 * bell(1.0) + 12.0 * bell(2.0) + 8.0 * bell(3.0))
}

/// By inclusion and exclusion over the layers that the three nearest walls replace.
pub fn wall_density(point: Vec3, tank: Vec3) -> f64 {
    let [one, two, three] = [1.0_f64, 2.0, 3.0].map(|squared| smoothing_kernel(squared.sqrt()));
    let nearness =
        point.inf(&(tank - point)).map(|gap| ((0.97 - gap.max(0.25)).max(0.0) / 0.47).powi(4));
    let [x, y, z] = nearness.into();
    (one + 4.0 * two + 4.0 * three) * (x + y + z) - (two + 2.0 * three) * (x * y + y * z + z * x)
        + three * x * y * z
}

/// The push that peels a packed layer off the nearest walls, for each unit of pressure.
fn peeling(point: Vec3, tank: Vec3) -> Vec3 {
    point.zip_map(&(tank - point), |low, high| {
        let nearness = ((0.97 - low.min(high)) / 0.47).clamp(0.0, 1.0);
        (1.5 * nearness * (1.0 - nearness * nearness)).copysign(high - low)
    })
}

fn gradient(function: impl Fn(Vec3) -> f64, at: Vec3) -> Vec3 {
    Vec3::from_fn(|axis, _| {
        (function(at + Vec3::ith(axis, 1e-6)) - function(at - Vec3::ith(axis, 1e-6))) / 2e-6
    })
}

/// Densities, and the pressures and velocities after a step with three iterations.
fn step(
    x: &[Vec3],
    v: &[Vec3],
    old_pressure: &[f64],
    tank: Vec3,
    gravity: Vec3,
    dt: f64,
) -> (Vec<f64>, Vec<f64>, Vec<Vec3>) {
    let all = || 0..x.len();
    let pair = |i: usize, j: usize| gradient(|at| smoothing_kernel((at - x[j]).norm()), x[i]);
    let pairs: Vec<Vec<_>> =
        all().map(|i| all().filter(|&j| j != i).map(|j| (j, pair(i, j))).collect()).collect();
    let wall: Vec<_> = all().map(|i| gradient(|at| wall_density(at, tank), x[i])).collect();
    let density: Vec<f64> = all()
        .map(|i| {
            all().map(|j| smoothing_kernel((x[i] - x[j]).norm())).sum::<f64>()
                + wall_density(x[i], tank)
        })
        .collect();
    let diagonal = |i: usize| {
        let sum: Vec3 = pairs[i].iter().map(|(_, pair)| pair).sum();
        let compliance = (sum + wall[i]).norm_squared()
            + pairs[i].iter().map(|(_, pair)| pair.norm_squared()).sum::<f64>();
        let crowded = (density[i] - 1.05).max(0.0);
        compliance.max(0.2) * (1.0 + 2.0 * crowded).powi(2)
    };
    let rate = |v: &[Vec3], i: usize| {
        v[i].dot(&wall[i]) + pairs[i].iter().map(|(j, pair)| (v[i] - v[*j]).dot(pair)).sum::<f64>()
    };
    // The iterations predict with positions that are cut to 1/512, 1/512 and 1/256 of a spacing, and
    // packed so that each coordinate has the next, modulo 4, for its fraction.
    let cut = |i: usize| {
        let packed =
            |x: f64, steps: f64, next: f64| ((x * steps).floor() + next % 4.0 / 4.0) / steps;
        let z = packed(x[i].z, 256.0, 0.0);
        let y = packed(x[i].y, 512.0, z);
        Vec3::new(packed(x[i].x, 512.0, y), y, z)
    };
    let predicted_rate = |v: &[Vec3], i: usize| {
        let near = all().filter(|&j| j != i && (x[i] - x[j]).norm() < 2.0);
        let pair = |j| gradient(|at| smoothing_kernel((at - cut(j)).norm()), cut(i));
        v[i].dot(&wall[i]) + near.map(|j| (v[i] - v[j]).dot(&pair(j))).sum::<f64>()
    };
    let peeled = |i: usize| old_pressure[i].min(60.0 * v[i].norm_squared()) * peeling(x[i], tank);
    let velocities = |p: &[f64]| -> Vec<Vec3> {
        let push = |i: usize| {
            p[i] * wall[i] + pairs[i].iter().map(|(j, pair)| (p[i] + p[*j]) * pair).sum::<Vec3>()
        };
        all().map(|i| v[i] + dt * (gravity + peeled(i) - push(i))).collect()
    };

    let divergence_pressure =
        |i: usize| if density[i] > 0.97 { 0.5 * rate(v, i) / dt / diagonal(i) } else { 0.0 };
    let mut pressure: Vec<f64> =
        all().map(|i| (0.5 * old_pressure[i] + divergence_pressure(i)).max(0.0)).collect();
    let mut earlier = pressure.clone();
    for (gain, momentum) in [(4.0 / 3.0, 0.0), (12.0 / 5.0, 1.0 / 5.0), (20.0 / 7.0, 3.0 / 7.0)] {
        let v = velocities(&pressure);
        let residual = |i: usize| {
            (0.75 * (density[i] - 1.0) + dt * predicted_rate(&v, i)) / (dt * dt * diagonal(i))
        };
        let next = |i: usize| {
            (pressure[i] + gain / 3.1 * residual(i) + momentum * (pressure[i] - earlier[i]))
                .max(0.0)
        };
        let next = all().map(next).collect();
        earlier = std::mem::replace(&mut pressure, next);
    }
    let velocities = velocities(&pressure);
    (density, pressure, velocities)
}

#[test]
fn density_and_one_pressure_step_agree_with_f64_in_both_layouts() {
    let context = context();
    for (lanes, interleave) in [(4, 32), (8, 1)] {
        check_step(&context, Tuning { lanes, interleave, ..Tuning::of(context.device()) });
    }
}

fn check_step(context: &Context, tuning: Tuning) {
    let (spacing, dt) = (0.05, 0.002);
    let scene = scene_for(
        Method::Dfsph,
        "spacing = 0.05
        tank.size = [0.5, 0.5, 0.3]
        solver = { time_step = 0.002, smoothing = 0, tolerance = 0.1 }
        materials.water = { viscosity = 0, wall_friction = 0 }
        fluid = [{ box = { min = [0, 0, 0], max = [0.35, 0.3, 0.3] } }]",
    );
    let mut simulation = Simulation::tuned(context, &scene, &Code::default(), tuning).unwrap();
    let (mut state, mut random) = (simulation.save().unwrap(), neighbours::random(7));
    for particle in &mut state.particles {
        particle.position.0[..3].iter_mut().for_each(|x| *x += 0.1 * (random() - 0.5));
        particle.velocity.0[..3].fill_with(|| 10.0 * (random() - 0.5));
        particle.velocity.0[3] = 2000.0 * random();
    }
    let saved: SavedSph = state.progress.solver.get(SavedSph::SECTION).unwrap();
    state.progress.solver = SavedSph { iteration_rate: 3.499_999 / dt, ..saved }.to_sections();
    simulation.stepper.load(&state).unwrap();
    simulation.step().unwrap();
    assert_eq!(simulation.stats().last_iterations, 3);

    let vectors = |field: fn(&ParticleState) -> Float4| {
        Vec::from_iter(state.particles.iter().map(|p| field(p).xyz()))
    };
    let old_pressure =
        Vec::from_iter(state.particles.iter().map(|particle| f64::from(particle.velocity.w())));
    let (x, v) = (vectors(|particle| particle.position), vectors(|particle| particle.velocity));
    let (density, pressure, velocity) =
        step(&x, &v, &old_pressure, Vec3::new(10.0, 10.0, 6.0), -Vec3::y() * G / spacing, dt);

    let (pascals, highest) =
        (1000.0 * spacing * spacing, pressure.iter().copied().fold(0.0, f64::max));
    assert!(pressure.iter().filter(|pressure| **pressure > 0.0).count() > x.len() / 3);
    for (i, particle) in simulation.now().iter().enumerate() {
        assert!((f64::from(particle.density) / 1000.0 - density[i]).abs() < 1e-5);
        assert!((f64::from(particle.pressure) / pascals - pressure[i]).abs() < 1e-4 * highest);
        assert!((particle.motion() - velocity[i] * spacing).norm() < 1e-4);
        assert!((particle.place() - (x[i] + dt * velocity[i]) * spacing).norm() < 1e-6);
    }
}
