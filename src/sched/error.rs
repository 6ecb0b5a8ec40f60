//! The controller's ways of saying no.

use std::fmt;

/// Why a job is not accepted: Slurm's words, and plain ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub error: SlurmError,
    /// The lines that Slurm prints before the error.
    pub detail: Option<String>,
    /// The long names of the options that may be at fault, the likeliest first.
    pub options: &'static [&'static str],
    /// The cause in plain words.
    pub cause: String,
    pub help: Option<String>,
}

/// It prints as Slurm's own message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlurmError {
    AccessDenied,
    AccountingPolicy,
    AlreadyDone,
    CircularDependency,
    Dependency,
    Disabled,
    DuplicateReservation,
    InTransition,
    InvalidAccount,
    InvalidArray,
    InvalidFeature,
    InvalidGres,
    InvalidJobId,
    InvalidLicense,
    InvalidMemory,
    InvalidNice,
    InvalidNodeCount,
    InvalidNodeName,
    InvalidNodeState,
    InvalidPartition,
    InvalidPreference,
    InvalidQos,
    InvalidReservation,
    InvalidTime,
    InvalidTimeLimit,
    InvalidTimeMin,
    InvalidTres,
    InvalidUser,
    JobFinished,
    JobHeld,
    JobNotPending,
    JobNotRunning,
    JobNotSuspended,
    JobPending,
    MixedGres,
    NoDefaultPartition,
    NoScript,
    NodeConfiguration,
    NodesBusy,
    NodesNotInPartition,
    NotBatchJob,
    NotSupported,
    PartitionConfiguration,
    PartitionUnavailable,
    PriorityNotPersistent,
    QueueFull,
    ReservationAccess,
    ReservationInUse,
    ReservationOverlap,
    TooManyCpus,
    UnexpectedMessage,
    Unspecified,
}

impl Refusal {
    pub(super) fn new(error: SlurmError, options: &'static [&'static str], cause: impl Into<String>) -> Self {
        Self { error, detail: None, options, cause: cause.into(), help: None }
    }

    pub(super) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub(super) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Whether `sbatch` and its like find the fault themselves, before they ask the controller.
    pub fn is_found_by_command(&self) -> bool {
        matches!(self.error, SlurmError::InvalidGres | SlurmError::InvalidTres | SlurmError::MixedGres)
    }

    /// What `sbatch` prints, a line at a time.
    pub fn sbatch_words(&self) -> String {
        let detail = self
            .detail
            .iter()
            .flat_map(|text| text.lines())
            .map(|line| format!("sbatch: error: {line}\n"))
            .collect::<String>();
        let stage = if self.is_found_by_command() { "" } else { "Batch job submission failed: " };
        format!("{detail}sbatch: error: {stage}{}\n", self.error)
    }
}

impl fmt::Display for SlurmError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::AccessDenied => "Access/permission denied",
            Self::AccountingPolicy => {
                "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
            }
            Self::AlreadyDone => "Job/step already completing or completed",
            Self::CircularDependency => "Circular job dependency",
            Self::Dependency => "Job dependency problem",
            Self::Disabled => "Requested operation is presently disabled",
            Self::DuplicateReservation => "Duplicate reservation name",
            Self::InTransition => "Job can not be altered now, try again later",
            Self::InvalidAccount => "Invalid account or account/partition combination specified",
            Self::InvalidArray => "Invalid job array specification",
            Self::InvalidFeature => "Invalid feature specification",
            Self::InvalidGres => "Invalid generic resource (gres) specification",
            Self::InvalidJobId => "Invalid job id specified",
            Self::InvalidLicense => "Invalid license specification",
            Self::InvalidMemory => "Memory required by task is not available",
            Self::InvalidNice => "Invalid --nice value",
            Self::InvalidNodeCount => "Node count specification invalid",
            Self::InvalidNodeName => "Invalid node name specified",
            Self::InvalidNodeState => "Invalid node state specified",
            Self::InvalidPartition => "Invalid partition name specified",
            Self::InvalidPreference => "Invalid preferred feature specification",
            Self::InvalidQos => "Invalid qos specification",
            Self::InvalidReservation => "Requested reservation is invalid",
            Self::InvalidTime => "Invalid time specified",
            Self::InvalidTimeLimit => "Requested time limit is invalid (missing or exceeds some limit)",
            Self::InvalidTimeMin => "Invalid time-min specification (exceeds job's time or other limits)",
            Self::InvalidTres => "Invalid Trackable RESource (TRES) specification",
            Self::InvalidUser => "Invalid user id",
            Self::JobFinished => "Job has already finished",
            Self::JobHeld => "Job is in held state, pending scheduler release",
            Self::JobNotPending => "Job is no longer pending execution",
            Self::JobNotRunning => "Job is not running",
            Self::JobNotSuspended => "Job is not suspended",
            Self::JobPending => "Job is pending execution",
            Self::MixedGres => "Invalid GRES specification (with and without type identification)",
            Self::NoDefaultPartition => "No partition specified or system default partition",
            Self::NoScript => "Job script not specified",
            Self::NodeConfiguration => "Requested node configuration is not available",
            Self::NodesBusy => "Requested nodes are busy",
            Self::NodesNotInPartition => "Requested nodes not in this partition",
            Self::NotBatchJob => "Only batch jobs are accepted or processed",
            Self::NotSupported => "Requested operation not supported on this system",
            Self::PartitionConfiguration => "Requested partition configuration not available now",
            Self::PartitionUnavailable => "Required partition not available (inactive or drain)",
            Self::PriorityNotPersistent => "Changes to job priority are not persistent, change nice instead",
            Self::QueueFull => "Resource temporarily unavailable",
            Self::ReservationAccess => "Access denied to requested reservation",
            Self::ReservationInUse => "Requested reservation is in use",
            Self::ReservationOverlap => "Requested reservation overlaps with another reservation",
            Self::TooManyCpus => "More processors requested than permitted",
            Self::UnexpectedMessage => "Unexpected message received",
            Self::Unspecified => "Unspecified error",
        })
    }
}
