//! What a site adds in the `[checks]` table of its `site.toml`.

use regex_lite::Regex;

use super::script::Script;
use crate::diagnostic::Diagnostic;
use crate::site::{Site, SiteRule};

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
    let first_match = |pattern: &str| {
        let pattern = Regex::new(pattern).ok()?;
        let mut lines =
            script.lines.iter().filter(|line| line.is_command() || line.text.starts_with("#SBATCH"));
        lines.find_map(|line| {
            pattern.find(line.text).map(|found| line.start + found.start()..line.start + found.end())
        })
    };
    let span = rule.pattern.as_deref().map_or(Some(0..0), first_match)?;
    if rule.unless.as_deref().and_then(first_match).is_some() {
        return None;
    }
    Some(Diagnostic {
        help: rule.help.clone(),
        ..Diagnostic::new(rule.severity, &rule.code, span, &rule.message)
    })
}
