//! The Render page: the shot's settings, where it goes, and the job's progress.

use egui::{Button, ProgressBar, RichText, Ui};
use indicatif::HumanDuration;

use super::path_field::Chooser;
use super::state::Model;
use super::style::GOOD;
use super::widgets::{row, some_parameters};
use crate::app::actions::{Action, JobKind};
use crate::app::jobs::output_path;
use crate::scene::{Floor, Owner, Scene, ShotFormat, Walls};

const SIZES: [(&str, [u32; 2]); 4] =
    [("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160]), ("Tall", [1080, 1920])];
/// How often a job's progress is drawn.
const PROGRESS_INTERVAL: std::time::Duration = std::time::Duration::from_millis(500);

pub fn show(ui: &mut Ui, model: &mut Model) {
    destination(ui, model);
    progress(ui, model);
    outcome(ui, model, |kind| matches!(kind, JobKind::Render(_)));
    if let Some(loss) = what_is_lost(&model.editor.document.scene) {
        ui.colored_label(ui.visuals().warn_fg_color, loss);
    }
    ui.separator();
    let shot = &mut model.editor.document.scene.presentation.shot;
    row(ui, "Size", "", |ui, _| {
        for (name, size) in SIZES {
            if ui.selectable_label(shot.size() == size, name).clicked() {
                [shot.width, shot.height] = size;
            }
        }
    });
    some_parameters(ui, model, Owner::Shot, |key| ["width", "height"].contains(&key));
    let has_alpha = model.editor.document.scene.presentation.look.transparent;
    let is_for_alpha =
        |key: &str| key == "transparent" || (has_alpha && ["walls", "floor"].contains(&key));
    some_parameters(ui, model, Owner::Look, is_for_alpha);
    let look = &mut model.editor.document.scene.presentation.look;
    let shows_tank =
        look.walls != Walls::None || !matches!(look.floor, Floor::None | Floor::Shadows);
    if has_alpha && shows_tank && ui.button("Leave out the tank, and keep the shadows").clicked() {
        (look.walls, look.floor) = (Walls::None, Floor::Shadows);
    }
    some_parameters(ui, model, Owner::Shot, |key| !["width", "height"].contains(&key));
    ui.weak("A render simulates the scene from its start, without what you have stirred or poured by hand.");
}

fn destination(ui: &mut Ui, model: &mut Model) {
    let document = &model.editor.document;
    let named = model.panel.output.path();
    let path = output_path(named.as_deref(), document).unwrap_or_default();
    let chooser = match document.scene.presentation.shot.format_for(document.scene.has_alpha()) {
        ShotFormat::Png | ShotFormat::Exr => Chooser::Folder,
        ShotFormat::Mov => Chooser::Save("mov"),
        ShotFormat::Still => Chooser::Save("png"),
        ShotFormat::Auto | ShotFormat::Mp4 => Chooser::Save("mp4"),
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    model.panel.output.line(ui, "Output", &name, chooser).on_hover_text(path.to_string_lossy());
    let verb = if path.is_file() { format!("Replace {name}") } else { "Start the render".into() };
    ui.columns_const::<2, _>(|[left, right]| {
        let start = Button::new(RichText::new(verb).strong())
            .fill(left.visuals().selection.bg_fill)
            .truncate();
        let start = left.add_enabled_ui(model.job.is_none(), |ui| {
            ui.add_sized([ui.available_width(), 24.0], start)
        });
        model.actions.extend(
            start.inner.clicked().then(|| Action::StartJob(JobKind::Render(named.clone()))),
        );
        let copy =
            right.add_sized([right.available_width(), 24.0], Button::new("Copy as a command"));
        let copy = copy.on_hover_text("Copies a command line that does the same render");
        model.actions.extend(copy.clicked().then_some(Action::CopyJob(JobKind::Render(named))));
    });
}

/// What the chosen format can't hold.
fn what_is_lost(scene: &Scene) -> Option<&'static str> {
    let shot = &scene.presentation.shot;
    match shot.format_for(scene.has_alpha()) {
        ShotFormat::Exr => None,
        _ if shot.passes.contains(&true) => Some("Only EXR frames carry passes."),
        ShotFormat::Mp4 if scene.has_alpha() => {
            Some("An MP4 has no alpha, so what is transparent will be black.")
        }
        _ => None,
    }
}

/// The running job, if there is one.
pub fn progress(ui: &mut Ui, model: &mut Model) {
    let Some((kind, progress)) = model.job else { return };
    let work = if *kind == JobKind::Converge { "Checking" } else { "Rendering" };
    let left =
        progress.left.map(|left| format!(", {} left", HumanDuration(left))).unwrap_or_default();
    let text = match progress.share {
        _ if progress.is_stopping => "Stopping after this frame…".into(),
        Some(share) => format!("{work}: {:.0} %{left}", 100.0 * share),
        None => format!("{work}: building kernels…"),
    };
    ui.horizontal(|ui| {
        ui.add(
            ProgressBar::new(progress.share.unwrap_or(0.0) as f32).text(text).desired_width(240.0),
        );
        let stop = ui.button(if progress.is_stopping { "Stop now" } else { "Cancel" });
        model
            .actions
            .extend(stop.accessible_name("Cancel the job").clicked().then_some(Action::StopJob));
    });
    ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
}

/// How the last job has ended, if it is of a wanted kind.
pub fn outcome(ui: &mut Ui, model: &Model, is_wanted: fn(&JobKind) -> bool) {
    let Some(job) = model.last_job.filter(|job| is_wanted(&job.kind)) else { return };
    let summary = RichText::new(&job.summary);
    if job.is_failure {
        ui.label(summary.color(ui.visuals().error_fg_color));
    } else if job.kind == JobKind::Converge {
        ui.label(summary);
    } else {
        ui.label(summary.color(GOOD));
    }
    if !job.warnings.is_empty() {
        ui.collapsing(format!("Warnings: {}", job.warnings.len()), |ui| {
            job.warnings.iter().for_each(|warning| _ = ui.label(warning))
        });
    }
}
