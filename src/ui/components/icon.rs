//! Line icons on a grid of 16.

use yew::prelude::*;

/// The outline of an icon, as an SVG path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Icon(&'static str);

impl Icon {
    pub const CHECK: Self = Self("m3 8.5 3.2 3.2L13 4.5");
    pub const CHEVRON: Self = Self("m4.5 6.5 3.5 3.5 3.5-3.5");
    pub const CLOSE: Self = Self("m4 4 8 8m0-8-8 8");
    pub const COPY: Self = Self("M6 5.5h7.5v8H6zM3 10.5v-8h7.5");
    pub const DOWNLOAD: Self = Self("M8 2.5V10M5 7l3 3 3-3M3 11.5v2h10v-2");
    pub const ERROR: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M6 6l4 4m0-4-4 4");
    pub const FORWARD: Self = Self("M2.5 4v8L8 8zM8.5 4v8L14 8z");
    pub const INFO: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2m0 5.7V11m0-5.8v.1");
    pub const MINUS: Self = Self("M4 8h8");
    pub const NEXT_LINE: Self = Self("M4 3v6.5h8.5M10 7l2.5 2.5L10 12");
    pub const OPEN: Self = Self("M2 3.5h4l1.5 2H14v7H2z");
    pub const PAUSE: Self = Self("M5.5 3.5v9m5-9v9");
    pub const PENCIL: Self = Self("M3 13v-2.5L10.5 3 13 5.5 5.5 13zm6-8.5L11.5 7");
    pub const PLAY: Self = Self("M4.5 3v10L13 8z");
    pub const PLUS: Self = Self("M4 8h8M8 4v8");
    pub const SHARE: Self = Self("M8 10V2.5M5 5.5l3-3 3 3M3 9v4.5h10V9");
    pub const STEP: Self = Self("M3.5 3.5v9L10 8zm9 0v9");
    pub const STEP_BACK: Self = Self("M12.5 3.5v9L6 8zm-9 0v9");
    pub const TERMINAL: Self = Self("m3 4.5 3.5 3.5L3 11.5M8.5 12H13");
    pub const THEME: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12m0-7.5 3.2-3.2M8 10l5.2-5M8 13.5 14 8");
    pub const UP: Self = Self("m4.5 9.5 3.5-3.5 3.5 3.5");
    pub const WARNING: Self = Self("M8 2.5 14 13H2zm0 4.3V9m0 2v.1");

    /// It is decoration: the words beside it, or a label, carry the meaning.
    pub fn html(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }
}
