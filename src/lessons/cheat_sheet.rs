//! One page of Markdown about one site, to keep beside the real terminal.

use crate::site::{PartitionId, PartitionKind, Site, StorageArea, Subject};
use crate::units::{format_bytes_words, format_duration_words};

/// More would not fit on one page.
const MOST_PARTITIONS: usize = 12;

const COMMANDS: &str = "\
| To | Type |
|---|---|
| submit a script | `sbatch job.sh` |
| see my jobs, and why they wait | `squeue --me` |
| see when they should start | `squeue --me --start` |
| follow a job's output | `tail -f slurm-JOB_ID.out` |
| cancel a job | `scancel JOB_ID` |
| see how my jobs ended | `sacct -X` |
| see what a job really used | `seff JOB_ID` |
| see the partitions | `sinfo -s` |
| get a shell on a node | `srun --time=30 --pty bash` |
| see my fair share | `sshare -U` |
";

const ENDINGS: &str = "\
| It says | Do this |
|---|---|
| `TIMEOUT` | Raise `--time`, or save checkpoints. `2:00` is two minutes; `2:00:00` is two hours |
| `OUT_OF_MEMORY` | Raise `--mem`, with its unit: `32G` |
| `CUDA out of memory` | Use a card with more memory, or a smaller batch. `--mem` does not help |
| `No CUDA GPUs` | Ask for one with `--gpus=1`. In a container, add `--nv` |
| `Priority`, `Resources` | Wait. A shorter `--time` and a smaller request start sooner |
";

pub fn cheat_sheet(site: &Site) -> String {
    let (about, host) = (&site.about, &site.about.login_host);
    let mut sheet = format!(
        "# {} cheat sheet\n\n## Getting there\n\n- Log in: `ssh USER@{host}`\n\
         - Upload: `rsync -av project/ USER@{host}:project/`\n",
        about.title
    );
    let links = [("In a browser (Open OnDemand)", &about.ondemand_url), ("The manual", &about.docs_url)];
    sheet.extend(links.iter().filter_map(|(name, url)| Some(format!("- {name}: <{}>\n", url.as_ref()?))));
    sheet.extend(
        [&about.software.no_modules, &about.software.no_mpi]
            .into_iter()
            .flatten()
            .map(|it| format!("- {it}\n")),
    );
    sheet += &format!("\n## Everyday commands\n\n{COMMANDS}\n## When a job goes wrong\n\n{ENDINGS}");
    if site.chooses_partitions() {
        sheet +=
            "\n## Partitions\n\nName none. One is chosen from what your job asks for, and for how long.\n";
    } else {
        sheet += "\n## Partitions for everyone\n\n| Partition | GPUs | Time limit |\n|---|---|---|\n";
        sheet.extend(site.partition_ids().filter_map(|id| partition_row(site, id)).take(MOST_PARTITIONS));
    }
    if !about.storage.is_empty() {
        sheet += "\n## Storage\n\n";
        sheet.extend(about.storage.iter().map(|area| storage_line(site, area)));
    }
    sheet + &format!("\n## What a job costs\n\n{}\n", about.billing.meaning)
}

fn partition_row(site: &Site, id: PartitionId) -> Option<String> {
    let partition = site.partition(id);
    let note = match site.partition_kind(id) {
        _ if partition.hidden => return None,
        PartitionKind::Project => return None,
        PartitionKind::Risk => ", preemptible",
        PartitionKind::Open => "",
    };
    let card = |kind: usize| match site.about.gpus.get(&site.gpu_types[kind]) {
        Some(gpu) => format!("{}, {} GB", gpu.label, gpu.memory_gb),
        None => site.gpu_types[kind].clone(),
    };
    let cards: Vec<String> = site.gpus_of(&partition.nodes).iter().map(|gpus| card(gpus.kind.0)).collect();
    let limit = format_duration_words(partition.max_time);
    Some(format!("| `{}` | {} | {limit}{note} |\n", partition.name, cards.join("; ")))
}

fn storage_line(site: &Site, area: &StorageArea) -> String {
    let notes = [
        Some(area.description.clone()),
        area.quota
            .as_ref()
            .and_then(|quota| quota.soft_size.or(quota.size))
            .map(|size| format!("The quota is {}.", format_bytes_words(size.bytes, size.base))),
        area.purge.as_ref().map(|purge| format!("Files go after {} days unused.", purge.days)),
        site.about.assumed(Subject::Storage, &area.path).map(|_| "(Partly assumed.)".to_owned()),
    ];
    format!("- `{}`: {}\n", area.path_for("USER"), notes.into_iter().flatten().collect::<Vec<_>>().join(" "))
}
