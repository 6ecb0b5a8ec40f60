//! The large figures above a week's jobs, or one job's charts.

use yew::prelude::*;

use crate::advice::usage::{format_energy, format_grams};
use crate::commands::metering::{JobUsage, Portion, Totals};
use crate::site::Site;
use crate::ui::components::{assumed, meter, simulated};
use crate::units::format_cost;

pub fn tiles(site: &Site, totals: &Totals) -> Html {
    let (energy, grams) = (format_energy(totals.joules), format_grams(totals.grams));
    let (cost, hours) = (format_cost(totals.cost), format_cost(totals.gpu_hours()));
    let sums = [
        ("Cost", (cost.as_str(), site.about.billing.unit.as_str())),
        ("GPU hours", (hours.as_str(), "")),
        ("Energy", energy.split_once(' ').unwrap_or_default()),
        ("Emissions, in CO₂e", grams.split_once(' ').unwrap_or_default()),
    ];
    let means = [
        ("Mean CPU use", totals.cpu),
        ("Mean memory", totals.memory),
        ("Mean GPU use", totals.gpu),
        ("Mean GPU memory", totals.gpu_memory),
    ];
    html! {
        <section class="card usage-totals" aria-label="Totals">
            for (name, (number, unit)) in sums {
                <p><span>{ name }</span><strong>{ number }</strong>{ " " }{ unit }</p>
            }
            for (name, portion) in means {
                <p class="mean"><span>{ name }</span><strong>{ percent(portion) }</strong>{ meter(portion.percent().unwrap_or(0.0) / 100.0) }</p>
            }
        </section>
    }
}

pub fn percent(portion: Portion) -> String {
    portion.percent().map_or("–".into(), |percent| format!("{percent:.0}%"))
}

pub fn simulated_mark(site: &Site) -> Html {
    simulated(&format!("Usage follows from each script's #SIM lines. {}", site.about.energy.method()))
}

/// Nothing for a job whose usage is all stated.
pub fn assumed_mark(site: &Site, usage: &JobUsage) -> Html {
    let names = usage.assumed_names().join(", ");
    let figures = (!names.is_empty()).then(|| format!("No #SIM line states this job's {names}."));
    let power = usage.runs.iter().flat_map(|run| &run.gpus).find_map(|gpu| site.assumed_gpu_power(gpu.kind));
    let why: Vec<String> = figures.into_iter().chain(power).collect();
    if why.is_empty() { Html::default() } else { assumed(&why.join(" ")) }
}
