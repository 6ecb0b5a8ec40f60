//! A scheduler's variable that this job will not have.

use crate::advice::checks::body::Use;
use crate::advice::checks::script::{Script, replace};
use crate::diagnostic::Diagnostic;
use crate::units::is_among;

const CODE: &str = "unset-variable";

/// Slurm sets each only when the job has one of these options.
const CONDITIONAL: [(&str, &str); 8] = [
    ("SLURM_ARRAY_TASK_ID", "array"),
    ("SLURM_ARRAY_JOB_ID", "array"),
    ("SLURM_CPUS_PER_TASK", "cpus-per-task tres-per-task"),
    ("SLURM_NTASKS", "ntasks ntasks-per-node ntasks-per-gpu gpus-per-task"),
    ("SLURM_NTASKS_PER_NODE", "ntasks-per-node"),
    ("SLURM_GPUS", "gpus"),
    ("SLURM_GPUS_PER_NODE", "gpus-per-node"),
    ("SLURM_MEM_PER_CPU", "mem-per-cpu"),
];
/// Other schedulers' names and common slips, with Slurm's name for the same thing.
const MISTAKEN: [(&str, &str); 6] = [
    ("PBS_O_WORKDIR SGE_O_WORKDIR LS_SUBCWD SLURM_WORKDIR SLURM_SUBMITDIR", "SLURM_SUBMIT_DIR"),
    ("PBS_JOBID LSB_JOBID SLURM_ID", "SLURM_JOB_ID"),
    (
        "PBS_ARRAYID PBS_ARRAY_INDEX SGE_TASK_ID LSB_JOBINDEX SLURM_ARRAY_ID SLURM_TASK_ID SLURM_ARRAY_TASKID SLURM_ARRAY_INDEX",
        "SLURM_ARRAY_TASK_ID",
    ),
    ("NSLOTS SLURM_CPU_PER_TASK SLURM_CPUS_PER_TASKS SLURM_NCPUS", "SLURM_CPUS_PER_TASK"),
    ("PBS_NP SLURM_NTASK SLURM_NUM_TASKS", "SLURM_NTASKS"),
    ("PBS_JOBNAME LSB_JOBNAME SLURM_JOBNAME", "SLURM_JOB_NAME"),
];

pub fn check(script: &Script) -> Option<Diagnostic> {
    script.read.submission.as_ref()?;
    let is_handled = |name: &str| {
        script.body.variable(name).is_some()
            || script.body.uses.iter().any(|it| it.name == name && it.is_guarded)
    };
    let is_nounset = |word: &String| word == "nounset" || (word.starts_with('-') && word.contains('u'));
    let stops_at_unset =
        script.calls().any(|call| call.outer().is("set") && call.outer().words.iter().any(is_nounset));
    let only_prints = |line: u32| {
        script.calls().any(|call| call.line == line && call.outer().is("echo printf")) && !stops_at_unset
    };
    let mut uses =
        script.body.uses.iter().filter(|it| it.name.starts_with(char::is_uppercase) && !only_prints(it.line));
    uses.find_map(|used| explain(script, used).filter(|_| !is_handled(&used.name)))
}

fn explain(script: &Script, Use { name, line, .. }: &Use) -> Option<Diagnostic> {
    let span = script.word_span(*line, name);
    if let Some((_, meant)) = MISTAKEN.iter().find(|(names, _)| is_among(name, names)) {
        let found =
            Diagnostic::warning(CODE, span, format!("Slurm does not set {name}, so it is empty here."));
        let edits = script.find(*line, name).map(|span| replace(span, *meant));
        return Some(
            found
                .with_help(format!("Slurm's name is {meant}."))
                .with_optional_fix(format!("Write {meant}"), edits),
        );
    }
    if name == "SLURM_TMPDIR"
        && script.site.about.storage.iter().all(|area| area.variable.as_ref() != Some(name))
    {
        let found = Diagnostic::note(CODE, span, "SLURM_TMPDIR is not Slurm's own: only some sites set it.");
        return Some(found.with_help("Write ${SLURM_TMPDIR:-$TMPDIR} if this one does not."));
    }
    let storage = &script.site.about.storage;
    if is_among(name, "SCRATCH PROJECT")
        && !(storage.is_empty() || script.runs_unknown_code())
        && storage.iter().all(|area| area.variable.as_ref() != Some(name))
    {
        let message =
            format!("Some clusters set {name}, and this one's description does not, so it may be empty.");
        return Some(Diagnostic::note(CODE, span, message).with_help("Set it at the top of the script."));
    }
    let options = CONDITIONAL.iter().find(|(known, _)| known == name)?.1;
    let needed = options.split(' ').next()?;
    let is_given = options.split(' ').any(|option| script.request.has(option))
        || script.text.contains(&format!("--{needed}"));
    // A script with no directives at all gets its options from elsewhere.
    if is_given
        || script.read.reading.options.is_empty()
        || script.leaves_to_command_line(&["-a", "-c", "-n"])
    {
        return None;
    }
    let found = Diagnostic::warning(
        CODE,
        span,
        format!("Slurm sets {name} only for a job that has --{needed}, so it is empty here."),
    );
    Some(found.with_help(format!("Add --{needed}, here or on the sbatch command line.")))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-t 60 | cd $SCRATCH/run",
        "-t 60 | python a.py $SLURM_ARRAY_TASK_ID",
        "-n 1 | export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK",
        "-t 60 | cd $PBS_O_WORKDIR",
        "-t 60 | cp data $SLURM_TMPDIR/",
        "-t 60 | set -eu\necho $SLURM_NTASKS",
    ];
    let sound = [
        "-t 60 | source paths.sh\ncd $SCRATCH/run",
        "-t 60 | python a.py ${SLURM_ARRAY_TASK_ID:-0}",
        "-c 2 | python a.py $SLURM_CPUS_PER_TASK",
        "-t 60 | # sbatch --array=0-3 job.sh\npython a.py $SLURM_ARRAY_TASK_ID",
        "-t 60 | python a.py $DATA",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
            3: Note: Some clusters set SCRATCH, and this one's description does not, so it may be empty.
              Set it at the top of the script.
            3: Warning: Slurm sets SLURM_ARRAY_TASK_ID only for a job that has --array, so it is empty here.
              Add --array, here or on the sbatch command line.
            3: Warning: Slurm sets SLURM_CPUS_PER_TASK only for a job that has --cpus-per-task, so it is empty here.
              Add --cpus-per-task, here or on the sbatch command line.
            3: Warning: Slurm does not set PBS_O_WORKDIR, so it is empty here.
              Slurm's name is SLURM_SUBMIT_DIR.
              fix: Write SLURM_SUBMIT_DIR: ["cd $SLURM_SUBMIT_DIR"]
            3: Note: SLURM_TMPDIR is not Slurm's own: only some sites set it.
              Write ${SLURM_TMPDIR:-$TMPDIR} if this one does not.
            4: Warning: Slurm sets SLURM_NTASKS only for a job that has --ntasks, so it is empty here.
              Add --ntasks, here or on the sbatch command line.
        "#]],
    );
}
