//! Which nodes are rented, and which are never switched off.

use std::collections::BTreeMap;

use super::about::place_of;
use super::{Line, Lists, Report, SITE_TOML, SiteFiles};
use crate::diagnostic::Diagnostic;
use crate::site::settings::values;
use crate::site::{SettingError, Site};

pub fn read(site: &mut Site, lines: &[Line], files: &SiteFiles, lists: &mut Lists, report: &mut Report) {
    let last = |key| lines.iter().flat_map(Line::entries).filter(|entry| entry.is(key)).last();
    let mut kept = Vec::new();
    if let Some(entry) = last("SuspendExcNodes") {
        // `NODES:4` keeps any four of them up.
        let nodes = if entry.value.contains(':') {
            Err(SettingError::NotModelled)
        } else {
            lists.nodes(&entry.value)
        };
        let nodes = nodes.map_err(|_| SettingError::NotModelled);
        kept.extend(report.check(entry, nodes).unwrap_or_default());
    }
    let partitions = last("SuspendExcParts").into_iter().flat_map(|entry| values::items(&entry.value));
    kept.extend(
        partitions.filter_map(|name| site.partition_named(name)).flat_map(|id| &site.partition(id).nodes),
    );
    kept.into_iter().for_each(|node| site.nodes[node.0].stays_up = true);

    let (file, text) = files.find(SITE_TOML).unwrap_or_default();
    let mut instances = BTreeMap::new();
    for (index, instance) in site.about.cloud.instances.iter().enumerate() {
        match lists.names(&instance.nodes) {
            Ok(names) => instances.extend(names.into_iter().map(|name| (name, index))),
            Err(error) => {
                let message = match error {
                    SettingError::TooLarge(limit) => limit.to_string(),
                    _ => format!("`{}` is not a list of nodes", instance.nodes),
                };
                report
                    .add(file, Diagnostic::error("bad-site-toml", place_of(text, &instance.nodes), message));
            }
        }
    }
    site.nodes.iter_mut().for_each(|node| node.instance = instances.get(&node.name).copied());
}
