//! The sites that the user has imported.

use serde::{Deserialize, Serialize};

use super::{keys_after, read, write};
use crate::format::{JSON_FORMAT, json, read_json};
use crate::site::SiteFiles;

/// The name of an imported site starts with this, so that it is never that of a built-in one.
pub const OWN_SITE: &str = "own:";
const PREFIX: &str = "sandbatch.site.";

#[derive(Serialize, Deserialize)]
struct Kept {
    format: u32,
    #[serde(with = "crate::session::packed_files")]
    files: SiteFiles,
}

pub fn own_site_names() -> Vec<String> {
    keys_after(PREFIX)
}

pub fn own_site(name: &str) -> Option<Result<SiteFiles, String>> {
    let kept = read_json::<Kept>(&read(&format!("{PREFIX}{name}"))?);
    Some(kept.map(|kept| kept.files).map_err(|problem| format!("The site {name} {problem}.")))
}

/// A name from `title` that no other site has.
pub fn name_for_own_site(title: &str, files: &SiteFiles) -> String {
    let numbered = (2..).map(|number| format!("{OWN_SITE}{title} {number}"));
    let mut names = [format!("{OWN_SITE}{title}")].into_iter().chain(numbered);
    names.find(|name| own_site(name).is_none_or(|kept| kept.as_ref() == Ok(files))).unwrap_or_default()
}

/// False if it is an imported site and there is no room for it.
pub fn keep_own_site(name: &str, files: &SiteFiles) -> bool {
    !name.starts_with(OWN_SITE)
        || write(&format!("{PREFIX}{name}"), &json(&Kept { format: JSON_FORMAT, files: files.clone() }))
}

/// With its sessions, also those that were set aside, since a snapshot holds people's names.
pub fn forget_own_site(name: &str) {
    let sessions =
        keys_after("").into_iter().filter(|key| key.contains(&format!("sandbatch.session.{name}.")));
    sessions.chain([format!("{PREFIX}{name}")]).for_each(|key| super::remove(&key));
}
