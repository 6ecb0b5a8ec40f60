//! The files of `static/sites` and `static/lessons`, as `build.rs` found them.
//!
//! Their names are always compiled in. So is their text, except in the page, which fetches what it wants.

use std::collections::BTreeMap;

/// The page's first estimate needs this folder, so it is compiled in there too.
const ALWAYS: &str = "sites/aisurrey/";
const HAS_ALL: bool = cfg!(any(test, not(target_arch = "wasm32")));

macro_rules! asset {
    ($path:literal) => {
        match HAS_ALL || starts_with($path, ALWAYS) {
            true => ($path, Some(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/static/", $path)))),
            false => ($path, None),
        }
    };
}

const ASSETS: &[(&str, Option<&str>)] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// The files under `folder`, such as `sites/narval` or `lessons`, by their paths within it.
///
/// `None` if it has none, or if this is the page and they must be fetched.
pub fn files_in(folder: &str) -> Option<BTreeMap<String, String>> {
    let files = within(folder).map(|(name, text)| Some((name.to_owned(), text?.to_owned())));
    files.collect::<Option<BTreeMap<_, _>>>().filter(|files| !files.is_empty())
}

/// The paths within `folder`, in order.
pub fn names_in(folder: &str) -> impl Iterator<Item = &'static str> {
    within(folder).map(|(name, _)| name)
}

fn within(folder: &str) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    ASSETS.iter().filter_map(move |&(path, text)| Some((path.strip_prefix(folder)?.strip_prefix('/')?, text)))
}

const fn starts_with(text: &str, start: &str) -> bool {
    let (text, start, mut index) = (text.as_bytes(), start.as_bytes(), 0);
    while index < start.len() && index < text.len() && text[index] == start[index] {
        index += 1;
    }
    index == start.len()
}
