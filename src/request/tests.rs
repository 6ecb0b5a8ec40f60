//! Whole readings. The recordings of real Slurm check its words; these check ours, and the request.

use expect_test::{Expect, expect};

use super::testing::{Dice, render_diagnostics};
use super::*;
use crate::diagnostic::{Severity, apply_edits};

fn script(header: &str) -> String {
    format!("#!/bin/bash\n{header}\nrun\n")
}

/// `line` is variables, then a command and its arguments, split at spaces.
fn run(line: &str, script: Option<&str>) -> Reading {
    let words: Vec<String> = line.split(' ').map(Into::into).collect();
    let (variables, words) = words.split_at(words.iter().take_while(|word| word.contains('=')).count());
    let commands = [Command::Sbatch, Command::Srun, Command::Salloc];
    read(&Invocation {
        has_pyxis: false,
        command: commands.into_iter().find(|command| command.to_string() == words[0]).unwrap(),
        arguments: &words[1..],
        script,
        now: 0,
        is_root: false,
        cluster: Some("here"),
        variable: &|name| {
            variables.iter().find_map(|text| Some(text.strip_prefix(name)?.strip_prefix('=')?.into()))
        },
        read_file: &|path| (path == "./hosts").then(|| "a\n# spare\nb*2,c\n".into()),
    })
}

/// The fields of the request that are set, and what is printed.
fn check(line: &str, header: &str, expected: Expect) {
    let reading = run(line, Some(&script(header)));
    let [request, default] =
        [&reading.request, &Request::default()].map(|r| serde_json::to_value(r).unwrap());
    let set =
        request.as_object().unwrap().iter().filter(|&(key, value)| key != "given" && default[key] != *value);
    let fields: Vec<String> = set.map(|(key, value)| format!("{key}={value}")).collect();
    expected.assert_eq(format!("{}\n{}", fields.join(" "), reading.stderr).trim());
}

#[test]
fn the_command_line_beats_the_environment_which_beats_the_script() {
    let header = "#SBATCH -p script -t 1 -J script --mail-type=END --mem=1G";
    let line = "SBATCH_PARTITION=variable SBATCH_TIMELIMIT=2 SBATCH_MEM_PER_CPU=2G sbatch -t 3 --mail-type=fail job.sh -t 4";
    check(
        line,
        header,
        expect![[
            r#"mail_types=["END","FAIL"] memory={"PerNode":1024} name="script" partition="variable" time_limit=180"#
        ]],
    );
    let reading = run(line, Some(&script(header)));
    let sources = ["job-name", "partition", "time"].map(|name| reading.option(name).unwrap().source);
    assert_eq!(sources, [Source::Script, Source::Environment, Source::CommandLine]);
    assert_eq!(&script(header)[reading.option("mem").unwrap().value_span.clone()], "1G");
    assert_eq!(reading.arguments, ["job.sh", "-t", "4"]);
}

#[test]
fn resources_become_the_controllers_strings() {
    check(
        "sbatch -G a:2 --gpus-per-node=1 --gres=gpu:2,gres/x",
        "",
        expect![[r#"tres_per_job="gres/gpu:a:2" tres_per_node="gres/gpu:1,gres/gpu:2,gres/x""#]],
    );
    check(
        "sbatch -n2 --gpus-per-task=a:1 --tres-per-task=cpu=3",
        "",
        expect![[r#"cpus_per_task=3 tasks=2 tres_per_task="gres/gpu:a=1""#]],
    );
    check(
        "sbatch -N2-4 -n3 --hint=nomultithread --nice --signal=B:USR1",
        "",
        expect![[
            r#"nice=100 nodes=[2,3] signal={"batch_only":true,"before_end":60,"number":10} tasks=3 threads_per_core=1"#
        ]],
    );
    check(
        "sbatch -w ./hosts -n2",
        "",
        expect![[r#"
        node_list="a,b,b,c" nodes=[2,2] tasks=2
        sbatch: warning: can't run 2 processes on 3 nodes, setting nnodes to 2"#]],
    );
    check(
        "sbatch",
        "#PBS -l nodes=2:ppn=4,walltime=90 -N old\n#SBATCH -J new",
        expect![[r#"name="old" nodes=[2,2] tasks=8 time_limit=5400"#]],
    );
}

#[test]
fn srun_inherits_from_its_job() {
    let job = "SLURM_JOB_ID=7 SLURM_JOB_NUM_NODES=2 SLURM_NTASKS=4 SLURM_NTASKS_PER_NODE=2 \
               SLURM_CPUS_PER_TASK=2 SLURM_TRES_PER_TASK=cpu=2 SLURM_MEM_PER_NODE=100";
    check(
        &format!("{job} srun -N1 -c1 --mem-per-cpu=5 a"),
        "",
        expect![[r#"cpus_per_task=1 memory={"PerCpu":5} nodes=[1,1] tasks_per_node=2"#]],
    );
    check(
        &format!("{job} srun -n1 a"),
        "",
        expect![[r#"
        cpus_per_task=2 memory={"PerNode":100} nodes=[1,1] tasks=1 tasks_per_node=2
        srun: warning: can't run 1 processes on 2 nodes, setting nnodes to 1"#]],
    );
    check(
        &format!("{job} srun -n5 a"),
        "",
        expect![[r#"
        cpus_per_task=2 memory={"PerNode":100} nodes=[2,2] tasks=5
        srun: warning: can't honor --ntasks-per-node set to 2 which doesn't match the requested tasks 5 with the maximum number of requested nodes 2. Ignoring --ntasks-per-node."#]],
    );
    assert_eq!(run(&format!("{job} srun a"), None).request.number("jobid", 0), Some(7));
}

#[test]
fn a_step_is_not_named_after_its_job() {
    assert_eq!(run("SLURM_JOB_NAME=job srun a", None).request.name.as_deref(), Some("job"));
    assert_eq!(run("SLURM_JOB_ID=7 SLURM_JOB_NAME=job srun a", None).request.name, None);
}

#[test]
fn some_options_work_only_on_the_command_line() {
    let script = script("#SBATCH --help -Q --wrap=a -N2 -n1");
    let reading = read_script(&script, &[], 0);
    assert_eq!((reading.exit, reading.default_name.as_str()), (None, "sbatch"));
    assert!(reading.stderr.starts_with("sbatch: warning: can't run"));
    assert_eq!(reading.diagnostics.iter().filter(|found| found.code == "ignored-directive").count(), 3);
}

#[test]
fn verbose_lists_the_options_and_other_clusters_are_refused() {
    check(
        "PWD=/home sbatch -v -H -M here",
        "#SBATCH -t 5 --mem=4096 -o a --gres=gpu:1 --requeue",
        expect![[r#"
            hold=true memory={"PerNode":4096} output="a" requeue=true time_limit=300 tres_per_node="gres/gpu:1"
            sbatch: defined options
            sbatch: -------------------- --------------------
            sbatch: clusters            : here
            sbatch: gres                : gres/gpu:1
            sbatch: hold                : set
            sbatch: mem                 : 4G
            sbatch: output              : /home/a
            sbatch: requeue             : requeue
            sbatch: time                : 00:05:00
            sbatch: verbose             : 1
            sbatch: -------------------- --------------------
            sbatch: end of defined options"#]],
    );
    check(
        "sbatch -M there",
        "",
        expect![[r#"
        sbatch: error: No cluster 'there' known by database.
        sbatch: error: 'there' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters."#]],
    );
}

#[test]
fn the_script_comes_from_a_file_standard_input_or_wrap() {
    let source =
        |line: &str| script_source(&line.split_whitespace().map(Into::into).collect::<Vec<_>>(), false);
    assert_eq!(source("-J a b c"), ScriptSource::File("b".into()));
    assert_eq!(source("-J a"), ScriptSource::Stdin);
    assert_eq!(["--wrap a", "--help", "--nope a"].map(source), [const { ScriptSource::None }; 3]);
    let names = ["sbatch a/b.sh", "sbatch", "sbatch --wrap a", "srun /bin/ls", "salloc ls"];
    assert_eq!(
        names.map(|line| run(line, Some("#!")).default_name),
        ["b.sh", "sbatch", "wrap", "ls", "interactive"]
    );
}

const FAULTY: &str = "\
#SBATCH --time=2h
#SBATCH --mem=1.5G
#SBATCH --memory=4G
#SBATCH --partiton=a
#SBATCH --cpus=4
#SBATCH --cpus-per-task = 4
#SBATCH --job-name =a b
#SBATCH -time=5
#SBATCH nodes=1
#SBATCH -- ntasks=1
#SBATCH --exclusive user
#SBATCH -J two more words
#SBATCH -N $NODES
#SBATCH --mail-type=FAILED
#SBATCH --begin=now+1h
#SBATCH --hold=yes
#SBATCH --container-image=x
#SBATCH: -H
#SBATCH --comment it's
#SBATCH --mail-user
#SBATCH --qos=a
#SBATCH --mem-per-gpu=1G --mem-per-cpu=1G
#SBATCH --bb=x
#SLURM -O
#PBS -P project";

#[test]
fn every_faulty_line_is_explained_while_the_command_stops_at_the_first() {
    let script = script(FAULTY);
    let reading = read_script(&script, &[], 0);
    assert_eq!(reading.stderr, "sbatch: fatal: stdin: line 19: Unexpected `:` in [: -H]\n");
    assert_eq!(reading.exit, Some(1));
    expect![[r##"
        2 Error invalid-value "2h": `2h` is not a valid value for --time.
            fix: #SBATCH --time=02:00:00
        3 Error invalid-value "1.5G": `1.5G` is not a valid value for --mem.
            fix: #SBATCH --mem=1536M
        4 Error unknown-option "--memory=4G": sbatch has no option --memory.
            fix: #SBATCH --mem=4G
        5 Error unknown-option "--partiton=a": sbatch has no option --partiton.
            fix: #SBATCH --partition=a
        6 Error ambiguous-option "--cpus=4": --cpus could be short for --cpus-per-gpu, --cpus-per-task.
            fix: #SBATCH --cpus-per-task=4
        7 Error space-around-equals " = ": There must be no space on either side of `=`.
            fix: #SBATCH --cpus-per-task=4
        8 Error stray-word "b": `b` is not an option.
        9 Error single-dash "-time=5": After one dash each letter is an option of its own, so this is not --time.
            fix: #SBATCH --time=5
        10 Error stray-word "nodes=1": `nodes=1` is not an option.
            fix: #SBATCH --nodes=1
        11 Error stray-word "ntasks=1": `ntasks=1` is not an option.
            fix: #SBATCH --ntasks=1
        12 Error stray-word "user": `user` is not an option.
            fix: #SBATCH --exclusive=user
        13 Error stray-word "more": `more` is not an option.
        14 Error variable-in-directive "$NODES": No shell reads directives, so --nodes gets the text `$NODES` as it stands.
        15 Error invalid-value "FAILED": `FAILED` is not a valid value for --mail-type.
            fix: #SBATCH --mail-type=FAIL
        16 Error invalid-value "now+1h": `now+1h` is not a valid value for --begin.
            fix: #SBATCH --begin=now+60minutes
        17 Error unwanted-value "--hold=yes": --hold takes no value.
        18 Error unknown-option "--container-image=x": sbatch has no option --container-image.
        19 Error stray-word ":": A word in a directive cannot begin with a colon.
            fix: #SBATCH -H
        20 Error unmatched-quote "it's": This ' is never closed.
        21 Warning missing-value "--mail-user": --mail-user has no value, so it takes `--qos=a` from the next directive.
        23 Error conflicting-options "--mem-per-cpu=1G": --mem-per-cpu and --mem-per-gpu cannot be used together.
        24 Note not-modelled "--bb=x": --bb is not modelled, so a real cluster may place or delay this job otherwise.
        25 Warning old-directive "#SLURM": #SLURM is the old form of #SBATCH.
            fix: #SBATCH -O
        26 Error foreign-directive "-P": sbatch reads #PBS lines too, and not this one.
    "##]].assert_eq(&render_diagnostics(&script, &reading.diagnostics));
}

#[test]
fn a_fix_leaves_a_script_that_sbatch_takes() {
    let beginnings =
        ["#SBATCH -t 5\n", "\n #!/bin/sh\n", "#/bin/bash\n", "!#/bin/bash\n", "#!/bin/sh\r\na\r\r\n"];
    let scripts =
        FAULTY.lines().filter(|line| !line.contains("=a b")).map(script).chain(beginnings.map(Into::into));
    let mut fixed = 0;
    for script in scripts {
        for fix in read_script(&script, &[], 0).diagnostics.into_iter().filter_map(|found| found.fix) {
            assert_eq!(read_script(&apply_edits(&script, &fix.edits), &[], 0).diagnostics, [], "{script}");
            fixed += 1;
        }
    }
    assert_eq!(fixed, 19);
}

#[test]
fn what_is_not_modelled_says_so() {
    check(
        "sbatch",
        "#SBATCH -c 1\n#SBATCH hetjob\n#SBATCH -c 2",
        expect![[r#"
        cpus_per_task=1
        sbatch: warning: Heterogeneous jobs are not modelled; only the first component is used."#]],
    );
    assert_eq!(run("sbatch -N1 : -N2 job.sh a", Some("#!")).arguments, ["job.sh", "a"]);
    assert_eq!(run("srun a b : c", None).arguments, ["a", "b"]);
    let reading = run("sbatch --switches=1", Some("#!"));
    assert_eq!((reading.diagnostics[0].code.as_str(), reading.stderr.as_str()), ("not-modelled", ""));
}

#[test]
fn help_and_the_manual_list_every_option() {
    for command in [Command::Sbatch, Command::Srun, Command::Salloc] {
        let reading = run(&format!("{command} --help --nope"), None);
        assert_eq!((reading.exit, reading.stderr.as_str()), (Some(0), ""));
        let manual = manual(command);
        for option in command.documented_options() {
            assert!(reading.stdout.contains(&option.synopsis()) && manual.contains(&option.synopsis()));
        }
    }
}

#[test]
fn good_scripts_draw_no_complaint() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/field/good")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|kind| kind == "sh")).collect();
    assert!(!scripts.is_empty());
    for path in scripts {
        let text = decode(&std::fs::read(&path).unwrap()).text;
        let found = [clean(&text).diagnostics, read_script(&text, &[], 0).diagnostics].concat();
        assert_eq!(found, [], "{}", path.display());
    }
}

#[test]
fn limits_are_stated() {
    let huge = script(&"#".repeat(crate::input::limits::SCRIPT.most));
    assert_eq!(read_script(&huge, &[], 0).diagnostics[0].code, "script-too-large");
    assert_eq!(read_script(&script(&"#SBATCH --nope\n".repeat(1000)), &[], 0).diagnostics.len(), 100);
}

#[test]
fn no_text_causes_a_panic_or_a_span_outside_it() {
    let scraps: Vec<&str> = "\n|\n#SBATCH |\n#SBATCH |\n#SBATCH -|\n#SIM |\n#PBS -l |\n#BSUB -| |  |=|-|--|\"|'|\\|#|:|,|@|\r|\0\
        |é|–|“|”|’|\u{a0}|\u{feff}|\u{200b}|1|0|99999999999999999999|2147483646|t|H|N|n|w|B|G|[|]|*|now+|gpu|nodes=|mem=|hetjob|plane=|#!"
        .split('|')
        .collect();
    let options: Vec<&OptionSpec> = Command::Sbatch.options().collect();
    let dice = &mut Dice::new(2);
    for _ in 0..600 {
        let mut text = dice.pick(&["#!/bin/sh\n#SBATCH ", "#!/bin/sh\n#SBATCH ", "1 #!\n2 ", ""]).to_owned();
        for _ in 0..dice.below(14) {
            match dice.below(5) {
                0 => text += &format!("\n#SBATCH --{}=", dice.pick(&options).name),
                _ => text += dice.pick(&scraps),
            }
        }
        let cleaned = clean(&text);
        let reading = read_script(&text, &[], 0);
        let has_error = reading.diagnostics.iter().any(|found| found.severity == Severity::Error);
        assert_eq!(has_error, reading.exit.is_some(), "{text:?}");
        let of_cleaned =
            read_script(&cleaned.text, &[], 0).diagnostics.into_iter().map(|d| cleaned.in_original(d));
        let mut diagnostics: Vec<_> = of_cleaned.chain(reading.diagnostics).collect();
        diagnostics.extend(cleaned.diagnostics.into_iter().chain(ProgramModels::read(&text).diagnostics));
        render_diagnostics(&text, &diagnostics);
        for edits in [
            set_option(&text, "time", Some("5")),
            set_option(&text, "hold", None),
            remove_option(&text, "hold"),
            set_gpus(&text, dice.below(2) as u32),
            set_program_value(&text, "mem", dice.pick(&[None, Some("1G")])),
        ] {
            apply_edits(&text, &edits);
        }
        assert!(directive_tokens(&text).into_iter().all(|piece| text.get(piece.span).is_some()), "{text:?}");
        for _ in 0..4 {
            hover(&text, dice.below(text.len() + 2));
        }
        decode(&text.as_bytes()[dice.below(text.len() + 1)..]);
    }
}
