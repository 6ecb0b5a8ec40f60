//! Checks, estimates and forecasts for a script.

pub mod assist;
mod checks;
mod estimate;
pub mod forecast;
mod narration;
pub mod policy;
mod question;
mod run;
pub mod scene;
pub mod sizing;
mod trial;
pub mod usage;

pub use checks::{FullCheck, explanation_of, quick_check, with_all_fixes, with_quick_fixes};
pub use estimate::{
    Estimate, Figures, Rental, Setting, SettingSource, Start, estimate, instance_assumptions,
};
pub use narration::{event_in_words, holdings, reason_in_words};
pub use question::{Question, ReadScript};
pub use run::{DryRun, RunReport, TaskReport, exit_status};
pub use trial::Trial;
