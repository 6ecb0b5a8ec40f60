//! Which files a site's folder may have, for a reader that cannot list it.

use std::collections::BTreeSet;

use toml::de::{DeTable, DeValue};

use super::{ACCOUNTS_CFG, GRES_CONF, SITE_TOML, SLURM_CONF, SiteFiles, TABS_TOML, WEIGHTS_TOML};

impl SiteFiles {
    /// The usual files, and those that the files so far name in `Include` lines and `file` keys.
    pub fn wanted(&self) -> BTreeSet<String> {
        let plain = self.in_plain_text();
        let mut names: Vec<&str> =
            vec![SLURM_CONF, GRES_CONF, ACCOUNTS_CFG, SITE_TOML, TABS_TOML, WEIGHTS_TOML];
        for line in
            plain.0.iter().filter(|(name, _)| name.ends_with(".conf")).flat_map(|(_, text)| text.lines())
        {
            let mut words = line.split_whitespace();
            if words.next().is_some_and(|word| word.eq_ignore_ascii_case("include")) {
                // The folder is a copy, and an import puts every included file at its top.
                let path = words.next().unwrap_or_default().trim_matches('"');
                names.extend([path, path.rsplit('/').next().unwrap_or(path)]);
            }
        }
        let about = plain.0.get(SITE_TOML).and_then(|text| DeTable::parse(text).ok());
        about.iter().for_each(|about| add_named_files(about.get_ref(), &mut names));
        let cluster = self.0.get(SLURM_CONF).and_then(|text| cluster_name(text)).unwrap_or_default();
        names.iter().map(|name| name.replace("%c", &cluster)).filter(|name| is_within_folder(name)).collect()
    }
}

/// What `%c` stands for in an included path.
fn cluster_name(conf: &str) -> Option<String> {
    conf.lines().find_map(|line| {
        let (key, value) = line.split_once('=')?;
        let value =
            value.split_whitespace().next().filter(|_| key.trim().eq_ignore_ascii_case("ClusterName"))?;
        Some(value.trim_matches('"').to_lowercase())
    })
}

fn add_named_files<'a>(table: &'a DeTable, names: &mut Vec<&'a str>) {
    for (key, value) in table {
        let values = match value.get_ref() {
            DeValue::Array(values) => values.iter().collect(),
            _ => vec![value],
        };
        for value in values {
            match value.get_ref() {
                DeValue::String(name) if key.get_ref() == "file" => names.push(name),
                DeValue::Table(table) => add_named_files(table, names),
                _ => {}
            }
        }
    }
}

fn is_within_folder(name: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || "._-+ ".contains(character);
    name.split('/').all(|part| !part.is_empty() && part != ".." && part.chars().all(is_plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_and_templates_are_wanted_but_nothing_outside_the_folder() {
        let files = SiteFiles::new(&[
            (
                "slurm.conf",
                "ClusterName=Lab\nInclude /etc/slurm/%c-nodes.conf\ninclude \"parts/a.conf\"\nInclude ../b.conf\n",
            ),
            ("site.toml", "[[template]]\nfile = 't/a.sh'\n[[template]]\nfile = '%2e%2e/b.sh'\n"),
        ]);
        let wanted = [
            "a.conf",
            "accounts.cfg",
            "b.conf",
            "gres.conf",
            "lab-nodes.conf",
            "parts/a.conf",
            "site.toml",
            "slurm.conf",
            "t/a.sh",
            "tabs.toml",
            "weights.toml",
        ];
        assert_eq!(Vec::from_iter(files.wanted()), wanted);
    }
}
