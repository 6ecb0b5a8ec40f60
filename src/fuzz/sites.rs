//! A site's files, and all that a site can be imported from.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::shells::run_briefly;
use super::{Target, seeds};
use crate::import::{self, Input};
use crate::sim::{Load, Simulation};
use crate::site::{Site, SiteFiles, built_in, built_in_names};
use crate::world::World;

/// `slurm.conf`, `gres.conf`, `accounts.cfg`, `site.toml` and `weights.toml`.
pub const SITE: Target = Target { name: "site", run: read_site, seeds: site_seeds, sources: &["src/site"] };

/// ParallelCluster's YAML, snapshots, what `scontrol` and `sshare` print, and archives.
pub const IMPORT: Target = Target {
    name: "import",
    run: import_files,
    seeds: import_seeds,
    sources: &["src/import", "src/snapshot", "src/site/parallelcluster"],
};

const WEIGHTS: &str = "[harbour]\ndate = \"March 2027\"\nweights.dock = \"CPU=0.9,Mem=0.11G,GRES/gpu=180\"\n";
const FIRST_STEPS: &str = "sbatch -t 9 --wrap 'srun free'; sbatch -t 9 -G 1 --wrap nvidia-smi; sinfo -Nl; sprio; sshare; \
                           sleep 99; sacct";

fn read_site(input: &[u8]) {
    let mut files = seeds::parted(&String::from_utf8_lossy(input));
    match files.0.remove("weights.toml") {
        Some(weights) => files.with_published_weights(&weights).iter().for_each(use_site),
        None => use_site(&files),
    }
}

/// A site that loads must take jobs, the user's and the others', and run them.
fn use_site(files: &SiteFiles) {
    const STEPS: usize = 40;
    let reading = Site::read(files, &[]);
    let (None, Ok(user)) = (reading.errors_in_words(), crate::api::choose_user(&reading.site, None)) else {
        return;
    };
    let site = Rc::new(reading.site);
    let busy = match site.snapshot {
        Some(_) => Simulation::open(site.clone(), Load::Snapshot, 1).ok(),
        None => Some(Simulation::before_warm_up(site.clone(), Load::Typical, 1)),
    };
    if let Some(mut busy) = busy {
        (0..STEPS).for_each(|_| _ = busy.step());
    }
    crate::lessons::cheat_sheet(&site);
    let mut world = World::new(site, Load::Empty, 1, user);
    world.type_text(FIRST_STEPS);
    run_briefly(&mut world);
}

pub fn small_site() -> SiteFiles {
    let names = ["slurm.conf", "nodes.conf", "gres.conf", "accounts.cfg", "site.toml", "templates/unload.sh"];
    SiteFiles(
        names.map(|name| (name.to_owned(), seeds::file(&format!("tests/formats/site-1/{name}")))).into(),
    )
}

/// The built-in sites are slow to try, so the small one is also given each of their tables and settings.
fn site_seeds() -> Vec<String> {
    let small = small_site();
    let with = |name: &str, more: &str| {
        let mut files = small.clone();
        *files.0.entry(name.into()).or_default() += more;
        seeds::joined(&files)
    };
    let mut all = vec![with("weights.toml", WEIGHTS)];
    for files in built_in_names().filter_map(built_in).chain([SiteFiles::lab()]) {
        all.push(seeds::joined(&files));
        let settings = files.0["slurm.conf"].split_inclusive('\n');
        let settings = settings.filter(|line| !line.starts_with(['#', ' ']) && !line.contains("Name="));
        all.push(with("slurm.conf", &settings.collect::<String>()));
        all.push(with("accounts.cfg", &files.0["accounts.cfg"]));
        let tables = files.0.get("site.toml").into_iter().flat_map(|text| text.split("\n[").skip(1));
        all.extend(tables.map(|table| with("site.toml", &format!("[{table}\n"))));
    }
    let lines = seeds::literals(&["src/site/read"])
        .into_iter()
        .filter(|text| text.contains('=') && !text.contains('{'));
    all.extend(
        lines.map(|text| with(if text.contains(" - ") { "accounts.cfg" } else { "slurm.conf" }, &text)),
    );
    all
}

fn import_files(input: &[u8]) {
    let mut inputs = import::unpack("input", input.to_vec());
    let files = seeds::parted(&String::from_utf8_lossy(input)).0;
    if !files.is_empty() {
        inputs = files.into_iter().map(|(name, text)| Input { name, text }).collect();
    }
    let Some(site) = import::import(&inputs, Some(&SiteFiles::lab())).site else { return };
    use_site(&site.files);
    _ = inputs.first().map(|input| import::publishable_snapshot(input, &Site::default()));
}

fn import_seeds() -> Vec<String> {
    let mut all = seeds::files(&["static/sites"], ".yaml");
    all.extend([seeds::joined(&small_site()), import::pack("harbour", &small_site()).unwrap()]);
    all.extend(
        seeds::literals(&["src/import", "src/site/parallelcluster"])
            .into_iter()
            .filter(|text| text.contains('\n')),
    );
    for name in ["gpus-1", "mixed-1", "mixed-3"] {
        let snapshot = seeds::file(&format!("tests/slurm-lab/snapshots/{name}.txt"));
        all.extend([0, 2].map(|nodes| shortened(&snapshot, nodes)));
    }
    all
}

/// A few records of each kind, with every partition and job on the first nodes. With no nodes it is a queue alone.
fn shortened(snapshot: &str, nodes: usize) -> String {
    let names = snapshot.lines().filter_map(|line| line.strip_prefix("NodeName=")?.split(' ').next());
    let kept = names.take(nodes).collect::<Vec<_>>().join(",");
    let mut counts = BTreeMap::new();
    let lines = snapshot.lines().filter(|line| {
        let kind = line.split('=').next().unwrap_or_default();
        let count = counts.entry(kind).and_modify(|count| *count += 1).or_insert(1);
        match kind {
            "NodeName" | "PartitionName" => *count <= nodes,
            "JobId" => *count % 16 == 1,
            _ if line.contains(" = ") => {
                nodes > 0
                    && ["Pr", "Sche", "Sel", "Def", "Clu", "Priv"].iter().any(|start| line.starts_with(start))
            }
            _ => true,
        }
    });
    let moved = |word: &str| match word.split_once('=') {
        Some((key @ ("Nodes" | "NodeList"), list)) if nodes > 0 && !list.is_empty() => {
            format!("{key}={kept}")
        }
        _ => word.to_owned(),
    };
    lines.map(|line| line.split(' ').map(moved).collect::<Vec<_>>().join(" ") + "\n").collect()
}
