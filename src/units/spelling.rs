//! "Did you mean ...?"

/// The candidate nearest to `word`, if it is near enough to be a slip. The first wins a tie.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .filter_map(|candidate| Some((slip_distance(word, candidate)?, candidate)))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Case, and `_` for `-`, cost nothing. A third of the letters may be wrong.
fn slip_distance(word: &str, candidate: &str) -> Option<usize> {
    let allowed = (word.len().max(candidate.len()) / 3).max(1);
    if word.len().abs_diff(candidate.len()) > allowed {
        return None;
    }
    let plain = |text: &str| text.to_ascii_lowercase().replace('_', "-");
    Some(strsim::osa_distance(&plain(word), &plain(candidate))).filter(|&distance| distance <= allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_words_are_offered() {
        let known = ["partition", "job-name", "time"];
        assert_eq!(closest("partiton", known), Some("partition"));
        assert_eq!(closest("JOB_NAME", known), Some("job-name"));
        assert_eq!(closest("tiem", known), Some("time"));
        assert_eq!(closest("colour", known), None);
    }
}
