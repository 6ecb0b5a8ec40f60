//! Each code's explanation, which is its section of the manual.

const MANUAL: &str = include_str!("../../../docs/checks.md");

/// `None` for an unknown code, and for that of a site's own rule.
pub fn explanation_of(code: &str) -> Option<&'static str> {
    let (_, rest) = MANUAL.split_once(&format!("\n### {code}\n"))?;
    rest.split("\n##").next().map(str::trim)
}
