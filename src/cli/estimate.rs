//! `sandbatch estimate`: whether the cluster takes a job, what it costs, and where and when it starts.

use clap::Args;
use serde_json::json;

use super::script::ScriptArguments;
use super::{Outcome, Setting, forecast, print};
use crate::advice::forecast::wait_in_words;
use crate::advice::usage::{format_energy, format_grams};
use crate::advice::{Figures, SettingSource, Start, holdings, reason_in_words};
use crate::api::{Diagnostic, Estimate, answer, assumptions};
use crate::sim::Load;
use crate::units::{MINUTE, Tres, format_duration_words};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    forecast: forecast::Arguments,
    #[command(flatten)]
    script: ScriptArguments,
}

pub fn run(arguments: &Arguments, setting: &Setting) -> Outcome {
    let world = setting.world()?;
    let load = setting.load(world.simulation().site());
    let mut script = arguments.script.read(world.persona())?;
    let asked = arguments.forecast.read(&script.question, world.simulation())?;
    let answer = answer(&asked.present, &script.question, script.encoding.take());
    let (accepted, figures) = (answer.accepted, answer.figures.as_ref());
    let more = asked.answer(figures, setting)?;
    print(&if arguments.script.json {
        let diagnostics =
            Diagnostic::all(&script.question.file_name, &script.question.script, &answer.diagnostics);
        let mut json = json!(Estimate::of(accepted, diagnostics, figures, load));
        more.add_to_json(&mut json);
        format!("{json:#}\n")
    } else {
        let verdict =
            if accepted { "ACCEPTED\n" } else { "REFUSED: Slurm would not take this script as it is.\n" };
        let details = figures.map(|figures| in_words(figures, &more, load)).unwrap_or_default();
        script.diagnostics_in_words(&answer.diagnostics) + verdict + &details + &more.in_words()
    })?;
    Ok(u8::from(!accepted))
}

fn in_words(figures: &Figures, more: &forecast::Answer, load: Load) -> String {
    let site = figures.site();
    let (unit, allocation) = (&site.about.billing.unit, &figures.allocation);
    let mut lines = vec![match figures.cost() {
        Some(cost) => format!(
            "Cost      up to {cost:.2} {unit}, at the limit of {}",
            format_duration_words(figures.time_limit)
        ),
        None => "Cost      without a ceiling, as the job has no time limit".into(),
    }];
    let mut detail = |text: String| lines.push(format!("          {text}"));
    if let Some(length) = figures.expected_run_time() {
        detail(format!(
            "{:.2} {unit} for the expected {}",
            figures.cost_for(length),
            format_duration_words(length)
        ));
    }
    if let Some(total) = figures.total_cost().filter(|_| figures.tasks > 1) {
        detail(format!("up to {total:.2} {unit} for all {} tasks", figures.tasks));
    }
    let name = |resource: &Tres| match resource {
        Tres::Cpu => "CPUs".into(),
        Tres::Memory => "memory".into(),
        Tres::Gpu => "GPUs".into(),
        Tres::GpuOfType(kind) => format!("{kind} GPUs"),
        other => other.to_string(),
    };
    let items = figures.bill.items.iter().filter(|item| item.rate > 0.0);
    let items: Vec<String> = items.map(|item| format!("{} {:.2}", name(&item.resource), item.rate)).collect();
    detail(match figures.rental {
        Some(rental) => format!(
            "{:.2} an hour for whole instances, {:.2} while they boot and {:.2} while they idle afterwards",
            figures.bill.rate, rental.boot_cost, rental.idle_cost
        ),
        None => format!(
            "{:.2} an hour: {} (Slurm shows billing={})",
            figures.bill.rate,
            items.join(" + "),
            figures.bill.whole_units()
        ),
    });
    site.about.billing.weights_date.iter().for_each(|date| detail(format!("Weights as of {date}")));
    detail(site.about.billing.meaning.clone());

    let energy = figures.expected_energy();
    lines.push(format!(
        "Energy    about {} and {} of CO₂e, simulated",
        format_energy(energy.joules),
        format_grams(energy.grams)
    ));
    lines.push(format!("Start     {}", start_in_words(figures)));
    if let Some(place) = figures.place {
        lines.push(format!(
            "Queue     place {} of {}, with priority {}",
            place.position,
            place.length,
            figures.priority.total()
        ));
    }
    let partition = &site.partition(allocation.partition).name;
    lines.push(format!(
        "Runs on   {} in {partition}, with {}",
        allocation.host_list(site),
        holdings(allocation)
    ));
    lines.extend(more.outlook());
    lines.push("\nThe request".into());
    for setting in &figures.settings {
        let source = match setting.source {
            SettingSource::Script => "",
            SettingSource::CommandLine => " (from the command line)",
            SettingSource::Default => " (default)",
            SettingSource::AssumedDefault(_) => " (assumed default)",
        };
        lines.push(format!("    {:<15}{}{source}", setting.label, setting.value));
    }
    let assumptions = assumptions(figures, load);
    lines.extend((!assumptions.is_empty()).then(|| "\nAssumed".into()));
    lines.extend(assumptions.iter().map(|sentence| format!("    {sentence}")));
    lines.join("\n") + "\n"
}

fn start_in_words(figures: &Figures) -> String {
    match figures.start {
        Start::Now => "at once".into(),
        Start::Predicted(wait) => {
            let range =
                figures.forecast.as_ref().map(|forecast| forecast.start).filter(|start| start.is_wide());
            let range = range.map(|range| format!(" ({} in 8 futures out of 10)", range.in_words()));
            let median =
                if wait < MINUTE { "at once".into() } else { format!("in about {}", wait_in_words(wait)) };
            median + &range.unwrap_or_default()
        }
        Start::ByLimits(wait) => format!("in {}, going by time limits", format_duration_words(wait)),
        Start::Unknown(_) => {
            format!(
                "not known. {}",
                reason_in_words(figures.trial.simulation.controller(), figures.trial.job())
            )
        }
    }
}
