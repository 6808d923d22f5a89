//! `millrace validate laws`: the laws that every scene must obey, on many random ones.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::outcome::print;
use super::progress::Progress;
use crate::validation::{Finding, Law, Trial, check_laws};

pub fn run(trial: &Trial, seeds: Range<u64>, with_materials: bool) -> Result<()> {
    let (mut found, mut progress) =
        (BTreeMap::<Law, Vec<(u64, Finding)>>::new(), Progress::start());
    let count = seeds.end - seeds.start;
    for (done, seed) in seeds.clone().enumerate() {
        progress.show(done as f64 / count as f64, || format!("seed {seed}"));
        for finding in check_laws(trial, seed, with_materials)
            .with_context(|| format!("the scene of seed {seed}"))?
        {
            tracing::debug!("seed {seed}: {finding:?}");
            found.entry(finding.law).or_default().push((seed, finding));
        }
    }
    drop(progress);

    let mut table = format!(
        "On {}, seeds {} to {}\n\n",
        trial.context.device().name(),
        seeds.start,
        seeds.end - 1
    );
    table += &columns(
        ["law", "allowed", "held", "tried", "median", "worst", "its seed"].map(String::from),
    );
    let mut broken = 0;
    for (law, findings) in &mut found {
        // Sorting by magnitude puts a NaN of either sign last, as the worst.
        findings.sort_by(|a, b| a.1.error.abs().total_cmp(&b.1.error.abs()));
        let ((name, allowed), tried) = (law.name_and_tolerance(), findings.len());
        let (held, (seed, worst)) =
            (findings.iter().filter(|it| it.1.holds()).count(), findings[tried - 1]);
        broken += usize::from(held < tried);
        let [allowed, median, worst] =
            [allowed, findings[tried / 2].1.error, worst.error].map(percent);
        let seed = if held < tried { seed.to_string() } else { "-".into() };
        table += &columns([
            name.into(),
            allowed,
            held.to_string(),
            tried.to_string(),
            median,
            worst,
            seed,
        ]);
    }
    print(&format!(
        "{table}\n{} of {} laws held in every scene\n",
        found.len() - broken,
        found.len()
    ))?;
    ensure!(broken == 0, "{broken} of {} laws were broken", found.len());
    Ok(())
}

fn percent(share: f64) -> String {
    if share.is_nan() { "none".into() } else { format!("{:.1} %", 100.0 * share) }
}

fn columns([law, allowed, held, tried, median, worst, seed]: [String; 7]) -> String {
    format!("  {law:34}  {allowed:>7}  {held:>5}  {tried:>5}  {median:>8}  {worst:>9}  {seed:>8}\n")
}
