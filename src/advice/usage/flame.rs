//! Flame graphs of a job's script: its lines, their steps, and their programs.

use std::collections::BTreeMap;

use super::Panel;
use crate::commands::metering::{JobUsage, RunUsage};
use crate::commands::programs::ProgramRun;
use crate::commands::{Cluster, RunId, StepId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub name: String,
    /// Seconds or megabytes. It is at least the sum of its children's.
    pub weight: u64,
    pub children: Vec<Frame>,
}

/// Where the time went. A program in the background counts beside the line that waits for it.
pub fn time_graph(cluster: &Cluster, usage: &JobUsage) -> Frame {
    let mut graph = Graph::new(cluster, usage);
    for run in graph.runs() {
        for program in run.usage.programs.iter().filter(|program| program.rank == 0) {
            graph.program(program).weight += program.time_worked(usage.now) as u64;
        }
        let Some(shell) = cluster.jobs.run(RunId::of(&run.job)) else { continue };
        let last = shell.line.map(|line| (line, run.times.end - shell.line_since));
        for (line, time) in shell.time_by_line.iter().map(|(&line, &time)| (line, time)).chain(last) {
            graph.line(line).weight += time.max(0) as u64;
        }
    }
    graph.finish()
}

/// The most memory that one task of each program held.
pub fn memory_graph(cluster: &Cluster, usage: &JobUsage) -> Frame {
    let mut graph = Graph::new(cluster, usage);
    for program in graph.runs().into_iter().flat_map(|run| &run.usage.programs) {
        let frame = graph.program(program);
        frame.weight = frame.weight.max(program.demand.memory);
    }
    graph.finish()
}

struct Graph<'a> {
    cluster: &'a Cluster,
    usage: &'a JobUsage,
    script: Vec<&'a str>,
    lines: BTreeMap<u32, Frame>,
}

impl<'a> Graph<'a> {
    fn new(cluster: &'a Cluster, usage: &'a JobUsage) -> Self {
        let script = cluster.jobs.submitted(&usage.job).map_or("", |submitted| &submitted.script);
        Self { cluster, usage, script: script.lines().collect(), lines: BTreeMap::new() }
    }

    fn runs(&self) -> Vec<&'a RunUsage> {
        let site = self.cluster.simulation.site();
        self.usage.runs.iter().filter(|run| Panel::FlameGraph.covers(site, run)).collect()
    }

    fn line(&mut self, number: u32) -> &mut Frame {
        let text = (number as usize).checked_sub(1).and_then(|index| self.script.get(index));
        self.lines.entry(number).or_insert_with(|| {
            let name = text.map_or("command".into(), |text| format!("{number}: {}", text.trim()));
            Frame { name, ..Frame::default() }
        })
    }

    fn program(&mut self, program: &ProgramRun) -> &mut Frame {
        let line = self.line(program.line);
        let parent = if program.step == StepId::Batch { line } else { line.child("srun") };
        parent.child(&program.name)
    }

    fn finish(self) -> Frame {
        let children = self.lines.into_values().collect();
        let mut root = Frame { name: self.usage.job.name.clone(), weight: 0, children };
        root.settle();
        root
    }
}

impl Frame {
    fn child(&mut self, name: &str) -> &mut Self {
        let place = self.children.iter().position(|child| child.name == name).unwrap_or_else(|| {
            self.children.push(Self { name: name.into(), ..Self::default() });
            self.children.len() - 1
        });
        &mut self.children[place]
    }

    /// Makes each frame as wide as what is in it, and drops those without width.
    fn settle(&mut self) {
        self.children.iter_mut().for_each(Self::settle);
        self.children.retain(|child| child.weight > 0);
        self.weight = self.weight.max(self.children.iter().map(|child| child.weight).sum());
    }
}
