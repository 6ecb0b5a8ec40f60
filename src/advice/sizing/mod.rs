//! Right-sizing: what a job left unused, what that cost, and what to ask for instead.
//!
//! It rests only on usage that was stated on a `#SIM` line or measured on a real cluster.

mod change;
mod measured;
mod pasted;
mod plan;
mod simulated;
#[cfg(test)]
mod tests;

pub use change::{Change, apply_changes};
pub use measured::{Ending, Measured};
pub use pasted::{SACCT_COMMAND, read_pasted};
pub use simulated::script_as_submitted;

use self::measured::Known;
use crate::sched::{Bill, Resources};
use crate::site::{Site, Subject};
use crate::units::{HOUR, Tres, UNLIMITED, format_duration_words, format_memory_words};

#[derive(Clone, Debug, PartialEq)]
pub struct Sizing {
    pub job: Measured,
    pub findings: Vec<Finding>,
    pub changes: Vec<Change>,
    /// `None` if the site has no such partition, or does not charge by the resource.
    pub cost: Option<f64>,
    /// Of the same run with the changes made, if they save something.
    pub cost_after: Option<f64>,
    pub notes: Vec<String>,
}

/// One resource, in words.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub resource: &'static str,
    pub asked: String,
    /// Or why that is not known.
    pub used: Known<Use>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    pub amount: String,
    /// Of what was asked for, from 0 to 1.
    pub share: Option<f64>,
    /// Such as `24 CPU-hours`. Empty for time, which is charged only as it passes.
    pub waste: String,
    pub waste_cost: Option<f64>,
}

impl Sizing {
    pub fn of(site: &Site, job: Measured) -> Self {
        let partition = job.partition.as_deref().and_then(|name| site.partition_named(name));
        let instance = partition.and_then(|id| site.instance_of(*site.partition(id).nodes.first()?));
        let bill_of =
            |held: &Resources| partition.filter(|_| instance.is_none()).map(|id| held.bill(site, id));
        let cost_of = |bill: &Bill| bill.rate * job.hours();
        let bill = bill_of(&job.held);
        let plan = plan::plan(site, partition, &job);
        let cost = bill.as_ref().map(cost_of);
        let cost_after = bill_of(&plan.held).as_ref().map(cost_of).filter(|&after| Some(after) < cost);
        let mut notes = [job.notes.clone(), plan.notes].concat();
        match (&job.partition, partition) {
            _ if instance.is_some() => notes.push("An instance is paid for whole, so less of it is cheaper only when other jobs share the rest.".into()),
            (Some(name), None) => notes.push(format!("{} has no partition {name}, so nothing is priced.", site.about.title)),
            (Some(name), Some(_)) => notes.extend(site.about.assumed(Subject::Weights, name).map(String::from)),
            (None, _) => notes.push("The partition is not known, so nothing is priced.".into()),
        }
        Self { findings: findings(&job, bill.as_ref()), changes: plan.changes, cost, cost_after, notes, job }
    }

    /// What was paid for and not used, as far as that is known.
    pub fn waste_cost(&self) -> Option<f64> {
        self.findings
            .iter()
            .filter_map(|finding| finding.used.as_ref().ok()?.waste_cost)
            .reduce(|sum, cost| sum + cost)
    }

    /// The advice in a sentence. `format` prints a cost.
    pub fn verdict(&self, unit: &str, format: fn(f64) -> String) -> String {
        let has_changes = !self.changes.is_empty();
        let is_all_unknown = self.findings.iter().all(|finding| finding.used.is_err());
        match (&self.job.ending, self.cost.zip(self.cost_after)) {
            (Ending::Timeout, _) => "It ran out of time.".into(),
            (Ending::OutOfMemory, _) => "It ran out of memory.".into(),
            (Ending::Other(how), _) => format!("{how}, so what it used says too little of what it needs."),
            _ if self.job.overran_memory() => {
                "It used more memory than it asked for, and could be killed for that.".into()
            }
            (_, Some((cost, after))) => format!(
                "The same work would cost {} {unit} instead of {}, which is {:.0}% less.",
                format(after),
                format(cost),
                100.0 * (1.0 - after / cost)
            ),
            _ if has_changes => "It can ask for less, and may then start sooner.".into(),
            _ if is_all_unknown => "Nothing is known of what it really needs, so there is no advice.".into(),
            _ => "As far as its usage is known, its request fits.".into(),
        }
    }

    /// The lines to put in the script.
    pub fn directives(&self) -> Vec<String> {
        self.changes.iter().map(Change::directive).collect()
    }
}

fn findings(job: &Measured, bill: Option<&Bill>) -> Vec<Finding> {
    let (held, hours) = (&job.held, job.hours());
    let nodes = if held.nodes > 1 { " a node" } else { "" };
    let charged = |amount: String, share: f64, (count, unit): (f64, &str), is_billed: fn(&Tres) -> bool| {
        let unused = (1.0 - share).max(0.0) * hours;
        let rate = |bill: &Bill| {
            bill.items
                .iter()
                .filter(|item| is_billed(&item.resource))
                .fold(0.0, |rate, item| rate + item.rate)
        };
        let waste = format!("{} {unit}-hours", trimmed(count * unused));
        Use { amount, share: Some(share), waste, waste_cost: bill.map(|bill| rate(bill) * unused) }
    };
    let mut findings = Vec::new();
    if held.gpus > 0 {
        let is_gpu: fn(&Tres) -> bool = |tres| matches!(tres, Tres::Gpu | Tres::GpuOfType(_));
        let count = f64::from(held.gpus);
        let used =
            job.gpu_share.clone().map(|share| charged(busy(count * share), share, (count, "GPU"), is_gpu));
        findings.push(Finding { resource: "GPUs", asked: held.gpus.to_string(), used });
    }
    let count = f64::from(held.cpus);
    let used = job
        .cpu_share
        .clone()
        .map(|share| charged(busy(count * share), share, (count, "CPU"), |tres| *tres == Tres::Cpu));
    findings.push(Finding { resource: "CPUs", asked: held.cpus.to_string(), used });

    let limit = job.node_memory();
    let used = job.peak_memory.clone().map(|peak| {
        let (amount, gigabytes) =
            (format!("a peak of {}", format_memory_words(peak)), held.memory as f64 / 1024.0);
        match limit {
            0 => Use { amount, share: None, waste: String::new(), waste_cost: None },
            _ => charged(amount, peak as f64 / limit as f64, (gigabytes, "GB"), |tres| *tres == Tres::Memory),
        }
    });
    let asked = if limit == 0 { "not known".into() } else { format_memory_words(limit) + nodes };
    findings.push(Finding { resource: "Memory", asked, used });

    let used = job.run_time.clone().map(|length| Use {
        amount: format_duration_words(length),
        share: job
            .time_limit
            .filter(|&limit| limit < UNLIMITED)
            .map(|limit| length as f64 / limit.max(1) as f64),
        waste: String::new(),
        waste_cost: None,
    });
    let asked = job.time_limit.map_or("not known".into(), format_duration_words);
    findings.push(Finding { resource: "Time", asked, used });
    findings
}

impl Measured {
    fn hours(&self) -> f64 {
        self.elapsed as f64 / HOUR as f64
    }
}

fn busy(count: f64) -> String {
    format!("{} busy", trimmed(count))
}

fn trimmed(number: f64) -> String {
    format!("{number:.1}").trim_end_matches(".0").to_owned()
}
