//! The targets of `scripts/fuzz`: any bytes go to a group of readers, and what they accept is used a little.

mod documents;
#[cfg(test)]
mod extremes;
mod scripts;
mod seeds;
mod shells;
mod sites;
#[cfg(test)]
mod tests;

pub struct Target {
    pub name: &'static str,
    /// It must come back soon, and without a panic.
    pub run: fn(&[u8]),
    pub seeds: fn() -> Vec<String>,
    /// The code that it tries, whose short strings make its dictionary.
    sources: &'static [&'static str],
}

pub const TARGETS: &[Target] = &[
    scripts::OPTIONS,
    scripts::CHECKS,
    sites::SITE,
    sites::IMPORT,
    documents::LOGS,
    documents::DOCUMENTS,
    shells::SHELL,
    shells::TOOLS,
    shells::TERMINAL,
];

impl Target {
    pub fn words(&self) -> Vec<String> {
        seeds::dictionary(self.sources)
    }
}
