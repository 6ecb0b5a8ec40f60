//! The web page.

use wasm_bindgen::prelude::*;

/// Draws the page inside `root`.
#[wasm_bindgen(js_name = startPage)]
pub fn start_page(root: web_sys::Element) {
    root.set_text_content(Some("Sandbatch"));
}
