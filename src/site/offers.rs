//! What a site offers to its visitors: scripts to start from, settings to try, and a greeting.

use serde::Deserialize;

use super::{About, Site};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    /// A file of the site's folder.
    pub file: String,
    pub title: String,
    #[serde(default)]
    pub description: String,
    /// That file's text.
    #[serde(skip)]
    pub script: String,
}

/// Another way to set the cluster up, which a visitor may choose.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Switch {
    pub label: String,
    #[serde(default)]
    pub description: String,
    /// Whether the label is true of the site as its files have it.
    #[serde(default)]
    pub on: bool,
    /// The overrides that turn it the other way.
    pub set: Vec<String>,
}

impl Template {
    /// For a site that has none: it asks for so little that any cluster takes it.
    pub(super) fn first_job(site: &Site) -> Self {
        let partition = site.default_partition().map(|id| site.partition(id)).or(site.partitions.first());
        let place = partition.map(|partition| format!("#SBATCH --partition={}\n", partition.name));
        let script = format!(
            "#!/bin/bash\n#SBATCH --job-name=first\n{}#SBATCH --ntasks=1\n#SBATCH --time=00:10:00\n\
             #SBATCH --output=%x-%j.out\n\necho \"Job $SLURM_JOB_ID is running on $(hostname)\"\nsleep 300\n",
            place.unwrap_or_default()
        );
        Self { file: "job.sh".into(), title: "A first job".into(), description: "One task".into(), script }
    }
}

impl Switch {
    pub fn is_on(&self, overrides: &[String]) -> bool {
        self.on != self.is_turned(overrides)
    }

    /// `overrides` with this switch the other way.
    pub fn toggled(&self, overrides: &[String]) -> Vec<String> {
        let others = overrides.iter().filter(|line| !self.set.contains(line));
        let own = self.set.iter().filter(|_| !self.is_turned(overrides));
        let mut lines: Vec<String> = others.chain(own).cloned().collect();
        // The same choices name the same session, in whichever order they were made.
        lines.sort();
        lines
    }

    fn is_turned(&self, overrides: &[String]) -> bool {
        self.set.iter().all(|line| overrides.contains(line))
    }
}

impl About {
    /// What `user` is shown on logging in, in whole lines.
    pub fn banner_for(&self, user: &str) -> Option<String> {
        let for_owner =
            self.access.as_ref().filter(|_| user == "root").and_then(|access| access.banner.as_ref());
        Some(format!("{}\n", for_owner.or(self.banner.as_ref())?.trim_end().replace("{user}", user)))
    }
}
