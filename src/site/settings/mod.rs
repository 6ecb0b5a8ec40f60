//! `Key=Value` settings of partitions, associations and QOS, as both files and administrators give them.

mod association;
mod limits;
mod list;
mod partition;
mod qos;
pub mod values;

pub use association::AssociationSetting;
pub use limits::{Holder, LIMITS, Limit, LimitValue};
pub use list::ListChange;
pub use qos::{QOS_FLAGS, QosSetting};

#[derive(Clone, Debug, PartialEq)]
pub enum SettingError {
    UnknownKey,
    /// Slurm would follow it, and the simulation cannot.
    NotModelled,
    /// What the value should have been.
    Expected(&'static str),
    TooLarge(&'static crate::input::SizeLimit),
    NoSuch {
        kind: &'static str,
        name: String,
    },
}

impl SettingError {
    pub fn no_such(kind: &'static str, name: &str) -> Self {
        Self::NoSuch { kind, name: name.to_owned() }
    }

    pub fn describe(&self, key: &str, value: &str) -> String {
        match self {
            Self::UnknownKey => format!("{key} is not a known setting, and is skipped"),
            Self::NotModelled => format!("{key}={value} affects scheduling, but is not modelled"),
            Self::Expected(wanted) => format!("{key}={value} is not valid: expected {wanted}"),
            Self::TooLarge(limit) => limit.to_string(),
            Self::NoSuch { kind, name } => format!("{key}={value} is not valid: {name} is no {kind}"),
        }
    }
}
