//! The names by which a filter can ask for a state.

/// With those that no job here ever has, since asking for them is no mistake.
const STATES: &[(&str, &str)] = &[
    ("PENDING", "PD"),
    ("RUNNING", "R"),
    ("SUSPENDED", "S"),
    ("COMPLETED", "CD"),
    ("CANCELLED", "CA"),
    ("FAILED", "F"),
    ("TIMEOUT", "TO"),
    ("NODE_FAIL", "NF"),
    ("PREEMPTED", "PR"),
    ("BOOT_FAIL", "BF"),
    ("DEADLINE", "DL"),
    ("OUT_OF_MEMORY", "OOM"),
    ("COMPLETING", "CG"),
    ("CONFIGURING", "CF"),
    ("RESIZING", "RS"),
    ("RESV_DEL_HOLD", "RD"),
    ("REQUEUED", "RQ"),
    ("REQUEUE_FED", "RF"),
    ("REQUEUE_HOLD", "RH"),
    ("REVOKED", "RV"),
    ("SIGNALING", "SI"),
    ("SPECIAL_EXIT", "SE"),
    ("STAGE_OUT", "SO"),
    ("STOPPED", "ST"),
];

/// The full name of each state in a list of names and abbreviations. The error is a word that is neither.
pub fn parse<'a>(words: &[&'a str]) -> Result<Vec<&'static str>, &'a str> {
    let full_name = |&word: &&'a str| {
        let is_named =
            |(name, short): &&(&str, &str)| [name, short].iter().any(|it| it.eq_ignore_ascii_case(word));
        STATES.iter().find(is_named).map(|(name, _)| *name).ok_or(word)
    };
    words.iter().map(full_name).collect()
}

pub fn names() -> Vec<&'static str> {
    STATES.iter().map(|(name, _)| *name).collect()
}
