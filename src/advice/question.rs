//! A script as the user would submit it, and how sbatch reads it.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Span};
use crate::request::{Cleaned, ProgramModels, Reading, clean, read_script_with};
use crate::sched::{Controller, Origin, Refusal, SlurmError, Submission};
use crate::shell::files::path::base_name;
use crate::sim::Work;
use crate::site::UserId;
use crate::units::Seconds;

/// `sbatch OPTIONS FILE_NAME`, typed by `user`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub script: String,
    pub file_name: String,
    pub options: Vec<String>,
    pub user: UserId,
}

/// The script that was meant, read as sbatch would read it once its bytes were mended.
pub struct ReadScript {
    pub cleaned: Cleaned,
    /// Its spans, and those of `programs`, are in the cleaned text.
    pub reading: Reading,
    pub programs: ProgramModels,
    /// `None` when sbatch would stop before it calls the controller.
    pub submission: Option<Submission>,
}

impl Question {
    pub fn read(&self, controller: &Controller) -> ReadScript {
        let (cleaned, has_pyxis) = (clean(&self.script), controller.site().about.pyxis.is_some());
        let reading = read_script_with(&cleaned.text, &self.options, controller.now(), has_pyxis);
        let submission = reading.exit.is_none().then(|| {
            let mut request = reading.request.clone();
            request.name.get_or_insert_with(|| base_name(&self.file_name).to_owned());
            Submission { user: self.user, origin: Origin::Batch, request }
        });
        ReadScript { programs: ProgramModels::read(&cleaned.text), cleaned, reading, submission }
    }
}

impl ReadScript {
    /// Everything found in reading, with spans in the original text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let in_cleaned = self.reading.diagnostics.iter().chain(&self.programs.diagnostics);
        let in_cleaned = in_cleaned.map(|diagnostic| self.cleaned.in_original(diagnostic.clone()));
        self.cleaned.diagnostics.iter().cloned().chain(in_cleaned).collect()
    }

    /// The first of `options` that the script gives, in the cleaned text; or else its start.
    pub fn span_of(&self, options: &[&str]) -> Span {
        options.iter().find_map(|name| self.reading.option(name)).map_or(0..0, |option| option.span.clone())
    }

    /// The controller's refusal, pointing at the option that is at fault.
    pub fn explain(&self, refusal: &Refusal) -> Diagnostic {
        let diagnostic =
            Diagnostic::error(code_of(refusal.error), self.span_of(refusal.options), &refusal.cause);
        let diagnostic = Diagnostic { help: refusal.help.clone(), ..diagnostic };
        self.cleaned.in_original(diagnostic.with_slurm_words(refusal.sbatch_words()))
    }

    /// What the `#SIM` lines say that the job has to do, if they give a run time.
    pub fn stated_work(&self) -> Option<Work> {
        let models = || self.programs.models.iter().map(|(_, model)| model);
        let length: Seconds = models().filter_map(|model| model.runtime).reduce(Seconds::saturating_add)?;
        Some(Work { length, checkpoint: models().find_map(|model| model.checkpoint) })
    }
}

fn code_of(error: SlurmError) -> &'static str {
    match error {
        SlurmError::InvalidPartition | SlurmError::NoDefaultPartition => "unknown-partition",
        SlurmError::InvalidAccount | SlurmError::InvalidQos | SlurmError::ReservationAccess => "no-access",
        SlurmError::InvalidTimeLimit | SlurmError::InvalidTimeMin => "time-over-limit",
        SlurmError::InvalidNodeName | SlurmError::NodesNotInPartition => "wrong-node",
        SlurmError::InvalidGres | SlurmError::InvalidTres | SlurmError::MixedGres => "bad-gpu-request",
        SlurmError::InvalidFeature | SlurmError::InvalidPreference => "bad-constraint",
        SlurmError::Unspecified => "account-needed",
        SlurmError::InvalidArray => "bad-array",
        SlurmError::Dependency | SlurmError::CircularDependency => "bad-dependency",
        SlurmError::AccountingPolicy => "over-usage-limit",
        SlurmError::NodeConfiguration
        | SlurmError::TooManyCpus
        | SlurmError::InvalidNodeCount
        | SlurmError::InvalidMemory => "does-not-fit",
        _ => "refused",
    }
}
