//! Fetches sites and lessons: from beside the page, from within the one-file page, or from a URL.
//!
//! Each `Err` is a sentence for the user.

use std::collections::{BTreeMap, BTreeSet};

use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::host::host;
use super::storage;
use crate::assets::{files_in, names_in};
use crate::input::{SizeLimit, limits, text_of};
use crate::site::{Site, SiteFiles, built_in_names};

pub struct Fetching {
    request: js_sys::Promise,
    address: String,
    limit: &'static SizeLimit,
}

/// The file at `address`, which may be relative to the page, as `lessons/first-job.toml` is.
pub async fn text(address: &str, limit: &'static SizeLimit) -> Result<String, String> {
    fetch(address, limit).text().await?.ok_or_else(|| format!("There is no file at {address}."))
}

/// The request goes out at once.
pub fn fetch(address: &str, limit: &'static SizeLimit) -> Fetching {
    Fetching { request: host().fetch_file(address, limit.most), address: address.to_owned(), limit }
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
        }
        let too_large = |refusal| format!("The site at {folder} cannot be used: {refusal}.");
        limits::SITE_FILES.check(asked.len()).map_err(too_large)?;
        files.0.extend(those_present(folder, &wanted).await?);
        files.check_size().map_err(too_large)?;
    }
}

/// They are all asked for at once.
async fn those_present(folder: &str, names: &[String]) -> Result<BTreeMap<String, String>, String> {
    let requests: Vec<_> =
        names.iter().map(|name| fetch(&format!("{folder}/{name}"), SiteFiles::limit_of(name))).collect();
    let mut files = BTreeMap::new();
    for (name, request) in names.iter().zip(requests) {
        files.extend(request.text().await?.map(|text| (name.clone(), text)));
    }
    Ok(files)
}

impl Fetching {
    /// In any encoding. `None` if the server says that there is no such file.
    pub async fn text(self) -> Result<Option<String>, String> {
        let failed = |cause: String| format!("{} could not be fetched: {cause}.", self.address);
        let answer = JsFuture::from(self.request.clone()).await;
        let answer = answer.map_err(|cause| failed(cause.as_string().unwrap_or_default()))?;
        if answer.is_undefined() {
            return Ok(None);
        }
        let bytes: Uint8Array = answer.unchecked_into();
        self.limit.check(bytes.length() as usize).map_err(failed)?;
        Ok(Some(text_of(bytes.to_vec())))
    }
}
