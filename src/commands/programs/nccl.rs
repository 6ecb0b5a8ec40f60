//! NCCL's benchmarks, such as `all_reduce_perf`. Their timings come from the site's `[fabric]`.

use super::arguments::Arguments;
use super::place::Card;
use super::{Demand, Figure, ProgramEnd, ProgramRun, Progress, script};
use crate::commands::running::pyxis;
use crate::commands::{Context, Lasting, Notice, Outcome};
use crate::shell::Signal;
use crate::site::{Fabric, Link};
use crate::units::{Megabytes, Seconds};

/// Each with how many times the data crosses a link, among very many ranks.
const OPERATIONS: [(&str, f64); 3] = [("all_reduce", 2.0), ("all_gather", 1.0), ("reduce_scatter", 1.0)];
/// To load CUDA and connect the ranks.
const START_UP: Seconds = 10;
/// On each GPU.
const CUDA_MEMORY: Megabytes = 1024;
const BUFFERS: u64 = 3;
const MAX_ROWS: usize = 1000;

const HEADINGS: &str = "#
#                                                              out-of-place                       in-place
#       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
";

struct Settings {
    threads: u64,
    gpus: u64,
    least: u64,
    most: u64,
    step: u64,
    factor: u64,
    warm_ups: u64,
    iterations: u64,
}

/// A process that takes part, with the node that it is on.
struct Member {
    pid: u32,
    host: String,
}

/// It has only to wait, and print its results.
#[derive(Clone)]
struct Measuring {
    results: String,
    /// With its place in the job's record.
    program: Option<(usize, ProgramRun)>,
}

/// `None` unless the process asks for one of the benchmarks, and is where they are installed.
pub fn run(context: &mut Context) -> Option<Outcome> {
    let name = context.name();
    let operation = name.trim_end_matches("_mpi").strip_suffix("_perf")?;
    let &(operation, crossings) = OPERATIONS.iter().find(|(known, _)| *known == operation)?;
    let fabric = context.site().about.fabric.clone()?;
    if context.variable(pyxis::IMAGE).is_none() && !context.is_forgiving() {
        return None;
    }
    Some(
        start(context, &fabric, operation, crossings)
            .unwrap_or_else(|cause| Outcome::Exit(context.fail(&cause))),
    )
}

fn start(context: &mut Context, fabric: &Fabric, operation: &str, crossings: f64) -> Result<Outcome, String> {
    let (mut settings, cards) = (Settings::read(Arguments(&context.arguments))?, context.visible_cards());
    let (members, is_leader) = members(context);
    let each = settings.threads * settings.gpus;
    let is_here = |member: &&Member| member.host == context.process.host;
    let used_here = each * members.iter().filter(is_here).count() as u64;
    // A task that is bound to its own GPUs sees no others.
    let held = context.cards().len() as u64;
    if each > cards.len() as u64 || used_here > held {
        let fault =
            if cards.is_empty() { "no CUDA-capable device is detected" } else { "invalid device ordinal" };
        return Err(format!("{}: Test CUDA failure common.cu '{fault}'", context.process.host));
    }
    let mut heading = settings.heading() + &devices(&members, each, &cards[0]);
    let room = cards[0].memory.map_or(u64::MAX, |size| (size.saturating_sub(CUDA_MEMORY) << 20) / BUFFERS);
    if settings.most > room {
        heading += &format!("#\n# Reducing maxBytes to {room} due to memory limit\n");
        settings.most = room;
    }
    let installed = context.job_place().map_or(1, |place| context.site().node(place.share.node).gpus.len());
    let link = match members.iter().all(|member| is_here(&member)) {
        true => fabric.within_node,
        false => {
            let share = used_here as f64 / installed as f64;
            Link { gb_per_second: fabric.between_nodes.gb_per_second * share, ..fabric.between_nodes }
        }
    };
    let (results, seconds) = measure(&settings, link, operation, crossings, each * members.len() as u64);
    if is_leader {
        context.print(&(heading + HEADINGS));
    }
    let length = START_UP + seconds.min(1e8).ceil() as Seconds;
    context.wake_at(Some(context.now() + length));
    let program = record_start(context, &settings, &cards, length);
    Ok(Outcome::Stay(Box::new(Measuring {
        results: if is_leader { results } else { String::new() },
        program,
    })))
}

/// It keeps its GPUs busy, and a CPU for each of its threads.
fn record_start(
    context: &mut Context,
    settings: &Settings,
    cards: &[Card],
    length: Seconds,
) -> Option<(usize, ProgramRun)> {
    let (place, now, each) =
        (context.job_place()?, context.now(), (settings.threads * settings.gpus) as usize);
    // Tasks that see the same cards take them in turn.
    let first = (context.number("SLURM_LOCALID").unwrap_or(0) as usize * each).min(cards.len() - each);
    let program = ProgramRun {
        name: context.name().to_owned(),
        arguments: context.arguments[..].into(),
        line: script::line(&context.positions()),
        step: place.step,
        rank: context.number("SLURM_PROCID").unwrap_or(0),
        node: place.share.node,
        start: now,
        end: None,
        pauses: Vec::new(),
        progress: Progress::start(length, 0, None, now),
        demand: Demand {
            cpus: (settings.threads as u32).min(place.share.cpus),
            cpu_utilisation: 100,
            gpus: cards[first..first + each].iter().map(|card| card.index).collect(),
            gpu_utilisation: 100,
            gpu_memory: CUDA_MEMORY + (settings.most >> 20) * BUFFERS,
            ..Demand::default()
        },
        assumed: vec![Figure::Memory, Figure::CpuUtilisation, Figure::GpuMemory, Figure::GpuUtilisation],
    };
    let usage = context.usage_mut()?;
    let index = usage.programs.len();
    usage.record(index, &program);
    Some((index, program))
}

/// Those that it works with, itself among them, and whether it speaks for them. Without MPI each task is alone.
fn members(context: &Context) -> (Vec<Member>, bool) {
    let site = context.site();
    let mpi = context.variable("SLURM_MPI_TYPE").or(site.written_setting("MpiDefault"));
    let is_joined = context.name().ends_with("_mpi") && mpi.is_some_and(|kind| kind != "none");
    let step =
        context.place().and_then(|(run, step)| context.cluster.jobs.step(run, step)).filter(|_| is_joined);
    let Some(step) = step else {
        return (vec![Member { pid: context.pid.0, host: context.process.host.clone() }], true);
    };
    let hosts = step.shares.iter().flat_map(|share| vec![&site.node(share.node).name; share.tasks as usize]);
    let pid = |rank: usize| step.running_tasks.get(rank).unwrap_or(&context.pid).0;
    let members = hosts.enumerate().map(|(rank, host)| Member { pid: pid(rank), host: host.clone() });
    (members.collect(), context.number("SLURM_PROCID").unwrap_or(0) == 0)
}

fn devices(members: &[Member], each: u64, card: &Card) -> String {
    let on_nodes = members.chunk_by(|a, b| a.host == b.host);
    let ranks =
        on_nodes.flat_map(|node| node.iter().flat_map(|member| vec![member; each as usize]).enumerate());
    let line = |(rank, (device, Member { pid, host })): (usize, (usize, &Member))| {
        format!(
            "#  Rank {rank:2} Group  0 Pid {pid:6} on {host:>10} device {device:2} [0x00] {}\n",
            card.name
        )
    };
    "#\n# Using devices\n".to_owned() + &ranks.enumerate().map(line).collect::<String>()
}

/// The table, and how many seconds it takes to make.
fn measure(settings: &Settings, link: Link, operation: &str, crossings: f64, ranks: u64) -> (String, f64) {
    let traffic = crossings * (ranks - 1) as f64 / ranks as f64;
    let (reduction, parts) = match operation {
        "all_reduce" => ("sum", 1),
        "all_gather" => ("none", ranks),
        _ => ("sum", ranks),
    };
    let (mut table, mut seconds, mut bandwidths) = (String::new(), 0.0, Vec::new());
    for size in settings.sizes() {
        let microseconds = (link.latency_us + size as f64 * traffic / link.gb_per_second / 1e3).max(0.01);
        let speed = size as f64 / microseconds / 1e3;
        let decimals = usize::from(microseconds < 10_000.0) + usize::from(microseconds < 100.0);
        let timing = format!("  {microseconds:7.decimals$}  {speed:6.2}  {:6.2}      0", speed * traffic);
        table += &format!(
            "{size:12}  {:12}     float  {reduction:>6}      -1{timing}{timing}\n",
            size / 4 / parts
        );
        seconds += 2.0 * (settings.warm_ups + settings.iterations) as f64 * microseconds / 1e6;
        bandwidths.push(speed * traffic);
    }
    let mean = bandwidths.iter().sum::<f64>() / bandwidths.len().max(1) as f64;
    (table + &format!("# Out of bounds values : 0 OK\n# Avg bus bandwidth    : {mean:.3}\n#\n"), seconds)
}

impl Settings {
    fn read(arguments: Arguments) -> Result<Self, String> {
        let size = |names: [&str; 2], default| match arguments.value(&names) {
            None => Ok(default),
            Some(text) => parse_size(text).ok_or(format!("invalid size specified for '{}'", names[1])),
        };
        let count = |names: [&str; 2], default| u64::from(arguments.number(&names).unwrap_or(default));
        let settings = Self {
            threads: count(["t", "nthreads"], 1).clamp(1, 1024),
            gpus: count(["g", "ngpus"], 1).clamp(1, 1024),
            least: size(["b", "minbytes"], 32 << 20)?,
            most: size(["e", "maxbytes"], 32 << 20)?,
            step: size(["i", "stepbytes"], 1 << 20)?.max(1),
            factor: count(["f", "stepfactor"], 1),
            warm_ups: count(["w", "warmup-iters"], 5),
            iterations: count(["n", "iters"], 20),
        };
        match (settings.least, settings.most) {
            (least, most) if least > most => {
                Err(format!("invalid sizes for 'minbytes' and 'maxbytes': {least} > {most}"))
            }
            _ => Ok(settings),
        }
    }

    fn sizes(&self) -> impl Iterator<Item = u64> {
        let next = |&size: &u64| {
            if self.factor > 1 { size.max(1).checked_mul(self.factor) } else { size.checked_add(self.step) }
        };
        std::iter::successors(Some(self.least), next).take_while(|&size| size <= self.most).take(MAX_ROWS)
    }

    fn heading(&self) -> String {
        let Self { threads, gpus, least, most, warm_ups, iterations, .. } = self;
        let step = if self.factor > 1 {
            format!("{}(factor)", self.factor)
        } else {
            format!("{}(bytes)", self.step)
        };
        format!(
            "# nThread {threads} nGpus {gpus} minBytes {least} maxBytes {most} step: {step} warmup iters: {warm_ups} \
             iters: {iterations} agg iters: 1 validation: 1 graph: 0\n"
        )
    }
}

fn parse_size(text: &str) -> Option<u64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let power =
        ["", "K", "M", "G"].iter().position(|unit| unit.eq_ignore_ascii_case(&text[number.len()..]))?;
    number
        .parse::<f64>()
        .ok()
        .filter(|size| *size >= 0.0)
        .map(|size| (size * (1u64 << (10 * power)) as f64) as u64)
}

impl Lasting for Measuring {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        let (end, outcome) = match notice {
            Notice::Woken => {
                context.print(&self.results);
                (ProgramEnd::Finished(0), Outcome::Exit(0))
            }
            Notice::Signal(signal) if signal.is_fatal() => {
                (ProgramEnd::Signalled(signal), Outcome::Die(signal))
            }
            Notice::Killed => (ProgramEnd::Signalled(Signal::KILL), Outcome::Die(Signal::KILL)),
            _ => return Outcome::Stay(self),
        };
        let now = context.now();
        if let (Some((index, program)), Some(usage)) = (&mut self.program, context.usage_mut()) {
            program.progress.pause(now);
            program.end = Some((now, end));
            usage.record(*index, program);
        }
        outcome
    }
}
