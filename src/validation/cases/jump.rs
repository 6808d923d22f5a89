//! A hydraulic jump joins two depths that have the same flux of momentum (Bélanger 1841). The
//! outlet holds the deeper one, so a wrong balance would show as a jump that travels. The expected
//! depth takes that speed into account.

use anyhow::Result;

use crate::scene::{Emitter, Fluid, Measure, Opening, Outlet, Scene, Side, Vec3};
use crate::validation::case::{Case, G, Outcome};
use crate::validation::check::{Check, Tolerance};
use crate::validation::figure::Figure;
use crate::validation::series::{Series, mean_between};
use crate::validation::setup::{liquid, water};
use crate::validation::trial::Trial;

pub const CASE: Case = Case {
    name: "jump",
    about: "A hydraulic jump at a Froude number of 2.5",
    length: INFLOW_DEPTH,
    divisions: [4, 10, 20],
    target_divisions: &[88],
    seconds: 10.0,
    sources: &[],
    run,
};

/// The fast stream's depth and speed.
const INFLOW_DEPTH: f64 = 0.08;
const INFLOW_SPEED: f64 = 2.2;
const LENGTH: f64 = 4.8;
const SETTLED: f64 = 4.0;

/// The depth behind a jump that a stream meets at this speed.
fn conjugate_depth(depth: f64, speed: f64) -> f64 {
    depth / 2.0 * ((1.0 + 8.0 * speed * speed / (G * depth)).sqrt() - 1.0)
}

/// The jump starts a third of the way along. `tailwater` is the depth behind it.
fn scene(width: f64, tailwater: f64) -> Scene {
    let mut scene = Scene::new([LENGTH, 0.6, width]);
    scene.world.tank.capacity = Some(0.4 * LENGTH * width);
    water(&mut scene).wall_friction = 0.0;
    let (fast, slow) =
        (Vec3::x() * INFLOW_SPEED, Vec3::x() * (INFLOW_DEPTH * INFLOW_SPEED / tailwater));
    scene.world.fluids = vec![
        Fluid { velocity: fast, ..liquid([0.0; 3], [1.6, INFLOW_DEPTH, width]) },
        Fluid { velocity: slow, ..liquid([1.6, 0.0, 0.0], [LENGTH, tailwater, width]) },
    ];
    scene.world.emitters.push(Emitter {
        position: Vec3::new(0.0, INFLOW_DEPTH / 2.0, width / 2.0),
        direction: Vec3::x(),
        opening: Opening::Rectangle { width, height: INFLOW_DEPTH },
        speed: INFLOW_SPEED,
        ..Default::default()
    });
    #[expect(clippy::needless_update, reason = "later versions may add fields")]
    let outlet = Outlet { side: Side::HighX, level: Some(tailwater), ..Default::default() };
    scene.world.outlets.push(outlet);
    scene
}

fn run(trial: &Trial) -> Result<Outcome> {
    let (width, tailwater) = (2.0 * trial.spacing, conjugate_depth(INFLOW_DEPTH, INFLOW_SPEED));
    let (mut run, middle) = (trial.start(scene(width, tailwater))?, width / 2.0);
    let (mut ahead, mut behind, mut area) = (Series::new(), Series::new(), Series::new());
    while run.time() < CASE.seconds {
        run.step_to(run.time() + 0.05)?;
        ahead.push([run.time(), run.read(&Measure::Level { x: 0.4, z: middle })?]);
        behind.push([run.time(), run.read(&Measure::Level { x: 4.0, z: middle })?]);
        area.push([run.time(), run.count() as f64 * trial.spacing.powi(3) / width]);
    }
    let (shallow, deep) =
        (mean_between(&ahead, SETTLED, CASE.seconds), mean_between(&behind, SETTLED, CASE.seconds));
    // As the jump moves upstream, the flume gains water.
    let halfway = SETTLED.midpoint(CASE.seconds);
    let gain = mean_between(&area, halfway, CASE.seconds) - mean_between(&area, SETTLED, halfway);
    let upstream = gain / (halfway - SETTLED) / (deep - shallow);
    let tolerance = Tolerance::Relative(0.07);
    Ok(Outcome {
        particles: run.count(),
        checks: vec![
            Check::new("depth before it", "m", INFLOW_DEPTH, shallow, tolerance),
            Check::new(
                "depth behind it",
                "m",
                conjugate_depth(INFLOW_DEPTH, INFLOW_SPEED + upstream),
                deep,
                tolerance,
            ),
            Check::new("its speed upstream", "m/s", 0.0, upstream, Tolerance::None),
        ],
        figures: vec![Figure::of_constant(
            "Behind the jump",
            ["time, s", "level, m"],
            tailwater,
            behind,
        )],
    })
}
