//! Matching patterns against text and against the file system.

use crate::shell::files::Kind;
use crate::shell::limits::WORK_PER_SECOND;
use crate::shell::run::{Result, Runner};
use crate::shell::settings::Setting;
use crate::shell::syntax::Word;
use crate::shell::tools::pattern::glob_matches_within;

/// The characters that need a backslash to stand for themselves in a pattern.
pub const SPECIAL: &str = r"\*?[]()|!@+^-";

pub fn is_pattern(text: &str) -> bool {
    let (mut previous, mut in_brackets) = (' ', false);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '*' | '?' => return true,
            '(' if matches!(previous, '+' | '@' | '!') => return true,
            ']' if in_brackets => return true,
            '[' => in_brackets = true,
            _ => {}
        }
        previous = character;
    }
    false
}

/// The text that a pattern without wildcards matches.
pub fn literal(pattern: &str) -> String {
    let mut characters = pattern.chars();
    std::iter::from_fn(|| {
        characters.next().map(|next| if next == '\\' { characters.next().unwrap_or(next) } else { next })
    })
    .collect()
}

impl Runner<'_> {
    /// For `case` and `[[ == ]]`.
    pub fn matches_word(&mut self, text: &str, pattern: &Word) -> Result<bool> {
        let pattern = self.expand_pattern(&pattern.parts, SPECIAL)?;
        self.matches_by(Setting::NoCaseMatch, &pattern, text)
    }

    pub(super) fn matches_by(&mut self, ignore_case: Setting, pattern: &str, text: &str) -> Result<bool> {
        if self.is_on(ignore_case) {
            self.spend_on_text(pattern.len().max(text.len()))?;
            self.matches(&pattern.to_lowercase(), &text.to_lowercase())
        } else {
            self.matches(pattern, text)
        }
    }

    pub(super) fn matches(&mut self, pattern: &str, text: &str) -> Result<bool> {
        const WORK_PER_STEP: usize = 48;
        let (matches, work) = glob_matches_within(pattern, text, WORK_PER_SECOND as usize * WORK_PER_STEP);
        self.spend((1 + work / WORK_PER_STEP) as u32).map(|()| matches)
    }

    /// The paths that match, sorted.
    pub fn glob(&mut self, pattern: &str) -> Result<Vec<String>> {
        let mut paths = vec![String::new()];
        for component in pattern.split_inclusive('/') {
            let (name, slash) = component.strip_suffix('/').map_or((component, ""), |name| (name, "/"));
            let mut longer = Vec::new();
            for folder in paths {
                self.spend_on_text(folder.len() + component.len())?;
                if name == "**" && self.is_on(Setting::GlobStar) {
                    self.descend(folder, slash, &mut longer)?;
                } else if is_pattern(name) {
                    longer.extend(self.entries(&folder, name)?.into_iter().map(|path| path + slash));
                } else {
                    longer.push(folder + &literal(component));
                }
            }
            paths = longer;
        }
        paths.retain(|path| {
            let files = &self.system.files;
            if path.ends_with('/') {
                files.is_folder(self.caller(), path)
            } else {
                files.link_metadata(self.caller(), path).is_ok()
            }
        });
        paths.sort();
        Ok(paths)
    }

    /// The paths in `folder`, which is empty or ends in a slash, whose names match.
    fn entries(&mut self, folder: &str, pattern: &str) -> Result<Vec<String>> {
        let shows_hidden = pattern.starts_with('.') || self.is_on(Setting::DotGlob);
        let mut paths = Vec::new();
        self.spend(4)?;
        for name in self.system.files.list(self.caller(), &format!("{folder}.")).unwrap_or_default() {
            if (shows_hidden || !name.starts_with('.'))
                && self.matches_by(Setting::NoCaseGlob, pattern, &name)?
            {
                self.spend(2)?;
                paths.push(format!("{folder}{name}"));
            }
        }
        Ok(paths)
    }

    /// `**`: every folder from `top` down, and without a `slash` after it every file too.
    fn descend(&mut self, top: String, slash: &str, paths: &mut Vec<String>) -> Result<()> {
        paths.push(top.clone());
        let mut folders = vec![top];
        while let Some(folder) = folders.pop() {
            for path in self.entries(&folder, "*")? {
                let is_folder = self
                    .system
                    .files
                    .link_metadata(self.caller(), &path)
                    .is_ok_and(|file| file.kind == Kind::Folder);
                folders.extend(is_folder.then(|| format!("{path}/")));
                paths.extend((is_folder || slash.is_empty()).then(|| path + slash));
            }
        }
        Ok(())
    }
}
