//! The room that an element has been given.

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::ui::host::host;

/// Its width and height in sixteenths of a rem, which are zero until it has been laid out.
#[hook]
pub fn use_size(element: &NodeRef) -> (i32, i32) {
    let size = use_state_eq(|| (0, 0));
    use_effect_with((), {
        let (element, size) = (element.clone(), size.setter());
        move |()| {
            let report = Closure::new(move |width, height| size.set((width, height)));
            let watcher = element.cast().map(|element| host().watch_size(&element, &report));
            move || {
                watcher.inspect(|watcher| watcher.disconnect());
                drop(report);
            }
        }
    });
    *size
}
