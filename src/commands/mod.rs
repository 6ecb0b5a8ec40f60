//! The programs of a login node that know about the cluster.

mod columns;
mod options;
