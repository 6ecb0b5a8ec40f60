//! A long job that can be preempted, with no sign of saving its work.

use crate::advice::checks::script::Script;
use crate::diagnostic::{Diagnostic, Severity};
use crate::site::{PartitionId, PartitionKind};
use crate::units::{HOUR, format_duration_words};

const CODE: &str = "no-checkpoint";
const SIGNS: &str = "checkpoint ckpt resume restart restore snapshot .cpt -cpi save_ save-";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let (placed, partition) = (script.placed.as_ref()?, script.site.partition(script.risky_partition()?));
    let is_stated =
        script.read.programs.models.iter().any(|(_, model)| model.checkpoint.is_some_and(|every| every > 0));
    let is_sign = |word: &str| {
        !word.contains("gradient") && SIGNS.split(' ').any(|sign| word.to_ascii_lowercase().contains(sign))
    };
    let shows_saving = script
        .lines
        .iter()
        .filter(|line| line.is_command())
        .flat_map(|line| line.text.split(' '))
        .any(is_sign);
    if is_stated || shows_saving || placed.time_limit <= partition.grace_time.max(HOUR) {
        return None;
    }
    script.work().next()?;
    let is_in_comment = script.lines.iter().any(|line| line.text.starts_with("# ") && is_sign(line.text));
    let may_be_elsewhere = script.runs_unknown_code() || script.mentions("config .yaml $@") || is_in_comment;
    let severity =
        if may_be_elsewhere || placed.time_limit <= 4 * HOUR { Severity::Note } else { Severity::Warning };
    let message = format!(
        "Jobs in {} can be preempted, and nothing here shows saving or resuming: up to {} of work could be lost, and still be billed.",
        partition.name,
        format_duration_words(placed.time_limit)
    );
    let is_alike = |&id: &PartitionId| {
        script.site.partition_kind(id) == PartitionKind::Open
            && script.site.partition(id).nodes.iter().any(|node| partition.nodes.contains(node))
    };
    let safe = script
        .site
        .partition_ids()
        .find(is_alike)
        .map_or("a partition without preemption", |id| &script.site.partition(id).name);
    let help = format!("Resume from a checkpoint and add --open-mode=append, or use {safe}.");
    Some(Diagnostic::new(severity, CODE, script.span_of(&["partition"]), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-p 3090_risk -t 1-0 | python a.py --gradient-checkpointing",
        "-p l40s_risk -t 1-0 | python a.py --config a.yaml",
    ];
    let sound = [
        "-p 3090 -t 1-0 | python a.py",
        "-p 3090_risk -t 30 | python a.py",
        "-p 3090_risk -t 1-0 | python a.py --resume",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
            2: Warning: Jobs in 3090_risk can be preempted, and nothing here shows saving or resuming: up to 1 d of work could be lost, and still be billed.
              Resume from a checkpoint and add --open-mode=append, or use 3090.
            2: Note: Jobs in l40s_risk can be preempted, and nothing here shows saving or resuming: up to 1 d of work could be lost, and still be billed.
              Resume from a checkpoint and add --open-mode=append, or use a partition without preemption.
        "#]],
    );
}
