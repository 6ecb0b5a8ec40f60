//! The evaluator, the everyday tools, and the terminal with Slurm's commands.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Target, seeds};
use crate::api::choose_user;
use crate::shell::{Input, Launch, Output, Script};
use crate::sim::Load;
use crate::site::{Site, SiteFiles, built_in, built_in_names};
use crate::world::World;

/// Syntax, expansions, arithmetic, builtins and processes.
pub const SHELL: Target = Target {
    name: "shell",
    run: run_script,
    seeds: || {
        let cases = seeds::files(&["tests/bash"], ".txt").join("\n");
        let cases = cases.split("\n## ").filter_map(|case| Some(case.split_once('\n')?.1.to_owned()));
        cases.chain(seeds::literals(&["src/shell/tests/messages.rs"])).collect()
    },
    sources: &["src/shell/builtins", "src/shell/expand", "src/shell/programs", "src/shell/syntax"],
};

/// awk, sed, find, bc, date, printf, patterns and the rest.
pub const TOOLS: Target = Target {
    name: "tools",
    run: run_script,
    seeds: || {
        let cases = seeds::files(&["tests/tools"], ".txt").into_iter();
        let cases = cases.chain(seeds::literals(&["src/shell/tools"])).collect::<Vec<_>>().join("\n");
        let names: Vec<&str> = crate::shell::tools::names().chain(["printf"]).collect();
        commands_in(cases.lines().flat_map(|line| line.split(" ; ")), &names)
    },
    sources: &["src/shell/tools"],
};

/// Every command's options and formats, dependencies, constraints and the modelled programs.
pub const TERMINAL: Target = Target {
    name: "terminal",
    run: type_lines,
    seeds: terminal_seeds,
    sources: &["src/commands", "src/request"],
};

/// What the cases of `tests/tools` read.
const FILES: &str = r"mkdir -p dir/sub; echo deep > dir/sub/file; ln -s dir link; : > empty
printf 'banana\napple\nCherry\ndäte\napple\n' > fruit; printf '10\n9\n-1.5\n2K\n' > numbers
printf 'a:b c:1\nd\te:f:2\n' > table; printf 'a\n\n\nb\n' > gaps; printf 'a|b\r\nc' > ragged
printf '101 alice RUNNING 1:00 n1\n102 bob PENDING 0:00 n2\n' > jobs";
/// Something for each command to show or change: a job that is over, one that runs and an array that waits.
const JOBS: &str = r"printf '#!/bin/bash\n#SBATCH -t 20\nsrun sleep 900\n' > job.sh; sbatch -t 9 --wrap 'srun true'
sbatch job.sh; sbatch -H -a 1-3 job.sh; sleep 90";

fn run_script(input: &[u8]) {
    let mut world = prepared("lab", "alice");
    let script = Rc::new(Script { name: "job.sh".into(), text: String::from_utf8_lossy(input).into() });
    let arguments = vec!["one".into(), "twö words".into()];
    world.start(Launch::Script { script, arguments }, Input::Text("a b\nc\n".into()), Output::Captured);
    run_briefly(&mut world);
}

/// A first line such as `# narval root` says where and by whom.
fn type_lines(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let first = text.lines().next().unwrap_or_default();
    let site = built_in_names().find(|name| first.contains(name)).unwrap_or("lab");
    let mut world = prepared(site, if first.ends_with("root") { "root" } else { "alice" });
    world.complete(text.trim_end());
    world.type_text(&text);
    world.type_text("squeue -l; sacct; scontrol show job");
    run_briefly(&mut world);
    world.interrupt();
}

fn terminal_seeds() -> Vec<String> {
    let names: Vec<&str> = crate::commands::names().collect();
    let cases = seeds::files(&["tests/slurm-lab/cases"], ".sh");
    let cases = cases.iter().filter(|case| !case.contains("sleep 1") || case.len() < 1500);
    let mut all = commands_in(cases.flat_map(|case| case.lines()), &names);
    all.iter_mut()
        .for_each(|line| *line = format!("# root\n{}", line.replace("$id", "2").replace("$a", "3")));
    for (site, paths) in [
        ("aisurrey", &["src/commands", "src/world/tests.rs"][..]),
        ("aisurrey root", &["src/commands/sacctmgr", "src/world/tests.rs"]),
        ("dgx-cloud root", &["src/world/journeys"]),
        ("parallelcluster", &["src/world/journeys/parallelcluster.rs"]),
        ("narval", &["tests/narval.rs"]),
    ] {
        let literals = seeds::literals(paths);
        let lines = commands_in(literals.iter().map(String::as_str), &names);
        all.extend(lines.iter().map(|line| format!("# {site}\n{line}")));
    }
    all
}

/// The texts that start with one of `names`, less those that differ only in their numbers.
fn commands_in<'a>(texts: impl Iterator<Item = &'a str>, names: &[&str]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let starts_well = |text: &&str| text.split([' ', '\n']).take(2).any(|word| names.contains(&word));
    let is_new = |text: &&str| seen.insert(text.replace(|c: char| c.is_ascii_digit(), ""));
    texts.map(str::trim).filter(starts_well).filter(is_new).map(str::to_owned).collect()
}

/// An idle cluster, with a few files and jobs.
pub fn prepared(site: &'static str, user: &'static str) -> World {
    thread_local!(static WORLDS: RefCell<BTreeMap<[&'static str; 2], World>> = RefCell::default());
    let prepare = || {
        let site = Site::read(&built_in(site).unwrap_or_else(SiteFiles::lab), &[]).site;
        let user = choose_user(&site, Some(user)).or_else(|_| choose_user(&site, None)).unwrap();
        let mut world = World::new(Rc::new(site), Load::Empty, 1, user);
        world.run_unseen(&format!("{FILES}\n{JOBS}"));
        while world.unseen_ending().is_none() && world.step() {}
        world
    };
    WORLDS.with_borrow_mut(|worlds| worlds.entry([site, user]).or_insert_with(prepare).clone())
}

/// A loop may be endless, but each step of it must be short.
pub fn run_briefly(world: &mut World) {
    const EFFORT: u64 = 6000;
    let spent_at = world.effort() + EFFORT;
    while world.effort() < spent_at && world.step() {}
}
