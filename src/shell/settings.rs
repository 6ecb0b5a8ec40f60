//! The options of `set` and `shopt`.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    AllExport,
    ErrExit,
    ErrTrace,
    FuncTrace,
    NoClobber,
    NoExec,
    NoGlob,
    NoUnset,
    PipeFail,
    Verbose,
    XTrace,
    DotGlob,
    ExpandAliases,
    ExtGlob,
    FailGlob,
    GlobStar,
    InheritErrExit,
    LastPipe,
    NoCaseGlob,
    NoCaseMatch,
    NullGlob,
    // These concern line editing, history and job control, and change nothing here.
    CheckWinSize,
    Emacs,
    HashAll,
    HistAppend,
    HistExpand,
    History,
    Monitor,
    Vi,
}

#[derive(Clone, Copy)]
pub struct Settings(u32);

impl Default for Settings {
    fn default() -> Self {
        Settings(1 << Setting::HashAll as u32)
    }
}

impl Settings {
    pub fn has(self, setting: Setting) -> bool {
        self.0 & (1 << setting as u32) != 0
    }

    pub fn set(&mut self, setting: Setting, on: bool) {
        self.0 = self.0 & !(1 << setting as u32) | u32::from(on) << setting as u32;
    }

    /// For `$-`. Brace expansion, `B`, is always on.
    pub fn letters(self) -> String {
        let on = SET_LETTERS.iter().filter(|(_, setting)| self.has(*setting)).map(|(letter, _)| letter);
        let (lower, upper): (String, String) = on.partition(|letter: &&char| letter.is_lowercase());
        format!("{lower}B{upper}")
    }
}

pub const SET_LETTERS: [(char, Setting); 13] = [
    ('a', Setting::AllExport),
    ('e', Setting::ErrExit),
    ('f', Setting::NoGlob),
    ('h', Setting::HashAll),
    ('m', Setting::Monitor),
    ('n', Setting::NoExec),
    ('u', Setting::NoUnset),
    ('v', Setting::Verbose),
    ('x', Setting::XTrace),
    ('C', Setting::NoClobber),
    ('E', Setting::ErrTrace),
    ('H', Setting::HistExpand),
    ('T', Setting::FuncTrace),
];

pub const SET_NAMES: [(&str, Setting); 17] = [
    ("allexport", Setting::AllExport),
    ("emacs", Setting::Emacs),
    ("errexit", Setting::ErrExit),
    ("errtrace", Setting::ErrTrace),
    ("functrace", Setting::FuncTrace),
    ("hashall", Setting::HashAll),
    ("histexpand", Setting::HistExpand),
    ("history", Setting::History),
    ("monitor", Setting::Monitor),
    ("noclobber", Setting::NoClobber),
    ("noexec", Setting::NoExec),
    ("noglob", Setting::NoGlob),
    ("nounset", Setting::NoUnset),
    ("pipefail", Setting::PipeFail),
    ("verbose", Setting::Verbose),
    ("vi", Setting::Vi),
    ("xtrace", Setting::XTrace),
];

pub const SHOPT_NAMES: [(&str, Setting); 12] = [
    ("checkwinsize", Setting::CheckWinSize),
    ("dotglob", Setting::DotGlob),
    ("expand_aliases", Setting::ExpandAliases),
    ("extglob", Setting::ExtGlob),
    ("failglob", Setting::FailGlob),
    ("globstar", Setting::GlobStar),
    ("histappend", Setting::HistAppend),
    ("inherit_errexit", Setting::InheritErrExit),
    ("lastpipe", Setting::LastPipe),
    ("nocaseglob", Setting::NoCaseGlob),
    ("nocasematch", Setting::NoCaseMatch),
    ("nullglob", Setting::NullGlob),
];

pub fn setting_named(names: &[(&str, Setting)], name: &str) -> Option<Setting> {
    names.iter().find(|(known, _)| *known == name).map(|(_, setting)| *setting)
}
