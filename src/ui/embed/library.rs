//! What `web/api/main.ts` calls. Nothing here needs a DOM, so it also runs in Node.

use std::cell::RefCell;

use js_sys::Uint8Array;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::api::{Cluster, Script};
use crate::format::json;
use crate::input::limits;
use crate::sim::Load;
use crate::site::{DEFAULT_SITE, SNAPSHOT_FILE, SiteFiles, WEIGHTS_TOML};
use crate::ui::assets;
use crate::ui::host::Host;
use crate::ui::import::published_snapshot;

#[derive(Deserialize, PartialEq)]
struct Setting {
    site: SiteFiles,
    weights: Option<String>,
    load: Option<String>,
    user: Option<String>,
    seed: Option<u64>,
}

thread_local! {
    /// Filling a queue takes far longer than an estimate, and most callers keep to one cluster.
    static LAST: RefCell<Option<(Setting, Cluster)>> = const { RefCell::new(None) };
}

/// The files of a built-in site or of a folder's URL, in JSON. Of `host` it uses only `fetchFile`.
#[wasm_bindgen(js_name = siteFiles)]
pub async fn site_files(host: Host, name: Option<String>, with_snapshot: bool) -> Result<String, String> {
    host.install();
    let name = name.as_deref().unwrap_or(DEFAULT_SITE);
    let files = assets::site(name).await?;
    let with_queue = if with_snapshot { published_snapshot(name, &files).await? } else { None };
    Ok(json(&with_queue.unwrap_or(files)))
}

/// The `weights.toml` beside the module, if there is one.
#[wasm_bindgen(js_name = publishedWeights)]
pub async fn published_weights(host: Host) -> Result<Option<String>, String> {
    host.install();
    assets::fetch(WEIGHTS_TOML, limits::TOML).text().await
}

/// The findings, or else the estimate, in JSON.
#[wasm_bindgen]
pub fn ask(
    is_check: bool,
    setting: &str,
    contents: &Uint8Array,
    file_name: String,
    options: Vec<String>,
) -> Result<String, String> {
    let setting: Setting = serde_json::from_str(setting).map_err(|error| error.to_string())?;
    let cluster = match LAST.take() {
        Some((last, cluster)) if last == setting => cluster,
        _ => setting.open()?,
    };
    // One byte past the limit is enough to be refused.
    let contents = contents.subarray(0, limits::SCRIPT.most as u32 + 1).to_vec();
    let script = Script::new(contents).with_file_name(file_name).with_options(options);
    let answer = if is_check { json(&cluster.check(&script)) } else { json(&cluster.estimate(&script)) };
    LAST.set(Some((setting, cluster)));
    Ok(answer)
}

impl Setting {
    fn open(&self) -> Result<Cluster, String> {
        let files = match &self.weights {
            Some(text) => self.site.clone().with_published_weights(text)?,
            None => self.site.clone(),
        };
        let mut cluster = Cluster::from_files(files.0).map_err(|error| error.to_string())?;
        if let Some(load) = &self.load {
            let load = load.parse()?;
            if load == Load::Snapshot && !self.site.0.contains_key(SNAPSHOT_FILE) {
                return Err(format!("This site publishes no {SNAPSHOT_FILE} of its queue."));
            }
            cluster = cluster.under(load);
        }
        if let Some(seed) = self.seed {
            cluster = cluster.with_seed(seed);
        }
        match &self.user {
            Some(user) => cluster.with_user(user).map_err(|error| error.to_string()),
            None => Ok(cluster),
        }
    }
}
