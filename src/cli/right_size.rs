//! `sandbatch right-size`: what to ask for, from what a real job used.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::files::{read_file, read_text};
use super::{Outcome, Setting, print};
use crate::advice::sizing::{Finding, Sizing, apply_changes, read_pasted};
use crate::api::to_hundredths;
use crate::input::limits;
use crate::request::{clean, decode, read_script};
use crate::site::Site;

#[derive(Args)]
pub struct Arguments {
    /// What `seff JOBID` or `sacct -P` printed, or - for standard input
    file: PathBuf,
    /// The job's script, which tells its tasks and its partition
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Write the advice into that script
    #[arg(long, requires = "script")]
    fix: bool,
    /// Price the job as in this partition of the site
    #[arg(long, value_name = "NAME")]
    partition: Option<String>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, setting: &Setting) -> Outcome {
    let site = setting.site()?;
    if let Some(name) = arguments.partition.as_ref().filter(|name| site.partition_named(name).is_none()) {
        return Err(format!("the site has no partition {name}"));
    }
    let pasted = read_text(&arguments.file, limits::PASTED)?;
    let mut jobs =
        read_pasted(&pasted).map_err(|reason| format!("{}: {reason}", arguments.file.display()))?;
    let script = arguments.script.as_ref().map(|path| read_file(path, limits::SCRIPT)).transpose()?;
    let script = script.map(|bytes| decode(&bytes));
    let request = script.as_ref().map(|script| read_script(&clean(&script.text).text, &[], 0).request);
    for job in &mut jobs {
        if let Some(request) = &request {
            job.complete_from(request);
            job.time_limit = job.time_limit.or(request.time_limit);
        }
        let written = request.as_ref().and_then(|request| request.partition.clone());
        job.partition = arguments.partition.clone().or(job.partition.take()).or(written);
    }
    let sizings: Vec<Sizing> = jobs.into_iter().map(|job| Sizing::of(&site, job)).collect();

    if let Some((path, script)) = arguments.script.as_ref().zip(script).filter(|_| arguments.fix) {
        let name = path.display();
        let [sizing] = &sizings[..] else {
            return Err(format!("--fix needs the usage of one job or array, and this has {}", sizings.len()));
        };
        if path.as_os_str() == "-" || script.diagnostic.is_some() {
            return Err(format!("--fix needs a file in UTF-8, and {name} is not one"));
        }
        let fixed = apply_changes(&script.text, &sizing.changes);
        std::fs::write(path, fixed).map_err(|error| format!("cannot write {name}: {error}"))?;
    }
    print(&if arguments.json {
        format!("{:#}\n", json!({ "jobs": sizings.iter().map(in_json).collect::<Value>() }))
    } else {
        let titled = |sizing: &Sizing| {
            format!(
                "{}\n{}",
                format!("Job {} {}", sizing.job.id, sizing.job.name).trim_end(),
                in_words(sizing, &site)
            )
        };
        sizings.iter().map(titled).collect::<Vec<_>>().join("\n")
    })?;
    Ok(0)
}

pub fn in_json(sizing: &Sizing) -> Value {
    let resource = |finding: &Finding| {
        let used = finding.used.as_ref().ok();
        json!({
            "resource": finding.resource.to_lowercase(),
            "percent_used": used.and_then(|used| used.share).map(|share| to_hundredths(100.0 * share)),
            "wasted_cost": used.and_then(|used| used.waste_cost).map(to_hundredths),
            "unknown_because": finding.used.as_ref().err(),
        })
    };
    json!({
        "job_id": sizing.job.id,
        "partition": sizing.job.partition,
        "cost": sizing.cost.map(to_hundredths),
        "wasted_cost": sizing.waste_cost().map(to_hundredths),
        "cost_after": sizing.cost_after.map(to_hundredths),
        "directives": sizing.directives(),
        "resources": sizing.findings.iter().map(resource).collect::<Value>(),
        "notes": sizing.notes,
    })
}

pub fn in_words(sizing: &Sizing, site: &Site) -> String {
    let unit = &site.about.billing.unit;
    let line = |Finding { resource, asked, used }: &Finding| {
        let usage = used.as_ref().map_or_else(String::clone, |used| {
            let percent = used.share.map(|share| format!(" ({:.0}%)", 100.0 * share)).unwrap_or_default();
            let waste =
                if used.waste.is_empty() { String::new() } else { format!("; {} unused", used.waste) };
            let cost = used
                .waste_cost
                .filter(|&cost| cost > 0.0)
                .map(|cost| format!(", for {cost:.2} {unit}"))
                .unwrap_or_default();
            format!("{}{percent}{waste}{cost}", used.amount)
        });
        format!("    {resource:<8}{asked:<15} {usage}\n")
    };
    let mut text = format!("    {:8}{:15} Used\n", "", "Asked for");
    text.extend(sizing.findings.iter().map(line));
    text += &format!("{}\n", sizing.verdict(unit, |cost| format!("{cost:.2}")));
    text.extend(sizing.directives().iter().map(|directive| format!("    {directive}\n")));
    text.extend(sizing.notes.iter().map(|note| format!("{note}\n")));
    text
}
