//! Each kind of input as people really save it, and past its limit.

#![cfg(all(feature = "cli", unix))]

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

const SLURM_CONF: &str = "# Café\nClusterName=demo\nNodeName=n[1-2] CPUs=8 RealMemory=16000 Gres=gpu:2\n\
    PartitionName=main Nodes=n[1-2] Default=YES TRESBillingWeights=\"CPU=1.5,GRES/gpu=8\"\n";
const GRES_CONF: &str = "# Café\nNodeName=n[1-2] Name=gpu Type=a100 File=/dev/nvidia[0-1]\n";
const ACCOUNTS_CFG: &str = "# Café\nCluster - 'demo'\nParent - 'root'\nAccount - 'physics':Fairshare=7\n\
    Parent - 'physics'\nUser - 'alice':DefaultAccount='physics':MaxJobs=3\n";
const SITE_TOML: &str = "format = 1\n[billing]\nunit = \"Café\"\n";
const WEIGHTS_TOML: &str = "format = 1\n[demo]\ndate = \"März 2027\"\nweights.main = \"CPU=3\"\n";
const YAML: &str = "# Café\nScheduling:\n  SlurmQueues:\n    - Name: \"work\"\n      ComputeResources:\n        \
    - Name: small\n          InstanceType: c5.large\n          MaxCount: 3\n";
const LESSON: &str = "format = 1\ntitle = \"Café\"\n[files]\n\"a.sh\" = '''\n#!/bin/sh\necho café\n'''\n[[step]]\n\
    title = \"Go\"\ntext = \"Go.\"\ngoal = \"job state=COMPLETED\"\nsolution = \"$ sbatch -p debug -W a.sh\"\n";
const SWF: &str = "; Café\n; MaxProcs: 4\n1 0 0 600 3 -1 -1 3 600\n2 0 0 60 4 -1 -1 4 60\n";
const SACCT: &str = "JobID|JobName|Partition|Submit|Start|End|NCPUS\n\
    1|café|debug|2026-01-02T10:00:00|2026-01-02T10:00:00|2026-01-02T10:07:00|1\n";

struct Folder(PathBuf);

impl Folder {
    /// It has a small site in `site`.
    fn new(name: &str) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("inputs-{name}")));
        _ = fs::remove_dir_all(&folder.0);
        fs::create_dir_all(folder.0.join("site")).unwrap();
        folder.write("site/slurm.conf", SLURM_CONF);
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.join(name), contents).unwrap();
    }

    /// The exit status, then all that it printed.
    fn run(&self, arguments: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sandbatch"));
        let output = command
            .args(["--load", "empty"])
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let printed = [output.stderr, output.stdout].concat();
        format!("{}: {}", output.status.code().unwrap(), String::from_utf8(printed).unwrap())
    }

    #[track_caller]
    fn expect(&self, arguments: &str, status: u8, words: &str) {
        let said = self.run(arguments);
        assert!(said.starts_with(&format!("{status}: ")) && said.contains(words), "{arguments} gave {said}");
    }

    /// Each of `variants`, saved as `name`, gives what `clean` does. That has `words` in it.
    #[track_caller]
    fn reads_alike(&self, name: &str, clean: &str, edited: &[String], arguments: &str, words: &str) {
        self.write(name, clean);
        let expected = self.run(arguments);
        assert!(expected.starts_with("0: ") && expected.contains(words), "{expected}");
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let saved: [Vec<u8>; 5] = [
            clean.replace('\n', "\r").into(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.into(),
            clean.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
            clean.trim_end().into(),
        ];
        for bytes in saved.into_iter().chain(edited.iter().map(|text| text.clone().into_bytes())) {
            self.write(name, &bytes);
            assert_eq!(self.run(arguments), expected, "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

/// As a word processor changes `quote`.
fn curled(text: &str, quote: char, [open, close]: [char; 2]) -> String {
    let mut curls = [open, close].into_iter().cycle();
    text.chars().map(|letter| if letter == quote { curls.next().unwrap() } else { letter }).collect()
}

#[test]
fn a_site_reads_alike_however_it_was_saved() {
    let here = Folder::new("site");
    let edited = |text: &str| {
        let typed = curled(&curled(text, '"', ['“', '”']), '\'', ['‘', '’']).replace('-', "–");
        let spaced = text.replace(' ', "\t ").replace('=', " = ").replace("CPU = ", "CPU=");
        let shouted =
            text.replace("Name=gpu", "NAME=GPU").replace("Gres=gpu", "gres=GPU").replace("User", "USER");
        [typed, spaced.replace("gpu = ", "gpu="), shouted, text.replace(' ', "\u{a0}")]
    };
    let tables = "tables --site site";
    here.reads_alike("site/slurm.conf", SLURM_CONF, &edited(SLURM_CONF), tables, "1.5");
    here.reads_alike("site/gres.conf", GRES_CONF, &edited(GRES_CONF), tables, "2 × a100");
    here.reads_alike("site/weights.toml", WEIGHTS_TOML, &[], tables, "März 2027");
    here.reads_alike("site/site.toml", SITE_TOML, &[], tables, "Café");
    here.write("show.sh", "sacctmgr -nP show assoc format=account,user,share,maxjobs");
    let show = "shell show.sh --site site";
    here.reads_alike(
        "site/accounts.cfg",
        ACCOUNTS_CFG,
        &edited(ACCOUNTS_CFG),
        show,
        "physics||7|\nphysics|alice|1|3",
    );
}

#[test]
fn other_files_read_alike_however_they_were_saved() {
    let here = Folder::new("others");
    let hard = |text: &str| text.replace(' ', "\u{a0}");
    let edited = [hard(YAML), curled(YAML, '"', ['“', '”']), YAML.replace("MaxCount", "maxcount")];
    here.reads_alike(
        "c.yaml",
        YAML,
        &edited,
        "import c.yaml --out made --force",
        "0 static and 3 dynamic c5.large",
    );
    here.reads_alike("lesson.toml", LESSON, &[], "lesson check lesson.toml", "The solution passes");
    here.reads_alike(
        "log",
        SWF,
        &[hard(SWF), SWF.replace(' ', "\t")],
        "replay log --json",
        "wait_seconds\": 300.0",
    );
    let edited = [SACCT.replace('|', " | "), SACCT.replace("JobID|", "JOBID|")];
    here.reads_alike("log", SACCT, &edited, "replay log --json", "\"span_seconds\": 420");
}

#[test]
fn what_cannot_be_read_as_meant_is_named() {
    let here = Folder::new("slips");
    for (name, text, status, words) in [
        ("gres.conf", "Name=gpu Typ=a100 Count=2", 0, "gres.conf:1: warning: Typ is not a known setting"),
        ("gres.conf", "Type=a100 Count=2", 0, "gres.conf:1: warning: this line has no Name="),
        (
            "slurm.conf",
            &format!("{SLURM_CONF}PartitionName=b MaxTme=5"),
            0,
            "slurm.conf:5: warning: MaxTme is not",
        ),
        ("weights.toml", &WEIGHTS_TOML.replace("demo", "other"), 0, "there is no [demo] here"),
        (
            "weights.toml",
            &WEIGHTS_TOML.replace("demo", "dmeo"),
            2,
            "weights.toml:2: error: did you mean [demo]?",
        ),
        ("site.toml", "format = 1\ntitle = “A”", 2, "site.toml:2: error: this line has curly quotes"),
        ("site.toml", "format =\u{a0}1", 2, "site.toml:1: error: this line has a non-breaking"),
    ] {
        here.write(&format!("site/{name}"), text);
        here.expect("tables --site site", status, words);
    }
    here.write("job.sh", "#!/bin/sh\r\nhostname\r\n");
    here.expect("run job.sh", 1, "Batch script contains DOS line breaks");
}

#[test]
fn a_file_past_its_limit_is_refused_unread() {
    let here = Folder::new("sizes");
    // It is all one hole, so it takes no room.
    File::create(here.0.join("huge")).unwrap().set_len(3 << 30).unwrap();
    for (arguments, words) in [
        ("check huge", "a script may have at most 4 MB"),
        ("run /dev/zero", "a script may have at most 4 MB"),
        ("shell huge", "a script may have at most 4 MB"),
        ("replay huge", "a log of jobs may have at most 2048 MB"),
        ("import huge --out made", "a snapshot or an import may have at most 200 MB"),
        ("lesson check huge", "a lesson may have at most 1 MB"),
        ("right-size huge", "pasted output may have at most 4 MB"),
    ] {
        here.expect(arguments, 2, words);
    }
    File::create(here.0.join("one-line")).unwrap().set_len(2000 << 20).unwrap();
    here.expect("replay one-line", 2, "one-line:1: a line of a log may have at most 256 KB");
    let comments =
        format!("; MaxProcs: 1\r1 0 0 5 1 -1 -1 1 60\r{}", format!(";{}\r", " ".repeat(200_000)).repeat(90));
    File::options()
        .write(true)
        .open(here.0.join("one-line"))
        .unwrap()
        .write_all(comments.as_bytes())
        .unwrap();
    let words = format!("one-line, after {} bytes: a line of a log may have at most 256 KB", comments.len());
    here.expect("replay one-line", 2, &words);
    fs::remove_file(here.0.join("one-line")).unwrap();
    fs::rename(here.0.join("huge"), here.0.join("site/site.toml")).unwrap();
    here.expect("tables --site site", 2, "site.toml: a site's TOML file may have at most 2 MB");
    fs::remove_dir_all(&here.0).unwrap();
}

#[test]
fn a_small_file_that_stands_for_too_much_is_refused() {
    let here = Folder::new("counts");
    let lines = |count: usize, line: &dyn Fn(usize) -> String| {
        (0..count).map(|at| line(at) + "\n").collect::<String>()
    };
    let conf = |more: String| format!("{SLURM_CONF}{more}");
    let job = |more: &str| {
        format!(
            "JobId=1 UserId=a Priority=1 Partition=main NumNodes=1 TimeLimit=5 SubmitTime=2026-01-02T10:00:00 {more}\n"
        )
    };
    let doubling = lines(30, &|at| format!("a{}: &a{0} [*a{at}, *a{at}]", at + 1));
    here.write("part", "# nothing\n");
    for (name, text, words) in [
        ("slurm.conf", conf("Include part\n".repeat(101)), "at most 100 includes"),
        ("slurm.conf", conf(lines(500, &|at| format!("PartitionName=p{at}"))), "at most 500 partitions"),
        ("slurm.conf", conf(lines(501, &|at| format!("NodeSet=s{at}"))), "at most 500 node sets"),
        (
            "slurm.conf",
            conf(lines(101, &|at| format!("NodeName=g{at} Gres=gpu:t{at}:1"))),
            "at most 100 GPU types",
        ),
        ("slurm.conf", conf(format!("NodeName=f Features={}", "a,".repeat(101))), "at most 100 features"),
        (
            "slurm.conf",
            conf(format!("NodeName=m[1-5000]\n{}", lines(450, &|at| format!("NodeSet=s{at} Nodes=ALL")))),
            "at most 1500000 names in all",
        ),
        (
            "accounts.cfg",
            lines(40, &|at| format!("Account - 'a{at}'\nParent - 'a{at}'")),
            "at most 32 levels",
        ),
        ("site.toml", format!("format = 1\na = {}", "[".repeat(10_000)), "site.toml:2: "),
        ("c.yaml", format!("a0: &a0 x\n{doubling}"), "with its aliases written out, may have at most 1 MB"),
        ("queue", "JobId=1\n".repeat(100_001), "at most 100000 jobs"),
        ("queue", job("JobState=PENDING ArrayTaskId=0-3999999").repeat(3), "at most 10000000 array tasks"),
    ] {
        here.write(name, text);
        let site = if ["accounts.cfg", "site.toml"].contains(&name) { "site/slurm.conf " } else { "" };
        here.expect(&format!("import {site}{name} --out made"), 2, words);
    }
    here.write("job.sh", "#!/bin/sh\n");
    here.expect(
        "estimate job.sh --set MaxArraySize=4000001 -- -a 0-3000000,0-3000000",
        1,
        "at most 4000001 tasks",
    );
    here.write("log", "1".repeat(300_000));
    here.expect("replay log", 2, "log:1: a line of a log may have at most 256 KB");
}
