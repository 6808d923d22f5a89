//! The foot of the panel: the particle count, the speed, the device and how frames are handed over.

use egui::{RichText, Ui};

use super::number::short;
use super::state::Model;
use super::style::GOOD;
use crate::app::actions::Action;
use crate::picture::Tier;
use crate::scene::{Quality, Style};

pub fn show(ui: &mut Ui, model: &mut Model) {
    let (status, rates) = (&model.statistics.status, model.statistics.rates);
    ui.add_space(4.0);
    let method = status.stats.method.to_uppercase();
    // `nominal` is the count that the World page shows.
    let particles = match (status.particles, status.nominal_particles) {
        (now, nominal) if now < nominal => format!("{now} of {nominal} particles"),
        // A river or rain can outgrow its estimate.
        (now, nominal)
            if now > nominal && !model.editor.document.scene.world.has_endless_supply() =>
        {
            format!("{nominal} particles and {} poured", now - nominal)
        }
        (now, _) => format!("{now} particles"),
    };
    ui.label(match model.activity.starting {
        true => "Starting…".into(),
        false => format!("{method} · {particles} · {:.2} s", status.time),
    });
    ui.label(if model.activity.paused {
        "Paused".into()
    } else if model.activity.starting {
        String::new()
    } else {
        format!(
            "{:.0} fps · {} ms a step · {:.2} simulated s a second",
            rates.fps,
            short(rates.ms_per_step),
            rates.speed
        )
    });
    let device = RichText::new(chosen_picture(model) + &model.sharing.device);
    ui.add(egui::Label::new(device.weak()).truncate());
    let state = match model.sharing.mode {
        Some(_) => RichText::new("Shared: OpenCL writes OpenGL's memory…").color(GOOD),
        None => RichText::new("Copied through the host…"),
    };
    if ui.button(state).on_hover_text("The Sharing view (S)").clicked() {
        model.actions.push(Action::ToggleSharing);
    }
    ui.add_space(4.0);
}

/// What the window has chosen for the picture, where the scene leaves it a choice.
fn chosen_picture(model: &Model) -> String {
    let (look, activity) = (&model.editor.document.scene.presentation.look, model.activity);
    let picture = match activity.tier {
        _ if model.projection.is_none() => return String::new(),
        _ if look.style == Style::Surface && !activity.in_screen_space => "Traced",
        Some(Tier::Low) if look.quality == Quality::Auto => "Low quality",
        Some(Tier::Medium) if look.quality == Quality::Auto => "Medium quality",
        Some(_) if look.quality == Quality::Auto => "High quality",
        _ => "Screen space",
    };
    let lowered = activity.reduced_resolution.map(|it| format!(", {:.0} %", 100.0 * it));
    format!("{picture}{} · ", lowered.unwrap_or_default())
}
