//! The diagnosis, for a person to read.

use std::fmt::{self, Display, Formatter};

use super::diagnosis::Diagnosis;
use crate::display::probe::{DeviceFacts, Examination, Handover};

impl Display for Diagnosis {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "Millrace {} on {}", self.millrace, self.system)?;
        if self.gl.is_some() || self.gl_error.is_some() {
            writeln!(out, "\nOpenGL")?;
        }
        if let Some(gl) = &self.gl {
            row(out, "renderer", format_args!("{} ({})", gl.renderer, gl.vendor))?;
            row(out, "version", &gl.version)?;
            row(
                out,
                "context",
                format_args!("{}, display: {}", gl.api.to_uppercase(), gl.display),
            )?;
        }
        rows(out, "no window", &self.window_error)?;
        rows(out, "error", &self.gl_error)?;

        if self.opencl_error.is_some() || !self.left_out.is_empty() {
            writeln!(out, "\nOpenCL")?;
            rows(out, "crashed", &self.left_out)?;
            rows(out, "error", &self.opencl_error)?;
        }
        for platform in &self.platforms {
            writeln!(
                out,
                "\nPlatform {}: {} ({})",
                platform.index, platform.name, platform.vendor
            )?;
            row(out, "version", &platform.version)?;
            rows(out, "devices", platform.devices.is_empty().then_some("none"))?;
            platform.devices.iter().try_for_each(|facts| device(out, facts))?;
        }

        if let Some(choice) = &self.choice {
            writeln!(out, "\nMillrace will use device {}, {}", choice.device_index, choice.device)?;
            row(out, "sharing", &choice.sharing)?;
            rows(out, "mechanism", &choice.mechanism)?;
            rows(out, "sync", &choice.sync)?;
            rows(out, "because", &choice.reason)?;
        }
        if let Some(error) = &self.choice_error {
            writeln!(out, "\nMillrace will not start: {error}")?;
        }
        if !self.advice.is_empty() {
            writeln!(out, "\nWhat to do next")?;
        }
        self.advice
            .iter()
            .try_for_each(|advice| writeln!(out, "  - {}", advice.replace('\n', "\n    ")))
    }
}

fn device(out: &mut Formatter, device: &DeviceFacts) -> fmt::Result {
    let gib = |bytes: u64| format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30));
    let (memory, largest) = (gib(device.memory_bytes), gib(device.largest_allocation_bytes));
    writeln!(out, "\n  Device {}: {}", device.index, device.name)?;
    row(out, "vendor", &device.vendor)?;
    row(out, "type", format_args!("{}, {} compute units", device.kind, device.compute_units))?;
    row(out, "version", format_args!("{}, driver {}", device.version, device.driver_version))?;
    row(out, "memory", format_args!("{memory}, up to {largest} in one buffer"))?;
    row(out, "work group", format_args!("up to {}", device.largest_work_group))?;
    row(
        out,
        "images",
        if device.image_support { "yes" } else { "no, which rules out shared textures" },
    )?;
    for (line, formats) in device.image_formats.iter().flat_map(|all| all.chunks(4)).enumerate() {
        row(out, if line == 0 { "formats" } else { "" }, formats.join(", "))?;
    }
    let listed = device.gl_extensions.join(", ");
    row(out, "lists", if listed.is_empty() { "no extension for OpenGL" } else { &listed })?;
    row(out, "usable", verdict(device.unusable_because.as_deref(), "yes"))?;
    device.sharing.as_ref().map_or(Ok(()), |examination| sharing(out, examination))
}

fn sharing(out: &mut Formatter, found: &Examination) -> fmt::Result {
    for (line, property) in found.properties.iter().enumerate() {
        let label = if line == 0 { "properties" } else { "" };
        let end = if line + 1 == found.properties.len() { " 0" } else { "" };
        row(out, label, format_args!("{}, {},{end}", property.name, property.value))?;
    }
    row(out, "shares", verdict(found.reason.as_deref(), "yes: a buffer passed the self-test"))?;
    rows(out, "mechanism", &found.mechanism)?;
    rows(out, "finishes", &found.finish_reason)?;
    rows(out, "gl_sharing", found.gl_sharing_reason.iter().map(|why| format!("no: {why}")))?;
    rows(out, "external", found.external_memory_reason.iter().map(|why| format!("no: {why}")))?;
    if found.shares {
        row(out, "textures", verdict(found.textures_reason.as_deref(), "yes: they passed it too"))?;
    }
    for (line, handover) in found.handovers.iter().enumerate() {
        let Handover { mode, particles, frames, stale_frames, ms_per_frame } = handover;
        let how = if mode == "copy" { "copied".into() } else { format!("shared, {mode} sync") };
        rows(
            out,
            "hand-over",
            (line == 0).then(|| format!("of {particles} particles of 16 bytes")),
        )?;
        row(
            out,
            "",
            format_args!(
                "{how:<24}{ms_per_frame:>7.2} ms a frame, {stale_frames} of {frames} frames stale"
            ),
        )?;
    }
    rows(out, "error", &found.errors)
}

fn verdict(objection: Option<&str>, otherwise: &str) -> String {
    objection.map_or(otherwise.into(), |objection| format!("no: {objection}"))
}

fn row(out: &mut Formatter, label: &str, value: impl Display) -> fmt::Result {
    writeln!(out, "    {label:<12}{value}")
}

fn rows(out: &mut Formatter, label: &str, values: impl IntoIterator<Item: Display>) -> fmt::Result {
    values.into_iter().try_for_each(|value| row(out, label, value))
}
