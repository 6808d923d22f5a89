//! The overlays on the picture: the legend, notices and errors.

use std::time::Duration;

use egui::{Align2, Area, Color32, Context, Frame, Id, Rect, RichText, Sense, Ui, vec2};

use super::number::short;
use super::render;
use super::state::{Model, Page};
use crate::app::actions::Action;
use crate::app::loader::NOTICEABLE;
use crate::picture::Legend;
use crate::scene::{Scene, Style};

/// How often a build's progress is drawn. Drawing more often would take cores from the compiler.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(400);

/// How long a notice takes to read.
fn reading_time(notice: &str) -> Duration {
    Duration::from_secs((notice.len() as u64 / 12).max(5))
}

/// The room that the toolbar takes at the picture's foot, in points.
pub const TOOLBAR_HEIGHT: f32 = 58.0;

pub fn floating(
    context: &Context,
    name: &str,
    corner: Align2,
    picture: Rect,
    contents: impl FnOnce(&mut Ui),
) {
    let area = Area::new(Id::unique(name))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&picture.shrink(12.0)));
    area.show(context, |ui| Frame::popup(ui.style()).show(ui, contents));
}

pub fn show(context: &Context, model: &mut Model, picture: Rect) {
    let above_tools = picture.with_max_y(picture.max.y - TOOLBAR_HEIGHT);
    if let Some(legend) =
        Legend::of(&model.editor.document.scene, model.color_range, model.map_since)
    {
        floating(context, "legend", Align2::RIGHT_BOTTOM, above_tools, |ui| {
            let scene = &model.editor.document.scene;
            self::legend(ui, &legend, scene);
            let start = model.statistics.seekable.as_ref().map_or(f64::INFINITY, |it| it.start);
            if scene.presentation.look.style.is_map()
                && model.map_since > start
                && ui.button("Map it from the start").clicked()
            {
                model.actions.push(Action::RedrawMap);
            }
        });
    }

    model.notices.info.take_if(|(notice, since)| since.elapsed() >= reading_time(notice));
    let waiting = model.statistics.status.stats.emitters_waiting;
    if model.loading.is_some() {
        context.request_repaint_after(NOTICEABLE);
    }
    model.loading.take_if(|(_, since)| since.elapsed() < NOTICEABLE);
    if model.activity.building.is_some()
        || model.loading.is_some()
        || has_job_elsewhere(model)
        || model.activity.is_seeking
        || model.activity.closing_video
        || model.editor.tools.is_focusing
        || model.activity.catching_up
        || departure(model).is_some()
        || model.activity.screenshot.is_some()
        || model.activity.recording
        || waiting
        || model.statistics.status.stats.inaccuracy.is_some()
        || model.notices.info.is_some()
        || !model.notices.problems.is_empty()
    {
        floating(context, "messages", Align2::CENTER_TOP, picture, |ui| {
            ui.set_max_width((picture.width() - 60.0).clamp(100.0, 760.0));
            messages(ui, model);
        });
    }
}

fn legend(ui: &mut Ui, legend: &Legend, scene: &Scene) {
    const WIDTH: f32 = 200.0;
    ui.set_width(WIDTH);
    ui.label(&legend.title);
    if scene.presentation.look.style == Style::Material {
        for material in &scene.world.materials {
            let [red, green, blue] = material.color.map(|channel| (255.0 * channel) as u8);
            ui.colored_label(Color32::from_rgb(red, green, blue), format!("● {}", material.name));
        }
        return;
    }
    let (bar, _) = ui.allocate_exact_size(vec2(WIDTH, 12.0), Sense::hover());
    for (index, &[red, green, blue, _]) in legend.colors.iter().enumerate().step_by(4) {
        let left = bar.left() + WIDTH * index as f32 / legend.colors.len() as f32;
        ui.painter().rect_filled(bar.with_min_x(left), 0.0, Color32::from_rgb(red, green, blue));
    }
    let [low, high] = legend.range.map(short);
    egui::Sides::new().show(ui, |ui| ui.label(low), |ui| ui.label(high));
}

/// Whether a job runs, and the panel doesn't show it.
fn has_job_elsewhere(model: &Model) -> bool {
    model.job.is_some() && !(model.panel.visible && model.panel.page == Page::Render)
}

/// While a shot is being made, the time from which the preview has something that a render would not have.
fn departure(model: &Model) -> Option<f64> {
    let is_shown =
        model.panel.visible && model.panel.timeline.is_open && !model.activity.is_seeking;
    model.statistics.departure.filter(|_| is_shown)
}

fn messages(ui: &mut Ui, model: &mut Model) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
    if let Some(progress) = model.activity.building {
        ui.label("Building kernels…");
        ui.add(egui::ProgressBar::new(progress as f32).desired_width(220.0).desired_height(6.0));
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
    }
    let departure = departure(model);
    let mut stoppable = |text: String, stop: &str, action: Action| {
        ui.horizontal(|ui| {
            ui.label(text);
            model.actions.extend(ui.button(stop).clicked().then_some(action));
        });
    };
    if let Some((what, since)) = model.loading {
        stoppable(
            format!("{what}: {:.1} s", since.elapsed().as_secs_f64()),
            "Cancel",
            Action::CancelLoading,
        );
    }
    if model.activity.is_seeking {
        let now = model.statistics.status.time;
        stoppable(format!("Simulating: {now:.2} of {:.2} s", model.time), "Stop", Action::Pause);
    }
    if let Some(progress) = model.activity.screenshot {
        stoppable(
            format!("Taking the screenshot: {:.0} %", 100.0 * progress),
            "Cancel",
            Action::CancelScreenshot,
        );
    }
    if let Some(time) = departure {
        let text = format!("This run was changed at {time:.2} s, so a render will differ");
        stoppable(text, "Simulate it again", Action::Resimulate);
    }
    if model.editor.tools.is_focusing {
        stoppable("Click what is to be sharp".into(), "Cancel", Action::AskWhereToFocus);
    }
    if has_job_elsewhere(model) {
        render::progress(ui, model);
    }
    if model.activity.closing_video {
        ui.label("Finishing the video…");
    }
    if model.activity.catching_up {
        ui.label("Simulating up to here with the changed track…");
    }
    if model.activity.recording {
        ui.colored_label(ui.visuals().error_fg_color, "● Recording. V stops it.");
    }
    if model.statistics.status.stats.emitters_waiting {
        ui.label("The tank is at its capacity, so the emitters wait.");
    }
    if let Some(inaccuracy) = model.statistics.status.stats.inaccuracy {
        ui.colored_label(ui.visuals().warn_fg_color, format!("Warning: {inaccuracy}."));
    }
    if let Some((notice, since)) = &model.notices.info {
        ui.label(notice);
        ui.ctx().request_repaint_after(reading_time(notice).saturating_sub(since.elapsed()));
    }
    model.notices.problems.retain(|problem, message| {
        let text = RichText::new(message.as_str()).color(ui.visuals().warn_fg_color);
        // A compiler points at a column of the line above.
        let text = if message.contains('\n') { text.monospace() } else { text };
        egui::ScrollArea::vertical()
            .id_salt(*problem as u8)
            .max_height(220.0)
            .show(ui, |ui| ui.label(text));
        !ui.button("Dismiss").clicked()
    });
}
