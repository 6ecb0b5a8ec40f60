//! Fetches sites and lessons: from beside the page, from within the one-file page, or from a URL.
//!
//! Each `Err` is a sentence for the user.

use std::collections::{BTreeMap, BTreeSet};

use wasm_bindgen_futures::JsFuture;

use super::host::host;
use super::storage;
use crate::assets::{files_in, names_in};
use crate::site::{Site, SiteFiles, built_in_names};

/// No more are fetched from one site's URL.
const MAX_FILES: usize = 200;

/// The file at `address`, which may be relative to the page, as `lessons/first-job.toml` is.
pub async fn text(address: &str) -> Result<String, String> {
    optional_text(address).await?.ok_or_else(|| format!("There is no file at {address}."))
}

/// `None` if the server says that there is no such file.
pub async fn optional_text(address: &str) -> Result<Option<String>, String> {
    received(address, host().fetch_text(address)).await
}

/// All of a built-in folder, such as `lessons`, by path within it.
pub async fn folder(folder: &str) -> Result<BTreeMap<String, String>, String> {
    if let Some(files) = files_in(folder) {
        return Ok(files);
    }
    let names: Vec<String> = names_in(folder).map(String::from).collect();
    let files = those_present(folder, &names).await?;
    match names.iter().find(|name| !files.contains_key(*name)) {
        Some(name) => Err(format!("This copy of Sandbatch lacks the file {folder}/{name}.")),
        None => Ok(files),
    }
}

/// A site that can be used. `name` is that of a built-in or an imported one, or a folder's URL.
pub async fn site(name: &str) -> Result<SiteFiles, String> {
    if built_in_names().any(|known| known == name) {
        return folder(&format!("sites/{name}")).await.map(SiteFiles);
    }
    let own = if name.starts_with(storage::OWN_SITE) { storage::own_site(name) } else { None };
    let files = match own {
        Some(files) => files?,
        None if name.contains('/') => site_at(name.trim_end_matches('/')).await?,
        None => {
            let known = built_in_names().collect::<Vec<_>>().join(", ");
            return Err(format!("There is no site named {name}. Give a folder's URL, or one of {known}."));
        }
    };
    match Site::read(&files, &[]).first_error() {
        Some(error) => Err(format!("The site {name} cannot be used: {error}")),
        None => Ok(files),
    }
}

/// A web server lists no folder, so this asks for the usual files, and then for those that they name.
async fn site_at(folder: &str) -> Result<SiteFiles, String> {
    let (mut files, mut asked) = (SiteFiles::default(), BTreeSet::new());
    loop {
        let wanted: Vec<String> =
            files.wanted().into_iter().filter(|name| asked.insert(name.clone())).collect();
        if wanted.is_empty() {
            return Ok(files);
        } else if asked.len() > MAX_FILES {
            return Err(format!("The site at {folder} names more than {MAX_FILES} files."));
        }
        files.0.extend(those_present(folder, &wanted).await?);
    }
}

/// They are all asked for at once.
async fn those_present(folder: &str, names: &[String]) -> Result<BTreeMap<String, String>, String> {
    let addresses = names.iter().map(|name| format!("{folder}/{name}"));
    let requests: Vec<_> = addresses.map(|address| (host().fetch_text(&address), address)).collect();
    let mut files = BTreeMap::new();
    for (name, (request, address)) in names.iter().zip(requests) {
        files.extend(received(&address, request).await?.map(|text| (name.clone(), text)));
    }
    Ok(files)
}

pub async fn received(address: &str, request: js_sys::Promise) -> Result<Option<String>, String> {
    let failed = |cause: wasm_bindgen::JsValue| {
        format!("{address} could not be fetched: {}.", cause.as_string().unwrap_or_default())
    };
    JsFuture::from(request).await.map(|text| text.as_string()).map_err(failed)
}
