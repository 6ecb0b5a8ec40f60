//! The panels that only show what a real dashboard offers. They stay folded, and say so.

use yew::prelude::*;

use super::chart::{Series, Unit};
use super::metrics::Charts;
use crate::advice::usage::{Frame, Panel, memory_graph, time_graph};
use crate::commands::Cluster;
use crate::commands::metering::{Curve, MEMORY_ACTIVITY};
use crate::ui::components::Disclosure;
use crate::units::{format_duration_words, format_memory_words};

/// Typical proportions, which no program here really has.
const CACHE_HIT_PERCENT: f64 = 92.0;
const SM_ACTIVITY: f64 = 0.85;
const SM_OCCUPANCY: f64 = 0.4;
const TENSOR_ACTIVITY: f64 = 0.35;

pub fn disclosures(charts: &Charts, cluster: &Cluster) -> Html {
    let optional = |title: &'static str, panel: Panel, content: &dyn Fn() -> Html| {
        let absence = charts.absence(panel);
        let summary = if absence.is_some() { "not available for this job" } else { "an example" };
        html! { <Disclosure {title} {summary}>{ absence.unwrap_or_else(content) }</Disclosure> }
    };
    html! {
        <>
            <Disclosure title="CPU cache" summary="an example">{ cache(charts) }</Disclosure>
            { optional("GPU profiling", Panel::GpuProfiling, &|| gpu_profiling(charts)) }
            { optional("Flame graph", Panel::FlameGraph, &|| flame_graphs(charts, cluster)) }
        </>
    }
}

fn cache(charts: &Charts) -> Html {
    let busy = charts.usage.curve(|run| run.on_nodes(|node| &node.busy_cpus));
    let share = |percent: f64| busy.map(|cpus| if cpus > 0.0 { percent } else { 0.0 });
    let series = vec![
        Series::first("Hits", share(CACHE_HIT_PERCENT)),
        Series::second("Misses", share(100.0 - CACHE_HIT_PERCENT)),
    ];
    html! {
        <>
            <p class="small-print">{ "This is an example: the proportion is fixed, and says nothing of your program. On a real cluster, many misses mean that it waits for memory." }</p>
            { charts.chart("Cache accesses", Unit::Percent, series) }
        </>
    }
}

fn gpu_profiling(charts: &Charts) -> Html {
    let busy = charts.usage.curve(|run| {
        let profiled = || run.gpus.iter().filter(|gpu| Panel::GpuProfiling.covers_gpu(charts.site, gpu));
        let count = profiled().count() as f64;
        Curve::sum(profiled().map(|gpu| &gpu.utilisation)).map(|sum| sum / count)
    });
    let part = |share: f64| busy.map(|percent| percent * share);
    let cores =
        vec![Series::first("Activity", part(SM_ACTIVITY)), Series::second("Occupancy", part(SM_OCCUPANCY))];
    let pipes = vec![
        Series::first("Tensor cores", part(TENSOR_ACTIVITY)),
        Series::second("Memory", part(MEMORY_ACTIVITY)),
    ];
    html! {
        <>
            <p class="small-print">{ "This is an example: fixed shares of the GPUs’ use. On a real cluster it shows whether a busy GPU is doing much." }</p>
            <div class="usage-charts">
                { charts.chart("Streaming multiprocessors", Unit::Percent, cores) }
                { charts.chart("Pipelines", Unit::Percent, pipes) }
            </div>
        </>
    }
}

fn flame_graphs(charts: &Charts, cluster: &Cluster) -> Html {
    let graph = |title: &'static str, root: Frame, amount: fn(u64) -> String| {
        html! {
            if root.weight > 0 {
                <figure class="usage-chart">
                    <figcaption><strong>{ title }</strong></figcaption>
                    <ul class="flame">{ frame(&root, root.weight, amount) }</ul>
                </figure>
            }
        }
    };
    html! {
        <>
            <p class="small-print">{ "This is an example, drawn from where the simulated script spent its time. A real one goes on down into your program’s functions." }</p>
            { graph("Time", time_graph(cluster, charts.usage), |seconds| format_duration_words(seconds as i64)) }
            { graph("Each program’s peak memory, added up", memory_graph(cluster, charts.usage), format_memory_words) }
        </>
    }
}

fn frame(own: &Frame, whole: u64, amount: fn(u64) -> String) -> Html {
    let size = amount(own.weight);
    html! {
        <li style={format!("width:{:.2}%", 100.0 * own.weight as f64 / whole as f64)}>
            <p tabindex="0" title={format!("{} ({size})", own.name)}><code>{ &own.name }</code>{ " " }<span>{ size }</span></p>
            if !own.children.is_empty() {
                <ul>{ for own.children.iter().map(|child| frame(child, own.weight, amount)) }</ul>
            }
        </li>
    }
}
