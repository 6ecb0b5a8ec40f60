//! The sites that are compiled in. This is the only file of the core that names one.

use super::SiteFiles;

pub const DEFAULT_SITE: &str = "aisurrey";
/// The default site's first template.
pub const FIRST_SCRIPT: &str = include_str!("../../static/sites/aisurrey/templates/apptainer.sh");

/// The files in `$folder`, as pairs of name and text.
macro_rules! folder {
    ($folder:literal: $($file:literal),+) => {
        &[$(($file, include_str!(concat!("../../", $folder, "/", $file)))),+]
    };
}

const SITES: &[(&str, &[(&str, &str)])] = &[(
    "aisurrey",
    folder!("static/sites/aisurrey": "slurm.conf", "accounts.cfg", "site.toml",
        "templates/apptainer.sh", "templates/array.sh", "templates/checkpoint.sh", "templates/conda.sh",
        "templates/multi-gpu.sh"),
)];

pub fn built_in(name: &str) -> Option<SiteFiles> {
    SITES.iter().find(|(known, _)| *known == name).map(|(_, files)| SiteFiles::new(files))
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    SITES.iter().map(|(name, _)| *name)
}

#[cfg(test)]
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
