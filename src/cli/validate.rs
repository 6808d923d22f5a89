//! `millrace validate`: the cases with known answers, on this device.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::laws;
use super::outcome::{print, wrong_call};
use super::progress::Progress;
use crate::compute::Context;
use crate::display::choose_device;
use crate::files::atomic::write_atomically;
use crate::results::{FileKind, check_writable};
use crate::scene::{Method, Scene, Setting, Solver};
use crate::sim;
use crate::validation::{
    CASES, Case, Check, Laboratory, Outcome, Plots, Resolution, Trial, Verdict, method_name,
    millimetres,
};

const EXAMPLES: &str = "\
Examples:
  millrace validate
  millrace validate sloshing --solver flip,dfsph --resolution coarse,medium --plots plots
  millrace validate cylinder --spacing 0.008
  millrace validate --data measurements --resolution target
  millrace validate --set solver.smoothing=0.2
  millrace validate laws --scenes 100";

/// Given in place of a case's name, this runs the laws.
const LAWS: &str = "laws";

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
    /// The method, or several with commas between them
    #[arg(long, value_delimiter = ',', default_value = Method::Flip.name(), value_parser = methods())]
    solver: Vec<Method>,
    /// How fine the particles are, or several with commas
    #[arg(long, value_delimiter = ',', default_value = "coarse")]
    resolution: Vec<Resolution>,
    /// A spacing in metres instead, or several. A case takes the nearest that makes whole layers
    #[arg(long, value_name = "METRES", value_delimiter = ',', value_parser = spacing, conflicts_with = "resolution")]
    spacing: Vec<f64>,
    /// Try a solver setting of your own on every case, such as solver.smoothing=0.2; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = solver_setting)]
    set: Vec<Setting>,
    /// Draw each case into this folder, as CASE.svg
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// For laws: how many random scenes to try
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    scenes: u32,
    /// For laws: the seed of the first. With -v each scene is printed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// For laws: scenes of pastes, sand and what melts, with heat and salt
    #[arg(long)]
    materials: bool,
}

fn case_names() -> PossibleValuesParser {
    let laws = PossibleValue::new(LAWS).help("Laws that every scene must obey, on random ones");
    let cases = CASES.iter().map(|case| PossibleValue::new(case.name).help(case.about));
    PossibleValuesParser::new(cases.chain([laws]))
}

fn methods() -> impl TypedValueParser<Value = Method> {
    const METHODS: [Method; 3] = [Method::Flip, Method::Dfsph, Method::Wcsph];
    let named = |name: String| METHODS.into_iter().find(|it| it.name() == name).ok_or("unknown");
    PossibleValuesParser::new(METHODS.map(Method::name)).try_map(named)
}

fn spacing(typed: &str) -> Result<f64, &'static str> {
    let metres = typed.parse().ok().filter(|metres| (1e-6..=1000.0).contains(metres));
    metres.ok_or("it must be a number of metres from 1e-6 to 1000, such as 0.01")
}

fn solver_setting(typed: &str) -> Result<Setting, String> {
    let setting = typed.parse::<Setting>().map_err(|error| error.to_string())?;
    match typed.split(['.', '=']).map(str::trim).collect::<Vec<_>>()[..] {
        ["solver", "method", ..] => Err("--solver chooses the method".into()),
        ["solver", _, _, ..] if !typed.contains('{') => Ok(setting),
        _ => Err("only solver.KEY can be set, since any other key would change the answers".into()),
    }
}

/// A method with the user's settings. They are applied to an empty scene, because `Scene::apply`
/// rounds the scene's other numbers as a file would.
fn solver_with(method: Method, settings: &[Setting]) -> Result<Solver> {
    let mut scene = Scene::new([1.0; 3]);
    scene.solver.method = method;
    scene.apply(settings)?;
    Ok(scene.solver)
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    arguments.solver.sort_by_key(|method| method.name());
    arguments.solver.dedup();
    if arguments.cases.iter().any(|name| name == LAWS) {
        return try_laws(&arguments);
    }
    let cases = arguments.chosen_cases()?;
    let solvers: Vec<_> = arguments
        .solver
        .iter()
        .map(|&it| solver_with(it, &arguments.set))
        .collect::<Result<_>>()?;
    let spacings: Vec<_> =
        cases.iter().map(|case| arguments.spacings_of(case)).collect::<Result<_>>()?;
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
        .try_for_each(|path| check_writable(&path, FileKind::Plot))?;
    let context = Context::new(&choose_device(arguments.device.as_deref())?)?;

    let mut table = Table::on(context.device().name());
    for (case, spacings) in cases.into_iter().zip(spacings) {
        let mut plots = Plots::default();
        for solver in &solvers {
            for &spacing in &spacings {
                // The bar starts after the first step, so that the time left doesn't count the
                // kernels' build.
                let progress = RefCell::new((None, 0.0));
                let outcome = (case.run)(&Trial {
                    context: &context,
                    solver,
                    spacing,
                    laboratory: &laboratory,
                    on_step: &|seconds| {
                        let (bar, done) = &mut *progress.borrow_mut();
                        *done += seconds / case.seconds;
                        bar.get_or_insert_with(Progress::start).show(*done, || case.name.into());
                    },
                });
                drop(progress);
                let title = title(case, solver.method, spacing);
                match outcome {
                    Ok(outcome) => {
                        table.add(&title, &outcome)?;
                        plots.add(solver.method, spacing, outcome.figures);
                    }
                    Err(error) => match error.downcast_ref() {
                        Some(sim::Error::Unstable { .. }) => table.add_failure(&title, &error)?,
                        Some(sim::Error::Unsupported { .. }) => {
                            tracing::info!("{title} is left out: {error}")
                        }
                        _ => return Err(error.context(title)),
                    },
                }
            }
        }
        if let Some(path) = arguments.plot_of(case) {
            write_atomically(&path, |out| out.write_all(plots.into_svg().as_bytes()))?;
        }
    }
    table.finish()
}

fn try_laws(arguments: &Arguments) -> Result<()> {
    let Arguments {
        cases,
        solver,
        spacing,
        resolution,
        plots,
        data,
        set,
        scenes,
        seed,
        materials,
        device,
    } = arguments;
    let is_sized = !spacing.is_empty() || resolution[..] != [Resolution::Coarse];
    if cases.len() > 1
        || is_sized
        || plots.is_some()
        || data.is_some()
        || solver.iter().any(|it| it.is_sph())
    {
        return Err(wrong_call(
            "laws runs by itself and with FLIP, and takes only --scenes, --seed, --materials, --set and --device",
        ));
    }
    let trial = Trial {
        solver: &solver_with(Method::Flip, set)?,
        context: &Context::new(&choose_device(device.as_deref())?)?,
        spacing: f64::NAN,
        laboratory: &Laboratory::default(),
        on_step: &|_| (),
    };
    laws::run(&trial, u64::from(*seed)..u64::from(*seed) + u64::from(*scenes), *materials)
}

fn title(case: &Case, method: Method, spacing: f64) -> String {
    let title = format!("{}, {}, {}", case.name, method_name(method), millimetres(spacing));
    match case.spacings(Resolution::Target)[0] {
        target if spacing > target => format!("{title} (targets are for {})", millimetres(target)),
        _ => title,
    }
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

    /// The spacings that a case runs at, with the coarsest first.
    fn spacings_of(&self, case: &Case) -> Result<Vec<f64>> {
        let near = |&wanted: &f64| {
            case.spacing_near(wanted).ok_or_else(|| {
                let (name, coarse) = (case.name, case.spacings(Resolution::Coarse)[0]);
                wrong_call(format!("--spacing {wanted} is too coarse for {name}: try {coarse:.4}"))
            })
        };
        let mut spacings: Vec<_> = if self.spacing.is_empty() {
            self.resolution.iter().flat_map(|&resolution| case.spacings(resolution)).collect()
        } else {
            self.spacing.iter().map(near).collect::<Result<_>>()?
        };
        spacings.sort_by(|a, b| b.total_cmp(a));
        spacings.dedup();
        Ok(spacings)
    }

    fn plot_of(&self, case: &Case) -> Option<PathBuf> {
        self.plots.as_ref().map(|folder| folder.join(format!("{}.svg", case.name)))
    }
}

/// Prints each case as soon as it is done, and keeps the score.
struct Table {
    /// It is held back until there is a row, so that a wrong call prints no result.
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

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    fn chosen(call: &[&str]) -> Vec<&'static Case> {
        let matches = Arguments::augment_args(Command::new("validate")).get_matches_from(call);
        Arguments::from_arg_matches(&matches).unwrap().chosen_cases().unwrap()
    }

    #[test]
    fn without_a_name_every_case_runs_that_there_is_data_for() {
        let without_data = chosen(&["validate"]);
        assert_eq!(without_data.len(), 36, "add a new case to tests/cli/validate.rs too");
        assert!(without_data.iter().all(|case| !case.needs_data()));
        assert_eq!(chosen(&["validate", "--data", "folder"]).len(), CASES.len());
    }
}
