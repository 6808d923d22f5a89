//! The overlays on the picture: the toolbar, the legend, notices and errors.

use std::time::Duration;

use egui::{Align2, Area, Color32, Context, Frame, Id, Rect, RichText, Sense, Slider, Ui, vec2};

use super::number::short;
use super::state::Model;
use crate::app::actions::Action;
use crate::app::editor::{Tool, grid_step};
use crate::picture::Legend;
use crate::scene::{Material, Scene, Style};

/// How often a build's progress is drawn. Drawing more often would take cores from the compiler.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(400);

/// How long a notice takes to read.
fn reading_time(notice: &str) -> Duration {
    Duration::from_secs((notice.len() as u64 / 12).max(5))
}

fn floating(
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
    let above_tools = picture.with_max_y(picture.max.y - 42.0);
    if model.panel.visible {
        floating(context, "tools", Align2::CENTER_BOTTOM, picture, |ui| {
            drop(ui.horizontal(|ui| tools(ui, model, picture.width())))
        });
        // A tool's options get their own box, or the toolbar would shift under the pointer.
        if model.editor.tools.active == Tool::Pour {
            floating(context, "poured", Align2::CENTER_BOTTOM, above_tools, |ui| {
                pour_options(ui, model)
            });
        } else if model.editor.tools.active.has_handles() {
            floating(context, "snapping", Align2::CENTER_BOTTOM, above_tools, |ui| {
                snapping(ui, model)
            });
        } else if model.panel.shows_hint
            && model.activity.building.is_none()
            && model.editor.tools.active == Tool::Stir
        {
            floating(context, "hint", Align2::CENTER_BOTTOM, above_tools, |ui| {
                ui.label(RichText::new("Drag the water to stir it").size(16.0).strong());
            });
        }
    }
    if let Some(legend) =
        Legend::of(&model.editor.document.scene, model.color_range, model.map_since)
    {
        floating(context, "legend", Align2::RIGHT_BOTTOM, above_tools, |ui| {
            self::legend(ui, &legend, &model.editor.document.scene)
        });
    }

    model.notices.info.take_if(|(notice, since)| since.elapsed() >= reading_time(notice));
    let waiting = model.statistics.status.stats.emitters_waiting;
    if model.activity.building.is_some()
        || model.activity.catching_up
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

fn tools(ui: &mut Ui, model: &mut Model, room: f32) {
    if room < 470.0 {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 2.0;
    }
    for (index, (tool, name, help)) in Tool::ALL.into_iter().enumerate() {
        if tool == Tool::Move {
            ui.separator();
        }
        ui.selectable_value(&mut model.editor.tools.active, tool, name)
            .on_hover_text(format!("{help} ({})", index + 1));
    }
    ui.separator();
    ui.spacing_mut().slider_width = (room - 410.0).clamp(30.0, 60.0);
    ui.add(
        Slider::new(&mut model.editor.tools.size, 0.02..=0.2).logarithmic(true).show_value(false),
    )
    .on_hover_text("The size of the tool")
    .accessible_name("Tool size");
    if ui.button("?").on_hover_text("Lists the keyboard shortcuts").clicked() {
        model.actions.push(Action::Help);
    }
}

fn snapping(ui: &mut Ui, model: &mut Model) {
    let step = grid_step(model.editor.document.scene.world.tank.size.max());
    ui.checkbox(
        &mut model.editor.tools.snaps,
        format!("Snap to {} m, 15° and the walls", step as f32),
    )
    .on_hover_text("Holding Ctrl does the opposite");
}

fn pour_options(ui: &mut Ui, model: &mut Model) {
    let (materials, presets) = (&model.editor.document.scene.world.materials, Material::presets());
    let is_new = |preset: &&Material| materials.iter().all(|own| own.name != preset.name);
    ui.horizontal_wrapped(|ui| {
        for Material { name, .. } in
            materials.iter().filter(|it| !it.is_air).chain(presets.iter().filter(is_new))
        {
            ui.selectable_value(&mut model.editor.tools.material, name.clone(), name)
                .accessible_name(format!("Pour {name}"));
        }
        let tools = &mut model.editor.tools;
        ui.checkbox(&mut tools.is_dyed, "Dye");
        if tools.is_dyed {
            ui.color_edit_button_srgb(&mut tools.dye).accessible_name("The dye's colour");
        }
    });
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

fn messages(ui: &mut Ui, model: &mut Model) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
    if let Some(progress) = model.activity.building {
        ui.label("Building kernels…");
        ui.add(egui::ProgressBar::new(progress as f32).desired_width(220.0).desired_height(6.0));
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
    }
    if model.activity.catching_up {
        ui.label("Simulating up to here with the changed track…");
    }
    if let Some(progress) = model.activity.screenshot {
        ui.horizontal(|ui| {
            ui.label(format!("Taking the screenshot: {:.0} %", 100.0 * progress));
            if ui.button("Cancel").clicked() {
                model.actions.push(Action::CancelScreenshot);
            }
        });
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
        let text = RichText::new(message.as_str()).monospace().color(ui.visuals().warn_fg_color);
        egui::ScrollArea::vertical()
            .id_salt(*problem as u8)
            .max_height(220.0)
            .show(ui, |ui| ui.label(text));
        !ui.button("Dismiss").clicked()
    });
}
