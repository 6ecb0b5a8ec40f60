//! The software that `module` loads. `docs/reference/site-toml.md` describes the keys.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Modules {
    pub system: ModuleSystem,
    /// Loaded at login.
    pub default: Vec<String>,
    /// Empty at a site that does not describe them.
    #[serde(rename = "module")]
    pub all: Vec<Module>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModuleSystem {
    #[default]
    Lmod,
    EnvironmentModules,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Module {
    /// With its version.
    pub name: String,
    pub description: String,
    pub section: String,
    #[serde(rename = "default")]
    pub is_default: bool,
    /// Alternatives, each a list of modules with spaces between.
    pub needs: Vec<String>,
    pub loads: Vec<String>,
    pub family: Option<String>,
    pub sticky: bool,
    /// Found only while it is loaded.
    pub commands: Vec<String>,
    pub path: Option<String>,
    pub variables: BTreeMap<String, String>,
}

impl Modules {
    pub fn named(&self, name: &str) -> Option<&Module> {
        self.all.iter().find(|module| module.name == name)
    }

    pub fn providers<'a>(&'a self, command: &'a str) -> impl Iterator<Item = &'a Module> {
        self.all.iter().filter(move |module| module.commands.iter().any(|own| own == command))
    }

    /// The key at fault and what it must be.
    pub(super) fn fault(&self) -> Option<(&'static str, &'static str)> {
        let is_known = |wanted: &str| self.all.iter().any(|module| module_matches(&module.name, wanted));
        let is_plain = |name: &str| !name.is_empty() && !name.contains([':', ' ']);
        let listed = "names of the site's modules";
        let all = || self.all.iter();
        if self.all.len() > 2000 {
            return Some(("modules", "at most 2000"));
        }
        let checks = [
            ("modules", "named, without spaces or colons", all().all(|module| is_plain(&module.name))),
            ("default", listed, self.default.iter().all(|name| is_known(name))),
            ("loads", listed, all().flat_map(|module| &module.loads).all(|name| is_known(name))),
            (
                "needs",
                listed,
                all().flat_map(|it| &it.needs).flat_map(|it| it.split_whitespace()).all(is_known),
            ),
        ];
        checks.into_iter().find(|check| !check.2).map(|(key, rule, _)| (key, rule))
    }
}

/// Whether `wanted` names the module in full, without its version, or with the start of that.
pub fn module_matches(name: &str, wanted: &str) -> bool {
    name.strip_prefix(wanted.trim_end_matches('/')).is_some_and(|rest| {
        rest.is_empty() || rest.starts_with('/') || rest.starts_with('.') && wanted.contains('/')
    })
}
