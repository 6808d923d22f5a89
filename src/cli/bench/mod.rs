//! `millrace bench`: how fast this device is, and where its time goes.

mod cases;
mod drawing;
mod handover;
mod solver;

use std::fmt::Display;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::options::number_within;
use super::outcome::print;
use crate::compute::Context;
use crate::display::choose_device;
use cases::Case;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millrace bench\n  millrace bench dam-break --portion 0.1 --json"
)]
pub struct Arguments {
    /// What to measure. Left out: what suits the device
    cases: Vec<Case>,
    /// The OpenCL device: an index, a part of its name or vendor, gpu, cpu or accelerator
    #[arg(long)]
    device: Option<String>,
    /// Run only this share of each case
    #[arg(long, default_value_t = 1.0, value_parser = number_within(0.001, 1.0))]
    portion: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Results are printed as they come, unless they are to be one JSON object.
struct Results {
    as_json: bool,
    measured: Map<String, Value>,
    skipped: Map<String, Value>,
}

impl Results {
    fn add(&mut self, name: &str, result: Result<impl Display + Serialize>) -> Result<()> {
        let text = match result {
            Ok(result) => {
                self.measured.insert(name.into(), serde_json::to_value(&result)?);
                result.to_string()
            }
            Err(error) => {
                self.skipped.insert(name.into(), format!("{error:#}").into());
                format!("{name}: not measured: {error:#}\n")
            }
        };
        if self.as_json { Ok(()) } else { print(&format!("\n{text}")) }
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { cases, device, portion, json: as_json } = arguments;
    let device = choose_device(device.as_deref())?;
    let context = Context::new(&device)?;
    let bandwidth = solver::bandwidth(&context)?;
    if !as_json {
        print(&format!("{}, which copies at {:.0} GB/s\n", device.name(), bandwidth / 1e9))?;
    }

    let mut results = Results { as_json, measured: Map::new(), skipped: Map::new() };
    for case in if cases.is_empty() { Case::usual(device.kind()) } else { &cases } {
        match case {
            Case::Window => results.add("window", drawing::time_window(&device, portion))?,
            Case::Scenes => {
                for scene @ (name, _) in drawing::SCENES {
                    results.add(
                        &format!("window-{name}"),
                        drawing::time_scene(&device, scene, portion),
                    )?;
                }
            }
            Case::Handover => results.add("handover", handover::time(&device))?,
            _ => {
                for trial in case.trials() {
                    results.add(&trial.name, solver::time(&context, &trial, portion, bandwidth))?;
                }
            }
        }
    }

    let is_empty = results.measured.is_empty();
    if as_json {
        let all = json!({
            "version": 1,
            "millrace": env!("CARGO_PKG_VERSION"),
            "device": device.name(),
            "bytes_per_second": bandwidth,
            "measured": results.measured,
            "skipped": results.skipped,
        });
        print(&format!("{all:#}\n"))?;
    }
    ensure!(!is_empty, "nothing could be measured");
    Ok(())
}
