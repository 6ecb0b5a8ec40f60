//! `#SBATCH` lines below the first command.

use crate::advice::checks::script::{Script, insert, replace};
use crate::diagnostic::{Diagnostic, Severity};
use crate::request::Line;
use crate::units::{count_of, format_duration_words, format_memory_words};

const CODE: &str = "late-directive";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let first = script.lines.iter().find(|line| line.is_command())?;
    let is_quoted = |line: &Line| script.body.quoting.iter().any(|span| span.contains(&line.start));
    let is_directive = |line: &&Line| {
        line.text.strip_prefix("#SBATCH").is_some_and(|rest| rest.trim_start().starts_with('-'))
            && !is_quoted(line)
    };
    let late: Vec<&Line> = script.lines[first.number..].iter().filter(is_directive).collect();
    // Without a `#!` line, the first command is most likely what is left of one.
    if late.is_empty() || !script.text.starts_with("#!") {
        return None;
    }
    let lost = match late[..] {
        [only] => format!("the #SBATCH on line {} is a plain comment", only.number),
        _ => format!("the {} #SBATCH lines below it are plain comments", late.len()),
    };
    let severity = if script.read.reading.options.is_empty() { Severity::Error } else { Severity::Warning };
    let message = format!("sbatch stops reading at this command, so {lost}.");
    let mut found = Diagnostic::new(severity, CODE, first.span(), message)
        .with_help("Put every directive above the first command.");
    if let Some(placed) = &script.placed {
        let (resources, name) =
            (&placed.allocation.resources, &script.site.partition(placed.allocation.partition).name);
        found.add_help(&format!(
            "As it is, the job gets {}, {} and {} in {name}, for {}.",
            count_of(resources.gpus, "GPU"),
            count_of(resources.cpus, "CPU"),
            format_memory_words(resources.memory),
            format_duration_words(placed.time_limit),
        ));
    }
    let above = script.lines[..first.number - 1]
        .iter()
        .rfind(|line| line.number == 1 || line.text.starts_with("#SBATCH"))?;
    let mut edits =
        insert(above.end(), late.iter().map(|line| format!("\n{}", line.text)).collect::<String>());
    edits.extend(late.iter().flat_map(|line| replace(line.start - 1..line.end(), "")));
    Some(found.with_fix("Move the directives up", edits))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty =
        ["-t 60 | set -e\n#SBATCH --gpus=1\n#SBATCH -p 3090\ndate", "#!/bin/bash\nN=1\n#SBATCH -c 2"];
    let sound = [
        "-t 60 | sbatch <<EOF\n#!/bin/bash\n#SBATCH -c 2\nEOF",
        "-t 60 | echo '#!/bin/bash\n#SBATCH -c 2' > next.sh",
        "-t 60 | \n# a comment\n#SBATCH -c 2\ndate\n##SBATCH -c 4",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: sbatch stops reading at this command, so the 2 #SBATCH lines below it are plain comments.
          Put every directive above the first command. As it is, the job gets 0 GPUs, 1 CPU and 3.9 GB in debug, for 1 h.
          fix: Move the directives up: []
        2: Error: sbatch stops reading at this command, so the #SBATCH on line 3 is a plain comment.
          Put every directive above the first command. As it is, the job gets 0 GPUs, 1 CPU and 3.9 GB in debug, for 4 h.
          fix: Move the directives up: []
    "#]],
    );
}
