//! The panel, driven as a user would.

mod input;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{Activity, Dialog, Model, Page, PanelState, PathField, words};
use crate::app::actions::Action;
use crate::app::editor::{Editor, Projection, Tool, catalogue};
use crate::app::notices::{Notices, Problem};
use crate::app::sharing::Sharing;
use crate::app::solver_thread::{Sample, Statistics};
use crate::app::timeline::{Phase, Trace};
use crate::compute::{Context, Device};
use crate::interop::{ObjectRecord, SyncMode};
use crate::picture::View;
use crate::scene::{List, Material, Method, Object, SceneFile, Style, Tunable};
use crate::sim::{Reading, Simulation};

/// What the window lends the panel.
struct Owners {
    panel: PanelState,
    editor: Editor,
    notices: Notices,
    actions: Vec<Action>,
    statistics: Statistics,
    activity: Activity,
    sharing: Sharing,
    trace: Option<Trace>,
    projection: Option<Projection>,
}

impl Owners {
    fn new(scene: &str) -> Self {
        Self {
            panel: PanelState::default(),
            editor: Editor::new(SceneFile::open(scene, &[]).unwrap()),
            notices: Notices::default(),
            actions: Vec::new(),
            statistics: Statistics::default(),
            activity: Activity::default(),
            sharing: Sharing { device: "Some GPU".into(), ..Sharing::default() },
            trace: None,
            projection: None,
        }
    }

    fn model(&mut self) -> Model<'_> {
        let scene = &self.editor.document.scene;
        Model {
            color_range: crate::picture::appearance::range_of(scene, scene.presentation.look.style),
            panel: &mut self.panel,
            editor: &mut self.editor,
            notices: &mut self.notices,
            actions: &mut self.actions,
            statistics: &self.statistics,
            activity: self.activity,
            stretch: None,
            projection: self.projection,
            sharing: &self.sharing,
            trace: self.trace.as_ref(),
        }
    }
}

type Panel = Harness<'static, Owners>;

/// Tall enough for every section.
fn panel() -> Panel {
    sized_panel([1200.0, 6000.0])
}

fn sized_panel(size: [f32; 2]) -> Panel {
    let owners = Owners::new("dam-break");
    // The harness draws at once, and fonts only arrive with the next frame.
    let mut is_styled = false;
    let show =
        move |ui: &mut egui::Ui, owners: &mut Owners| match std::mem::replace(&mut is_styled, true)
        {
            true => drop(super::show(ui, &mut owners.model())),
            false => super::set_style(ui.ctx()),
        };
    let mut panel = Harness::builder().with_size(size).build_ui_state(show, owners);
    panel.run_steps(3);
    panel
}

fn click(panel: &mut Panel, label: &str) {
    panel.get_by_label(label).click_accesskit();
    panel.run_steps(4);
}

/// Through the menu, and then as the window would.
fn add(panel: &mut Panel, menu: &str, kind: &str) {
    for label in ["Objects", &format!("Add {menu}"), kind] {
        click(panel, label);
    }
    let Owners { editor, actions, .. } = panel.state_mut();
    let Some(Action::Add(list, kind)) = actions.pop() else { panic!("{kind} is not asked for") };
    editor
        .add(catalogue::make(list, kind, &editor.document.scene, editor.selected).unwrap())
        .unwrap();
    panel.run_steps(3);
}

fn slide(panel: &mut Panel, label: &str, value: f64) {
    panel.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
    panel.run_steps(3);
}

fn shows(panel: &Panel, text: &str) -> bool {
    panel.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn every_declared_parameter_that_applies_is_there() {
    fn assert_shown(panel: &Panel, owner: &dyn Tunable) {
        let parameters = owner.declared().into_iter().filter(|it| words::applies(owner, it.key));
        let missing = parameters.map(|it| it.label).filter(|label| !shows(panel, label));
        assert_eq!(BTreeSet::from_iter(missing), BTreeSet::new());
    }
    let mut panel = panel();
    let scene = |panel: &Panel| panel.state().editor.document.scene.clone();
    let first = scene(&panel);
    let pages: [(_, &dyn Tunable); 4] = [
        ("World", &first),
        ("World", &first.world.materials[0]),
        ("Solver", &first.solver),
        ("Look", &first.presentation.look),
    ];
    for (page, owner) in pages {
        click(&mut panel, page);
        assert_shown(&panel, owner);
    }
    add(&mut panel, "Nozzle", "Round");
    assert_shown(&panel, &scene(&panel).world.emitters[0]);
    add(&mut panel, "Solid", "Cylinder");
    assert_shown(&panel, &scene(&panel).world.solids[0]);
    assert_shown(&panel, &scene(&panel).world.solids[0].shape);
    click(&mut panel, "Tank");
    assert_shown(&panel, &first.world.tank);
}

#[test]
fn showing_the_panel_changes_no_scene() {
    let mut panel = panel();
    click(&mut panel, "Waves");
    click(&mut panel, "Tracks");
    for built_in in crate::scene::BUILT_IN {
        *panel.state_mut() = Owners::new(built_in.name);
        panel.state_mut().statistics.status.time = 3.3;
        let objects = Object::all(&panel.state().editor.document.scene).into_iter();
        let pages = Page::ALL.map(|page| (page, Object::Tank));
        for (page, object) in objects.map(|object| (Page::Objects, object)).chain(pages) {
            let owners = panel.state_mut();
            (owners.panel.page, owners.editor.selected) = (page, Some(object));
            panel.run_steps(2);
        }
        let document = &panel.state().editor.document;
        assert!(document.scene == document.file.scene, "{}", built_in.name);
    }
}

#[test]
fn an_edit_can_be_undone_redone_and_reset() {
    let mut panel = panel();
    let gravity = |panel: &Panel| panel.state().editor.document.scene.world.gravity.y;
    slide(&mut panel, "Gravity y", -1.5);
    slide(&mut panel, "Gravity y", 4.0);
    assert!(panel.state().editor.document.is_unsaved());

    click(&mut panel, "Undo");
    assert_eq!(panel.state().actions, [Action::Undo]);
    panel.state_mut().editor.document.undo();
    assert_eq!(gravity(&panel), -1.5);
    panel.state_mut().editor.document.redo();
    assert_eq!(gravity(&panel), 4.0);

    click(&mut panel, "Reset Gravity");
    assert_eq!(gravity(&panel), -9.81);
    assert!(!panel.state().editor.document.is_unsaved());
}

#[test]
fn presets_and_choices_reach_the_scene() {
    let mut panel = panel();
    click(&mut panel, "like honey");
    assert_eq!(
        panel.state().editor.document.scene.world.materials[0].viscosity,
        Material::named("honey").viscosity
    );

    click(&mut panel, "Solver");
    panel.get_by_role_and_label(Role::ComboBox, "Method").click_accesskit();
    panel.run_steps(3);
    click(&mut panel, "WCSPH");
    assert_eq!(panel.state().editor.document.scene.solver.method, Method::Wcsph);

    click(&mut panel, "World");
    slide(&mut panel, "Particles", 20_000.0);
    let scene = &panel.state().editor.document.scene;
    assert_eq!(scene.solver.spacing, Some(crate::sim::spacing_for(scene, 20_000)));
}

#[test]
fn a_solid_is_added_moved_renamed_and_deleted() {
    let mut panel = panel();
    add(&mut panel, "Solid", "Sphere");
    assert_eq!(panel.state().editor.selected, Some(Object::Entry(List::Solid, 0)));
    slide(&mut panel, "Centre x", 0.25);
    assert_eq!(panel.state().editor.document.scene.world.solids[0].shape.pose.translation.x, 0.25);

    panel.get_by_label("Name").click();
    panel.run_steps(3);
    panel.event(egui::Event::Text("buoy 1".into()));
    panel.run_steps(2);
    panel.key_press(Key::Enter);
    panel.run_steps(3);
    assert_eq!(panel.state().editor.document.scene.world.solids[0].name.as_deref(), Some("buoy 1"));

    click(&mut panel, "Delete");
    assert_eq!(panel.state().actions, [Action::Delete]);
    panel.state_mut().editor.delete();
    panel.run_steps(2);
    assert!(
        panel.state().editor.document.scene.world.solids.is_empty() && !shows(&panel, "buoy 1")
    );
}

#[test]
fn a_click_on_a_parameter_tracks_it_and_a_change_then_adds_a_point() {
    let mut panel = panel();
    let gravity =
        |panel: &Panel, time| panel.state().editor.document.scene.at(time).world.gravity.y;
    panel.state_mut().statistics.status.time = 1.0;
    panel.get_by_label("Track Gravity").click();
    panel.run_steps(3);
    panel.state_mut().statistics.status.time = 3.0;
    slide(&mut panel, "Gravity y", -1.81);
    assert_eq!([0.0, 2.0, 3.0].map(|time| gravity(&panel, time)), [-9.81, -9.81 + 4.0, -1.81]);

    click(&mut panel, "Track Gravity");
    assert_eq!(gravity(&panel, 3.0), -9.81);
    panel.state_mut().statistics.status.time = 1.0;
    click(&mut panel, "Track Gravity");
    assert!(!panel.state().editor.document.is_unsaved() && !shows(&panel, "Track Spacing"));
}

#[test]
fn keys_become_actions_unless_a_dialog_has_them() {
    let mut panel = panel();
    panel.key_press(Key::Space);
    panel.key_press(Key::Num4);
    panel.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    panel.key_press_modifiers(Modifiers::SHIFT, Key::Questionmark);
    panel.run_steps(2);
    let actions = std::mem::take(&mut panel.state_mut().actions);
    assert_eq!(actions, [Action::Pause, Action::Use(Tool::Pour), Action::Redo, Action::Help]);

    panel.state_mut().panel.dialog = Some(Dialog::Keys);
    panel.key_press(Key::R);
    panel.run_steps(2);
    assert!(shows(&panel, "Full screen") && panel.state().actions.is_empty());
}

#[test]
fn unsaved_changes_are_saved_discarded_or_kept() {
    let asked = |answer| {
        let mut panel = panel();
        panel.state_mut().panel.dialog = Some(Dialog::Unsaved { then: Action::Quit.into() });
        panel.run_steps(3);
        click(&mut panel, answer);
        let owners = panel.into_state();
        (owners.actions, owners.panel.dialog)
    };
    assert_eq!(asked("Cancel"), (vec![], None));
    assert_eq!(asked("Don't save"), (vec![Action::Discard(Action::Quit.into())], None));
    let where_to = Dialog::Save {
        path: PathField::new("dam-break.toml".as_ref(), None),
        then: Some(Action::Quit.into()),
    };
    assert_eq!(asked("Save the scene"), (vec![], Some(where_to)));
}

#[test]
fn enter_does_not_replace_another_file() {
    let other = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    let mut panel = panel();
    panel.state_mut().panel.dialog =
        Some(Dialog::Save { path: PathField::new(other.path(), None), then: None });
    panel.run_steps(3);
    panel.key_press(Key::Enter);
    panel.run_steps(3);
    assert!(panel.state().actions.is_empty());
    click(&mut panel, "Replace");
    assert_eq!(panel.state().actions, [Action::SaveAs(other.path().into(), None)]);
}

#[test]
fn it_tells_of_the_device_errors_legends_and_probes() {
    let mut panel = panel();
    assert!(shows(&panel, "Some GPU") && shows(&panel, "Copied through the host"));
    add(&mut panel, "Probe", "Height");
    click(&mut panel, "Plots");

    let owners = panel.state_mut();
    owners.activity.building = true;
    owners.editor.document.scene.presentation.look.style = Style::Pressure;
    owners.notices.warn(Problem::Solver, "wind.cl:3: error".into());
    owners.panel.comparisons = vec![("height1".into(), vec![[0.0, 0.5]])];
    let probes = vec![("height1".into(), Reading::Scalar(0.4))];
    owners.statistics.record(Sample {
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
        "height1, m",
        "height1, measured",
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
fn the_sharing_view_shows_a_frame_and_offers_the_ways_that_work() {
    let mut panel = panel();
    click(&mut panel, "Copied through the host…");
    let (owners, now) = (panel.state_mut(), Instant::now());
    assert_eq!(std::mem::take(&mut owners.actions), [Action::ToggleSharing]);
    owners.panel.shows_sharing = true;
    owners.sharing.copy_reason = Some("it was asked for".into());
    owners.sharing.properties = vec![("CL_GL_CONTEXT_KHR", 255)];
    owners.sharing.ways = vec![
        (Some(SyncMode::Implicit), Some("no events".into())),
        (Some(SyncMode::Finish), None),
        (None, None),
    ];
    let span = |from, to| now + Duration::from_millis(from)..now + Duration::from_millis(to);
    owners.trace = Some(Trace {
        spans: vec![(Phase::Steps, span(0, 3)), (Phase::Release, span(4, 9))],
        objects: vec![ObjectRecord {
            gl_name: 7.try_into().unwrap(),
            description: "buffer".into(),
            bytes: 2_000,
            is_shared: false,
        }],
        host_bytes: 3_000_000,
    });
    panel.run_steps(3);
    for text in [
        "it was asked for",
        "CL_GL_CONTEXT_KHR, 0xff",
        "9.00 ms, and 3.00 MB",
        "5.00 ms",
        "2.00 kB",
    ] {
        assert!(shows(&panel, text), "{text}");
    }
    click(&mut panel, "Shared, implicit");
    click(&mut panel, "Shared, finish");
    assert_eq!(panel.state().actions, [Action::HandOver(Some(SyncMode::Finish))]);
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
    let (owners, view) = (panel.state_mut(), View::new(&scene, [1200, 800]));
    owners.projection =
        Some(Projection { view, tank: nalgebra::Isometry3::identity(), pixels_per_point: 1.0 });
    owners.statistics.too_small = simulation.unwrap().too_small();
    panel.run_steps(3);
    assert!(shows(&panel, "leaves a gap 0.02 m wide"));
    panel.state_mut().panel.visible = false;
    panel.run_steps(3);
    assert!(!shows(&panel, "leaves a gap"));
}
