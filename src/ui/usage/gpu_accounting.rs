//! The GPU accounting tab: the figures that `bhist` and `bacct` print.

use yew::prelude::*;

use crate::advice::usage::format_energy;
use crate::commands::metering::{GpuUsage, JobUsage, MEMORY_ACTIVITY};
use crate::site::Site;
use crate::ui::components::{Card, Column, Row, assumed, table};
use crate::units::{format_memory_words, format_number};

pub fn card(site: &Site, usage: &JobUsage) -> Html {
    let gpus =
        usage.runs.iter().enumerate().flat_map(|(run, used)| used.gpus.iter().map(move |gpu| (run, gpu)));
    let gpus: Vec<(usize, &GpuUsage)> = gpus.collect();
    if gpus.is_empty() {
        let why =
            if usage.has_gpus() { "It has not run, so its GPUs have no figures." } else { "Not a GPU job." };
        return html! { <Card title="GPU accounting"><p class="card-section">{ why }</p></Card> };
    }
    let spread = |[mean, most, least]: [u64; 3]| {
        html! { <>{ format!("{mean}%") }if least < most { <span class="faint">{ format!(" ({least} to {most})") }</span> }</> }
    };
    let row = |&(run, gpu): &(usize, &GpuUsage)| {
        let figures = gpu.figures();
        let run = if usage.runs.len() > 1 { format!("Run {}: ", run + 1) } else { String::new() };
        let capacity = gpu.capacity.map(|size| format!(" of {}", format_memory_words(size)));
        let cells = vec![
            format!("{run}{} GPU {}", site.node(gpu.node).name, gpu.index).into(),
            site.gpu_label(gpu.kind).into(),
            format!("{} s", format_number(figures.seconds as u64)).into(),
            format!("{} J", format_number(figures.joules)).into(),
            spread(figures.sm),
            spread(figures.memory_activity),
            html! { <>{ format_memory_words(figures.peak_memory) }<span class="faint">{ capacity }</span></> },
        ];
        Row { cells, is_mine: false }
    };
    let numbers =
        ["Time", "Energy", "SM utilisation", "Memory utilisation", "Peak memory"].map(Column::Number);
    let columns = [&["GPU", "Model"].map(Column::Text)[..], &numbers[..]].concat();
    let joules: u64 = gpus.iter().map(|(_, gpu)| gpu.figures().joules).sum();
    let so_far = if usage.job.is_finished() { "" } else { " so far" };
    let total = format!(
        "GPU energy consumed{so_far}: {} J, or {}",
        format_number(joules),
        format_energy(joules as f64)
    );
    let activity = format!(
        "No #SIM key states it, so it is taken to be {:.0}% of SM utilisation.",
        100.0 * MEMORY_ACTIVITY
    );
    let id = usage.command_id();
    html! {
        <Card title="GPU accounting" actions={html! { <span class="faint">{ total }</span> }}>
            { table("Each GPU’s figures", &columns, gpus.iter().map(row).collect()) }
            <p class="card-section small-print usage-footnote">
                { "Memory utilisation is how busy a card’s memory was, not how full" }{ assumed(&activity) }
                { ". In the terminal, " }<code>{ format!("bhist -a -l -gpu {id}") }</code>{ " and " }
                <code>{ format!("bacct -l {id}") }</code>{ " print these figures in LSF’s layout." }
            </p>
        </Card>
    }
}
