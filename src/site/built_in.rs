//! The sites of `static/sites`. This is the only file of the core that names one.

use super::SiteFiles;
use crate::assets::files_in;

pub const DEFAULT_SITE: &str = "aisurrey";
/// The default site's first template.
pub const FIRST_SCRIPT: &str = include_str!("../../static/sites/aisurrey/templates/apptainer.sh");

/// The name and title of each.
const SITES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sites.rs"));

/// In the page only the default site is at hand, and `ui::assets` fetches the others.
pub fn built_in(name: &str) -> Option<SiteFiles> {
    built_in_title(name).and_then(|_| files_in(&format!("sites/{name}"))).map(SiteFiles)
}

/// The default site comes first.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    let others = SITES.iter().map(|(name, _)| *name).filter(|name| *name != DEFAULT_SITE);
    [DEFAULT_SITE].into_iter().chain(others)
}

pub fn built_in_title(name: &str) -> Option<&'static str> {
    SITES.iter().find(|(known, _)| *known == name).map(|(_, title)| *title)
}

#[test]
fn every_built_in_site_reads_without_a_finding_and_has_its_listed_title() {
    for name in built_in_names() {
        let site = super::Site::read_flawless(&built_in(name).unwrap(), &[]);
        assert_eq!(Some(site.about.title.as_str()), built_in_title(name));
    }
}

/// The files in `$folder`, as pairs of name and text.
#[cfg(any(test, fuzzing))]
macro_rules! folder {
    ($folder:literal: $($file:literal),+) => {
        &[$(($file, include_str!(concat!("../../", $folder, "/", $file)))),+]
    };
}

#[cfg(any(test, fuzzing))]
impl SiteFiles {
    /// The cluster on which real Slurm was recorded.
    pub fn lab() -> Self {
        Self::new(folder!("tests/slurm-lab/conf": "slurm.conf", "gres.conf", "accounts.cfg"))
    }
}

#[cfg(test)]
impl super::Site {
    pub fn lab() -> Self {
        Self::lab_with(&[])
    }

    /// The lab with some lines of `slurm.conf` changed.
    pub fn lab_with(overrides: &[&str]) -> Self {
        Self::read_flawless(&SiteFiles::lab(), overrides)
    }

    pub fn aisurrey() -> Self {
        Self::read_flawless(&built_in("aisurrey").unwrap(), &[])
    }

    /// A site from a `slurm.conf` alone, with the users alice, bob and admin.
    pub fn from_conf(slurm_conf: &str) -> Self {
        Self::read_flawless(&SiteFiles::new(&[("slurm.conf", slurm_conf)]), &[])
    }

    fn read_flawless(files: &SiteFiles, overrides: &[&str]) -> Self {
        let overrides: Vec<String> = overrides.iter().map(|&line| line.to_owned()).collect();
        let reading = Self::read(files, &overrides);
        assert_eq!(reading.findings, []);
        reading.site
    }
}
