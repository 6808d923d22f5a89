//! A panel without a window, and the gestures that the tests make on it.

use std::path::PathBuf;
use std::time::Instant;

use egui::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::app::actions::{Action, JobKind};
use crate::app::editor::{Editor, Projection, catalogue};
use crate::app::jobs::Progress;
use crate::app::notices::Notices;
use crate::app::panel::{self, Activity, Model, PanelState};
use crate::app::profiler::FrameProfile;
use crate::app::sharing::SharingInfo;
use crate::app::solver_thread::Statistics;
use crate::scene::SceneFile;

pub const DEFAULT_SIZE: [f32; 2] = [1280.0, 720.0];

/// The state that the window would own, and lend to the panel.
pub struct Fixture {
    pub panel: PanelState,
    pub editor: Editor,
    pub notices: Notices,
    pub actions: Vec<Action>,
    pub statistics: Statistics,
    pub activity: Activity,
    pub sharing: SharingInfo,
    pub profile: Option<FrameProfile>,
    pub projection: Option<Projection>,
    pub job: Option<(JobKind, Progress)>,
    pub loading: Option<(&'static str, Instant)>,
    pub recent: Vec<PathBuf>,
}

impl Fixture {
    pub fn new(scene: &str) -> Self {
        Self {
            panel: PanelState::default(),
            editor: Editor::new(SceneFile::open(scene, &[]).unwrap()),
            notices: Notices::default(),
            actions: Vec::new(),
            statistics: Statistics::default(),
            activity: Activity::default(),
            sharing: SharingInfo { device: "Some GPU".into(), ..SharingInfo::default() },
            profile: None,
            projection: None,
            job: None,
            loading: None,
            recent: Vec::new(),
        }
    }

    pub fn model(&mut self) -> Model<'_> {
        let scene = &self.editor.document.scene;
        Model {
            map_since: 0.0,
            color_range: crate::picture::range_of(scene, scene.presentation.look.style),
            panel: &mut self.panel,
            editor: &mut self.editor,
            notices: &mut self.notices,
            actions: &mut self.actions,
            statistics: &self.statistics,
            activity: self.activity,
            interval: None,
            time: self.statistics.status.time,
            shot_frame: [egui::Vec2::splat(400.0); 2],
            job: self.job.as_ref().map(|(kind, progress)| (kind, *progress)),
            last_job: None,
            loading: self.loading,
            recent: &self.recent,
            projection: self.projection,
            sharing: &self.sharing,
            profile: self.profile.as_ref(),
        }
    }
}

pub type Panel = Harness<'static, Fixture>;

/// A panel that is tall enough to show every section without scrolling.
pub fn panel() -> Panel {
    sized_panel([1200.0, 6000.0])
}

pub fn sized_panel(size: [f32; 2]) -> Panel {
    let fixture = Fixture::new("dam-break");
    // The harness draws at once, and fonts only arrive with the next frame.
    let mut is_styled = false;
    let show = move |ui: &mut egui::Ui, fixture: &mut Fixture| {
        if std::mem::replace(&mut is_styled, true) {
            panel::show(ui, &mut fixture.model());
        } else {
            panel::set_style(ui.ctx());
        }
    };
    let mut panel = Harness::builder().with_size(size).build_ui_state(show, fixture);
    panel.run_steps(3);
    panel
}

pub fn click(panel: &mut Panel, label: &str) {
    panel.get_by_label(label).click_accesskit();
    panel.run_steps(4);
}

/// Adds an object through the menu, and then carries out the action as the dispatcher would.
pub fn add(panel: &mut Panel, menu: &str, kind: &str) {
    for label in ["Objects", &format!("Add {menu}"), kind] {
        click(panel, label);
    }
    let Fixture { editor, actions, .. } = panel.state_mut();
    let Some(Action::Add(list, kind)) = actions.pop() else { panic!("{kind} is not asked for") };
    editor
        .add(catalogue::make(list, kind, &editor.document.scene, editor.selection()).unwrap())
        .unwrap();
    panel.run_steps(3);
}

/// Picks a material in the dialog that a button has just asked for.
pub fn pick_material(panel: &mut Panel, button: &str, name: &str) {
    click(panel, button);
    let Some(Action::Browse(shelf)) = panel.state_mut().actions.pop() else {
        panic!("{button} opens no dialog")
    };
    panel.state_mut().panel.dialog = Some(panel::Dialog::Library(shelf));
    panel.run_steps(3);
    click(panel, &format!("Pick {name}"));
}

pub fn slide(panel: &mut Panel, label: &str, value: f64) {
    panel.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
    panel.run_steps(3);
}

pub fn shows(panel: &Panel, text: &str) -> bool {
    panel.query_all_by_label_contains(text).next().is_some()
}
