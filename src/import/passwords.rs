//! Keeps database passwords out of a site, whose folder is made to be published.

use super::{Kind, Report};
use crate::site::SiteFiles;

const KEYS: [&str; 2] = ["AccountingStoragePass", "JobCompPass"];

pub fn remove(files: &mut SiteFiles, report: &mut Report) {
    for (name, text) in &mut files.0 {
        for key in KEYS {
            let cut = |line: &str| match start_of_password(line, key) {
                Some(start) => format!("{}# {key} is left out.\n", &line[..start]),
                None => line.to_owned(),
            };
            let kept: String = text.split_inclusive('\n').map(cut).collect();
            if kept != *text {
                *text = kept;
                report.add(Kind::Skipped, format!("{key} in {name} is a password, and is not copied."));
            }
        }
    }
}

/// With MUNGE the value is the path of a socket, and no secret.
fn start_of_password(line: &str, key: &str) -> Option<usize> {
    let start = line.to_ascii_lowercase().find(&key.to_ascii_lowercase())?;
    let value = line[start + key.len()..].trim_start().strip_prefix('=')?.trim();
    (!value.is_empty() && !value.starts_with('/')).then_some(start)
}
