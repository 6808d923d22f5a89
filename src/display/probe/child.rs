//! The probe's child process, which makes the driver calls that might crash.

use std::io::Write;

use anyhow::{Context as _, Result};
use serde_json::{Value, to_value};

use super::findings::{self, Examination, GlFacts, Pairing};
use super::{LINE_PREFIX, Line, Question, Setup, Step, Target};
use crate::compute::Device;
use crate::display::{GlWindow, Headless};
use crate::interop::{Negotiation, NegotiationStage};

/// Answers a [`Question`], given as JSON, on standard output.
pub fn serve(question: &str) -> Result<()> {
    let question = serde_json::from_str(question).context("this command is for internal use")?;
    say(&Line::Answer(answer(question).map_err(|error| format!("{error:#}"))));
    Ok(())
}

fn answer(question: Question) -> Result<Value> {
    match question {
        Question::Platforms => {
            announce(Step::ListingDevices);
            Ok(to_value(findings::platforms()?)?)
        }
        Question::ImageFormats(index) => Ok(to_value(findings::image_formats(&device(index)?)?)?),
        Question::Gl(setup) => with_gl(&setup, |negotiation, _, display| {
            Ok(to_value(GlFacts::of(&negotiation.gl, display))?)
        }),
        Question::Examine(setup, index) => with_gl(&setup, |negotiation, gl, _| {
            Ok(to_value(Examination::of(&negotiation, gl, &device(index)?))?)
        }),
        Question::Negotiate(setup, crashes) => with_gl(&setup, |negotiation, _, _| {
            announce(Step::ListingDevices);
            Ok(to_value(Pairing::of(&negotiation.avoiding(&crashes).run()?))?)
        }),
    }
}

fn device(index: usize) -> Result<Device> {
    announce(Step::ListingDevices);
    Device::all()?.into_iter().nth(index).context("the list of devices has changed")
}

/// Opens GL as the parent has or would. `work` is also told the kind of display.
fn with_gl(
    setup: &Setup,
    work: impl FnOnce(Negotiation, &glow::Context, &'static str) -> Result<Value>,
) -> Result<Value> {
    announce(Step::OpeningGl);
    let options = setup.options.for_interop(setup.device.as_deref());
    let on_stage =
        |device: &Device, stage: NegotiationStage| announce(Step::Trying(device.index, stage));
    let with = |gl, display| {
        let mut negotiation = setup.negotiation(&options)?;
        negotiation.ask_every_platform = true;
        negotiation.on_stage = &on_stage;
        work(negotiation, gl, display)
    };
    match setup.target {
        Target::Window => {
            let (_events, window) = GlWindow::hidden(setup.options.gl_api)?;
            with(window.gl(), window.display_kind())
        }
        Target::Headless => with(Headless::new()?.gl(), "none"),
    }
}

fn announce(step: Step) {
    say(&Line::Step(step));
}

fn say(line: &Line) {
    let line = serde_json::to_string(line).expect("a line is plain data");
    // If the parent has gone there is nobody to tell.
    let _ = writeln!(std::io::stdout(), "\n{LINE_PREFIX}{line}");
}
