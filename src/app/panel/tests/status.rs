//! Tests of what the panel reports: the device, errors, warnings, the legend and the plots.

use super::harness::*;
use crate::app::editor::Projection;
use crate::app::notices::Problem;
use crate::app::solver_thread::Sample;
use crate::compute::{Context, Device};
use crate::picture::View;
use crate::scene::{SceneFile, Style};
use crate::sim::{Reading, Simulation};

#[test]
fn it_tells_of_the_device_errors_legends_and_probes() {
    let mut panel = panel();
    assert!(shows(&panel, "Some GPU") && shows(&panel, "Copied through the host"));
    add(&mut panel, "Probe", "Depth");
    click(&mut panel, "Plots");

    let fixture = panel.state_mut();
    fixture.activity.building = Some(0.5);
    fixture.editor.document.scene.presentation.look.style = Style::Pressure;
    fixture.notices.warn(Problem::Solver, "wind.cl:3: error".into());
    fixture.panel.comparisons = vec![("depth1".into(), vec![[0.0, 0.5]])];
    let probes = vec![("depth1".into(), Reading::Scalar(0.4))];
    fixture.statistics.record(Sample {
        ledger: None,
        time: 0.1,
        energy: Some([1.0, 2.0]),
        compression: 0.0,
        iterations: 2.0,
        probes,
    });
    panel.run_steps(3);
    for text in [
        "Building kernels",
        "wind.cl:3",
        "Pressure, Pa",
        "Energy, J",
        "depth1, m",
        "depth1, measured",
        "simulated",
    ] {
        assert!(shows(&panel, text), "{text}");
    }
    assert!(panel.state().panel.shows_plots);
    click(&mut panel, "Dismiss");
    assert!(!shows(&panel, "wind.cl:3"));
}

#[test]
fn steps_that_are_not_to_be_trusted_are_warned_of() {
    let settings = ["solver.method=wcsph", "solver.stiffness=1000", "spacing=0.2"];
    let file = SceneFile::open("dam-break", &settings.map(|text| text.parse().unwrap()));
    let context = Context::new(&Device::choose(None).unwrap()).unwrap();
    let mut simulation = Simulation::new(&context, &file.unwrap().scene).unwrap();
    let mut panel = panel();
    for is_crushed in [false, true] {
        panel.state_mut().statistics.status.stats = simulation.stats();
        panel.run_steps(3);
        assert_eq!(shows(&panel, "raise solver.stiffness"), is_crushed);
        (0..100).for_each(|_| simulation.step().unwrap());
    }
}

#[test]
fn what_is_too_small_for_the_spacing_is_marked_in_the_picture() {
    let mut panel = sized_panel([1200.0, 800.0]);
    let scene = crate::sim::tests::scene(
        "spacing = 0.05
        tank.size = [1.2, 0.6, 0.6]
        fluid = [{ box = { min = [0, 0, 0], max = [0.5, 0.4, 0.6] } }]
        solid = [{ box = { min = [0.6, 0.02, -1], max = [0.8, 1, 1] } }]",
    );
    let simulation = Simulation::new(&crate::sim::tests::context(), &scene);
    let (fixture, view) = (panel.state_mut(), View::new(&scene, [1200, 800]));
    fixture.projection =
        Some(Projection { view, tank: nalgebra::Isometry3::identity(), pixels_per_point: 1.0 });
    fixture.statistics.too_small = simulation.unwrap().too_small();
    panel.run_steps(3);
    assert!(shows(&panel, "leaves a gap 0.02 m wide"));
    panel.state_mut().panel.visible = false;
    panel.run_steps(3);
    assert!(!shows(&panel, "leaves a gap"));
}

#[test]
fn a_scene_that_is_starting_shows_no_figures() {
    let mut panel = panel();
    assert!(shows(&panel, " particles · "));
    panel.state_mut().activity.starting = true;
    panel.run_steps(2);
    assert!(shows(&panel, "Starting…") && !shows(&panel, " particles · "));
}
