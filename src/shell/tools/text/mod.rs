//! The tools that read, write and rearrange text.

pub mod cat;
pub mod cut;
pub mod diff;
pub mod generate;
pub mod grep;
pub mod head_tail;
pub mod layout;
pub mod line_endings;
mod matcher;
pub mod sort;
pub mod tr;
pub mod wc;
