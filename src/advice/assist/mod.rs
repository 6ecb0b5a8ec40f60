//! Help with writing a script, for an editor and for a form.

mod editor;
mod form;
mod site_values;
mod utf16;

pub use editor::{completions, findings, hover, tokens};
pub use form::{Form, Setting, typed_memory};
pub use site_values::site_values;
pub use utf16::Utf16;
