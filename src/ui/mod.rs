//! The web page. It puts the core's data into words and pictures, and works nothing out again.
//!
//! `state` holds the one reducer, `components` the design system, and each view has a folder.

mod address;
mod admin;
mod assets;
mod cluster;
mod components;
mod compose;
mod draft;
mod embed;
mod explanation;
mod files;
mod frame;
mod host;
mod import;
mod learn;
mod opening;
mod place;
mod player;
mod reading;
mod share;
mod simulate;
mod state;
mod storage;
mod switches;
mod terminal;
mod usage;
mod weights;
mod why;
mod worker;

use wasm_bindgen::prelude::*;

/// Draws the page inside `root`.
#[wasm_bindgen(js_name = startPage)]
pub async fn start_page(root: web_sys::Element, host: host::Host) -> Result<(), String> {
    host.install();
    yew::set_custom_panic_hook(Box::new(|panic| host::host().crash(&panic.to_string())));
    let opening = opening::opening_state().await?;
    yew::Renderer::<frame::App>::with_root_and_props(root, frame::AppProps { opening }).render();
    Ok(())
}
