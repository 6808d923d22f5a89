//! `millrace validate`: the cases with known answers, on this device.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::progress::Progress;
use super::{print, wrong_call};
use crate::compute::Context;
use crate::display::choose_device;
use crate::output::{check_writable, write_atomically};
use crate::scene::{BadSetting, Setting};
use crate::sim::Unstable;
use crate::validation::{
    CASES, Case, Check, Gallery, Laboratory, Outcome, Resolution, Solver, Trial, Verdict,
};

const EXAMPLES: &str = "\
Examples:
  millrace validate
  millrace validate sloshing --solver dfsph,wcsph --resolution coarse,medium --plots plots
  millrace validate --data measurements --resolution fine
  millrace validate --set solver.smoothing=0.2";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The cases to run. Left out: all that there is data for
    #[arg(value_name = "CASE", value_parser = case_names())]
    cases: Vec<String>,
    /// The folder of laboratory measurements, which adds the cases that need them
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The OpenCL device: an index, a part of its name or vendor, gpu, cpu or accelerator
    #[arg(long)]
    device: Option<String>,
    /// The solver, or several with commas between them
    #[arg(long, value_delimiter = ',', default_value = "dfsph")]
    solver: Vec<Solver>,
    /// How fine the particles are, or several with commas. The laboratory targets are for fine
    #[arg(long, value_delimiter = ',', default_value = "coarse")]
    resolution: Vec<Resolution>,
    /// Try a solver setting of your own on every case, such as solver.smoothing=0.2; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = solver_setting)]
    set: Vec<Setting>,
    /// Draw each case into this folder, as CASE.svg
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
}

fn case_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        CASES.iter().map(|case| PossibleValue::new(case.name).help(case.about)),
    )
}

fn solver_setting(typed: &str) -> Result<Setting, String> {
    let setting = typed.parse()?;
    match typed.split(['.', '=']).map(str::trim).collect::<Vec<_>>()[..] {
        ["solver", "method", ..] => Err("--solver chooses the method".into()),
        ["solver", _, _, ..] if !typed.contains('{') => Ok(setting),
        _ => Err("only solver.KEY can be set, since any other key would change the answers".into()),
    }
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    in_order(&mut arguments.solver);
    in_order(&mut arguments.resolution);
    let cases = arguments.chosen_cases()?;
    let sources = cases.iter().flat_map(|case| case.sources).copied();
    let laboratory = match &arguments.data {
        Some(folder) => Laboratory::open(folder, sources)?,
        None => Laboratory::default(),
    };
    if let Some(folder) = &arguments.plots {
        fs::create_dir_all(folder).with_context(|| format!("can't make {}", folder.display()))?;
    }
    cases
        .iter()
        .filter_map(|case| arguments.plot_of(case))
        .try_for_each(|path| check_writable(&path))?;
    let context = Context::new(&choose_device(arguments.device.as_deref())?)?;

    let mut table = Table::on(context.device().name());
    for case in cases {
        let mut gallery = Gallery::default();
        for &solver in &arguments.solver {
            for &resolution in &arguments.resolution {
                // It starts after the first step, or building kernels would count as the pace.
                let (mut progress, mut done) = (None, 0.0);
                let mut trial = Trial {
                    context: &context,
                    case,
                    solver,
                    resolution,
                    settings: &arguments.set,
                    laboratory: &laboratory,
                    on_step: &mut |share| {
                        done += share;
                        progress
                            .get_or_insert_with(Progress::start)
                            .show(done, || case.name.into());
                    },
                };
                let (outcome, title, spacing) = (trial.run(), trial.title(), trial.spacing());
                drop(progress);
                match outcome {
                    Ok(outcome) => {
                        table.add(&title, &outcome)?;
                        gallery.add(solver, spacing, outcome.figures);
                    }
                    Err(error) if error.is::<Unstable>() => table.add_failure(&title, &error)?,
                    Err(error) if error.is::<BadSetting>() => return Err(error),
                    Err(error) => return Err(error.context(title)),
                }
            }
        }
        if let Some(path) = arguments.plot_of(case) {
            write_atomically(&path, |out| out.write_all(gallery.into_svg().as_bytes()))?;
        }
    }
    table.finish()
}

fn in_order<T: Ord>(choices: &mut Vec<T>) {
    choices.sort();
    choices.dedup();
}

impl Arguments {
    fn chosen_cases(&self) -> Result<Vec<&'static Case>> {
        let can_run = |case: &&Case| self.data.is_some() || !case.needs_data();
        if self.cases.is_empty() {
            return Ok(CASES.iter().filter(can_run).collect());
        }
        let named = CASES.iter().filter(|case| self.cases.iter().any(|name| name == case.name));
        match named.clone().find(|case| !can_run(case)) {
            Some(Case { name, sources, .. }) => Err(wrong_call(format!(
                "{name} needs --data, with the folder that holds {}",
                sources[0].file
            ))),
            None => Ok(named.collect()),
        }
    }

    fn plot_of(&self, case: &Case) -> Option<PathBuf> {
        self.plots.as_ref().map(|folder| folder.join(format!("{}.svg", case.name)))
    }
}

/// Prints each case as soon as it is done, and keeps the score.
struct Table {
    /// Held back until there is a row, so that a wrong call prints no result.
    heading: String,
    passed: usize,
    failed: usize,
}

impl Table {
    fn on(device: &str) -> Self {
        Self { heading: format!("On {device}\n\n{}", Check::heading()), passed: 0, failed: 0 }
    }

    fn add(&mut self, title: &str, outcome: &Outcome) -> Result<()> {
        let count =
            |verdict| outcome.checks.iter().filter(|check| check.verdict() == verdict).count();
        self.passed += count(Verdict::Pass);
        self.failed += count(Verdict::Fail);
        let rows: String = outcome.checks.iter().map(Check::row).collect();
        self.print(&format!("{title}, {} particles\n{rows}", outcome.particles))
    }

    fn add_failure(&mut self, title: &str, cause: &anyhow::Error) -> Result<()> {
        self.failed += 1;
        self.print(&format!("{title}\n  FAIL: {cause}\n"))
    }

    fn print(&mut self, lines: &str) -> Result<()> {
        print(&(std::mem::take(&mut self.heading) + lines))
    }

    fn finish(mut self) -> Result<()> {
        let (failed, all) = (self.failed, self.passed + self.failed);
        self.print(&format!("\n{} of {all} checks passed\n", self.passed))?;
        ensure!(failed == 0, "{failed} of {all} checks failed");
        Ok(())
    }
}
