//! A job's first tab. What helps to size the job comes first.

use std::ops::Range;

use yew::prelude::*;

use super::chart::{Series, Unit, UsageChart};
use super::totals::tiles;
use super::{examples, history, sizing};
use crate::advice::reason_in_words;
use crate::advice::usage::{GpuGroup, Panel, format_energy, gpu_groups};
use crate::commands::metering::{Curve, JobUsage, efficiency_report};
use crate::site::{Site, Subject};
use crate::ui::components::{Card, Disclosure, Same, Tone, assumed, callout, prose};
use crate::ui::state::use_store;
use crate::units::Time;

#[derive(PartialEq, Properties)]
pub struct MetricsProps {
    pub usage: Same<JobUsage>,
}

/// What the charts of one job have in common.
pub struct Charts<'a> {
    pub site: &'a Site,
    pub usage: &'a JobUsage,
    times: Range<Time>,
}

#[component]
pub fn Metrics(MetricsProps { usage: Same(usage) }: &MetricsProps) -> Html {
    let store = use_store();
    let (site, job) = (&**store.simulation().site(), &usage.job);
    let (Some(first), Some(last)) = (usage.runs.first(), usage.runs.last()) else {
        let why = job.is_pending().then(|| reason_in_words(store.simulation().controller(), job));
        return callout(Tone::Info, html! { <p>{ "It has not run, so it has used nothing. " }{ why }</p> });
    };
    let charts = Charts { site, usage, times: first.times.start..last.times.end.max(first.times.start + 1) };
    html! {
        <>
            { tiles(site, &usage.totals()) }
            { sizing::card(&store, job) }
            { charts.host() }
            { charts.gpus() }
            { charts.traffic() }
            { history::card(site, usage) }
            <Card title="More detail">
                <Disclosure title={format!("seff {}", usage.command_id())} summary="as the terminal prints it">
                    <pre class="verbatim">{ efficiency_report(site, usage) }</pre>
                </Disclosure>
                { examples::disclosures(&charts, store.world.cluster()) }
            </Card>
        </>
    }
}

impl Charts<'_> {
    pub fn chart(&self, title: &str, unit: Unit, series: Vec<Series>) -> Html {
        html! { <UsageChart title={title.to_owned()} {unit} times={self.times.clone()} {series} /> }
    }

    /// Why the job lacks a panel, if it does.
    pub fn absence(&self, panel: Panel) -> Option<Html> {
        let reason = panel.absence(self.site, self.usage)?;
        let is_by_system = !panel.rule(self.site).operating_systems.is_empty();
        let doubt = self.site.about.assumed(Subject::OperatingSystem, "").filter(|_| is_by_system);
        Some(html! { <p class="faint">{ prose(&reason) }{ doubt.map(assumed) }</p> })
    }

    fn host(&self) -> Html {
        let usage = self.usage;
        let cpus = vec![
            Series::first("Busy", usage.curve(|run| run.on_nodes(|node| &node.busy_cpus))),
            Series::limit("Held", usage.curve(|run| run.level(run.allocation.resources.cpus.into()))),
        ];
        let memory = vec![
            Series::first("Used", usage.curve(|run| run.fullest_node().memory.clone())),
            Series::limit("Limit", usage.curve(|run| run.level(run.fullest_node().share.memory as f64))),
        ];
        let power = vec![
            Series::first("In all", usage.curve(|run| run.power.clone())),
            Series::second("GPUs", usage.curve(|run| Curve::sum(run.gpus.iter().map(|gpu| &gpu.power)))),
        ];
        let has_nodes = usage.runs.iter().any(|run| run.nodes.len() > 1);
        let actions = html! { <span class="faint">{ format!("{} under the power curve", format_energy(usage.totals().joules)) }</span> };
        html! {
            <Card title="CPU, memory and power" {actions}>
                <div class="card-section usage-charts">
                    { self.chart("CPU", Unit::Cpus, cpus) }
                    { self.chart(if has_nodes { "Memory of the fullest node" } else { "Memory" }, Unit::Megabytes, memory) }
                    { self.chart("Power", Unit::Watts, power) }
                </div>
            </Card>
        }
    }

    fn gpus(&self) -> Html {
        let groups = gpu_groups(self.site, self.usage);
        let section = |group: GpuGroup| {
            let each = if group.count > 1 { format!(", each of {}", group.count) } else { String::new() };
            let memory = vec![Series::first("Used", group.memory), Series::limit("Card", group.capacity)];
            let power = vec![Series::first("Drawn", group.power), Series::limit("Rated", group.most_power)];
            html! {
                <div class="card-section stack">
                    <h3>{ &group.name }{ " " }<span class="faint">{ &group.model }{ each }</span></h3>
                    <div class="usage-charts">
                        { self.chart("GPU use", Unit::Percent, vec![Series::first("Busy", group.utilisation)]) }
                        { self.chart("GPU memory", Unit::Megabytes, memory) }
                        { self.chart("GPU power", Unit::Watts, power) }
                    </div>
                </div>
            }
        };
        html! { if !groups.is_empty() { <Card title="GPUs">{ for groups.into_iter().map(section) }</Card> } }
    }

    fn traffic(&self) -> Html {
        let content = self.absence(Panel::Io).unwrap_or_else(|| {
            let (site, usage) = (self.site, self.usage);
            let (reading, writing) = (usage.traffic(site, |node| &node.reading), usage.traffic(site, |node| &node.writing));
            let unseen = Panel::Io.uncovered_nodes(site, usage);
            let disk = vec![Series::first("Read", reading.clone()), Series::second("Written", writing.clone())];
            let network = vec![Series::first("Received", reading), Series::second("Sent", writing)];
            html! {
                <>
                    <div class="usage-charts">
                        { self.chart("Storage I/O", Unit::MegabytesPerSecond, disk) }
                        { self.chart("Network", Unit::MegabytesPerSecond, network) }
                    </div>
                    <p class="small-print">
                        { prose("These follow `#SIM reads=` and `writes=`. Only traffic to shared storage crosses the network here.") }
                        if !unseen.is_empty() { { format!(" Nothing is collected on {unseen}.") } }
                    </p>
                </>
            }
        });
        html! { <Card title="I/O and network"><div class="card-section stack">{ content }</div></Card> }
    }
}
