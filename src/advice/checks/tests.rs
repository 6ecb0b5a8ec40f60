//! The checks as a whole, on the field's scripts and the templates.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use expect_test::expect;
use regex_lite::Regex;

use super::testing::{check, describe, findings, question, script_of};
use super::{quick_check, with_all_fixes, with_quick_fixes};
use crate::advice::estimate;
use crate::diagnostic::{Diagnostic, Severity, line_of};
use crate::sim::{Load, Simulation};
use crate::site::{Site, built_in};

fn files_in(folder: &str, ending: &str) -> Vec<(String, String)> {
    fn walk(folder: &Path, found: &mut Vec<PathBuf>) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() { walk(&path, found) } else { found.push(path) }
        }
    }
    let mut paths = Vec::new();
    walk(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut paths);
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort();
    let read =
        |path: &PathBuf| (path.file_name().unwrap().display().to_string(), fs::read_to_string(path).unwrap());
    paths.iter().map(read).collect()
}

fn quick(site: &Rc<Site>, script: &str) -> Vec<Diagnostic> {
    let (empty, question) = (Simulation::new(site.clone(), Load::Empty, 0), question(site, script));
    quick_check(&empty, &question, &estimate(&empty, &question))
}

fn alarms(found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.into_iter().filter(|diagnostic| diagnostic.severity != Severity::Note).collect()
}

#[test]
fn each_mistake_gets_one_diagnosis_on_its_line() {
    let (site, readme) = (Rc::new(Site::aisurrey()), files_in("tests/field/mistakes", ".md").remove(0).1);
    let mut shown = String::new();
    for (name, script) in files_in("tests/field/mistakes", ".sh") {
        let found = alarms(findings(&site, &script));
        let [only] = &found[..] else { panic!("{name}: {found:#?}") };
        assert!(
            readme.contains(&format!("| {name} | {} |", line_of(&script, only.span.start))),
            "{name}: {only:?}"
        );
        assert_eq!(alarms(quick(&site, &script)), found, "{name}");
        shown += &format!("{name} [{}] {}", only.code, describe(&script, only));
        if let Some(fix) = &only.fix {
            let fixed = with_all_fixes(&script, &|script| findings(&site, script));
            assert_eq!(alarms(findings(&site, &fixed)), [], "{fixed}");
            shown += &format!("  fix: {}\n", fix.title);
        }
    }
    expect![[r#"
        01-late-directives.sh [late-directive] 2: Error: sbatch stops reading at this command, so the 7 #SBATCH lines below it are plain comments.
          Put every directive above the first command. As it is, the job gets 0 GPUs, 1 CPU and 3.9 GB in debug, for 4 h.
          fix: Move the directives up
        02-no-such-partition.sh [unknown-partition] 3: Error: The partition "gpu" is not in this cluster description.
          Unchanged, it fits these partitions (cost in units an hour): 2080ti (164.34), 3090 (209.22), 3090_risk (209.22, assumed, preemptible), a100 (447.26), rtx8000 (207.12), rtx5000 (164.34, assumed), rtx_a6000_risk (207.12, assumed, preemptible), l40s_risk (207.12, assumed, preemptible).
        03-all-the-memory.sh [does-not-fit] 6: Error: The job needs 131072 MB of memory on one node, and the most in debug is 128000.
          A G is 1024 MB. The most that fits is --mem=125G. Unchanged, it fits these partitions (cost in units an hour): 2080ti (181.86), 3090 (216.18), 3090_risk (216.18, assumed, preemptible), a100 (455.74), rtx8000 (234.88), rtx5000 (181.86, assumed), rtx_a6000_risk (234.88, assumed, preemptible).
          fix: Ask for 125G
        04-time-over-limit.sh [time-over-limit] 7: Error: debug allows 4 h, and the job asks for 12 h.
          Ask for 04:00:00 or less, or use another partition. Unchanged, it fits these partitions (cost in units an hour): 2080ti (160.74), 3090 (205.62), 3090_risk (205.62, assumed, preemptible), a100 (443.26), rtx8000 (200.32), rtx5000 (160.74, assumed), rtx_a6000_risk (200.32, assumed, preemptible), l40s_risk (200.32, assumed, preemptible).
        05-minutes-not-hours.sh [minutes-not-hours] 7: Warning: Two fields mean minutes:seconds, so the job is stopped after 8 min.
          For hours and minutes, write 08:00:00.
          fix: Write 08:00:00
        06-memory-without-unit.sh [memory-without-unit] 6: Warning: A bare number is megabytes: with 32 MB, the program is likely to be killed as it starts.
          For gigabytes, write 32G.
          fix: Write 32G
        07-two-memory-options.sh [conflicting-options] 8: Error: --mem and --mem-per-gpu cannot be used together.
          Keep one of the two. Both ask for main memory; a GPU's own memory comes with the GPU.
        08-no-gpu-requested.sh [no-gpu-requested] 3: Warning: Line 11 needs a GPU, and the job asks for none: choosing a partition does not allocate one.
          Add #SBATCH --gpus=1.
          fix: Add --gpus=1
        09-container-without-nv.sh [container-without-nv] 11: Warning: Without --nv the container has no GPU driver, so the program may fail or fall back to the CPU while the GPU is billed.
          Add --nv after `exec`, unless the site turns it on for everyone.
          fix: Add --nv
        10-conda-not-initialised.sh [conda-not-initialised] 10: Warning: `conda activate` fails in a batch job, whose shell does not read the start-up file that sets it up. The wrong Python then runs.
          Source etc/profile.d/conda.sh from the conda installation first. `conda init` does not help here.
          fix: Source conda.sh first
        11-variable-in-directive.sh [variable-in-directive] 8: Warning: No shell reads directives, so --output gets the text `/mnt/fast/nobackup/users/$USER/embed-%j.out` as it stands.
          Slurm has patterns of its own: %u is the user, %j the job's id, %x its name and %a the array index.
          fix: Write /mnt/fast/nobackup/users/%u/embed-%j.out
        12-gpu-type-name.sh [does-not-fit] 4: Error: This cluster has no GPU type called "a100".
          Its cards are nvidia_a100-sxm4-80gb. The partition already picks the card, so leave the type out.
          fix: Write --gres=gpu:1
        13-torchrun-per-task.sh [launcher-per-task] 9: Warning: srun on line 14 starts 4 copies of torchrun on a node, which fight over one port and start 16 workers on 4 GPUs.
          torchrun starts the workers itself: use one task on each node, and give it all 32 CPUs.
          fix: Use one task on each node
        14-lightning-one-task.sh [lightning-tasks] 9: Warning: Under Slurm, Lightning wants one task for each GPU. Line 14 gives it 4 devices, and the job has 1 task on a node.
          It stops with an error, or in older versions hangs. Set --ntasks-per-node=4.
          fix: Use 4 tasks on each node
        15-risk-without-checkpoint.sh [no-checkpoint] 3: Warning: Jobs in 3090_risk can be preempted, and nothing here shows saving or resuming: up to 3 d of work could be lost, and still be billed.
          Resume from a checkpoint and add --open-mode=append, or use 3090.
        16-trap-never-runs.sh [trap-never-runs] 16: Warning: Bash holds the trap on line 15 until this command ends, so the job reaches its time limit first.
          Start the program with & and follow it with `wait`, so that the trap can run.
          fix: Run it in the background, and wait
        17-exclusive-bill.sh [exclusive-bill] 8: Warning: --exclusive waits for an empty node and is billed for all of it: 4 GPUs, where the job asks for 1.
          It costs 1804.56 units an hour, and 443.26 without. Remove it unless you are timing something.
          fix: Remove --exclusive
        18-array-one-log.sh [array-one-log] 9: Warning: Every task of the array opens this same file, and they overwrite one another.
          %A is the same for the whole array, and %a is the task's index. Use seeds-%A_%a.out.
          fix: Write seeds-%A_%a.out
        19-windows-line-endings.sh [windows-line-endings] 1: Error: The file has Windows line endings (CRLF).
          Convert it with dos2unix, or have your editor save with LF.
          fix: Use Unix line endings
        20-too-many-cpus.sh [does-not-fit] 5: Error: The job needs 48 CPUs, and all of rtx8000 has 40.
          Unchanged, it fits these partitions (cost in units an hour): 2080ti (200.34), 3090 (245.22), 3090_risk (245.22, assumed, preemptible), a100 (487.26).
    "#]].assert_eq(&shown);
}

#[test]
fn sound_scripts_draw_no_alarm() {
    let site = Rc::new(Site::aisurrey());
    let habits = [
        "-o logs/%j.out # the log | \n# more\n##SBATCH -c 9\n#SBATCH --mail-type=END\n#SBATCH --mail-type=FAIL\ndate",
        "-p 3090 -t 50:00:00 --mem=100GB | python prepare.py",
        "-p rtx_pro6000_risk --gpus=1 | python a.py --device cuda",
        "-p a100,teaching -t 90 --mem=4000 | date",
        "-p 3090 -x aisurrey[36-37] | date",
        "-d afterok:123 | date",
        "--mem=4g | set -eu\nsource settings.sh\ncd \"$WORK\"\npython a.py \"$(cat name)\" \"${1:?}\"",
        "#!/bin/sh\n#SBATCH -t 60\nsource env/bin/activate\npython a.py",
    ];
    let files =
        [files_in("tests/field/good", ".sh"), files_in("static/sites/aisurrey/templates", ".sh")].concat();
    for script in files.into_iter().map(|(_, text)| text).chain(habits.map(script_of)) {
        assert_eq!(alarms(findings(&site, &script)), [], "{script}");
        assert_eq!(alarms(quick(&site, &script)), [], "{script}");
    }
}

#[test]
fn damage_to_the_bytes_hides_no_mistake() {
    let site = Rc::new(Site::aisurrey());
    for (name, script) in
        files_in("tests/field/mistakes", ".sh").iter().filter(|(_, text)| !text.contains('\r'))
    {
        let damaged =
            format!("\u{feff}{}", script.replace('\n', "\r\n").replace("SBATCH --", "SBATCH\u{a0}–"));
        let places = |text: &str| {
            quick(&site, text)
                .into_iter()
                .map(|it| (it.code, line_of(text, it.span.start)))
                .collect::<BTreeSet<_>>()
        };
        assert!(places(script).is_subset(&places(&damaged)), "{name}");
        let fixed = |text: &str| with_all_fixes(text, &|text| quick(&site, text));
        assert_eq!(fixed(&damaged), fixed(script), "{name}");
    }
}

/// Each rule's own test tries its fix alone. Here the fixes meet one another, and those of the reader.
#[test]
fn every_fix_settles_and_leaves_a_valid_script() {
    let slips = [
        ("", ""),
        ("#SBATCH --time", "#SBACTH --time"),
        ("#SBATCH --mem", "# SBATCH --mem"),
        ("--time=", "--time = "),
        ("--cpus-per-task", "--cpus_per_task"),
        ("--partition", "--partiton"),
        ("--job-name", "—job-name"),
        ("#!/bin/bash\n", "\n#!/bin/bash\n"),
        ("#!/bin/bash\n", "#!/bin/bash\nset -e\n"),
    ];
    let (site, mut changed) = (Rc::new(Site::aisurrey()), 0);
    let errors = |script: &str| -> BTreeSet<String> {
        let found = quick(&site, script).into_iter().filter(|found| found.severity == Severity::Error);
        found.map(|found| found.code).collect()
    };
    for (index, (name, script)) in files_in("tests/field", ".sh").iter().enumerate() {
        for (right, wrong) in slips.iter().skip(index % 3).step_by(3) {
            let slipped = script.replacen(right, wrong, 1);
            let fixed = with_all_fixes(&slipped, &|text| quick(&site, text));
            assert_eq!(
                quick(&site, &fixed).into_iter().find(|found| found.fix.is_some()),
                None,
                "{name}:\n{fixed}"
            );
            // An error may remain only if it has no fix, and was there before the fixes or before the slip.
            assert!(errors(&fixed).is_subset(&(&errors(script) | &errors(&slipped))), "{name}:\n{fixed}");
            changed += usize::from(fixed != slipped);
        }
    }
    assert!(changed > 50, "{changed}");
}

#[test]
fn a_script_cut_off_anywhere_can_be_checked() {
    let site = Rc::new(Site::aisurrey());
    for (_, script) in files_in("tests/field/good", ".sh") {
        for part in (0..script.len()).step_by(23).map(|length| format!("{}é", &script[..length])) {
            assert!(quick(&site, &part).iter().all(|found| part.get(found.span.clone()).is_some()), "{part}");
        }
    }
}

#[test]
fn refusals_say_what_would_work() {
    let cases = ["-p A100 -t 60 | date", "-p 3080 -t 60 --gres=gpu:8 | date", "-p teaching | date"];
    check(
        "unknown-partition",
        &cases,
        &[],
        expect![[r##"
            2: Error: The partition "A100" is not in this cluster description.
              Did you mean a100? Unchanged, it fits these partitions (cost in units an hour): debug (0.81), 2080ti (1.76), 3090 (1.33), 3090_risk (1.33, assumed, preemptible), a100 (1.51), rtx8000 (3.11), rtx5000 (1.76, assumed), rtx_a6000_risk (3.11, assumed, preemptible), l40s_risk (3.11, assumed, preemptible).
              fix: Write --partition=a100: ["#SBATCH -p a100 -t 60"]
            2: Error: The partition "3080" is not in this cluster description.
              Did you mean 3090? Unchanged, it fits these partitions (cost in units an hour): 3090 (1589.33), 3090_risk (1589.33, assumed, preemptible), a100 (3482.31).
            2: Note: The partition "teaching" is not in this cluster description.
              The real cluster is reported to have it. Add it to a copy of the site's slurm.conf to get an estimate.
        "##]],
    );
    check(
        "no-access",
        &["-p cogvis-project --gres=gpu:8 | date"],
        &[],
        expect![[r#"
            2: Error: The partition cogvis-project is only for cogvis, and this job's account is general.
              Unchanged, it fits these partitions (cost in units an hour): 3090 (1589.33), 3090_risk (1589.33, assumed, preemptible), a100 (3482.31).
        "#]],
    );
    check(
        "bad-constraint",
        &["-p a100 -C weka | date", "-p 2080ti -C weka | date"],
        &[],
        expect![[r##"
        2: Error: No node has the feature "weka".
          The features here are fs_nfs, fs_weka.
          fix: Write --constraint=fs_weka: ["#SBATCH -p a100 -C fs_weka"]
        2: Error: No node has the feature "weka".
          The features here are fs_nfs, fs_weka.
    "##]],
    );
}

const HANDED_ON: &str = "#!/bin/bash
#SBATCH --account=def-kim
#SBATCH --partition=gpu
#SBATCH --gres=gpu:v100:1
#SBATCH --cpus-per-tasks=8
#SBATCH --mem=32 GB
#SBATCH --time=7-00:00:00
#SBATCH --qos=high
#SBATCH --exclude=node[01-04]
#SBATCH --output=/home/kim/logs/%x-%j.out
cd /scratch/kim/resnet
RATE = 0.1
python train.py --workers 8 --rate $RATE
";

#[test]
fn a_script_from_another_cluster_shows_all_its_faults_at_once() {
    let (site, script) = (Rc::new(Site::aisurrey()), HANDED_ON.replace('\n', "\r\n"));
    let fixed = with_quick_fixes(&site, &question(&site, &script));
    let found: String = quick(&site, &script).iter().map(|it| describe(&script, it)).collect();
    expect![[r#"
        1: Error: The file has Windows line endings (CRLF).
          Convert it with dos2unix, or have your editor save with LF.
        2: Error: alice is not a member of the account "def-kim".
          The only account that alice can use is general, so leave --account out.
        3: Error: The partition "gpu" is not in this cluster description.
          Open to all: debug, 2080ti, 3090, 3090_risk, a100, rtx8000, rtx5000, rtx_a6000_risk, l40s_risk.
        4: Error: This cluster has no GPU type called "v100".
          No partition takes it, and 2080ti comes nearest. Its cards are nvidia_geforce_rtx_2080_ti. The partition already picks the card, so leave the type out.
        5: Error: sbatch has no option --cpus-per-tasks.
          Did you mean --cpus-per-task?
        6: Error: `GB` is not an option.
          A value is one word: for 32 GB, write 32G.
        7: Error: 2080ti allows 3 d, and the job asks for 7 d.
          No open partition allows more than 3-00:00:00. Longer work must save checkpoints, and resume in another job.
        8: Error: "high" is not a QOS that this user may use.
          Allowed: normal.
        9: Error: There is no node named node01 in this cluster description.
        10: Note: /home/kim belongs to kim, and so does a path on line 11.
          If that is not you, the job cannot write there. $USER is your own name, or %u in a log's. A job that cannot open its log fails at once, and says nothing.
        11: Warning: /scratch is not among this cluster's storage, so the job will not find what is there.
          Your own folder here is /mnt/fast/nobackup/users/$USER. Copy the data, and change the path.
        12: Error: With spaces round the =, bash runs the name as a command and sets nothing.
          Write RATE=value, with quotes round a value that has spaces.

        #!/bin/bash
        #SBATCH --partition=gpu
        #SBATCH --gres=gpu:v100:1
        #SBATCH --cpus-per-task=8
        #SBATCH --mem=32G
        #SBATCH --time=7-00:00:00
        #SBATCH --output=/home/kim/logs/%x-%j.out
        cd /scratch/kim/resnet
        RATE=0.1
        python train.py --workers 8 --rate $RATE
    "#]].assert_eq(&format!("{found}\n{fixed}"));
}

#[test]
fn a_refusal_hides_no_other_finding_and_invents_none() {
    let codes = |site: &str, case: &str| {
        let site = Rc::new(Site::read(&built_in(site).unwrap(), &[]).site);
        alarms(quick(&site, &script_of(case))).into_iter().map(|it| it.code).collect::<Vec<_>>()
    };
    let launch = "-p a100 --qos=high -t 4-0 -N 1 -n 4 -G 4 | srun torchrun --nproc_per_node=4 a.py";
    assert_eq!(codes("aisurrey", launch), ["no-access", "time-over-limit", "launcher-per-task"]);
    // Each of these is too much for the default partition, and suits the one that was meant.
    assert_eq!(codes("aisurrey", "--partiton=a100 -t 2-0 --mem=400G | date"), ["unknown-option"]);
    assert_eq!(codes("aisurrey", "-p gpu -t 2-0 --mem=900G -G 8 -N 1 | date"), ["unknown-partition"]);
    assert_eq!(codes("aisurrey", "-p rtx_pro6000_risk -t 9-0 --gres=gpu:pro6000:1 | date"), [""; 0]);
    assert_eq!(codes("narval", "-A def-kim -p gpu -t 60 | date"), ["no-access", "unknown-partition"]);
}

#[test]
fn a_comment_switches_a_rule_off() {
    let faulty = ["--mem=32 | date # sandbatch: ignore memory-without-unit"];
    let sound = [
        "--mem=32 # sandbatch: ignore memory-without-unit | date",
        "--mem=32 | # sandbatch: ignore no-mpi, memory-without-unit",
    ];
    check(
        "memory-without-unit",
        &faulty,
        &sound,
        expect![[r##"
        2: Warning: A bare number is megabytes: with 32 MB, the program is likely to be killed as it starts.
          For gigabytes, write 32G.
          fix: Write 32G: ["#SBATCH --mem=32G"]
    "##]],
    );
}

#[test]
fn a_site_adds_rules_and_links() {
    let mut files = built_in("aisurrey").unwrap();
    *files.0.get_mut("site.toml").unwrap() = r#"
        format = 1
        [checks]
        off = ["no-mail"]
        links = { memory-without-unit = "https://docs.example.org/memory" }
        [[checks.rule]]
        code = "pip-in-job"
        severity = "warning"
        pattern = 'pip install'
        unless = '--no-index'
        message = "Nodes are offline."
    "#
    .into();
    let site = Rc::new(Site::read(&files, &[]).site);
    let script = script_of("--mem=32 --mail-user=a | # pip install\npip install a");
    expect![[r#"
        2: Warning: A bare number is megabytes: with 32 MB, the program is likely to be killed as it starts.
          For gigabytes, write 32G. See https://docs.example.org/memory
        4: Warning: Nodes are offline.
    "#]]
    .assert_eq(&quick(&site, &script).iter().map(|it| describe(&script, it)).collect::<String>());
    assert_eq!(quick(&site, &script_of("-t 5 | pip install --no-index a")), []);

    files.0.entry("site.toml".into()).and_modify(|text| *text = text.replace("--no-index", "("));
    assert!(Site::read(&files, &[]).has_errors());
}

#[test]
fn every_code_has_its_section_in_the_manual() {
    let code = Regex::new(
        r#"(?:\b(?:error|warning|note|diagnostic)\(|CODE: &str = )\s*"([a-z]+(?:-[a-z0-9]+)+|placeholder)"[,;]"#,
    )
    .unwrap();
    // These two files keep their codes in tables.
    let tabled = Regex::new(r#"(?m)(?:^\s+\(?|=> )"([a-z]+(?:-[a-z]+)*)","#).unwrap();
    let mut codes = BTreeSet::new();
    for (name, source) in [files_in("src/request", ".rs"), files_in("src/advice", ".rs")].concat() {
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let pattern = if ["clean.rs", "question.rs"].contains(&name.as_str()) { &tabled } else { &code };
        codes.extend(pattern.captures_iter(source).map(|found| found[1].to_owned()));
    }
    let manual = files_in("docs", "checks.md").remove(0).1;
    let sections: BTreeSet<String> =
        manual.lines().filter_map(|line| line.strip_prefix("### ")).map(Into::into).collect();
    assert_eq!(codes.symmetric_difference(&sections).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn swapped_digits_in_a_partition_are_mended() {
    let found = quick(&Rc::new(Site::aisurrey()), "#!/bin/bash\n#SBATCH --partition=3900 -t 60\ndate\n");
    assert_eq!(found[0].fix.as_ref().map(|fix| fix.title.as_str()), Some("Write --partition=3090"));
}

#[test]
fn idle_tasks_and_too_many_threads_ask_for_the_same_cpus() {
    let script = "#!/bin/bash\n#SBATCH -n 2 -t 60\nexport OMP_NUM_THREADS=16\n./solve\n";
    let found = quick(&Rc::new(Site::aisurrey()), script);
    let asking =
        found.iter().filter(|it| it.help.as_ref().is_some_and(|help| help.contains("--cpus-per-task=16,")));
    assert_eq!(asking.map(|it| it.code.as_str()).collect::<Vec<_>>(), ["idle-tasks", "thread-count"]);
}
