//! Options that cannot stand together: which gives way, and when the command refuses instead.

use super::options::Command;
use super::read::{GivenOption, Source};
use super::report::{Objection, Report};
use super::resources::cpus_in_tres;
use crate::diagnostic::{Diagnostic, Span};

pub const MEMORY_OPTIONS: [&str; 3] = ["mem", "mem-per-cpu", "mem-per-gpu"];

/// Options in the order in which they take effect, so the last of a name is the one in force.
pub struct InForce(pub Vec<GivenOption>);

/// Drops the options that give way, mostly inherited ones, and reports the clashes that remain.
pub fn settle(options: &mut InForce, report: &mut Report) {
    memory(options, report);
    options.yield_to_typed(&["exclusive"], &["oversubscribe"]);
    options.yield_to_typed(&["core-spec"], &["thread-spec"]);
    let clashes = [
        ("core-spec", "thread-spec", "-S/--core-spec and --thred-spec options are mutually exclusive"),
        ("exclusive", "oversubscribe", "--exclusive and --oversubscribe options are mutually exclusive"),
    ];
    for (first, second, words) in clashes {
        options.refuse_pair(first, second, Objection::fatal(words), report);
    }
    tasks_per_gpu(options, report);
    cpus_and_gpus_per_task(options, report);
    hint(options);
    other_pairs(options, report);
    inherited_by_a_step(options);
}

/// srun reads the variables that describe its job as options, with a few exceptions.
fn inherited_by_a_step(options: &mut InForce) {
    if options.get("jobid").is_some() && !options.is_typed("job-name") {
        options.remove("job-name");
    }
    if options.get("jobid").is_some() && options.is_typed("gpus") && !options.is_typed("gpus-per-node") {
        options.remove("gpus-per-node");
    }
    // `srun -N1` with a count of tasks per node forgets the job's total.
    if options.is_typed("nodes") && options.get("ntasks-per-node").is_some() && !options.is_typed("ntasks") {
        options.remove("ntasks");
    }
}

impl InForce {
    pub fn get(&self, name: &str) -> Option<&GivenOption> {
        self.0.iter().rfind(|option| option.name == name)
    }

    /// Where the option is in the script; the start if it is not there.
    pub fn span(&self, name: &str) -> Span {
        self.get(name).map_or(0..0, |option| option.span.clone())
    }

    /// Given in the script or on the command line, as opposed to the environment.
    pub fn is_typed(&self, name: &str) -> bool {
        self.get(name).is_some_and(|option| option.source != Source::Environment)
    }

    fn remove(&mut self, name: &str) {
        self.0.retain(|option| option.name != name);
    }

    /// If only one side was typed, drops the other.
    fn yield_to_typed(&mut self, left: &[&str], right: &[&str]) {
        let loser = match [left, right].map(|names| names.iter().any(|name| self.is_typed(name))) {
            [true, false] => right,
            [false, true] => left,
            _ => return,
        };
        loser.iter().for_each(|name| self.remove(name));
    }

    fn refuse_pair(&self, first: &str, second: &str, objection: Objection, report: &mut Report) {
        if let (Some(first), Some(second)) = (self.get(first), self.get(second)) {
            report.object(objection, clash(first, second));
        }
    }
}

/// Points at whichever of the two comes later in the script.
fn clash(first: &GivenOption, second: &GivenOption) -> Diagnostic {
    let describe = |option: &GivenOption| match option.source {
        Source::CommandLine => format!("--{} on the command line", option.name),
        Source::Environment => format!("--{} from the environment", option.name),
        Source::Script => format!("--{}", option.name),
    };
    let span = if first.span.start > second.span.start { &first.span } else { &second.span };
    let message = format!("{} and {} cannot be used together.", describe(first), describe(second));
    Diagnostic::error("conflicting-options", span.clone(), message).with_help("Keep one of the two.")
}

fn memory(options: &mut InForce, report: &mut Report) {
    let typed = MEMORY_OPTIONS.map(|name| options.is_typed(name));
    let words = if typed.contains(&true) {
        (MEMORY_OPTIONS.iter().zip(typed))
            .filter(|(_, typed)| !typed)
            .for_each(|(name, _)| options.remove(name));
        "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive."
    } else {
        "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive."
    };
    if let [first, .., last] =
        MEMORY_OPTIONS.iter().filter_map(|name| options.get(name)).collect::<Vec<_>>()[..]
    {
        let help = "Keep one of the two. Both ask for main memory; a GPU's own memory comes with the GPU.";
        report.object(Objection::fatal(words), clash(first, last).with_help(help));
    }
}

fn tasks_per_gpu(options: &InForce, report: &mut Report) {
    if let (Some(gpu), Some(tres)) = (options.get("ntasks-per-gpu"), options.get("ntasks-per-tres"))
        && gpu.text() != tres.text()
    {
        let (per_gpu, per_tres) = (gpu.text(), tres.text());
        let words = format!(
            "Inconsistent values set to --ntasks-per-gpu={per_gpu} and --ntasks-per-tres={per_tres} "
        );
        report.object(Objection::fatal(words), clash(gpu, tres));
    }
    for rival in ["gpus-per-task", "gpus-per-socket", "ntasks-per-node"] {
        let spelling = match options.is_typed(rival) {
            true => format!("--{rival}"),
            false => format!("SLURM_{}", rival.to_ascii_uppercase().replace('-', "_")),
        };
        let words =
            format!("{spelling} is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU");
        for name in ["ntasks-per-gpu", "ntasks-per-tres"] {
            options.refuse_pair(name, rival, Objection::fatal(&words), report);
        }
    }
}

/// `--tres-per-task` is a second way to say `--cpus-per-task` and `--gpus-per-task`.
fn cpus_and_gpus_per_task(options: &mut InForce, report: &mut Report) {
    let tres = options.get("tres-per-task").map(|option| option.text().to_owned()).unwrap_or_default();
    let tres_is_typed = options.is_typed("tres-per-task");
    let cpus = cpus_in_tres(&tres);
    let rivals =
        [("cpus-per-task", "cpu", cpus.is_some()), ("gpus-per-task", "gres/gpu", tres.contains("gres/gpu"))];
    for (name, item, _) in rivals.into_iter().filter(|&(_, _, is_listed)| is_listed && tres_is_typed) {
        if options.is_typed(name) {
            let words =
                format!("You can not have --tres-per-task={item}= and --{name} please use one or the other");
            options.refuse_pair("tres-per-task", name, Objection::fatal(words), report);
        }
        options.remove(name);
    }
    if let (Some(cpus), Some(inherited)) = (cpus, options.get("cpus-per-task").map(GivenOption::text))
        && !options.is_typed("cpus-per-task")
        && inherited != cpus.to_string()
    {
        let words = format!(
            "cpus-per-task set by two different environment variables \
             SLURM_CPUS_PER_TASK={inherited} != SLURM_TRES_PER_TASK=cpu={cpus}"
        );
        options.refuse_pair("tres-per-task", "cpus-per-task", Objection::fatal(words), report);
    }
    let per_task: &[&str] =
        if cpus.is_some() { &["cpus-per-task", "tres-per-task"] } else { &["cpus-per-task"] };
    options.yield_to_typed(per_task, &["cpus-per-gpu"]);
    if let Some(name) = per_task.iter().find(|name| options.get(name).is_some()) {
        let words = "--cpus-per-task, --tres-per-task=cpu:#, and --cpus-per-gpu are mutually exclusive";
        options.refuse_pair(name, "cpus-per-gpu", Objection::fatal(words), report);
    }
}

/// A hint gives way, in silence, to anything more exact.
fn hint(options: &mut InForce) {
    let exact = ["ntasks-per-core", "threads-per-core", "extra-node-info", "cpu-bind"];
    options.yield_to_typed(&["hint"], &exact);
    if exact.iter().any(|name| options.get(name).is_some()) {
        options.remove("hint");
    }
}

fn other_pairs(options: &mut InForce, report: &mut Report) {
    options.yield_to_typed(&["exact"], &["whole"]);
    options.yield_to_typed(&["exclusive"], &["overlap"]);
    let burst_buffer = if report.command == Command::Salloc { "--bb" } else { "--burst-buffer" };
    let pairs: [(&str, &[&str], &str); 6] = [
        ("verbose", &["quiet"], "don't specify both --verbose (-v) and --quiet (-Q)"),
        ("bb", &["bbf"], &format!("Cannot specify both {burst_buffer} and --bbf")),
        ("exclusive", &["overlap"], "--exclusive and --overlap are mutually exclusive"),
        ("exact", &["whole"], "--exact and --whole are mutually exclusive."),
        ("pty", &["error", "input", "output"], "--error/--input/--output are incompatible with --pty"),
        (
            "relative",
            &["nodelist", "exclude"],
            "-r,--relative not allowed with -w,--nodelist or -x,--exclude.",
        ),
    ];
    for (first, rivals, words) in pairs {
        if let Some(second) = rivals.iter().find(|name| options.get(name).is_some()) {
            options.refuse_pair(first, second, Objection::error(words), report);
        }
    }
}
