//! Starting a step's tasks, and connecting their streams.

use super::supervision::{Supervisor, TaskPlace};
use super::{Plan, environment, is_typed};
use crate::commands::running::{Streams, TaskLaunch, file_name_values};
use crate::commands::{Context, Outcome, Step, StepId, Submitter};
use crate::request::{Command, FileNameValues, Memory, Request, expand_file_name};
use crate::sched::{Job, Share};
use crate::shell::files::path;
use crate::shell::{self, Input, Launch, Output, Signal};

/// What decides where each task's streams go.
struct Wiring<'a> {
    request: &'a Request,
    process: &'a shell::Context,
    /// All of `srun`'s input, if it is there to be copied to every task.
    input: Option<String>,
    label_width: usize,
    /// The files that have been emptied.
    opened: Vec<String>,
}

pub fn start(context: &mut Context, plan: Plan, job: &Job, id: StepId, shares: Vec<Share>) -> Outcome {
    let step = new_step(context, &plan, id, shares);
    let last_node = step.shares.last().map(|share| share.node);
    let position =
        job.allocation.as_ref().and_then(|held| held.nodes().position(|node| Some(node) == last_node));
    if let Some(run) = context.cluster.jobs.run_mut(plan.run) {
        run.add_step(step.clone(), position.unwrap_or_default());
    }
    if let Some(limit) = plan.reading.request.time_limit.filter(|_| !plan.owns_job) {
        context.cluster.limit_step(plan.run, id, limit);
    }
    let mut tasks = Vec::new();
    match start_tasks(context, &plan, job, &step, &mut tasks) {
        Ok(()) => Outcome::Stay(Box::new(Supervisor::new(plan, id, tasks))),
        Err(error) => {
            context.cluster.system.signal_all(plan.run.tag(id).alone(), Signal::KILL);
            context.cluster.abandon_step(plan.run, id);
            plan.fail(context, &error)
        }
    }
}

fn new_step(context: &Context, plan: &Plan, id: StepId, shares: Vec<Share>) -> Step {
    let (reading, request) = (&*plan.reading, &plan.reading.request);
    let name = request.name.as_ref().filter(|_| plan.owns_job || is_typed(reading, "job-name"));
    let (arguments, user, process) = (&*context.arguments, context.user, &*context.process);
    let mut step = Step::new(id, name.unwrap_or(&reading.default_name), shares, context.now());
    step.submit_line = Submitter { command: Command::Srun, arguments, user, process }.line();
    step.time_limit = request.time_limit.filter(|_| !plan.owns_job);
    step.overlaps = request.has("overlap");
    step.shares_memory = matches!(request.memory, None | Some(Memory::PerNode(0)));
    step
}

fn start_tasks(
    context: &mut Context,
    plan: &Plan,
    job: &Job,
    step: &Step,
    tasks: &mut Vec<TaskPlace>,
) -> Result<(), String> {
    let (site, own, request) = (context.site(), context.process.clone(), &plan.reading.request);
    let cwd = path::absolute(&own.cwd, request.chdir.as_deref().unwrap_or("."));
    let process =
        shell::Context { cwd, tag: plan.run.tag(step.id), environment: Vec::new(), ..(*own).clone() };
    let mut wiring = Wiring {
        request,
        process: &process,
        input: context.cluster.system.take_finished_input(context.pid),
        label_width: (step.tasks() - 1).to_string().len(),
        opened: Vec::new(),
    };
    let mut environment = environment::of_step(plan, &own, &site, job, step);
    let step_values = FileNameValues { step: plan.number, ..file_name_values(&site, job) };
    for (index, (share, ranks)) in
        step.shares.iter().zip(environment::assign_ranks(request, &step.shares)).enumerate()
    {
        let node = &site.node(share.node).name;
        environment.describe_node(&site, job, share);
        environment.set("SLURM_NODEID", &index);
        for (local, &rank) in ranks.iter().enumerate() {
            environment::describe_task(&mut environment, &plan.reading, share, &ranks, local);
            let values = FileNameValues { node, node_index: index as u32, task: rank, ..step_values };
            let task = TaskLaunch {
                launch: Launch::Command(plan.reading.arguments.clone()),
                process: shell::Context {
                    host: node.clone(),
                    environment: environment.to_list(),
                    ..process.clone()
                },
                streams: wiring.streams(context, &values)?,
                parent: Some(context.pid),
            };
            let pid = context.cluster.start_task(task).map_err(|error| match error.path.as_str() {
                "fork" => format!("Unable to launch task {rank}: {}", error.reason),
                _ => format!("Could not open stdin file: {}", error.reason),
            })?;
            tasks.push(TaskPlace { pid, rank, node: share.node });
        }
    }
    Ok(())
}

impl Wiring<'_> {
    fn streams(&mut self, context: &mut Context, values: &FileNameValues) -> Result<Streams, String> {
        let request = self.request;
        let stdin = match Destination::of(request.input.as_deref(), values) {
            Destination::Nowhere => Input::Null,
            Destination::File(name) => Input::File(name),
            Destination::Srun => match &self.input {
                Some(text) => Input::Text(text.clone()),
                // Input that is still to come cannot be copied, so one task gets it all.
                None if values.task == 0 || request.input.as_ref() == Some(&values.task.to_string()) => {
                    Input::Inherit
                }
                None => Input::Null,
            },
        };
        let stdout = self.output(context, "stdout", request.output.as_deref(), values)?;
        let stderr =
            self.output(context, "stderr", request.error.as_deref().or(request.output.as_deref()), values)?;
        Ok(Streams { stdin, stdout, stderr })
    }

    fn output(
        &mut self,
        context: &mut Context,
        stream: &str,
        pattern: Option<&str>,
        values: &FileNameValues,
    ) -> Result<Output, String> {
        let output = match Destination::of(pattern, values) {
            Destination::Nowhere => return Ok(Output::Null),
            Destination::Srun => Output::Inherit,
            Destination::File(name) => {
                let file = path::absolute(&self.process.cwd, &name);
                if !self.opened.contains(&file) {
                    let opened = context.cluster.prepare_output(self.process, &file, self.request.append);
                    opened.map_err(|error| format!("Could not open {stream} file: {error}"))?;
                    self.opened.push(file.clone());
                }
                Output::Append(file)
            }
        };
        let label = format!("{:1$}: ", values.task, self.label_width);
        Ok(if self.request.has("label") { Output::Labelled(label, Box::new(output)) } else { output })
    }
}

/// What `--input`, `--output` or `--error` means for one task.
enum Destination {
    Srun,
    Nowhere,
    File(String),
}

impl Destination {
    fn of(pattern: Option<&str>, values: &FileNameValues) -> Self {
        match pattern.map(|pattern| (pattern, pattern.parse::<u32>())) {
            None | Some(("all" | "-", _)) => Self::Srun,
            Some((_, Ok(rank))) if rank == values.task => Self::Srun,
            Some(("none", _) | (_, Ok(_))) => Self::Nowhere,
            Some((pattern, _)) => Self::File(expand_file_name(pattern, values)),
        }
    }
}
