//! `sandbatch tables`: a site's nodes, partitions and costs as Markdown, for its documentation.

use std::collections::BTreeSet;

use clap::{Args, ValueEnum};

use super::{Outcome, Setting, print};
use crate::advice::instance_assumptions;
use crate::site::{AccessList, NodeId, PartitionId, PartitionKind, Site, Subject};
use crate::units::{Tres, compress_hosts, format_duration_words};

#[derive(Args)]
pub struct Arguments {
    /// The tables to print, without headings [default: all three, with headings]
    #[arg(value_name = "TABLE")]
    tables: Vec<Kind>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    Nodes,
    Partitions,
    Costs,
}

pub fn run(arguments: &Arguments, setting: &Setting) -> Outcome {
    let site = setting.site()?;
    let table = |kind: &Kind| match kind {
        Kind::Nodes => nodes(&site),
        Kind::Partitions => partitions(&site),
        Kind::Costs => costs(&site),
    };
    let parts: Vec<String> = match &arguments.tables[..] {
        [] => Kind::value_variants().iter().map(|kind| format!("## {kind:?}\n\n{}", table(kind))).collect(),
        chosen => chosen.iter().map(table).collect(),
    };
    print(&parts.join("\n")).map(|()| 0)
}

fn nodes(site: &Site) -> String {
    let mut table = Table::new(site, &["Nodes", "CPUs:", "Memory (MB):", "GPUs", "GPU memory:"]);
    table.columns.extend(["Features", "Partitions"].map(String::from));
    for run in site.runs_of_like_nodes() {
        let (node, first) = (site.node(run[0]), &run[..1]);
        let partitions: Vec<&str> = site.partitions_of(run[0]).map(|id| &*site.partition(id).name).collect();
        let row = vec![
            hosts(site, &run) + &table.mark(Subject::Node, &node.name),
            node.cpus.to_string(),
            node.memory.to_string(),
            text(&site.describe_gpus(first)),
            site.describe_gpu_memory(first),
            code(&node.features.join(", ")),
            code(&partitions.join(", ")),
        ];
        table.rows.push(row);
    }
    table.finish("Figures are for one node.")
}

fn partitions(site: &Site) -> String {
    let columns = ["Partition", "Access", "GPUs", "GPU memory:", "Time limit:", "Nodes:", "Node list"];
    let mut table = Table::new(site, &columns);
    for id in site.partitions_by_kind() {
        let partition = site.partition(id);
        let mut name = code(&partition.name);
        if partition.is_default {
            name += &format!(" (default){}", table.mark(Subject::DefaultPartition, &partition.name));
        }
        let row = vec![
            name,
            access(site, id),
            text(&site.describe_gpus(&partition.nodes)),
            site.describe_gpu_memory(&partition.nodes),
            format_duration_words(partition.max_time),
            partition.nodes.len().to_string(),
            hosts(site, &partition.nodes) + &table.mark(Subject::NodeList, &partition.name),
        ];
        table.rows.push(row);
    }
    table.finish("")
}

fn access(site: &Site, id: PartitionId) -> String {
    let partition = site.partition(id);
    let who = match &partition.accounts {
        AccessList::Allow(accounts) => format!("Only {}", code(&accounts.join(", "))),
        _ if site.partition_kind(id) == PartitionKind::Risk => {
            format!("Open, but may be preempted ({} grace)", format_duration_words(site.grace_time(id)))
        }
        AccessList::Deny(accounts) => format!("All but {}", code(&accounts.join(", "))),
        _ => "Open".into(),
    };
    match &partition.qos_access {
        AccessList::Allow(names) => format!("{who}, with the QOS {}", code(&names.join(", "))),
        _ => who,
    }
}

/// A rented node has a price, and any other is charged for by its partition's weights.
fn costs(site: &Site) -> String {
    let is_rented = |id| site.instance_of(id).is_some();
    let prices = site.node_ids().any(is_rented).then(|| prices(site));
    let weights = (!site.node_ids().all(is_rented)).then(|| weights(site));
    prices.into_iter().chain(weights).collect::<Vec<_>>().join("\n")
}

fn prices(site: &Site) -> String {
    let mut table = Table::new(site, &["Nodes", "Instance type", "Price:"]);
    let ids: Vec<NodeId> = site.node_ids().collect();
    for run in ids.chunk_by(|&left, &right| site.node(left).instance == site.node(right).instance) {
        table.rows.extend(site.instance_of(run[0]).map(|instance| {
            let kind = code(&instance.kind) + if instance.spot { " (spot)" } else { "" };
            vec![hosts(site, run), kind, figure(instance.price)]
        }));
    }
    table.assumptions.extend(instance_assumptions(site));
    let billing = &site.about.billing;
    table.finish(&text(&format!("In {} an hour, for one node. {}", billing.unit, billing.meaning)))
}

/// It has a column for each resource that any partition charges for.
fn weights(site: &Site) -> String {
    let weight = |id, resource: &Tres| match &site.partition(id).billing_weights {
        none if none.is_empty() => (*resource == Tres::Cpu).then_some(1.0),
        weights if *resource == Tres::Memory => weights.get(resource).map(|weight| weight * 1024.0),
        weights => weights.get(resource).copied(),
    };
    let weighted = site.partitions.iter().flat_map(|partition| partition.billing_weights.keys());
    let mut resources: BTreeSet<&Tres> = weighted.chain([&Tres::Cpu]).collect();
    resources.retain(|resource| site.partition_ids().any(|id| weight(id, resource).is_some()));
    let mut table = Table::new(site, &["Partition"]);
    table.columns.extend(resources.iter().map(|resource| match resource {
        Tres::Cpu => "CPU:".into(),
        Tres::Memory => "GB of memory:".into(),
        Tres::Node => "Node:".into(),
        Tres::Gpu => "GPU:".into(),
        Tres::GpuOfType(kind) => format!("{} GPU:", text(kind)),
        other => format!("{}:", code(&other.to_string())),
    }));
    for id in site.partitions_by_kind() {
        let name = &site.partition(id).name;
        let mut row = vec![code(name) + &table.mark(Subject::Weights, name)];
        row.extend(resources.iter().map(|resource| weight(id, resource).map(figure).unwrap_or_default()));
        table.rows.push(row);
    }
    let billing = &site.about.billing;
    let date = billing.weights_date.as_ref().map(|date| format!(", as of {date}")).unwrap_or_default();
    let combined = if site.config.priority.bill_largest_only { "the largest" } else { "the sum" };
    let rule = format!("A job pays {combined} of each allocated resource times its weight.");
    table.finish(&text(&format!("In {} an hour{date}. {rule} {}", billing.unit, billing.meaning)))
}

struct Table<'a> {
    site: &'a Site,
    /// One that ends in a colon is aligned to the right.
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    assumptions: Vec<&'a str>,
}

impl<'a> Table<'a> {
    fn new(site: &'a Site, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|&title| title.to_owned()).collect();
        Self { site, columns, rows: Vec::new(), assumptions: Vec::new() }
    }

    /// The number of the note that says why this is assumed, or nothing if it is published.
    fn mark(&mut self, subject: Subject, name: &str) -> String {
        let Some(why) = self.site.about.assumed(subject, name) else { return String::new() };
        let index = self.assumptions.iter().position(|known| *known == why).unwrap_or_else(|| {
            self.assumptions.push(why);
            self.assumptions.len() - 1
        });
        format!(" (note {})", index + 1)
    }

    fn finish(self, caption: &str) -> String {
        let titles = self.columns.iter().map(|title| title.trim_end_matches(':').to_owned()).collect();
        let rule = self.columns.iter().map(|title| if title.ends_with(':') { "--:" } else { "---" }.into());
        let lines = [titles, rule.collect()].into_iter().chain(self.rows);
        let mut markdown: String =
            lines.map(|cells: Vec<String>| format!("| {} |\n", cells.join(" | "))).collect();
        if !caption.is_empty() {
            markdown += &format!("\n{caption}\n");
        }
        for (index, why) in self.assumptions.iter().enumerate() {
            markdown +=
                &format!("{}{}. Assumed: {}\n", if index == 0 { "\n" } else { "" }, index + 1, text(why));
        }
        markdown
    }
}

fn hosts(site: &Site, nodes: &[NodeId]) -> String {
    code(&compress_hosts(nodes.iter().map(|&id| &site.node(id).name)))
}

/// Two decimals, and more where a weight has them.
fn figure(weight: f64) -> String {
    let long = format!("{weight:.6}");
    long[..long.trim_end_matches('0').len().max(long.len().saturating_sub(4))].to_owned()
}

/// Dialects differ on how code in a table holds a bar or a backtick, so a name with one is plain text.
fn code(name: &str) -> String {
    if name.is_empty() || name.contains(['`', '|', '\\', '\n']) { text(name) } else { format!("`{name}`") }
}

/// Character references, because no dialect reads markup in them.
fn text(words: &str) -> String {
    let escaped = |letter: char| match letter {
        '&' | '<' | '>' | '|' | '*' | '`' | '[' | '\\' | '{' => format!("&#{};", u32::from(letter)),
        '\n' | '\r' => " ".into(),
        _ => letter.into(),
    };
    words.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::site::SiteFiles;

    #[test]
    fn a_rented_node_has_its_price_and_no_weights() {
        let conf = "NodeName=c[1-2] CPUs=8\nPartitionName=cpu Nodes=c[1-2] Default=YES\n";
        let about =
            "format = 1\ncloud.instance = [{ nodes = 'c[1-2]', type = 'm5', price = 0.096, spot = true }]";
        let site = Site::read(&SiteFiles::new(&[("slurm.conf", conf), ("site.toml", about)]), &[]).site;
        let table = costs(&site);
        assert!(table.contains("| `c[1-2]` | `m5` (spot) | 0.096 |") && !table.contains("CPU"), "{table}");
    }

    #[test]
    fn the_tables_hold_what_the_files_say_and_no_markup_of_theirs() {
        let conf = "GresTypes=gpu\nNodeName=c[1-2] CPUs=8 RealMemory=1000\n\
            NodeName=g1 CPUs=4 RealMemory=2000 Gres=gpu:t4:2 Features=ib\n\
            PartitionName=cpu Nodes=c[1-2] Default=YES MaxTime=60\n\
            PartitionName=gpu Nodes=g1 TRESBillingWeights=CPU=0.125,Mem=0.25G,GRES/gpu=8\n";
        let about = "format = 1\ngpus.t4 = { label = '<b>T4|', memory_gb = 16, watts = 70 }\n\
            billing = { unit = 'SU', meaning = 'It is free.', weights_date = 'May 2027' }\n\
            assumed = [{ subject = 'weights', names = ['gpu'], why = 'A *guess*.' }]";
        let site = Site::read(&SiteFiles::new(&[("slurm.conf", conf), ("site.toml", about)]), &[]).site;
        expect![[r#"
            | Nodes | CPUs | Memory (MB) | GPUs | GPU memory | Features | Partitions |
            | --- | --: | --: | --- | --: | --- | --- |
            | `c[1-2]` | 8 | 1000 | None |  |  | `cpu` |
            | `g1` | 4 | 2000 | 2 × &#60;b&#62;T4&#124; | 16 GB | `ib` | `gpu` |

            Figures are for one node.

            | Partition | Access | GPUs | GPU memory | Time limit | Nodes | Node list |
            | --- | --- | --- | --: | --: | --: | --- |
            | `cpu` (default) | Open | None |  | 1 h | 2 | `c[1-2]` |
            | `gpu` | Open | 2 × &#60;b&#62;T4&#124; | 16 GB | unlimited | 1 | `g1` |

            | Partition | CPU | GB of memory | GPU |
            | --- | --: | --: | --: |
            | `cpu` | 1.00 |  |  |
            | `gpu` (note 1) | 0.125 | 0.25 | 8.00 |

            In SU an hour, as of May 2027. A job pays the sum of each allocated resource times its weight. It is free.

            1. Assumed: A &#42;guess&#42;.
        "#]].assert_eq(&[nodes(&site), partitions(&site), costs(&site)].join("\n"));
    }
}
