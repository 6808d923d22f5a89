//! The Sharing view: how a frame gets from OpenCL to OpenGL, and what that costs.

use egui::{
    Align2, Button, Color32, Context, Grid, Label, Rect, RichText, Sense, Ui, Window, vec2,
};
use indicatif::DecimalBytes;

use super::state::Model;
use super::style::{ACCENT, GOOD};
use crate::app::actions::Action;
use crate::app::profiler::{FrameProfile, Phase};
use crate::app::sharing::{HandoverMode, SharingInfo};
use crate::interop::{Mechanism, SyncMode};

const WIDTH: f32 = 430.0;
const BAR_WIDTH: f32 = 280.0;
const HANDOVER: Color32 = Color32::from_rgb(250, 180, 80);

const PHASES: [(Phase, &str, Color32, &str); 7] = [
    (Phase::Steps, "steps", ACCENT, "The solver steps, on its own thread and queue"),
    (Phase::Surface, "surface", ACCENT, "The solver's thread builds the surface to draw"),
    (Phase::Acquire, "acquire", HANDOVER, "OpenCL acquires the objects, and may wait for OpenGL"),
    (Phase::Kernels, "kernels", ACCENT, "Kernels write the objects. Timed on the device"),
    (Phase::Release, "release", HANDOVER, "OpenCL releases the objects, and may wait or copy"),
    (Phase::Draw, "draw", GOOD, "OpenGL draws the picture, and then the panel"),
    (Phase::Swap, "swap", GOOD, "The buffers are swapped, which may wait for vsync"),
];

pub fn show(context: &Context, model: &mut Model, picture: Rect) {
    let mut is_open = model.panel.shows_sharing;
    Window::new("Sharing")
        .open(&mut is_open)
        .pivot(Align2::RIGHT_TOP)
        .default_pos(picture.shrink(12.0).right_top())
        .resizable(false)
        .show(context, |ui| {
            ui.set_width(WIDTH);
            switch(ui, model);
            ui.separator();
            if let Some(profile) = model.profile {
                timeline(ui, profile);
                ui.separator();
                objects(ui, profile);
                ui.separator();
            }
            pairing(ui, model.sharing);
        });
    model.panel.shows_sharing = is_open;
}

fn name(mode: HandoverMode) -> &'static str {
    match mode {
        Some(SyncMode::Implicit) => "Shared, implicit",
        Some(SyncMode::Semaphores) => "Shared, semaphores",
        Some(SyncMode::Finish) => "Shared, finish",
        None => "Copied",
    }
}

fn explanation(sharing: &SharingInfo) -> String {
    let waits = match sharing.mode {
        Some(SyncMode::Implicit) => "The driver synchronises OpenCL and OpenGL (cl_khr_gl_event).",
        Some(SyncMode::Semaphores) => "Each signals a semaphore that the other waits for.",
        _ => "The host calls glFinish before each acquire, and clFinish after each release.",
    };
    match (sharing.mechanism, &sharing.copy_reason) {
        (_, Some(reason)) => format!(
            "Kernels write separate OpenCL objects, which the host copies to OpenGL's: {reason}."
        ),
        (Some(Mechanism::ExternalMemory), _) => {
            format!("OpenCL and OpenGL import the same memory, which Vulkan allocated. {waits}")
        }
        _ => format!("Kernels write OpenGL's own objects. {waits}"),
    }
}

fn switch(ui: &mut Ui, model: &mut Model) {
    ui.horizontal(|ui| {
        for (mode, why_unavailable) in &model.sharing.modes {
            let button = Button::new(name(*mode)).selected(*mode == model.sharing.mode);
            let why_not =
                format!("Not available: {}", why_unavailable.as_deref().unwrap_or_default());
            if ui
                .add_enabled(why_unavailable.is_none(), button)
                .on_disabled_hover_text(why_not)
                .clicked()
            {
                model.actions.push(Action::SetHandoverMode(*mode));
            }
        }
    });
    ui.label(explanation(model.sharing));
}

fn timeline(ui: &mut Ui, profile: &FrameProfile) {
    let Some(all) = profile.extent() else { return };
    let length = all.end - all.start;
    let milliseconds = |time: std::time::Duration| format!("{:.2} ms", 1e3 * time.as_secs_f64());
    ui.strong(format!(
        "One frame: {}, and {} through the host",
        milliseconds(length),
        DecimalBytes(profile.host_bytes)
    ))
    .on_hover_text("The median of the latest frames. A wait shows in the call that waits.");
    Grid::new("timeline").min_row_height(14.0).show(ui, |ui| {
        for (phase, name, color, help) in PHASES {
            ui.label(name).on_hover_text(help);
            let (track, _) = ui.allocate_exact_size(vec2(BAR_WIDTH, 11.0), Sense::hover());
            ui.painter().rect_filled(track, 0.0, ui.visuals().extreme_bg_color);
            for span in profile.spans_of(phase) {
                let [left, right] = [span.start, span.end].map(|time| {
                    track.left() + BAR_WIDTH * (time - all.start).div_duration_f32(length)
                });
                let bar = Rect::from_x_y_ranges(left..=right.max(left + 1.5), track.y_range());
                ui.painter().rect_filled(bar, 0.0, color);
            }
            ui.label(milliseconds(profile.time_in(phase)));
            ui.end_row();
        }
    });
}

fn objects(ui: &mut Ui, profile: &FrameProfile) {
    ui.strong("What is handed over");
    Grid::new("objects").min_row_height(14.0).spacing([14.0, 3.0]).show(ui, |ui| {
        for object in &profile.objects {
            ui.weak(format!("GL {}", object.gl_name));
            ui.label(&object.description);
            ui.label(DecimalBytes(object.bytes as u64).to_string());
            match object.is_shared {
                true => ui.colored_label(GOOD, "shared"),
                false => ui.colored_label(HANDOVER, "copied"),
            };
            ui.end_row();
        }
    });
}

fn pairing(ui: &mut Ui, sharing: &SharingInfo) {
    let sides = [
        ("OpenCL", &sharing.device, &sharing.platform),
        ("OpenGL", &sharing.renderer, &sharing.gl),
    ];
    for (side, device, driver) in sides {
        ui.horizontal(|ui| {
            ui.strong(side);
            ui.add(Label::new(format!("{device} ({driver})")).truncate());
        });
    }
    ui.strong("The property list for clCreateContext");
    let entries = sharing.properties.iter().map(|(name, value)| format!("{name}, {value:#x},\n"));
    ui.label(RichText::new(entries.collect::<String>() + "0").monospace());
}
