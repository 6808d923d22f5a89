//! The doctor's advice on what to do next, derived from its diagnosis.

use super::diagnosis::Diagnosis;
use crate::compute::{Vendor, installation_advice};
use crate::display::USE_GLX;

pub fn after(diagnosis: &Diagnosis) -> Vec<String> {
    let mut advice = Vec::new();
    if !diagnosis.left_out.is_empty() {
        advice.push("Update or remove the drivers that crash as they load.".into());
    }
    advice.extend(diagnosis.gpu_driver.iter().map(|driver| driver.advice.clone()));
    if !diagnosis.devices().any(|device| device.usable) {
        advice.push(format!(
            "Install an OpenCL driver, or mend the one that is there. {}",
            installation_advice()
        ));
    }
    advice.extend(on_gl(diagnosis));
    for device in diagnosis.devices() {
        let Some(sharing) = &device.sharing else { continue };
        if sharing.crashed {
            advice.push(format!(
                "Update the driver of {}. Millrace works around its crash.",
                device.name
            ));
        }
        for handover in sharing.handovers.iter().filter(|handover| handover.stale_frames > 0) {
            let cure = match handover.mode.as_str() {
                "implicit" | "semaphores" => "pass `--sync finish`",
                "finish" => "pass `--sharing copy`",
                _ => "choose another with `--device`",
            };
            advice.push(format!("{} shows stale frames: {cure}.", device.name));
        }
    }
    advice.extend(on_choice(diagnosis));
    if advice.is_empty() && diagnosis.choice.is_some() {
        advice.push("Nothing: sharing works.".into());
    }
    advice
}

fn on_gl(diagnosis: &Diagnosis) -> Option<String> {
    let advice = match (&diagnosis.gl, &diagnosis.window_error) {
        (None, Some(_)) => {
            "Install a graphics driver, or Mesa, to see the water. `millrace run` needs neither."
        }
        (Some(_), Some(_)) => {
            "No window opens here: use `millrace run` or `millrace render`. Run the doctor on the \
             desktop too, since some drivers share only with a window."
        }
        (_, None) => return None,
    };
    Some(advice.into())
}

fn on_choice(diagnosis: &Diagnosis) -> Option<String> {
    let (gl, choice) = (diagnosis.gl.as_ref()?, diagnosis.choice.as_ref()?);
    let in_software = Vendor::of_gpu(&gl.vendor).is_none();
    let sharer =
        diagnosis.devices().find(|device| device.sharing.as_ref().is_some_and(|it| it.shares));
    Some(match sharer {
        _ if choice.is_shared() => return None,
        Some(device) => {
            format!("To share with {}, pass `--device {} --sharing shared`.", device.name, device.index)
        }
        None if diagnosis.gpu_driver.is_some() => return None,
        None if gl.display != "none" && choice.reason.as_ref().is_some_and(|why| why.contains(USE_GLX)) => {
            format!("To share, {USE_GLX}.")
        }
        None if in_software && diagnosis.has_gpu() => {
            "OpenGL runs in software, which nothing shares with. Install the GPU's graphics driver, \
             or use its own display."
                .into()
        }
        None if in_software => {
            "Without a GPU nothing shares, and copying costs little beside drawing in software. \
             Millrace runs as it is."
                .into()
        }
        None => "Millrace runs as it is, by copying. Each device's reason above says what keeps it \
                 from sharing, and docs/sharing.md has a table of cures."
            .into(),
    })
}
