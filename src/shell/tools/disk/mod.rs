//! The tools that look at and change the file system.

pub mod copy;
pub mod create;
pub mod describe;
pub mod du;
pub mod fill;
pub mod find;
pub mod ls;
pub mod names;
pub mod permissions;
pub mod remove;
pub mod stat;
