//! Files that are dropped on the page.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::FileList;
use yew::prelude::*;

/// Takes files that are dropped anywhere on the page. Left alone, the browser would leave the page for them.
#[hook]
pub fn use_file_drop(take: Callback<Option<FileList>>) {
    use_effect_with((), move |()| {
        let listeners = ["dragover", "drop"].map(|name| {
            let (take, options) = (take.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&gloo::utils::window(), name, options, move |event| {
                let data = event.dyn_ref::<DragEvent>().and_then(DragEvent::data_transfer);
                if let Some(data) = data.filter(|data| data.types().includes(&"Files".into(), 0)) {
                    event.prevent_default();
                    take.emit(data.files().filter(|_| name == "drop"));
                }
            })
        });
        move || drop(listeners)
    });
}
