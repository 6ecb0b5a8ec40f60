//! The fields of a job that more than one command prints.

use std::ops::Deref;
use std::rc::Rc;

use super::scene::Scene;
use super::step_view::StepView;
use crate::commands::{RunId, home_of};
use crate::request::{FileNameValues, Memory, Sharing, default_output_pattern, expand_file_name};
use crate::sched::{Exit, Job, Origin, Reason, Resources, Tasks};
use crate::site::User;
use crate::units::{Megabytes, Seconds, Time, TresMap, UNLIMITED, compress_hosts_sorted, expand_hosts};

const DEFAULT_TASK_LIST_ROOM: usize = 64;

#[derive(Clone)]
pub struct JobView<'a> {
    pub scene: &'a Scene<'a>,
    pub job: Rc<Job>,
}

#[derive(Clone, Copy)]
pub enum Stream {
    Input,
    Output,
    Error,
}

impl Deref for JobView<'_> {
    type Target = Job;

    fn deref(&self) -> &Job {
        &self.job
    }
}

impl<'a> JobView<'a> {
    /// The same record, standing for other tasks of its array.
    pub fn with_tasks(&self, tasks: Tasks) -> Self {
        let mut job = Job::clone(self);
        if let Some(array) = &mut job.array {
            // Slurm writes a new list, and leaves the throttle out of it.
            array.throttle = array.throttle.filter(|_| matches!(tasks, Tasks::One(_)));
            array.tasks = tasks;
        }
        Self { scene: self.scene, job: Rc::new(job) }
    }

    /// One view for each task that the record stands for.
    pub fn each_task(&self) -> Vec<Self> {
        let Some(array) = &self.array else { return vec![self.clone()] };
        // Copies of the record itself would each bring its whole list of tasks.
        let single = self.with_tasks(Tasks::One(array.indices()[0]));
        array.indices().iter().map(|&index| single.with_tasks(Tasks::One(index))).collect()
    }

    /// `3` or `4-9%2`. A long list ends in dots.
    pub fn task_text(&self) -> Option<String> {
        let array = self.array.as_ref()?;
        let room = self.scene.task_list_room.unwrap_or(DEFAULT_TASK_LIST_ROOM);
        Some(array.task().map_or_else(|| array.task_list_within(room), |index| index.to_string()))
    }

    /// `12`, `12_3` or `12_[4-9%2]`.
    pub fn id_text(&self) -> String {
        match self.task_text().filter(|_| self.task().is_none()) {
            Some(list) => format!("{}_[{list}]", self.submitted_id()),
            None => self.label(),
        }
    }

    pub fn priority(&self) -> u32 {
        self.scene.controller.priority(self)
    }

    pub fn owner(&self) -> &'a User {
        self.scene.site.accounts.user(self.user)
    }

    pub fn account(&self) -> &'a str {
        &self.scene.site.accounts.association(self.association).account
    }

    pub fn qos_name(&self) -> &'a str {
        &self.scene.site.accounts.qos(self.qos).name
    }

    /// Where it runs or ran, or else all that it asked for.
    pub fn partition_names(&self) -> Vec<&'a str> {
        let chosen = self.allocation.as_ref().map(|held| std::slice::from_ref(&held.partition));
        let partitions = chosen.unwrap_or(&self.partitions).iter();
        partitions.map(|&id| self.scene.site.partition(id).name.as_str()).collect()
    }

    pub fn partition_list(&self) -> String {
        self.partition_names().join(",")
    }

    pub fn state_name(&self) -> &'static str {
        self.shown_state().0
    }

    pub fn is_batch(&self) -> bool {
        self.origin != Origin::Interactive
    }

    /// Slurm shows this even for a job that, having no script, cannot be requeued.
    pub fn asks_for_requeue(&self) -> bool {
        self.request.requeue.unwrap_or(self.scene.site.config.requeue_by_default)
    }

    pub fn steps(&self) -> Vec<StepView<'a>> {
        self.scene.jobs.steps(self).iter().map(|step| StepView { job: self.clone(), step }).collect()
    }

    pub fn running_steps(&self) -> Vec<StepView<'a>> {
        self.steps().into_iter().filter(|step| step.is_running()).collect()
    }

    pub fn derived_exit(&self) -> Exit {
        self.scene.jobs.run(RunId::of(self)).map_or(Exit::SUCCESS, |run| run.derived_exit())
    }

    pub fn limit(&self) -> Seconds {
        self.effective_limit(self.scene.site)
    }

    pub fn time_used(&self) -> Seconds {
        self.elapsed(self.scene.now)
    }

    /// Slurm withdraws it while an array's throttle holds the job back.
    pub fn eligible_since(&self) -> Option<Time> {
        self.eligible_time.filter(|_| self.reason != Reason::ArrayTaskLimit)
    }

    /// Since when its age has counted towards its priority.
    pub fn accrue_time(&self) -> Option<Time> {
        let has_queued = self.is_batch() || self.start_time != Some(self.submit_time);
        let is_split_off = self.id != self.submitted_id();
        self.eligible_since().filter(|&time| time <= self.scene.now && has_queued && !is_split_off)
    }

    /// When it started, or is expected to.
    pub fn start(&self) -> Option<Time> {
        let deferred = || self.eligible_time.filter(|&time| time > self.scene.now);
        self.start_time.or_else(deferred).or_else(|| Some(self.scene.plan(self)?.start))
    }

    /// When it ended, or must. `None` too for a job with no limit.
    pub fn end(&self) -> Option<Time> {
        self.end_time.or_else(|| Some(self.start()? + self.limit())).filter(|&end| end < UNLIMITED)
    }

    /// The nodes that it holds or held.
    pub fn node_list(&self) -> String {
        self.allocation.as_ref().map(|held| held.host_list(self.scene.site)).unwrap_or_default()
    }

    /// Whether it holds or held any of these nodes.
    pub fn is_on(&self, names: &[String]) -> bool {
        let mut nodes = self.allocation.iter().flat_map(|held| held.nodes());
        nodes.any(|node| names.contains(&self.scene.site.node(node).name))
    }

    pub fn planned_nodes(&self) -> Option<String> {
        Some(self.scene.site.host_list(self.scene.plan(self)?.nodes.iter().copied()))
    }

    pub fn required_nodes(&self) -> Option<String> {
        self.request.node_list.as_deref().map(tidy_hosts)
    }

    pub fn excluded_nodes(&self) -> Option<String> {
        self.request.exclude.as_deref().map(tidy_hosts)
    }

    pub fn failed_node(&self) -> Option<&str> {
        if let Reason::NodeFailed(name) = &self.reason { Some(name) } else { None }
    }

    pub fn batch_host(&self) -> Option<&'a str> {
        Some(&self.scene.site.node(self.allocation.as_ref()?.nodes().next()?).name)
    }

    pub fn node_count(&self) -> u32 {
        let known = self.allocation.as_ref().map(|held| held.resources.nodes).or(self.expected_nodes);
        known.unwrap_or_else(|| self.guess_node_count())
    }

    /// Whether its tasks are single CPUs that may go anywhere.
    pub fn has_loose_tasks(&self) -> bool {
        self.shape.counts.cpus_per_task == 1 && self.shape.counts.tasks_per_node.is_none()
    }

    /// For a job that the scheduler has yet to look at, Slurm divides its CPUs by those of the
    /// largest node: in its partition if its tasks are loose, and otherwise in the cluster.
    fn guess_node_count(&self) -> u32 {
        let (site, counts) = (self.scene.site, &self.shape.counts);
        let largest = match self.has_loose_tasks() {
            true => site.partition(self.partition()).nodes.iter().map(|&id| site.node(id).cpus).max(),
            false => site.nodes.iter().map(|node| node.cpus).max(),
        };
        let needed = counts.min_cpus.div_ceil(largest.unwrap_or(1).max(1));
        needed.min(counts.max_nodes.unwrap_or(needed)).max(counts.min_nodes)
    }

    /// The top of the range that `--nodes` gave, until the job starts.
    pub fn most_nodes(&self) -> Option<u32> {
        self.shape.counts.max_nodes.filter(|_| self.allocation.is_none())
    }

    pub fn cpu_count(&self) -> u32 {
        self.allocation.as_ref().map_or(self.shape.counts.min_cpus, |held| held.resources.cpus)
    }

    /// `None` for a job that gave no count and ended before it needed one.
    pub fn task_count(&self) -> Option<u32> {
        let counts = &self.shape.counts;
        let nodes = match &self.allocation {
            Some(held) => Some(held.resources.nodes),
            None => (self.is_pending() || counts.tasks_per_node.is_some()).then_some(counts.min_nodes),
        };
        counts.tasks.or(nodes.map(|nodes| nodes.saturating_mul(counts.tasks_per_node.unwrap_or(1))))
    }

    /// For each node, CPU or GPU, whichever way it was asked for.
    pub fn least_memory(&self) -> Megabytes {
        let (Memory::PerNode(size) | Memory::PerCpu(size) | Memory::PerGpu(size)) = self.shape.memory;
        size
    }

    pub fn requested(&self) -> Resources {
        self.shape.requested(self.scene.site, self.scene.site.partition(self.partitions[0]))
    }

    /// It is priced in the first partition listed, wherever it goes on to run.
    pub fn requested_tres(&self) -> TresMap<u64> {
        self.requested().tres(self.scene.site, self.partitions[0])
    }

    pub fn allocated_tres(&self) -> Option<TresMap<u64>> {
        self.allocation.as_ref().map(|held| held.tres(self.scene.site))
    }

    pub fn tres_per_task(&self) -> Option<String> {
        let cpus = self.request.cpus_per_task.map(|count| format!("cpu={count}"));
        cpus.into_iter().chain(self.request.tres_per_task.clone()).reduce(|cpus, rest| cpus + "," + &rest)
    }

    pub fn cpus_per_tres(&self) -> Option<String> {
        self.shape.counts.cpus_per_gpu.map(|count| format!("gres/gpu:{count}"))
    }

    pub fn memory_per_tres(&self) -> Option<String> {
        matches!(self.shape.memory, Memory::PerGpu(_)).then(|| format!("gres/gpu:{}", self.least_memory()))
    }

    pub fn tres_bind(&self) -> Option<String> {
        let per_task = Some(self.shape.gpus.per_task).filter(|&count| count > 0);
        let asked = self.option("gpu-bind").map(String::from);
        let binding = asked.or(per_task.map(|count| format!("per_task:{count}")));
        self.option("tres-bind").map(String::from).or(binding.map(|binding| format!("gres/gpu:{binding}")))
    }

    pub fn oversubscribe(&self) -> &'static str {
        match self.request.sharing {
            _ if self.scene.site.partition(self.partition()).exclusive => "NO",
            Sharing::Default => "OK",
            Sharing::Oversubscribe => "YES",
            Sharing::Exclusive => "NO",
            Sharing::SameUser => "USER",
        }
    }

    /// The sockets for each node, cores for each socket and threads for each core that it asked for.
    pub fn sockets_cores_threads(&self) -> [String; 3] {
        let request = &self.request;
        [request.sockets_per_node, request.cores_per_socket, request.threads_per_core]
            .map(|count| count.map_or("*".into(), |count| count.to_string()))
    }

    /// The value of an `sbatch` option that only the record keeps.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.request.given.get(name).map(String::as_str)
    }

    /// A simulated user's job is taken to have come from their home.
    pub fn work_dir(&self) -> String {
        let submitted = self.scene.jobs.submitted(self);
        submitted.map_or_else(|| home_of(self.scene.site, &self.owner().name), |known| known.work_dir(self))
    }

    pub fn command(&self) -> Option<&'a str> {
        self.scene.jobs.submitted(self)?.command.as_deref()
    }

    pub fn submit_host(&self) -> String {
        let submitted = self.scene.jobs.submitted(self);
        submitted.map_or_else(|| self.scene.site.about.login_node().into(), |known| known.submit_host.clone())
    }

    pub fn submit_session(&self) -> u32 {
        self.scene.jobs.submitted(self).map_or(0, |known| known.submit_session)
    }

    /// The absolute name of a batch job's file. Errors have none unless they were given their own.
    pub fn file(&self, stream: Stream) -> Option<String> {
        let pattern = match stream {
            _ if !self.is_batch() => return None,
            Stream::Input => self.request.input.as_deref().unwrap_or("/dev/null"),
            Stream::Output => {
                self.request.output.as_deref().unwrap_or(default_output_pattern(self.array.is_some()))
            }
            Stream::Error => self.request.error.as_deref()?,
        };
        let name = if self.scene.expands_patterns { self.expand(pattern) } else { pattern.to_owned() };
        Some(if name.starts_with('/') { name } else { format!("{}/{name}", self.work_dir()) })
    }

    fn expand(&self, pattern: &str) -> String {
        let values = FileNameValues {
            job_id: self.id.0,
            job_name: &self.name,
            user: &self.owner().name,
            array_job_id: self.array.as_ref().map(|array| array.id.0),
            array_index: self.task(),
            node: self.batch_host().unwrap_or("%N"),
            ..FileNameValues::default()
        };
        expand_file_name(pattern, &values)
    }
}

/// `STATUS:SIGNAL`.
pub fn exit_text(exit: Exit) -> String {
    match exit {
        Exit::Code(code) => format!("{code}:0"),
        Exit::Signal(signal) => format!("0:{signal}"),
        Exit::OutOfMemory => "0:125".into(),
    }
}

/// Slurm's way with text that is not there.
pub fn or_null(text: Option<&str>) -> String {
    text.unwrap_or("(null)").to_owned()
}

fn tidy_hosts(list: &str) -> String {
    expand_hosts(list).map_or_else(|_| list.to_owned(), compress_hosts_sorted)
}
