//! HTCondor's commands, for those who have moved over: each names its counterpart in Slurm.

use super::Context;

const COUNTERPARTS: [(&str, &str); 9] = [
    ("condor_gstatus", "sinfo -N -O NodeList,Gres,GresUsed"),
    ("condor_history", "sacct"),
    ("condor_hold", "scontrol hold JOB_ID"),
    ("condor_q", "squeue"),
    ("condor_release", "scontrol release JOB_ID"),
    ("condor_rm", "scancel JOB_ID"),
    ("condor_status", "sinfo"),
    ("condor_submit", "sbatch SCRIPT"),
    ("condor_userprio", "sshare"),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    COUNTERPARTS.iter().map(|(name, _)| *name)
}

/// It fails as a missing command does, since on the real cluster it is one.
pub fn run(context: &mut Context) -> u8 {
    let name = context.name().to_owned();
    let line = format!(
        "{name}: this cluster runs Slurm, not HTCondor. Use: {}",
        counterpart(&name, &context.arguments)
    );
    context.eprintln(&line);
    if name == "condor_submit" {
        context.eprintln("On your own computer, `sandbatch convert FILE` turns a submit file into a script.");
    }
    127
}

fn counterpart(name: &str, arguments: &[String]) -> String {
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let usual = COUNTERPARTS.iter().find(|(known, _)| *known == name).map_or("", |(_, slurm)| slurm);
    match (name, &words[..]) {
        ("condor_q", ["-l" | "-long" | "-analyze" | "-better-analyze", id]) => {
            format!("scontrol show job {id}")
        }
        ("condor_q", ["-u", user]) => format!("squeue -u {user}"),
        ("condor_submit", ["-i" | "-interactive", ..]) => "srun OPTIONS --pty bash".to_owned(),
        (_, [id]) if !id.starts_with('-') => usual.replace("JOB_ID", id),
        _ => usual.to_owned(),
    }
}

#[test]
fn the_counterpart_follows_the_arguments() {
    let answer =
        |name, words: &[&str]| counterpart(name, &words.iter().map(|&word| word.into()).collect::<Vec<_>>());
    assert_eq!(answer("condor_q", &[]), "squeue");
    assert_eq!(answer("condor_q", &["-l", "7"]), "scontrol show job 7");
    assert_eq!(answer("condor_rm", &["7"]), "scancel 7");
    assert_eq!(answer("condor_submit", &["-i", "a.sub"]), "srun OPTIONS --pty bash");
}
