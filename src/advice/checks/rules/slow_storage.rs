//! Reading the shared data sets from nodes that reach them slowly.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::site::{Node, StorageKind};

const CODE: &str = "slow-storage";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let (site, placed) = (script.site, script.placed.as_ref()?);
    let slow = site.about.slow_storage_feature.as_ref()?;
    let mut areas = site.about.storage.iter().filter(|area| area.kind == StorageKind::Datasets);
    let (area, call) = areas.find_map(|area| {
        Some((area, script.work().find(|call| call.words().any(|word| word.contains(&area.path)))?))
    })?;
    let possible = placed
        .job
        .partitions
        .iter()
        .flat_map(|&id| &site.partition(id).nodes)
        .filter(|&&node| placed.job.shape.allowed.contains(node));
    let (slow_nodes, fast_nodes): (Vec<&Node>, Vec<&Node>) =
        possible.map(|&node| site.node(node)).partition(|node| node.features.contains(slow));
    slow_nodes.first()?;
    let tells_apart = |feature: &&String| slow_nodes.iter().all(|node| !node.features.contains(feature));
    let help = match fast_nodes.iter().flat_map(|node| &node.features).find(tells_apart) {
        Some(feature) => format!("If it reads a lot, add --constraint={feature}."),
        None => "If it reads a lot, copy the data to the node's own disk first, or use another partition."
            .to_owned(),
    };
    let runs = if fast_nodes.is_empty() { "will" } else { "may" };
    let message = format!("The job {runs} run on a node with {slow}, which reads {} slowly.", area.path);
    Some(Diagnostic::note(CODE, script.word_span(call.line, &area.path), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-p 2080ti -t 60 | python a.py /mnt/fast/datasets/a",
        "-p 2080ti,a100 -t 60 | python a.py /mnt/fast/datasets/a",
    ];
    let sound =
        ["-p 3090 -C fs_weka -t 60 | python a.py /mnt/fast/datasets/a", "-p 2080ti -t 60 | python a.py"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Note: The job will run on a node with fs_nfs, which reads /mnt/fast/datasets slowly.
          If it reads a lot, copy the data to the node's own disk first, or use another partition.
        3: Note: The job may run on a node with fs_nfs, which reads /mnt/fast/datasets slowly.
          If it reads a lot, add --constraint=fs_weka.
    "#]],
    );
}
