//! What a job asked for and what it is known to have used, wherever that was learnt.

use crate::request::{Memory, Request};
use crate::sched::Resources;
use crate::units::{Megabytes, Seconds};

/// A figure, or why there is none to advise from.
pub type Known<T> = Result<T, String>;

#[derive(Clone, Debug, PartialEq)]
pub struct Measured {
    /// For the tasks of an array, the array's.
    pub id: String,
    pub name: String,
    pub ending: Ending,
    pub partition: Option<String>,
    /// Its memory is 0 if that is not known.
    pub held: Resources,
    pub tasks: Option<u32>,
    pub time_limit: Option<Seconds>,
    /// As far as it is known.
    pub request: Request,
    /// All the time that was charged: of every run, and of every task of an array.
    pub elapsed: Seconds,

    /// What one undisturbed run takes.
    pub run_time: Known<Seconds>,
    /// Of its CPUs, on average, from 0 to 1.
    pub cpu_share: Known<f64>,
    /// The same for the busiest node and moment that is known of.
    pub peak_cpu_share: Known<f64>,
    /// On its fullest node.
    pub peak_memory: Known<Megabytes>,
    pub gpu_share: Known<f64>,
    /// How many of its GPUs any program touched.
    pub gpus_used: Option<u32>,
    /// What its script says that it needs of the resource that it ran out of.
    pub stated_time: Seconds,
    pub stated_memory: Megabytes,
    pub notes: Vec<String>,
}

/// In order of how much each tells about a request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// With the start of a sentence, such as "It has not ended yet".
    Other(String),
    Completed,
    Timeout,
    OutOfMemory,
}

impl Ending {
    /// `state` is Slurm's name for it, with anything that follows.
    pub fn of(state: &str) -> Self {
        match state.split_whitespace().next().unwrap_or_default() {
            "COMPLETED" => Self::Completed,
            "TIMEOUT" => Self::Timeout,
            "OUT_OF_MEMORY" => Self::OutOfMemory,
            "PENDING" => Self::Other("It is waiting to run".into()),
            "RUNNING" | "CONFIGURING" | "COMPLETING" | "SUSPENDED" => {
                Self::Other("It has not ended yet".into())
            }
            state => Self::Other(format!("It ended as {state}")),
        }
    }
}

impl Measured {
    /// A job of whose usage nothing is known yet, for the reason `why`.
    pub(super) fn unknown(id: &str, ending: Ending, held: Resources, why: &str) -> Self {
        Self {
            id: id.into(),
            name: String::new(),
            ending,
            partition: None,
            held,
            tasks: None,
            time_limit: None,
            request: Request::default(),
            elapsed: 0,
            run_time: Err(why.into()),
            cpu_share: Err(why.into()),
            peak_cpu_share: Err(why.into()),
            peak_memory: Err(why.into()),
            gpu_share: Err(why.into()),
            gpus_used: None,
            stated_time: 0,
            stated_memory: 0,
            notes: Vec::new(),
        }
    }

    pub fn node_memory(&self) -> Megabytes {
        self.held.memory / Megabytes::from(self.held.nodes.max(1))
    }

    /// It can complete all the same where the limit is not enforced.
    pub(super) fn overran_memory(&self) -> bool {
        self.held.memory > 0 && self.peak_memory.as_ref().is_ok_and(|&peak| peak > self.node_memory())
    }

    /// Fills in what `seff` does not print from the request of the job's script.
    pub fn complete_from(&mut self, request: &Request) {
        let on_nodes = request.tasks_per_node.map(|each| each.saturating_mul(self.held.nodes));
        let by_cpus = request.cpus_per_task.map(|each| self.held.cpus / each.max(1));
        let written = request.tasks.or(on_nodes).or(by_cpus.filter(|&tasks| tasks == self.held.nodes));
        self.tasks = self.tasks.or(written.filter(|&tasks| (1..=self.held.cpus).contains(&tasks)));
        let memory =
            self.request.memory.filter(|memory| matches!(memory, Memory::PerCpu(_))).or(request.memory);
        self.request = Request { memory, ..request.clone() };
    }

    /// The tasks of an array share a request, which must suit the most demanding of them.
    pub(super) fn of_array(mut tasks: Vec<Self>) -> Option<Self> {
        let (count, ending) = (tasks.len(), tasks.iter().map(|task| task.ending.clone()).max()?);
        tasks.retain(|task| task.ending == ending);
        let kept = tasks.len();
        let mut all = tasks.into_iter().reduce(Self::with_task)?;
        if count > 1 {
            all.notes.push(match ending {
                _ if kept == count => {
                    format!("This is for {count} tasks of the array, and suits the most demanding.")
                }
                Ending::Completed => {
                    format!("This is for the array's completed tasks ({kept}). Others may need more.")
                }
                _ => format!("This is for the array's tasks that ended this way ({kept})."),
            });
        }
        Some(all)
    }

    fn with_task(self, other: Self) -> Self {
        fn both<T>(left: Known<T>, right: Known<T>, join: impl Fn(T, T) -> T) -> Known<T> {
            Ok(join(left?, right?))
        }
        let (own, others) = (self.elapsed, other.elapsed);
        let mean = |left: f64, right: f64| {
            (left * own as f64 + right * others as f64) / (own + others).max(1) as f64
        };
        Self {
            run_time: both(self.run_time, other.run_time, Seconds::max),
            cpu_share: both(self.cpu_share, other.cpu_share, mean),
            peak_cpu_share: both(self.peak_cpu_share, other.peak_cpu_share, f64::max),
            peak_memory: both(self.peak_memory, other.peak_memory, Megabytes::max),
            gpu_share: both(self.gpu_share, other.gpu_share, mean),
            gpus_used: self.gpus_used.zip(other.gpus_used).map(|(left, right)| left.max(right)),
            stated_time: self.stated_time.max(other.stated_time),
            elapsed: own + others,
            ..self
        }
    }
}
