//! What a site adds in the `[checks]` table of its `site.toml`.

use regex_lite::Regex;

use super::script::Script;
use crate::diagnostic::Diagnostic;
use crate::site::{Site, SiteRule};
use crate::units::{HOUR, Seconds};

pub fn run(script: &Script) -> Vec<Diagnostic> {
    script.site.about.checks.rules.iter().filter_map(|rule| apply(script, rule)).collect()
}

/// Drops the findings that the site has switched off, and adds its links to the others.
pub fn adapt(site: &Site, found: &mut Vec<Diagnostic>) {
    let checks = &site.about.checks;
    found.retain(|diagnostic| !checks.off.contains(&diagnostic.code));
    for diagnostic in found {
        if let Some(link) = checks.links.get(&diagnostic.code) {
            diagnostic.add_help(&format!("See {link}"));
        }
    }
}

fn apply(script: &Script, rule: &SiteRule) -> Option<Diagnostic> {
    let first_match = |pattern: &str, marks: &[&str]| {
        let pattern = Regex::new(pattern).ok()?;
        let is_marked = |text: &str| marks.iter().any(|mark| text.trim_start().starts_with(mark));
        let mut lines = script.lines.iter().filter(|line| line.is_command() || is_marked(line.text));
        lines.find_map(|line| {
            pattern.find(line.text).map(|found| line.start + found.start()..line.start + found.end())
        })
    };
    let (request, models) = (script.request, || script.read.programs.models.iter().map(|(_, model)| model));
    let reads = models().filter_map(|model| model.reads).max().map(|size| size.saturating_mul(1 << 20));
    let files = models().filter_map(|model| model.files).max();
    let conditions = [
        (
            rule.hours_over.map(|hours| request.time_limit > Some(Seconds::from(hours) * HOUR)),
            r"--time\b\S*| -t\b",
        ),
        (rule.reads_over.map(|size| reads > Some(size.bytes)), r"\breads=\S+"),
        (rule.reads_up_to.map(|size| reads.is_some_and(|reads| reads <= size.bytes)), r"\breads=\S+"),
        (rule.files_over.map(|count| files > Some(count)), r"\bfiles=\S+"),
    ];
    let is_let_off =
        || rule.unless.as_ref().is_some_and(|it| first_match(it, &["#SBATCH", "#SIM"]).is_some());
    if conditions.iter().any(|(holds, _)| *holds == Some(false)) {
        return None;
    }
    let span = match (&rule.pattern, conditions.iter().find(|(holds, _)| holds.is_some())) {
        (Some(pattern), _) => first_match(pattern, &["#SBATCH"])?,
        (None, Some((_, place))) => first_match(place, &["#SBATCH", "#SIM"]).unwrap_or(0..0),
        (None, None) => 0..0,
    };
    if is_let_off() {
        return None;
    }
    Some(Diagnostic {
        help: rule.help.clone(),
        ..Diagnostic::new(rule.severity, &rule.code, span, &rule.message)
    })
}
