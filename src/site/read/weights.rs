//! `weights.toml`, which changes billing weights without touching `slurm.conf`.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Line, OVERRIDES, Report, SiteFiles, WEIGHTS_TOML, excerpt, lines_about};
use crate::diagnostic::{Diagnostic, line_of};
use crate::format::{TomlFault, toml_table};
use crate::input::{limits, unix_text};
use crate::site::{Site, Weights, built_in_names, values};
use crate::units::closest;

impl SiteFiles {
    /// With a `weights.toml` that serves many sites, if it names this one. `Err` says what is wrong with it.
    pub fn with_published_weights(self, text: &str) -> Result<Self, String> {
        limits::TOML.check(text.len()).map_err(|refusal| format!("{WEIGHTS_TOML}: {refusal}"))?;
        let text = &*unix_text(text);
        // As it is shipped, the file names no cluster, and the page's start need not read the site twice.
        if text.lines().all(|line| line.is_empty() || line.starts_with('#') || line == "format = 1") {
            return Ok(self);
        }
        match parse(&Site::read(&self, &[]).site, text) {
            Ok(Some(_)) => Ok(self.with_weights(text)),
            Ok(None) => Ok(self),
            Err((span, fault)) => Err(format!("{WEIGHTS_TOML}, line {}: {fault}", line_of(text, span.start))),
        }
    }

    fn with_weights(mut self, text: &str) -> Self {
        self.0.insert(WEIGHTS_TOML.to_owned(), text.to_owned());
        self
    }
}

/// A file with any fault changes nothing: half of a new price list is worse than the old one.
pub fn read(site: &mut Site, (name, text): (&str, &str), lines: &[Line], report: &mut Report) {
    match parse(site, text) {
        Ok(Some(mut weights)) => {
            let is_override =
                |line: &&Line| line.head.file == OVERRIDES && line.entry("TRESBillingWeights").is_some();
            for line in lines_about(lines, "PartitionName").filter(is_override) {
                weights.partitions.remove(&line.head.value);
            }
            site.set_weights(&weights);
        }
        // A published file joins only the site that it names, so this one lies in the site's own folder.
        Ok(None) if text.lines().any(|line| line.trim_start().starts_with('[')) => {
            let message = format!("there is no [{}] here, so no weight changes", site.config.cluster_name);
            report.add(name, Diagnostic::warning("unknown-name", 0..0, message));
        }
        Ok(None) => {}
        Err((span, message)) => report.add(name, Diagnostic::error("bad-weights", span, message)),
    }
}

/// `None` if the file is only about other clusters.
fn parse(site: &Site, text: &str) -> Result<Option<Weights>, TomlFault> {
    let file = toml_table(text)?.into_inner();
    let (own_name, mut own) = (&site.config.cluster_name, None);
    let mut misspelt = None;
    for (name, value) in file.iter().filter(|(name, _)| name.get_ref() != "format") {
        if !value.get_ref().is_table() || name.get_ref() == "weights" {
            return Err((name.span(), format!("this belongs under a cluster's name, as in [{own_name}]")));
        }
        if name.get_ref().eq_ignore_ascii_case(own_name) {
            own = Some(for_cluster(site, value)?);
        } else if is_misspelling(name.get_ref(), own_name) && for_cluster(site, value).is_ok() {
            misspelt = Some((name.span(), format!("did you mean [{own_name}]? That is the cluster's name")));
        }
    }
    misspelt.filter(|_| own.is_none()).map_or(Ok(own), Err)
}

/// The file may serve other clusters too, and a centre's are often told apart only by a number.
fn is_misspelling(name: &str, own_name: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|letter: char| letter.is_ascii_digit(), "");
    letters(name) != letters(own_name)
        && built_in_names().all(|known| known != name)
        && closest(name, [own_name]).is_some()
}

fn for_cluster(site: &Site, section: &Spanned<DeValue>) -> Result<Weights, TomlFault> {
    let mut weights = Weights { date: None, ..site.weights() };
    for (key, value) in table(section)? {
        match &**key.get_ref() {
            "date" => {
                let date = string(value, "\"March 2027\"")?.trim();
                weights.date = (!date.is_empty()).then(|| date.to_owned());
            }
            "weights" => {
                for (partition, value) in table(value)? {
                    let name =
                        known_partition(site, partition.get_ref()).map_err(|why| (partition.span(), why))?;
                    let text = string(value, "\"CPU=1,Mem=0.25G,GRES/gpu=8\"")?;
                    values::weights(text)
                        .map_err(|error| (value.span(), error.describe(name, &excerpt(text))))?;
                    weights.partitions.insert(name.to_owned(), text.to_owned());
                    weights.assumed.remove(name);
                }
            }
            other => {
                return Err((
                    key.span(),
                    format!("expected `date` or `weights`, and found `{}`", excerpt(other)),
                ));
            }
        }
    }
    match weights.date {
        Some(_) => Ok(weights),
        None => Err((section.span(), "new weights need a `date`, which estimates show".into())),
    }
}

fn known_partition<'a>(site: &Site, name: &'a str) -> Result<&'a str, String> {
    site.partition_named(name).map(|_| name).ok_or_else(|| {
        let names = site.partitions.iter().map(|partition| partition.name.as_str());
        let hint = closest(name, names).map(|known| format!("; did you mean {known}?"));
        format!("the site has no partition named {}{}", excerpt(name), hint.unwrap_or_default())
    })
}

fn table<'a>(value: &'a Spanned<DeValue<'a>>) -> Result<&'a DeTable<'a>, TomlFault> {
    value.get_ref().as_table().ok_or_else(|| (value.span(), "expected weights.PARTITION = \"...\"".into()))
}

fn string<'a>(value: &'a Spanned<DeValue>, example: &str) -> Result<&'a str, TomlFault> {
    value
        .get_ref()
        .as_str()
        .ok_or_else(|| (value.span(), format!("expected text in quotes, such as {example}")))
}

#[cfg(test)]
mod tests {
    use crate::site::{Site, SiteReading, Subject, built_in};

    const HEAD: &str = "format = 1\n[aisurrey]\ndate = 'May 2027'\n";

    fn read(text: &str, overrides: &[String]) -> SiteReading {
        Site::read(&built_in("aisurrey").unwrap().with_weights(text), overrides)
    }

    #[test]
    fn it_changes_the_weights_that_it_names_and_they_are_then_published() {
        let site = read(&format!("{HEAD}weights.3090_risk = 'GRES/gpu=50'"), &[]).site;
        let mut expected = Site::aisurrey().weights();
        expected.date = Some("May 2027".into());
        expected.partitions.insert("3090_risk".into(), "GRES/gpu=50".into());
        expected.assumed.remove("3090_risk").unwrap();
        assert_eq!(site.weights(), expected);
        assert!(site.about.assumed(Subject::Weights, "pair-project").is_some());
    }

    #[test]
    fn other_clusters_are_passed_over_and_an_override_wins() {
        let other = read("format = 1\n[other]\nweights.x = 'CPU=1'", &[]);
        assert_eq!(other.site, Site::aisurrey());
        assert_eq!(other.findings[0].diagnostic.message, "there is no [aisurrey] here, so no weight changes");
        let overrides = ["PartitionName=3090 TRESBillingWeights=CPU=7".to_owned()];
        let site = read(&format!("{HEAD}weights.3090 = 'CPU=2'"), &overrides).site;
        assert_eq!(site.weights().partitions["3090"], "CPU=7");
    }

    #[test]
    fn a_published_file_joins_only_the_site_that_it_names() {
        let files = built_in("aisurrey").unwrap();
        let publish = |text: &str| files.clone().with_published_weights(text);
        let shipped = include_str!("../../../static/weights.toml");
        assert_eq!(publish(shipped).unwrap(), files);
        assert_eq!(publish("format = 1\n[other]\ndate = 'today'").unwrap(), files);
        for slip in ["aisurey", "ai-surrey", "Surrey"] {
            let said = publish(&HEAD.replace("aisurrey", slip)).unwrap_err();
            assert_eq!(said, "weights.toml, line 2: did you mean [aisurrey]? That is the cluster's name");
        }
        assert_eq!(publish(&HEAD.replace("aisurrey", "aisurrey2")).unwrap(), files);
        let example = shipped.replace("# [", "[").replace("# date", "date").replace("# weights", "weights");
        let site = Site::read(&publish(&example).unwrap(), &[]).site;
        assert_eq!(site.weights().partitions["3090"], "CPU=0.9,Mem=0.11G,GRES/gpu=180");
        assert!(publish(&format!("{HEAD}a = 1")).unwrap_err().starts_with("weights.toml, line 4: expected"));
    }

    #[test]
    fn a_fault_is_named_and_changes_nothing() {
        let faults = [
            ("format = 2".to_owned(), "1: error: this needs a newer Sandbatch; this one reads `format = 1`"),
            ("format = 1\nweights.a100 = 'CPU=1'".into(), "2: error: this belongs under a cluster's name"),
            ("format = 1\n[aisurrey]\nweights.a100 = 'CPU=1'".into(), "2: error: new weights need a `date`"),
            (format!("{HEAD}weights.a10 = 'CPU=1'"), "4: error: the site has no partition named a10; did"),
            (format!("{HEAD}weights.3090 = 'CPU=2'\nweights.a100 = 'CPU=x'"), "5: error: a100=CPU=x is not"),
            (format!("{HEAD}weights.a100 = 5"), "4: error: expected text in quotes"),
            (format!("{HEAD}a100 = 'CPU=1'"), "4: error: expected `date` or `weights`"),
            (format!("{HEAD}<html>"), "4: error: "),
        ];
        for (text, expected) in faults {
            let reading = read(&text, &[]);
            let errors = reading.errors_in_words().unwrap();
            assert!(errors.starts_with(&format!("weights.toml:{expected}")), "{errors}");
            assert_eq!(reading.site, Site::aisurrey());
        }
    }
}
