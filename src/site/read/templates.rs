//! The scripts that `site.toml` lists as templates.

use super::about::place_of;
use super::{Report, SITE_TOML, SiteFiles};
use crate::diagnostic::Diagnostic;
use crate::site::{Site, Template};

pub fn read(site: &mut Site, files: &SiteFiles, report: &mut Report) {
    let (name, text) = files.find(SITE_TOML).unwrap_or_default();
    site.about.templates.retain_mut(|template| {
        let Some((_, script)) = files.find(&template.file) else {
            let message = format!("the site has no file named {}", template.file);
            report.add(name, Diagnostic::warning("unknown-name", place_of(text, &template.file), message));
            return false;
        };
        template.script = script.to_owned();
        true
    });
    if site.about.templates.is_empty() {
        site.about.templates.push(Template::first_job(site));
    }
}
