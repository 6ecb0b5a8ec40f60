//! Somebody's own folder, written out: what is left in a script that was handed on.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::shell::syntax::is_name_character;

const CODE: &str = "borrowed-folder";
/// Where most clusters keep a folder for each user.
const USUAL_PLACES: [&str; 2] = ["/home/", "/users/"];

/// Only a note, since the name may be the reader's own on the real cluster.
pub fn check(script: &Script) -> Option<Diagnostic> {
    let own_places = script.site.about.storage.iter().filter_map(|area| area.path.strip_suffix("{user}"));
    let places: Vec<&str> = own_places.chain(USUAL_PLACES).collect();
    let is_other = |name: &&str| {
        let is_name = name.chars().all(|letter| is_name_character(letter) || "-.".contains(letter));
        is_name && !name.is_empty() && *name != script.user_name()
    };
    let paths = script.paths();
    let (first, place, owner) = paths.iter().find_map(|path| {
        let place = places.iter().find(|place| path.text.starts_with(**place))?;
        Some((path, place, path.text[place.len()..].split('/').next().filter(is_other)?))
    })?;
    let theirs = || paths.iter().filter(|path| path.text.split('/').any(|part| part == owner));
    let mut lines: Vec<usize> = theirs().map(|path| path.line).filter(|&line| line != first.line).collect();
    lines.dedup();
    let more = match &lines[..] {
        [] => String::new(),
        [line] => format!(", and so does a path on line {line}"),
        _ => format!(", and so do paths on {} more lines", lines.len()),
    };

    let message = format!("{place}{owner} belongs to {owner}{more}.");
    let mut found = Diagnostic::note(CODE, first.span.clone(), message).with_help(
        "If that is not you, the job cannot write there. $USER is your own name, or %u in a log's.",
    );
    let is_theirs = |log: &String| log.split('/').any(|part| part == owner);
    if script.request.output.iter().chain(&script.request.error).any(is_theirs) {
        found.add_help("A job that cannot open its log fails at once, and says nothing.");
    }
    if script.option("mail-user").is_some_and(|to| to.text().split('@').next() == Some(owner)) {
        found.add_help(&format!("Its mail goes to {owner} too."));
    }
    Some(found)
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-o /home/kim/%j.out --mail-user=kim@a.org | cd /data/kim\npython a.py --out=/home/kim/a",
        "-t 60 | export HF_HOME=\"/mnt/fast/nobackup/users/ab123/hf\"",
    ];
    let sound = [
        "-o /home/%u/a.out | cd /home/alice; ls /home/$USER /home/ /mnt/fast/nobackup/users/${USER}",
        "-t 60 | # from /home/kim\nscp a kim@host:/home/kim/a # or /home/kim/b",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Note: /home/kim belongs to kim, and so do paths on 2 more lines.
          If that is not you, the job cannot write there. $USER is your own name, or %u in a log's. A job that cannot open its log fails at once, and says nothing. Its mail goes to kim too.
        3: Note: /mnt/fast/nobackup/users/ab123 belongs to ab123.
          If that is not you, the job cannot write there. $USER is your own name, or %u in a log's.
    "#]],
    );
}
