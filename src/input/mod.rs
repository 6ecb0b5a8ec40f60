//! What every reader does first: it holds its input to a limit, and turns what people saved into plain text.

pub mod limits;
mod text;
mod toml;

pub use limits::SizeLimit;
pub use text::*;

pub use self::toml::toml_fault;
